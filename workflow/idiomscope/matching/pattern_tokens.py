"""Tokenization of a citation form into required tokens, each with its article or slot."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import regex

from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import (
    WordAnalysis,
    analyze_cited_word,
    analyze_word,
    normalize_word,
)
from idiomscope.language.morphology.dictionary import remove_lemma_annotation
from idiomscope.language.offsets import Span
from idiomscope.language.pos import FUNCTION_POS_TAGS, NOMINAL_POS_TAGS, get_pos_distribution
from idiomscope.language.words import SLOT_PATTERN, UNSPACED_SCRIPT_PATTERN, tokenize_words
from idiomscope.matching.sentence import CLAUSE_PUNCTUATION_PATTERN, TokenizedSentence

OBJECT_SLOT = "object"
POSSESSOR_SLOT = "possessor"
MIN_VERB_PROBABILITY = 0.02  # Below this, a tagged word is not considered a verb.

_NAMED_SLOT_PATTERN = re.compile(r"\[[^\]]+\]")


class Article(NamedTuple):
    """A cited article, normalized, and its index among the citation form's words."""

    text: str
    word_index: int


@dataclass(frozen=True, slots=True)
class PatternToken:
    """A token of a citation form that every match must contain.

    Attributes:
        analysis: Its normalized form and lemmas.
        text: The token as it is cited.
        word_index: The index of its word in the citation form. The tokens of `over-egg` share one.
        tag: Its most probable part of speech.
        article: The article that is cited before it.
        slot: `OBJECT_SLOT` or `POSSESSOR_SLOT`, if a slot is cited before it.
        may_have_article: Whether its slot is named in brackets, as `[pron]`, which lists also write
            for an article.
        follows_punctuation: Whether clause punctuation is cited before it.
        is_attached: Whether it continues the previous token's word or unspaced text.
        is_nominal: Whether it is a noun, or has the position of one.
        precedes_object_slot: Whether a word such as `etwas` directly follows it.
        is_clitic: Whether it may occur anywhere near the verb, although it is not one of `clitics`.
    """

    analysis: WordAnalysis
    text: str
    word_index: int
    tag: str
    article: Article | None = None
    slot: str | None = None
    may_have_article: bool = False
    follows_punctuation: bool = False
    is_attached: bool = False
    is_nominal: bool = False
    precedes_object_slot: bool = False
    is_clitic: bool = False


class _CitationWord(NamedTuple):
    word_index: int
    span: Span
    normalized: str
    text: str


def has_infinitive_marker(words: list[str], language: str) -> bool:
    """Return whether normalized `words` start with an infinitive's `to`, unlike `to the bone`."""
    grammar = load_grammar(language)
    if len(words) < 3 or words[0] != grammar.infinitive_marker:
        return False
    if " ".join(words[1:]) in grammar.marker_initial_expressions:
        return False
    verb, next_word = words[1:3]
    if verb in grammar.clitics or "-" in verb:  # to NOT give a damn, to OVER-EGG the pudding
        return True
    if not is_infinitive(verb, language):
        return False
    has_object = next_word in grammar.articles | grammar.slots | grammar.possessives
    return (
        has_object or get_pos_distribution(verb, language).verb_probability > MIN_VERB_PROBABILITY
    )


def is_infinitive(word: str, language: str) -> bool:
    """Return whether a word may be the citation form of a verb."""
    if infinitive_pattern := load_grammar(language).infinitive_pattern:
        return bool(infinitive_pattern.fullmatch(word))
    analysis = analyze_word(word, language)
    return analysis.normalized in analysis.verb_lemmas


def find_finite_verbs(tokens: list[PatternToken]) -> list[int]:
    """Return the index of a verb that directly follows its subject: das Blatt WENDET sich."""
    return [
        index
        for index, (subject, token) in enumerate(pairwise(tokens), 1)
        if subject.tag == "NOUN"
        and token.tag in ("VERB", "AUX")
        and not (token.is_attached or token.article or token.follows_punctuation)
    ][:1]


def is_verb_ending(token: PatternToken, language: str) -> bool:
    """Return whether a token is the inflected syllable of a verb in an unspaced script."""
    return bool(
        token.is_attached
        and UNSPACED_SCRIPT_PATTERN.match(token.text)
        and load_grammar(language).infinitive_pattern
        and is_infinitive(token.text, language)
    )


def parse_pattern_tokens(
    expression: str, language: str, slot_possessives: frozenset[str]
) -> list[PatternToken]:
    """Return the required tokens of a citation form, treating `slot_possessives` as slots."""
    grammar = load_grammar(language)
    expression = _remove_slot_periods(expression, language)
    slot_spans = _find_spans(expression, SLOT_PATTERN, grammar.slot_phrase_pattern)
    annotation_spans = _find_spans(expression, grammar.lemma_annotation_pattern)
    words = _list_citation_words(expression, language, slot_spans + annotation_spans)
    slot_spans = [
        span for span in slot_spans if not any(span[1] == end for _, end in annotation_spans)
    ]
    tokens: list[PatternToken] = []
    # An article or a slot is held until the next token, to which it belongs.
    article = None
    slot = None
    previous_end = 0
    for citation_word in words:
        word_index, (start, end), normalized, word_text = citation_word
        word = grammar.abbreviations.get(normalized, normalized)
        # The last word is not a determiner: let HER, a friend of MINE.
        is_last = citation_word is words[-1]
        if not slot and any(previous_end <= slot_start < start for slot_start, _ in slot_spans):
            slot = OBJECT_SLOT
        is_genitive_of_slot = word == grammar.genitive_suffix and slot is not None  # [X]'s
        if word in grammar.slots:
            slot = POSSESSOR_SLOT if word in grammar.possessor_slots else OBJECT_SLOT
            if slot == OBJECT_SLOT and tokens and not expression[previous_end:start].strip():
                tokens[-1] = replace(tokens[-1], precedes_object_slot=True)
        elif is_genitive_of_slot or (word in slot_possessives and not is_last):
            slot = POSSESSOR_SLOT
        elif word in grammar.articles and not is_last and not article:
            article = Article(word, word_index)
        else:
            separator = SLOT_PATTERN.sub("", expression[previous_end:start])
            has_punctuation = bool(CLAUSE_PUNCTUATION_PATTERN.search(separator))
            follows_named_slot = bool(_NAMED_SLOT_PATTERN.search(expression, previous_end, start))
            parts = TokenizedSentence(word_text, language)
            for part_index, text in enumerate(parts.tokens):
                previous_token = tokens[-1] if tokens else None
                is_adjacent = previous_token is not None and not separator and not slot
                is_unspaced = is_adjacent and bool(UNSPACED_SCRIPT_PATTERN.match(text))
                # A capital on the first word says nothing of its part of speech.
                keeps_case = previous_token or (grammar.has_capitalized_nouns and len(words) > 1)
                tagged_text = text if keeps_case else text.lower()
                token = PatternToken(
                    analysis=analyze_cited_word(text, language),
                    text=text,
                    word_index=word_index,
                    tag=get_pos_distribution(tagged_text, language).best_tag,
                    article=article,
                    slot=slot,
                    may_have_article=follows_named_slot and not article,
                    follows_punctuation=part_index == 0 and has_punctuation,
                    is_attached=part_index > 0 or is_unspaced,
                )
                is_nominal = _is_nominal(token, previous_token, language)
                tokens.append(replace(token, is_nominal=is_nominal))
                article = None
                slot = None
                previous_end = end
    return tokens


def _find_spans(expression: str, *patterns: regex.Pattern[str] | None) -> list[Span]:
    return [
        match.span() for pattern in patterns if pattern for match in pattern.finditer(expression)
    ]


def _remove_slot_periods(expression: str, language: str) -> str:
    """Return `expression` with spaces for the period of an abbreviated slot: `etw.`"""
    slots = load_grammar(language).slots
    for start, end in tokenize_words(expression, language):
        is_slot = normalize_word(expression[start:end], language) in slots
        if is_slot and expression[end : end + 2] in (". ", "."):
            expression = f"{expression[:end]} {expression[end + 1 :]}"
    return expression


def _list_citation_words(
    expression: str, language: str, slot_spans: list[Span]
) -> list[_CitationWord]:
    """Return the words outside `slot_spans`, without a leading infinitive marker.

    A contracted preposition gives two words with the same index and span: `ins` is `in das`.
    """
    grammar = load_grammar(language)
    words: list[_CitationWord] = []
    for word_index, (start, end) in enumerate(tokenize_words(expression, language)):
        if any(slot_start <= start < slot_end for slot_start, slot_end in slot_spans):
            continue
        text = remove_lemma_annotation(expression[start:end], language)
        parts = grammar.fused_words.get(text.lower(), [text])
        if parts[-1] not in grammar.articles:
            parts = [text]
        words += (
            _CitationWord(word_index, (start, end), normalize_word(part, language), part)
            for part in parts
        )
    if has_infinitive_marker([word.normalized for word in words], language):
        return words[1:]
    return words


def _is_nominal(token: PatternToken, previous_token: PatternToken | None, language: str) -> bool:
    """Return whether a token is a noun, or has the position of one: in the RED, on HIGH."""
    if token.tag in NOMINAL_POS_TAGS or token.article:
        return True
    is_governed = token.slot == POSSESSOR_SLOT
    if previous_token:
        marker = load_grammar(language).infinitive_marker
        if token.tag == "VERB" and previous_token.analysis.normalized == marker:
            return False
        is_governed = is_governed or previous_token.tag in ("ADP", "POSS")
    return is_governed and token.tag not in FUNCTION_POS_TAGS
