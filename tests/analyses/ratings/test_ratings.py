"""A ratings study's results on synthetic scores, and the examples that use real files."""

import numpy as np
import pandas as pd
import pingouin
import pytest
import yaml
from scipy import stats
from wordfreq import zipf_frequency

from idiomscope import load_study
from idiomscope.analyses.ratings.fitted import predict_ratings
from idiomscope.errors import UserError
from idiomscope.settings import Statistics
from idiomscope.statistics.correlation import compute_spearman_correlation
from tests.support.synthetic_study import SyntheticStudy, generate_uses, hash_to_normal
from tests.support.workflow import (
    DATA_DIR,
    REPO_ROOT,
    make_study_config,
    requires_real_data,
    run_steps,
)


def generate_rated_uses(expression_count=60, uses_per_expression=3):
    """Return uses with the rating `clear` for each expression, and `fits` for each use."""
    uses = generate_uses(expression_count=expression_count, uses_per_expression=uses_per_expression)
    expression_ratings = hash_to_normal("rating" + uses["expression"])
    return uses.assign(
        clear=expression_ratings.round(1), fits=(expression_ratings + uses["plausibility"]).round(2)
    )


def run_ratings_study(
    directory, uses, effect_fn=lambda uses, model: 0, ratings=("clear",), **settings
):
    corpus = {"ratings": list(ratings)}
    return SyntheticStudy(directory, uses, effect_fn, corpus=corpus, analysis="ratings", **settings)


def get_correlation_row(study, **values):
    """Return the one row of `ratings` with these values; by default, the surprisal of `m`."""
    table = study["ratings"]
    for column, value in ({"model": "m", "score": "surprisal"} | values).items():
        table = table[table[column] == value]
    if "level" not in values:
        table = table[table["level"].isna()]
    (row,) = table.itertuples()
    return row


def compute_reference_use_means(study, model="m"):
    words = study.words[study.words["model"] == model]
    words = words.assign(zipf=[zipf_frequency(word, "en") for word in words["word"]])
    columns = ["surprisal", "zipf", "length", "plausibility", "clear", "fits"]
    means = words.groupby(["occurrence", "expression"])[columns].mean(skipna=False)
    return means.dropna().round(10)


@pytest.fixture(scope="module")
def two_model_study(tmp_path_factory):
    """Return a study in which a point of `clear` adds two bits under `m`, and none under `g`."""

    def compute_effect(uses, model):
        slope = 2 if model == "m" else 0
        return 8 + slope * uses["clear"]

    return run_ratings_study(
        tmp_path_factory.mktemp("ratings"),
        generate_rated_uses(),
        compute_effect,
        ratings=("clear", "fits"),
        models=("m", "g"),
        covariates=["plausibility"],
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rating", "subset", "is_rated_unit"),
    [
        ("clear", "uses", False),
        ("clear", "expressions", True),
        ("fits", "uses", True),
        ("fits", "expressions", False),
    ],
)
def test_correlations_match_scipy_and_pingouin(two_model_study, rating, subset, is_rated_unit):
    means = compute_reference_use_means(two_model_study)
    if subset == "expressions":
        means = means.groupby("expression").mean().round(10)
    controls = ["zipf", "length", "plausibility"]
    partial = pingouin.partial_corr(means, "surprisal", rating, controls, method="spearman")
    row = get_correlation_row(two_model_study, rating=rating, subset=subset)
    assert row.n == len(means)
    assert row.as_rated == is_rated_unit
    assert row.rho == pytest.approx(stats.spearmanr(means["surprisal"], means[rating]).statistic)
    assert row.partial_rho == pytest.approx(partial["r"].iloc[0], abs=1e-3)


@pytest.mark.slow
def test_correlation_is_recovered_and_differs_between_models(two_model_study):
    def get_row(**values):
        return get_correlation_row(two_model_study, rating="clear", subset="expressions", **values)

    assert get_row(model="m").ci_low > 0.6
    assert get_row(model="g").ci_low < 0 < get_row(model="g").ci_high
    assert get_row(score="fitted").ci_low > 0.5

    test = two_model_study.get_hypothesis_test(minus="g", group="clear", subset="uses")
    causal_means = compute_reference_use_means(two_model_study, "g").add_suffix("_g")
    shared_uses = compute_reference_use_means(two_model_study).join(causal_means, how="inner")
    rhos = shared_uses.corr("spearman")["clear"]
    assert test.result.effect == pytest.approx(rhos["surprisal"] - rhos["surprisal_g"])
    assert test.result.n == len(shared_uses)
    assert test.p_adjusted < 0.001


@pytest.mark.slow
def test_figures_are_drawn_for_each_model_and_rating(two_model_study):
    names = ("correlations", "scatter-clear", "scatter-fits")
    expected = {f"{name}_{model}" for name in names for model in ("m", "g")}
    assert two_model_study.plot_figures() == expected


@pytest.mark.slow
def test_partial_correlation_removes_a_confounding_covariate(tmp_path):
    uses = generate_rated_uses(120, 1)
    uses["clear"] += 2 * uses["plausibility"]
    study = run_ratings_study(
        tmp_path, uses, lambda uses, _: 12 + 3 * uses["plausibility"], covariates=["plausibility"]
    )
    row = get_correlation_row(study, subset="expressions")
    assert row.ci_low > 0.6
    assert abs(row.partial_rho) < 0.25
    # With one use per expression both subsets are one test, which the correction counts once.
    assert get_correlation_row(study, subset="uses").rho == row.rho
    assert {test.subset for test in study.tests} == {"expressions"}


@pytest.mark.slow
def test_by_identifies_the_level_with_the_correlation(tmp_path):
    def compute_effect(uses, model):
        return 10 + 3 * uses["clear"].where(uses["genre"] == "news", 0)

    uses = generate_rated_uses(uses_per_expression=5)
    study = run_ratings_study(tmp_path, uses, compute_effect, by="genre")
    news = get_correlation_row(study, subset="uses", level="news")
    blog = get_correlation_row(study, subset="uses", level="blog")
    assert news.ci_low > 0.7
    assert blog.ci_low < 0 < blog.ci_high
    fields = {"family": "ratings by level", "subset": "uses"}
    pairwise_test = study.get_hypothesis_test(level="news", against_level="blog", **fields)
    omnibus_test = study.get_hypothesis_test(**fields)
    assert pairwise_test.result.effect == pytest.approx(news.rho - blog.rho)
    assert pairwise_test.p_adjusted < 0.001
    assert omnibus_test.p_adjusted < 0.001


@pytest.mark.slow
def test_fitted_predicts_unrated_uses_and_flags_an_outlier(tmp_path):
    uses = generate_rated_uses(100, 2)
    true_ratings = uses["clear"].copy()
    outlier = uses["expression"][true_ratings.idxmax()]
    uses["clear"] = true_ratings.mask(uses.index < 40).mask(uses["expression"] == outlier, -3)
    noise = np.random.default_rng(0).normal(size=(len(uses), 20))
    hidden_states = noise + true_ratings.to_numpy()[:, None]
    layers = pd.DataFrame({"occurrence": uses.index, "layer_mean": hidden_states.tolist()})
    study = run_ratings_study(tmp_path, uses, roles={"layers": layers})

    table = study["fitted"].set_index("occurrence").dropna(subset="fitted")
    unrated = table[table["value"].isna()]
    assert len(unrated) > 30
    assert stats.spearmanr(unrated["filled"], true_ratings[unrated.index]).statistic > 0.9
    assert table["filled"].equals(table["value"].fillna(table["fitted"]))
    outliers = study["scatter"].query("score == 'fitted' and outlier")
    assert outliers.loc[outliers["residual"].idxmin(), "expression"] == outlier


@pytest.mark.slow
@pytest.mark.parametrize("uses_per_expression", [1, 4])
def test_predict_ratings_finds_no_correlation_in_shuffled_ratings(uses_per_expression):
    # The states identify the expression, so folds that split one would leak its rating.
    rng = np.random.default_rng(uses_per_expression)
    expressions = pd.Series(np.arange(50 * uses_per_expression) // uses_per_expression)
    states = rng.normal(size=(50, 30))[expressions] + rng.normal(0, 0.1, (len(expressions), 30))
    scores = pd.DataFrame(states[:, :2])
    expression_ratings = rng.normal(size=50)
    correlations = []
    for _ in range(40):
        ratings = pd.Series(rng.permutation(expression_ratings)[expressions])
        fitted = predict_ratings(
            scores, pd.Series(list(states)), ratings, expressions, Statistics()
        )
        correlations.append(
            compute_spearman_correlation(
                fitted, ratings, expressions.to_numpy(), {}, is_cross_validated=True
            )
        )
    assert abs(np.mean([correlation.rho for correlation in correlations])) < 0.12
    false_positives = [correlation.run_test(0.95).ci_low > 0 for correlation in correlations]
    assert np.mean(false_positives) <= 0.05


@pytest.mark.slow
def test_inestimable_correlations_have_a_note(tmp_path):
    uses = generate_rated_uses(6, 4).assign(flat=3)
    study = run_ratings_study(tmp_path, uses, ratings=("clear", "flat"))
    fitted_row = get_correlation_row(study, rating="clear", score="fitted", subset="uses")
    assert "needs 10 expressions" in fitted_row.note
    assert "constant" in get_correlation_row(study, rating="flat", subset="uses").note
    assert study.plot_figures() == {"correlations_m", "scatter-clear_m"}


def test_verify_rejects_corpus_without_ratings(tmp_path):
    with pytest.raises(UserError, match="needs ratings"):
        run_ratings_study(tmp_path, generate_rated_uses(6, 1), ratings=())


@pytest.mark.slow
def test_report_covers_all_scores_of_masked_and_causal_models(work_dir, make_tiny_checkpoint):
    generate_rated_uses(24, 3).rename(columns={"clear": "<b>clear"}).to_csv("t.csv", index=False)
    corpus = {"ratings": ["<b>clear"]}
    config = make_study_config(
        make_tiny_checkpoint("roberta"), "ratings", "t.csv", corpus, models=["m", "g"], by="genre"
    )
    config["models"]["g"] = {"kind": "causal", "checkpoint": make_tiny_checkpoint("gpt2")}
    run_steps(config)
    scores = load_study("s", "ratings").dropna(subset="rho").groupby("model")["score"].agg(set)
    assert scores["g"] == {"probability", "surprisal", "total_surprisal", "fitted"}
    assert scores["m"] - scores["g"] == {"hidden_surprisal", "entropy_fall", "cohesion", "shift"}
    report = (work_dir / "results/studies/s/report.html").read_text()
    assert "No score correlates significantly with “&lt;b&gt;clear”" in report
    assert "no significant difference between “m” and “g”" in report


@pytest.mark.slow
@requires_real_data
@pytest.mark.parametrize(
    ("example", "table", "column"),
    [
        ("norms", "ratings", "partial_rho"),
        ("compounds", "ratings", "rho"),
        ("experiment", "tests", "p"),
    ],
)
def test_example_configs_run_on_unmodified_files(
    work_dir, make_tiny_checkpoint, example, table, column
):
    for path in (DATA_DIR / example).iterdir():
        (work_dir / path.name).symlink_to(path)
    config = yaml.safe_load((REPO_ROOT / f"docs/examples/{example}.yaml").read_text())
    for model in config["models"].values():
        architecture = "gpt2" if model["kind"] == "causal" else "roberta"
        model["checkpoint"] = make_tiny_checkpoint(architecture)
        model["allow_other_language"] = True
    for corpus in config["corpora"].values():
        corpus["sample"] = 120
    run_steps(config, until="analyse")
    for study in config["studies"]:
        assert load_study(study["name"], table)[column].notna().any()
