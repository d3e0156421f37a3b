"""The step that counts a corpus's expressions in a study's `frequency_corpus`."""

from dataclasses import dataclass
from typing import override

from idiomscope.pipeline import resources
from idiomscope.pipeline.steps.base import Step
from idiomscope.pipeline.steps.corpora import (
    CORPUS_LIBRARIES,
    CorpusStep,
    ReadStep,
    get_corpus_step,
)
from idiomscope.storage.hashing import hash_json
from idiomscope.storage.manifests import StepSettings
from idiomscope.storage.paths import CountFiles


@dataclass(frozen=True)
class CountStep(Step):
    """Counts the expressions of `corpus` in the whole text of the corpus `text`, in shards.

    It has no settings, so all studies of these two corpora share it.
    """

    stage = "count"
    scripts = ("count.py", "collect_counts.py")
    manifest_template = "results/counts/{corpus}/{text}/count.json"
    files_class = CountFiles
    resource_estimator = resources.READING

    corpus: str
    text: str

    @property
    @override
    def dependencies(self) -> list[CorpusStep]:
        return [get_corpus_step(self.config, self.corpus), ReadStep(self.config, self.text)]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        corpus_step, text_step = self.dependencies
        return {"corpus": corpus_step.output_paths, "text": text_step.output_paths}

    @property
    @override
    def settings(self) -> StepSettings:
        return {}

    @property
    @override
    def libraries(self) -> tuple[str, ...]:
        return CORPUS_LIBRARIES

    @property
    @override
    def input_selection(self) -> object:
        return self.inputs

    @property
    def code_digest(self) -> str:
        """A digest of the code and the library versions, on which a cached count depends."""
        return hash_json([self.spec["code"], self.spec["libraries"]])

    def list_shard_dirs(self) -> list[str]:
        """Return the output directory of each `count` job."""
        shard_count = self.config.compute.shards
        return [
            f"{self.manifest_path.parent}/shard_{self.spec['digest']}_{index}_{shard_count}"
            for index in range(shard_count)
        ]
