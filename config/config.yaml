# The bundled example, which runs when no study is given. Its sentences are model-written and
# model-labelled: it is a demonstration, not evidence about idioms.
corpora:
  idioms: {format: table, path: resources/example/idioms.csv, language: en}
  everyday: {format: text, path: resources/example/everyday.txt, language: en}
  village:
    {format: prose, path: resources/example/village.txt, language: en,
     expressions: resources/example/expressions.txt}

models:
  distilroberta: {kind: masked, checkpoint: distilbert/distilroberta-base}
  topics: {kind: topic, train: everyday, topics: 6, holdout: 0.2}
  classifier: {kind: classifier} # the English one that comes with idiomscope

studies:
  - name: example-predictability
    analysis: predictability
    corpus: idioms
    models: [distilroberta]
    scope: all
    description: &demonstration >-
      A demonstration on a few model-written, model-labelled sentences. It is not evidence about idioms.
  - name: example-information-flow
    analysis: information-flow
    corpus: idioms
    models: [topics]
    reference: everyday
    description: *demonstration
  - name: example-detection
    analysis: detection
    corpus: idioms
    models: [distilroberta]
    scope: all
    description: *demonstration
  - name: example-usage
    analysis: usage
    corpus: village
    models: [classifier]
    description: *demonstration
