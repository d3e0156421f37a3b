# SemEval 2022's CSV as it is. The registry's semeval-en and semeval-pt abbreviate these corpora.
corpora:
  english: &semeval
    {format: table, path: train_zero_shot.csv, language: en, where: {Language: EN}, sample: 150,
     columns: {sentence: Target, expression: MWE, id: DataID}, labels: {0: idiomatic, 1: literal}}
  portuguese: {<<: *semeval, language: pt, where: {Language: PT}}
models:
  xlmr: {kind: masked, checkpoint: FacebookAI/xlm-roberta-base}
studies:
  - {name: semeval-en, analysis: predictability, corpus: english, models: [xlmr]}
  - {name: semeval-pt, analysis: predictability, corpus: portuguese, models: [xlmr]}
