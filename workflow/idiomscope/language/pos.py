"""The distribution of a word's parts of speech, without context.

The tags are those of Universal Dependencies, with three differences: CONJ is any conjunction, PART
is a verb particle, and POSS is a possessive such as `my` or `'s`.
"""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from idiomscope.language.grammar import Grammar, load_grammar
from idiomscope.language.lemmas import analyze_word, normalize_word
from idiomscope.language.tagger import POS_TAGS, get_pos_by_tag, load_tagger

UNKNOWN_POS = "X"
NOMINAL_POS_TAGS = frozenset({"NOUN", "PROPN"})
FUNCTION_POS_TAGS = frozenset({"ADP", "AUX", "CONJ", "DET", "PART", "POSS", "PRON"})

_MIN_POS_PROBABILITY = 0.1
# HanTa's time is quadratic in a word's length, and the suffix determines the part of speech.
_MAX_TAGGED_SUFFIX_LENGTH = 30
UNIVERSAL_POS_TAGS = (POS_TAGS - {"POSS"}) | {"CCONJ", "SCONJ", "INTJ"}
_POS_BY_UNIVERSAL_TAG = {"CCONJ": "CONJ", "SCONJ": "CONJ", "PART": "ADV"}


class PosDistribution(NamedTuple):
    """A word's parts of speech.

    Attributes:
        best_tag: The most probable tag.
        possible_tags: The tags with a probability of at least 0.1.
        probabilities: The fraction of the word's occurrences that have each tag.
    """

    best_tag: str
    possible_tags: frozenset[str]
    probabilities: dict[str, float]

    @property
    def verb_probability(self) -> float:
        """The probability of being a main or an auxiliary verb."""
        return self.probabilities.get("VERB", 0) + self.probabilities.get("AUX", 0)


@lru_cache(maxsize=2**16)
def get_pos_distribution(word: str, language: str) -> PosDistribution:
    """Return a word's parts of speech, from grammar.yaml or from the language's tagger."""
    grammar = load_grammar(language)
    normalized = normalize_word(word, language)
    if normalized in grammar.pos_by_word:
        tag = grammar.pos_by_word[normalized]
    elif word.isdigit():
        tag = "NUM"
    elif not grammar.tagset:
        tag = _get_closed_class_tag(normalized, grammar)
    elif (
        word.istitle()
        and not grammar.has_capitalized_nouns
        and normalized not in load_tagger(language).cache
        and not analyze_word(word, language).is_in_dictionary
    ):
        tag = "PROPN"
    else:
        return _make_pos_distribution(_compute_pos_probabilities(word, language))
    return _make_pos_distribution({tag: 1})


@lru_cache(maxsize=2**16)
def get_tagged_pos_distribution(word: str, language: str, tag: str) -> PosDistribution:
    """Return the distribution for a word that a corpus annotates with a universal `tag`.

    The tag is taken as certain, unless the word is a possessive or a verb particle, for which the
    universal tagset has no tag.
    """
    untagged = get_pos_distribution(word, language)
    if tag in ("DET", "PRON", "ADP", "PART") and untagged.best_tag in ("POSS", "PART"):
        return untagged
    return _make_pos_distribution({_POS_BY_UNIVERSAL_TAG.get(tag, tag): 1})


def is_function_word(word: str, language: str) -> bool:
    """Return whether a word's most probable part of speech is a closed class."""
    return get_pos_distribution(word, language).best_tag in FUNCTION_POS_TAGS


def _make_pos_distribution(probabilities: dict[str, float]) -> PosDistribution:
    best_tag = max(probabilities, key=probabilities.__getitem__)
    possible_tags = frozenset(
        tag for tag, probability in probabilities.items() if probability >= _MIN_POS_PROBABILITY
    )
    return PosDistribution(best_tag, possible_tags, probabilities)


def _get_closed_class_tag(normalized: str, grammar: Grammar) -> str:
    if normalized in grammar.articles:
        return "DET"
    if normalized in grammar.possessives:
        return "POSS"
    if normalized in grammar.auxiliaries:
        return "AUX"
    return UNKNOWN_POS


def _compute_pos_probabilities(word: str, language: str) -> dict[str, float]:
    scored_tags = load_tagger(language).tag_word(word[-_MAX_TAGGED_SUFFIX_LENGTH:])
    _, max_log_probability = scored_tags[0]
    weights: dict[str, float] = defaultdict(float)
    for tagger_tag, log_probability in scored_tags:
        tag = get_pos_by_tag(language).get(tagger_tag, UNKNOWN_POS)
        weights[tag] += math.exp(log_probability - max_log_probability)
    total_weight = sum(weights.values())
    return {tag: weight / total_weight for tag, weight in weights.items()}
