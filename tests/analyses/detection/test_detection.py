"""A detection study's results, each against an independent computation."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from idiomscope import load_study, registry
from idiomscope.models.schemas import EXPRESSION_SCORES_SCHEMA
from idiomscope.storage.tables import FLOAT64
from tests.support.synthetic_study import SyntheticStudy, generate_uses
from tests.support.workflow import EXAMPLE_DIR, make_study_config, run_steps

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tables(tmp_path_factory, make_tiny_checkpoint):
    """Return the tables of a study with a masked model, a causal model and a classifier.

    Some of its uses have no label, and some lack a score.
    """
    uses = pd.read_csv(EXAMPLE_DIR / "idioms.csv").drop(columns="pos")
    uses.loc[::9, "label"] = None
    chance_match = "They live [[in]] [[hot]] [[water]] bottle country."
    uses.loc[len(uses)] = [chance_match, "in hot water", "chance"]
    for label in ("idiomatic", "literal"):
        overlong_word = "qz" * (40 + len(label))  # exceeds one checkpoint's maximum length
        uses.loc[len(uses)] = [f"He [[broke]] the [[{overlong_word}]].", "break the ice", label]
        uses.loc[len(uses)] = [f"The {label} [[ice]] was there.", "break the ice", label]
    roberta = make_tiny_checkpoint("roberta")
    config = make_study_config(roberta, "detection", "c.csv", models=["m", "g", "k"])
    config["models"]["g"] = {"kind": "causal", "checkpoint": make_tiny_checkpoint("gpt2")}
    config["models"]["k"] = {"kind": "classifier", "checkpoint": roberta, "train": "c"}
    config["studies"].append(
        {"name": "p", "analysis": "predictability", "corpus": "c", "models": ["m"]}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("detection"))
        uses.to_csv("c.csv", index=False)
        run_steps(config, "analyse")
        return {
            **{path.stem: pd.read_csv(path) for path in Path("results/studies/s").glob("*.csv")},
            "input": uses,
            "words": load_study("s"),
            "predictability_tests": pd.read_csv("results/studies/p/tests.csv"),
        }


def compute_reference_auc(uses, score):
    """Return the fraction of (idiomatic, literal) pairs in that order, counting a tie as half."""
    idiomatic = uses.loc[uses["label"] == "idiomatic", score].dropna()
    literal = uses.loc[uses["label"] == "literal", score].dropna()
    signs = [np.sign(first - second) for first, second in product(idiomatic, literal)]
    return (np.mean(signs) + 1) / 2 if signs else np.nan


def compute_reference_expression_aucs(uses, score):
    groups = uses.groupby("expression")
    return pd.Series(
        {expression: compute_reference_auc(rows, score) for expression, rows in groups}
    )


def assert_t_test(row, values, null_value, min_ci_low=-np.inf):
    """Assert that `row` of tests.csv is the one-sample t test of `values` against `null_value`."""
    values = values.dropna()
    standard_error = values.std() / np.sqrt(len(values))
    # Two models are compared by `p_idiomatic` only where one of them has a probe.
    if row.measure == "probe" or (row.measure == "p_idiomatic" and null_value == 0):
        standard_error *= 2**0.5
    df = len(values) - 1
    t = (values.mean() - null_value) / standard_error
    p = 2 * stats.t.sf(abs(t), df)
    ci_low = max(values.mean() - stats.t.ppf(0.975, df) * standard_error, min_ci_low)
    expected = (len(values), values.mean(), t, p, ci_low)
    assert (row.n, row.effect, row.statistic, row.p, row.ci_low) == pytest.approx(expected)


def test_detection_table_has_a_row_for_each_declared_score(tables):
    scores = tables["detection"].groupby("model")["score"].agg(list)
    assert scores["g"] == ["probability", "surprisal", "probe"]
    assert scores["k"] == ["p_idiomatic"]
    assert len(scores["baseline"]) == 2
    model_classes = map(registry.import_class, registry.KINDS.values())
    declared = {name for model_class in model_classes for name in model_class.score_names}
    stored = {field.name for field in EXPRESSION_SCORES_SCHEMA if field.type == FLOAT64}
    assert stored <= declared
    assert stored <= set(scores["m"])


def test_use_scores_are_means_over_all_target_words(tables):
    words = tables["words"].query("model == 'm'")
    uses = tables["uses"].query("model == 'm'").set_index("occurrence")
    assert set(uses["label"]) == {"idiomatic", "literal"}
    assert 0 < uses["surprisal"].isna().sum() < uses["cohesion"].isna().sum()
    for occurrence, actual in uses["surprisal"].items():
        surprisals = words.loc[words["occurrence"] == occurrence, "surprisal"]
        expected = surprisals.to_numpy(float, na_value=np.nan).mean()
        assert actual == pytest.approx(expected, nan_ok=True)


def test_aucs_are_tested_against_chance(tables):
    rows = tables["tests"].query("family == 'detection'")
    detection = tables["detection"].set_index(["model", "score"])
    assert len(rows) == 7 + 3 + 1
    for row in rows.itertuples():
        uses = tables["uses"][tables["uses"]["model"] == row.model]
        assert_t_test(row, compute_reference_expression_aucs(uses, row.measure), 0.5, min_ci_low=0)
        actual = detection.loc[row.model, row.measure]
        expected = (row.effect, row.ci_high, compute_reference_auc(uses, row.measure))
        assert (actual.auc_within, actual.ci_high, actual.auc_pooled) == pytest.approx(expected)


def test_models_are_compared_on_the_uses_that_both_scored(tables):
    rows = tables["tests"][tables["tests"]["comparison"] == "models' AUC within"]
    assert list(zip(rows["model"], rows["measure"], strict=True)) == [
        *(("m minus g", score) for score in ("probability", "surprisal", "probe")),
        ("m minus k", "p_idiomatic"),
        ("g minus k", "p_idiomatic"),
    ]
    uses = tables["uses"]
    uses = uses.assign(p_idiomatic=uses["probe"].fillna(uses["p_idiomatic"]))
    by_model = uses.pivot(index=["occurrence", "expression", "label"], columns="model")
    for row in rows.itertuples():
        shared_uses = by_model[row.measure][[row.group, row.against]].dropna().reset_index()
        first_aucs = compute_reference_expression_aucs(shared_uses, row.group)
        second_aucs = compute_reference_expression_aucs(shared_uses, row.against)
        assert_t_test(row, first_aucs - second_aucs, 0)


def test_label_contrast_equals_that_of_predictability(tables):
    query = (
        "model == 'm' and comparison == 'labels' and measure == 'surprisal' and subset == 'all'"
        " and group == 'idiomatic'"
    )
    actual, expected = (
        tables[name].query(query).set_index("family")["effect"]
        for name in ("tests", "predictability_tests")
    )
    assert len(actual) == 4
    assert actual.to_dict() == pytest.approx(expected[actual.index].to_dict())


def test_predictions_cover_all_uses_and_give_the_macro_f1(tables):
    classification = tables["classification"].set_index(["model", "subset"])
    confusion = tables["confusion"].set_index(["model", "label"])
    for model, predictions in tables["predictions"].groupby("model"):
        assert list(predictions["label"].fillna("")) == list(tables["input"]["label"].fillna(""))
        assert predictions.loc[predictions["label"].isna(), "predicted"].notna().all()
        evaluated = predictions.dropna(subset=["label", "predicted"])
        y_true = evaluated["label"] == "idiomatic"
        y_pred = evaluated["predicted"] == "idiomatic"
        row = classification.loc[model, "all"]
        assert row.uses == len(evaluated)
        assert row.macro_f1 == pytest.approx(f1_score(y_true, y_pred, average="macro"))
        assert row.ci_low <= row.macro_f1 <= row.ci_high
        counts = confusion.loc[model]
        assert counts.to_numpy().sum() == len(predictions)
        false_positive_count = (y_pred & (evaluated["label"] == "literal")).sum()
        assert counts.loc["literal", "idiomatic"] == false_positive_count
    assert set(classification.loc["k"].index) == {"all", "cross-validated"}


def test_disagreements_alternate_labels_and_identify_their_uses(tables):
    rows = tables["disagreements"].query("model == 'm'")
    assert set(rows["label"][:2]) == {"idiomatic", "literal"}
    predictions = tables["predictions"].query("model == 'm'").set_index("occurrence")
    uses = predictions.loc[rows["occurrence"]]
    expected = (uses["p_idiomatic"] - (uses["label"] == "idiomatic")).abs()
    assert list(rows["disagreement"]) == pytest.approx(list(expected))
    assert list(rows["sentence"]) == list(uses["sentence"])


def test_small_corpus_gives_partial_results_with_reasons(tmp_path):
    uses = generate_uses(expression_count=4, uses_per_expression=2)
    uses["label"] = ["idiomatic", "literal"] * 4
    states = pd.DataFrame({"occurrence": range(8), "state": [[1.0, 2.0]] * 8})
    study = SyntheticStudy(tmp_path, uses, analysis="detection", roles={"expression": states})
    notes = study["detection"].set_index("score")["note"]
    assert "needs 10 expressions" in notes["probe"]
    assert "no labelled use has this score" in notes["cohesion"]
    assert set(study["disagreements"]["score"]) == {"surprisal"}
    assert {"auc_m", "roc_m"} <= study.plot_figures()


def test_predicted_labels_are_not_ground_truth(work_dir, make_tiny_checkpoint):
    unlabeled_uses = pd.read_csv(EXAMPLE_DIR / "idioms.csv").drop(columns="label")
    unlabeled_uses.to_csv("unlabeled.csv", index=False)
    config = make_study_config(
        make_tiny_checkpoint("roberta"), "detection", model={"kind": "classifier", "train": "c"}
    )
    overrides = {"path": "unlabeled.csv", "label_with": "m"}
    config["corpora"]["unlabeled"] = config["corpora"]["c"] | overrides
    config["studies"][0]["corpus"] = "unlabeled"
    run_steps(config)
    predictions = pd.read_csv("results/studies/s/predictions.csv")
    assert len(predictions) == 98
    assert predictions["label"].isna().all()
    assert predictions["p_idiomatic"].between(0, 1).all()
    output_names = {path.stem for path in Path("results/studies/s").iterdir()}
    assert output_names.isdisjoint({"classification", "detection"})


@pytest.mark.parametrize(
    ("renamed_labels", "expected_message"),
    [({"literal": "plain"}, "labelled `literal`, but"), (None, "no labels of its own")],
)
def test_verify_rejects_corpus_without_both_labels(
    work_dir, make_tiny_checkpoint, capsys, renamed_labels, expected_message
):
    uses = pd.read_csv(EXAMPLE_DIR / "idioms.csv")
    uses = uses.replace(renamed_labels) if renamed_labels else uses.drop(columns="label")
    uses.to_csv("c.csv", index=False)
    with pytest.raises(SystemExit):
        run_steps(make_study_config(make_tiny_checkpoint("roberta"), "detection", "c.csv"))
    assert expected_message in capsys.readouterr().err
    assert not Path("results/scores").exists()
