"""The files of each stage. A rule declares them, and its stage function opens no others."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator

from idiomscope.storage.manifests import Manifest, read_manifest
from idiomscope.storage.metadata.corpus import CorpusMetadata
from idiomscope.storage.metadata.counts import CountMetadata
from idiomscope.storage.metadata.models import CheckpointMetadata, ScoreMetadata, TrainingMetadata
from idiomscope.storage.metadata.report import IndexMetadata, PlotMetadata, ReportMetadata
from idiomscope.storage.metadata.study import StudyMetadata

RESULTS_DIR = Path("results")
CACHE_DIR = RESULTS_DIR / "cache"
LOGS_DIR = RESULTS_DIR / "logs"
MARKERS_DIR = RESULTS_DIR / "recipes"
STAGING_DIR = RESULTS_DIR / ".staging"
# The directories in which a run writes, replaces and deletes files.
MANAGED_DIRS = (
    *(RESULTS_DIR / name for name in ("corpora", "downloads", "models", "scores", "studies")),
    CACHE_DIR,
    LOGS_DIR,
    MARKERS_DIR,
    STAGING_DIR,
)


class StepFiles[M](BaseModel):
    """The output files of one step, whose metadata has the type `M`.

    A subclass has a field for each file with a fixed name, and the field's name is the file's stem.
    The manifest lists the files whose names depend on the data.

    Attributes:
        file_names: The fixed names, from the step's directory. The manifest comes last.
        manifest_path: The step's manifest.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    file_names: ClassVar[tuple[str, ...]] = ()

    manifest_path: Path

    @model_validator(mode="before")
    @classmethod
    def _map_paths_to_fields(cls, value: Any) -> Any:
        """Convert a rule's list of paths, in which the manifest comes last, to fields."""
        if isinstance(value, str):
            return {"manifest_path": value}
        if not isinstance(value, list):
            return value
        return {Path(path).stem: path for path in value[:-1]} | {"manifest_path": value[-1]}

    @classmethod
    def list_paths(cls, directory: Path | str) -> list[str]:
        """Return the path of each of `file_names` in `directory`."""
        return [f"{directory}/{name}" for name in cls.file_names]

    @classmethod
    def from_directory(cls, directory: Path | str) -> Self:
        return cls.model_validate(cls.list_paths(directory))

    @property
    def directory(self) -> Path:
        return self.manifest_path.parent

    @cached_property
    def _manifest(self) -> Manifest[M]:
        return read_manifest(self.manifest_path)

    @property
    def metadata(self) -> M:
        return self._manifest["facts"]

    @property
    def name(self) -> str:
        """The name of the corpus, model or study."""
        return self._manifest["names"][0]

    def list_outputs(self) -> list[Path]:
        """Return every file that the step wrote, apart from its manifest."""
        return [self.directory / name for name in self._manifest["files"]]


class CorpusFiles(StepFiles[CorpusMetadata]):
    """The tables of a corpus, from a `read` or `find` step. See `corpora.schemas`.

    Attributes:
        corrections: The user's reviewed concordance. Only the steps that use labels receive it.
    """

    documents: Path
    sentences: Path
    words: Path
    occurrences: Path
    targets: Path
    ratings: Path
    columns: Path
    set_aside: Path
    corrections: Path | None = None
    file_names = (
        "documents.parquet",
        "sentences.parquet",
        "words.parquet",
        "occurrences.parquet",
        "targets.parquet",
        "ratings.parquet",
        "columns.parquet",
        "set_aside.parquet",
        "read.json",
    )


class CountFiles(StepFiles[CountMetadata]):
    """The counts of one corpus's expressions in one `frequency_corpus`."""

    counts: Path
    file_names = ("counts.parquet", "count.json")


class CheckpointFiles(StepFiles[CheckpointMetadata]):
    """The manifest of a `fetch` step. The checkpoint itself stays in the Hugging Face cache."""


class PlotFiles(StepFiles[PlotMetadata]):
    """The manifest of a `plot` step, which lists the figures."""


class ModelFiles(StepFiles[TrainingMetadata]):
    """The outputs of a `train` step."""

    parameters: Path
    training: Path  # identifies the training data
    summary: Path  # a table for the report
    file_names = ("parameters.parquet", "training.parquet", "summary.parquet", "train.json")


class ScoreFiles(StepFiles[ScoreMetadata]):
    """The scores of one model on one scope of a corpus."""

    scores: Path
    file_names = ("scores.parquet", "score.json")


class StudyFiles(StepFiles[StudyMetadata]):
    """The outputs of an `analyse` step. The manifest lists the analysis's own tables."""

    words: Path
    tests: Path
    file_names = ("words.parquet", "tests.csv", "analyse.json")


class ReportFiles(StepFiles[ReportMetadata]):
    """The outputs of a `report` step. The manifest lists the LaTeX tables."""

    report: Path
    provenance: Path
    methods: Path
    references: Path
    tables: Path
    file_names = (
        "report.html",
        "provenance.json",
        "paper/methods.md",
        "paper/references.bib",
        "paper/tables.xlsx",
        "report.json",
    )


class IndexFiles(StepFiles[IndexMetadata]):
    """The page that lists the studies."""

    index: Path
    file_names = ("index.html", "index.json")
