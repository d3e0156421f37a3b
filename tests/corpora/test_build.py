"""Test sampling, duplicates and conflicting labels in the `read` stage."""

from tests.corpora.helpers import format_csv, load_table

HEADER = ["sentence", "expression", "label"]


def test_sample_is_stratified_and_stable_when_rows_are_added(tmp_path):
    def load_sample(count, size):
        rows = [
            ["sentence", "label"],
            *([f"[[w{index}]] x", "a" if index % 4 else "b"] for index in range(count)),
        ]
        return load_table(tmp_path, "t.csv", format_csv(rows), sample=size)

    first = load_sample(400, 100)
    second = load_sample(408, 100)
    assert first.metadata["labels"] == {"a": 75, "b": 25}
    assert first.metadata["not_sampled"] == 300
    assert len(set(first.sentences["text"]) & set(second.sentences["text"])) >= 92
    assert load_sample(400, {"A": 10}).metadata["labels"] == {"a": 10, "b": 100}


def test_conflicting_labels_are_reported_and_cleared(tmp_path):
    content = (
        "sentence,label\nI [[won]] it.,idiomatic\nI won [[it]].,literal\nI [[won]] it.,literal"
    )
    corpus = load_table(tmp_path, "t.csv", content)
    assert corpus.occurrences[["label", "disputed_label"]].fillna("").to_numpy().tolist() == [
        ["", "idiomatic"],
        ["literal", ""],
        ["", "literal"],
    ]
    assert corpus.metadata["labels"] == {"literal": 1}
    assert "t.csv, row 2 and t.csv, row 4" in corpus.metadata["notes"][0]


def test_skipped_rows_are_counted_before_sampling(tmp_path):
    rows = [[f"[[hit the roof]] {index}", "hit the roof", "literal"] for index in range(9)]
    rows += [rows[0], ["Nothing here.", "hit the roof", "literal"], ["", "", "literal"], []]
    corpus = load_table(tmp_path, "t.csv", format_csv([HEADER, *rows]), sample=2)
    skipped_rows = corpus.set_aside.sort_values("row")[["label", "lost", "used"]].fillna("")
    assert skipped_rows.to_numpy().tolist() == [
        ["literal", False, 9],
        ["literal", True, 9],
        ["literal", True, 0],
        ["", False, 0],
    ]
    assert (corpus.metadata["labels"], corpus.metadata["labels_read"]) == (
        {"literal": 2},
        {"literal": 9},
    )


def test_rows_that_differ_only_in_id_are_duplicates(tmp_path):
    corpus = load_table(
        tmp_path, "t.csv", ",No,sentence\n0,1,[[a]]\n1,2,[[a]]\n", columns={"id": "No"}
    )
    assert corpus.metadata["set_aside"] == {"it repeats an earlier row": 1}
