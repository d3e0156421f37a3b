"""The intervals of fixedness, and the loose matches that correct it after a search."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from idiomscope.analyses.data import load_study_data
from idiomscope.analyses.study import Study
from idiomscope.analyses.usage.fixedness_sample import FixednessData
from idiomscope.analyses.usage.tables import analyse
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.match_writer import TOO_REPETITIVE_REASON
from idiomscope.models.loose_predictions import gather_loose_predictions, predict_loose_labels
from idiomscope.models.progress_bar import ProgressBar
from idiomscope.models.schemas import PREDICTIONS_SCHEMA
from idiomscope.settings import Statistics
from idiomscope.statistics.intervals import (
    compute_clustered_intervals,
    compute_korn_graubard_interval,
)
from idiomscope.storage.loose_paths import find_loose_corpus
from idiomscope.storage.tables import cast_to_schema
from tests.corpora.test_search import search_in_shards
from tests.support.synthetic_study import write_scores

pytestmark = pytest.mark.usefixtures("work_dir")

# The search accepts the first four. The others are loose matches.
USES = pd.DataFrame(
    [
        ("The deal is [[in the bag]].", "in the bag", "idiomatic", "news"),
        ("A merger is [[on the cards]].", "on the cards", "idiomatic", "news"),
        ("The apples are [[in the bag]].", "in the bag", "literal", "news"),
        ("Stamps are [[on the cards]].", "on the cards", "literal", "blog"),
        ("The apples are [[in]] my [[bag]].", "in the bag", "literal", "blog"),
        ("The apples are [[in the]] leather [[bag]].", "in the bag", "literal", "news"),
        ("Stamps are [[on the card]].", "on the cards", "literal", "blog"),
        ("A merger is [[on the]] election [[cards]].", "on the cards", "idiomatic", "blog"),
    ],
    columns=["sentence", "expression", "label", "genre"],
)
TEXTS = USES["sentence"].str.replace(r"\[\[|\]\]", "", regex=True)


class StubClassifier:
    """Predicts the label that `USES` has for the sentence."""

    def predict_labels(self, uses, language):
        label_by_text = dict(zip(TEXTS, USES["label"], strict=True))
        table = pa.table({"predicted": [label_by_text[use.text] for use in uses]})
        return cast_to_schema(table, PREDICTIONS_SCHEMA).drop_columns("occurrence")


def search_file(path, shard_count=1, **settings):
    Path("idioms.txt").write_text("in the bag\non the cards\npull strings\n")
    settings = {"path": path, "language": "en", "expressions": "idioms.txt", **settings}
    return search_in_shards(Corpus.model_validate(settings), Path("idioms.txt"), shard_count)


def search_lines(lines, **settings):
    Path("t.txt").write_text("\n".join(lines))
    return search_file("t.txt", format="text", **settings)


def load_usage_data(corpus, predictions=None, **settings):
    study = Study.model_validate({"name": "s", "analysis": "usage", "corpus": "c", **settings})
    return load_study_data(study, Statistics(), corpus, {}, {}, predictions)


def write_predictions(corpus, shard_count):
    """Write the predictions for the accepted matches, and for the loose ones in `shard_count`."""
    rows = {"occurrence": range(4), "p_idiomatic": 0.5, "predicted": USES["label"][:4]}
    predictions = write_scores(Path("labels"), PREDICTIONS_SCHEMA, pd.DataFrame(rows))
    shard_dirs = [Path(f"labels_{index}") for index in range(shard_count)]
    for index, directory in enumerate(shard_dirs):
        directory.mkdir()
        with ProgressBar(disable=True) as progress:
            predict_loose_labels(directory, StubClassifier(), corpus, index, shard_count, progress)
    gather_loose_predictions(predictions.directory, shard_dirs)
    return predictions


def get_variation_counts(tables):
    rows = tables["fixedness"].query("departure == 'any departure'")
    return {row.label: (row.count, row.uses) for row in rows.itertuples()}


def test_loose_matches_predicted_literal_enter_only_fixedness():
    corpus = search_lines(TEXTS)
    tables, _ = analyse(load_usage_data(corpus, write_predictions(corpus, shard_count=2)))
    assert get_variation_counts(tables) == {"idiomatic": (0, 2), "literal": (3, 5)}
    assert tables["loose_matches"]["sentence"].tolist() == [
        "The apples are [[in]] my [[bag]].",
        "The apples are [[in]] [[the]] leather [[bag]].",
        "Stamps are [[on]] [[the]] [[card]].",
    ]
    assert tables["frequency"]["uses"].sum() == len(tables["concordance"]) == 4


def test_searching_an_annotated_corpus_gives_its_own_fixedness():
    USES.to_csv("t.csv", index=False)
    tables, _ = analyse(load_usage_data(search_file("t.csv", 2, format="table"), by="genre"))
    assert get_variation_counts(tables) == {"idiomatic": (1, 3), "literal": (3, 5)}


def test_loose_matches_have_their_own_design_columns():
    USES.to_csv("t.csv", index=False)
    data = load_usage_data(search_file("t.csv", format="table"), by="genre")
    rows = pd.DataFrame({"occurrence": [0, 3, 0, 1], "is_loose": [False, False, True, True]})
    levels = FixednessData.from_study_data(data).get_row_levels(rows)
    assert levels.tolist() == ["news", "blog", "blog", "news"]


def test_fixedness_omits_literal_uses_if_loose_matches_are_unlabeled():
    corpus = search_lines(TEXTS)
    tables, tests = analyse(load_usage_data(corpus, write_predictions(corpus, shard_count=0)))
    assert get_variation_counts(tables) == {"idiomatic": (0, 2)}
    assert tests == []


def test_fixedness_omits_literal_uses_of_a_concordance():
    corpus = search_lines(TEXTS)
    tables, _ = analyse(load_usage_data(corpus, write_predictions(corpus, shard_count=1)))
    tables["concordance"].assign(reviewed=True).to_csv("found.csv", index=False)
    for directory in ("source", "matches", "shard_0"):
        Path(directory).rename(f"first_{directory}")
    tables, _ = analyse(load_usage_data(search_file("found.csv", format="table")))
    assert get_variation_counts(tables) == {"idiomatic": (0, 2)}


def test_loose_matches_are_sampled_at_the_rate_of_the_others():
    lines = [f"{text} ({index})" for text in TEXTS for index in range(100)]
    loose_corpus = find_loose_corpus(search_lines(lines, sample=100))
    low, high = stats.binom.interval(0.999, 400, 100 / 400)
    assert low <= loose_corpus.metadata["occurrences"] <= high


def test_repetitive_sentence_is_counted_as_skipped():
    corpus = search_lines([TEXTS[0], "pull strings " * 400])
    assert corpus.metadata["set_aside"] == {TOO_REPETITIVE_REASON: 1}
    assert pd.read_parquet(corpus.set_aside)["expression"].tolist() == ["pull strings"]


def test_korn_graubard_interval_is_clopper_pearson_at_the_reduced_size():
    size = 40 * (stats.norm.ppf(0.95) / stats.t.ppf(0.95, 4)) ** 2
    low, high = compute_korn_graubard_interval([0, 0.25, 1], [40] * 3, 4, 0.9)
    expected = proportion_confint(np.array([0, 0.25, 1]) * size, size, 0.1, "beta")
    assert np.array([low, high]) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("expression_count", [3, 5, 10, 30])
@pytest.mark.parametrize("size_sigma", [0, 1, 1.8])
def test_fixedness_interval_covers_the_true_proportion(expression_count, size_sigma):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(40):
        sizes = np.ceil(20 * rng.lognormal(0, size_sigma, expression_count)).astype(int)
        # Each column is a replicate, in which the expressions' proportions have a mean of 0.3.
        counts = rng.binomial(sizes[:, None], rng.beta(1.2, 2.8, (expression_count, 50)))
        low, high = compute_clustered_intervals(pd.DataFrame(counts), pd.Series(sizes), 0.95)
        covered.append((low <= 0.3) & (high >= 0.3))
    assert np.mean(covered) >= 0.93
