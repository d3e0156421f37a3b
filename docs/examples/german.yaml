# A workbook with a title row and German headers. Its sentences, labels and ratings are a model's.
corpora:
  wendungen:
    {format: table, path: german.xlsx, language: de, ratings: [Transparenz],
     columns: {sentence: Satz, expression: Wendung, label: Lesart},
     labels: {übertragen: idiomatic, wörtlich: literal}}
models:
  xlmr: {kind: masked, checkpoint: FacebookAI/xlm-roberta-base}
studies:
  - {name: german, analysis: predictability, corpus: wendungen, models: [xlmr]}
