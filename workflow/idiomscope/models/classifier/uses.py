"""The uses of a stored corpus, and the keys by which a classifier recognizes its training uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from idiomscope.corpora.sampling import hash_text
from idiomscope.corpora.schemas import SentenceBlock, group_target_spans, iter_sentence_blocks
from idiomscope.corpora.uses import Use
from idiomscope.language.codes import casefold_word
from idiomscope.language.grammar import Grammar, load_grammar
from idiomscope.language.offsets import Span
from idiomscope.language.words import tokenize_words
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_table


class ExampleKey(NamedTuple):
    """The identity of a use, regardless of spacing, punctuation and case.

    Texts are hashed, so that a trained classifier contains none. The keys are stored with it: a
    change to their computation invalidates every trained classifier, including the bundled one.

    Attributes:
        sentence: The hash of the sentence.
        start: The number of alphanumeric characters before the use's first word.
        end: The number of alphanumeric characters up to the end of its last word.
        expression: The hash of the expression's citation form, without slots such as `someone`.
        group_id: The same without articles and word order, so that `hit the roof` and `hit roof`
            are in one cross-validation fold.
    """

    sentence: int
    start: int
    end: int
    expression: int
    group_id: int


def compute_example_key(use: Use, language: str) -> ExampleKey:
    """Return the key of `use`. If it names no expression, its target words serve as one."""
    grammar = load_grammar(language)
    citation_form = use.expression or " ".join(use.text[start:end] for start, end in use.targets)
    words = extract_fixed_words(citation_form, grammar, language)
    group_words = sorted(word for word in words if word not in grammar.articles)
    return ExampleKey(
        sentence=hash_text(_keep_alphanumeric(use.text).casefold()),
        start=len(_keep_alphanumeric(use.text[: use.targets[0][0]])),
        end=len(_keep_alphanumeric(use.text[: use.targets[-1][1]])),
        expression=hash_text(" ".join(words)),
        group_id=hash_text(" ".join(group_words)),
    )


def extract_fixed_words(citation_form: str, grammar: Grammar, language: str) -> list[str]:
    """Return the case-folded words of a citation form, without slots and an infinitive marker."""
    text = casefold_word(citation_form, language)
    words = [text[start:end].replace("’", "'") for start, end in tokenize_words(text, language)]
    slot_words = (
        grammar.slots | grammar.possessor_slots | grammar.possessives | grammar.abbreviations.keys()
    )
    fixed_words = [word for word in words if word not in slot_words] or words
    if len(fixed_words) > 2 and fixed_words[0] == grammar.infinitive_marker:
        return fixed_words[1:]
    return fixed_words


def _keep_alphanumeric(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def iter_corpus_uses(corpus: CorpusFiles, reviewed_labels: Mapping[int, str]) -> Iterator[Use]:
    """Yield each use of `corpus`. `reviewed_labels` replace its labels, by occurrence."""
    occurrences = read_table(corpus.occurrences)
    targets = read_table(corpus.targets)
    for block in iter_sentence_blocks(corpus):
        for occurrence, use in iter_block_uses(block, occurrences, block.filter_table(targets)):
            if occurrence in reviewed_labels:
                use.label = reviewed_labels[occurrence]
                use.disputed_label = None
            yield use


def iter_block_uses(
    block: SentenceBlock, occurrences: pa.Table, targets: pa.Table
) -> Iterator[tuple[int, Use]]:
    """Yield the number and the `Use` of each occurrence in `targets`.

    The `Use` has all of the occurrence's words as its targets, even if the corpus's `target`
    setting selects only one of them.

    Args:
        block: The sentences that contain `targets`.
        occurrences: The corpus's whole occurrences table.
        targets: Rows of its targets table.
    """
    spans_by_occurrence = group_target_spans(targets)
    non_target_spans = _group_non_target_spans(block)
    texts_by_sentence = {
        sentence: texts
        for sentence, *texts in _iter_rows(block.sentences, "sentence", "text", "before", "after")
    }
    for row in occurrences.take(pa.array(list(spans_by_occurrence), pa.int32())).to_pylist():
        text, before, after = texts_by_sentence[row["sentence"]]
        spans = list(spans_by_occurrence[row["occurrence"]])
        if len(spans) < (row["length"] or 0):
            spans += [
                (start, end)
                for start, end in non_target_spans[row["sentence"]]
                if row["start"] <= start < row["end"]
            ]
        use = Use(
            "",
            0,
            text,
            expression=row["expression"],
            label=row["label"],
            disputed_label=row["disputed_label"],
            targets=tuple(sorted(spans)),
            before=before,
            after=after,
        )
        yield row["occurrence"], use


def _group_non_target_spans(block: SentenceBlock) -> defaultdict[int, list[Span]]:
    """Return the spans of the words that are annotated but are not targets, by sentence."""
    words = block.words.filter(pc.and_not(block.words["is_annotated"], block.words["is_target"]))
    spans_by_sentence = defaultdict[int, list[Span]](list)
    for sentence, start, end in _iter_rows(words, "sentence", "start", "end"):
        spans_by_sentence[sentence].append((start, end))
    return spans_by_sentence


def _iter_rows(table: pa.Table, *columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[column].to_pylist() for column in columns), strict=True)
