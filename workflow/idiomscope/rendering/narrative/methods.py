"""The methods section, which states what this run did."""

from collections import Counter
from collections.abc import Iterator

from idiomscope import __version__
from idiomscope.analyses.phrases.text import iter_count_methods
from idiomscope.analyses.series.text import iter_series_methods
from idiomscope.corpora.uses import LISTED_MATCH, MARKED_MATCH, NOT_LOCATED_MATCH
from idiomscope.labels import CHANCE, UNLABELED
from idiomscope.matching.candidates import EXACT_MATCH
from idiomscope.rendering.narrative.caveats import format_label_counts, format_untested_counts
from idiomscope.rendering.narrative.repetition import collect_model_sentences
from idiomscope.rendering.narrative.settings import (
    describe_selection,
    describe_settings,
)
from idiomscope.report.formatting import quote_label
from idiomscope.report.hooks import load_model_text, load_study_text
from idiomscope.report.hypothesis_tests import (
    EFFECT_FAMILIES,
    TOTAL_SURPRISAL_MEASURE,
    Comparison,
    Family,
    HypothesisTest,
    format_control_name,
)
from idiomscope.report.prose import (
    format_citation,
    format_count,
    format_list,
    format_narrative_citation,
)
from idiomscope.report.results import Results

_CORRECTION_DESCRIPTIONS = {
    "holm": f"the method of {format_narrative_citation('holm1979')}",
    "fdr_bh": f"controlling the false discovery rate{format_citation('benjamini1995')}",
}
_CONTROL_DESCRIPTIONS = {
    "word frequency": f"word frequency on the Zipf scale{format_citation('speer2022')}"
}
# Values of the `match` column. Any other is a list of variations, joined by +.
_UNSEARCHED_MATCH_TYPES = (MARKED_MATCH, LISTED_MATCH, NOT_LOCATED_MATCH)


def build_methods_paragraphs(results: Results) -> list[str]:
    """Return the paragraphs on the data, any models, the tests and the settings."""
    data_sentences = [
        *_describe_corpus(results),
        *describe_selection(results),
        *_describe_excluded_rows(results),
        *_describe_matches(results),
        *_describe_labels(results),
        *iter_count_methods(results),
    ]
    model_sentences = collect_model_sentences(
        results, results.models, lambda name: load_model_text(results, name).methods(results, name)
    )
    test_sentences = [
        *load_study_text(results).methods(results),
        *_describe_regressions(results),
        *iter_series_methods(results),
        *_describe_correction(results),
        f"The analysis ran in idiomscope {__version__}{format_citation('idiomscope')}.",
    ]
    paragraphs = data_sentences, model_sentences, test_sentences, list(describe_settings(results))
    return [" ".join(dict.fromkeys(sentences)) for sentences in paragraphs if sentences]


def list_applied_controls(results: Results) -> list[str]:
    """Return the displayed names of the controls that at least one estimated effect includes."""
    controls = (
        format_control_name(control)
        for test in _list_effect_tests(results)
        if test.result
        for control in test.result.controls
    )
    return list(dict.fromkeys(controls))


def _list_effect_tests(results: Results) -> list[HypothesisTest]:
    return [test for test in results.tests if test.family in EFFECT_FAMILIES]


def _format_match_count(results: Results, count: int) -> str:
    """Return `12 uses` or, if the count may include chance matches, `12 matches`."""
    if results.corpora[results.study.corpus].expressions or CHANCE in results.metadata["uses"]:
        return format_count(count, "match", "matches")
    return format_count(count, "use")


def _describe_corpus(results: Results) -> Iterator[str]:
    name = results.study.corpus
    metadata = results.corpus_metadata[name]
    cited_name = results.format_corpus_name(name)
    sentences = format_count(metadata["sentences"], "sentence")
    if results.corpora[name].expressions:
        match_count = metadata["occurrences"] + metadata["not_sampled"]
        result = format_count(match_count, "match", "matches")
        if metadata["not_sampled"]:
            result += f", of which we analysed {metadata['occurrences']:,}"
        yield (
            f"We searched {format_count(metadata['searched_sentences'], 'sentence')}"
            f" ({format_count(metadata['searched_words'], 'word')}) of the corpus {cited_name} for"
            f" {format_count(len(metadata['listed']), 'expression')}, and found"
            f" {result} in {sentences}."
        )
        if list_datasets := metadata.get("list_datasets"):
            sources = format_list(
                quote_label(dataset) + format_citation(*filter(None, [attribution.get("citation")]))
                for dataset, attribution in list_datasets.items()
            )
            yield f"The list of expressions was adapted from {sources}."
        return
    label_counts = results.metadata["uses"]
    uses = _format_match_count(results, metadata["occurrences"])
    if set(label_counts) != {UNLABELED}:
        uses += f" ({format_label_counts(label_counts)})"
    yield f"We analysed {uses} in {sentences} of the corpus {cited_name}."


def _describe_excluded_rows(results: Results) -> Iterator[str]:
    corpus = results.corpora[results.study.corpus]
    metadata = results.corpus_metadata[results.study.corpus]
    if metadata["not_sampled"]:
        if isinstance(corpus.sample, dict):
            design = (
                f"of at most {format_label_counts(corpus.sample)} uses, with all uses of any other"
                " label"
            )
        elif len(metadata["labels_read"]) > 1:
            design = "stratified by label"
        else:
            design = "drawn without replacement"
        yield f"The data were a random sample {design} (seed {corpus.seed})."
    if skipped_count := sum(metadata["set_aside"].values()):
        yield f"We skipped {format_count(skipped_count, 'row')}."


def _describe_matches(results: Results) -> Iterator[str]:
    if results.corpus_metadata[results.study.corpus].get("citation_only"):
        yield "Each citation form was scored alone, with no context."
        return
    if "matches" not in results.tables:
        return
    matches = results.tables["matches"]
    # A use with several variations counts once for each.
    use_counts: Counter[str] = Counter()
    for match, use_count in zip(matches["match"], matches["uses"], strict=True):
        use_counts.update(dict.fromkeys(match.split("+"), use_count))
    unsearched_count = sum(use_counts.pop(match_type, 0) for match_type in _UNSEARCHED_MATCH_TYPES)
    if not use_counts:
        return
    located_uses = _format_match_count(results, matches["uses"].sum() - unsearched_count)
    exact_count = use_counts.pop(EXACT_MATCH, 0)
    yield (
        f"The expression's words were located automatically in {located_uses},"
        f" of which {exact_count:,} had the citation form."
    )
    if use_counts:
        variations = (f"{count:,} {quote_label(name)}" for name, count in use_counts.most_common())
        yield f"The others had one or more variations: {format_list(variations)}."


def _describe_labels(results: Results) -> Iterator[str]:
    if reviewed_counts := results.metadata.get("reviewed"):
        matches = format_count(sum(reviewed_counts.values()), "match", "matches")
        yield f"The labels of {matches} were reviewed ({format_label_counts(reviewed_counts)})."
    if predicted_counts := results.metadata["predicted"]:
        yield (
            f"The model {quote_label(results.labeler_name)} predicted the labels that were"
            f" missing: {format_label_counts(predicted_counts)}."
        )
    if untested_counts := results.metadata["untested"]:
        yield f"The comparisons of labels excluded {format_untested_counts(untested_counts)}."
    if results.study.uses_free_words:
        yield "Words outside any annotated expression served as the baseline."


def _describe_regressions(results: Results) -> Iterator[str]:
    completed_tests = [test for test in _list_effect_tests(results) if test.result]
    # Only a study of word scores has `coverage`. Any other analysis describes its own estimates.
    if not completed_tests or "coverage" not in results.tables:
        return
    yield (
        "Effects were estimated by linear regression, with standard errors clustered by expression"
        " or, for words outside any, by sentence, and corrected by"
        f" CR2{format_citation('bell2002', 'imbens2016')}."
    )
    if controls := list_applied_controls(results):
        descriptions = (_CONTROL_DESCRIPTIONS.get(control, control) for control in controls)
        yield f"The controls, wherever they could be applied, were {format_list(descriptions)}."
    if any(test.family == Family.WITHIN for test in completed_tests):
        yield (
            "Expressions that had both labels were also compared with a fixed effect for each"
            " expression, without the controls and with them."
        )
    if any(test.measure == TOTAL_SURPRISAL_MEASURE for test in completed_tests):
        yield (
            "Where the groups differed in length, surprisal was also summed over the target words"
            " of each fully scored use. That sum was not controlled for expression length or part"
            " of speech."
        )
    if any(test.comparison == Comparison.IN_LEVEL for test in completed_tests):
        yield (
            f"Each effect was estimated again in each level of {quote_label(results.study.by)}, and"
            " the levels' effects were compared."
        )
    if any(test.comparison == Comparison.ALL_LEVELS for test in completed_tests):
        yield (
            "All levels were compared by an approximate Hotelling"
            f" test{format_citation('pustejovsky2018')}."
        )
    yield (
        f"Groups with fewer than {results.statistics.min_group} values were not tested, and a word"
        " in two expressions counted once in each."
    )


def _describe_correction(results: Results) -> Iterator[str]:
    method = _CORRECTION_DESCRIPTIONS.get(results.statistics.correction)
    if not any(test.result for test in results.tests):
        return
    if method:
        yield f"The p values were corrected by {method}, within each model and family of tests."
    else:
        yield "The p values were not corrected for the number of tests."
    confidence = results.statistics.confidence
    yield (
        f"Confidence intervals are {100 * confidence:g}%, and the significance level was"
        f" {1 - confidence:.3g}."
    )
