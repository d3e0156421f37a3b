"""A study's results in words: its question, each model's answer, and the detailed findings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

from idiomscope.analyses.series.text import (
    describe_series_question,
    iter_series_findings,
    list_series_answers,
)
from idiomscope.rendering.narrative.settings import describe_target
from idiomscope.report.answers import Answer, Finding
from idiomscope.report.hooks import load_model_text, load_study_text
from idiomscope.report.prose import to_plain_text
from idiomscope.report.results import Results
from idiomscope.storage.metadata.report import ReportMetadata


@dataclass(frozen=True)
class Summary:
    """The start of a report, which the index page and the command line repeat.

    Attributes:
        question: The question that the study answers.
        answers: One answer for each model or, in a series, for each main curve.
        model_descriptions: A few words about each model, by name.
        model_answers: Each model's answer, if `answers` are about all models together.
    """

    question: str
    answers: list[Answer]
    model_descriptions: dict[str, str]
    model_answers: list[Answer]

    @classmethod
    def from_results(cls, results: Results) -> Self:
        """Return the summary that the hooks of the analysis and of the models write."""
        study_text = load_study_text(results)
        question = study_text.describe_question(results)
        model_answers = [study_text.answer(results, name) for name in _list_answer_models(results)]
        joint_answers = list_series_answers(results)
        if joint_answers:
            question += f" {describe_series_question(results.study.series_axis)}"
        target = results.corpora[results.study.corpus].target
        if target != "all":
            question += f" (Target: {describe_target(target)}.)"
        return cls(
            question=question,
            answers=joint_answers or model_answers,
            model_answers=model_answers if joint_answers else [],
            model_descriptions={
                name: load_model_text(results, name).describe_model(results, name)
                for name in results.study.models
            },
        )

    @property
    def glossary_text(self) -> str:
        """The text in which the glossary looks for terms to define."""
        lines = [answer.line for answer in self.answers]
        estimate_labels = [
            estimate.name if estimate.is_significant else f"{estimate.name} not significant"
            for answer in self.answers
            for estimate in answer.estimates
        ]
        units = [answer.axis.unit for answer in self.answers if answer.estimates]
        descriptions = self.model_descriptions.values()
        return " | ".join([self.question, *lines, *estimate_labels, *units, *descriptions])

    def to_metadata(self) -> ReportMetadata:
        """Return the form that report.json stores, in which the sentences are plain text."""
        answers = [replace(answer, line=to_plain_text(answer.line)) for answer in self.answers]
        return {
            "question": to_plain_text(self.question),
            "answers": [answer.to_metadata() for answer in answers],
            "about": self.model_descriptions,
        }


def collect_findings(results: Results) -> dict[str, list[Finding]]:
    """Return the paragraphs by heading: first for each model, then for each pair of models.

    Where a trend compares all models, no pair is described.
    """
    study_text = load_study_text(results)
    findings = {
        name: _convert_to_findings(study_text.describe_findings(results, name))
        for name in _list_answer_models(results)
    }
    paired_models = [] if list_series_answers(results) else results.study.models
    for first_model, second_model in combinations(paired_models, 2):
        paragraphs = study_text.describe_model_pair(results, first_model, second_model)
        findings[f"{first_model} and {second_model}"] = _convert_to_findings(paragraphs)
    return {heading: paragraphs for heading, paragraphs in findings.items() if paragraphs}


def collect_joint_findings(results: Results) -> list[Finding]:
    """Return the paragraphs about all models together."""
    return _convert_to_findings(iter_series_findings(results))


def _list_answer_models(results: Results) -> list[str]:
    """Return the study's models. A study without models has one answer, under an empty name."""
    return list(results.study.models) or [""]


def _convert_to_findings(paragraphs: Iterable[Finding | str]) -> list[Finding]:
    return [
        Finding(paragraph) if isinstance(paragraph, str) else paragraph for paragraph in paragraphs
    ]
