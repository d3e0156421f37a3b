"""Compilation of a citation form to a pattern: its tokens, its verb and its specificity."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import regex

from idiomscope.language.frequency import get_zipf_frequencies
from idiomscope.language.grammar import load_grammar
from idiomscope.language.morphology.dictionary import look_up_lemma
from idiomscope.language.pos import UNKNOWN_POS, get_pos_distribution
from idiomscope.language.words import UNSPACED_SCRIPT_PATTERN, tokenize_words
from idiomscope.matching import english
from idiomscope.matching.clitics import count_leading_clitics, move_clitics_first
from idiomscope.matching.pattern_tokens import (
    MIN_VERB_PROBABILITY,
    PatternToken,
    find_finite_verbs,
    is_infinitive,
    is_verb_ending,
    parse_pattern_tokens,
)

_MIN_UNKNOWN_VERB_LENGTH = 3  # In characters, where the language's verb position is unknown.

_HYPHEN_PATTERN = regex.compile(r"(?<=\p{L})[-\u2010\u2011](?=\p{L})")

# Specificity falls linearly with Zipf frequency. Without frequencies, it rises with word length.
_ZERO_SPECIFICITY_ZIPF = 7
_ZIPF_PER_SPECIFICITY = 2.6
_CHARACTERS_PER_SPECIFICITY = 6
_MIN_SPECIFICITY = 0.2
_MAX_SPECIFICITY = 1.4
_UNSPACED_SCRIPT_SPECIFICITY = 1.0


class Parse(NamedTuple):
    """One analysis of a pattern's structure: `hand in hand` may start with a noun or a verb.

    Attributes:
        verb_index: The verb, which may change position, or None if the parse has no verb.
        clitic_indices: The clitics, which may occur anywhere near the verb.
        ordered_indices: The other tokens, in the order in which they must occur.
    """

    verb_index: int | None
    clitic_indices: tuple[int, ...]
    ordered_indices: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Pattern:
    """A compiled citation form.

    Attributes:
        expression: The citation form.
        words: All its words, including articles and slots.
        tokens: The tokens that a match must contain.
        parses: The possible analyses, the most likely first.
        tag_dependent_parses: Further analyses, for a sentence whose tags confirm their verb.
        verb_ending: A Japanese verb's last syllable, which inflection replaces.
        token_specificity: Each token's rarity, from 0.2 for `of` to 1.4 for `kibosh`.
        total_specificity: Their sum, a measure of how unlikely the words are to co-occur by chance.
        has_noun: Whether a token other than the verb may be a noun.
        is_flexible: Whether it has a main verb and a noun, and so is often modified or passive.
    """

    expression: str
    words: tuple[str, ...]
    tokens: tuple[PatternToken, ...]
    parses: tuple[Parse, ...]
    tag_dependent_parses: tuple[Parse, ...]
    verb_ending: PatternToken | None
    token_specificity: tuple[float, ...]
    total_specificity: float
    has_noun: bool
    is_flexible: bool


@lru_cache(maxsize=2**16)
def compile_pattern(expression: str, language: str) -> Pattern:
    """Return the pattern of a citation form. It has no tokens if the form has only slots."""
    tokens, verb_indices = _parse_tokens_and_verbs(expression, language)
    verb_ending = None
    if len(tokens) > 2 and is_verb_ending(tokens[-1], language):
        verb_ending = tokens.pop()

    parses = [_make_parse(tokens, index, language) for index in verb_indices] if tokens else []
    if 0 in verb_indices and _has_particle_and_object(tokens, language):
        # The particle may also follow the object: roll your sleeves UP.
        shifted_order = (*range(2, len(tokens)), 1)
        parses.append(Parse(verb_index=0, clitic_indices=(), ordered_indices=shifted_order))
    if load_grammar(language).has_movable_phrases and parses:
        parses += _list_phrase_shifts(tokens, parses[0], language)
    tag_dependent_parses = [
        _make_parse(tokens, index, language)
        for index in _get_edge_token_indices(tokens, language)
        if index not in verb_indices
    ]

    likely_verb_index = verb_indices[0]
    has_main_verb = likely_verb_index is not None and tokens[likely_verb_index].tag != "AUX"
    has_noun = any(
        token.is_nominal or token.tag == UNKNOWN_POS
        for index, token in enumerate(tokens)
        if index != likely_verb_index
    )
    token_specificity = tuple(_compute_specificity(token.text, language) for token in tokens)
    return Pattern(
        expression=expression,
        words=tuple(expression[start:end] for start, end in tokenize_words(expression, language)),
        tokens=tuple(tokens),
        parses=tuple(parses),
        tag_dependent_parses=tuple(tag_dependent_parses),
        verb_ending=verb_ending,
        token_specificity=token_specificity,
        total_specificity=sum(token_specificity),
        has_noun=has_noun,
        is_flexible=has_noun and has_main_verb,
    )


@lru_cache(maxsize=2**16)
def compile_spellings(expression: str, language: str) -> tuple[Pattern, ...]:
    """Return the pattern of a citation form, and that of its solid spelling if it has one.

    A hyphenated word may be written solid (`eyeopener`), and so may two nouns (`heatwave`).
    """
    pattern = compile_pattern(expression, language)
    is_noun_compound = [token.tag for token in pattern.tokens] == ["NOUN", "NOUN"]
    solid_text = _HYPHEN_PATTERN.sub("", expression)
    if is_noun_compound and len(pattern.words) == len(pattern.tokens):
        solid_text = expression.replace(" ", "")
    if solid_text == expression:
        return (pattern,)
    solid = compile_pattern(solid_text, language)
    return pattern, replace(solid, expression=expression, words=pattern.words)


def _parse_tokens_and_verbs(
    expression: str, language: str
) -> tuple[list[PatternToken], list[int | None]]:
    """Return the tokens of a citation form, and the result of `_rank_verb_indices` for them."""
    grammar = load_grammar(language)
    tokens = parse_pattern_tokens(expression, language, grammar.possessives)
    tokens = move_clitics_first(tokens, language)
    verb_indices = _rank_verb_indices(tokens, language)
    if grammar.verb_position and verb_indices != [None]:
        return tokens, verb_indices
    # With no verb, there is no subject for a possessive to agree with, so `my` is an ordinary word.
    slot_possessives = grammar.possessives & grammar.possessor_slots
    tokens = parse_pattern_tokens(expression, language, slot_possessives)
    if len(tokens) < 2:
        tokens = parse_pattern_tokens(expression, language, frozenset())
    return tokens, _rank_verb_indices(tokens, language)


def _get_edge_token_indices(tokens: list[PatternToken], language: str) -> list[int]:
    """Return the indices of the first and last tokens, clitics aside, if they may be verbs.

    A verb has no article, and is not attached to another token.
    """
    if not tokens:
        return []
    edge_indices = sorted({count_leading_clitics(tokens, language), len(tokens) - 1})
    return [
        index
        for index in edge_indices
        if not tokens[index].article
        and not any(token.is_attached for token in tokens[index : index + 2])
    ]


def _make_parse(tokens: list[PatternToken], verb_index: int | None, language: str) -> Parse:
    clitic_count = 0 if verb_index is None else count_leading_clitics(tokens, language)
    ordered_indices = (index for index in range(clitic_count, len(tokens)) if index != verb_index)
    return Parse(verb_index, tuple(range(clitic_count)), tuple(ordered_indices))


def _rank_verb_indices(tokens: list[PatternToken], language: str) -> list[int | None]:
    """Return the tokens that may be the verb, the most likely first. None stands for no verb."""
    grammar = load_grammar(language)
    edge_indices = _get_edge_token_indices(tokens, language)
    if not grammar.verb_position and grammar.infinitive_pattern:
        return [None, *(i for i in edge_indices if _may_be_cited_verb(tokens[i], i, language))]
    if not grammar.verb_position:
        return [None, *(i for i in edge_indices if len(tokens[i].text) >= _MIN_UNKNOWN_VERB_LENGTH)]
    index = len(tokens) - 1 if grammar.is_verb_final else count_leading_clitics(tokens, language)
    verb_indices = [
        edge_index
        for edge_index in edge_indices
        if (edge_index == index or grammar.has_free_word_order)
        and _may_be_cited_verb(tokens[edge_index], edge_index, language)
    ]
    if not verb_indices:
        finite_verbs = find_finite_verbs(tokens) if grammar.has_verb_bracket else []
        # A clitic has lost its cited position, which a parse without a verb would need.
        has_clitic = count_leading_clitics(tokens, language) > 0
        return [*finite_verbs] if finite_verbs and has_clitic else [None, *finite_verbs]
    if grammar.has_zero_derivation:
        return english.rank_verb_index(tokens, index, language)
    if index == 0 and not grammar.is_verb_final and _has_plural(tokens[0], language):
        return [None, *verb_indices]
    return [*verb_indices]


def _may_be_cited_verb(token: PatternToken, index: int, language: str) -> bool:
    # A capital marks a German noun, except in the first word.
    text = token.text.lower() if index == 0 else token.text
    grammar = load_grammar(language)
    if grammar.infinitive_pattern and grammar.tagset:
        is_verb = get_pos_distribution(text, language).verb_probability >= MIN_VERB_PROBABILITY
        return is_verb and is_infinitive(text, language)
    if grammar.infinitive_pattern and token.tag in ("ADP", "ADV", "CONJ", "PRON"):
        return False  # contre
    return is_infinitive(text, language)


def _has_plural(token: PatternToken, language: str) -> bool:
    """Return whether a word with the suffix of an infinitive is also a noun: pierre, lugar."""
    word = token.analysis.normalized
    plurals = (word + suffix for suffix in load_grammar(language).plural_suffixes)
    return token.tag != "AUX" and any(look_up_lemma(plural, language) == word for plural in plurals)


def _list_phrase_shifts(tokens: list[PatternToken], parse: Parse, language: str) -> list[Parse]:
    """Return the parses in which a prepositional phrase precedes the verb's other complement."""
    if parse.verb_index is None:
        return []
    genitive_prepositions = load_grammar(language).genitive_prepositions
    indices = parse.ordered_indices
    return [
        parse._replace(ordered_indices=indices[start:] + indices[:start])
        for start, index in enumerate(indices[1:-1], 1)
        if tokens[index].tag == "ADP"
        and tokens[index].analysis.normalized not in genitive_prepositions
        and tokens[indices[0]].tag != "ADP"
    ]


def _has_particle_and_object(tokens: list[PatternToken], language: str) -> bool:
    if len(tokens) < 3 or not tokens[-1].is_nominal:
        return False
    _, particle, *object_tokens = tokens
    if any(token.tag == "ADP" for token in object_tokens):
        return False
    phrasal_particles = load_grammar(language).phrasal_particles
    return particle.tag == "PART" or particle.analysis.normalized in phrasal_particles


@lru_cache(maxsize=2**16)
def _compute_specificity(word: str, language: str) -> float:
    if UNSPACED_SCRIPT_PATTERN.match(word):
        return _UNSPACED_SCRIPT_SPECIFICITY
    [zipf_frequency] = get_zipf_frequencies([word], language)
    if math.isnan(zipf_frequency):
        specificity = len(word) / _CHARACTERS_PER_SPECIFICITY
    else:
        specificity = (_ZERO_SPECIFICITY_ZIPF - zipf_frequency) / _ZIPF_PER_SPECIFICITY
    return min(max(specificity, _MIN_SPECIFICITY), _MAX_SPECIFICITY)
