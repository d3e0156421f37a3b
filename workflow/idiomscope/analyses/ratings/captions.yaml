tables:
  correlations:
    from: ratings
    section: main
    title: Scores against ratings
    columns: [model, rating, score, subset, rho, ci_low, ci_high, p_adjusted, partial_rho, partial_low, partial_high, n]
    caption: >-
      Spearman's ρ between each score and each rating, with standard errors clustered by
      expression. The partial ρ is the correlation with the controls held constant.
  best_layer:
    section: main
    title: The layer selected inside the folds
    caption: >-
      Each fold selects a layer on its training expressions, so this ρ, unlike the highest point of
      the curve, is not optimistic. rho_shuffled is the control.
  layers:
    title: The fitted rating at each layer
    caption: >-
      Layer 0 is the embeddings, and rho_shuffled is the control. A layer may be best if it is not
      significantly below the highest.
  levels:
    section: main
    from: ratings
    rows: level.notna() and as_rated
    title: Correlations within each level
    columns: [model, rating, score, level, rho, ci_low, ci_high, partial_rho, partial_low, partial_high, n, note]
    caption: The same correlations in each level of `by`.
  level_differences:
    section: main
    from: tests
    rows: comparison in ["rating between levels", "rating across all levels"] and p.notna()
    title: Differences between levels
    columns: [model, group, measure, subset, family, level, against_level, effect, ci_low, ci_high, p_adjusted]
    caption: >-
      ρ in one level minus ρ in the other. A row that names no level tests whether the levels differ
      at all, and gives the range of ρ.
  model_tests:
    section: main
    from: tests
    rows: p.notna()
    title: The models compared
    columns: [model, group, measure, subset, effect, ci_low, ci_high, p_adjusted, n]
    caption: The first model's ρ minus the second's, on the uses that both scored.
  outliers:
    from: scatter
    rows: outlier
    section: main
    title: Where the score and the rating disagree
    columns: [model, rating, score, expression, x, y, residual]
    caption: >-
      The outliers for the score that correlates most strongly with each rating, the largest residual
      first. The residual is the rating's rank minus the rank that the score predicts, as a fraction
      of the number of points.
  rated:
    section: main
    title: The ratings
    caption: A rating counts as given for uses if it differs between uses of one expression.
  filled:
    section: expressions
    from: fitted
    rows: value.isna() and fitted.notna()
    title: Predicted ratings of the unrated uses
    columns: [model, rating, expression, sentence_id, fitted]
    caption: >-
      These are a model's predictions. The ρ of fitted, above, shows how accurate they are. They lie
      closer to the middle of the scale than human ratings do.
  ratings:
    title: All correlations
    caption: By use and by expression, with p values that are not corrected for the number of tests.
headers:
  rho: ρ
  partial_rho: partial ρ
  partial_low: CI low
  partial_high: CI high
  against_level: minus level
  group: rating
  measure: score
  unrated: unrated uses
  x: score's value
  y: rating's value
  residual: rank residual
decimals: {partial_p: p}
terms:
  fitted: >-
    The rating as predicted from a model's scores and hidden states, by a regression that was
    trained on no rating of the same expression.
  partial ρ: The correlation between the ranks of the score and of the rating, after the controls are regressed out of both.
