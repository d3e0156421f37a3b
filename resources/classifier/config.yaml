# Rebuilds the English classifier in this folder. After `idiomscope run`, copy the four files of
# results/models/english/ here.
corpora:
  magpie: {dataset: magpie}
models:
  english:
    kind: classifier
    checkpoint: FacebookAI/roberta-base
    revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
    context: false
    train: magpie
studies:
  - {name: magpie, analysis: detection, corpus: magpie, models: [english]}
