"""The steps that download, read and search a corpus."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, override

from idiomscope.configuration.config import Config
from idiomscope.pipeline import resources
from idiomscope.pipeline.steps.base import Step, list_output_paths
from idiomscope.registry import resolve_part_module
from idiomscope.storage.manifests import StepSettings
from idiomscope.storage.paths import CorpusFiles

# The settings of a data set that only the report uses.
ATTRIBUTION_KEYS = {"origin", "licence", "citation"}
# Labels are assigned after reading and searching.
_LABELING_KEYS = {"label_with", "corrections"}
# The distributions that reading and searching import, and whose version may change a result.
CORPUS_LIBRARIES = (
    "akana",
    "conllu",
    "HanTa",
    "langcodes",
    "lemminflect",
    "PyStemmer",
    "pysubs2",
    "python-calamine",
    "regex",
    "sentencex",
    "simplemma",
    "wordfreq",
)


@dataclass(frozen=True)
class DownloadStep(Step):
    """Downloads the files of a data set in the registry."""

    stage = "download"
    scripts = ("download.py",)
    manifest_template = "results/downloads/{dataset}/download.json"

    dataset: str

    @property
    @override
    def settings(self) -> StepSettings:
        dataset = self.config.dataset_registry[self.dataset]
        return {"dataset": dataset.dump(exclude=ATTRIBUTION_KEYS)}

    @property
    def downloaded_paths(self) -> list[Path]:
        files = self.config.dataset_registry[self.dataset].files
        return [self.manifest_path.parent / file.name for file in files]


@dataclass(frozen=True)
class CorpusStep(Step):
    """A step whose outputs are the tables of a corpus."""

    files_class = CorpusFiles

    corpus: str

    @property
    @override
    def settings(self) -> StepSettings:
        # Reports are shared with their settings, which therefore name no directory of the user's.
        corpus = self.config.corpora[self.corpus]
        corpus_settings = corpus.dump(exclude=_LABELING_KEYS)
        corpus_settings["path"] = [Path(path).name for path in corpus.path]
        if corpus.expressions:
            corpus_settings["expressions"] = Path(corpus.expressions).name
        return {"corpus": corpus_settings}

    @property
    @override
    def plugin_modules(self) -> list[str]:
        return [resolve_part_module(self.config.corpora[self.corpus], "reader")]

    @property
    @override
    def libraries(self) -> tuple[str, ...]:
        return CORPUS_LIBRARIES


@dataclass(frozen=True)
class ReadStep(CorpusStep):
    """Reads a corpus's raw files into tables."""

    stage = "read"
    scripts = ("read.py",)
    manifest_template = "results/corpora/{corpus}/read.json"
    resource_estimator = resources.READING

    @property
    def download_steps(self) -> list[DownloadStep]:
        """The downloads of the corpus's data sets. A `path` replaces them."""
        corpus = self.config.corpora[self.corpus]
        if corpus.path:
            return []
        return [DownloadStep(self.config, dataset) for dataset in corpus.dataset]

    @cached_property
    def _user_source_paths(self) -> list[Path]:
        return self.config.list_source_files(self.corpus)

    @property
    def source_paths(self) -> list[Path]:
        """The raw files of the corpus: its downloads, or else the files that `path` names."""
        downloaded_paths = [path for step in self.download_steps for path in step.downloaded_paths]
        return list(dict.fromkeys(downloaded_paths)) or self._user_source_paths

    @property
    def corpus_settings(self) -> dict[str, Any]:
        """The corpus's settings with their whole paths, from which each file's source follows."""
        return self.config.corpora[self.corpus].dump(exclude=_LABELING_KEYS)

    @property
    @override
    def input_selection(self) -> object:
        return [self.config.corpora[self.corpus].path, list(map(str, self.source_paths))]

    @property
    @override
    def dependencies(self) -> list[DownloadStep]:
        return self.download_steps

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {"downloads": list_output_paths(self.download_steps)}

    @property
    def user_paths(self) -> list[Path]:
        """The user's files that the step reads: the corpus, and those that its settings name."""
        auxiliary_paths = self.config.corpora[self.corpus].list_auxiliary_files()
        return self._user_source_paths + auxiliary_paths


@dataclass(frozen=True)
class FindStep(CorpusStep):
    """Searches a corpus for a list of expressions, in shards, and collects the matches."""

    stage = "find"
    scripts = ("find.py", "collect.py")
    manifest_template = "results/corpora/{corpus}/found/read.json"
    resource_estimator = resources.SCORING

    @property
    @override
    def dependencies(self) -> list[Step]:
        read_step = ReadStep(self.config, self.corpus)
        if self.list_dataset:
            return [DownloadStep(self.config, self._expression_list), read_step]
        if self._expression_list in self.config.corpora:
            return [ReadStep(self.config, self._expression_list), read_step]
        return [read_step]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {"text": ReadStep(self.config, self.corpus).output_paths}

    @property
    @override
    def input_selection(self) -> object:
        return self.list_dataset or str(self.expression_list_path)

    @property
    def _expression_list(self) -> str:
        return str(self.config.corpora[self.corpus].expressions)

    @property
    def list_dataset(self) -> dict[str, Any] | None:
        """The entry of the registry that `expressions` names, if it names one."""
        dataset = self.config.get_list_dataset(self.corpus)
        return dataset.dump() if dataset else None

    @property
    def expression_list_path(self) -> Path:
        """The user's list, the manifest of a list's download, or another corpus's occurrences."""
        if self.list_dataset:
            return DownloadStep(self.config, self._expression_list).manifest_path
        if self._expression_list in self.config.corpora:
            read_step = ReadStep(self.config, self._expression_list)
            return CorpusFiles.model_validate(read_step.output_paths).occurrences
        return Path(self._expression_list).expanduser()

    def list_shard_dirs(self) -> list[str]:
        """Return the output directory of each `find` job."""
        shard_count = self.config.compute.shards
        return [
            f"results/corpora/{self.corpus}/shard_{self.spec['digest']}_{index}_{shard_count}"
            for index in range(shard_count)
        ]


def get_corpus_step(config: Config, corpus: str, *, whole_text: bool = False) -> CorpusStep:
    """Return the step whose tables hold a corpus's uses of expressions, or its whole text.

    The two differ if the corpus has a list of `expressions`: its uses are then the list's matches.
    """
    if config.corpora[corpus].expressions and not whole_text:
        return FindStep(config, corpus)
    return ReadStep(config, corpus)
