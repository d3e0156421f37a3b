# NCTTI's Portuguese compounds: three sentences in a row, and the ratings in another file.
corpora:
  compounds:
    format: table
    path: sentids_pt.csv
    language: pt
    columns: {expression: compound, sentence: [sentence1, sentence2, sentence3]}
    join:
      - path: data_pt.tsv
        key: compound
        columns: {compositionality: CompType, in_context: [MeanS1, MeanS2, MeanS3]}
    ratings: [compositionality, in_context]
models:
  xlmr: {kind: masked, checkpoint: FacebookAI/xlm-roberta-base}
studies:
  - {name: compounds, analysis: ratings, corpus: compounds, models: [xlmr]}
