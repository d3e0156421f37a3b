# Values as the paper prints them. `Paper` in workflow/idiomscope/analyses/papers.py documents the keys.
title: Liu and Lareau (2024)
citation: liu2024
analysis: predictability
model: {kind: masked, checkpoint: almanach/camembert-base, masking: piece, precision: fp32}
corpus: {formats: [lnfr, liu-lareau], words: 59092}
same_scores: [{kind: masked, masking: piece}, {kind: given}]
remarks:
  - LN-fr V3 has 6 to 7% more lexical units and examples than the paper counts. The paper states no
    filter that explains this.
  - The paper does not say how it maps LN-fr's patterns to its tags; the mapping here is inferred.
  - The paper lists no prepositions among the simple lexemes' function words, and its three listed
    shares leave at most 7% for them. LN-fr V3 has many, and they are kept here.
  - The paper gives its length shares as shares of idioms, but they fit a count by token. Both counts
    are shown.
values:
  - name: Table 2, idioms
    table: expression_types
    column: units
    by: [expression_type]
    rows:
      nominal: [nominal, 1579]
      prepositional: [prepositional, 730]
      verbal: [verbal, 619]
      conjunctive: [conjunctive, 93]
      adjectival: [adjectival, 42]
      phrasal: [phrasal, 27]
      adverbial: [adverbial, 23]
      propositional: [propositional, 5]
      numeral: [numeral, 5]
      pronominal: [pronominal, 2]
      interjective: [interjective, 2]
  - name: Table 3, lexical units
    table: overview
    column: units
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 22551]
      weak idiom: [weak idiom, 592]
      semi-idiom: [semi-idiom, 589]
      strong idiom: [strong idiom, 1946]
      all idioms: [all other labels, 3127]
      all: [all labels, 25678]
  - name: Table 3, examples
    table: overview
    column: examples
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 42849]
      weak idiom: [weak idiom, 916]
      semi-idiom: [semi-idiom, 899]
      strong idiom: [strong idiom, 2731]
      all idioms: [all other labels, 4546]
      all: [all labels, 47395]
  - name: Table 3, tokens
    table: overview
    column: words
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 45563]
      weak idiom: [weak idiom, 2425]
      semi-idiom: [semi-idiom, 2408]
      strong idiom: [strong idiom, 8696]
      all idioms: [all other labels, 13529]
      all: [all labels, 59092]
  - name: Table 5, % R1, all words
    depends_on: [scores]
    table: rank1
    column: all
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 25]
      weak idiom: [weak idiom, 62]
      semi-idiom: [semi-idiom, 58]
      strong idiom: [strong idiom, 62]
  - name: Table 5, % R1, content words
    depends_on: [scores]
    table: rank1
    column: content
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 24]
      weak idiom: [weak idiom, 55]
      semi-idiom: [semi-idiom, 48]
      strong idiom: [strong idiom, 49]
      all: [all labels, 28]
  - name: Table 5, % R1, function words
    depends_on: [scores]
    table: rank1
    column: function
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 50]
      weak idiom: [weak idiom, 86]
      semi-idiom: [semi-idiom, 83]
      strong idiom: [strong idiom, 81]
      all: [all labels, 82]
  - name: Figure 1, % of scores below 0.2
    depends_on: [scores]
    table: summary
    column: low_score_percent
    where: {subset: all}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 75]
  - name: Figure 1, % of scores above 0.8
    depends_on: [scores]
    table: summary
    column: high_score_percent
    where: {subset: all}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 10]
      all idioms: [all other labels, over 40]
  - name: Kruskal-Wallis η², score
    depends_on: [scores]
    table: tests
    column: effect
    where: {family: paper, subset: all, measure: score, test: Kruskal-Wallis}
    by: [comparison]
    rows:
      free against idiomatic: [baseline against the rest, 0.15]
      three idiom classes: [labels other than the baseline, below 0.01]
  - name: Spearman's ρ, score
    depends_on: [scores]
    table: tests
    column: effect
    where: {family: paper, subset: all, measure: score, test: Spearman}
    by: [comparison]
    rows:
      free against idiomatic: [baseline against the rest, 0.36]
      four levels: [all labels, 0.36]
      three idiom classes: [labels other than the baseline, 0.02]
      content against function: [function against content words, 0.31]
      length: [length, 0.36]
  - name: Spearman's ρ, score@R1
    depends_on: [scores]
    table: tests
    column: effect
    where: {family: paper, subset: all, measure: score@R1, test: Spearman}
    by: [comparison]
    rows:
      free against idiomatic: [baseline against the rest, 0.39]
      four levels: [all labels, 0.38]
      content against function: [function against content words, 0.39]
      length: [length, 0.4]
  - name: Cramér's V, R1
    depends_on: [scores]
    table: tests
    column: effect
    where: {family: paper, subset: all, measure: R1}
    by: [comparison]
    rows:
      free against idiomatic: [baseline against the rest, 0.3]
      four levels: [all labels, 0.3]
      three idiom classes: [labels other than the baseline, 0.03]
      content against function: [function against content words, 0.3]
      length: [length, 0.32]
  - name: Cramér's V, R1, content words
    depends_on: [scores]
    table: tests
    column: effect
    where: {family: paper, subset: content, measure: R1}
    by: [comparison]
    rows:
      free against idiomatic: [baseline against the rest, 0.2]
      four levels: [all labels, 0.2]
      three idiom classes: [labels other than the baseline, 0.05]
  - name: Cramér's V, R1, function words
    depends_on: [scores]
    table: tests
    column: effect
    where: {family: paper, subset: function, measure: R1}
    by: [comparison]
    rows:
      free against idiomatic: [baseline against the rest, 0.2]
      four levels: [all labels, 0.2]
      three idiom classes: [labels other than the baseline, 0.05]
  - name: Cramér's V
    table: tests
    column: effect
    by: [comparison]
    rows:
      class against length: [label against length, no relation]
  - name: §3.1, % of tokens without a part of speech
    table: untagged
    column: percent
    by: [label]
    rows:
      all: [all labels, 3.8]
  - name: §4.2, tokens
    table: pos_shares
    column: count
    by: [pos]
    rows:
      interjections: [Interj, 4]
      interrogative pronouns: [ProInter, 14]
      relative pronouns: [ProRel, 5]
  - name: §4.2, % function words
    table: word_classes
    column: percent
    where: {word_class: function}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 0.5]
      all idioms: [all other labels, 28.6]
      all: [all labels, 6]
  - name: §4.2, % nouns among content words
    table: pos_shares
    column: percent
    where: {pos: "N"}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 61]
      weak idiom: [weak idiom, 75]
      semi-idiom: [semi-idiom, 78]
      strong idiom: [strong idiom, 66]
  - name: §4.2, % verbs among content words
    table: pos_shares
    column: percent
    where: {pos: "V"}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 21]
      weak idiom: [weak idiom, 4]
      semi-idiom: [semi-idiom, 6]
      strong idiom: [strong idiom, 16]
  - name: §4.2, % prepositions among function words
    table: pos_shares
    column: percent
    where: {pos: "Prep"}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, at most 7]
      weak idiom: [weak idiom, 74]
      semi-idiom: [semi-idiom, 78]
      strong idiom: [strong idiom, 60]
  - name: §4.2, % amalgams among function words
    table: pos_shares
    column: percent
    where: {pos: "PrepArt"}
    by: [label]
    rows:
      weak idiom: [weak idiom, 17]
      semi-idiom: [semi-idiom, 14]
      strong idiom: [strong idiom, 13]
  - name: §4.2, % articles among function words
    table: pos_shares
    column: percent
    where: {pos: "Art"}
    by: [label]
    rows:
      weak idiom: [weak idiom, 2]
      semi-idiom: [semi-idiom, 4]
      strong idiom: [strong idiom, 15]
  - name: §4.2, % pronouns among function words
    table: pos_shares
    column: percent
    where: {pos: "Pro"}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 59]
  - name: §4.2, % conjunctions among function words
    table: pos_shares
    column: percent
    where: {pos: "Conj"}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 24]
  - name: §4.2, % personal pronouns among function words
    table: pos_shares
    column: percent
    where: {pos: "ProPer"}
    by: [label]
    rows:
      simple lexeme: [simple lexeme, 10]
  - name: §4.3, % of idioms with 2 or 3 words
    table: length_shares
    column: percent
    where: {length: [2, 3]}
    by: [label]
    rows:
      weak idiom: [weak idiom, 91]
      semi-idiom: [semi-idiom, 87]
      strong idiom: [strong idiom, 59]
  - name: §4.3, % of idioms with 4 words
    table: length_shares
    column: percent
    where: {length: 4}
    by: [label]
    rows:
      semi-idiom: [semi-idiom, 8]
      strong idiom: [strong idiom, 20]
  - name: §4.3, % of idioms with 5 words
    table: length_shares
    column: percent
    where: {length: 5}
    by: [label]
    rows:
      strong idiom: [strong idiom, 10]
  - name: §4.3, % of tokens in idioms with 2 or 3 words
    table: length_word_shares
    column: percent
    where: {length: [2, 3]}
    by: [label]
    rows:
      weak idiom: [weak idiom, 91]
      semi-idiom: [semi-idiom, 87]
      strong idiom: [strong idiom, 59]
  - name: §4.3, % of tokens in idioms with 4 words
    table: length_word_shares
    column: percent
    where: {length: 4}
    by: [label]
    rows:
      semi-idiom: [semi-idiom, 8]
      strong idiom: [strong idiom, 20]
  - name: §4.3, % of tokens in idioms with 5 words
    table: length_word_shares
    column: percent
    where: {length: 5}
    by: [label]
    rows:
      strong idiom: [strong idiom, 10]
