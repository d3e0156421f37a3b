"""Counting the words of citation forms in a text, in the forms that the matcher accepts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import WordAnalysis, analyze_cited_word
from idiomscope.language.pos import UNKNOWN_POS
from idiomscope.matching.pattern import compile_pattern
from idiomscope.matching.sentence import TokenizedSentence


class CitedWord(NamedTuple):
    """A word of a citation form, with its part of speech there."""

    text: str
    tag: str


def list_cited_words(citation_form: str, language: str) -> list[CitedWord]:
    """Return the words of a citation form apart from its slots, as the matcher splits them."""
    pattern = compile_pattern(citation_form, language)
    verb_indices = {parse.verb_index for parse in pattern.parses}
    words = []
    for index, token in enumerate(pattern.tokens):
        if token.article:
            words.append(CitedWord(token.article.text, "DET"))
        words.append(CitedWord(token.text, "VERB" if index in verb_indices else token.tag))
    return words


def count_cited_words(
    words: Sequence[CitedWord], blocks: Iterable[SentenceBlock], language: str
) -> list[int]:
    """Return, for each of `words`, the number of tokens in `blocks` that are forms of it."""
    form_counts: Counter[tuple[str, str | None, str | None]] = Counter()
    for block in blocks:
        columns = (block.words[name].to_pylist() for name in ("word", "lemma", "pos"))
        form_counts.update(zip(*columns, strict=True))
    counts_by_key: dict[str, Counter[WordAnalysis]] = defaultdict(Counter)
    for (form, lemma, tag), count in form_counts.items():
        annotations = {0: (lemma, tag)} if lemma else None
        for analysis in TokenizedSentence(form, language, annotations).analyses:
            for key in analysis.match_keys:
                counts_by_key[key][analysis] += count
    counts = []
    for word in words:
        cited = analyze_cited_word(word.text, language)
        candidates = {
            actual: count
            for key in cited.match_keys
            for actual, count in counts_by_key[key].items()
        }
        counts.append(
            sum(
                count
                for actual, count in candidates.items()
                if _is_form_of(actual, cited, word.tag, language)
            )
        )
    return counts


def _is_form_of(actual: WordAnalysis, cited: WordAnalysis, tag: str, language: str) -> bool:
    """Return whether a token that shares a match key with a cited word is a form of that word.

    As in matching/inflection.py, a common stem suffices only for a verb, or for a word that the
    dictionary lacks: French `faut` is no form of the noun `faute`.
    """
    if tag in ("VERB", "AUX") or not cited.lemmas.isdisjoint(actual.lemmas):
        return True
    if tag == UNKNOWN_POS and not (cited.is_in_dictionary and actual.is_in_dictionary):
        return True
    plurals = (cited.normalized + suffix for suffix in load_grammar(language).plural_suffixes)
    return tag in ("NOUN", UNKNOWN_POS) and actual.normalized in plurals
