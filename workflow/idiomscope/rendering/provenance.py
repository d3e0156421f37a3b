"""A study's provenance: the manifests of all its upstream steps, merged into one document."""

import platform
from datetime import UTC, datetime
from pathlib import Path

from idiomscope import __version__
from idiomscope.analyses.study import Study
from idiomscope.models.kind import VARIANT_SEPARATOR
from idiomscope.models.scopes import Scope
from idiomscope.storage.hashing import get_digest, get_library_versions
from idiomscope.storage.manifests import read_manifest
from idiomscope.storage.metadata.corpus import DatasetAttribution
from idiomscope.storage.metadata.report import (
    CorpusProvenance,
    ManifestCopy,
    Provenance,
    ProvenanceConfiguration,
    ScoreProvenance,
)

# No step's manifest records the versions of these.
_CORE_LIBRARIES = ("snakemake", "numba", "numpy", "scipy", "pandas", "pyarrow")
_RESULTS_PREFIX = "results/"


def collect_provenance(
    study: Study,
    manifest_paths: list[Path],
    datasets: dict[str, DatasetAttribution],
    predictions_manifest_path: Path | None,
    corrections_path: Path | None = None,
) -> Provenance:
    """Return the content of provenance.json.

    Args:
        study: The study's settings.
        manifest_paths: The manifests of all steps that the study depends on.
        datasets: The attribution of each registered data set that those steps read.
        predictions_manifest_path: The manifest of the score step that predicted the labels of the
            unlabelled uses, if there is one. It is among `manifest_paths`.
        corrections_path: The `corrections` of the study's corpus, if it has any.
    """
    manifests_by_path = {path.as_posix(): _read_shareable_manifest(path) for path in manifest_paths}
    manifests = list(manifests_by_path.values())
    configuration = _collect_configuration(study, manifests)
    # The read step does not depend on `label_with` or `corrections`, so its manifest omits them.
    corpora = configuration["corpora"]
    if predictions_manifest_path:
        labeler_name = _get_scoring_model(manifests_by_path[predictions_manifest_path.as_posix()])
        corpora[study.corpus] = corpora[study.corpus] | {"label_with": labeler_name}
    if corrections_path:
        corpora[study.corpus] = corpora[study.corpus] | {"corrections": corrections_path.as_posix()}
    corpus_metadata = _collect_corpus_metadata(manifests)
    for metadata in corpus_metadata.values():
        datasets = metadata.get("list_datasets", {}) | datasets
    return {
        "idiomscope": __version__,
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
        "configuration": configuration,
        "corpora": corpus_metadata,
        "datasets": datasets,
        "models": _collect_model_metadata(manifests),
        "scores": _collect_score_metadata(manifests),
        "versions": _collect_versions(manifests),
        "steps": manifests_by_path,
    }


def _read_shareable_manifest(path: Path) -> ManifestCopy:
    """Return a manifest without its outputs, and with [name, hash] for each of its inputs."""
    manifest: ManifestCopy = dict(read_manifest(path))
    del manifest["files"]
    manifest["read"] = [
        [_hide_user_directory(input_path), get_digest(signature)]
        for input_path, signature in manifest["read"].items()
    ]
    return manifest


def _hide_user_directory(path: str) -> str:
    # Reports are shared, so they name the user's files but not the directories.
    return path if path.startswith(_RESULTS_PREFIX) else Path(path).name


def _select_stages(manifests: list[ManifestCopy], *stages: str) -> list[ManifestCopy]:
    """Return the manifests of `stages`, ordered by stage."""
    return [manifest for stage in stages for manifest in manifests if manifest["stage"] == stage]


def _get_scoring_model(score_manifest: ManifestCopy) -> str:
    _corpus, model, _scope = score_manifest["names"]
    return str(model)


def _collect_configuration(study: Study, manifests: list[ManifestCopy]) -> ProvenanceConfiguration:
    return {
        "corpora": {
            manifest["names"][0]: manifest["settings"]["corpus"]
            for manifest in _select_stages(manifests, "read")
        },
        "models": {
            _get_scoring_model(manifest): manifest["settings"]["model"]
            for manifest in _select_stages(manifests, "score")
        },
        "studies": [study.model_dump()],
        "statistics": _select_stages(manifests, "analyse")[0]["settings"]["statistics"],
        "figures": _select_stages(manifests, "plot")[0]["settings"]["figures"],
    }


def _collect_corpus_metadata(manifests: list[ManifestCopy]) -> dict[str, CorpusProvenance]:
    """Return each corpus's metadata from its last step, with the source hashes of all its steps."""
    corpora: dict[str, CorpusProvenance] = {}
    for manifest in _select_stages(manifests, "read", "find"):
        name = manifest["names"][0]
        earlier_hashes = corpora[name]["sha256"] if name in corpora else []
        source_hashes = [
            [path, file_hash]
            for path, file_hash in manifest["read"]
            if not path.startswith(_RESULTS_PREFIX)
        ]
        corpora[name] = manifest["facts"] | {"sha256": earlier_hashes + source_hashes}
    return corpora


def _collect_model_metadata(manifests: list[ManifestCopy]) -> dict[str, ManifestCopy]:
    models: dict[str, ManifestCopy] = {}
    for manifest in _select_stages(manifests, "fetch", "train"):
        name, _, _variant_name = manifest["names"][0].partition(VARIANT_SEPARATOR)
        models[name] = models.get(name, {}) | manifest["facts"]
    return models


def _collect_score_metadata(manifests: list[ManifestCopy]) -> list[ScoreProvenance]:
    scores = []
    for manifest in _select_stages(manifests, "score"):
        _corpus, model, scope = manifest["names"]
        scores.append({"model": model, "scope": Scope.parse(scope).name} | manifest["facts"])
    return scores


def _collect_versions(manifests: list[ManifestCopy]) -> dict[str, str]:
    versions = {"python": platform.python_version(), **get_library_versions(*_CORE_LIBRARIES)}
    for manifest in manifests:
        versions |= manifest["libraries"]
    return versions
