# Verbal expressions against the free words around them. Every word is scored, so it takes samples.
corpora:
  en: {dataset: parseme-en, sample: 100}
  fr: {dataset: parseme-fr, sample: 30}
  bg: {dataset: parseme-bg, sample: 30}
models:
  xlmr: {kind: masked, checkpoint: FacebookAI/xlm-roberta-base}
studies:
  - {name: parseme-en, analysis: predictability, corpus: en, models: [xlmr], baseline: free-words}
  - {name: parseme-fr, analysis: predictability, corpus: fr, models: [xlmr], baseline: free-words}
  - {name: parseme-bg, analysis: predictability, corpus: bg, models: [xlmr], baseline: free-words}
