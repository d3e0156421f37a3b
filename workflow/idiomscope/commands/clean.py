"""`idiomscope clean`: removing the results that no study needs, and never a file of the user's.

A study counts if the configuration names it or its report is in results/.
"""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from idiomscope.configuration.config import read_config
from idiomscope.errors import UserError
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.corpora import FindStep, ReadStep
from idiomscope.pipeline.steps.counts import CountStep
from idiomscope.pipeline.steps.models import FetchStep, ScoreStep, TrainStep
from idiomscope.pipeline.steps.studies import IndexStep
from idiomscope.pipeline.steps.verification import VerifyStep
from idiomscope.storage.manifests import read_manifest
from idiomscope.storage.paths import CACHE_DIR, RESULTS_DIR, STAGING_DIR
from idiomscope.storage.staging import list_unmodified_outputs

_LOCKS_DIR = Path(".snakemake/locks")
_CACHE_FILE_PATTERN = re.compile(r"[0-9a-f]{32}\.(npy|part)")
# Downloads are never removed, because the user may have fetched them by hand.
_REMOVABLE_STEP_CLASSES = (
    ReadStep,
    FindStep,
    CountStep,
    VerifyStep,
    FetchStep,
    TrainStep,
    ScoreStep,
)


class _FileGroup(NamedTuple):
    """Files that are listed on one line."""

    name: str
    paths: list[Path]


def clean_results(config_path: Path, *, dry_run: bool) -> None:
    """List the files that no study needs with their sizes, and remove them unless `dry_run`."""
    if any(_LOCKS_DIR.glob("*")):
        raise UserError(
            "A run is in progress in this directory; wait for it or, if it was killed, use"
            " `idiomscope run --unlock`."
        )
    plan = Plan(read_config(config_path))
    groups = [group for group in _iter_removable_files(plan) if group.paths]
    if not groups:
        print("There is nothing to remove.")
        return
    total_mb = 0.0
    for group in groups:
        size_mb = sum(path.stat().st_size for path in group.paths) / 2**20
        total_mb += size_mb
        print(f"{size_mb:9,.1f} MB  {group.name}")
    if dry_run:
        print(f"{total_mb:,.1f} MB would be removed.")
        return
    for group in groups:
        for path in group.paths:
            _remove_with_empty_parents(path)
    print(f"{total_mb:,.1f} MB removed.")


def _remove_with_empty_parents(path: Path) -> None:
    """Delete a file, and each directory below results/ that this leaves empty."""
    path.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # raised at the first directory that is not empty
        for directory in path.parents[:-2]:
            directory.rmdir()


def _find_required_manifests(plan: Plan) -> set[Path]:
    """Return the manifest of every step that a study depends on."""
    pending = {step.manifest_path for step in plan.steps}
    pending.update(IndexStep(plan.config).list_report_manifests())
    required = set()
    while pending:
        path = pending.pop()
        required.add(path)
        if path.exists():
            pending |= _list_input_manifests(path) - required
    return required


def _list_input_manifests(manifest_path: Path) -> set[Path]:
    input_paths = map(Path, read_manifest(manifest_path)["read"])
    return {
        path for path in input_paths if path.is_relative_to(RESULTS_DIR) and path.suffix == ".json"
    }


def _iter_removable_files(plan: Plan) -> Iterator[_FileGroup]:
    required_manifests = _find_required_manifests(plan)
    for step_class in _REMOVABLE_STEP_CLASSES:
        existing_manifests = set(Path().glob(str(step_class.get_manifest_path())))
        for path in sorted(existing_manifests - required_manifests):
            if "stage" in read_manifest(path):
                name = path.with_suffix("").as_posix()
                yield _FileGroup(name, [*list_unmodified_outputs(path), path])
    for path in sorted(RESULTS_DIR.glob("**/shard[_-]*/*.json")):
        yield _FileGroup(path.parent.as_posix(), [*list_unmodified_outputs(path), path])
    yield _FileGroup("unfinished jobs", [path for path in STAGING_DIR.rglob("*") if path.is_file()])
    # Only a finished step records which cache directories it uses.
    caching_steps = plan.list_steps(ScoreStep, TrainStep, CountStep)
    if all(plan.get_status(step).is_up_to_date for step in caching_steps):
        yield from _iter_unused_caches(required_manifests)
    else:
        print("The cache is kept, because some scoring remains to be done; run the studies first.")


def _iter_unused_caches(required_manifests: set[Path]) -> Iterator[_FileGroup]:
    used_cache_keys = {
        cache_key
        for path in required_manifests
        if path.exists()
        for cache_key in read_manifest(path)["facts"].get("cache", "").split(", ")
    }
    for directory in sorted(CACHE_DIR.glob("*")):
        if directory.name not in used_cache_keys:
            paths = [
                path for path in directory.rglob("*") if _CACHE_FILE_PATTERN.fullmatch(path.name)
            ]
            yield _FileGroup(directory.as_posix(), paths)
