"""All the prose of one report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from idiomscope.rendering.captions import Captions
from idiomscope.rendering.narrative.caveats import collect_caveats
from idiomscope.rendering.narrative.findings import (
    Summary,
    collect_findings,
    collect_joint_findings,
)
from idiomscope.rendering.narrative.glossary import Glossary
from idiomscope.rendering.narrative.methods import build_methods_paragraphs
from idiomscope.rendering.narrative.published import PaperComparison, compare_with_paper
from idiomscope.report.answers import Finding
from idiomscope.report.bibliography import Reference, get_references
from idiomscope.report.prose import extract_citation_keys
from idiomscope.report.results import Results


@dataclass(frozen=True)
class ReportText:
    """The text that the templates display. Its sentences have the markup of report/prose.py.

    Attributes:
        summary: The question and each model's answer.
        confidence_level: The level of the intervals, such as `95%`.
        joint_findings: The paragraphs about all models together.
        findings: The paragraphs under each heading.
        caveats: The sentences on what limits the findings.
        paper_comparison: The comparison with a published study, if the study names one.
        methods: The paragraphs of the methods section.
        references: The works that `methods` cites.
        glossary: The definitions of terms. Rendering a page consumes them.
    """

    summary: Summary
    confidence_level: str
    joint_findings: list[Finding]
    findings: dict[str, list[Finding]]
    caveats: list[str]
    paper_comparison: PaperComparison | None
    methods: list[str]
    references: list[Reference]
    glossary: Glossary

    @classmethod
    def from_results(cls, results: Results, all_captions: Sequence[Captions]) -> Self:
        """Return the text for `results`, with the terms that `all_captions` define."""
        methods = build_methods_paragraphs(results)
        return cls(
            summary=Summary.from_results(results),
            confidence_level=f"{100 * results.statistics.confidence:g}%",
            joint_findings=collect_joint_findings(results),
            findings=collect_findings(results),
            caveats=collect_caveats(results),
            paper_comparison=compare_with_paper(results),
            methods=methods,
            references=get_references(extract_citation_keys(" ".join(methods))),
            glossary=Glossary.from_results(results, all_captions),
        )
