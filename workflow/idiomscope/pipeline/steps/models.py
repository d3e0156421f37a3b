"""The steps that fetch a model, train it, and score a corpus with it."""

from dataclasses import dataclass
from typing import override

from idiomscope.models.inference import NeuralModel
from idiomscope.models.kind import VARIANT_SEPARATOR, Model
from idiomscope.models.scopes import Scope
from idiomscope.pipeline import resources
from idiomscope.pipeline.steps.base import Step, list_output_paths
from idiomscope.pipeline.steps.corpora import CorpusStep, get_corpus_step
from idiomscope.registry import resolve_part_module
from idiomscope.storage.manifests import StepSettings
from idiomscope.storage.paths import ModelFiles, ScoreFiles

_MAX_GPU_JOB_THREADS = 2


@dataclass(frozen=True)
class FetchStep(Step):
    """Downloads a checkpoint, and records its revision and the digests of its files."""

    stage = "fetch"
    scripts = ("fetch.py",)
    manifest_template = "results/models/{model}/fetch.json"

    model: str  # the model's name, followed by that of its variant if it has one

    @property
    def model_settings(self) -> Model:
        name, _, variant_name = self.model.partition(VARIANT_SEPARATOR)
        return self.config.models[name].get_variant(variant_name or None)

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        local_paths = self.model_settings.list_local_files()
        return {"checkpoint": [str(path) for path in local_paths]}

    @property
    @override
    def settings(self) -> StepSettings:
        return {"model": self.model_settings.get_download_params()}

    @property
    @override
    def input_selection(self) -> list[str]:
        return [path.name for path in self.model_settings.list_local_files()]


class _ModelRunningStep(Step):
    """A step that runs a model, and so may need its checkpoint and a GPU."""

    model: str

    @property
    def variant_name(self) -> str | None:
        return None

    @property
    def model_settings(self) -> Model:
        return self.config.models[self.model].get_variant(self.variant_name)

    @property
    def fetch_steps(self) -> list[FetchStep]:
        """The model's `fetch` step, or none if it has no checkpoint."""
        if self.model_settings.get_download_params():
            name = VARIANT_SEPARATOR.join(filter(None, [self.model, self.variant_name]))
            return [FetchStep(self.config, name)]
        return []

    @property
    @override
    def uses_gpu(self) -> bool:
        return self.config.compute.device == "cuda" and self.model_settings.is_neural

    @property
    @override
    def hardware(self) -> resources.Hardware:
        if isinstance(self.model_settings, NeuralModel):
            return resources.Hardware(self.uses_gpu, self.model_settings.precision)
        return super().hardware


@dataclass(frozen=True)
class TrainStep(_ModelRunningStep):
    """Trains a model on its training corpora."""

    stage = "train"
    scripts = ("train.py",)
    manifest_template = "results/models/{model}/train.json"
    files_class = ModelFiles
    resource_estimator = resources.TRAINING

    model: str

    @property
    @override
    def uses_gpu(self) -> bool:
        return super().uses_gpu and self.model_settings.trains_with_checkpoint

    @property
    def corpus_steps(self) -> list[CorpusStep]:
        whole_text = not self.model_settings.trains_on_occurrences
        return [
            get_corpus_step(self.config, corpus, whole_text=whole_text)
            for corpus in self.model_settings.trained_on()
        ]

    @property
    def corpus_paths(self) -> list[dict[str, str]]:
        """The files of each training corpus."""
        return [
            self.dump_corpus_files(step.corpus, step.output_paths) for step in self.corpus_steps
        ]

    @property
    @override
    def corrected_corpora(self) -> list[str]:
        model = self.model_settings
        return list(model.trained_on()) if model.trains_on_occurrences else []

    @property
    @override
    def dependencies(self) -> list[Step]:
        return [*self.corpus_steps, *self.fetch_steps]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {
            "corpora": list_output_paths(self.corpus_steps),
            "checkpoint_manifest": list_output_paths(self.fetch_steps),
        }

    @property
    @override
    def settings(self) -> StepSettings:
        return {"model": self.model_settings.get_training_params()}

    @property
    @override
    def plugin_modules(self) -> list[str]:
        return [resolve_part_module(self.model_settings, "training")]

    @property
    @override
    def libraries(self) -> tuple[str, ...]:
        return self.model_settings.libraries

    @property
    @override
    def input_selection(self) -> object:
        return self.corpus_paths

    @property
    @override
    def runtime_factor(self) -> int:
        _, runtime_factor = self.model_settings.estimate_training_cost(1)
        return runtime_factor

    @property
    def thread_count(self) -> int:
        thread_count, _ = self.model_settings.estimate_training_cost(self.config.compute.threads)
        return thread_count


@dataclass(frozen=True)
class ScoreStep(_ModelRunningStep):
    """Scores one scope of a corpus with one model, in shards, and gathers the shards."""

    stage = "score"
    scripts = ("score.py", "gather.py")
    manifest_template = "results/scores/{corpus}/{model}/{scope}/score.json"
    files_class = ScoreFiles
    resource_estimator = resources.SCORING

    corpus: str
    model: str
    scope: Scope

    @property
    @override
    def variant_name(self) -> str | None:
        return self.config.models[self.model].get_variant_name(self.config.corpora[self.corpus])

    @property
    def corpus_step(self) -> CorpusStep:
        return get_corpus_step(self.config, self.corpus, whole_text=self.scope.is_reference)

    @property
    def train_steps(self) -> list[TrainStep]:
        """The model's `train` step, or none if it is not trained here."""
        return [TrainStep(self.config, self.model)] if self.model_settings.trained_on() else []

    @property
    @override
    def dependencies(self) -> list[Step]:
        return [self.corpus_step, *self.train_steps, *self.fetch_steps]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {
            "corpus": self.corpus_step.output_paths,
            "checkpoint_manifest": list_output_paths(self.fetch_steps),
            "trained": list_output_paths(self.train_steps),
        }

    @property
    @override
    def settings(self) -> StepSettings:
        return {"model": self.model_settings.dump()}

    @property
    @override
    def plugin_modules(self) -> list[str]:
        return [resolve_part_module(self.model_settings, "scorer")]

    @property
    @override
    def libraries(self) -> list[str]:
        return [*self.model_settings.libraries, "wordfreq"]

    @property
    @override
    def input_selection(self) -> list[str]:
        return self.corpus_step.output_paths

    @property
    @override
    def runtime_factor(self) -> int:
        return self.model_settings.estimate_scoring_cost()

    @property
    def thread_count(self) -> int:
        if self.uses_gpu:
            return min(self.config.compute.threads, _MAX_GPU_JOB_THREADS)
        return self.config.compute.threads if self.model_settings.is_neural else 1

    def list_shard_dirs(self, job_scopes: list[str]) -> list[str]:
        """Return the output directory of each `score` job, which scores all of `job_scopes`."""
        shard_count = self.config.compute.shards if self.model_settings.is_neural else 1
        prefix = f"results/scores/{self.corpus}/{self.model}/shard_{'+'.join(job_scopes)}"
        return [
            f"{prefix}_{self.spec['digest']}_{index}_{shard_count}" for index in range(shard_count)
        ]
