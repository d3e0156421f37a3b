"""The sentences on what limits a study's findings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from idiomscope.analyses.phrases.text import iter_count_caveats
from idiomscope.analyses.series.text import iter_series_caveats
from idiomscope.labels import CHANCE, CONFLICTING, UNLABELED
from idiomscope.rendering.narrative.published import compare_with_paper
from idiomscope.rendering.narrative.repetition import collect_model_sentences
from idiomscope.report.formatting import format_percent, quote_label
from idiomscope.report.hooks import load_model_text, load_study_text
from idiomscope.report.hypothesis_tests import (
    Comparison,
    Family,
    HypothesisTest,
    format_control_name,
)
from idiomscope.report.prose import format_code, format_count, format_list
from idiomscope.report.results import Results

_MIN_EXPRESSION_COUNT = 30
_MAX_SKIP_RATE_DIFFERENCE = 0.05  # between the labels' fractions of skipped rows
_MAX_LISTED_ENTRIES = 5
_MAX_LISTED_LABELS = 8
_UNTESTED_NOUNS = {
    CHANCE: ("chance match", "chance matches"),
    CONFLICTING: ("use with conflicting labels", "uses with conflicting labels"),
    UNLABELED: ("unlabelled use", "unlabelled uses"),
}


def collect_caveats(results: Results) -> list[str]:
    """Return the distinct caveats of a study, the most serious first."""
    sentences = [
        *_iter_label_caveats(results),
        *_iter_reproduction_caveats(results),
        *iter_series_caveats(results),
        *load_study_text(results).describe_caveats(results),
        *_iter_search_caveats(results),
        *_iter_corpus_caveats(results),
        *iter_count_caveats(results),
        *collect_model_sentences(results, results.models, partial(_iter_model_caveats, results)),
        *collect_model_sentences(
            results, results.study.models, partial(_iter_coverage_caveats, results)
        ),
        *_iter_hypothesis_test_caveats(results),
    ]
    return list(dict.fromkeys(sentences))


def format_label_counts(counts: Mapping[str, int]) -> str:
    """Return `1,200 “idiomatic” and 300 “literal”`."""
    items = (f"{count:,} {quote_label(label)}" for label, count in counts.items())
    return format_list(items, _MAX_LISTED_LABELS)


def format_untested_counts(counts: Mapping[str, int]) -> str:
    """Return `41 chance matches and 2 unlabelled uses`, for labels that enter no test."""
    return format_list(
        format_count(count, *_UNTESTED_NOUNS[label]) for label, count in counts.items()
    )


def _format_label_fractions(fractions: Mapping[str, float], unit: str) -> str:
    """Return `12% of “idiomatic” rows and 3.0% of “literal” rows`, for the unit `row`."""
    items = (
        f"{format_percent(fraction)} of {quote_label(label)} {unit}s"
        for label, fraction in fractions.items()
    )
    return format_list(items, _MAX_LISTED_LABELS)


def _format_controls(stored_names: set[str]) -> str:
    return format_list(sorted(map(format_control_name, stored_names)))


def _iter_label_caveats(results: Results) -> Iterator[str]:
    metadata = results.metadata
    predicted_counts = metadata["predicted"]
    if predicted_counts and not results.study.describes_prediction_errors:
        predicted_total = sum(predicted_counts.values())
        total = sum(metadata["uses"].values())
        if predicted_total == total:
            subject = "All the labels"
        else:
            subject = f"Of the {total:,} labels, {predicted_total:,}"
        caveat = (
            f"{subject} were predicted by a model ({format_label_counts(predicted_counts)})."
            " Comparisons between labels treat these predictions as correct."
        )
        if not results.corpora[results.study.corpus].corrections:
            caveat += (
                f" To correct them, review the concordance of a {format_code('usage')} study, and"
                f" name the saved file as the corpus's {format_code('corrections')}."
            )
        yield caveat
    if unmatched_count := metadata.get("unmatched_corrections"):
        yield (
            f"The corpus has no match for {format_count(unmatched_count, 'reviewed row')} of the"
            " corrections; see the table “Corrections without a match”."
        )
    if untested_counts := metadata["untested"]:
        yield f"The comparisons of labels exclude {format_untested_counts(untested_counts)}."


def _iter_reproduction_caveats(results: Results) -> Iterator[str]:
    comparison = compare_with_paper(results)
    if comparison and comparison.differences:
        yield "This is not an exact reproduction: the model or the data differ from the paper's."


def _iter_search_caveats(results: Results) -> Iterator[str]:
    corpus_name = results.study.corpus
    if results.corpora[corpus_name].expressions:
        yield "The uses were found by an automatic search, which misses some."
        if not results.study.describes_prediction_errors:
            yield (
                "It misses more literal uses than idiomatic ones, and accepts some chance matches."
                " Read a sample of the sentences."
            )
    if rejected_entries := results.corpus_metadata[corpus_name].get("refused"):
        count = format_count(len(rejected_entries), "entry", "entries")
        items = (f"{quote_label(entry)} ({reason})" for entry, reason in rejected_entries.items())
        if len(rejected_entries) <= _MAX_LISTED_ENTRIES:
            yield f"The search skipped {count} of the list: {format_list(items)}."
        else:
            reason_counts = Counter(rejected_entries.values()).most_common()
            reasons = "; ".join(f"{reason} ({count:,})" for reason, count in reason_counts)
            yield f"The search skipped {count} of the list, by reason: {reasons}."


def _iter_corpus_caveats(results: Results) -> Iterator[str]:
    metadata = results.corpus_metadata[results.study.corpus]
    if "by_expression" in results.tables:
        expression_count = results.tables["by_expression"]["expression"].nunique()
        if expression_count < _MIN_EXPRESSION_COUNT:
            yield (
                f"The study has only {format_count(expression_count, 'expression')}, so the"
                " findings may not generalise to others."
            )
    yield from metadata["notes"]
    if skipped_counts := metadata["set_aside"]:
        reasons = "; ".join(f"{reason} ({count:,})" for reason, count in skipped_counts.items())
        yield f"Skipped rows, by reason: {reasons}."
    if "losses" in results.tables:
        rates = _compute_skip_rates(results.tables["losses"], metadata["labels_read"])
        if rates and max(rates.values()) - min(rates.values()) > _MAX_SKIP_RATE_DIFFERENCE:
            yield (
                "Rows were skipped at different rates, which can bias the tests:"
                f" {_format_label_fractions(rates, 'row')}."
            )
    if unsampled_count := metadata["not_sampled"]:
        is_searched = results.corpora[results.study.corpus].expressions
        nouns = ("match", "matches") if is_searched else ("usable row", "usable rows")
        yield f"This is a random sample, which leaves out {format_count(unsampled_count, *nouns)}."
    if unlocated_count := metadata["not_located"]:
        yield (
            f"In {format_count(unlocated_count, 'sentence')} the expression was not located, so"
            " only the sentence as a whole is analysed."
        )


def _compute_skip_rates(losses: pd.DataFrame, usable_counts: Mapping[str, int]) -> dict[str, float]:
    """Return the fraction of each label's rows that the corpus reader skipped."""
    skipped_counts = losses.groupby("label")["set_aside"].sum()
    rates = {}
    for label, usable_count in usable_counts.items():
        skipped_count = skipped_counts.get(label, 0)
        rates[label] = skipped_count / (skipped_count + usable_count)
    return rates


def _iter_model_caveats(results: Results, name: str) -> Iterator[str]:
    yield from load_model_text(results, name).describe_caveats(results, name)


def _iter_coverage_caveats(results: Results, name: str) -> Iterator[str]:
    coverage = results.rows("coverage", model=name)
    if coverage.empty:
        return
    if coverage["unscored_percent"].any():
        rates = dict(zip(coverage["label"], coverage["unscored_percent"] / 100, strict=True))
        yield (
            f"Words that {name} could not score are excluded:"
            f" {_format_label_fractions(rates, 'word')}."
        )
    if windowed_count := coverage["windowed"].sum():
        yield (
            f"For {format_count(windowed_count, 'word')} the text was too long, so {name} saw"
            " only the part around the word."
        )


def _iter_hypothesis_test_caveats(results: Results) -> Iterator[str]:
    label_tests = results.find_tests(comparison=Comparison.LABELS)
    yield from _iter_within_expression_caveats(results, label_tests)
    yield from _iter_missing_control_caveats(results, label_tests)
    if without_level_count := results.metadata["without_level"]:
        yield (
            f"The effects by level exclude {format_count(without_level_count, 'use')} with no value"
            f" for {quote_label(results.study.by)}."
        )
    confounded_controls = {
        control
        for test in label_tests
        if test.family == Family.CONTROLLED and test.result
        for control in test.result.confounded
    }
    if confounded_controls:
        yield (
            f"Some or all estimates cannot control for {_format_controls(confounded_controls)},"
            " with which the label is completely confounded."
        )
    if skipped_count := sum(1 for test in results.tests if not test.result):
        yield (
            f"The data were insufficient for {format_count(skipped_count, 'test')}; the table"
            " “Tests and controls not run” gives the reasons."
        )


def _iter_within_expression_caveats(results: Results, tests: list[HypothesisTest]) -> Iterator[str]:
    """Yield a sentence if labels of expressions are compared, but never within expressions."""
    use_labels = set(results.metadata["uses"])
    within_tests = [test for test in tests if test.family == Family.WITHIN]
    compares_uses = any(test.result and test.against in use_labels for test in tests)
    if compares_uses and not any(test.result for test in within_tests):
        reason = within_tests[0].reason if within_tests else "no expression occurs in both groups"
        yield (
            f"The labels could not be compared within expressions, because {reason}. A difference"
            " may therefore be due to which expressions have each label."
        )


def _iter_missing_control_caveats(results: Results, tests: list[HypothesisTest]) -> Iterator[str]:
    """Yield one sentence for each group of models that lack the data for the same controls."""
    models_by_controls = defaultdict(list)
    for name in results.study.models:
        missing_controls = {
            control
            for test in tests
            if test.model == name and test.result
            for control in test.result.unknown
        }
        if missing_controls:
            models_by_controls[_format_controls(missing_controls)].append(name)
    for controls, names in models_by_controls.items():
        yield (
            f"For lack of data, some or all controlled estimates of {format_list(names)} do not"
            f" control for {controls}."
        )
