tables:
  prompt_results:
    section: model
    title: Results of each prompt
    caption: >-
      Each row uses one template with one order of the answers, where the other tables average all
      of them. The probability of the answers is that of both together, before it is normalized.
    headers:
      answer_probability: Probability of the answers
      share_idiomatic: Share labelled idiomatic
      accuracy: Accuracy
      macro_f1: Macro-F1
      auc_within: AUC within expressions
    decimals: {answer_probability: 3, share_idiomatic: 2, accuracy: 2, macro_f1: 2, auc_within: 2}
  prompts:
    section: model
    title: Prompts
    caption: >-
      The exact input, up to the answer. A use's texts replace the fields in braces, and `\n` is a
      line break. A labelled example is replaced for the uses of its own expression.

headers:
  template: Template
  first: First answer
  prompt: Prompt
