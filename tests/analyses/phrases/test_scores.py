"""Phrase frequency, PMI and total surprisal as scores and controls, recomputed from their parts."""

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats

from idiomscope.analyses.phrases.text import iter_count_methods
from idiomscope.analyses.predictability.frequency_figures import plot_surprisal_by_count
from idiomscope.figures.style import Style
from idiomscope.settings import Figures
from tests.support.narrative import StudyNarrative
from tests.support.reference_cr2 import compute_reference_cr2
from tests.support.synthetic_study import SyntheticStudy, generate_uses, get_row, hash_to_normal

PHRASE_CONTROLS = {"phrase frequency", "PMI"}
USES = generate_uses(expression_count=24, uses_per_expression=4)
# The number of times that each expression is written into the text.
COUNTS = pd.Series([0, 0, 1, 2, 5, 12, 30, 0] * 3, USES["expression"].unique())
TEXT = [
    f"We {expression} on day {day}." for expression, count in COUNTS.items() for day in range(count)
]
ZIPF = np.log10((COUNTS + 0.5) / sum(len(line.split()) for line in TEXT)) + 9


def plant_frequency_effect(uses, model):
    return 30 - 3 * uses["expression"].map(ZIPF)


@pytest.fixture(scope="module")
def narrative(tmp_path_factory):
    directory = tmp_path_factory.mktemp("frequency")
    return StudyNarrative(directory, USES, plant_frequency_effect, frequency_text=TEXT)


def fit_reference(narrative, predictor, controls, is_included=True):
    """Return the coefficient and p value of `predictor` from the textbook form of CR2."""
    pmi = narrative.results.tables["phrase_counts"].set_index("expression")["pmi"]
    words = narrative.words.assign(
        phrase_frequency=lambda words: words["expression"].map(ZIPF),
        pmi=lambda words: words["expression"].map(pmi),
        is_idiomatic=lambda words: words["label"] == "idiomatic",
        log_length=lambda words: np.log(words["sentence_length"]),
    )
    words = words[words["surprisal"].notna() & is_included]
    part = words[controls].assign(
        y=words["surprisal"], x=words[predictor].astype(float), cluster=words["expression"]
    )
    return compute_reference_cr2([part])


WORD_CONTROLS = ["frequency", "pieces", "pos", "log_length", "length"]


def test_planted_slope_is_recovered_with_clustered_errors(narrative):
    tests = narrative.tests_csv.query("comparison == 'phrase frequency'")
    assert len(tests) == 8
    is_attested = narrative.words["expression"].map(COUNTS) > 0
    for test in tests.itertuples():
        controls = [*WORD_CONTROLS, "is_idiomatic"] if "controlled" in test.family else []
        is_included = is_attested | (test.subset == "expressions")
        expected = fit_reference(narrative, test.group, controls, is_included)
        assert (test.effect, test.p) == pytest.approx((expected["effect"], expected["p"]))
        if test.group == "phrase_frequency":
            assert test.ci_low < -3 < test.ci_high < 0
    assert "less surprising for each tenfold increase" in narrative.answer_text
    assert narrative.answer_text.endswith("This holds with the controls.")


def test_no_slope_is_found_where_none_is_planted(tmp_path):
    narrative = StudyNarrative(tmp_path, USES, lambda uses, model: 8, frequency_text=TEXT)
    assert narrative.answer_text.endswith("does not predict surprisal significantly.")


def test_study_of_single_words_says_that_nothing_was_counted(tmp_path):
    uses = pd.DataFrame({"sentence": ["The [[cat]] slept.", "A [[dog]] barked."]})
    narrative = StudyNarrative(tmp_path, uses, frequency_text=TEXT)
    assert "No expression could be counted" in narrative.caveats
    assert "frequency" not in narrative.answer_text


def test_report_states_the_corpus_size_and_the_zero_counts(narrative):
    word_count = sum(len(line.split()) for line in TEXT)
    expected = (
        f"In the {word_count:,} words of “text”, 9 of 24 expressions (38%) had a count of zero."
    )
    assert expected in narrative.findings["m"]
    assert expected in narrative.caveats
    assert expected in " ".join(iter_count_methods(narrative.results))


def test_table_and_figure_of_count_bins_have_means_over_words(narrative):
    means = narrative.words.groupby(narrative.words["expression"].map(COUNTS))["surprisal"].mean()
    bins = narrative.results.tables["by_count"]
    assert list(bins["min_count"]) == [0, 1, 2, 5, 12, 30]
    assert list(bins["surprisal"]) == pytest.approx(list(means))
    expressions = narrative.results.tables["phrase_surprisal"]
    (axes,) = plot_surprisal_by_count(expressions, bins, Style(Figures(), [])).figure.axes
    (line,) = axes.lines
    assert line.get_xydata() == pytest.approx(np.column_stack([means.index + 0.5, means]))


def test_label_contrast_is_controlled_for_frequency_and_pmi(narrative):
    test = narrative.get_test_row("controlled")
    expected = fit_reference(narrative, "is_idiomatic", [*WORD_CONTROLS, "phrase_frequency", "pmi"])
    assert (test.effect, test.p) == pytest.approx((expected["effect"], expected["p"]))


def test_unsearchable_expression_leaves_only_the_overall_controlled_estimates(tmp_path):
    is_renamed = USES["expression"] == COUNTS.index[0]
    uses = USES.assign(expression=USES["expression"].mask(is_renamed, "of the"))
    baseline = SyntheticStudy(tmp_path / "without", uses)
    study = SyntheticStudy(tmp_path / "with", uses, frequency_text=TEXT)
    assert study["frequency_corpus"][["counted", "unsearchable"]].to_numpy().tolist() == [[23, 1]]
    expected, actual = (
        results["tests"].query("family.str.startswith('within') or family == 'uncontrolled'")
        for results in (baseline, study)
    )
    pd.testing.assert_frame_equal(actual.reset_index(drop=True), expected.reset_index(drop=True))
    result = study.get_hypothesis_test(family="controlled", comparison="labels").result
    dropped_count = study.words.query("expression == 'of the'")["surprisal"].count()
    assert result.note == f"rows dropped for missing phrase frequency: {dropped_count}"


@pytest.mark.parametrize("baseline", ["free-words", "word"])
def test_contrast_with_a_baseline_of_single_words_has_no_phrase_controls(tmp_path, baseline):
    uses = USES.drop(columns="pos").iloc[:40]
    if baseline == "word":
        nouns = uses["expression"].str.split().str[-1]
        sentences = [f"Look at the [[{noun}]] in room {row}." for row, noun in enumerate(nouns)]
        uses = pd.concat([uses, uses.assign(sentence=sentences, expression=nouns, label="word")])
    uses = uses.reset_index(drop=True)
    study = SyntheticStudy(tmp_path, uses, baseline=baseline, frequency_text=TEXT)
    result = study.get_hypothesis_test(family="controlled", group="all other labels").result
    assert PHRASE_CONTROLS.isdisjoint([*result.controls, *result.unknown])
    assert result.n == study.words["surprisal"].count()
    phrase_test = study.get_hypothesis_test(
        family="controlled", group="literal", against="idiomatic"
    )
    assert set(phrase_test.result.controls) >= PHRASE_CONTROLS


@pytest.mark.parametrize("analysis", ["detection", "information-flow", "usage"])
def test_every_analysis_controls_for_frequency_and_pmi(tmp_path, analysis):
    uses = USES.drop(columns="pos")
    models = ("g",)
    if analysis == "usage":
        is_inflected = hash_to_normal(uses["sentence"]) > 0
        sentences = uses["sentence"].str.replace(r"\[\[|\]\]", "", regex=True)
        inflected = uses["sentence"].str.replace(r"\[\[(\w+)(.*)\]\]", r"\1s\2", regex=True)
        uses["sentence"] = sentences.mask(is_inflected, inflected)
        models = ()
    study = SyntheticStudy(tmp_path, uses, analysis=analysis, models=models, frequency_text=TEXT)
    results = [test.result for test in study.tests if test.family == "controlled" and test.result]
    assert results
    assert all(set(result.controls) >= PHRASE_CONTROLS for result in results)


def run_ratings_study(directory, corpus=(), **settings):
    familiarity = USES["expression"].map(ZIPF) + hash_to_normal("rating" + USES["expression"])
    return SyntheticStudy(
        directory,
        USES.assign(familiarity=familiarity),
        plant_frequency_effect,
        corpus={"ratings": ["familiarity"], **dict(corpus)},
        analysis="ratings",
        **settings,
    )


def test_ratings_correlate_with_phrase_scores_which_do_not_enter_fitted(tmp_path):
    without_text = run_ratings_study(tmp_path / "without")
    study = run_ratings_study(tmp_path / "with", frequency_text=TEXT)
    pd.testing.assert_frame_equal(study["fitted"], without_text["fitted"])

    by_use = study.words.groupby(["occurrence", "expression"])
    uses = by_use[["surprisal", "frequency", "length", "familiarity"]].mean(skipna=False)
    uses["total_surprisal"] = uses["surprisal"] * by_use.size()
    assert uses["total_surprisal"].isna().any()
    assert list(study["uses"]["total_surprisal"]) == pytest.approx(
        list(uses["total_surprisal"]), nan_ok=True
    )
    pmi = study["phrase_counts"].set_index("expression")["pmi"]
    means = uses.groupby("expression").mean().assign(phrase_frequency=ZIPF, pmi=pmi).round(10)
    for score in ("total_surprisal", "phrase_frequency", "pmi"):
        row = get_row(study["ratings"], score=score, subset="expressions")
        controls = ["frequency", "length"]
        if score == "total_surprisal":
            controls += ["phrase_frequency", "pmi"]
        partial = pingouin.partial_corr(means, score, "familiarity", controls, method="spearman")
        assert row.rho == pytest.approx(stats.spearmanr(means[score], means["familiarity"])[0])
        assert row.partial_rho == pytest.approx(partial["r"].item())


@pytest.mark.parametrize(("target", "whole_lengths"), [("last", set()), ("content", {2})])
def test_total_surprisal_needs_every_word_of_the_expression(tmp_path, target, whole_lengths):
    uses = run_ratings_study(tmp_path, corpus={"target": target})["uses"]
    totals = uses.get("total_surprisal", pd.Series(np.nan, uses.index))
    assert set(uses.loc[totals.notna(), "length"]) == whole_lengths
