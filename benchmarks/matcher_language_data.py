"""Annotated uses of expressions in nine languages, for the matcher's benchmark."""

import ast
import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import simplemma

from corpus_data import MAGPIE_PATH, SEMEVAL_PATH
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.formats import bio, cupt, lnfr, magpie
from idiomscope.corpora.formats.french_idioms import LEXEME_LABEL
from idiomscope.corpora.uses import CorpusRow, Use
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.language.grammar import load_grammar
from idiomscope.language.offsets import Span
from idiomscope.language.span_markup import parse_span_markup
from idiomscope.matching.sentence import WordAnnotations

ID10M_PATH = "id10m/dev_german.tsv"
GERMAN_LIST_PATH = "lexicon/redewendungen_final.txt"

_MULTICOPIE_MARKUP = {"<idiom>": "[[", "</idiom>": "]]", "<idiom2>": "", "</idiom2>": ""}
_MULTICOPIE_TAG_PATTERN = re.compile("|".join(_MULTICOPIE_MARKUP))


class Example(NamedTuple):
    """An annotated use, or a sentence without any if `expression` is empty.

    `spans` may omit function words, or include the words between those of the expression.
    """

    expression: str
    text: str
    spans: tuple[Span, ...]
    label: str
    annotations: WordAnnotations | None = None


def _read_records(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def _find_word_spans(text: str, words: list[str]) -> list[Span | None]:
    """Return the span of each successive word, or None for one that the text spells otherwise."""
    spans: list[Span | None] = []
    offset = 0
    for word in words:
        start = text.find(word, offset)
        if start < 0 or text[offset:start].strip():
            spans.append(None)
            continue
        offset = start + len(word)
        spans.append((start, offset))
    return spans


def read_dodiom(data_dir: Path, language: str) -> Iterator[Example]:
    for record in _read_records(data_dir / f"dodiom/dataset_{language}.csv"):
        text = record["submission"]
        word_spans = _find_word_spans(text, ast.literal_eval(record["words"]))
        spans = [word_spans[index] for index in ast.literal_eval(record["idiom_indices"])]
        label = IDIOMATIC if record["category"] == "idiom" else LITERAL
        yield Example(record["idiom"], text, tuple(sorted(filter(None, spans))), label)


def read_multicopie(data_dir: Path, language: str) -> Iterator[Example]:
    for record in _read_records(data_dir / "multicopie/corpus.tsv", "\t"):
        if record["language"].lower() != language:
            continue
        marked_text = _MULTICOPIE_TAG_PATTERN.sub(
            lambda tag: _MULTICOPIE_MARKUP[tag[0]], record["target sentence"]
        )
        parsed = parse_span_markup(marked_text)
        if parsed and parsed[1]:
            label = IDIOMATIC if record["label"] == "1" else LITERAL
            yield Example(record["idiomatic expression"], parsed[0], tuple(parsed[1]), label)


def read_semeval(data_dir: Path, language: str) -> Iterator[Example]:
    """Yield examples without spans, which the file lacks."""
    for record in _read_records(data_dir / SEMEVAL_PATH):
        if record["Language"].lower() == language:
            label = IDIOMATIC if record["Label"] == "0" else LITERAL
            yield Example(record["MWE"], record["Target"], (), label)


def _iter_annotated_uses(rows: Iterator[CorpusRow]) -> Iterator[Use]:
    return (row for row in rows if isinstance(row, Use) and row.expression and row.targets)


def read_parseme(data_dir: Path, language: str) -> Iterator[Example]:
    """Yield examples with the file's lemmas and tags. An expression is a sequence of lemmas."""
    corpus = Corpus.model_validate({"format": "cupt", "path": "-", "language": language})
    rows = cupt.finish(cupt.read(data_dir / f"parseme/{language}.cupt", corpus), corpus)
    for use in (row for row in rows if isinstance(row, Use)):
        lemmas = dict(use.lemmas)
        tags = dict(use.tags)
        annotations = {span[0]: (lemmas.get(span), tags.get(span)) for span in lemmas | tags}
        yield Example(use.expression or "", use.text, use.targets, IDIOMATIC, annotations)


def read_lnfr(data_dir: Path, language: str) -> Iterator[Example]:
    rows = lnfr.read(data_dir / "lnfr", lnfr.Lnfr(path=["-"], language=language))
    for use in _iter_annotated_uses(rows):
        if use.label != LEXEME_LABEL:
            yield Example(use.expression or "", use.text, use.targets, IDIOMATIC)


def _list_content_lemmas(phrase: str, language: str) -> tuple[str, ...]:
    grammar = load_grammar(language)
    ignored_words = grammar.articles | grammar.possessives | grammar.slots
    words = [word for word in phrase.split() if word.lower() not in ignored_words]
    return tuple(sorted(simplemma.lemmatize(word, language).lower() for word in words))


def read_id10m(data_dir: Path, language: str) -> Iterator[Example]:
    """Yield the tagged spans that have the lemmas of a listed idiom with several content words.

    ID10M names no idioms, and its automatic tags are often wrong, as on `der Tageszeitung`.
    """
    headwords = [record["headword"] for record in _read_records(data_dir / GERMAN_LIST_PATH, "\t")]
    idiom_by_lemmas = {_list_content_lemmas(idiom, language): idiom for idiom in headwords}
    for use in bio.read(data_dir / ID10M_PATH, bio.Bio(path=["-"], language=language)):
        if isinstance(use, Use):
            lemmas = _list_content_lemmas(" ".join(use.target_forms), language)
            if len(lemmas) > 1 and lemmas in idiom_by_lemmas:
                yield Example(idiom_by_lemmas[lemmas], use.text, use.targets, IDIOMATIC)


def read_magpie(data_dir: Path, language: str) -> Iterator[Example]:
    rows = magpie.read(data_dir / MAGPIE_PATH, magpie.Magpie(path=["-"], language=language))
    for use in _iter_annotated_uses(rows):
        yield Example(use.expression or "", use.text, use.targets, use.label or "")
