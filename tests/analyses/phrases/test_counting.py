"""The `count` stage, against counts that were made by hand."""

import math

import pandas as pd
import pytest

from idiomscope.analyses.phrases import counting
from idiomscope.errors import UserError
from tests.support.counts import count_expressions, load_text
from tests.support.workflow import LoadedCorpus

TEXT = [
    "Maria spilled the beans at dinner.",
    "Never spill the beans before noon.",
    "They spilled the beans, and then we spilled the beans too.",
    "One bean rolled away.",
    "Milk spills easily.",
    "He let the cat out of the bag.",
    "Take an apple out of the bag.",
    "Dad hit the roof.",
    "Mum hits the ceiling every week.",
]
WORD_COUNT = 55
THE_COUNT = 9


def count_listed(directory, expressions, lines=TEXT, shard_count=1, language="en"):
    """Return the table of counts for a corpus that lists `expressions`."""
    directory.mkdir(exist_ok=True)
    path = directory / "list.csv"
    pd.DataFrame({"expression": expressions}).to_csv(path, index=False)
    corpus = LoadedCorpus(path, language=language)
    text = load_text(directory / "text", lines, language=language)
    files = count_expressions(directory / "counts", corpus, text, shard_count)
    return pd.read_parquet(files.counts).set_index("expression")


def compute_probability(count):
    return (count + 0.5) / WORD_COUNT


@pytest.mark.parametrize("shard_count", [1, 4])
def test_frequency_and_pmi_follow_from_lemma_counts(tmp_path, shard_count):
    assert sum(len(line.split()) for line in TEXT) == WORD_COUNT
    counts = count_listed(tmp_path, ["spill the beans", "bite the dust"], shard_count=shard_count)
    attested = counts.loc["spill the beans"]
    assert attested["count"] == 4
    assert attested["word_counts"] == f"spill 5, the {THE_COUNT}, beans 5"
    assert attested["phrase_frequency"] == pytest.approx(math.log10(4.5 / WORD_COUNT * 1e9))
    independent = math.prod(map(compute_probability, [5, THE_COUNT, 5]))
    assert attested["pmi"] == pytest.approx(math.log2(compute_probability(4) / independent))

    unattested = counts.loc["bite the dust"]
    assert unattested["count"] == 0
    assert unattested["phrase_frequency"] == pytest.approx(math.log10(0.5 / WORD_COUNT * 1e9))
    independent = math.prod(map(compute_probability, [0, THE_COUNT, 0]))
    assert unattested["pmi"] == pytest.approx(math.log2(compute_probability(0) / independent))


def test_count_does_not_depend_on_the_other_expressions(tmp_path):
    alone = count_listed(tmp_path / "alone", ["out of the bag"])
    others = ["let the cat out of the bag", "Out Of The Bag"]
    together = count_listed(tmp_path / "together", ["out of the bag", *others])
    assert alone.loc["out of the bag", "count"] == 2
    pd.testing.assert_frame_equal(together.loc[["out of the bag"]], alone)
    assert together.loc["let the cat out of the bag", "count"] == 1


def test_variants_are_added_and_slots_are_not_words(tmp_path):
    lines = [*TEXT, "She pulled my leg."]
    counts = count_listed(tmp_path, ["hit the roof/ceiling", "pull someone's leg"], lines)
    assert counts["count"].to_dict() == {"hit the roof/ceiling": 2, "pull someone's leg": 1}
    assert counts.loc["pull someone's leg", "word_counts"] == "pull 1, leg 1"
    size = WORD_COUNT + 4
    independent = 2 * (2.5 / size) * ((THE_COUNT + 0.5) / size) * (1.5 / size)
    expected = math.log2(2.5 / size / independent)
    assert counts.loc["hit the roof/ceiling", "pmi"] == pytest.approx(expected)


def test_french_words_are_counted_in_elisions_and_inflections(tmp_path):
    lines = ["Il a jeté l'éponge hier.", "Nous jetterons l’éponge.", "Deux éponges sèchent."]
    counts = count_listed(tmp_path, ["jeter l'éponge"], lines, language="fr")
    assert list(counts.iloc[0][["count", "word_counts"]]) == [2, "jeter 2, l 2, éponge 3"]


def test_verb_with_the_stem_of_a_noun_is_not_counted_as_that_noun(tmp_path):
    lines = ["Viens sans faute.", "Il faut corriger ces fautes."]
    counts = count_listed(tmp_path, ["sans faute"], lines, language="fr")
    assert counts.loc["sans faute", "word_counts"] == "sans 1, faute 2"


def test_single_words_and_unsearchable_expressions_have_no_values(tmp_path):
    counts = count_listed(tmp_path, ["apple", "of the", "hit the roof"])
    assert counts["note"].dropna().to_dict() == {
        "apple": "it is a single word",
        "of the": "it would match nearly anything",
    }
    values = counts[["count", "phrase_frequency", "pmi"]]
    assert list(values.dropna(how="all").index) == ["hit the roof"]


def test_only_new_expressions_and_changed_text_are_searched(tmp_path, monkeypatch):
    searched = []
    count_phrases = counting._count_phrases

    def record_search(phrases, shard):
        searched.append(phrases)
        return count_phrases(phrases, shard)

    monkeypatch.setattr(counting, "_count_phrases", record_search)
    first = count_listed(tmp_path, ["spill the beans"])
    pd.testing.assert_frame_equal(count_listed(tmp_path, ["spill the beans"] * 2), first)
    extended = count_listed(tmp_path, ["spill the beans", "hit the roof"])
    assert list(extended["count"]) == [1, 4]
    assert searched == [[("spill the beans",)], [("hit the roof",)]]
    assert list(count_listed(tmp_path, ["spill the beans"], TEXT[1:])["count"]) == [3]


def test_text_of_selected_sentences_is_rejected(tmp_path):
    path = tmp_path / "uses.csv"
    path.write_text("sentence,expression\nDad hit the roof.,hit the roof\n")
    corpus = LoadedCorpus(path)
    with pytest.raises(UserError, match="name a corpus of running text"):
        count_expressions(tmp_path / "counts", corpus, corpus)
