"""A study's words.parquet."""

import pandas as pd

from idiomscope.analyses.schemas import STUDY_WORDS_SCHEMA
from idiomscope.corpora.user_columns import RESERVED_COLUMN_NAMES
from tests.support.synthetic_study import SyntheticStudy


def test_words_have_positions_and_user_columns(tmp_path):
    rows = pd.DataFrame(
        {
            "sentence": ["Well, she [[spilled]] all the [[beans]] at once.", "[[Hit roof]] now."],
            "trial": pd.array([7, None], "Int64"),
            "rt": [312.5, 280.0],
            "frequency": ["high", "low"],
        }
    )
    words = SyntheticStudy(tmp_path, rows, scope="all").words
    assert list(words["position"]) == [-2, -1, 0, 0, 0, 0, 1, 2, 0, 0, 1]
    assert list(words["target_number"].fillna(0)) == [0, 0, 1, 0, 0, 2, 0, 0, 1, 2, 0]
    assert list(words["frequency_user"]) == ["high"] * 8 + ["low"] * 3
    assert words["frequency"].between(3, 8).all()
    assert set(STUDY_WORDS_SCHEMA.names) <= RESERVED_COLUMN_NAMES
    assert set(words["match"]) == {"marked"}
    dtypes = pd.read_parquet(tmp_path / "study/words.parquet", dtype_backend="pyarrow").dtypes
    assert [str(dtypes[name]) for name in ("trial", "rt")] == ["int64[pyarrow]", "double[pyarrow]"]


def test_positions_are_relative_to_whole_expression_with_one_target(tmp_path):
    rows = pd.DataFrame({"sentence": ["She [[spilled the beans]] at once."]})
    words = SyntheticStudy(tmp_path, rows, scope="all", corpus={"target": "first"}).words
    assert list(words["position"]) == [-1, 0, 0, 0, 1, 2]
    assert list(words.loc[words["is_target"], "word"]) == ["spilled"]
