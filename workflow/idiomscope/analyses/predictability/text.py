"""The report's sentences about a predictability study."""

from collections.abc import Iterator
from dataclasses import replace

from idiomscope.analyses.labels import ALL_OTHER_LABELS
from idiomscope.analyses.narrative.label_contrasts import Contrast, list_contrasts
from idiomscope.analyses.narrative.measures import TOTAL_SURPRISAL, Measure
from idiomscope.analyses.narrative.model_comparisons import (
    iter_model_pair_findings,
    iter_rating_findings,
)
from idiomscope.analyses.narrative.summaries import (
    build_contrast_answer,
    iter_contrast_findings,
    iter_word_score_findings,
)
from idiomscope.analyses.predictability.frequency_text import (
    iter_frequency_findings,
    iter_frequency_methods,
    summarize_frequency_effect,
)
from idiomscope.analyses.schemas import TOP1_ACCURACY_MEASURE
from idiomscope.report.answers import Answer, Finding
from idiomscope.report.formatting import format_number, format_percent, is_number, quote_label
from idiomscope.report.hypothesis_tests import Family
from idiomscope.report.prose import format_code, format_list, format_narrative_citation
from idiomscope.report.results import Results

_TOP1_ACCURACY = Measure(
    key=TOP1_ACCURACY_MEASURE,
    name="top-1 accuracy",
    unit="percentage points",
    lower_label="lower in top-1 accuracy",
    higher_label="higher in top-1 accuracy",
    scale_factor=100,
    decimals=1,
)
_MAX_LISTED_LABELS = 3


def describe_question(results: Results) -> str:
    """Return the question about the study's main contrast."""
    contrasts = list_contrasts(results, results.study.models[0])
    if not contrasts:
        return "How easy are the target words to predict?"
    contrast = contrasts[0]
    group = contrast.group_phrase
    if contrast.uncontrolled_test.group == ALL_OTHER_LABELS:
        labels = map(quote_label, contrast.list_pooled_labels())
        group = f"{format_list(labels, _MAX_LISTED_LABELS)} words"
    return f"Are {group} easier or harder to predict than {contrast.reference_phrase}?"


def answer(results: Results, model: str) -> Answer:
    """Return the answer about the labels, followed by any effect of phrase frequency."""
    label_answer = _build_label_answer(results, model)
    sentences = [label_answer.line, *summarize_frequency_effect(results, model)]
    return replace(label_answer, line=" ".join(sentences))


def _build_label_answer(results: Results, model: str) -> Answer:
    """Return the main contrast in each measure or, with one group, its means and advice."""
    contrasts = list_contrasts(results, model)
    if not contrasts:
        return _build_single_group_answer(results, model)
    main_test = contrasts[0].uncontrolled_test
    if not main_test.result:
        return build_contrast_answer(contrasts)
    sentences = []
    for contrast in list_contrasts(results, model, TOTAL_SURPRISAL, "use"):
        test = contrast.uncontrolled_test
        if (test.group, test.against) == (main_test.group, main_test.against):
            sentences.append(f"The phrases differ in length. {contrast.format_brief_summary()}")
    for contrast in list_contrasts(results, model, _TOP1_ACCURACY):
        values = " against ".join(_format_accuracies(contrast))
        sentences.append(contrast.format_brief_summary(values))
    return build_contrast_answer(contrasts, *sentences)


def _build_single_group_answer(results: Results, model: str) -> Answer:
    advice = "add labels"
    can_score_free_words = (
        "all" in results.models[model].scopes
        and not results.corpus_metadata[results.study.corpus]["citation_only"]
    )
    if can_score_free_words and not results.study.uses_free_words:
        advice += f", or set {format_code('baseline: free-words')}"
    line = f"With one group there is nothing to compare: {advice}."
    rows = results.rows("summary", model=model, subset="all").dropna(subset="mean_surprisal")
    for row in rows[rows["label"].isin(results.metadata["tested"])].to_dict("records"):
        means = f"Mean surprisal is {format_number(row['mean_surprisal'])} bits"
        if is_number(row["rank1_percent"]):
            means += f", and top-1 accuracy is {format_percent(row['rank1_percent'] / 100)}"
        line = f"{means}. {line}"
    return Answer(model, line)


def _format_accuracies(contrast: Contrast) -> list[str]:
    """Return the top-1 accuracy of each of the two groups that has one."""
    test = contrast.uncontrolled_test
    accuracies = contrast.results.rows("rank1", model=test.model).set_index("label")["all"]
    percentages = accuracies.reindex([test.group, test.against]).dropna()
    return [format_percent(percentage / 100) for percentage in percentages]


def describe_findings(results: Results, model: str) -> Iterator[Finding | str]:
    """Yield the findings on surprisal, top-1 accuracy, other word scores, frequency and ratings."""
    yield from iter_contrast_findings(list_contrasts(results, model))
    yield from iter_contrast_findings(list_contrasts(results, model, _TOP1_ACCURACY))
    yield from iter_word_score_findings(results, model)
    yield from iter_frequency_findings(results, model)
    yield from iter_rating_findings(results, model)


def describe_model_pair(results: Results, first_model: str, second_model: str) -> Iterator[str]:
    """Yield the comparison of two models' surprisal."""
    return iter_model_pair_findings(results, first_model, second_model)


def methods(results: Results) -> Iterator[str]:
    """Yield the definition of top-1 accuracy, and the paper's tests if they were run."""
    if results.tables["summary"]["rank1_percent"].notna().any():
        yield (
            "Top-1 accuracy was the proportion of words whose tokens were all the model's first"
            " prediction."
        )
    yield from iter_frequency_methods(results)
    if results.find_tests(family=Family.PAPER):
        yield (
            f"Following {format_narrative_citation('liu2024')}, groups were compared with"
            " Kruskal-Wallis tests, Spearman's ρ and χ² tests without Yates's correction, which"
            " treat words as independent."
        )
