# Bulkes and Tanner's norms: a list of idioms with no sentences, and one file for each norm.
corpora:
  cloze:
    format: table
    path: PREDICTABILITY-Table 1.csv
    language: en
    columns: {expression: 1, cloze: 3}
    ratings: [cloze]
    target: last
  decomposability:
    format: table
    path: PREDICTABILITY-Table 1.csv
    language: en
    columns: {expression: 1}
    join:
      - {path: GLOBAL DECOMPOSABILITY-Table 1.csv, key: expression, columns: {decomposability: 3}}
      - {path: FAMILIARITY-Table 1.csv, key: expression, columns: {familiarity: 3}}
    ratings: [decomposability]
models:
  roberta: {kind: masked, checkpoint: FacebookAI/roberta-base}
  gpt2: {kind: causal, checkpoint: openai-community/gpt2}
studies:
  - {name: cloze, analysis: ratings, corpus: cloze, models: [roberta, gpt2]}
  - {name: decomposability, analysis: ratings, corpus: decomposability, models: [roberta],
     covariates: [familiarity]}
