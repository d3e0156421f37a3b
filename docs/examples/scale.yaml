# Five sizes of Pythia complete the idioms of Bulkes and Tanner's cloze norms.
corpora:
  cloze:
    format: table
    path: PREDICTABILITY-Table 1.csv
    language: en
    columns: {expression: 1, cloze: 3}
    ratings: [cloze]
    target: last
models:
  pythia-14m: {kind: causal, checkpoint: EleutherAI/pythia-14m}
  pythia-31m: {kind: causal, checkpoint: EleutherAI/pythia-31m}
  pythia-70m: {kind: causal, checkpoint: EleutherAI/pythia-70m}
  pythia-160m: {kind: causal, checkpoint: EleutherAI/pythia-160m}
  pythia-410m: {kind: causal, checkpoint: EleutherAI/pythia-410m}
studies:
  - name: scale
    analysis: ratings
    corpus: cloze
    models: [pythia-14m, pythia-31m, pythia-70m, pythia-160m, pythia-410m]
    series: {parameters: [14e6, 31e6, 70e6, 160e6, 410e6]}
