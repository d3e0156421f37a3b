# A masked, a causal and a topic model on the same words.
corpora:
  magpie: {dataset: magpie, sample: 300}
  news: {dataset: eng_news_2020_1M}
models:
  roberta: {kind: masked, checkpoint: FacebookAI/roberta-base}
  gpt2: {kind: causal, checkpoint: openai-community/gpt2}
  topics: {kind: topic, train: news}
studies:
  - {name: magpie, analysis: predictability, corpus: magpie, models: [roberta, gpt2, topics]}
