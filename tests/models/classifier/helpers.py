"""Synthetic corpora and settings for the classifier's tests."""

import random

import pandas as pd

from idiomscope.corpora.uses import Use
from idiomscope.language.span_markup import parse_span_markup
from idiomscope.models.classifier import Classifier

VERBS = ["hit", "pull", "break", "keep", "drop", "carry", "open", "cut"]
NOUNS = ["roof", "door", "ice", "table"]
EXPRESSIONS = [f"{verb} the {noun}" for verb in VERBS for noun in NOUNS]
CUE_WORDS = {
    "idiomatic": ["money", "news", "party", "meeting"],
    "literal": ["kitchen", "water", "floor", "garden"],
}


def generate_cued_uses(expressions, uses_per_label, seed):
    """Return a table of uses whose label is determined by the words around them."""
    rng = random.Random(seed)
    rows = []
    for expression in expressions:
        for _ in range(uses_per_label):
            for label, cue_words in CUE_WORDS.items():
                before = " ".join(rng.choices(cue_words, k=4))
                after = " ".join(rng.choices(cue_words, k=4))
                rows.append((f"The {before} [[{expression}]] {after}.", expression, label))
    return pd.DataFrame(rows, columns=["sentence", "expression", "label"])


def parse_use(marked_sentence, expression=None, **fields):
    text, spans = parse_span_markup(marked_sentence)
    return Use("", 0, text, expression=expression, targets=tuple(spans), **fields)


def make_classifier_settings(checkpoint="none", **settings):
    return Classifier.model_validate({"checkpoint": checkpoint, "train": "c", **settings})
