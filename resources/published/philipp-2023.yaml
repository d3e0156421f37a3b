# Values as the paper prints them. `Paper` in workflow/idiomscope/analyses/papers.py documents the keys.
title: Philipp et al. (2023)
citation: philipp2023
analysis: information-flow
model: {kind: topic, topics: 100, passes: 10, formula: paper, engine: scikit-learn, holdout: 0}
corpus: {formats: [vnc], words: 60155, training_sentences: 2000000}
same_scores: [{kind: topic, formula: paper}]
counts: {constructions: 12}
remarks:
  - Contractions such as didn't are one word here, so the same sentences give about 2% fewer words.
  - The paper does not list its 12 constructions, nor say whether the words between verb and noun
    count. Here they count, and the list is the study's `constructions`.
  - Differences are the first group minus the second, so the paper's t against the reference has
    its sign reversed here. The paper gives d without a sign.
  - The paper's d of 0.021 for idioms against the reference does not follow from its means, which
    give about 0.001; and its t of -1.955 for constructions has p = 0.051.
values:
  - name: Sentences
    table: groups
    column: sentences
    where: {level: sentence}
    by: [label]
    rows:
      idiomatic: [idiomatic, 1997]
      literal: [literal, 535]
      reference: [reference, 2000000]
  - name: Sentences, values
    table: groups
    column: n
    where: {level: sentence}
    by: [label]
    rows:
      idiomatic: [idiomatic, 48500]
      literal: [literal, 11655]
      reference: [reference, 41284165]
  - name: Sentences, mean bits
    depends_on: [scores]
    table: groups
    column: mean
    where: {level: sentence}
    by: [label]
    rows:
      idiomatic: [idiomatic, 30.26]
      literal: [literal, "30.10"]
      reference: [reference, 30.25]
  - name: Sentences, SD
    depends_on: [scores]
    table: groups
    column: sd
    where: {level: sentence}
    by: [label]
    rows:
      idiomatic: [idiomatic, 8.12]
      literal: [literal, 8.19]
      reference: [reference, 7.94]
  - name: Constructions, values
    depends_on: [constructions]
    table: groups
    column: n
    where: {level: construction}
    by: [label]
    rows:
      idiomatic: [idiomatic, 793]
      literal: [literal, 637]
  - name: Constructions, mean bits
    depends_on: [scores, constructions]
    table: groups
    column: mean
    where: {level: construction}
    by: [label]
    rows:
      idiomatic: [idiomatic, "30.40"]
      literal: [literal, 31.22]
  - name: Constructions, SD
    depends_on: [scores, constructions]
    table: groups
    column: sd
    where: {level: construction}
    by: [label]
    rows:
      idiomatic: [idiomatic, 7.61]
      literal: [literal, 8.07]
  - name: Sentences, Welch's t
    depends_on: [scores]
    table: tests
    column: statistic
    where: {test: Welch, subset: sentence}
    by: [group, against]
    rows:
      idiomatic against literal: [idiomatic, literal, 2.19]
      idiomatic against reference: [idiomatic, reference, "0.40"]
      literal against reference: [literal, reference, -2.23]
  - name: Sentences, p
    depends_on: [scores]
    table: tests
    column: p
    where: {test: Welch, subset: sentence}
    by: [group, against]
    rows:
      idiomatic against literal: [idiomatic, literal, 0.029]
      idiomatic against reference: [idiomatic, reference, 0.69]
      literal against reference: [literal, reference, 0.025]
  - name: Sentences, Cohen's d
    depends_on: [scores]
    table: tests
    column: effect
    where: {test: Welch, subset: sentence}
    by: [group, against]
    rows:
      idiomatic against literal: [idiomatic, literal, 0.022]
      idiomatic against reference: [idiomatic, reference, 0.021]
  - name: Constructions, Welch's t
    depends_on: [scores, constructions]
    table: tests
    column: statistic
    where: {test: Welch, subset: construction}
    by: [group, against]
    rows:
      idiomatic against literal: [idiomatic, literal, -1.955]
  - name: Constructions, p
    depends_on: [scores, constructions]
    table: tests
    column: p
    where: {test: Welch, subset: construction}
    by: [group, against]
    rows:
      idiomatic against literal: [idiomatic, literal, 0.05]
  - name: Constructions, Cohen's d
    depends_on: [scores, constructions]
    table: tests
    column: effect
    where: {test: Welch, subset: construction}
    by: [group, against]
    rows:
      idiomatic against literal: [idiomatic, literal, 0.104]
