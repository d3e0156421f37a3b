tables:
  overview:
    section: main
    title: The data
    caption: >-
      An expression with several senses counts once for each, and an example is one expression in one
      sentence.
    headers: {units: expressions}
  rank1:
    section: main
    title: Top-1 accuracy (%)
    caption: >-
      For all words, content words and function words. The table of effects tests the differences,
      and calls this measure R1.
    headers: {all: all words}
    decimals: {all: 1, content: 1, function: 1}
  frequency_effects:
    section: main
    from: tests
    rows: comparison == "phrase frequency" and p.notna()
    columns: [model, group, subset, family, effect, ci_low, ci_high, p_adjusted, n, clusters]
    headers: {group: predictor, family: estimate, effect: slope}
    title: Surprisal against phrase frequency and PMI
    caption: >-
      The change in a word's surprisal, in bits, for a tenfold increase in its expression's frequency
      or for one bit of PMI. Attested expressions are those with a count above zero.
  by_count:
    section: main
    title: Surprisal by the expression's count
    caption: >-
      The mean over the target words of the expressions in each range of counts, with an interval
      that is clustered by expression.
    headers: {min_count: lowest count, max_count: highest count}
  summary:
    title: Probability and surprisal by label
    caption: A low probability is below 0.2, and a high one above 0.8. R1 restricts a column to the model's top predictions.
  expression_types:
    title: Types of expression
    caption: How many expressions have each part of speech as a whole.
    headers: {units: expressions}
  sample:
    title: Sample inputs and results
    caption: >-
      One example for each label, with a row for each of its words. A causal model sees only the
      text before the blank.
    headers: {sentence: Input}
  by_pos:
    title: Probability and surprisal by part of speech
    caption: All labels together; words without a tag are excluded.
  untagged:
    title: Words without a part of speech
    caption: These words are excluded from the analyses by part of speech and by word class.
    headers: {count: without a tag}
  word_classes:
    title: Content and function words
    caption: >-
      Their share of the tagged words under each label. Function words are easier to predict, so
      unequal shares confound a comparison.
  pos_shares:
    title: Parts of speech
    caption: Each tag's share of the content or function words under a label.
  by_length:
    title: Probability and surprisal by expression length
    caption: Length is in words. A row is sparse if the length is above 7, or if it has very few words.
  length_shares:
    title: Expression lengths
    caption: The share of each label's expressions that have each length.
  length_word_shares:
    title: Expression lengths, counted by word
    caption: The share of each label's words that belong to an expression of each length.

headers:
  high_score_percent: high probability (%)
  low_score_percent: low probability (%)
  mean_score: mean probability
  mean_score_at_r1: mean probability at R1
  median_score: median probability
  median_score_at_r1: median probability at R1
  rank1: top prediction
  rank1_high: top-1 CI high
  rank1_low: top-1 CI low

decimals: {rank1_low: 1, rank1_high: 1}

terms:
  score@R1: >-
    The probability of the words that were the model's top prediction. Its authors call any word's
    probability its score [@liu2024].
  content words, function words: >-
    Content words are nouns, verbs, adjectives and adverbs. Function words are articles,
    prepositions, pronouns and the like. Both are determined by the corpus's tags.
  η², eta squared, eta2: The share of the variance in ranks that the groups explain, from 0 to 1.
  Cramér's V, Cramer's V: The strength of the association in a table of counts, from 0 to 1.
