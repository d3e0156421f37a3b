"""The report's sentences on a study's `frequency_corpus`, in any analysis."""

from collections.abc import Iterator

from idiomscope.analyses.phrases import PSEUDOCOUNT
from idiomscope.report.formatting import format_percent, quote_label
from idiomscope.report.prose import format_citation, format_count
from idiomscope.report.results import Results

# Above this percentage of zero counts, the text is too small to rank the expressions well.
_MAX_UNATTESTED_PERCENT = 20


def describe_counts(results: Results) -> str:
    """Return the size of the `frequency_corpus`, and how many expressions it lacks."""
    (summary,) = results.tables["frequency_corpus"].to_dict("records")
    text = f"the {format_count(summary['words'], 'word')} of {quote_label(summary['corpus'])}"
    if not summary["counted"]:
        return f"No expression could be counted in {text}."
    return (
        f"In {text}, {summary['unattested']:,} of {format_count(summary['counted'], 'expression')}"
        f" ({format_percent(summary['unattested_percent'] / 100)}) had a count of zero."
    )


def iter_count_methods(results: Results) -> Iterator[str]:
    """Yield the sentences that define phrase frequency and PMI, if the study has them."""
    if "frequency_corpus" not in results.tables:
        return
    yield (
        "Each multiword expression was searched for in the corpus"
        f" {results.format_corpus_name(results.study.frequency_corpus)}, and every match was"
        " counted, whether idiomatic or not. Its words were counted by the same lemmas."
    )
    yield describe_counts(results)
    yield (
        f"We added {PSEUDOCOUNT} to every count. Phrase frequency was log₁₀ of the count per"
        " billion words, and PMI was log₂ of the phrase's relative frequency divided by the product"
        f" of its words' relative frequencies{format_citation('church1990')}."
    )
    yield (
        "Both are constant within an expression, so they were controls only between expressions,"
        " and not against a group of free words, single words or reference text."
    )


def iter_count_caveats(results: Results) -> Iterator[str]:
    """Yield the sentences on expressions with a count of zero or with no count."""
    for summary in results.rows("frequency_corpus").to_dict("records"):
        if not summary["counted"]:
            yield describe_counts(results)
        elif summary["unattested_percent"] > _MAX_UNATTESTED_PERCENT:
            yield (
                f"{describe_counts(results)} These tie in phrase frequency, and their PMI reflects"
                " only their words, so both are weak as predictors and as controls. A larger text"
                " would separate them."
            )
        if summary["unsearchable"]:
            yield (
                f"Phrase frequency and PMI are missing for"
                f" {format_count(summary['unsearchable'], 'expression')} that cannot be searched"
                " for, whose uses are excluded from the estimates that need them. phrase_counts.csv"
                " gives the reasons."
            )
