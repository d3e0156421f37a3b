"""The matcher's recall in each language that has annotated data, as a table and as a search.

The rules were developed on half of each corpus's expressions, and the results are for the others.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import matcher_language_data as data
from corpus_data import is_held_out
from harness import print_header, print_row
from idiomscope.corpora.formats.prose import Text
from idiomscope.corpora.lexicon import read_lexicon
from idiomscope.errors import UserError
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.language.pos import is_function_word
from idiomscope.language.words import split_alphanumeric
from idiomscope.matching import Match, MatchFailure, match_expression
from idiomscope.matching.matcher import ExpressionMatcher
from matcher_language_data import Example

MAX_EXAMPLES = 4000
MAX_FUNCTION_WORD_LENGTH = 3  # For the languages with no list of function words.

type Reader = Callable[[Path, str], Iterator[Example]]

CORPORA: tuple[tuple[str, str, Reader], ...] = (
    ("bg", "PARSEME", data.read_parseme),
    ("ca", "MultiCoPIE", data.read_multicopie),
    ("de", "ID10M", data.read_id10m),
    ("en", "MAGPIE", data.read_magpie),
    ("en", "PARSEME", data.read_parseme),
    ("fr", "LN-fr", data.read_lnfr),
    ("fr", "PARSEME", data.read_parseme),
    ("it", "Dodiom", data.read_dodiom),
    ("it", "MultiCoPIE", data.read_multicopie),
    ("it", "PARSEME", data.read_parseme),
    ("pt", "SemEval", data.read_semeval),
    ("ru", "MultiCoPIE", data.read_multicopie),
    ("tr", "Dodiom", data.read_dodiom),
)


def _has_annotated_words(match: Match, example: Example, language: str) -> bool:
    """Return whether a match overlaps the example, and has only function words outside it."""
    if not example.spans:
        return True
    words = [word for span in match.spans for word in split_alphanumeric(example.text, span)]
    outside_words = [
        example.text[start:end]
        for start, end in words
        if not any(start < span[1] and span[0] < end for span in example.spans)
    ]
    return len(outside_words) < len(words) and all(
        len(word) <= MAX_FUNCTION_WORD_LENGTH or is_function_word(word, language)
        for word in outside_words
    )


def _is_located(example: Example, language: str) -> bool:
    matches = match_expression([example.expression], example.text, language)
    if isinstance(matches, MatchFailure):
        return False
    return any(_has_annotated_words(match, example, language) for match in matches)


def _read_variants(expression: str, language: str, temp_dir: Path) -> list[str]:
    """Return the citation forms that a list with this entry is searched for."""
    if "/" not in expression:
        return [expression]
    path = temp_dir / "entry.txt"
    path.write_text(expression, encoding="utf-8")
    try:
        return read_lexicon(path, Text(path=["-"], language=language)).expressions
    except UserError:
        return []


def _format_rate(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}" if outcomes else ""


def _search_examples(
    examples: list[Example], language: str, temp_dir: Path
) -> tuple[list[bool], int, int]:
    """Search all sentences for all the examples' expressions.

    Returns:
        Whether each idiomatic use was found; the number of matches of an expression that is not
        annotated in its sentence; and the number of sentences.
    """
    expressions = sorted({example.expression for example in examples} - {""})
    expression_by_variant = {
        variant: expression
        for expression in expressions
        for variant in _read_variants(expression, language, temp_dir)
    }
    matcher = ExpressionMatcher(expression_by_variant, language)
    examples_by_text = defaultdict(list)
    for example in examples:
        examples_by_text[example.text].append(example)
    outcomes = []
    unannotated_count = 0
    for text, group in examples_by_text.items():
        matches_by_expression = defaultdict(list)
        for match in matcher.find_matches(text, group[0].annotations):
            matches_by_expression[expression_by_variant[match.expression]].append(match)
        for example in group:
            if example.expression and example.label == IDIOMATIC:
                matches = matches_by_expression[example.expression]
                outcomes.append(any(_has_annotated_words(m, example, language) for m in matches))
        other_expressions = matches_by_expression.keys() - {example.expression for example in group}
        unannotated_count += sum(len(matches_by_expression[name]) for name in other_expressions)
    return outcomes, unannotated_count, len(examples_by_text)


def evaluate_corpus(language: str, name: str, examples: list[Example], temp_dir: Path) -> None:
    """Print one row of the table, for the held-out expressions of `examples`."""
    examples = [
        example for example in examples if not example.expression or is_held_out(example.expression)
    ]
    if len(examples) > MAX_EXAMPLES:
        examples = random.Random(0).sample(examples, MAX_EXAMPLES)
    located_by_label = defaultdict(list)
    for example in examples:
        if example.expression:
            located_by_label[example.label].append(_is_located(example, language))
    outcomes, unannotated_count, sentence_count = _search_examples(examples, language, temp_dir)
    print_row(
        language,
        name,
        _format_rate(located_by_label[IDIOMATIC]),
        _format_rate(located_by_label[LITERAL]),
        _format_rate(outcomes),
        f"{100 * unannotated_count / sentence_count:.1f}",
    )


def evaluate_matcher_languages(data_dir: Path, temp_dir: Path) -> None:
    print_header(
        "Language",
        "Corpus",
        "Table: idiomatic rows located",
        "Table: literal rows located",
        "Search: idiomatic uses found",
        "Search: unannotated matches per 100 sentences",
    )
    for language, name, read_examples in CORPORA:
        evaluate_corpus(language, name, list(read_examples(data_dir, language)), temp_dir)
