# The tables and terms that any report may have. They follow those in the captions.yaml of the
# study's analysis and models, which override them. captions.py documents the keys.
tables:
  published:
    section: paper
    title: Published values and this study's
    caption: Each value that the paper reports, beside this study's. A cell is empty if these data cannot give its value.
    decimals: {published: each, ours: each}
    headers: {ours: this study, differs: why they are not the same quantity}
  trends:
    section: curves
    columns: [measure, change, ci_low, ci_high, p_adjusted, unit, n, clusters, note]
    headers: {measure: measure, change: fitted change}
    decimals: {change: 2}
    title: Trends
    caption: One row for each curve of the series. A proportion runs from 0 to 1 here.
  series:
    section: curves
    headers: {measure: measure}
    decimals: {value: 2}
    title: The curves
    caption: >-
      Each model's estimates on the items that all models scored. They can differ a little from
      those in the other tables, which use all that each model scored.
  effects:
    section: main
    from: tests
    rows: >-
      family in ["uncontrolled", "controlled", "within expression", "within expression, controlled"]
      and comparison not in ["labels within a level", "labels between levels", "labels across all levels"]
      and p.notna()
    columns: [model, group, against, subset, measure, family, effect, ci_low, ci_high, p_adjusted, n, clusters]
    headers: {family: estimate}
    title: Effects before and after controls
    caption: >-
      The group minus the one that it is compared against, in the measure's unit. An interval that
      includes 0 is compatible with no difference. n counts the words, uses or sentences in that
      estimate.
  effects_by_level:
    section: main
    from: tests
    rows: >-
      comparison in ["labels within a level", "labels between levels", "labels across all levels"]
      and p.notna()
    columns: [model, group, against, subset, measure, level, against_level, family, effect, ci_low, ci_high, p_adjusted, n]
    headers: {family: estimate, against_level: minus level}
    title: Effects by level
    caption: >-
      The same effects in each level of the study's `by`, and one level's effect minus another's. A
      row with no level tests whether the levels differ at all, and gives the range of their effects.
  paper_tests:
    section: main
    from: tests
    rows: family == "paper" and p.notna()
    columns: [model, comparison, group, against, subset, measure, test, n, statistic, p, p_adjusted, effect_name, effect]
    title: The paper's tests
    caption: >-
      These treat words as independent, as the paper does, so their p values are too small. Read the
      effect sizes here, and the table of effects for inference.
  model_tests:
    section: main
    from: tests
    columns: [model, comparison, subset, measure, effect, ci_low, ci_high, p_adjusted, n]
    title: The models compared
    caption: Paired differences. Surprisal is compared only between models that are on one scale.
  other_tests:
    section: main
    from: tests
    rows: comparison in ["rating", "sentence length"] and p.notna()
    columns: [model, comparison, group, subset, effect, ci_low, ci_high, p_adjusted, n]
    headers: {comparison: with, group: name, effect: ρ}
    title: Correlations of surprisal
    caption: With a rating, or with the length of the sentence.
  most_predictable:
    section: expressions
    from: by_expression
    title: The most predictable expressions
    caption: >-
      Mean surprisal of the target words, in bits. The baseline uses are excluded, and so are
      incomplete uses, in which a target word has no score.
  least_predictable:
    section: expressions
    from: by_expression
    title: The least predictable expressions
    caption: >-
      Mean surprisal of the target words, in bits. A mean over very few uses says as much
      about the sentences as about the expression.
  both_uses:
    section: expressions
    from: by_expression
    headers: {group: label, uses_in_baseline: baseline uses, surprisal_in_baseline: baseline surprisal}
    title: Each expression against its baseline uses
    caption: Mean surprisal in bits. A negative difference means that the labelled uses are the more predictable.
  phrase_counts:
    section: expressions
    title: Each expression's count in the frequency corpus
    caption: Every match counts, whether or not it is idiomatic. A word's count includes its other forms.
    headers: {pmi: PMI}
  frequency_corpus:
    title: The frequency corpus
    caption: >-
      Its size, and the numbers of expressions that were counted, that have a count of zero, that
      cannot be searched for, and that are single words.
    headers: {unattested: zero counts, unattested_percent: zero counts (%)}
  coverage:
    title: What was scored
    caption: >-
      Words without a score are excluded from every test. Many tokens per word suggest that the model
      does not know the language.
  matches:
    headers: {uses: count}
    title: How the uses match their citation forms
    caption: >-
      A use is “marked” if the corpus marks its words, “listed” if it has no sentence, and “exact”
      if its words are the citation form's. “Not located” means that its words were not found in the
      sentence. Any other has one or more variations, which are joined by +. The counts include any
      chance matches.
  refused:
    title: Entries that the search skipped
    caption: Each with its reason.
  unmatched_corrections:
    title: Corrections without a match
    caption: >-
      Reviewed rows whose sentence and words are not among the corpus's matches, because the text or
      the list has changed. They affect no result, and stay in your file.
    columns: [source, expression, sentence, label]
  test_notes:
    from: tests
    rows: note.notna()
    columns: [model, family, comparison, group, against, subset, level, measure, test, note]
    title: Tests and controls not run
    caption: Each with its reason.
  losses:
    headers: {set_aside: skipped}
    title: Skipped rows by expression and label
    caption: Skipped and usable rows, before any sampling. If one label has more skipped rows, the comparison may be biased.
  set_aside:
    title: Skipped rows
    caption: Every row of the corpus that was not used, with its reason.

headers:
  ci_high: CI high
  ci_low: CI low
  effect_name: effect size
  lost_percent: skipped (%)
  p_adjusted: corrected p
  percent: share (%)
  pieces_per_word: tokens per word
  pos: part of speech
  rank1_percent: top-1 accuracy (%)
  sd: SD
  unscored_percent: unscored (%)

decimals: {p: p, p_adjusted: p, df: 1, effect: 2, ci_low: 2, ci_high: 2}

terms:
  surprisal, surprising: >-
    How unexpected a word is to the model: −log₂ of the probability that the model gives it, in
    bits. One bit more means half as probable.
  total surprisal, total_surprisal: The sum of surprisal over the target words of a use, in bits.
  phrase frequency, phrase_frequency: How often the whole expression occurs in the study's frequency corpus, on the Zipf scale.
  PMI: >-
    Pointwise mutual information: how much more often the expression occurs in the frequency corpus
    than it would if its words were independent, in bits.
  attested: With a count above zero in the frequency corpus.
  overall: Over all the uses, and not only within expressions.
  within expressions, within expression: >-
    Only uses of the same expression are compared, so differences between expressions cannot
    explain the result.
  CI: A confidence interval, the range of true values that the data are compatible with. It is not corrected for the number of tests.
  corrected p: The p value after correction for the number of related tests; the methods say which.
  fitted change: >-
    How much a straight line, fitted to the models' estimates, changes from the first model of the
    series to the last. With two models, it is their difference.
  top-1 accuracy, R1: >-
    The proportion of words that the model predicts correctly, by ranking each of their tokens first.
    Some tables call it R1. An effect on it is a difference between proportions.
  token, tokens: One of the units into which a model splits a word. A common word is usually one token.
  free words: Words outside any annotated expression. Their sentences are all those that have such a word.
  the baseline, baseline uses: The label that the others are compared with.
  clusters: The expressions in an estimate (for free words and reference text, the sentences), between which errors are assumed to be independent.
  ρ, rho: Spearman's rank correlation, from −1 through 0 (no relation) to 1.
  AUC: >-
    The probability that a random idiomatic use scores higher than a random literal one: 0.5 is chance
    and 1 is perfect.
  macro-F1, macro F1: >-
    The mean, over the labels, of F1, which is high only if a label is given to most of the uses that
    have it and to few others. 1 is perfect.
  hidden surprisal, hidden_surprisal: The mean surprisal of the target words when all of them are masked.
  cohesion: >-
    How well the target words predict each other: their hidden surprisal minus their
    surprisal with the other words visible, in bits.
  entropy fall, entropy_fall: How much more certain the model is of each target word once the other words are visible, in bits.
  shift: How far the model's hidden state for each target word moves once the other words are visible (a cosine distance).
  giveaway, easiest: >-
    The giveaway is the content word that is hardest to predict from the others, and so carries the
    expression. The easiest word is the most predictable from the others, and is never the giveaway.
  windowed: Words whose text was too long for the model, which saw only the part around the word.
  citation form, citation forms: The expression as a dictionary lists it.
  variation, variations: >-
    A way in which a use differs from the citation form: a word is “inflected”, the clause is
    “passive”, the words are “reordered” or “interrupted” by others, or the “article” differs. A
    “partial” use has only the target word.
  Zipf: A scale of frequency, log₁₀ of a word's count in a billion words.
  CR2: Cluster-robust standard errors, which allow for correlation among the words of one expression, with a correction for a small number of expressions.
  SD: Standard deviation.
