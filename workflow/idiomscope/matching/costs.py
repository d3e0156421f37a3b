"""The cost of each variation from a citation form, and the thresholds for a match.

The values were tuned on half of MAGPIE's idioms, in MAGPIE and in news text.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from idiomscope.language.pos import UNKNOWN_POS

if TYPE_CHECKING:
    from idiomscope.matching.pattern import Pattern

PROHIBITIVE_COST = 100.0  # Above every threshold.

# Inflection.
REFLEXIVE_PERSON_COST = 0.01  # It only makes an entry with the actual pronoun win a tie.
VERB_INFLECTION_COST = 0.1  # spilled
STEM_MATCH_COST = 0.2  # A verb that shares only its stem with the cited one.
NUMBER_INFLECTION_COST = 0.2  # close calls, settle scores
PREPOSITION_VARIANT_COST = 0.2  # fall upon deaf ears
AGREEMENT_COST = 0.1  # den roten Faden
PERSON_INFLECTION_COST = 0.3  # a little bird tells us
OTHER_INFLECTION_COST = 0.7  # on boards, closest call
DERIVATION_COST = 1.5  # acid testing

# Articles and slots.
INITIAL_ARTICLE_COST = 0.3  # a last straw
CHANGED_ARTICLE_COST = 0.5  # spill those beans, spill beans
ADDED_ARTICLE_COST = 0.45  # on the board
BARE_NOUN_ARTICLE_COST = 0.9  # prendre la place
CHANGED_CASE_COST = 1.2  # im Wasser fallen
ENCLOSED_ARTICLE_COST = 0.2  # in the light of
EMPTY_SLOT_COST = 0.6  # take to task

# Word order and punctuation.
PASSIVE_COST = 0.1  # the beans were spilled
PARTICLE_SHIFT_COST = 0.2  # roll your sleeves up
PHRASE_SHIFT_COST = 0.4  # avere in mano il mestolo
RELATIVE_CLAUSE_COST = 0.7  # the strings that he pulled
REORDERING_COST = 2.8  # the roof hit him
PUNCTUATION_COST = 2.0  # For each clause boundary inside a match.
SPACED_HYPHEN_COST = PUNCTUATION_COST / 2  # It may be a dash.

# Evidence that the words belong to other phrases.
POS_MISMATCH_COST = 1.0  # a look at
# The evidence that a word is not a verb, as a multiple of POS_MISMATCH_COST.
NO_EVIDENCE = 0.0
WEAK_EVIDENCE = 0.5
STRONG_EVIDENCE = 1.0
CONCLUSIVE_EVIDENCE = 2.0
PROPER_NAME_COST = 0.7  # on the House floor
PRENOMINAL_MODIFIER_COST = 0.6  # in the club car park
PARTIAL_WORD_COST = 1.5  # off-road
# The noun has another governor or head: spill tea on the beans, in a red coat.
PHRASE_MISMATCH_COST = 2.0
# A gap contains one of the expression's words: in `had had the misfortune`, the nearer verb wins.
SKIPPED_DUPLICATE_COST = 0.6

# The cost of each word inserted in an expression, by its part of speech. The table depends on where
# the word is inserted, and a part of speech that is not in the table has the default cost.
type CostTable = Mapping[str, float]
DEFAULT_INSERTION_COST = 2.0
_NOUN_PHRASE_TAGS = ("DET", "POSS", "PRON", "ADJ", "NOUN", "PROPN", "NUM", UNKNOWN_POS)
# fmt: off
# take THE NEW MAYOR to task
IN_SLOT_COSTS: CostTable = {
    **dict.fromkeys(_NOUN_PHRASE_TAGS, 0.05), "ADV": 0.3, "ADP": 0.8, "VERB": 0.9,
}
# give IT up
OBJECT_COSTS: CostTable = {
    **dict.fromkeys(_NOUN_PHRASE_TAGS, 0.07), "ADV": 0.3, UNKNOWN_POS: 0.4, "ADP": 1.0,
}
# nous nous SOMMES rendu compte
BETWEEN_CLITICS_COSTS: CostTable = {
    "AUX": 0.03, "PRON": 0.05, "ADV": 0.05, "DET": 0.05, UNKNOWN_POS: 0.4, "VERB": 0.4,
}
# spill the POLITICAL beans
BEFORE_NOUN_COSTS: CostTable = {
    "CONJ": 0.3, "ADJ": 0.45, "ADV": 0.45, UNKNOWN_POS: 0.5, "NOUN": 0.6, "NUM": 0.6, "DET": 0.6,
    "PROPN": 0.7, "VERB": 0.8,
}
# perdirent VITE la tête
AFTER_VERB_COSTS: CostTable = {
    "ADV": 0.3, "DET": 0.4, "PRON": 0.4, UNKNOWN_POS: 0.5, "PROPN": 0.6, "ADJ": 0.7, "NOUN": 0.7,
    "POSS": 0.7, "NUM": 0.7, "PART": 0.8, "ADP": 1.3,
}
# the beans WERE FINALLY spilled
BEFORE_VERB_COSTS: CostTable = {
    "AUX": 0.05, "ADV": 0.15, "PRON": 0.2, "DET": 0.4, "POSS": 0.4, "PROPN": 0.4, UNKNOWN_POS: 0.5,
    "ADJ": 0.5, "NOUN": 0.5, "NUM": 0.5, "ADP": 0.6, "VERB": 0.8, "PART": 0.8,
}
OTHER_POSITION_COSTS: CostTable = {
    "ADV": 0.5, UNKNOWN_POS: 0.7, "ADJ": 0.7, "DET": 0.7, "POSS": 0.8, "PRON": 0.9, "NOUN": 1.0,
    "PROPN": 1.0, "NUM": 1.0, "AUX": 1.2, "PART": 1.2, "ADP": 1.4,
}
# fmt: on
# the penny HAS FINALLY dropped
AFTER_SUBJECT_COSTS: CostTable = {**OTHER_POSITION_COSTS, "AUX": 0.2, "ADV": 0.2}
LIGHT_WORD_COST = 0.05  # il n'a PAS peur
# For each word inside a German or Dutch verb bracket.
VERB_BRACKET_COST = 0.1
# In a gap of more than LONG_GAP_LENGTH words, each further word adds LONG_GAP_COST.
LONG_GAP_LENGTH = 3
LONG_GAP_COST = 0.25

# In a lookup, matches whose costs differ by at most this are equally good.
AMBIGUITY_MARGIN = 0.3

# A loose match may exceed the search threshold by this, in costs for the form of its noun phrases.
LOOSE_NOUN_PHRASE_ALLOWANCE = 1.0

_SEARCH_SPECIFICITY_OFFSET = 0.75
_SEARCH_SPECIFICITY_SLOPE = 0.8
_MIN_SEARCH_THRESHOLD = 0.25
_SEARCH_FLEXIBILITY_BONUS = 0.32
_MAX_SEARCH_THRESHOLD = 1.9  # Before the bonus for tags.
_SEARCH_POS_TAG_BONUS = 0.7

_BASE_LOOKUP_THRESHOLD = 0.5
_LOOKUP_FLEXIBILITY_BONUS = 0.6
_MAX_LOOKUP_THRESHOLD = 4.0
# Where word order is not fixed, a lookup without a match tries a verb's pattern again with this.
FALLBACK_LOOKUP_THRESHOLD = 12.0


def get_search_threshold(pattern: Pattern, *, has_pos_tags: bool = False) -> float:
    """Return the maximum match cost accepted in a corpus search.

    The threshold rises with `pattern.total_specificity`, because rare words seldom co-occur by
    chance. With `has_pos_tags`, it is higher for a multiword pattern that contains a noun, because
    the tags leave less doubt about the inserted words.
    """
    excess_specificity = pattern.total_specificity - _SEARCH_SPECIFICITY_OFFSET
    threshold = max(_MIN_SEARCH_THRESHOLD, _SEARCH_SPECIFICITY_SLOPE * excess_specificity)
    if pattern.is_flexible:
        threshold += _SEARCH_FLEXIBILITY_BONUS
    threshold = min(threshold, _MAX_SEARCH_THRESHOLD)
    if has_pos_tags and pattern.has_noun and len(pattern.tokens) > 1:
        threshold += _SEARCH_POS_TAG_BONUS
    return threshold


def is_rigid(pattern: Pattern) -> bool:
    """Return whether the search threshold excludes modifiers, other articles and reordering."""
    return get_search_threshold(pattern) < INITIAL_ARTICLE_COST


def get_lookup_threshold(pattern: Pattern, *, assume_present: bool) -> float:
    """Return the maximum match cost accepted in a sentence said to contain the expression."""
    if assume_present:
        return _MAX_LOOKUP_THRESHOLD
    threshold = _BASE_LOOKUP_THRESHOLD + pattern.total_specificity
    if pattern.is_flexible:
        threshold += _LOOKUP_FLEXIBILITY_BONUS
    return min(threshold, _MAX_LOOKUP_THRESHOLD)
