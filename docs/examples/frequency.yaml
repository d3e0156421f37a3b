# Does an idiom's frequency in French news explain how predictable its words are in LN-fr?
corpora:
  lnfr: {dataset: lnfr, sample: {simple lexeme: 8000}}
  news: {format: text, path: fra_news_2010_30K-sentences.txt, language: fr}
models:
  xlm-r: {kind: masked, checkpoint: FacebookAI/xlm-roberta-base, masking: piece}
studies:
  - {name: frequency, analysis: predictability, corpus: lnfr, models: [xlm-r], frequency_corpus: news}
