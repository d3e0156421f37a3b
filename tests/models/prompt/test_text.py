"""The report's tables and sentences on a prompted model, from synthetic scores."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from idiomscope.analyses.detection import Detection
from idiomscope.corpora.format import Corpus
from idiomscope.models.prompt import text
from idiomscope.report.results import Results
from idiomscope.settings import Statistics
from tests.models.prompt.helpers import make_settings

USE_COUNT = 40
# The probability of each answer, by use, variant and label.
PROBABILITIES = np.random.default_rng(0).uniform(0.01, 0.2, (USE_COUNT, 4, 2))
IS_IDIOMATIC = PROBABILITIES[..., 0] > PROBABILITIES[..., 1]
PREDICTIONS = pd.DataFrame(
    {
        "model": "m",
        "occurrence": range(USE_COUNT),
        "expression": np.repeat(list("abcd"), 10),
        "label": ["idiomatic", "literal"] * (USE_COUNT // 2),
    }
)


def make_results(directory, tables, unscored_ids=()):
    scores = pd.DataFrame({"occurrence": range(USE_COUNT)})
    for index, column in enumerate(["idiomatic_surprisals", "literal_surprisals"]):
        rows = enumerate(-np.log2(PROBABILITIES[..., index]))
        scores[column] = [None if use in unscored_ids else row.tolist() for use, row in rows]
    scores[::-1].to_parquet(directory / "scores.parquet")
    metadata = {"prompts": json.dumps(["a\nb"] * 4), "prompt_format": "chat", "precision": "fp32"}
    return Results(
        study=Detection(name="s", corpus="c", models=["m"]),
        statistics=Statistics(),
        tables={name: table.convert_dtypes() for name, table in tables.items()},  # as when loaded
        metadata={},
        corpora={"c": Corpus.model_validate({"format": "table", "language": "en", "path": "t"})},
        models={"m": make_settings()},
        score_metadata={"m": {"labels": metadata}},
        label_paths={"m": directory / "scores.parquet"},
    )


def test_prompt_results_match_reference_metrics(tmp_path):
    tables = text.build_tables(make_results(tmp_path, {"predictions": PREDICTIONS}), "m")
    assert tables["prompts"].to_numpy().tolist()[1:3] == [
        [1, "literal", r"a\nb"],
        [2, "figurative", r"a\nb"],
    ]
    y_true = (PREDICTIONS["label"] == "idiomatic").to_numpy()
    for variant, row in tables["prompt_results"].iterrows():
        odds = PROBABILITIES[:, variant, 0] / PROBABILITIES[:, variant, 1]
        aucs = map(roc_auc_score, y_true.reshape(4, -1), odds.reshape(4, -1), strict=True)
        expected = {
            "answer_probability": PROBABILITIES[:, variant].sum() / USE_COUNT,
            "share_idiomatic": np.mean(odds > 1),
            "accuracy": np.mean((odds > 1) == y_true),
            "macro_f1": f1_score(y_true, odds > 1, average="macro"),
            "auc_within": np.mean(list(aucs)),
        }
        assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_caveats_give_spread_and_answer_probability(tmp_path):
    caveats = " ".join(text.describe_caveats(make_results(tmp_path, {}), "m"))
    shares = IS_IDIOMATIC.mean(axis=0)
    assert f"labels {shares.min():.0%} to {shares.max():.0%} of the uses idiomatic." in caveats
    assert f"changes {np.mean(IS_IDIOMATIC[:, ::2] != IS_IDIOMATIC[:, 1::2]):.0%} of" in caveats
    assert f"answers {PROBABILITIES.sum(axis=2).mean():.0%} of its probability" in caveats


def test_unscored_use_is_counted_as_error(tmp_path):
    results = make_results(tmp_path, {"predictions": PREDICTIONS}, unscored_ids=range(10))
    assert "no label for 10 uses" in " ".join(text.describe_caveats(results, "m"))
    is_correct = (PREDICTIONS["label"] == "idiomatic").to_numpy()[:, None] == IS_IDIOMATIC
    actual = text.build_tables(results, "m")["prompt_results"]["accuracy"]
    assert actual.tolist() == pytest.approx(is_correct[10:].sum(axis=0) / USE_COUNT)
