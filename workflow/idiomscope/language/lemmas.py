"""Lemmatization without context, to decide whether two word forms belong to one lexeme."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from idiomscope.language.codes import casefold_word, lowercase_text
from idiomscope.language.grammar import Lemmatizer, load_grammar
from idiomscope.language.morphology import (
    CandidateLemmas,
    dictionary,
    english,
    german,
    hebrew,
    turkish,
)
from idiomscope.language.words import remove_optional_marks

# Unifies apostrophes, deletes zero-width joiners, and maps Arabic yeh and kaf to the Persian forms.
_NORMALIZATION_TABLE = str.maketrans(
    {"’": "'", "ʼ": "'", "\u200c": None, "\u200d": None, "ي": "ی", "ك": "ک"}
)
_LEMMATIZERS: dict[Lemmatizer, Callable[[str, str], CandidateLemmas]] = {
    "dictionary": dictionary.lemmatize_word,
    "english": english.lemmatize_word,
    "german": german.lemmatize_word,
    "hebrew": hebrew.lemmatize_word,
    "turkish": turkish.lemmatize_word,
}


class WordAnalysis(NamedTuple):
    """A word form and its possible lemmas, all normalized.

    Attributes:
        normalized: The form itself.
        lemmas: The form, and its lemmas that need no assumption about its part of speech.
        verb_lemmas: The lemmas and stems that apply if the word is a verb.
        match_keys: The union of `lemmas` and `verb_lemmas`.
        is_in_dictionary: Whether the lemmatizer's dictionary has the form.
        clitic: The pronoun that is attached as a suffix, if any.
    """

    normalized: str
    lemmas: frozenset[str]
    verb_lemmas: frozenset[str]
    match_keys: frozenset[str]
    is_in_dictionary: bool
    clitic: str = ""


def normalize_word(word: str, language: str) -> str:
    """Return a spelling that does not depend on case, kind of apostrophe or optional marks."""
    normalized = casefold_word(remove_optional_marks(word), language)
    if normalized.isascii():  # No table has an ASCII key.
        return normalized
    letter_variants = load_grammar(language).letter_variants
    return normalized.translate(_NORMALIZATION_TABLE).translate(letter_variants)


def _normalize_spelling(normalized: str, language: str) -> str:
    """Return the form with its stem as grammar.yaml prefers it: `colors` for `colours`."""
    grammar = load_grammar(language)
    spelling_variants = grammar.spelling_variants
    for suffix in ("", *grammar.spelling_variant_suffixes):
        if normalized.endswith(suffix) and (
            stem := spelling_variants.get(normalized.removesuffix(suffix))
        ):
            return stem + suffix
    return normalized


@lru_cache(maxsize=2**18)
def analyze_word(word: str, language: str) -> WordAnalysis:
    """Return the possible lemmas of a word, from a lemmatizer and from grammar.yaml."""
    return _analyze_word(word, language, is_cited=False)


@lru_cache(maxsize=2**16)
def analyze_cited_word(word: str, language: str) -> WordAnalysis:
    """Return the analysis of a citation form's word, without the words that it may stand for.

    `never` in a sentence matches a cited `not`, but a cited `never` matches only itself.
    """
    return _analyze_word(word, language, is_cited=True)


def _analyze_word(word: str, language: str, *, is_cited: bool) -> WordAnalysis:
    grammar = load_grammar(language)
    normalized = _normalize_spelling(normalize_word(word, language), language)
    lemmatize = _LEMMATIZERS[grammar.lemmatizer]
    if grammar.has_caseless_lemmatizer:
        candidates = lemmatize(normalized, language)
    else:
        candidates = _normalize_lemmas(lemmatize(remove_optional_marks(word), language), language)
    grammar_lemmas = frozenset(grammar.lemmas_by_form.get(normalized, ()))
    lemmas = grammar_lemmas | candidates.lemmas | {normalized}
    verb_lemmas = grammar_lemmas | candidates.verb_lemmas
    if not is_cited:
        verb_lemmas |= candidates.source_verbs
        if replaced_word := grammar.replaced_word_by_substitute.get(normalized):
            lemmas |= {replaced_word}
    return WordAnalysis(
        normalized,
        lemmas,
        verb_lemmas,
        lemmas | verb_lemmas,
        candidates.is_in_dictionary,
        candidates.clitic,
    )


def _normalize_lemmas(candidates: CandidateLemmas, language: str) -> CandidateLemmas:
    return candidates._replace(
        lemmas={normalize_word(lemma, language) for lemma in candidates.lemmas},
        verb_lemmas={normalize_word(lemma, language) for lemma in candidates.verb_lemmas},
        source_verbs={normalize_word(lemma, language) for lemma in candidates.source_verbs},
    )


def is_capitalized_in_dictionary(word: str, language: str) -> bool:
    """Return whether the dictionary capitalizes the word, as `Achilles` or a German noun."""
    lowercase = lowercase_text(word, language)
    # A caseless lemmatizer's dictionary has no names.
    is_common_word = (
        load_grammar(language).has_caseless_lemmatizer
        and analyze_word(lowercase, language).is_in_dictionary
    )
    spelling = lowercase if is_common_word else word.capitalize()
    return dictionary.predict_lemma(spelling, language)[:1].isupper()


def is_usually_capitalized(lowercase: str, language: str) -> bool:
    """Return whether the dictionary has a word as a name and not as a common word: `dutch`."""
    is_common_word = analyze_word(lowercase, language).is_in_dictionary
    spelling = lowercase if is_common_word else lowercase.capitalize()
    lemma = dictionary.look_up_lemma(spelling, language)
    return bool(lemma and lemma[0].isupper())


def get_match_keys(word: str, language: str) -> frozenset[str]:
    """Return a word's possible lemmas and stems. Forms of one lexeme share at least one."""
    return analyze_word(word, language).match_keys


def have_common_lemma(first: str, second: str, language: str) -> bool:
    """Return whether two words may be forms of one lexeme."""
    return not get_match_keys(first, language).isdisjoint(get_match_keys(second, language))
