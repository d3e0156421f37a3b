"""Masked language models, such as BERT and RoBERTa."""

from typing import Literal

from idiomscope.models.inference import NeuralModel


class Masked(NeuralModel):
    """A masked language model, which predicts a word from the words on both sides of it."""

    is_bidirectional = True
    score_names = (
        *NeuralModel.score_names,
        "hidden_surprisal",
        "entropy_fall",
        "cohesion",
        "shift",
    )

    kind: Literal["masked"] = "masked"
    masking: Literal["piece", "left-to-right", "word"] = "left-to-right"
    """What is masked while one token of a word is scored: that token alone (`piece`), that token
    and the word's later tokens (`left-to-right`), or all the word's tokens (`word`)."""
