"""Test `<idiom>` tags as the marks of a table."""

import pytest

from tests.corpora.helpers import format_csv, load_table, write_file

ROWS = [
    ("sentence", "expression", "before"),
    ("Jo <idiom>spilled</idiom> all <IDIOM>the beans</IDIOM>.", "spill the beans", "Hi."),
    ("<idiom2>By far</idiom2> a <idiom>cash cow</idiom> in a[[0]] \\[", "cash cow", ""),
    ("It <idiom2>at last</idiom2> hit the roof.", "hit the roof", "A <idiom>cash cow</idiom>."),
    ("He <idiom>lost</idiom> his </idiom>head</idiom>.", "lose one's head", ""),
]


def test_reader_takes_targets_from_idiom_tags(tmp_path):
    corpus = load_table(tmp_path, "t.csv", format_csv(ROWS))
    assert corpus.sentences["text"].tolist() == [
        "Jo spilled all the beans.",
        "By far a cash cow in a[[0]] \\[",
        "It at last hit the roof.",
    ]
    assert corpus.get_target_words() == [
        ["spilled", "the", "beans"],
        ["cash", "cow"],
        ["hit", "the", "roof"],
    ]
    assert corpus.sentences["before"].tolist() == ["Hi.", "", "A cash cow."]
    assert corpus.set_aside[["row", "reason"]].to_numpy().tolist() == [
        [5, "its <idiom> tags do not pair up"]
    ]


@pytest.mark.parametrize("is_searched", [False, True])
def test_reader_needs_no_expression_column_with_idiom_tags(tmp_path, is_searched):
    list_path = write_file(tmp_path / "list.txt", "cash cow\n")
    settings = {"expressions": str(list_path)} if is_searched else {}
    corpus = load_table(tmp_path, "t.csv", "text\nA <idiom>cash cow</idiom>.\n", **settings)
    assert corpus.sentences["text"].tolist() == ["A cash cow."]
    assert corpus.occurrences["expression"].tolist() == ["cash cow"]
