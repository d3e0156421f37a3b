"""Test the views of a stored corpus."""

import pyarrow as pa

from idiomscope.corpora.schemas import group_target_spans


def test_group_target_spans_sorts_arrow_and_pandas_tables():
    targets = pa.table({"occurrence": [2, 0, 2], "start": [9, 4, 0], "end": [12, 6, 3]})
    expected = [(0, [(4, 6)]), (2, [(0, 3), (9, 12)])]
    assert list(group_target_spans(targets).items()) == expected
    assert list(group_target_spans(targets.to_pandas()).items()) == expected
    assert group_target_spans(targets.slice(0, 0)) == {}
