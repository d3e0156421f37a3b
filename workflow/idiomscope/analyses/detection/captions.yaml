tables:
  detection:
    section: main
    title: Telling idiomatic from literal use
    caption: >-
      The main result is the AUC within expressions, with its confidence interval. The two rows
      called baseline ignore the sentence, and show how high a pooled AUC can be without it.
    decimals: {ci_low: 3, ci_high: 3}
  best_layer:
    section: main
    title: The layer selected inside the folds
    caption: >-
      Each fold selects a layer on its training expressions, so this AUC, unlike the highest point of
      the curve, is not optimistic. The shuffled row is the control.
    decimals: {value: 3, ci_low: 3, ci_high: 3}
  layers:
    title: The probe at each layer
    caption: >-
      Layer 0 is the embeddings, and the shuffled rows are the control. A layer may be best if it is
      not significantly below the highest.
    decimals: {value: 3, ci_low: 3, ci_high: 3}
  classification:
    section: main
    title: Classifying each use
    caption: >-
      Where a model gives probabilities, 0.5 or more means idiomatic. The confidence interval is
      that of macro-F1; precision, recall and F1 are those of the idiomatic label. An undecided use
      has no predicted label, and counts as an error.
    columns: [model, subset, uses, expressions, undecided, macro_f1, ci_low, ci_high, precision, recall, f1, auc_within]
    decimals: {macro_f1: 3, ci_low: 3, ci_high: 3, precision: 3, recall: 3, f1: 3}
  accuracy:
    section: main
    from: classification
    title: Accuracy for each label, and consistency
    caption: >-
      The accuracy on idiomatic and on literal uses, and the consistency, each with its confidence
      interval.
    columns: [model, subset, accuracy_idiomatic, accuracy_idiomatic_low, accuracy_idiomatic_high,
      accuracy_literal, accuracy_literal_low, accuracy_literal_high, consistency, consistency_low,
      consistency_high]
    headers: {accuracy_idiomatic: idiomatic, accuracy_idiomatic_low: CI low, accuracy_idiomatic_high: CI high,
      accuracy_literal: literal, accuracy_literal_low: CI low, accuracy_literal_high: CI high,
      consistency_low: CI low, consistency_high: CI high}
    decimals: {accuracy_idiomatic: 3, accuracy_idiomatic_low: 3, accuracy_idiomatic_high: 3,
      accuracy_literal: 3, accuracy_literal_low: 3, accuracy_literal_high: 3, consistency: 3,
      consistency_low: 3, consistency_high: 3}
  accuracy_tests:
    section: main
    from: tests
    rows: family == "classification" and p.notna()
    columns: [model, measure, effect, ci_low, ci_high, p_adjusted, n, clusters]
    title: The models' accuracy compared
    caption: >-
      Paired differences on the same uses, clustered by expression. For consistency, n counts
      expressions.
    headers: {effect: difference, clusters: expressions}
    decimals: {effect: 3, ci_low: 3, ci_high: 3}
  confusion:
    section: main
    title: The corpus's labels and the predicted ones
    caption: >-
      A confusion matrix, with a row for each of the corpus's labels and a column for each predicted
      label. In a chance match, the words co-occur without forming the expression. An undecided use
      has no prediction.
  disagreements:
    section: main
    title: Where the score contradicts the label
    caption: >-
      The uses of each label that the score contradicts most. The maximum disagreement is 1. Look
      here first for annotation errors.

headers:
  auc_pooled: AUC pooled
  auc_within: AUC within
  f1: F1
  macro_f1: macro-F1

decimals: {auc_pooled: 3, auc_within: 3}

terms:
  AUC: >-
    How often an idiomatic use scores higher than a literal use of the same expression,
    averaged over expressions: 0.5 is chance, and 1 is perfect.
  pooled AUC, AUC pooled: >-
    The AUC over all uses at once. It can be high for a score that only reflects which expressions
    are mostly idiomatic.
  probe: >-
    A logistic regression that is trained to predict this corpus's labels from the model's scores
    and hidden states. It is evaluated only on expressions that it was not trained on.
  unseen expressions, unseen: Expressions that do not occur in the model's training data.
  seen expressions, seen: Expressions that occur in the training data, evaluated on other uses of them.
  cross-validation, cross-validated: Each use is classified by a copy of the model that was trained without its expression.
  precision and recall, precision, recall: >-
    Precision is the proportion of the uses classified as idiomatic that are idiomatic. Recall is
    the proportion of the idiomatic uses that are classified as idiomatic.
  probability: >-
    From 0 to 1. For a model that predicts labels, it is that of the use being idiomatic. For a model
    that predicts words, it is the mean over the words of the use.
  p_idiomatic: The model's probability that the use is idiomatic.
  labels only, predicted_label: >-
    The score of a model that gives nothing but labels: 1 for idiomatic, 0 for any other
    label, and 0.5 for none.
  consistency: >-
    The proportion of expressions whose uses are all classified correctly. It falls as expressions
    have more uses, so compare it only within one corpus.
