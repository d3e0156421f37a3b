"""The curves and trends of synthetic studies, each against an independent computation."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from idiomscope.analyses.series.curves import Measure, estimate_mean_curve
from idiomscope.analyses.study import Study
from idiomscope.settings import Statistics
from tests.support.narrative import StudyNarrative
from tests.support.reference_cr2 import compute_reference_cr2
from tests.support.synthetic_study import MODELS, SyntheticStudy, generate_uses, hash_to_normal

SIZES = {"a": 10, "b": 100, "c": 10_000}
POSITIONS = np.log10(list(SIZES.values()))
SERIES_SETTINGS = {
    "models": dict.fromkeys(SIZES, MODELS["g"]),
    "series": {"size": list(SIZES.values())},
}
LABEL_EFFECT = "surprisal of idiomatic minus literal"


def plant_trend(rows, model):
    """Return scores whose effect of label falls by 0.5 bits for each tenfold size: 1.5 in all."""
    return 8 - 0.5 * np.log10(SIZES[model]) * (rows["label"] == "idiomatic")


def compute_reference_change(estimates):
    """Return the fitted change of each row of `estimates`, which has a column for each model."""
    slopes = np.polyfit(POSITIONS, np.asarray(estimates, float).T, 1)[0]
    return slopes * np.ptp(POSITIONS)


def pivot_shared_words(words, score="surprisal"):
    index = ["occurrence", "start", "expression", "label"]
    return words.pivot(index=index, columns="model", values=score).dropna().astype(float)


def get_curve(tables, measure):
    """Return a curve's points by model, and its row of the table of trends."""
    points = tables["series"]
    trend = tables["trends"].set_index("measure").loc[measure]
    return points[points["measure"] == measure].set_index("model"), trend


def assert_trend_equals(trend, expected):
    actual = trend[["change", "ci_low", "ci_high", "p", "n"]].tolist()
    assert actual == pytest.approx(
        [expected[key] for key in ("effect", "ci_low", "ci_high", "p", "n")], rel=1e-5, abs=0
    )


@pytest.fixture
def data():
    """Return the parts of a `StudyData` that the estimators of a curve read."""
    study = Study.model_validate(
        {"name": "s", "analysis": "ratings", "corpus": "c", **SERIES_SETTINGS, "models": [*SIZES]}
    )
    return SimpleNamespace(study=study, statistics=Statistics())


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    uses = generate_uses(expression_count=16)
    return StudyNarrative(tmp_path_factory.mktemp("planted"), uses, plant_trend, **SERIES_SETTINGS)


@pytest.mark.parametrize(("measure", "score"), [("surprisal",) * 2, ("top-1 accuracy", "rank1")])
def test_mean_curve_equals_reference_on_shared_words(planted, measure, score):
    scores = pivot_shared_words(planted.words, score)
    points, trend = get_curve(planted.results.tables, measure)
    changes = pd.DataFrame(
        {"y": compute_reference_change(scores), "cluster": scores.index.get_level_values(2)}
    )

    assert len(scores) < planted.words.groupby("model")[score].count().min()
    assert points["value"].to_dict() == pytest.approx(scores.mean().to_dict())
    assert points["size"].to_dict() == SIZES
    assert points["value"].between(points["ci_low"], points["ci_high"]).all()
    assert_trend_equals(trend, compute_reference_cr2([changes]))
    assert trend["slope"] == pytest.approx(stats.linregress(POSITIONS, points["value"]).slope)


@pytest.mark.parametrize("family", ["uncontrolled", "within expression"])
def test_effect_curve_equals_reference_and_recovers_planted_trend(planted, family):
    scores = pivot_shared_words(planted.words)
    keys = scores.index.to_frame(index=False)
    design = pd.DataFrame(
        {"x": 1.0 * (keys["label"] == "idiomatic"), "cluster": keys["expression"]}
    )
    points, trend = get_curve(planted.results.tables, f"{LABEL_EFFECT} ({family})")

    def fit_reference(outcome):
        return compute_reference_cr2([design.assign(y=outcome)], within=family != "uncontrolled")

    expected_point = fit_reference(scores["b"].to_numpy())
    assert points.loc["b", ["value", "ci_low"]].tolist() == pytest.approx(
        [expected_point["effect"], expected_point["ci_low"]]
    )
    assert_trend_equals(trend, fit_reference(compute_reference_change(scores)))
    assert trend["ci_low"] < -1.5 < trend["ci_high"]
    assert trend["p_adjusted"] < 0.001


def test_every_trend_is_the_fitted_change_of_its_points(planted):
    tables = planted.results.tables
    values = tables["series"].pivot(index="measure", columns="model", values="value")
    changes = tables["trends"].set_index("measure")["change"]

    assert f"{LABEL_EFFECT} (within expression, controlled)" in changes
    assert changes[values.index].to_numpy() == pytest.approx(compute_reference_change(values))


def test_trends_are_corrected_within_their_family(planted):
    tests = planted.tests_csv.query("comparison == 'trend'")

    assert tests["family"].nunique() == 5
    for _, family in tests.groupby("family"):
        expected = multipletests(family["p"], method="holm")[1]
        assert family["p_adjusted"].to_numpy() == pytest.approx(expected)


def test_report_leads_with_trend_and_describes_no_pair(planted):
    assert planted.answer_text.startswith(
        "Surprisal of “idiomatic” minus “literal” (uncontrolled) becomes more negative with"
    )
    assert [estimate.name for estimate in planted.answer.estimates] == ["10", "100", "10k"]
    assert [answer.model for answer in planted.summary.model_answers] == list(SIZES)
    assert list(planted.findings) == list(SIZES)
    assert "does not generalise over training runs" in planted.caveats


def test_series_changes_no_other_test(planted, tmp_path):
    uses = generate_uses(expression_count=16)
    study = SyntheticStudy(tmp_path, uses, plant_trend, models=SERIES_SETTINGS["models"])

    assert [test for test in planted.results.tests if test.comparison != "trend"] == study.tests
    assert not (study.directory / "series.csv").exists()


def test_shuffled_labels_have_no_trend(tmp_path):
    uses = generate_uses(expression_count=16)
    shuffled = uses.assign(label=np.random.default_rng(0).permutation(uses["label"]))
    study = SyntheticStudy(
        tmp_path, shuffled, lambda _, model: plant_trend(uses, model), by="genre", **SERIES_SETTINGS
    )

    trends = study["trends"]
    label_trends = trends[trends["measure"].str.startswith(LABEL_EFFECT)]
    assert set(label_trends["level"].dropna()) == {"blog", "news", "prose"}
    assert (label_trends["p_adjusted"] > 0.05).all()


def test_frequency_slope_has_a_curve(tmp_path):
    uses = generate_uses(uses_per_expression=4).drop(columns="label")
    counts = pd.Series([0, 1, 4, 9] * 3, uses["expression"].unique())
    text = [f"We {name} on day {day}." for name, count in counts.items() for day in range(count)]
    study = SyntheticStudy(tmp_path, uses, frequency_text=text, **SERIES_SETTINGS)
    scores = pivot_shared_words(study.words)
    expressions = scores.index.get_level_values("expression")
    changes = pd.DataFrame(
        {
            "y": compute_reference_change(scores),
            "x": np.log10(counts[expressions].to_numpy() + 0.5),
            "cluster": expressions,
        }
    )

    _, trend = get_curve(study, "effect of phrase frequency on surprisal (uncontrolled)")

    assert study["trends"]["measure"].is_unique
    assert_trend_equals(trend, compute_reference_cr2([changes]))


def test_answer_names_an_extreme_between_the_ends(tmp_path):
    uses = generate_uses().drop(columns=["label", "pos"])
    study = StudyNarrative(
        tmp_path, uses, lambda _, model: 3 if model == "b" else 9, **SERIES_SETTINGS
    )
    lowest_mean = pivot_shared_words(study.words)["b"].mean()

    assert study.answer_text.endswith(f"It is lowest in between: {lowest_mean:.2f} bits at 100.")


def test_trend_holds_its_false_positive_rate_when_expressions_differ_in_slope(data):
    rng = np.random.default_rng(0)
    cluster_ids = np.repeat(np.arange(15), rng.integers(1, 20, 15))
    p_values = []
    for _ in range(100):
        slopes = rng.normal(size=15)[cluster_ids]
        values = np.outer(slopes, POSITIONS) + rng.normal(size=(len(slopes), 3))
        curve = estimate_mean_curve(data, Measure("x"), pd.DataFrame(values), cluster_ids)
        p_values.append(curve.trend.result.p)

    assert stats.kstest(p_values, "uniform").pvalue > 0.01


def test_information_flow_curves_use_only_shared_words(tmp_path):
    study = SyntheticStudy(
        tmp_path, generate_uses(), plant_trend, analysis="information-flow", **SERIES_SETTINGS
    )
    by_use = pivot_shared_words(study.words).groupby(["occurrence", "expression", "label"])
    uid = by_use.agg(lambda surprisal: -np.mean(np.diff(surprisal) ** 2))
    keys = uid.index.to_frame(index=False)
    changes = pd.DataFrame(
        {
            "y": compute_reference_change(uid),
            "x": 1.0 * (keys["label"] == "idiomatic"),
            "cluster": keys["expression"],
        }
    )

    points, _ = get_curve(study, "sentence UID")
    _, trend = get_curve(study, "sentence UID of idiomatic minus literal (uncontrolled)")
    assert points["value"].to_dict() == pytest.approx(uid.mean().to_dict())
    assert_trend_equals(trend, compute_reference_cr2([changes]))


def test_reference_contrast_has_a_curve(tmp_path):
    reference = pd.DataFrame({"sentence": range(30), "words": 8, "scored": 8, "pieces": 1.0})
    total = 40 + 8 * hash_to_normal(reference["sentence"].astype(str))
    reference = reference.assign(total=total, squares=total**2, uid=-total / 9, frequency=4.0)
    study = SyntheticStudy(
        tmp_path,
        generate_uses().drop(columns="label"),
        lambda _, model: 8 - np.log10(SIZES[model]),
        analysis="information-flow",
        roles={"reference": reference},
        **SERIES_SETTINGS,
    )
    means = pivot_shared_words(study.words).groupby("occurrence").mean().mean()

    points, _ = get_curve(study, "sentence surprisal of unlabelled minus reference (uncontrolled)")

    assert points["value"].to_dict() == pytest.approx((means - total.mean() / 8).to_dict())


def run_cloze_study(directory, models, **settings):
    """Return a study of last words, whose surprisal follows the rating more as models grow."""
    uses = generate_uses(expression_count=80, uses_per_expression=1).drop(columns="label")
    uses["cloze"] = hash_to_normal("cloze" + uses["expression"])
    return StudyNarrative(
        directory,
        uses,
        lambda rows, model: 12 - 0.4 * np.log10(SIZES[model]) * rows["cloze"],
        corpus={"ratings": ["cloze"], "target": "last"},
        analysis="ratings",
        **SERIES_SETTINGS | {"models": models} | settings,
    )


def test_completion_leads_with_top1_accuracy_and_correlation_trend_matches_jackknife(tmp_path):
    study = run_cloze_study(tmp_path, SERIES_SETTINGS["models"])
    rows = study.words.pivot(index=["occurrence", "cloze"], columns="model", values="surprisal")
    rows = rows.dropna().reset_index("cloze").to_numpy()

    def compute_correlations(sample):
        return stats.spearmanr(sample).statistic[0, 1:]

    jackknife = compute_reference_change(
        [compute_correlations(np.delete(rows, index, 0)) for index in range(len(rows))]
    )
    standard_error = ((len(rows) - 1) * jackknife.var()) ** 0.5
    points, trend = get_curve(study.results.tables, "ρ with cloze (surprisal)")
    assert study.answer_text.startswith("Top-1 accuracy has no significant trend with “size”")
    assert points["value"].to_numpy() == pytest.approx(compute_correlations(rows))
    assert trend["change"] == pytest.approx(compute_reference_change(points["value"]))
    assert trend["change"] - trend["ci_low"] == pytest.approx(2 * standard_error, rel=0.1)
    assert trend["ci_high"] < 0


def test_scores_on_different_scales_have_only_correlation_curves(tmp_path):
    study = run_cloze_study(tmp_path, SERIES_SETTINGS["models"] | {"b": MODELS["m"]}, by="genre")
    news = study.words[study.words["genre"] == "news"]
    rows = news.pivot(index=["occurrence", "cloze"], columns="model", values="surprisal")
    rows = rows.dropna().reset_index("cloze")

    points, _ = get_curve(study.results.tables, "ρ with cloze (surprisal) in news")
    quantities = set(study.results.tables["trends"]["quantity"])
    assert points["value"].to_numpy() == pytest.approx(stats.spearmanr(rows).statistic[0, 1:])
    assert quantities == {"ρ with “cloze”", "partial ρ with “cloze”"}
    assert "not on one scale" in study.caveats


def test_proportion_of_zero_has_an_interval_and_a_trend(data):
    outcomes = pd.DataFrame(np.arange(40)[:, None] < [0, 10, 30])

    curve = estimate_mean_curve(data, Measure("x", unit="proportion"), outcomes, np.arange(40))

    assert [point.value for point in curve.points] == [0, 0.25, 0.75]
    assert curve.points[0].ci_low == 0
    assert curve.points[0].ci_high == pytest.approx(1 - 0.025 ** (1 / 40), abs=0.01)
    assert curve.trend.result.effect == pytest.approx(0.75)


def test_equal_change_in_every_expression_has_a_sign_test(data):
    outcomes = pd.DataFrame([[0, 0, 1]] * 8)

    curve = estimate_mean_curve(data, Measure("x", unit="proportion"), outcomes, np.arange(8))

    assert curve.trend.result.p == pytest.approx(stats.binomtest(8, 8).pvalue)
