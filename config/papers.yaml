# Both papers, as published:  snakemake --cores all --configfile config/papers.yaml
# The data sets are downloaded. If you have one already, add its `path`; see docs/papers.md.
corpora:
  lnfr: {dataset: lnfr}
  published-scores: {dataset: liu-lareau}
  vnc: {dataset: vnc}
  leipzig: {dataset: [eng_news_2020_1M, eng_wikipedia_2016_1M]}
  magpie: {dataset: magpie}
  leipzig-idioms: {dataset: [eng_news_2020_1M, eng_wikipedia_2016_1M], expressions: magpie}

models:
  camembert: {kind: masked, checkpoint: almanach/camembert-base, masking: piece}
  authors: {kind: given}
  lda-paper: {kind: topic, train: leipzig, formula: paper, engine: scikit-learn, holdout: 0}
  lda-default: {kind: topic, train: leipzig}
  english: {kind: classifier}

studies:
  - name: liu-lareau
    description: Liu and Lareau (2024), scored again from the French Lexical Network.
    analysis: predictability
    corpus: lnfr
    models: [camembert]
    published: liu-lareau-2024
  - name: liu-lareau-given
    description: Liu and Lareau (2024), from the scores that the authors published.
    analysis: predictability
    corpus: published-scores
    models: [authors]
    published: liu-lareau-2024
  - name: philipp
    description: Philipp et al. (2023), with the paper's formula and its training text as the reference.
    analysis: information-flow
    corpus: vnc
    models: [lda-paper]
    reference: leipzig
    published: philipp-2023
    # The paper does not list its 12 constructions. These are likely, but unconfirmed.
    constructions: &twelve
      [blow top, blow trumpet, blow whistle, get sack, get wind, hit roof, hit wall, hold fire,
       hold horse, lose head, make scene, take heart]
  - name: philipp-held-out
    description: Philipp et al. (2023), with the mixture formula and a reference that the model never saw.
    analysis: information-flow
    corpus: vnc
    models: [lda-default]
    reference: leipzig
    published: philipp-2023
    constructions: *twelve
  - name: philipp-reference
    description: How idiomatic is the reference corpus of Philipp et al. (2023)? MAGPIE's idioms in it.
    analysis: usage
    corpus: leipzig-idioms
    models: [english]
