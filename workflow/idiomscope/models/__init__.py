"""Kinds of model, and the stages that train them and score a corpus with them."""
