"""`layers: all` on synthetic hidden states: planted layers, null data and recomputed values."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from idiomscope.analyses.detection.layers import LabelTask
from idiomscope.analyses.layers.figures import draw_layer_curves
from idiomscope.analyses.ratings.layers import RatingTask
from idiomscope.analyses.study import Study
from idiomscope.configuration.config import load_config
from idiomscope.errors import UserError
from idiomscope.figures.style import Style
from idiomscope.models.kind import Model
from idiomscope.settings import Figures, Statistics
from tests.support.narrative import StudyNarrative
from tests.support.reference_nested_cv import iter_reference_folds
from tests.support.synthetic_study import SyntheticStudy, generate_uses, get_row, hash_to_normal
from tests.support.workflow import make_study_config

pytestmark = pytest.mark.slow

HIDDEN_SIZE = 6
USES = generate_uses(expression_count=40, uses_per_expression=6)
USES["is_idiomatic"] = (USES["label"] == "idiomatic").astype(float)
USES["clear"] = hash_to_normal("rating" + USES["expression"]).round(1)  # given for expressions
USES["fits"] = (USES["clear"] + USES["plausibility"]).round(2)  # given for uses
EXPRESSIONS = USES["expression"].to_numpy()


def generate_states(signal, strengths):
    """Return states of shape (layer, use, unit), with `strengths[layer] * signal` in one unit."""
    rng = np.random.default_rng(0)
    states = rng.normal(size=(len(strengths), len(USES), HIDDEN_SIZE))
    states += rng.normal(size=states.shape)[:, pd.factorize(EXPRESSIONS)[0]] / 2
    states[:, :, 0] += np.outer(strengths, signal)
    return states.astype(np.float32)


def make_settings(states, ratings=()):
    """Return the keyword arguments of a study of `states`. They are stored in a random order."""
    layers, occurrences = np.indices(states.shape[:2]).reshape(2, -1)
    table = pd.DataFrame(
        {"occurrence": occurrences, "layer": layers, "state": list(np.concatenate(states))}
    )
    return {
        "analysis": "ratings" if ratings else "detection",
        "corpus": {"ratings": list(ratings)},
        "layers": "all",
        "models": ("g",),
        "roles": {"states": table.sample(frac=1, random_state=0)},
    }


def compute_reference_aucs(predictions, y, mask=slice(None)):
    """Return each expression's fraction of correctly ordered (idiomatic, literal) pairs."""
    aucs = []
    for expression in np.unique(EXPRESSIONS[mask]):
        idiomatic, literal = (predictions[(expression == EXPRESSIONS) & (y == k)] for k in (1, 0))
        if len(idiomatic) and len(literal):
            aucs.append(np.mean(idiomatic[:, None] > literal))
    return np.array(aucs)


def compute_reference_curve(states, y, weights, loss, seeds, compute_measure):
    """Return the predictions by layer, those of the selected layers, and the selection counts."""
    by_layer = np.zeros(states.shape[:2])
    selected = np.zeros(len(y))
    selection_counts = np.zeros(len(states), int)
    for seed in seeds:
        folds = [iter_reference_folds(x, y, weights, EXPRESSIONS, loss, seed) for x in states]
        for fold_by_layer in zip(*folds, strict=True):
            (test_mask, *_), predictions = map(np.array, zip(*fold_by_layer, strict=True))
            layer = np.argmax([compute_measure(row, ~test_mask) for row in predictions])
            selection_counts[layer] += 1
            by_layer += predictions * test_mask
            selected += predictions[layer] * test_mask
    return by_layer, selected, selection_counts


def shuffle_as_in_study(task_class, y):
    task = task_class(USES[["expression"]].assign(y=y), Statistics())
    return task.shuffle_outcome(np.random.default_rng(0).spawn(1)[0]).to_numpy()


@pytest.fixture(scope="module")
def detection_states():
    return generate_states(USES["is_idiomatic"], [0, 1.6, 1.7, 0.5])


@pytest.fixture(scope="module")
def detection_narrative(tmp_path_factory, detection_states):
    directory = tmp_path_factory.mktemp("detection")
    return StudyNarrative(directory, USES, **make_settings(detection_states))


@pytest.mark.parametrize("measure", ["auc_within", "auc_within_shuffled"])
def test_detection_curve_matches_reference(detection_narrative, detection_states, measure):
    y = USES["is_idiomatic"].to_numpy()
    if measure.endswith("shuffled"):
        y = shuffle_as_in_study(LabelTask, y)
    by_layer, selected, selection_counts = compute_reference_curve(
        detection_states,
        y,
        np.ones(len(y)),
        "logistic",
        [0],
        lambda predictions, mask: compute_reference_aucs(predictions, y, mask).mean(),
    )
    layers = detection_narrative.results.rows("layers", measure=measure)
    assert layers["layer"].tolist() == [0, 1, 2, 3]
    assert layers["selected_folds"].tolist() == selection_counts.tolist()
    rows = pd.concat([layers, detection_narrative.results.rows("best_layer", measure=measure)])
    for row, predictions in zip(rows.itertuples(), [*by_layer, selected], strict=True):
        aucs = compute_reference_aucs(predictions, y)
        interval = stats.t.interval(0.95, len(aucs) - 1, aucs.mean(), 2**0.5 * stats.sem(aucs))
        assert (row.value, row.ci_low, row.ci_high) == pytest.approx((aucs.mean(), *interval))
    if measure == "auc_within":
        aucs = np.array([compute_reference_aucs(predictions, y) for predictions in by_layer])
        differences = aucs[aucs.mean(axis=1).argmax()] - aucs
        critical_t = stats.t.isf(0.05 / 3, aucs.shape[1] - 1)
        margins = critical_t * 2**0.5 * stats.sem(differences, axis=1)
        assert layers["may_be_best"].tolist() == (differences.mean(axis=1) <= margins).tolist()


def test_report_names_no_single_layer_among_equals(detection_narrative):
    assert "The best layer could be any of layers 1 and 2 (" in detection_narrative.answer_text
    assert "The selection was layer " in detection_narrative.findings["g"]


@pytest.mark.parametrize("rating", ["clear", "fits"])
def test_ratings_curve_matches_reference(tmp_path, rating):
    states = generate_states(USES[rating], [0.5, 0.6])
    study = SyntheticStudy(tmp_path, USES, **make_settings(states, [rating]))

    def compute_rho(predictions, mask=slice(None)):
        rows = USES.assign(prediction=predictions)[mask]
        if rating == "clear":
            rows = rows.groupby("expression").agg({"prediction": "mean", rating: "first"})
        return stats.spearmanr(rows["prediction"], rows[rating]).statistic

    ranks = stats.rankdata(USES[rating])
    weights = np.full(len(USES), 1 / 6)
    by_layer, selected, selection_counts = compute_reference_curve(
        states, ranks, weights, "squared", [0, 1, 2], compute_rho
    )
    layers = study["layers"].query("measure == 'rho' and rating == @rating")
    assert layers["value"].tolist() == pytest.approx(list(map(compute_rho, by_layer)), abs=2e-3)
    assert layers["selected_folds"].tolist() == selection_counts.tolist()
    best = get_row(study["best_layer"], measure="rho")
    assert best.value == pytest.approx(compute_rho(selected), abs=2e-3)

    # The interval's width is close to that of a jackknife over expressions with doubled variance.
    z_values = [np.arctanh(compute_rho(selected, name != EXPRESSIONS)) for name in set(EXPRESSIONS)]
    margin = stats.t.isf(0.025, 39) * np.sqrt(2 * 39 * np.var(z_values))
    assert np.arctanh(best.ci_high) - np.arctanh(best.value) == pytest.approx(margin, rel=0.15)


@pytest.mark.parametrize("ratings", [(), ("clear",)], ids=["detection", "ratings"])
def test_planted_layer_is_recovered(tmp_path, ratings):
    states = generate_states(USES["clear" if ratings else "is_idiomatic"], [0, 0, 4, 0])
    narrative = StudyNarrative(tmp_path, USES, **make_settings(states, ratings))
    layers = narrative.results.tables["layers"]
    curve = layers[~layers["measure"].str.endswith("shuffled")]
    assert curve["may_be_best"].tolist() == [False, False, True, False]
    assert curve["selected_folds"].tolist() == [0, 0, 15 if ratings else 5, 0]
    assert "ayer 2 is significantly better than every other" in narrative.answer_text
    _, control = narrative.results.tables["best_layer"].itertuples()
    assert control.ci_low < (0 if ratings else 0.5)


@pytest.mark.parametrize("ratings", [(), ("clear",)], ids=["detection", "ratings"])
def test_no_layer_is_found_in_shuffled_outcomes(tmp_path, ratings):
    states = generate_states(USES["clear" if ratings else "is_idiomatic"], [0, 0, 4, 0])
    rng = np.random.default_rng(5)
    shuffled_uses = USES.assign(
        label=rng.permutation(USES["label"]),
        clear=np.repeat(rng.permutation(USES["clear"][::6]), 6),
    )
    narrative = StudyNarrative(tmp_path, shuffled_uses, **make_settings(states, ratings))
    assert "not significantly above chance, so none is named as best" in narrative.answer_text


def test_figure_shows_curve_control_and_candidates(detection_narrative):
    tables = detection_narrative.results.tables
    (drawing,) = draw_layer_curves(tables, Style(Figures(), []), "AUC", 0.5, "labels")
    (axes,) = drawing.figure.axes
    _, curve, control = axes.lines
    assert [*curve.get_ydata(), *control.get_ydata()] == tables["layers"]["value"].tolist()
    assert axes.collections[-1].get_offsets()[:, 0].tolist() == [1, 2]


def test_label_control_keeps_the_label_counts_of_each_expression():
    shuffled = USES.assign(is_idiomatic=shuffle_as_in_study(LabelTask, USES["is_idiomatic"]))
    counts = [uses.groupby("expression")["is_idiomatic"].sum() for uses in (USES, shuffled)]
    assert counts[0].equals(counts[1])
    assert abs(shuffled["is_idiomatic"].corr(USES["is_idiomatic"])) < 0.5


@pytest.mark.parametrize("rating", ["clear", "fits"])
def test_rating_control_keeps_means_and_spreads(rating):
    actual = pd.Series(shuffle_as_in_study(RatingTask, USES[rating])).groupby(EXPRESSIONS)
    expected = USES[rating].groupby(EXPRESSIONS)
    assert sorted(actual.mean()) == pytest.approx(sorted(expected.mean()))
    assert abs(actual.mean().corr(expected.mean())) < 0.4
    assert actual.std().tolist() == pytest.approx(expected.std().tolist())
    assert actual.nunique().equals(expected.nunique())


def test_layers_change_no_other_result(tmp_path, detection_narrative):
    plain = StudyNarrative(tmp_path, USES, analysis="detection", models=("g",))
    tables = detection_narrative.results.tables
    assert tables.keys() - plain.results.tables.keys() == {"layers", "best_layer"}
    for name, expected in plain.results.tables.items():
        actual = tables[name].query("family != 'layers'") if name == "tests" else tables[name]
        pd.testing.assert_frame_equal(actual.reset_index(drop=True), expected)


@pytest.mark.parametrize("use_count", [0, 30])
def test_report_gives_reason_for_too_few_scored_expressions(tmp_path, use_count):
    settings = make_settings(generate_states(USES["is_idiomatic"], [0, 1]))
    settings["roles"]["states"] = settings["roles"]["states"].query(f"occurrence < {use_count}")
    narrative = StudyNarrative(tmp_path, USES, **settings)
    assert "layers could not be compared: fitting needs 10 expressions" in narrative.answer_text


@pytest.mark.parametrize("analysis", ["detection", "ratings"])
def test_states_are_required_only_with_layers(analysis):
    settings = {"name": "s", "analysis": analysis, "corpus": "c", "models": ["m"]}
    model = Model.model_validate({"kind": "causal", "checkpoint": "none"})
    plain, layered = (
        Study.model_validate(settings | extra).get_score_requirements(model)
        for extra in ({}, {"layers": "all"})
    )
    assert layered.keys() - plain.keys() == {"states"}


def test_config_rejects_layers_without_hidden_states():
    config = make_study_config("some/model", "detection", layers="all")
    config["models"]["m"] = {"kind": "topic", "train": "c"}
    with pytest.raises(UserError, match=r"layers.*add a masked or causal model"):
        load_config(config)
