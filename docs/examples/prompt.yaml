# A chat model's answers, beside a probe on its hidden states and the included classifier, which
# was not trained on SemEval. These are the English compounds with at least 8 uses of each label.
corpora:
  compounds:
    dataset: semeval-en
    sample: 150
    where:
      expression: [acid test, best man, blue blood, brass ring, brick wall, cloud nine,
                   contact lens, cutting edge, dark horse, fair play, grandfather clock,
                   rocket science]
models:
  chat: {kind: prompt, checkpoint: HuggingFaceTB/SmolLM2-360M-Instruct, context: false}
  states: {kind: causal, checkpoint: HuggingFaceTB/SmolLM2-360M-Instruct, context: false}
  classifier: {kind: classifier}
studies:
  - {name: prompted, analysis: detection, corpus: compounds, models: [chat, states, classifier]}
