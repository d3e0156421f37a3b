"""Turning a list of expressions into the citation forms to search for."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import regex

from idiomscope.corpora.format import Corpus
from idiomscope.corpora.lexicon_files import ListEntry, read_list_entries, select_list_encoding
from idiomscope.corpora.lexicon_registry import load_bundled_datasets
from idiomscope.corpora.lexicon_syntax import (
    AmbiguousVariantsError,
    bracket_variables,
    clean_entries,
    expand_alternatives,
    has_gloss,
    split_phrases,
)
from idiomscope.corpora.suffixes import reject_markup_file
from idiomscope.errors import UserError
from idiomscope.language.codes import lowercase_text
from idiomscope.language.frequency import get_zipf_frequencies
from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import is_capitalized_in_dictionary, normalize_word
from idiomscope.language.offsets import normalize_text
from idiomscope.matching.pattern import compile_pattern
from idiomscope.matching.pattern_tokens import has_infinitive_marker
from idiomscope.settings import Dataset
from idiomscope.storage.metadata.corpus import DatasetAttribution

NO_WORD_REASON = "it has no word"
TOO_COMMON_REASON = "it would match nearly anything"
TOO_LONG_REASON = "it is too long for an expression"
AMBIGUOUS_SLASH_REASON = "its slashes are ambiguous; write each variant on a line of its own"
AMBIGUOUS_GLOSS_REASON = (
    "its first word may be a category; delete that, or put a tab before a gloss"
)
HEADING_REASON = "it seems to be a heading"
DAMAGED_REASON = "a character in it was lost to a wrong encoding"

_MAX_WORDS = 30
_MAX_CHARACTERS = 300
_EXCERPT_LENGTH = 60
# If a smaller fraction of the entries is capitalized, the capitals are intended: "Big Apple".
_MAX_CAPITALIZED_FRACTION = 0.1
# The log10 probability, at any position of a text, that the words co-occur by chance.
_MAX_LOG_COOCCURRENCE_PROBABILITY = -4
_ZIPF_OFFSET = 9  # a Zipf frequency is log10 of the count per 10**9 words

# A replacement character, or UTF-8 that was once decoded as cp1252: "Ã©" for "é".
_DAMAGED_TEXT_PATTERN = regex.compile(r"\ufffd|\p{L}\?\p{Ll}|Ã[\xa1-\xbf]|â€")


@dataclass(frozen=True)
class Lexicon:
    """A list of expressions to search for.

    Attributes:
        expressions: The distinct citation forms.
        rejected_entries: The reason why an entry is not searched for, by the entry as typed.
        encoding: The code page of a list that is not Unicode.
        main_forms: The name under which the matches of a variant are stored, by citation form.
        datasets: The attribution of each list in the registry that entries come from.
    """

    expressions: list[str]
    rejected_entries: dict[str, str]
    encoding: str | None = None
    main_forms: dict[str, str] = field(default_factory=dict)
    datasets: dict[str, DatasetAttribution] = field(default_factory=dict)

    def get_name(self, expression: str) -> str:
        """Return the name under which the matches of a citation form are stored."""
        return self.main_forms.get(expression, expression)

    def list_names(self) -> list[str]:
        """Return the distinct results of `get_name`."""
        return list(dict.fromkeys(map(self.get_name, self.expressions)))


def read_lexicon(path: Path, corpus: Corpus) -> Lexicon:
    """Return the citation forms in a text file, a table, or another corpus's occurrences.

    Raises:
        UserError: The file is not a list, or no entry can be searched for.
    """
    language = corpus.language_code
    if path.suffix.lower() == ".parquet":
        texts = [(name, name.replace("’", "'")) for name in _read_corpus_expressions(path)]
        return _require_expressions(_parse_entries(texts, {}, language, is_typed=False), path)
    reject_markup_file(path, "write one expression on each line of a .txt file")
    encoding = select_list_encoding(path, corpus)
    entries, header = read_list_entries(path, encoding)
    if header:
        entries.insert(0, ListEntry(header, skip_reason=HEADING_REASON))
    lexicon = build_lexicon(entries, language, load_bundled_datasets())
    return _require_expressions(replace(lexicon, encoding=encoding), path)


def build_lexicon(
    entries: Sequence[ListEntry], language: str, datasets: Mapping[str, Dataset]
) -> Lexicon:
    """Return the citation forms of `entries`, and credit those of `datasets` that they name."""
    searched_entries = [entry for entry in entries if not entry.skip_reason]
    texts = clean_entries([entry.expression for entry in searched_entries], language)
    skip_reasons = {entry.expression: entry.skip_reason for entry in entries if entry.skip_reason}
    main_texts = {
        entry.expression: text
        for entry in searched_entries
        if entry.main_form not in skip_reasons  # its count would be that of its variants alone
        for _, text in clean_entries([entry.main_form], language)
    }
    lexicon = _parse_entries(texts, main_texts, language, is_typed=True)
    dataset_names = {entry.dataset for entry in searched_entries}
    return replace(
        lexicon,
        rejected_entries=skip_reasons | lexicon.rejected_entries,
        datasets={
            name: DatasetAttribution(
                origin=dataset.origin, licence=dataset.licence, citation=dataset.citation
            )
            for name, dataset in datasets.items()
            if name in dataset_names
        },
    )


def parse_expression(name: str, language: str) -> Lexicon:
    """Return the citation forms of one expression of a corpus, whatever others it has."""
    return _parse_entries([(name, name.replace("’", "'"))], {}, language, is_typed=False)


def _parse_entries(
    entries: Sequence[tuple[str, str]],
    main_texts: Mapping[str, str],
    language: str,
    *,
    is_typed: bool,
) -> Lexicon:
    """Return the citation forms of each pair of an entry as typed and its cleaned text.

    `main_texts` has the cleaned text of each main form, by the entry as typed.
    """
    capitalized_count = sum(text[:1].isupper() for _, text in entries)
    preserve_case = capitalized_count < _MAX_CAPITALIZED_FRACTION * len(entries)
    rejected_entries = {}
    expressions_by_key: dict[Hashable, str] = {}
    main_forms = {}
    for entry, text in entries:
        if reason := _get_entry_rejection_reason(text, is_typed=is_typed):
            is_long = reason == TOO_LONG_REASON
            rejected_entries[entry[:_EXCERPT_LENGTH] + "…" if is_long else entry] = reason
            continue
        try:
            expressions = list(_iter_citation_forms(text, language, preserve_case=preserve_case))
            main_form = None
            if main_text := main_texts.get(entry):
                forms = _iter_citation_forms(main_text, language, preserve_case=preserve_case)
                main_form = next(forms)
        except AmbiguousVariantsError:
            rejected_entries[entry] = AMBIGUOUS_SLASH_REASON
            continue
        for expression in expressions:
            if reason := _get_rejection_reason(expression, language):
                rejected_entries[entry if len(expressions) == 1 else expression] = reason
                continue
            key = _make_deduplication_key(expression, language)
            first_spelling = expressions_by_key.setdefault(key, expression)
            if main_form and main_form != first_spelling:
                main_forms[first_spelling] = main_form
    return Lexicon(list(expressions_by_key.values()), rejected_entries, main_forms=main_forms)


def _require_expressions(lexicon: Lexicon, path: Path) -> Lexicon:
    if lexicon.expressions:
        return lexicon
    example = ""
    if lexicon.rejected_entries:
        entry, reason = next(iter(lexicon.rejected_entries.items()))
        example = f" (`{entry}`: {reason})"
    raise UserError(f"{path} has no expression to search for{example}; write one on each line.")


def _read_corpus_expressions(path: Path) -> list[str]:
    """Return the distinct expressions in a stored corpus's occurrences."""
    try:
        table = pq.read_table(path, columns=["expression"])
    except pa.ArrowInvalid:
        raise UserError(
            f"{path} is not a Parquet file with an `expression` column; save the list as CSV."
        ) from None
    names = table["expression"].cast(pa.string()).unique().to_pylist()
    return sorted(normalize_text(name)[0] for name in names if name)


def _get_entry_rejection_reason(text: str, *, is_typed: bool) -> str | None:
    """Return why an entry is not a citation form in any notation, or None if it may be one."""
    if len(text) > _MAX_CHARACTERS or text.count(" ") >= _MAX_WORDS:
        return TOO_LONG_REASON
    if text.endswith(":"):
        return HEADING_REASON
    if is_typed and has_gloss(text):
        return AMBIGUOUS_GLOSS_REASON
    return DAMAGED_REASON if _DAMAGED_TEXT_PATTERN.search(text) else None


def _iter_citation_forms(entry: str, language: str, *, preserve_case: bool) -> Iterator[str]:
    """Yield each variant of `entry` as a dictionary would list it.

    "To hit the roof/ceiling" gives "hit the roof" and "hit the ceiling".
    """
    for phrase in split_phrases(entry, language):
        words = phrase.split()
        if not (preserve_case and not phrase.isupper() and _is_verbless_phrase(words, language)):
            words = _normalize_case(words, language)
        for variant in expand_alternatives(bracket_variables(words, language), language):
            normalized_words = [normalize_word(word, language).strip("()") for word in variant]
            start = 1 if has_infinitive_marker(normalized_words, language) else 0
            yield " ".join(variant[start:])


def _is_verbless_phrase(words: list[str], language: str) -> bool:
    if not words or lowercase_text(words[0], language) == load_grammar(language).infinitive_marker:
        return False
    parses = compile_pattern(" ".join(words), language).parses
    return bool(parses) and parses[0].verb_index is None


def _normalize_case(words: list[str], language: str) -> list[str]:
    """Remove title case, or else the first word's capital. Names keep their capitals."""
    starts_lowercase = bool(words) and words[0].islower()
    is_title_case = not starts_lowercase and all(
        word[0].isupper() for word in words if len(word) > 3
    )
    return [
        _normalize_word_case(word, language) if is_title_case or index == 0 else word
        for index, word in enumerate(words)
    ]


def _normalize_word_case(word: str, language: str) -> str:
    lowercase_word = lowercase_text(word, language)
    if word == lowercase_word:
        return word
    is_letter = len(word) == 1 and lowercase_word not in load_grammar(language).articles
    if is_letter or is_capitalized_in_dictionary(lowercase_word, language):
        return word.capitalize() if word.isupper() else word
    return lowercase_word


def compute_cooccurrence_log_probability(words: Sequence[str], language: str) -> float:
    """Return log10 of the product of the words' relative frequencies; NaN if they are unknown."""
    return float((get_zipf_frequencies(words, language) - _ZIPF_OFFSET).sum())


def _get_rejection_reason(expression: str, language: str) -> str | None:
    """Return why `expression` is not searched for, or None if it is."""
    pattern = compile_pattern(expression, language)
    fixed_words = [
        word
        for token in pattern.tokens
        for word in (token.article.text if token.article else "", token.text)
        if word
    ]
    if not fixed_words:
        return TOO_COMMON_REASON if pattern.words and "[" not in expression else NO_WORD_REASON
    characters = "".join(fixed_words)
    if len(characters) == 1 or not any(map(str.isalpha, characters)):
        return TOO_COMMON_REASON if fixed_words[0].isalpha() else NO_WORD_REASON
    # Frequencies are slow to look up, and only two or three very common words can reach the limit.
    if pattern.total_specificity < 1:
        log_probability = compute_cooccurrence_log_probability(fixed_words, language)
        if log_probability >= _MAX_LOG_COOCCURRENCE_PROBABILITY:
            return TOO_COMMON_REASON
    return None


def _make_deduplication_key(expression: str, language: str) -> Hashable:
    """Return a key that is equal for entries that match alike: "hold your/one's tongue"."""
    return tuple(
        (
            token.analysis.normalized,
            token.article and token.article.text,
            token.slot,
            token.is_attached,
        )
        for token in compile_pattern(expression, language).tokens
    )
