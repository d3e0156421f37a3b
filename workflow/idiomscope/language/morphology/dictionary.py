"""Lemmas in any language, from simplemma's dictionaries and Snowball's stemmers."""

import unicodedata
from collections.abc import Callable
from functools import cache

import simplemma
import Stemmer
from simplemma.strategies import DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from idiomscope.language.codes import get_stemmer_code, lowercase_text, match_language_code
from idiomscope.language.grammar import Grammar, load_grammar
from idiomscope.language.morphology import CandidateLemmas

_COMBINING_ACUTE_ACCENT = "\u0301"
_MIN_LENGTH_FOR_RELATED_FORMS = 4
_MIN_HOST_LENGTH = 2
_DICTIONARY = DictionaryLookupStrategy()


def lemmatize_word(word: str, language: str) -> CandidateLemmas:
    """Return the word's lemma in simplemma, and the verbs that its stem and suffix suggest.

    simplemma returns only one lemma, and so misses the verb in `marche`, `prise` and `rese`. The
    stem recovers it, as do the lemmas of other forms with that stem: `pris`, `reso`.
    """
    grammar = load_grammar(language)
    lowercase = lowercase_text(word, language).replace("’", "'")
    if len(lowercase) == 1 and lowercase in grammar.lemmas_by_form:
        return CandidateLemmas(set(), set(), is_in_dictionary=True)  # French `s` is not `avoir`.
    host, clitic = _split_enclitics(lowercase, language)
    spellings = {word, lowercase, host}
    lemmas = {predict_lemma(spelling, language) for spelling in spellings}

    stem = _load_stemmer(language)(host)
    singulars = (host.removesuffix(suffix) for suffix in grammar.plural_suffixes)
    verb_lemmas = lemmas | {key for key in (stem, *singulars) if len(key) > 1}
    source_verbs = _apply_verb_rules({host, *lemmas}, grammar)
    if len(host) >= _MIN_LENGTH_FOR_RELATED_FORMS:
        related_forms = {base + ending for base in (host, stem) for ending in grammar.verb_endings}
        related_lemmas = (look_up_lemma(form, language) for form in (stem, *related_forms))
        source_verbs.update(filter(None, related_lemmas))
    # The dictionary lists some verbs only with their reflexive pronoun: ponerse.
    source_verbs |= {_split_enclitics(lemma, language)[0] for lemma in lemmas | source_verbs}
    is_in_dictionary = any(look_up_lemma(spelling, language) for spelling in spellings)
    return CandidateLemmas(lemmas, verb_lemmas, is_in_dictionary, clitic, source_verbs)


def _apply_verb_rules(forms: set[str], grammar: Grammar) -> set[str]:
    return {
        pattern.sub(replacement, form)
        for pattern, replacement in grammar.verb_rules
        for form in forms
        if pattern.search(form)
    }


def _split_enclitics(word: str, language: str) -> tuple[str, str]:
    """Return a verb and the pronouns that are attached to it, or `word` and an empty string."""
    grammar = load_grammar(language)
    if not (grammar.enclitic_pattern and grammar.infinitive_pattern):
        return word, ""
    word_lemma = look_up_lemma(word, language)
    for match in grammar.enclitic_pattern.finditer(word, overlapped=True):
        host = remove_acute_accents(word[: match.start()])
        if len(host) < _MIN_HOST_LENGTH or not match[0]:
            continue
        host_lemma = look_up_lemma(host, language)
        is_infinitive = bool(grammar.infinitive_pattern.fullmatch(host))
        if word_lemma is None:
            is_verb = is_infinitive or host_lemma is not None
        elif word_lemma == word:  # `darse` is a verb, but `parte` is not.
            is_verb = is_infinitive and bool(match["reflexive"])
        else:
            has_same_lemma = word_lemma.startswith(host_lemma or host)
            is_verb = has_same_lemma and bool(grammar.infinitive_pattern.match(word_lemma))
        if is_verb:
            return host, match[0]
    return word, ""


def remove_acute_accents(word: str) -> str:
    """Return `word` without the accent that an enclitic can add to its verb: dando, dándose."""
    decomposed = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", decomposed.replace(_COMBINING_ACUTE_ACCENT, ""))


def look_up_lemma(word: str, language: str) -> str | None:
    """Return the lemma that the dictionary lists for a word, or None if it lacks the word."""
    code = _get_dictionary_code(language)
    lemma = _DICTIONARY.get_lemma(word, code) if code else None
    return lemma and remove_lemma_annotation(lemma, language)


def predict_lemma(word: str, language: str) -> str:
    """Return the dictionary's lemma, or else one from simplemma's affix rules, or else `word`."""
    code = _get_dictionary_code(language)
    return remove_lemma_annotation(simplemma.lemmatize(word, code), language) if code else word


def remove_lemma_annotation(lemma: str, language: str) -> str:
    """Return `lemma` without the suffix that `lemma_annotation_pattern` matches."""
    pattern = load_grammar(language).lemma_annotation_pattern
    return pattern.sub("", lemma) if pattern else lemma


@cache
def _get_dictionary_code(language: str) -> str | None:
    return match_language_code(language, SUPPORTED_LANGUAGES)


@cache
def _load_stemmer(language: str) -> Callable[[str], str]:
    """Return the language's stemmer, or the identity function if there is none."""
    code = get_stemmer_code(language)
    return Stemmer.Stemmer(code).stemWord if code else str
