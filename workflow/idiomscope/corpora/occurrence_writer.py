"""Writing a corpus's tables of occurrences, targets, user columns and ratings."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np
import pyarrow as pa

from idiomscope.corpora import schemas
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.tabular.cells import CellValue
from idiomscope.corpora.user_columns import find_user_column, resolve_column_clashes
from idiomscope.corpora.uses import LISTED_MATCH, Use
from idiomscope.errors import UserError
from idiomscope.language.alignment import get_citation_words
from idiomscope.language.offsets import Span
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import BlockWriter, read_table, write_table

_OCCURRENCES_PER_BLOCK = 10_000


def write_occurrences(
    outputs: CorpusFiles, corpus: Corpus, uses: Sequence[Use], sentence_ids: Sequence[int]
) -> None:
    """Write the four tables, once the documents are stored.

    A use's index is its occurrence ID, and the index of its sentence ID.
    """
    directories = read_table(outputs.documents, ["directory"])["directory"]
    with (
        BlockWriter(outputs.occurrences, schemas.OCCURRENCES) as occurrence_writer,
        BlockWriter(outputs.targets, schemas.TARGETS) as target_writer,
    ):
        # A corpus without occurrences still gets one empty block.
        for start in range(0, max(len(uses), 1), _OCCURRENCES_PER_BLOCK):
            end = min(start + _OCCURRENCES_PER_BLOCK, len(uses))
            block = uses[start:end]
            ids = {
                "occurrence": np.arange(start, end),
                "sentence": np.array(sentence_ids[start:end], np.int64),
            }
            document_ids = np.array([use.document_id for use in block], np.int64)
            documents = {"document": document_ids, "directory": directories.take(document_ids)}
            occurrence_writer.write(pa.table(ids | documents | _build_occurrence_columns(block)))
            target_counts = np.array([len(use.targets) for use in block], np.int64)
            target_ids = {name: np.repeat(values, target_counts) for name, values in ids.items()}
            target_columns = _build_target_columns(block, corpus.language_code)
            target_writer.write(pa.table(target_ids | target_columns))
    stored_names = assign_user_column_names(uses)
    user_columns = _build_user_column_table(uses, stored_names)
    write_table(outputs.columns, user_columns.schema, user_columns)
    ratings = _build_ratings_table(user_columns, stored_names, corpus)
    write_table(outputs.ratings, schemas.RATINGS, ratings)


def assign_user_column_names(uses: Sequence[Use]) -> dict[str, str]:
    """Return the stored name of each user column, by its header."""
    header_lists = dict.fromkeys((*use.alias_columns, *use.user_columns) for use in uses)
    return resolve_column_clashes(chain.from_iterable(header_lists))


def _build_occurrence_columns(uses: Sequence[Use]) -> dict[str, list[CellValue]]:
    spans = [_get_expression_span(use) for use in uses]
    return {
        "expression": [use.expression for use in uses],
        "label": [use.label for use in uses],
        "disputed_label": [use.disputed_label for use in uses],
        "expression_type": [use.expression_type for use in uses],
        "sentence_id": [use.sentence_id for use in uses],
        "source": [use.source_location[0] for use in uses],
        "line": [use.source_location[1] for use in uses],
        "match": ["exact" if use.match == LISTED_MATCH else use.match for use in uses],
        "unit": [use.unit or use.expression for use in uses],
        "length": [use.length or len(use.targets) or None for use in uses],
        "start": [start for start, _ in spans],
        "end": [end for _, end in spans],
        "weight": [use.weight for use in uses],
    }


def _get_expression_span(use: Use) -> Span | tuple[None, None]:
    if use.expression_span:
        return use.expression_span
    return use.target_extent if use.targets else (None, None)


def _build_target_columns(uses: Sequence[Use], language: str) -> dict[str, list[CellValue]]:
    tags: list[CellValue] = []
    cited_words: list[CellValue] = []
    for use in uses:
        tag_by_start = {start: tag for (start, _), tag in use.tags}
        tags += [tag_by_start.get(start) for start, _ in use.targets]
        citation_words = get_citation_words(use.variant or use.expression or "", language)
        indices = use.citation_indices or repeat(None, len(use.targets))
        cited_words += [None if index is None else citation_words[index] for index in indices]
    published_scores = [use.published_score or (None, None) for use in uses for _ in use.targets]
    return {
        "start": [start for use in uses for start, _ in use.targets],
        "end": [end for use in uses for _, end in use.targets],
        "pos": tags,
        "cited": cited_words,
        "probability": [probability for probability, _ in published_scores],
        "rank1": [rank1 for _, rank1 in published_scores],
    }


def _build_user_column_table(uses: Sequence[Use], stored_names: Mapping[str, str]) -> pa.Table:
    columns = {"occurrence": pa.array(np.arange(len(uses), dtype=np.int32))}
    for header, name in stored_names.items():
        values = [use.user_columns.get(header, use.alias_columns.get(header)) for use in uses]
        columns[name] = build_column_array(values)
    return pa.table(columns)


def build_column_array(values: list[CellValue]) -> pa.Array:
    """Return a numeric or boolean array if all values allow it, and otherwise one of strings."""
    value_types = set(map(type, values)) - {type(None)}
    if value_types and (value_types <= {int, float} or value_types == {bool}):
        return pa.array(values)
    # Types can be mixed, since two files may hold different types under one header.
    return pa.array([None if value is None else str(value) for value in values], pa.string())


def _build_ratings_table(
    user_columns: pa.Table, stored_names: Mapping[str, str], corpus: Corpus
) -> pa.Table:
    """Return a row for each occurrence and each of the corpus's `ratings` that it has."""
    tables = []
    for rating in dict.fromkeys(corpus.ratings):
        name = find_user_column(stored_names, rating)
        if name is None:
            files = [*(corpus.path or corpus.dataset), *(join.path for join in corpus.join)]
            raise UserError(
                f"`ratings` names `{rating}`, which is not a column of {', '.join(files)}; use one"
                f" of your own columns ({', '.join(stored_names) or 'there is none'}), or `join`"
                " a table that has it."
            )
        rated_rows = user_columns.select(["occurrence", name]).drop_null()
        if not len(rated_rows):
            raise UserError(f"`ratings` names `{rating}`, in which no use has a number; remove it.")
        columns = {
            "occurrence": rated_rows["occurrence"],
            "rating": pa.repeat(rating, len(rated_rows)),
            "value": rated_rows[name].cast(pa.float64()),
        }
        tables.append(pa.table(columns))
    if not tables:
        return schemas.RATINGS.empty_table()
    return pa.concat_tables(tables).sort_by("occurrence")
