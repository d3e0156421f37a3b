"""The report's sentences agree with tests.csv, in synthetic studies with known effects."""

import re

import numpy as np
import pandas as pd
import pytest

from idiomscope.analyses.detection import text as detection_text
from idiomscope.report.formatting import format_number
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.report.results import Results
from idiomscope.settings import Statistics
from idiomscope.statistics.results import HypothesisTestResult
from tests.support.narrative import StudyNarrative, normalize_text
from tests.support.synthetic_study import MODELS, generate_uses

pytestmark = pytest.mark.slow


def make_idiomatic_effect(bits):
    """Return an `effect_fn` that makes idiomatic words more surprising by `bits`."""
    return lambda rows, model: 8 + bits * (rows["label"] == "idiomatic")


def generate_confounded_study(directory, rows, *, covariate_shift, direct_bits, covariate_bits):
    """Return a study in which the label shifts a covariate, and both affect surprisal."""
    is_idiomatic = rows["label"] == "idiomatic"
    rows = rows.assign(plausibility=rows["plausibility"] + covariate_shift * is_idiomatic)
    bits = 9 + direct_bits * is_idiomatic + covariate_bits * rows["plausibility"]
    return StudyNarrative(directory, rows, lambda *_: bits, covariates=["plausibility"])


@pytest.fixture(scope="module")
def rows():
    return generate_uses(expression_count=24, uses_per_expression=12)


@pytest.mark.parametrize(("bits", "direction"), [(3, "more"), (-3, "less")])
def test_effect_has_direction_size_and_intervals(tmp_path, rows, bits, direction):
    narrative = StudyNarrative(tmp_path, rows, make_idiomatic_effect(bits))
    effect = narrative.get_test_row().effect
    assert np.sign(effect) == np.sign(bits)
    assert narrative.summary.question == (
        "Are “idiomatic” words easier or harder to predict than “literal” words?"
    )
    assert narrative.answer_text.startswith(
        f"“idiomatic” words are {abs(effect):.2f} bits {direction} surprising than “literal”"
        " words. The difference holds with the controls and within expressions."
    )
    families = "uncontrolled", "controlled", "within expression", "within expression, controlled"
    for family, estimate in zip(families, narrative.answer.estimates, strict=True):
        row = narrative.get_test_row(family)
        expected = row.effect, row.ci_low, row.ci_high
        assert (estimate.value, estimate.low, estimate.high) == pytest.approx(expected)
        low, high = sorted(map(abs, (row.ci_low, row.ci_high)))
        assert (
            f"“idiomatic” words are {abs(row.effect):.2f} bits {direction} surprising than"
            f" “literal” words (95% CI {low:.2f} to {high:.2f}, corrected p < 0.001;"
            f" {row.n:,.0f} words)."
        ) in narrative.findings["m"]
    assert not re.search(r"(?i)\bthey\b", narrative.answer_text + narrative.findings["m"])


def test_null_result_has_no_direction_and_is_not_significant(tmp_path, rows):
    narrative = StudyNarrative(tmp_path, rows, make_idiomatic_effect(0))
    surprisal_test = narrative.get_test_row()
    assert surprisal_test.p_adjusted > 0.05
    assert narrative.answer_text.startswith(
        "There is no significant difference in surprisal between “idiomatic” words and “literal”"
        f" words ({normalize_text(format_number(surprisal_test.effect))} bits), even with the"
        " controls or within expressions."
    )
    assert not any(estimate.is_significant for estimate in narrative.answer.estimates)

    accuracies = narrative.results.tables["rank1"].set_index("label")["all"]
    accuracy_test = narrative.get_test_row(measure="R1")
    assert accuracy_test.p_adjusted > 0.05
    difference = normalize_text(format_number(100 * accuracy_test.effect, 1))
    assert (
        f"Top-1 accuracy does not differ significantly ({accuracies['idiomatic']:.0f}% against"
        f" {accuracies['literal']:.0f}%)"
    ) in narrative.answer_text
    assert f"is not significant ({difference} percentage points" in narrative.findings["m"]


@pytest.mark.parametrize(
    ("direct_bits", "covariate_bits", "expected_ending"),
    [
        (0, 1, "but is not significant with the controls"),
        (-3, 2, "but reverses with the controls"),
    ],
)
def test_confounded_effect_vanishes_or_reverses_with_controls(
    tmp_path, rows, direct_bits, covariate_bits, expected_ending
):
    narrative = generate_confounded_study(
        tmp_path, rows, covariate_shift=3, direct_bits=direct_bits, covariate_bits=covariate_bits
    )
    controlled_test = narrative.get_test_row("controlled")
    is_reversed = direct_bits < 0
    assert (controlled_test.p_adjusted < 0.05) == is_reversed
    assert (controlled_test.ci_high < 0) == is_reversed
    assert narrative.answer_text.startswith(
        f"“idiomatic” words are {narrative.get_test_row().effect:.2f} bits more surprising than"
        f" “literal” words. The difference holds within expressions without controls,"
        f" {expected_ending} (overall or within expressions)."
    )


def test_effect_only_with_controls_has_its_own_direction(tmp_path, rows):
    narrative = generate_confounded_study(
        tmp_path, rows, covariate_shift=2, direct_bits=-2, covariate_bits=1
    )
    assert narrative.answer_text.startswith("Overall without controls, there is no significant")
    assert (
        "But with the controls (overall or within expressions), “idiomatic” words are less"
        " surprising."
    ) in narrative.answer_text


def test_untestable_result_has_reason_and_no_plot(tmp_path):
    rows = generate_uses(expression_count=2, uses_per_expression=30)
    narrative = StudyNarrative(tmp_path, rows, make_idiomatic_effect(2))
    assert narrative.get_test_row().note == "not tested: a group has fewer than 3 expressions"
    assert narrative.answer_text == (
        "The surprisal of “idiomatic” words and “literal” words could not be compared: a group has"
        " fewer than 3 expressions."
    )
    assert narrative.answer.estimates == ()


def test_estimate_within_expressions_counts_only_their_words(tmp_path, rows):
    keeps_label = rows["expression"].isin(rows["expression"].unique()[:8])
    rows = rows.assign(label=rows["label"].where(keeps_label, "idiomatic"))
    narrative = StudyNarrative(tmp_path, rows, make_idiomatic_effect(2))
    words = narrative.words.dropna(subset="surprisal")
    compared_words = words[words.groupby("expression")["label"].transform("nunique") == 2]
    expression_count = compared_words["expression"].nunique()
    assert len(compared_words) < len(words) / 2
    expected_pattern = (
        rf"Within the {expression_count} expressions [^;]*; {len(compared_words)} words\)"
    )
    assert re.search(expected_pattern, narrative.findings["m"])


def test_pooled_answer_mentions_opposite_effects(tmp_path):
    rows = generate_uses(labels=("literal", "a", "b"), expression_count=24, uses_per_expression=15)
    bits = 9 + rows["label"].map({"literal": 0, "a": 2, "b": -2})
    narrative = StudyNarrative(tmp_path, rows, lambda *_: bits)
    assert "The pooled labels differ in direction." in narrative.answer_text
    assert "“a” and “b” words" in narrative.answer_text
    contrasts = ("a", "literal", "more"), ("b", "literal", "less"), ("b", "a", "less")
    for group, against, direction in contrasts:
        size = abs(narrative.get_test_row(group=group, against=against).effect)
        assert (
            f"“{group}” words are {size:.2f} bits {direction} surprising than “{against}” words"
        ) in narrative.findings["m"]


def test_levels_have_effects_and_tests_of_their_differences(tmp_path, rows):
    bits = 8 + 3 * ((rows["label"] == "idiomatic") & (rows["genre"] == "news"))
    narrative = StudyNarrative(tmp_path, rows, lambda *_: bits, by="genre")
    news_effect = narrative.get_test_row(comparison="labels within a level", level="news").effect
    assert "The effect depends on “genre”." in narrative.answer_text
    findings = narrative.findings["m"]
    assert f"In “news”, “idiomatic” words are {news_effect:.2f} bits more" in findings
    assert "In “blog”, there is no significant difference in surprisal" in findings
    assert "The effect differs between “news” and “blog”" in findings
    assert "does not differ significantly between “prose” and “blog”" in findings


def test_surprisal_is_compared_only_between_models_on_one_scale(tmp_path, rows):
    models = {"m": MODELS["m"], "n": MODELS["m"], "g": MODELS["g"]}
    narrative = StudyNarrative(
        tmp_path, rows, lambda rows, model: 8 if model == "m" else 11, models=models
    )
    test = narrative.get_test_row(
        "models", model="m minus n", comparison="models on the same words"
    )
    expected = f"are {-test.effect:.2f} bits less surprising to m than to n"
    assert expected in narrative.findings["m and n"]
    assert {test.minus for test in narrative.results.tests} == {None, "n"}
    assert "not on one scale" in narrative.findings["m and g"]
    assert not re.search(r"\d", narrative.findings["m and g"])
    axes = {answer.model: answer.axis for answer in narrative.summary.answers}
    assert axes["m"] == axes["n"] != axes["g"]


def test_caveats_mention_predicted_labels_and_chance_matches(tmp_path, rows):
    predicted_labels = np.where(np.arange(len(rows)) % 12 == 0, "chance", rows["label"])

    def build_predictions(corpus):
        uses = corpus.occurrences[["occurrence"]]
        return uses.assign(predicted=predicted_labels, p_idiomatic=0.5)

    narrative = StudyNarrative(
        tmp_path,
        rows.drop(columns="label"),
        lambda *_: 8 + 2 * (predicted_labels == "idiomatic"),
        corpus={"label_with": "usage"},
        predictions=build_predictions,
    )
    assert narrative.answer_text.endswith("The labels are a model's predictions.")
    assert "All the labels were predicted by a model (" in narrative.caveats
    assert "comparisons of labels exclude 24 chance matches" in narrative.caveats


def test_single_label_predictability_advises_setting_that_works(tmp_path, rows):
    rows = rows.assign(label="idiomatic")
    (advice,) = re.findall("`([^`]+)`", StudyNarrative(tmp_path / "before", rows).answer_text)
    key, value = advice.split(": ")
    narrative = StudyNarrative(tmp_path / "after", rows, make_idiomatic_effect(0), **{key: value})
    effect = narrative.get_test_row().effect
    assert f"are {effect:.2f} bits more surprising than free words" in narrative.answer_text


def test_single_label_information_flow_advises_reference(tmp_path, rows):
    rows = rows.assign(label="idiomatic")
    narrative = StudyNarrative(tmp_path, rows, analysis="information-flow")
    assert re.findall("`([^`]+)`", narrative.answer_text) == ["reference"]


def test_information_flow_answer_compares_sentences(tmp_path, rows):
    narrative = StudyNarrative(
        tmp_path, rows, make_idiomatic_effect(5), analysis="information-flow"
    )
    surprisal_effect = narrative.get_test_row(subset="sentence").effect
    uid_effect = narrative.get_test_row(subset="sentence", measure="uid").effect
    assert uid_effect < 0
    assert narrative.answer_text.startswith(
        f"“idiomatic” sentences are {surprisal_effect:.2f} bits per word more surprising"
    )
    assert (
        f"In UID, “idiomatic” sentences are {-uid_effect:.2f} bits² less" in narrative.answer_text
    )
    assert f"are {-uid_effect:.2f} bits² less uniform than “literal”" in narrative.findings["m"]


@pytest.mark.parametrize(
    ("bits", "expression_count", "expected_claim"),
    [
        (2, 24, "Surprisal, the best score that needs no labels, tells idiomatic from literal"),
        (-2, 24, "Probability, the best score that needs no labels, tells idiomatic from literal"),
        (0, 24, "is not significantly different from chance"),
        (2, 2, "No score could be tested within expressions"),
    ],
)
def test_detection_answer_gives_auc_within_expressions(
    tmp_path, bits, expression_count, expected_claim
):
    narrative = StudyNarrative(
        tmp_path,
        generate_uses(expression_count=expression_count, uses_per_expression=12),
        make_idiomatic_effect(bits),
        analysis="detection",
        models={"m": {"kind": "topic", "train": "c"}},
    )
    assert expected_claim in narrative.answer_text
    aucs = narrative.tests_csv.query("family == 'detection'")["effect"].dropna()
    expected = [f"{auc:.2f}" for auc in aucs.nlargest(1)]
    assert re.findall(r"AUC ([\d.]+\d)", narrative.answer_text) == expected


@pytest.mark.parametrize(
    ("auc", "expected_verdict"), [(0.9, "tells idiomatic"), (0.1, "runs the wrong way")]
)
def test_classifier_answer_separates_seen_and_unseen_expressions(auc, expected_verdict):
    result = HypothesisTestResult(
        20, 5.0, 0.0001, "AUC within", auc, ci_low=auc - 0.05, ci_high=auc + 0.05
    )
    test = HypothesisTest(
        family=Family.DETECTION,
        comparison=Comparison.CHANCE,
        measure="p_idiomatic",
        test="t",
        model="k",
        result=result,
        p_adjusted=0.0001,
    )
    classification = pd.DataFrame(
        {"model": "k", "subset": ["all", "unseen", "seen"], "macro_f1": [0.85, 0.71, 0.93]}
    ).assign(accuracy_idiomatic=0.9, accuracy_literal=0.8, undecided=0)
    results = Results(None, Statistics(), {"classification": classification}, {}, tests=[test])
    answer_text = detection_text.answer(results, "k").line
    assert answer_text.startswith(f"It {expected_verdict}")
    assert answer_text.endswith(
        f"(AUC {auc:.2f}). Macro-F1 is 0.71 on unseen expressions and 0.93 on seen expressions."
        " It is right on 90% of idiomatic and 80% of literal uses."
    )


def generate_matched_items(control_phrase):
    """Return 12 items, each with an idiom of two words and a control, in three sentences each."""
    return pd.DataFrame(
        {
            "sentence": f"Item{item} {frame} [[{phrase}]].",
            "expression": f"item {item}",
            "label": label,
        }
        for item in range(12)
        for frame in ("will", "may", "must")
        for label, phrase in (("idiomatic", "cut corners"), ("literal", control_phrase))
    )


def test_phrases_of_unequal_length_are_compared_per_word_and_in_total(tmp_path):
    narrative = StudyNarrative(
        tmp_path, generate_matched_items("cut the old rope"), make_idiomatic_effect(2)
    )
    by_use = narrative.words.groupby(["label", "occurrence"])["surprisal"]
    totals = by_use.agg(lambda bits: sum(bits.tolist())).dropna()
    assert len(totals) < by_use.ngroups  # some uses have an unscored word
    expected = totals["idiomatic"].mean() - totals["literal"].mean()
    test = narrative.get_test_row(measure="total surprisal")
    assert (test.effect, test.n) == pytest.approx((expected, len(totals)))
    assert f"{narrative.get_test_row().effect:.2f} bits more surprising" in narrative.answer_text
    assert (
        f"The phrases differ in length. In total surprisal, “idiomatic” uses are {-expected:.2f}"
        " bits less surprising."
    ) in narrative.answer_text


def test_phrases_of_equal_length_have_no_totals(tmp_path):
    narrative = StudyNarrative(tmp_path, generate_matched_items("cut rope"))
    assert set(narrative.tests_csv["measure"]) == {"surprisal", "R1"}


@pytest.mark.parametrize("analysis", ["predictability", "information-flow", "detection"])
def test_inapplicable_tests_are_neither_attempted_nor_counted(tmp_path, rows, analysis):
    # Every target is a single noun. In detection, an expression must have both labels.
    if analysis != "detection":
        rows = rows.assign(label=np.where(rows.index < len(rows) / 2, "idiomatic", "literal"))
    states = np.random.default_rng(0).normal(size=(len(rows), 2)).astype(np.float32)
    use_scores = pd.DataFrame({"occurrence": rows.index, "state": list(states)})
    use_scores["hidden_surprisal"] = states[:, 0]
    narrative = StudyNarrative(
        tmp_path,
        rows,
        corpus={"target": "last"},
        roles={"expression": use_scores},
        analysis=analysis,
    )
    assert all(test.result for test in narrative.results.tests)
    assert "paper" not in set(narrative.tests_csv["family"])
    assert "insufficient" not in narrative.caveats
    assert ("no expression occurs in both groups" in narrative.caveats) == (analysis != "detection")
    assert narrative.summary.question.endswith("(Target: the last word of each expression.)")
