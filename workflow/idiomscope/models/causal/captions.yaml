terms:
  causal model: A language model that predicts each word from the words before it, as in reading.
