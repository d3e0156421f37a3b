"""The evaluation of predicted labels, each number against an independent computation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from idiomscope.analyses.data import load_study_data
from idiomscope.analyses.detection import Detection
from idiomscope.analyses.detection.tables import analyse
from idiomscope.models.given import GivenPredictions
from idiomscope.models.schemas import PREDICTIONS_SCHEMA
from idiomscope.settings import Statistics
from tests.support.synthetic_study import generate_uses, get_row, write_scores
from tests.support.workflow import LoadedCorpus, run_steps

LABELS = ["idiomatic", "literal"]
EXPRESSION_COUNT = 14
REFUSAL = "I cannot say."


@pytest.fixture(scope="module")
def uses():
    """Return uses with each model's predictions, and in `answer` and `p` their raw forms."""
    rng = np.random.default_rng(0)
    rows = generate_uses(expression_count=EXPRESSION_COUNT, uses_per_expression=8)
    rows = rows[["sentence", "expression", "label"]]
    is_idiomatic = rows["label"] == "idiomatic"
    is_wrong = rng.random(len(rows)) < 0.07
    hosted = pd.Series(np.where(is_idiomatic != is_wrong, *LABELS)).mask(rows.index % 17 == 0)
    answer = (hosted.str.title() + ".").fillna(REFUSAL).mask(rows.index % 51 == 0)
    p = pd.Series(0.3 * is_idiomatic + 0.7 * rng.random(len(rows))).round(3)
    p = p.mask(rows.index % 23 == 5)
    scorer = pd.Series(np.where(p >= 0.5, *LABELS)).mask(p.isna())
    return rows.assign(hosted=hosted, scorer=scorer, answer=answer, p=p)


@pytest.fixture(scope="module")
def study_dir(tmp_path_factory, uses):
    corpus = {"format": "table", "path": "t.csv", "language": "en"}
    config = {
        "corpora": {"c": corpus | {"columns": {"prediction": "answer"}}},
        "models": {"hosted": {"kind": "given"}, "scorer": {"kind": "given", "column": "p"}},
        "studies": [
            {"name": "s", "analysis": "detection", "corpus": "c", "models": ["hosted", "scorer"]}
        ],
    }
    directory = tmp_path_factory.mktemp("given")
    raw_table = uses.drop(columns=["hosted", "scorer"])
    raw_table.to_csv(directory / "t.csv", index=False, sep=";", decimal=",")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        run_steps(config)
    return directory / "results/studies/s"


@pytest.mark.slow
@pytest.mark.parametrize("model", ["hosted", "scorer"])
def test_classification_keeps_undecided_uses_in_the_denominators(study_dir, uses, model):
    row = get_row(pd.read_csv(study_dir / "classification.csv"), model=model)
    predicted = uses[model].fillna("none")
    is_correct = predicted == uses["label"]
    assert (row.subset, row.uses, row.undecided) == ("all", len(uses), uses[model].isna().sum())
    expected_f1 = f1_score(uses["label"], predicted, labels=LABELS, average="macro")
    assert row.macro_f1 == pytest.approx(expected_f1)
    assert row.accuracy == pytest.approx(is_correct.mean())
    for label in LABELS:
        actual = getattr(row, f"accuracy_{label}")
        assert actual == pytest.approx(is_correct[uses["label"] == label].mean())
        assert getattr(row, f"accuracy_{label}_low") < actual
        assert getattr(row, f"accuracy_{label}_high") > actual
    consistent_count = EXPRESSION_COUNT - uses.loc[~is_correct, "expression"].nunique()
    interval = stats.binomtest(consistent_count, EXPRESSION_COUNT).proportion_ci(method="wilson")
    actual = (row.consistency, row.consistency_low, row.consistency_high)
    assert actual == pytest.approx((consistent_count / EXPRESSION_COUNT, *interval))


@pytest.mark.slow
def test_auc_gives_undecided_uses_the_middle_score(study_dir, uses):
    detection = pd.read_csv(study_dir / "detection.csv")
    label_scores = uses["hosted"].map({"idiomatic": 1, "literal": 0})
    for model, score, values in (
        ("hosted", "predicted_label", label_scores),
        ("scorer", "p_idiomatic", uses["p"]),
    ):
        expected = roc_auc_score(uses["label"] == "idiomatic", values.fillna(0.5))
        assert get_row(detection, model=model, score=score).auc_pooled == pytest.approx(expected)


@pytest.mark.slow
def test_predictions_have_no_invented_probabilities(study_dir, uses):
    predictions = pd.read_csv(study_dir / "predictions.csv").set_index("model")
    assert predictions.loc["hosted", ["p_idiomatic", "p_literal"]].isna().all(axis=None)
    assert list(predictions.loc["hosted", "answer"].fillna("")) == list(uses["answer"].fillna(""))
    actual = list(predictions.loc["scorer", "p_idiomatic"])
    assert actual == pytest.approx(list(uses["p"]), nan_ok=True)
    assert set(pd.read_csv(study_dir / "roc.csv")["model"]) == {"scorer"}


@pytest.mark.slow
def test_models_are_compared_by_a_paired_test_over_expressions(study_dir, uses):
    tests = pd.read_csv(study_dir / "tests.csv").query("model == 'hosted minus scorer'")
    assert set(tests["comparison"]) == {"models' accuracy"}
    is_correct = uses[["hosted", "scorer"]].eq(uses["label"], axis=0)
    by_expression = is_correct.groupby(uses["expression"])
    # With clusters of equal size, the CR2 test is the paired t test of their means.
    for measure, values in ("accuracy", by_expression.mean()), ("consistency", by_expression.all()):
        expected = stats.ttest_rel(values["hosted"].astype(float), values["scorer"].astype(float))
        row = get_row(tests, measure=measure)
        assert (row.statistic, row.p) == pytest.approx((expected.statistic, expected.pvalue))
    for label in LABELS:
        accuracies = is_correct[uses["label"] == label].mean()
        row = get_row(tests, measure=f"accuracy_{label}")
        assert row.effect == pytest.approx(accuracies["hosted"] - accuracies["scorer"])


@pytest.mark.slow
def test_report_counts_and_shows_the_answers_that_are_no_label(study_dir):
    page = (study_dir / "report.html").read_text("utf-8")
    text = page.replace("<bdi>", "").replace("</bdi>", "")
    assert "It gave no label for 7 of 112 uses, which count as wrong." in text
    assert f"“{REFUSAL}” (4) and an empty cell (3)" in text
    assert "classifier" not in (study_dir / "paper/methods.md").read_text("utf-8")


def test_predictions_withheld_for_training_uses_are_not_errors(tmp_path, uses):
    uses[["sentence", "expression", "label"]].to_csv(tmp_path / "t.csv", index=False)
    is_withheld = uses.index % 2 == 0
    predictions = pd.DataFrame(
        {
            "occurrence": uses.index,
            "predicted": uses["label"].mask(is_withheld),
            "p_idiomatic": (uses["label"] == "idiomatic").astype(float).mask(is_withheld),
            "expression_seen": True,
            "use_seen": is_withheld,
        }
    )
    data = load_study_data(
        Detection(name="s", corpus="c", models=["k"]),
        Statistics(),
        LoadedCorpus(tmp_path / "t.csv").files,
        {"k": GivenPredictions(column="p")},
        {"k": {"labels": write_scores(tmp_path / "k", PREDICTIONS_SCHEMA, predictions)}},
        None,
    )
    tables, _ = analyse(data)
    assert list(tables["classification"]["subset"]) == ["all", "seen"]
    row = get_row(tables["classification"], subset="all")
    assert (row.uses, row.undecided, row.macro_f1) == (len(uses) / 2, 0, 1)
    assert get_row(tables["detection"], model="k").uses == len(uses) / 2
