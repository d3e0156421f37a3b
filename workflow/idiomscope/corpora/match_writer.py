"""Writing the matches of a search as a stored corpus, of the sentences that have a match."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from idiomscope.corpora import schemas
from idiomscope.corpora.documents import read_documents
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.lexicon import Lexicon
from idiomscope.corpora.occurrence_writer import assign_user_column_names, write_occurrences
from idiomscope.corpora.sampling import sample_with_weights, validate_sample_labels
from idiomscope.corpora.tabular.cells import CellValue
from idiomscope.corpora.targets import NO_TARGET_REASON, select_targets
from idiomscope.corpora.uses import Document, SentenceKey, SetAside, Use
from idiomscope.corpora.word_table import SentenceUses
from idiomscope.corpora.writer import build_skipped_row_table, write_sentences
from idiomscope.labels import UNLABELED
from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import normalize_word
from idiomscope.language.offsets import Span
from idiomscope.language.words import split_alphanumeric
from idiomscope.storage.metadata.corpus import CorpusMetadata
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import BOOL, INT32, STRING, make_schema, read_table, write_blocks

# One row for each match. The lists have one item for each of its words.
MATCHES = make_schema(
    sentence=INT32,  # the ID in the searched corpus
    expression=STRING,  # the citation form that was matched
    name=STRING,  # its main form, or itself
    match=STRING,  # null, like the lists, if the sentence could not be searched for the expression
    start=pa.list_(INT32),
    end=pa.list_(INT32),
    indices=pa.list_(INT32),  # into the citation form
    is_loose=BOOL,  # see `loose_matches`
)
TOO_REPETITIVE_REASON = "the expression's words recur too often to search it"

type _TableRow = dict[str, Any]  # from `pa.Table.to_pylist`


@dataclass(frozen=True, slots=True)
class _Annotation:
    """An occurrence that the searched corpus already has."""

    occurrence_id: int
    spans: list[Span]
    expression: str | None
    label: str | None
    disputed_label: str | None
    expression_type: str | None
    user_columns: Mapping[str, CellValue]


def write_matched_corpus(
    outputs: CorpusFiles, corpus: Corpus, source: CorpusFiles, lexicon: Lexicon, matches: pa.Table
) -> CorpusMetadata:
    """Store `matches` as a corpus, and return its metadata.

    Args:
        outputs: The tables to write.
        corpus: The corpus's settings.
        source: The stored corpus that was searched.
        lexicon: The expressions that it was searched for.
        matches: A table of MATCHES.
    """
    converter = _MatchConverter(corpus, source)
    if not len(matches):
        # No rating has a value then, which must not be reported as a mistake in `ratings`.
        corpus = corpus.model_copy(update={"ratings": []})
    sentences = list(converter.iter_sentence_uses(matches))
    all_uses = [use for uses in sentences for use in uses]
    if corpus.sample and all_uses:
        sentences = _sample_matches(sentences, corpus.sample, corpus.seed)
    written = write_sentences(outputs, corpus, sentences, converter.annotated_spans)
    shutil.copyfile(source.documents, outputs.documents)
    write_occurrences(outputs, corpus, written.occurrences, written.occurrence_sentence_ids)
    skipped_rows = [read_table(source.set_aside), build_skipped_row_table(converter.skipped_rows)]
    write_blocks(outputs.set_aside, schemas.SET_ASIDE, skipped_rows)

    reason_counts = Counter(source.metadata["set_aside"])
    reason_counts.update(row.reason for row in converter.skipped_rows)
    return {
        **source.metadata,
        "sentences": written.sentence_count,
        "words": written.word_count,
        "occurrences": len(written.occurrences),
        "labels": written.count_labels(),
        "labels_read": Counter(use.label or use.disputed_label or UNLABELED for use in all_uses),
        "not_sampled": len(all_uses) - len(written.occurrences),
        "disputed": written.count_disputed_labels(),
        "not_located": 0,
        "with_neighbours": written.count_uses_with_context(),
        "set_aside": reason_counts,
        "columns": assign_user_column_names(written.occurrences),
        "annotated": converter.count_located_annotations(),
        "annotated_found": len(converter.matched_occurrence_ids),
        "listed": lexicon.list_names(),
        "refused": lexicon.rejected_entries,
        "list_datasets": lexicon.datasets,
        "searched_sentences": source.metadata["sentences"],
        "searched_words": source.metadata["words"],
    }


def _sample_matches(
    sentences: list[SentenceUses], size: int | Mapping[str, int], seed: int
) -> list[SentenceUses]:
    """Return a random sample of the uses, with their weights, still grouped by sentence."""
    all_uses = [use for uses in sentences for use in uses]
    validate_sample_labels(size, "the search's result", all_uses)
    sampled_ids = set(map(id, sample_with_weights(all_uses, size, seed)))
    groups = ([use for use in uses if id(use) in sampled_ids] for uses in sentences)
    return [uses for uses in groups if uses]


class _MatchConverter:
    """Converts matches to uses, which have the metadata of their documents as user columns.

    A match that the corpus annotates inherits the annotation's label and columns.
    """

    def __init__(self, corpus: Corpus, source: CorpusFiles) -> None:
        self.annotated_spans: dict[SentenceKey, set[Span]] = defaultdict(set)
        self.matched_occurrence_ids: set[int] = set()
        self.skipped_rows: list[SetAside] = []
        self._corpus = corpus
        self._source = source
        self._annotations_by_sentence = _read_annotations(source)
        self._empty_user_columns = dict.fromkeys(source.metadata["columns"])

    def count_located_annotations(self) -> int:
        """Count the occurrences of the searched corpus that have targets."""
        groups = self._annotations_by_sentence.values()
        return sum(1 for annotations in groups for annotation in annotations if annotation.spans)

    def iter_sentence_uses(self, matches: pa.Table) -> Iterator[SentenceUses]:
        """Yield the uses of each sentence that has a usable match, in corpus order."""
        matched_ids = matches["sentence"].to_numpy()
        document_ids = read_table(self._source.sentences, ["document"])["document"].to_numpy()
        documents = read_documents(self._source, np.unique(document_ids[matched_ids]).tolist())
        for full_block in schemas.iter_sentence_blocks(self._source):
            sentence_ids = full_block.sentences["sentence"].to_numpy()
            block = full_block.filter_sentences(np.isin(sentence_ids, matched_ids))
            matches_by_sentence = _group_by_sentence(block.filter_table(matches))
            is_tagged = pc.or_(block.words["pos"].is_valid(), block.words["lemma"].is_valid())
            described_words = block.words.filter(pc.or_(is_tagged, block.words["is_annotated"]))
            words_by_sentence = _group_by_sentence(described_words)
            for sentence in block.sentences.to_pylist():
                sentence_id = sentence["sentence"]
                template = self._make_sentence_use(
                    sentence,
                    words_by_sentence.get(sentence_id, []),
                    documents[sentence["document"]],
                )
                uses = [
                    self._make_match_use(template, match)
                    for match in matches_by_sentence[sentence_id]
                ]
                if usable_uses := [use for use in uses if use.targets]:
                    yield usable_uses

    def _make_sentence_use(
        self, sentence: _TableRow, words: list[_TableRow], document: Document
    ) -> Use:
        """Return a use without an expression, with the corpus's tags and lemmas of `words`."""
        use = Use(
            sentence["source"],
            sentence["line"],
            sentence["text"],
            id=sentence["id"],
            before=sentence["before"],
            after=sentence["after"],
            user_columns={**self._empty_user_columns, **document.columns},
            document=document,
            document_id=sentence["document"],
        )
        if words:
            pairs = [((word["start"], word["end"]), word) for word in words]
            use.tags = tuple((span, word["pos"]) for span, word in pairs if word["pos"])
            use.lemmas = tuple((span, word["lemma"]) for span, word in pairs if word["lemma"])
            use.unsplit_spans = tuple(span for span, word in pairs if " " in word["word"])
            self.annotated_spans[use.sentence_key].update(
                span for span, word in pairs if word["is_annotated"]
            )
        return use

    def _make_match_use(self, template: Use, match: _TableRow) -> Use:
        """Return the use for `match`. It has no targets if it is skipped."""
        if not match["match"]:
            use = replace(template, expression=match["name"])
            self.skipped_rows.append(use.make_skipped_row(TOO_REPETITIVE_REASON))
            return use
        use = replace(
            template,
            expression=match["expression"],
            match=match["match"],
            targets=tuple(zip(match["start"], match["end"], strict=True)),
            citation_indices=tuple(match["indices"]),
        )
        if self._corpus.target != "all" or self._corpus.sample:
            # The words that `target` or `sample` drops are not free words.
            self.annotated_spans[use.sentence_key].update(use.targets)
        select_targets(use, self._corpus)
        use.variant = use.expression
        use.expression = match["name"]
        if not use.targets:
            self.skipped_rows.append(use.make_skipped_row(NO_TARGET_REASON))
        elif annotations := self._annotations_by_sentence.get(match["sentence"]):
            self._copy_annotation(use, annotations)
        return use

    def _copy_annotation(self, use: Use, annotations: list[_Annotation]) -> None:
        if annotation := _find_matching_annotation(use, annotations, self._corpus.language_code):
            self.matched_occurrence_ids.add(annotation.occurrence_id)
            use.label = annotation.label
            use.disputed_label = annotation.disputed_label
            use.expression_type = annotation.expression_type
            use.user_columns = {**use.user_columns, **annotation.user_columns}
            return
        for annotation in annotations:
            if not annotation.spans:  # a row that marks no words describes the whole sentence
                use.label = annotation.label
                use.disputed_label = annotation.disputed_label
                use.user_columns = {**use.user_columns, **annotation.user_columns}
                return


def _read_annotations(source: CorpusFiles) -> dict[int, list[_Annotation]]:
    """Return the occurrences of a stored corpus by sentence ID."""
    spans = schemas.group_target_spans(read_table(source.targets, ["occurrence", "start", "end"]))
    user_rows = read_table(source.columns).to_pylist()
    stored_names = source.metadata["columns"]
    annotations = defaultdict(list)
    for row in read_table(source.occurrences).to_pylist():
        user_row = user_rows[row["occurrence"]]
        annotation = _Annotation(
            occurrence_id=row["occurrence"],
            spans=spans.get(row["occurrence"], []),
            expression=row["expression"],
            label=row["label"],
            disputed_label=row["disputed_label"],
            expression_type=row["expression_type"],
            user_columns={header: user_row[name] for header, name in stored_names.items()},
        )
        annotations[row["sentence"]].append(annotation)
    return annotations


def _group_by_sentence(table: pa.Table) -> dict[int, list[_TableRow]]:
    rows_by_sentence = defaultdict(list)
    for row in table.to_pylist():
        rows_by_sentence[row["sentence"]].append(row)
    return rows_by_sentence


def _find_matching_annotation(
    use: Use, annotations: list[_Annotation], language: str
) -> _Annotation | None:
    """Return the annotation of the same occurrence as `use`, if there is one.

    Annotators differ on whether articles and slot fillers belong to an expression. So the first
    choice is an annotation with the same core words, and the second is one of the same expression
    that shares more than half of the smaller set of core words.
    """
    use_core = _get_core_spans(use.text, use.targets, language)
    cores = [_get_core_spans(use.text, annotation.spans, language) for annotation in annotations]
    if use_core in cores:
        return annotations[cores.index(use_core)]
    expression = normalize_word(use.variant or "", language)
    for annotation, core in zip(annotations, cores, strict=True):
        is_same_expression = normalize_word(annotation.expression or "", language).endswith(
            expression
        )
        if is_same_expression and len(core & use_core) > min(len(core), len(use_core)) / 2:
            return annotation
    return None


def _get_core_spans(text: str, spans: Iterable[Span], language: str) -> set[Span]:
    """Return the alphanumeric parts of `spans`, without articles and possessives if any remain."""
    grammar = load_grammar(language)
    determiners = grammar.articles | grammar.possessives
    parts = {part for span in spans for part in split_alphanumeric(text, span)}
    core = {
        (start, end)
        for start, end in parts
        if normalize_word(text[start:end], language) not in determiners
    }
    return core or parts
