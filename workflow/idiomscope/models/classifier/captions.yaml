tables:
  calibration:
    section: model
    title: Calibration of the classifier's probabilities
    caption: >-
      The training uses, grouped by their predicted probability of being idiomatic. Each was
      classified by a model that was not trained on its expression. If the classifier is calibrated,
      the last two columns agree.

headers:
  p_from: From
  p_to: To
  mean_p_idiomatic: Mean probability
  share_idiomatic: Share idiomatic

decimals: {p_from: 1, p_to: 1, mean_p_idiomatic: 2, share_idiomatic: 2}
