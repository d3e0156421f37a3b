"""Test the types and names of a user's columns."""

import pandas as pd
import pyarrow.parquet as pq

from idiomscope.analyses.schemas import STUDY_WORDS_SCHEMA
from idiomscope.corpora.user_columns import (
    RESERVED_COLUMN_NAMES,
    find_user_column,
    merge_user_columns,
)
from tests.corpora.helpers import load_table, read_user_columns


def test_user_columns_keep_their_names_and_types(tmp_path):
    corpus = load_table(
        tmp_path,
        "t.csv",
        "sentence;Item;subject;RT;code;frequency;frequency_user;age;count\n"
        "[[a]];1;7;310,5;007;x;p;31;1.234,5\n"
        "[[a]];1;8;1,250;010;y;q;42;2 000\n"
        "[[b]];2;NA;n/a;011;;r;?;3\n",
        columns={"id": "Item"},
    )
    assert read_user_columns(corpus) == {
        "Item": [1, 1, 2],
        "subject": [7, 8, None],
        "RT": [310.5, 1.25, None],
        "code": ["007", "010", "011"],
        "frequency_user_user": ["x", "y", None],
        "frequency_user": ["p", "q", "r"],
        "age": ["31", "42", "?"],
        "count": [1234.5, 2000, 3],
    }
    assert pq.read_schema(corpus.files.columns).field("subject").type == "int64"
    assert find_user_column(corpus.metadata["columns"], "Frequency") == "frequency_user_user"
    assert find_user_column(corpus.metadata["columns"], "rt") == "RT"
    notes = " ".join(corpus.metadata["notes"])
    assert "“frequency” is called" in notes
    assert "“age” is kept as text, since it has “?”" in notes


def test_reserved_names_cover_the_scored_words():
    assert set(STUDY_WORDS_SCHEMA.names) <= RESERVED_COLUMN_NAMES


def test_merge_user_columns_renames_clashes_and_keeps_row_order():
    frame = pd.DataFrame({"occurrence": [1, 0, 1], "score": [0.1, 0.2, 0.3]})
    user_columns = pd.DataFrame({"occurrence": [0, 1], "score": [5, 6], "score_user": [7, 8]})
    expected = {
        "occurrence": [1, 0, 1],
        "score": [0.1, 0.2, 0.3],
        "score_user_user": [6, 5, 6],
        "score_user": [8, 7, 8],
    }
    for columns in (user_columns, user_columns.set_index("occurrence")):
        assert merge_user_columns(frame, columns).to_dict("list") == expected
