"""Parsing a column of answers."""

import pytest

from idiomscope.models.given import GivenPredictions
from idiomscope.models.given.answers import AnswerFormatError, parse_answers

LABEL_BY_INITIAL = {"i": "idiomatic", "l": "literal", "c": "chance", "-": None}
REVERSED_CODES = {"0": "idiomatic", "1": "literal"}


def parse_cells(cells, corpus_labels=(), **settings):
    model = GivenPredictions.model_validate({"column": "a", **settings})
    return parse_answers(cells, model, dict(corpus_labels)).predictions


@pytest.mark.parametrize(
    ("cells", "settings", "expected_initials"),
    [
        (["Idiomatic.", " LITERAL ", "**Figurative**", '"literal".', "chance"], {}, "ililc"),
        (["idiomatic", "literal", "", "Not literal", "idiomatic or literal", "No."], {}, "il----"),
        (["idiomatic", "literal", "literal", "0.7"], {}, "ill-"),
        (["0", "1", "1.0", "0.", "sorry"], {"corpus_labels": REVERSED_CODES}, "illi-"),
        (["0", "1"], {"corpus_labels": REVERSED_CODES, "positive_label": "idiomatic"}, "li"),
        (["True", "FALSE", "Yes.", "no", "1"], {"positive_label": "literal"}, "lilil"),
        (["Yes", "no", "true"], {"labels": {True: "idiomatic", False: "literal"}}, "ili"),
        (["(A)", "b.", "C"], {"labels": {"A": "literal", "B": "idiomatic"}}, "li-"),
        (["1", "3", "5"], {"labels": {1: "literal", 5: "idiomatic"}}, "l-i"),
        (["1", "2"], {"corpus_labels": {"1": "Literal", "2": "Idiomatic"}}, "li"),
        (["0", "1"] * 5 + ["-1"], {"positive_label": "idiomatic"}, "li" * 5 + "-"),
    ],
)
def test_parse_answers_gives_labels_no_probabilities(cells, settings, expected_initials):
    expected = [(LABEL_BY_INITIAL[initial], None) for initial in expected_initials]
    assert parse_cells(cells, **settings) == expected


@pytest.mark.parametrize(
    ("cells", "settings", "expected"),
    [
        (
            ["0,85", ".5", "1", "0", "1e-05", "0.3.", "sorry"],
            {},
            [0.85, 0.5, 1, 0, 1e-5, 0.3, None],
        ),
        (["85%", "12,5 %", "0.5%", "0.2", ""], {}, [0.85, 0.125, 0.005, 0.2, None]),
        (["85", "1", "0", "100"], {}, [0.85, 0.01, 0, 1]),
        (["85", "0.5"], {"percent": True}, [0.85, 0.005]),
        (["0.9", "1"], {"positive_label": "literal"}, [0.1, 0]),
        (["0.9", "0"], {"corpus_labels": REVERSED_CODES, "positive_label": "idiomatic"}, [0.9, 0]),
        (["0.9"] * 10 + ["-1"], {}, [0.9] * 10 + [None]),
    ],
)
def test_parse_answers_reads_probabilities(cells, settings, expected):
    labels, probabilities = zip(*parse_cells(cells, **settings), strict=True)
    assert list(probabilities) == pytest.approx(expected)
    for label, probability in zip(labels, expected, strict=True):
        if probability is None:
            assert label is None
        else:
            assert label == ("idiomatic" if probability >= 0.5 else "literal")


@pytest.mark.parametrize(
    ("cells", "settings", "expected_message"),
    [
        (["0", "1", "1"], {}, "has '1', '0', which may stand for either label"),
        (["True", "False"], {}, "may stand for either label"),
        (["yes", "no", "literal"], {"corpus_labels": REVERSED_CODES}, "may stand for either label"),
        (["1", "1", "0"], {"labels": {1: "idiomatic"}}, "has '0', which may"),
        (["0.9", "0.1"], {"corpus_labels": REVERSED_CODES}, "`labels` reads 1 as literal"),
        (["1", "4", "7"], {}, "outside 0 to 1, such as '4', '7'"),
        (["-0.2", "-3.5"], {}, "log probabilities"),
        (["0.9", "90"], {}, "percent: true"),
        (["90", "900"], {"percent": True}, "outside 0 to 100, such as '900'"),
        (["A", "B", ""], {}, "no label and no probability, but empty cells, 'a', 'b'"),
    ],
)
def test_parse_answers_rejects_ambiguous_columns(cells, settings, expected_message):
    with pytest.raises(AnswerFormatError, match=expected_message):
        parse_cells(cells, **settings)
