"""The report's sentences about an information-flow study."""

from collections.abc import Iterator
from dataclasses import replace

from idiomscope.analyses.narrative.label_contrasts import list_contrasts
from idiomscope.analyses.narrative.measures import SURPRISAL, Measure
from idiomscope.analyses.narrative.model_comparisons import (
    iter_model_pair_findings,
    iter_rating_findings,
)
from idiomscope.analyses.narrative.summaries import (
    build_contrast_answer,
    iter_contrast_findings,
    summarize_contrasts,
)
from idiomscope.report.answers import Answer, Finding
from idiomscope.report.formatting import capitalize_first, format_percent, quote_label
from idiomscope.report.hypothesis_tests import Family
from idiomscope.report.prose import (
    format_citation,
    format_code,
    format_count,
    format_list,
    format_narrative_citation,
)
from idiomscope.report.results import Results

_MEAN_SURPRISAL = replace(SURPRISAL, unit_suffix="per word")
_UID = Measure("uid", "UID", "bits²", "less uniform", "more uniform")


def describe_question(results: Results) -> str:
    """Return the question about the study's main contrast."""
    contrasts = list_contrasts(results, results.study.models[0], _MEAN_SURPRISAL, "sentence")
    if not contrasts:
        return "How does information flow through sentences with these expressions?"
    groups = f"{contrasts[0].group_phrase} and {contrasts[0].reference_phrase}"
    return f"Does information flow differently in {groups}?"


def answer(results: Results, model: str) -> Answer:
    """Return the main contrast in the surprisal and the UID of sentences."""
    contrasts = list_contrasts(results, model, _MEAN_SURPRISAL, "sentence")
    if not contrasts:
        advice = f"add labels, or name a corpus of ordinary text as {format_code('reference')}"
        return Answer(model, f"With one group there is nothing to compare: {advice}.")
    uid_contrasts = list_contrasts(results, model, _UID, "sentence")
    uid_summaries = [contrast.format_brief_summary() for contrast in uid_contrasts[:1]]
    return build_contrast_answer(contrasts, *uid_summaries)


def describe_findings(results: Results, model: str) -> Iterator[Finding | str]:
    """Yield the findings on the surprisal of sentences in full, and on the others in brief."""
    yield from iter_contrast_findings(list_contrasts(results, model, _MEAN_SURPRISAL, "sentence"))
    for measure, unit in (
        (_UID, "sentence"),
        (_MEAN_SURPRISAL, "construction"),
        (_UID, "construction"),
    ):
        heading = f"{capitalize_first(measure.name)} of {unit}s"
        yield from summarize_contrasts(heading, list_contrasts(results, model, measure, unit))
    yield from iter_rating_findings(results, model)


def describe_model_pair(results: Results, first_model: str, second_model: str) -> Iterator[str]:
    """Yield the comparison of two models' surprisal."""
    return iter_model_pair_findings(results, first_model, second_model)


def describe_caveats(results: Results) -> Iterator[str]:
    """Yield the percentage of the reference corpus's words that each model could not score."""
    for model in results.study.models:
        if "reference" not in results.score_metadata[model]:
            continue
        groups = results.rows("groups", model=model, level="sentence")
        is_reference = ~groups["label"].isin(results.metadata["labels"])
        unscored_percent = groups.loc[is_reference, "unknown_percent"]
        if unscored_percent.any():
            percentage = format_percent(unscored_percent.max() / 100)
            yield f"{model} could not score {percentage} of the reference's words."


def methods(results: Results) -> Iterator[str]:
    """Yield the descriptions of the reference, the constructions and the paper's tests."""
    study = results.study
    if study.reference:
        corpus_name = results.format_corpus_name(study.reference)
        for model in study.models:
            size = format_count(results.score_metadata[model]["reference"]["sentences"], "sentence")
            yield f"The reference for {model} was {size} of {corpus_name}."
    definition = "A construction ran from the first target word to the last"
    if study.constructions:
        expressions = format_list(map(quote_label, study.constructions))
        definition += f"; only those of {expressions} were used"
    yield f"{definition}."
    yield (
        "The surprisal of a sentence or construction was the mean over its scored words. Its local"
        f" UID{format_citation('philipp2023')} was minus the mean of the n − 1 squared differences"
        " in surprisal between neighbouring scored words."
    )
    if results.find_tests(family=Family.PAPER):
        yield (
            f"Following {format_narrative_citation('philipp2023')}, groups were compared with"
            " Welch's t and Cohen's d over words."
        )
