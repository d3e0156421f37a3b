"""The report's text for a detection study. `report.hooks.StudyTextPart` documents the hooks."""

from collections.abc import Iterator

from idiomscope.analyses.detection import (
    CHANCE_AUC,
    LABEL_SCORE,
    PROBABILITY_SCORE,
    PROBE_SCORE,
    UNDECIDED,
)
from idiomscope.analyses.detection.classification_text import (
    describe_classification_methods,
    iter_accuracy_comparisons,
    iter_classification_findings,
    summarize_classification,
)
from idiomscope.analyses.layers.text import (
    add_layer_summary,
    describe_layer_caveats,
    describe_layer_methods,
    iter_layer_findings,
)
from idiomscope.analyses.narrative.label_contrasts import list_contrasts
from idiomscope.analyses.narrative.model_comparisons import (
    iter_model_pair_findings,
    iter_rating_findings,
)
from idiomscope.analyses.narrative.summaries import iter_contrast_findings, iter_word_score_findings
from idiomscope.corpora.tabular.review_status import ReviewStatus
from idiomscope.labels import CHANCE, IDIOMATIC, LITERAL, UNLABELED
from idiomscope.report.answers import Answer, Axis, Estimate, Finding
from idiomscope.report.explorer import ExplorerTables
from idiomscope.report.formatting import capitalize_first, format_number, quote_label
from idiomscope.report.hypothesis_tests import Comparison, HypothesisTest
from idiomscope.report.prose import format_code, format_count, format_list
from idiomscope.report.results import Results

_AUC_AXIS = Axis("AUC", CHANCE_AUC, "wrong way", "right way")
_BASELINE_AUC_WARNING_THRESHOLD = 0.55
_REVERSAL_WARNING_THRESHOLD = 0.45  # a pooled AUC
# The scores that determine predicted labels, and their names in a plot.
_PREDICTION_SCORE_NAMES = {
    PROBE_SCORE: "probe",
    PROBABILITY_SCORE: "probabilities",
    LABEL_SCORE: "labels only",
}
_BEST_UNSUPERVISED_PHRASE = "the best score that needs no labels"


def describe_question(results: Results) -> str:
    if not results.find_tests(comparison=Comparison.CHANCE):
        return "Which uses are idiomatic, and which are literal?"
    return "Can the models tell idiomatic from literal uses of the same expression?"


def answer(results: Results, model: str) -> Answer:
    prediction_tests = _list_prediction_tests(results, model)
    unsupervised = _rank_unsupervised_tests(results, model)
    sentences = [_summarize_auc(results, test) for test in prediction_tests]
    if unsupervised:
        best = unsupervised[0]
        all_above_chance = all(
            _is_above_chance(results, test) for test in (*prediction_tests, best)
        )
        if len(prediction_tests) == 1 and all_above_chance:
            auc = format_number(_get_effect(best))
            sentences.append(f"So does {_format_subject(best)} (AUC {auc}).")
        else:
            sentences.append(_summarize_auc(results, best))
        if not results.is_significant(best.p_adjusted):
            sentences += _describe_other_significant_scores(results, unsupervised[1:])
    else:
        sentences += summarize_classification(results, model)
        if not prediction_tests:
            sentences.append(_explain_missing_tests(results, model))
    surprisal_tests = [test for test in unsupervised[1:] if test.measure == "surprisal"]
    plotted_tests = [*prediction_tests, *unsupervised[:1], *surprisal_tests]
    estimates = tuple(_make_estimate(results, test) for test in plotted_tests)
    return add_layer_summary(results, Answer(model, " ".join(sentences), estimates, _AUC_AXIS))


def describe_findings(results: Results, model: str) -> Iterator[Finding | str]:
    tests = _list_prediction_tests(results, model) + _rank_unsupervised_tests(results, model)[:1]
    if tests:
        points = [_describe_auc(results, test) for test in tests]
        yield Finding("Telling the uses apart, where chance is 0.50", points)
    has_probe = results.find_tests(model=model, comparison=Comparison.CHANCE, measure=PROBE_SCORE)
    lead = "Classifying each use with the probe" if has_probe else "Classifying each use"
    yield from iter_classification_findings(results, model, lead)
    yield from iter_layer_findings(results, model, _AUC_AXIS, "labels")
    yield from iter_contrast_findings(list_contrasts(results, model))
    yield from iter_word_score_findings(results, model)
    yield from iter_rating_findings(results, model)


def describe_model_pair(
    results: Results, first_model: str, second_model: str
) -> Iterator[Finding | str]:
    tests = results.find_tests(
        model=first_model, minus=second_model, comparison=Comparison.MODELS_AUC
    )
    if tests:
        points = [_describe_auc_difference(results, test) for test in tests]
        yield Finding("AUC within expressions, on the same uses", points)
    yield from iter_accuracy_comparisons(results, first_model, second_model)
    yield from iter_model_pair_findings(results, first_model, second_model)


def describe_caveats(results: Results) -> Iterator[str]:
    review_statuses = results.corpus_metadata[results.study.corpus].get("review_statuses", {})
    if review_statuses.get(ReviewStatus.PREDICTED):
        yield (
            "These figures describe the concordance's reviewed rows, which need not be a random"
            " sample. For the accuracy on the whole text, make that text the corpus, and name the"
            f" concordance as its {format_code('corrections')}."
        )
    for model in results.study.models:
        for score in (PROBABILITY_SCORE, LABEL_SCORE):
            for auc in results.rows("detection", model=model, score=score).get("auc_pooled", ()):
                if auc < _REVERSAL_WARNING_THRESHOLD:
                    yield (
                        f"The predictions of {quote_label(model)} are below chance (pooled AUC"
                        f" {format_number(auc)}). Check that its two labels are not reversed."
                    )
    if results.find_tests(comparison=Comparison.CHANCE, measure=LABEL_SCORE):
        yield (
            "Labels alone usually have a lower AUC than the probabilities behind them. Compare a"
            " model that gives only labels with the others by accuracy."
        )
    baseline_phrases = [
        f"the {row['score']} gives {format_number(row['auc_pooled'])}"
        for row in results.rows("detection").to_dict("records")
        if row["model"] not in results.study.models
        and row["auc_pooled"] > _BASELINE_AUC_WARNING_THRESHOLD
    ]
    if baseline_phrases:
        yield (
            "A pooled AUC overstates a score's performance: without reading the sentence,"
            f" {format_list(baseline_phrases)}."
        )
    if any(len(_rank_unsupervised_tests(results, model)) > 1 for model in results.study.models):
        yield "The best score was selected on these same uses, so its AUC is likely to be too high."
    yield from describe_layer_caveats(results)


def methods(results: Results) -> Iterator[str]:
    if _has_only_reviewed_labels(results):
        yield (
            "The models were evaluated on the random sample of reviewed matches, without any that"
            " were picked by hand."
        )
    tests = results.find_tests(comparison=Comparison.CHANCE)
    if tests:
        yield (
            "Each score was evaluated by the mean of its AUCs within the expressions that had both"
            " labels, with a t interval over expressions."
        )
    if any(test.measure == PROBE_SCORE for test in tests):
        yield (
            "The probe was an L2-regularised logistic regression on the scores and hidden states,"
            f" evaluated by {results.statistics.folds}-fold cross-validation over expressions, with"
            " its regularisation chosen inside the training folds. The variance of its AUC, and of"
            " its differences from other models, was doubled, since each fold's labels train the"
            " other folds' probes."
        )
    yield from describe_layer_methods(
        results, "the same logistic regression", "the labels were shuffled within each expression"
    )
    yield from describe_classification_methods(results)


def get_explorer_tables(results: Results) -> ExplorerTables:
    return ExplorerTables(predictions=results.tables.get("predictions"))


def _has_only_reviewed_labels(results: Results) -> bool:
    if not results.metadata.get("reviewed"):
        return False
    return results.corpus_metadata[results.study.corpus]["labels"].keys() <= {UNLABELED}


def _list_completed_tests(results: Results, model: str) -> list[HypothesisTest]:
    """Return the model's tests of an AUC against chance that have a result."""
    tests = results.find_tests(model=model, comparison=Comparison.CHANCE)
    return [test for test in tests if test.result]


def _list_prediction_tests(results: Results, model: str) -> list[HypothesisTest]:
    tests = _list_completed_tests(results, model)
    return [test for test in tests if test.measure in _PREDICTION_SCORE_NAMES]


def _rank_unsupervised_tests(results: Results, model: str) -> list[HypothesisTest]:
    """Return the tests of the scores that are not trained on labels, by descending AUC."""
    tests = _list_completed_tests(results, model)
    unsupervised = [test for test in tests if test.measure not in _PREDICTION_SCORE_NAMES]
    return sorted(unsupervised, key=_get_effect, reverse=True)


def _get_effect(test: HypothesisTest) -> float:
    assert test.result
    return test.result.effect


def _is_above_chance(results: Results, test: HypothesisTest) -> bool:
    return results.is_significant(test.p_adjusted) and _get_effect(test) >= CHANCE_AUC


def _make_estimate(results: Results, test: HypothesisTest) -> Estimate:
    assert test.result
    return Estimate(
        _format_score_name(test.measure),
        test.result.effect,
        test.result.ci_low,
        test.result.ci_high,
        is_significant=results.is_significant(test.p_adjusted),
    )


def _format_score_name(score: str) -> str:
    return _PREDICTION_SCORE_NAMES.get(score, score.replace("_", " "))


def _format_subject(test: HypothesisTest) -> str:
    """Return the phrase for the probe, a model that predicts labels, or the best other score."""
    if test.measure in _PREDICTION_SCORE_NAMES:
        return "the probe" if test.measure == PROBE_SCORE else "it"
    return f"{_format_score_name(test.measure)}, {_BEST_UNSUPERVISED_PHRASE}"


def _format_claim(results: Results, test: HypothesisTest) -> str:
    """Return a clause such as `The probe tells idiomatic from literal uses`."""
    subject = capitalize_first(_format_subject(test))
    if test.measure not in _PREDICTION_SCORE_NAMES:
        subject += ","
    if not results.is_significant(test.p_adjusted):
        return f"{subject} is not significantly different from chance"
    if _is_above_chance(results, test):
        return f"{subject} tells idiomatic from literal uses"
    if test.measure in _PREDICTION_SCORE_NAMES:
        return f"{subject} runs the wrong way, as if the two labels were reversed"
    return f"{subject} runs the wrong way, and is higher in literal than in idiomatic uses"


def _summarize_auc(results: Results, test: HypothesisTest) -> str:
    return f"{_format_claim(results, test)} (AUC {format_number(_get_effect(test))})."


def _describe_other_significant_scores(
    results: Results, tests: list[HypothesisTest]
) -> Iterator[str]:
    """Yield a sentence on those of `tests` that differ from chance, in either direction."""
    scores = [
        f"{_format_score_name(test.measure)} (AUC {format_number(_get_effect(test))})"
        for test in tests
        if results.is_significant(test.p_adjusted)
    ]
    if scores:
        yield f"But {format_list(scores)} {'is' if len(scores) == 1 else 'are'}."


def _explain_missing_tests(results: Results, model: str) -> str:
    """Return the answer of a model for which no AUC was tested."""
    if failed_tests := results.find_tests(model=model, comparison=Comparison.CHANCE, result=None):
        return f"No score could be tested within expressions: {failed_tests[0].reason}."
    if _has_only_reviewed_labels(results):
        return (
            "The random sample of reviewed matches lacks idiomatic or literal uses. Review more, in"
            f" the order of {format_code('review_rank')}."
        )
    confusion = results.rows("confusion", model=model)
    if confusion.empty:
        return "No use could be scored."
    labels = [label for label in (IDIOMATIC, LITERAL, CHANCE, UNDECIDED) if label in confusion]
    counts = format_list(
        f"{count:,} {quote_label(label)}"
        for label, count in confusion[labels].sum().items()
        if count
    )
    if len(results.rows("classification", model=model)):
        return "The corpus lacks idiomatic or literal uses, so there is no AUC."
    return f"The predicted labels are {counts}. The corpus has too few labels to check these."


def _describe_auc(results: Results, test: HypothesisTest) -> str:
    (row,) = results.rows("detection", model=test.model, score=test.measure).itertuples()
    return (
        f"{_format_claim(results, test)}: the mean AUC within"
        f" {format_count(row.expressions, 'expression')} is {format_number(_get_effect(test))}"
        f" ({results.format_ci_and_p(test)}), and the pooled AUC is"
        f" {format_number(row.auc_pooled)}."
    )


def _describe_auc_difference(results: Results, test: HypothesisTest) -> str:
    score = _format_score_name(test.measure)
    if test.measure in _PREDICTION_SCORE_NAMES:
        score = "their labels" if test.measure == LABEL_SCORE else "their predicted probabilities"
    if not test.result:
        return f"By {score}, the two could not be compared: {test.reason}."
    difference = test.result.effect
    if not results.is_significant(test.p_adjusted):
        return (
            f"By {score}, there is no significant difference: {test.model} minus {test.minus} is"
            f" {format_number(difference)} ({results.format_ci_and_p(test)})."
        )
    sign = -1 if difference < 0 else 1
    higher, lower = (test.minus, test.model) if difference < 0 else (test.model, test.minus)
    return (
        f"By {score}, the AUC of {higher} is {format_number(abs(difference))} above that of"
        f" {lower} ({results.format_ci_and_p(test, sign)})."
    )
