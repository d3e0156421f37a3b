# Socolof et al.'s items: each idiom against controls that keep its noun, and those that keep its verb.
corpora:
  nouns: &items
    format: table
    path: sentences.csv
    language: en
    columns: {expression: idiom, label: condition}
    where: {label: [idiom, nounmatch]}
    target: last
  verbs: {<<: *items, where: {label: [idiom, verbmatch]}, target: first}
models:
  roberta: {kind: masked, checkpoint: FacebookAI/roberta-base}
  gpt2: {kind: causal, checkpoint: openai-community/gpt2}
studies:
  - {name: nouns, analysis: predictability, corpus: nouns, models: [gpt2], baseline: nounmatch, scope: all}
  - {name: verbs, analysis: predictability, corpus: verbs, models: [roberta], baseline: verbmatch}
