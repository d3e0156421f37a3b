"""The step that validates the studies of a corpus before any scoring."""

from dataclasses import dataclass
from typing import override

from idiomscope.analyses.study import Study
from idiomscope.pipeline.steps.base import Step, list_output_paths
from idiomscope.pipeline.steps.corpora import get_corpus_step
from idiomscope.pipeline.steps.models import ScoreStep, TrainStep
from idiomscope.pipeline.steps.studies import DISPLAY_KEYS
from idiomscope.registry import resolve_part_module
from idiomscope.storage.manifests import StepSettings


@dataclass(frozen=True)
class VerifyStep(Step):
    """Validates the studies of one corpus, and their models, before any scoring.

    It changes no result, so no step lists it as a dependency. The rules only wait for it.
    """

    stage = "verify"
    scripts = ("verify.py",)
    manifest_template = "results/corpora/{corpus}/verify.json"

    corpus: str

    @property
    def _studies(self) -> list[Study]:
        return [study for study in self.config.studies if study.corpus == self.corpus]

    @property
    def _training_by_model(self) -> dict[str, TrainStep]:
        """What each of the studies' models is built from, even if it has no training to do."""
        return {model: TrainStep(self.config, model) for model in self._scoring_by_model}

    @property
    def _scoring_by_model(self) -> dict[str, ScoreStep]:
        """A step in which each model scores the corpus. It selects the model's variant."""
        return {
            model: ScoreStep(self.config, self.corpus, model, requirement.scope)
            for study in self._studies
            for model, requirement in self.config.get_score_requirements(study.name)
        }

    @property
    def checkpoint_paths(self) -> dict[str, str]:
        """The `fetch` manifest of each model that has a checkpoint."""
        return {
            model: fetch_step.manifest_path.as_posix()
            for model, scoring in self._scoring_by_model.items()
            for fetch_step in scoring.fetch_steps
        }

    @property
    @override
    def corrected_corpora(self) -> list[str]:
        trainings = self._training_by_model.values()
        return [self.corpus, *(name for step in trainings for name in step.corrected_corpora)]

    @property
    def corpus_paths(self) -> dict[str, str]:
        """The files of the corpus."""
        output_paths = get_corpus_step(self.config, self.corpus).output_paths
        return self.dump_corpus_files(self.corpus, output_paths)

    @property
    def training_corpus_paths(self) -> dict[str, list[dict[str, str]]]:
        """The files of each model's training corpora."""
        return {model: training.corpus_paths for model, training in self._training_by_model.items()}

    @property
    def _model_dependencies(self) -> list[Step]:
        return [
            step
            for model, scoring in self._scoring_by_model.items()
            for step in (*self._training_by_model[model].corpus_steps, *scoring.fetch_steps)
        ]

    @property
    @override
    def dependencies(self) -> list[Step]:
        return [get_corpus_step(self.config, self.corpus), *self._model_dependencies]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {
            "corpus": get_corpus_step(self.config, self.corpus).output_paths,
            "models": list_output_paths(self._model_dependencies),
        }

    @property
    @override
    def settings(self) -> StepSettings:
        studies = []
        for study in self._studies:
            has_predictions = bool(self.config.get_labeling_requirements(study.name))
            studies.append((study.dump(exclude=DISPLAY_KEYS), has_predictions))
        return {
            "studies": studies,
            "models": {
                name: scoring.model_settings.dump()
                for name, scoring in self._scoring_by_model.items()
            },
            "palette": self.config.figures.palette,
        }

    @property
    @override
    def plugin_modules(self) -> list[str]:
        models = [self.config.models[name] for name in self._training_by_model]
        return [resolve_part_module(settings, "checks") for settings in (*self._studies, *models)]
