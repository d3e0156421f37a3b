"""The steps that analyze, plot and report the studies."""

from dataclasses import dataclass
from pathlib import Path
from typing import override

from idiomscope.analyses.study import ScoreRequirement, Study
from idiomscope.home import PACKAGE_DIR
from idiomscope.pipeline import resources
from idiomscope.pipeline.steps.base import Step, list_output_paths
from idiomscope.pipeline.steps.corpora import (
    ATTRIBUTION_KEYS,
    CorpusStep,
    ReadStep,
    get_corpus_step,
)
from idiomscope.pipeline.steps.counts import CountStep
from idiomscope.pipeline.steps.models import ScoreStep, TrainStep
from idiomscope.registry import resolve_part_module
from idiomscope.storage.manifests import StepSettings
from idiomscope.storage.paths import IndexFiles, ModelFiles, ReportFiles, StudyFiles

# The settings of a study that only the report uses.
DISPLAY_KEYS = {"description"}


@dataclass(frozen=True)
class StudyStep(Step):
    """A step that writes in the directory of one study."""

    study: str

    @property
    def study_settings(self) -> Study:
        return self.config.get_study(self.study)


@dataclass(frozen=True)
class AnalyseStep(StudyStep):
    """Computes a study's tables and hypothesis tests from its scores."""

    stage = "analyse"
    scripts = ("analyse.py",)
    manifest_template = "results/studies/{study}/analyse.json"
    files_class = StudyFiles
    resource_estimator = resources.ANALYSIS

    @property
    def corpus_step(self) -> CorpusStep:
        return get_corpus_step(self.config, self.study_settings.corpus)

    @property
    @override
    def corrected_corpora(self) -> list[str]:
        return [self.study_settings.corpus]

    @property
    def corpus_paths(self) -> dict[str, str]:
        """The files of the study's corpus."""
        return self.dump_corpus_files(self.study_settings.corpus, self.corpus_step.output_paths)

    def _make_score_step(self, model: str, requirement: ScoreRequirement) -> ScoreStep:
        return ScoreStep(self.config, requirement.corpus, model, requirement.scope)

    def _get_score_steps_by_role(self, model: str) -> dict[str, ScoreStep]:
        requirements = self.study_settings.get_score_requirements(self.config.models[model])
        return {
            role: self._make_score_step(model, requirement)
            for role, requirement in requirements.items()
        }

    @property
    def score_steps(self) -> list[ScoreStep]:
        """The scores of the study's `models`."""
        return [
            step
            for model in self.study_settings.models
            for step in self._get_score_steps_by_role(model).values()
        ]

    @property
    def prediction_steps(self) -> list[ScoreStep]:
        """The scores of the classifier that labels the unlabeled uses, if there is one."""
        requirements = self.config.get_labeling_requirements(self.study)
        return [self._make_score_step(model, requirement) for model, requirement in requirements]

    @property
    def count_steps(self) -> list[CountStep]:
        """The counts in the study's `frequency_corpus`, if it has one."""
        study = self.study_settings
        if not study.frequency_corpus:
            return []
        return [CountStep(self.config, study.corpus, study.frequency_corpus)]

    @property
    def score_paths(self) -> dict[str, dict[str, list[str]]]:
        """The files of `score_steps`, by model and then by their role in the study."""
        return {
            model: {
                role: step.output_paths
                for role, step in self._get_score_steps_by_role(model).items()
            }
            for model in self.study_settings.models
        }

    @property
    @override
    def dependencies(self) -> list[Step]:
        return [self.corpus_step, *self.score_steps, *self.prediction_steps, *self.count_steps]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {
            "corpus": self.corpus_step.output_paths,
            "scores": list_output_paths(self.score_steps),
            "predictions": list_output_paths(self.prediction_steps),
            "counts": list_output_paths(self.count_steps),
        }

    @property
    @override
    def settings(self) -> StepSettings:
        study = self.study_settings
        return {
            "study": study.dump(exclude=DISPLAY_KEYS),
            "statistics": self.config.statistics.dump(),
            "models": {name: self.config.models[name].dump() for name in study.models},
        }

    @property
    @override
    def plugin_modules(self) -> list[str]:
        return [resolve_part_module(self.study_settings, part) for part in ("tables", "series")]

    @property
    @override
    def libraries(self) -> tuple[str, ...]:
        return self.study_settings.libraries

    @property
    @override
    def input_selection(self) -> object:
        # `inputs` tells the roles apart: a study may already use its labeling classifier's scores.
        return [[step.key for step in self.list_upstream_steps()], self.inputs]


@dataclass(frozen=True)
class PlotStep(StudyStep):
    """Draws a study's figures from its tables."""

    stage = "plot"
    scripts = ("plot.py",)
    manifest_template = "results/studies/{study}/plot.json"

    @property
    @override
    def dependencies(self) -> list[Step]:
        return [AnalyseStep(self.config, self.study)]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {"study_files": list_output_paths(self.dependencies)}

    @property
    @override
    def settings(self) -> StepSettings:
        return {
            "study": self.study_settings.dump(exclude=DISPLAY_KEYS),
            "figures": self.config.figures.dump(),
        }

    @property
    @override
    def plugin_modules(self) -> list[str]:
        return [resolve_part_module(self.study_settings, "figures")]

    @property
    @override
    def libraries(self) -> list[str]:
        return ["matplotlib", "seaborn"]


@dataclass(frozen=True)
class ReportStep(StudyStep):
    """Writes a study's report, its provenance and the material for a paper."""

    stage = "report"
    scripts = ("write_report.py",)
    manifest_template = "results/studies/{study}/report.json"
    files_class = ReportFiles

    @property
    def analyse_step(self) -> AnalyseStep:
        return AnalyseStep(self.config, self.study)

    @property
    @override
    def corrected_corpora(self) -> list[str]:
        return self.analyse_step.corrected_corpora

    @property
    @override
    def code_paths(self) -> list[Path]:
        return [*super().code_paths, *PACKAGE_DIR.glob("*/**/*.yaml")]  # the captions

    @property
    @override
    def dependencies(self) -> list[Step]:
        return [self.analyse_step, PlotStep(self.config, self.study)]

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        upstream_steps = self.list_upstream_steps()
        return {
            "study_files": self.analyse_step.output_paths,
            "plot_files": PlotStep(self.config, self.study).output_paths,
            **self.analyse_step.inputs,
            "summaries": [
                ModelFiles.model_validate(step.output_paths).summary.as_posix()
                for step in upstream_steps
                if isinstance(step, TrainStep)
            ],
            "manifests": [step.manifest_path.as_posix() for step in upstream_steps],
        }

    @property
    @override
    def settings(self) -> StepSettings:
        attributions = {
            dataset: self.config.dataset_registry[dataset].dump(include=ATTRIBUTION_KEYS)
            for step in self.list_upstream_steps()
            if isinstance(step, ReadStep)
            for dataset in self.config.corpora[step.corpus].dataset
        }
        return {
            "study": self.study_settings.dump(),
            "options": self.config.report.dump(),
            "datasets": attributions,
        }

    @property
    @override
    def plugin_modules(self) -> list[str]:
        requirements = self.config.get_score_requirements(self.study)
        models = [self.config.models[name] for name, _ in requirements]
        return [
            resolve_part_module(settings, "text") for settings in (self.study_settings, *models)
        ]


@dataclass(frozen=True)
class IndexStep(Step):
    """Writes the page that lists every study in results/."""

    stage = "index"
    scripts = ("index.py",)
    manifest_template = "results/index.json"
    files_class = IndexFiles

    @property
    @override
    def dependencies(self) -> list[ReportStep]:
        return [ReportStep(self.config, study.name) for study in self.config.studies]

    def list_report_manifests(self) -> list[Path]:
        """Return the configured studies' report manifests, then those that others have left."""
        configured_paths = [step.manifest_path for step in self.dependencies]
        existing_paths = [
            path
            for path in sorted(Path().glob(str(ReportStep.get_manifest_path())))
            if path.with_suffix(".html").exists()
        ]
        return list(dict.fromkeys([*configured_paths, *existing_paths]))

    @property
    @override
    def inputs(self) -> dict[str, list[str]]:
        return {"reports": [path.as_posix() for path in self.list_report_manifests()]}

    @property
    @override
    def settings(self) -> StepSettings:
        return {"studies": [study.name for study in self.config.studies]}

    @property
    @override
    def input_selection(self) -> list[str]:
        return [path.parent.name for path in self.list_report_manifests()]
