"""The differences between a study and the paper that its `published` setting names."""

from collections.abc import Iterator
from dataclasses import dataclass

from idiomscope.analyses.papers import Paper, PaperCorpus, load_paper
from idiomscope.report.formatting import quote_label
from idiomscope.report.hooks import load_model_text
from idiomscope.report.prose import format_code, parse_inline_markup
from idiomscope.report.results import Results

_RELATIVE_SIZE_TOLERANCE = 0.01


@dataclass(frozen=True)
class PaperComparison:
    """The text above the table of published values.

    Attributes:
        title: The paper's name, as the report's heading gives it.
        differences: One sentence for each model setting or data size that differs from the paper's.
        remarks: Notes on the paper's values.
    """

    title: str
    differences: list[str]
    remarks: list[str]


def compare_with_paper(results: Results) -> PaperComparison | None:
    """Return the comparison with the study's paper, or None if it names none."""
    if not results.study.published:
        return None
    paper = load_paper(results.study.published)
    differences: list[str] = []
    for name in results.study.models:
        differences += _iter_model_differences(results, name, paper)
    differences += _iter_corpus_differences(results, paper["corpus"])
    remarks = [parse_inline_markup(remark) for remark in paper["remarks"]]
    return PaperComparison(paper["title"], differences, remarks)


def _iter_model_differences(results: Results, name: str, paper: Paper) -> Iterator[str]:
    model_text = load_model_text(results, name)
    if model_text.get_source_citation_key(results, name) == paper["citation"]:
        return
    settings = results.models[name].dump()
    for key, published_value in paper["model"].items():
        if key in settings and settings[key] != published_value:
            yield (
                f"{name} has the setting {format_code(f'{key}: {settings[key]}')}. To follow the"
                f" paper, set {format_code(f'{key}: {published_value}')}."
            )
    size = model_text.count_training_sentences(results, name)
    published_size = paper["corpus"].get("training_sentences")
    if size and published_size and _exceeds_tolerance(size, published_size):
        yield f"{name} was trained on {size:,} sentences, whereas the paper has {published_size:,}."


def _iter_corpus_differences(results: Results, paper_corpus: PaperCorpus) -> Iterator[str]:
    corpus_format = results.corpora[results.study.corpus].format
    if corpus_format not in paper_corpus["formats"]:
        yield f"The corpus has the format {quote_label(corpus_format)}, so it is not the paper's."
    word_count = int(results.tables["coverage"].groupby("model")["words"].sum().max())
    published_count = paper_corpus["words"]
    if _exceeds_tolerance(word_count, published_count):
        yield f"The corpus has {word_count:,} words, whereas the paper has {published_count:,}."


def _exceeds_tolerance(size: int, published_size: int) -> bool:
    return abs(size / published_size - 1) > _RELATIVE_SIZE_TOLERANCE
