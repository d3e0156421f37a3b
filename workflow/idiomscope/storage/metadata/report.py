"""The metadata of the plot, report and index stages, and a report's provenance."""

from typing import Any, NotRequired, TypedDict

from idiomscope.storage.metadata.corpus import CorpusMetadata, DatasetAttribution
from idiomscope.storage.metadata.models import ScoreMetadata


class FigureLink(TypedDict):
    """A region of a figure that links to lines of the concordance."""

    filters: dict[str, str]  # values of `expression`, `level`, `label` or `variation`
    box: list[float]  # left, top, width and height, as fractions of the figure


class FigureMetadata(TypedDict):
    """One figure, which is stored as figures/{name}.png and figures/{name}.pdf."""

    name: str
    model: str  # empty in a study without models
    caption: str  # may contain the markup of report/prose.py
    links: NotRequired[list[FigureLink]]


class PlotMetadata(TypedDict):
    """The `facts` of plot.json."""

    figures: list[FigureMetadata]


class EstimateMetadata(TypedDict):
    """The stored form of `report.answers.Estimate`."""

    name: str
    value: float
    low: float | None
    high: float | None
    established: bool  # `Estimate.is_significant`


class AxisMetadata(TypedDict):
    """The stored form of `report.answers.Axis`, which documents the keys."""

    unit: str
    null: float | None
    lower: str
    higher: str
    decimals: int
    scale: str


class AnswerMetadata(TypedDict):
    """The stored form of `report.answers.Answer`."""

    model: str
    line: str  # plain text
    estimates: list[EstimateMetadata]
    axis: AxisMetadata


class ReportMetadata(TypedDict):
    """The `facts` of report.json, which the index page and the command line show."""

    question: str  # plain text
    answers: list[AnswerMetadata]
    about: dict[str, str]  # a short description of each model, by name


class ReportMetadataV1(TypedDict):
    """The `facts` of a report.json of format version 1, which the index page still reads."""

    headline: str


class IndexMetadata(TypedDict):
    """The `facts` of index.json, which are empty."""


# The values that a pydantic settings class dumps. Plug-ins define the keys.
type SettingsDump = dict[str, Any]
# A step's `facts` or its whole manifest, copied verbatim. The keys depend on the stage and plug-in.
type ManifestCopy = dict[str, Any]


class ProvenanceConfiguration(TypedDict):
    """The part of the configuration that one study depends on, as its steps recorded it."""

    corpora: dict[str, SettingsDump]
    models: dict[str, SettingsDump]
    studies: list[SettingsDump]
    statistics: SettingsDump
    figures: SettingsDump


class CorpusProvenance(CorpusMetadata):
    """A corpus's metadata, with the files that it was read from."""

    sha256: list[list[str]]  # the name and the hash of each file


class ScoreProvenance(ScoreMetadata):
    """The metadata of one score step."""

    model: str
    scope: str  # without a sample size


class Provenance(TypedDict):
    """The content of provenance.json."""

    idiomscope: str  # the version
    written: str  # an ISO 8601 time in UTC
    configuration: ProvenanceConfiguration
    corpora: dict[str, CorpusProvenance]
    datasets: dict[str, DatasetAttribution]
    # Each model's `CheckpointMetadata` and `TrainingMetadata`, merged.
    models: dict[str, ManifestCopy]
    scores: list[ScoreProvenance]
    versions: dict[str, str]  # of Python and the libraries
    steps: dict[str, ManifestCopy]  # the manifest of each upstream step, by path
