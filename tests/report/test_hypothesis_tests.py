"""Test records: their JSON file, and their rows in tests.csv."""

import math
from dataclasses import replace

import numpy as np

from idiomscope.report.hypothesis_tests import (
    Comparison,
    Family,
    HypothesisTest,
    convert_tests_to_frame,
    load_tests,
    save_tests,
)
from idiomscope.statistics.results import HypothesisTestResult

SPECIFICATION = HypothesisTest(
    family=Family.WITHIN, comparison=Comparison.LABELS, measure="surprisal", test="t"
)
RESULT = HypothesisTestResult(
    n=9,
    statistic=2.0,
    p=0.1 + 0.2,
    effect_name="difference",
    effect=1.0,
    controls=("x, y", "z"),
    note="a note",
    unknown=('a "b", c', "pieces"),
    confounded=("e; f",),
)
TESTS = [
    replace(SPECIFICATION, model="a", minus="b", level="1", result=RESULT),
    replace(SPECIFICATION, family="a plug-in's", model="a minus b", reason="not tested: too few"),
]


def test_load_tests_returns_saved_records(tmp_path):
    save_tests(tmp_path, TESTS)
    actual = load_tests(tmp_path)
    assert actual == TESTS
    assert actual[0].family is Family.WITHIN
    assert actual[0].comparison is Comparison.LABELS


def test_save_tests_handles_nan_infinity_and_numpy_scalars(tmp_path):
    result = replace(
        RESULT, n=np.int64(9), statistic=-np.inf, p=np.nan, effect=np.float32(0.5), ci_low=np.nan
    )
    save_tests(tmp_path, [replace(SPECIFICATION, result=result, p_adjusted=np.nan)])
    (actual,) = load_tests(tmp_path)
    assert (actual.result.n, actual.result.statistic, actual.result.effect) == (9, -math.inf, 0.5)
    assert math.isnan(actual.result.p)
    assert actual.result.ci_low is None
    assert actual.p_adjusted is None


def test_convert_tests_to_frame_writes_text_cells():
    table = convert_tests_to_frame([TESTS[0], replace(SPECIFICATION, reason="too few")])
    assert table["model"][0] == "a minus b"
    assert table["controls"][0] == '"x, y", z'
    assert table["unknown"][0] == '"a ""b"", c", pieces'
    assert list(table["note"]) == [
        'no control for a "b", c (not known); no control for token count (not known);'
        " no control for e; f (it fixes the group); a note",
        "not tested: too few",
    ]
