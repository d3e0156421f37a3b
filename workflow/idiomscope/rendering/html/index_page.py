"""The index stage: one page with the question and the answers of each study in results/."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast
from urllib.parse import quote

from idiomscope.rendering.html.templating import render_template
from idiomscope.report.answers import Answer
from idiomscope.storage.manifests import read_manifest
from idiomscope.storage.metadata.report import IndexMetadata, ReportMetadata, ReportMetadataV1
from idiomscope.storage.paths import IndexFiles


@dataclass(frozen=True)
class _IndexEntry:
    name: str
    analysis: str
    corpus: str
    description: str
    question: str
    answers: list[Answer]
    model_descriptions: dict[str, str]

    @property
    def url(self) -> str:
        return f"studies/{quote(self.name)}/report.html"


def write_index(
    outputs: IndexFiles, studies: list[str], report_manifest_paths: list[Path]
) -> IndexMetadata:
    """Write the index page. A study whose report.html has been deleted is omitted.

    Args:
        outputs: The file to write.
        studies: The names of the configuration's studies, which are listed first.
        report_manifest_paths: The report.json of these studies, and of any others in results/.
    """
    entries = {
        path.parent.name: _read_index_entry(path)
        for path in report_manifest_paths
        if path.with_name("report.html").exists()
    }
    page = render_template(
        "index.html",
        configured_studies=[entries[name] for name in studies if name in entries],
        other_studies=[entry for name, entry in entries.items() if name not in studies],
    )
    outputs.index.write_text(page, encoding="utf-8")
    return {}


def _read_index_entry(manifest_path: Path) -> _IndexEntry:
    manifest = read_manifest(manifest_path)
    settings = manifest["settings"]["study"]
    metadata = _migrate_metadata(manifest["facts"])
    return _IndexEntry(
        name=manifest_path.parent.name,
        analysis=settings["analysis"],
        corpus=settings["corpus"],
        description=settings["description"],
        question=metadata["question"],
        answers=[Answer.from_metadata(answer) for answer in metadata["answers"]],
        model_descriptions=metadata["about"],
    )


def _migrate_metadata(metadata: ReportMetadata | ReportMetadataV1) -> ReportMetadata:
    if "headline" in metadata:
        headline = cast("ReportMetadataV1", metadata)["headline"]
        return {"question": headline, "answers": [], "about": {}}
    return metadata
