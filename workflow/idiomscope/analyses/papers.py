"""The published values in resources/published/, one YAML file for each paper."""

from typing import NotRequired, TypedDict

from pydantic import JsonValue

from idiomscope.home import PUBLISHED_DIR, load_resource


class PublishedValues(TypedDict):
    """A group of the paper's values, which all correspond to one column of one study table."""

    name: str  # the prefix of each value's `quantity`
    table: str
    column: str
    where: NotRequired[dict[str, JsonValue]]  # the cells that all the corresponding rows have
    by: list[str]  # the columns that select the row of each value
    rows: dict[str, list[JsonValue]]  # by name: a cell for each of `by`, then the published value
    depends_on: NotRequired[list[str]]  # `scores`, or keys of `Paper.counts`


class PaperCorpus(TypedDict):
    """The corpus that a paper used."""

    formats: list[str]  # the corpus formats that can read it
    words: int
    training_sentences: NotRequired[int]


class Paper(TypedDict):
    """A paper that a study can be compared with."""

    title: str
    citation: str  # its key in references.bib
    analysis: str  # the analysis that replicates it
    model: dict[str, JsonValue]  # the settings of the model that it used
    corpus: PaperCorpus
    # A model gives the paper's kind of scores if it has all the settings of one of these.
    same_scores: list[dict[str, JsonValue]]
    counts: NotRequired[dict[str, int]]  # how many items the paper has in a study's list setting
    remarks: list[str]  # known differences, which the report states
    values: list[PublishedValues]


def load_paper(name: str) -> Paper:
    """Return the paper that a study's `published` setting calls `name`."""
    paper: Paper = load_resource(PUBLISHED_DIR / f"{name}.yaml")
    return paper
