"""Deciding whether a step must run, and making Snakemake run it.

Snakemake's rerun triggers watch neither the library's code nor library versions, and its metadata
in .snakemake/ does not survive a copy of results/. So each job has one more input, an empty marker
file results/recipes/<stage>/<names>/<digest>-<generation>. A step that must run again asks for a
marker that does not exist yet. Snakemake creates it, and then reruns the step and all after it.

`StepStatus.state` is the first row of this table that applies:

    State            Condition                                             Marker
    NEVER_RUN        There is no manifest.                                 latest generation
    UNREADABLE       The manifest cannot be parsed.                        next generation
    UP_TO_DATE       The spec, inputs and outputs match the manifest.      latest generation
    TOUCHED          `snakemake --touch` has accepted this very mismatch.  latest generation
    SPEC_CHANGED     Settings, code or library versions differ.            next generation
    INPUTS_CHANGED   An input has other content, whatever its mtime.       next generation
    OUTPUTS_MISSING  An output that the manifest lists was deleted.        next generation

The generation is needed because a digest can come back (a setting is changed, and then restored),
and because an input can change under the same digest.
"""

from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from idiomscope.pipeline.steps.base import Step
from idiomscope.storage.hashing import get_digest, get_file_signature, hash_json
from idiomscope.storage.manifests import Manifest, read_manifest_if_valid
from idiomscope.storage.paths import MARKERS_DIR


class StepState(Enum):
    """How a step's outputs relate to its specification and inputs. See the module's docstring."""

    NEVER_RUN = auto()
    UNREADABLE = auto()
    UP_TO_DATE = auto()
    TOUCHED = auto()
    SPEC_CHANGED = auto()
    INPUTS_CHANGED = auto()
    OUTPUTS_MISSING = auto()


class StepStatus:
    """The state of one step, as it was when first asked for. Only `accept_outputs` writes."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self._marker_dir = MARKERS_DIR.joinpath(*step.key)

    @cached_property
    def manifest(self) -> Manifest[Any] | None:
        """The manifest of the step's last run."""
        return read_manifest_if_valid(self.step.manifest_path)

    @cached_property
    def state(self) -> StepState:
        # A mistake in the configuration, such as a path with no files, is raised by `spec`.
        digest = self.step.spec["digest"]
        if self.manifest is None:
            return StepState.UNREADABLE if self.step.manifest_path.exists() else StepState.NEVER_RUN
        state = _compare_with_manifest(self.manifest, digest, self.step.manifest_path.parent)
        if state is not StepState.UP_TO_DATE and self._get_touch_path(self.manifest).exists():
            return StepState.TOUCHED
        return state

    @property
    def is_up_to_date(self) -> bool:
        return self.state in (StepState.UP_TO_DATE, StepState.TOUCHED)

    def get_marker_path(self, *, is_planning: bool = True) -> Path:
        """Return the marker file that the step's jobs take as an input.

        Args:
            is_planning: False inside a job on a cluster, where Snakemake parses the workflow again
                after the main process has created the marker.
        """
        digest = self.step.spec["digest"]
        markers = self._marker_dir.glob(f"{digest}-*")
        generation = max((int(marker.name.split("-")[1]) for marker in markers), default=0)
        if is_planning and not self.is_up_to_date and self.state is not StepState.NEVER_RUN:
            generation += 1
        return self._marker_dir / f"{digest}-{max(generation, 1)}"

    def accept_outputs(self) -> None:
        """Make stale outputs count as up to date until the next change, for `snakemake --touch`."""
        if self.is_up_to_date or self.manifest is None:
            return
        self._marker_dir.mkdir(parents=True, exist_ok=True)
        self.get_marker_path().touch()  # --touch itself creates no missing file
        self._get_touch_path(self.manifest).touch()

    def _get_touch_path(self, manifest: Manifest[Any]) -> Path:
        """Return the file that records `--touch` for the present spec, manifest and inputs."""
        digest = hash_json([self.step.spec["digest"], manifest, _hash_current_inputs(manifest)])
        return self._marker_dir / f"touched-{digest}"


def _compare_with_manifest(manifest: Manifest[Any], digest: str, output_dir: Path) -> StepState:
    if manifest.get("digest") != digest:
        return StepState.SPEC_CHANGED
    recorded_digests = {path: get_digest(signature) for path, signature in manifest["read"].items()}
    if _hash_current_inputs(manifest) != recorded_digests:
        return StepState.INPUTS_CHANGED
    if not all((output_dir / name).exists() for name in manifest["files"]):
        return StepState.OUTPUTS_MISSING
    return StepState.UP_TO_DATE


def _hash_current_inputs(manifest: Manifest[Any]) -> dict[str, str]:
    """Return the present digest of each file that the last run read and that still exists."""
    return {
        path: get_digest(get_file_signature(Path(path), signature))
        for path, signature in manifest.get("read", {}).items()
        if Path(path).exists()
    }
