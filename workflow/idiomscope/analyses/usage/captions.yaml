tables:
  totals:
    section: main
    title: All expressions together
    columns: [counted, uses, estimated_uses, expressions, per_million, per_million_low, per_million_high, sentences, sentence_percent, sentence_percent_low, sentence_percent_high]
    caption: >-
      Counts of uses, with any rates and their confidence intervals. Where there is an estimated
      count, the rates come from it.
  rates_by_level:
    section: main
    title: Rates by level
    columns: [level, label, documents, word_count, uses, estimated_uses, per_million, per_million_low, per_million_high]
    caption: Each level's size, and its uses per million words with their confidence interval.
  rate_ratios:
    section: main
    title: Rate ratios
    columns: [label, level, against, ratio, ci_low, ci_high, p_corrected]
    caption: The rate in one level divided by the rate that it is compared against.
  trend:
    section: main
    title: Trend
    columns: [label, unit, ratio, ci_low, ci_high, p]
    headers: {unit: step}
    decimals: {ratio: 3, ci_low: 3, ci_high: 3}
    caption: The factor by which the rate changes with each step of `by`.
  keyness:
    section: main
    title: Keyness
    rows: log_ratio > 0 or against == "the other levels"
    columns: [expression, level, against, uses, against_uses, log_ratio, ci_low, ci_high, p_corrected, documents, dispersion]
    caption: >-
      How much more frequent each expression is in one level than in the others, the most
      significant first. It counts idiomatic uses, or all uses if none is labelled.
  review:
    section: main
    title: The reviewed sample
    rows: sample_size > 0
    columns: [matches, sample_size, hand_picked, precision, precision_low, precision_high, recall, recall_low, recall_high, rows_to_halve]
    caption: >-
      The model's precision and recall for idiomatic uses in the random sample, and how many
      more matches to review in order to halve the error that is due to unreviewed labels.
  fixedness:
    section: main
    title: Variations of the citation form
    columns: [departure, label, count, uses, percent, percent_low, percent_high]
    caption: >-
      How many of each label's uses show each variation. One use may show several. The confidence
      intervals account for the similarity of uses of one expression. A link omits any loose matches,
      which have their own table.
  effects:
    section: main
    from: tests
    rows: comparison == "labels" and p.notna()
    headers: {family: estimate}
    title: Idiomatic against literal uses
    columns: [measure, family, effect, ci_low, ci_high, p_adjusted, n, clusters]
    caption: >-
      The proportion of idiomatic uses that show each variation, minus that of literal uses. Within
      expression, only uses of the same expression are compared.
  frequency:
    section: expressions
    title: Each expression's frequency
    rows: uses > 0
    caption: >-
      Counts, with estimates and their confidence intervals. The most frequent in idiomatic use comes
      first, or in any use if none is labelled. A chance co-occurrence of an expression's words does not count as a use.
  unused:
    from: frequency
    title: Expressions without a use
    rows: uses == 0
    columns: [expression]
    caption: The search found no match of these expressions, or only chance co-occurrences.
  loose_matches:
    title: Loose matches
    caption: >-
      Variants that the search does not count, but that the corpus labels or the model takes for
      literal. They enter only the tables of fixedness.
  departures:
    section: expressions
    title: Each expression's fixedness
    caption: >-
      The proportion of an expression's uses with one label that show each variation of its citation
      form. A link omits any loose matches.
headers:
  against_uses: uses there
  any departure: any variation
  departure: variation
  hand_picked: also reviewed
  p_corrected: corrected p
  precision_low: CI low
  precision_high: CI high
  recall_low: CI low
  recall_high: CI high
  rows_to_halve: more to review
  word_count: words
  per_million: per million words
  per_million_low: CI low
  per_million_high: CI high
  idiomatic_per_million: idiomatic per million
  idiomatic_per_million_low: CI low
  idiomatic_per_million_high: CI high
  idiomatic_share_low: CI low
  idiomatic_share_high: CI high
  sentence_percent: sentences (%)
  sentence_percent_low: CI low
  sentence_percent_high: CI high
  percent_low: CI low
  percent_high: CI high
decimals:
  estimated_uses: 0
  log_ratio: 2
  p_corrected: p
  ratio: 2
  per_million: 1
  per_million_low: 1
  per_million_high: 1
  idiomatic_per_million: 1
  idiomatic_per_million_low: 1
  idiomatic_per_million_high: 1
  sentence_percent: 2
  sentence_percent_low: 2
  sentence_percent_high: 2
  percent_low: 1
  percent_high: 1
terms:
  "variation, variations, departure, departures": >-
    A way in which a use differs from the citation form: inflected, passive, reordered, interrupted
    by other words, or with another article. The stored tables call it a departure.
  "keyness, log ratio": >-
    Log₂ of an expression's rate in one level over its rate in the others: 0 is the same rate, 1 is
    twice the rate, and −1 is half.
  dispersion: >-
    How unevenly the uses are spread over documents (Gries's DP): 0 if in proportion to their sizes,
    and near 1 if all are in one small document.
  "loose match, loose matches": >-
    A variant with another determiner, modifiers or number, such as “in my bag” for “in the bag”. It
    counts only toward fixedness.
