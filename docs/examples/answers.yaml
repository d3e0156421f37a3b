# Two columns of predictions that were made elsewhere, for 240 uses in MAGPIE. See docs/detection.md.
corpora:
  magpie:
    dataset: magpie
    join: {path: answers.csv, key: id, drop_unmatched: true}
models:
  hosted: {kind: given, column: hosted}
  citation-form: {kind: given, column: has_citation_form, positive_label: idiomatic}
studies:
  - {name: answers, analysis: detection, corpus: magpie, models: [hosted, citation-form]}
