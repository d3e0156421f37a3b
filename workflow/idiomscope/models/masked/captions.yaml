terms:
  masked model: A language model that predicts a masked word from the words on both sides of it.
