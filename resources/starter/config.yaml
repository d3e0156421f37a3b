# Run `idiomscope check` to see how your table is read, then `idiomscope run`.

corpora:
  mine:
    format: table
    # A CSV, TSV or xlsx file with the columns sentence, expression and (optionally) label.
    # The expression's words are found by lemma, or you can [[mark]] them in the sentence.
    # The rows now in idioms.csv are model-written and model-labelled: replace them with yours.
    path: idioms.csv
    language: en
    # columns: {sentence: Satz, expression: Wendung}   # if your headers have other names
    # labels: {fig: idiomatic, lit: literal}           # renames your labels
    # ratings: [transparency]                          # numeric columns to correlate with the scores
    # encoding: cp1252                                 # for a CSV that Excel saved without UTF-8

models:
  model:
    kind: masked # or causal, for a model such as openai-community/gpt2
    # Any model on the Hugging Face hub, or a folder. It has to know your corpus's language:
    # FacebookAI/xlm-roberta-base knows about 100.
    checkpoint: distilbert/distilroberta-base

studies:
  - name: first
    analysis: predictability # or information-flow, detection, ratings or usage
    corpus: mine
    models: [model]
    # scope: all             # scores every word, so that the report shades whole sentences
    # by: genre              # a column of yours, in whose levels the effect is compared
    # baseline: free-words   # if you have no literal uses to compare with
