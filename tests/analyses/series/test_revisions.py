"""A series of training steps in a whole run, whose models are revisions of one checkpoint."""

import json
import re
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from tests.support.checkpoints import copy_checkpoint
from tests.support.workflow import make_study_config, run_steps

pytestmark = pytest.mark.slow

STEPS = (0, 10, 100)
MODEL_NAMES = [f"step{step}" for step in STEPS]


def cache_revisions(checkpoint, cache_dir):
    """Write a Hugging Face cache in which `local/tiny` has a branch for each step."""
    from safetensors.numpy import load_file, save_file

    repository_dir = cache_dir / "models--local--tiny"
    (repository_dir / "refs").mkdir(parents=True)
    rng = np.random.default_rng(0)
    for index, name in enumerate(MODEL_NAMES):
        commit = str(index) * 40
        (repository_dir / "refs" / name).write_text(commit)
        path = copy_checkpoint(checkpoint, repository_dir / "snapshots" / commit)
        path /= "model.safetensors"
        weights = {
            key: values + rng.normal(0, 0.1, values.shape).astype(values.dtype)
            for key, values in load_file(path).items()
        }
        save_file(weights, path, {"format": "pt"})


@pytest.fixture(scope="module")
def study_dir(tmp_path_factory, make_tiny_checkpoint):
    from huggingface_hub import constants

    work_dir = tmp_path_factory.mktemp("revisions")
    cache_revisions(make_tiny_checkpoint("gpt2"), work_dir / "hub")
    config = make_study_config(
        None, "detection", models=MODEL_NAMES[::-1], series={"step": list(STEPS[::-1])}
    )
    config["models"] = {
        name: {"kind": "causal", "checkpoint": "local/tiny", "revision": name}
        for name in MODEL_NAMES
    }
    with chdir(work_dir), pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_HUB_CACHE", str(work_dir / "hub"))
        patch.setattr(constants, "HF_HUB_OFFLINE", True)
        # Each model keeps its shared figures, which show where the page puts them.
        patch.setattr("idiomscope.analyses.detection.figures.draw", lambda *_: ())
        run_steps(config)
    return work_dir / "results/studies/s"


def read_curve(study_dir, measure):
    points = pd.read_csv(study_dir / "series.csv").set_index("measure").loc[measure]
    return points, pd.read_csv(study_dir / "trends.csv").set_index("measure").loc[measure]


def test_each_revision_is_scored_with_its_own_weights(study_dir):
    provenance = json.loads((study_dir / "provenance.json").read_bytes())
    points, _ = read_curve(study_dir, "surprisal")

    assert [provenance["models"][name]["revision"][0] for name in MODEL_NAMES] == ["0", "1", "2"]
    assert points[["model", "step", "axis_position"]].to_numpy().tolist() == [
        ["step0", 0, 0],
        ["step10", 10, 1],
        ["step100", 100, 2],
    ]
    assert points["value"].is_unique


def test_auc_trend_equals_paired_t_test_over_expressions(study_dir):
    uses = pd.read_csv(study_dir / "uses.csv")
    aucs = uses.groupby(["expression", "model"]).apply(
        lambda rows: roc_auc_score(rows["label"] == "idiomatic", rows["probe"])
    )
    aucs = aucs.unstack()[MODEL_NAMES]
    # With three equally spaced models, the fitted change is the last minus the first.
    changes = aucs["step100"] - aucs["step0"]
    df = len(changes) - 1
    standard_error = 2**0.5 * stats.sem(changes)  # the probe is cross-validated
    p = 2 * stats.t.sf(abs(changes.mean()) / standard_error, df)

    points, trend = read_curve(study_dir, "AUC within expressions (probe)")

    assert points["value"].to_numpy() == pytest.approx(aucs.mean())
    assert trend[["p", "ci_low", "ci_high"]].tolist() == pytest.approx(
        [p, *stats.t.interval(0.95, df, changes.mean(), standard_error)]
    )


def test_macro_f1_trend_equals_jackknife_over_expressions(study_dir):
    predictions = pd.read_csv(study_dir / "predictions.csv")

    def compute_change(rows):
        first, last = (rows[rows["model"] == name] for name in ("step0", "step100"))
        return f1_score(last["label"], last["predicted"], average="macro") - f1_score(
            first["label"], first["predicted"], average="macro"
        )

    expressions = predictions["expression"]
    changes = [compute_change(predictions[expressions != name]) for name in expressions.unique()]
    df = len(changes) - 1
    margin = stats.t.ppf(0.975, df) * (2 * df * np.var(changes)) ** 0.5

    _, trend = read_curve(study_dir, "macro-F1")

    assert trend["change"] == pytest.approx(compute_change(predictions))
    assert trend["ci_high"] - trend["change"] == pytest.approx(margin)


def test_accuracy_curves_equal_classification_table(study_dir):
    classification = pd.read_csv(study_dir / "classification.csv").query("subset == 'all'")
    expected = classification[["accuracy", "accuracy_low", "accuracy_high"]].to_numpy()

    points, trend = read_curve(study_dir, "accuracy")

    assert points[["value", "ci_low", "ci_high"]].to_numpy() == pytest.approx(expected)
    assert trend["change"] == pytest.approx(expected[-1, 0] - expected[0, 0])


def test_report_shows_curves_before_collapsed_model_findings(study_dir):
    page = (study_dir / "report.html").read_text("utf-8")
    visible_text, collapsed_text = page.split('<details id="each-model">')

    assert re.findall(r'<figure id="figure-(\w+)"', visible_text) == [
        "series_auc_within_expressions",
        "series_macro_f1",
    ]
    assert 'data-model="step10"' not in visible_text
    assert 'data-model="step10"' in collapsed_text
    assert page.count('<details class="model-figures">') == len(STEPS)
    assert "<h3>step0 and step10</h3>" not in page


def test_methods_describe_the_scoring_of_all_revisions_once(study_dir):
    methods = (study_dir / "paper/methods.md").read_text("utf-8")

    (sentence,) = re.findall("Words were scored with .*? in fp32", methods)

    assert re.findall(r":(\d)\d{9}", sentence) == ["0", "1", "2"]
