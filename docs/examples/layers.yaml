# At which layer does GPT-2 represent whether a use is idiomatic?
corpora:
  magpie: {dataset: magpie, sample: {idiomatic: 600, literal: 600}}
models:
  gpt2: {kind: causal, checkpoint: openai-community/gpt2, context: false}
studies:
  - {name: depth, analysis: detection, corpus: magpie, models: [gpt2], layers: all}
