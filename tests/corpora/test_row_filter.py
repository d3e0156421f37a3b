"""Test the settings `where` and `labels`."""

import pytest

from idiomscope.errors import UserError
from tests.corpora.helpers import format_csv, load_table


def test_where_matches_numbers_and_booleans_in_any_spelling(tmp_path):
    content = "sentence,keep,ok\n[[a]],1.0,TRUE\n[[b]],0.0,TRUE\n[[c]],,TRUE\n[[d]],1.0,FALSE"
    corpus = load_table(tmp_path, "t.csv", content, where={"keep": 1, "ok": True})
    assert corpus.get_target_words() == [["a"]]
    assert not corpus.set_aside["lost"].any()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"labels": {"i": "idiomatic", "lit": "literal"}}, "`labels` names `lit`.*are i, l"),
        ({"where": {"label": ["i", "x"]}}, "`where` asks for `x` under `label`"),
        ({"where": {"genre": "news"}}, "`where` names the column `genre`"),
        ({"ratings": "cloze"}, "`ratings` names `cloze`"),
    ],
)
def test_setting_that_matches_no_row_is_rejected(tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        load_table(tmp_path, "t.csv", "sentence,label\n[[a]],i\n[[b]],l", **settings)


def test_labels_may_name_a_filtered_or_dataset_label(tmp_path):
    labels = {0: "idiomatic", 1: "literal"}
    both_labels = "sentence,label\n[[a]],0\n[[b]],1"
    one_label = "sentence,label\n[[a]],0"
    for content, settings in [
        (both_labels, {"where": {"label": 0}}),
        (one_label, {"dataset": "semeval-en"}),
    ]:
        corpus = load_table(tmp_path, "t.csv", content, labels=labels, **settings)
        assert corpus.metadata["labels"] == {"idiomatic": 1}


def test_too_many_labels_are_rejected(tmp_path):
    def format_table(count):
        return format_csv(
            [["sentence", "label"], *([f"[[w{index}]]", index / 7] for index in range(count))]
        )

    assert len(load_table(tmp_path, "t.csv", format_table(100)).metadata["labels"]) == 100
    with pytest.raises(UserError, match=r"more than 100 labels.*row 102.*wrong column"):
        load_table(tmp_path, "t.csv", format_table(3000))
