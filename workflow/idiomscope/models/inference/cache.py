"""The append-only cache of model outputs, which makes scoring resumable and incremental.

Each writer creates its own files, named by the hash of their content. Jobs therefore need no lock,
even on a network file system, and a corrupt file is detected and its outputs are recomputed.
"""

import hashlib
import io
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomscope.models.inference.requests import ModelOutputs

# Pending outputs are written when either limit is exceeded.
FLUSH_SECONDS = 10
FLUSH_BYTES = 2**24


class _SortedIndex(NamedTuple):
    keys: NDArray[np.bytes_]
    locations: NDArray[np.int32]  # for each key, the index of its file and its row in that file


class OutputCache:
    """One cache partition: a directory of .npy files with rows of the same dtype."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.pending_outputs: list[ModelOutputs] = []
        self.last_flush_time = time.monotonic()
        self.paths: list[Path] = []
        # Each index is less than half as long as the previous one, so there are few to search.
        self.indices: list[_SortedIndex] = []
        for path in sorted(directory.glob("*.npy")):
            outputs = _read_verified_file(path)
            if outputs is not None:
                self._index_file(path, outputs)

    def fill_cached_rows(self, outputs: ModelOutputs) -> NDArray[np.bool_]:
        """Overwrite the rows of `outputs` whose `key` is cached, and return a mask of them."""
        requested_keys = outputs["key"].copy()
        is_cached = np.zeros(len(outputs), bool)
        for keys, locations in self.indices:
            key_indices = np.searchsorted(keys, requested_keys).clip(max=len(keys) - 1)
            hit_rows = np.flatnonzero((keys[key_indices] == requested_keys) & ~is_cached)
            file_indices, file_rows = locations[key_indices[hit_rows]].T
            for file_index in np.unique(file_indices):
                in_file = file_indices == file_index
                with suppress(FileNotFoundError):  # the cache may be cleared at any time
                    stored_outputs = np.load(self.paths[file_index], mmap_mode="r")
                    outputs[hit_rows[in_file]] = stored_outputs[file_rows[in_file]]
                    is_cached[hit_rows[in_file]] = True
        return is_cached

    def add_outputs(self, outputs: ModelOutputs) -> None:
        """Queue `outputs` for writing, and flush if the queue is large or old."""
        self.pending_outputs.append(outputs)
        pending_bytes = sum(batch.nbytes for batch in self.pending_outputs)
        if pending_bytes > FLUSH_BYTES or time.monotonic() - self.last_flush_time > FLUSH_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Write the pending outputs to a new file, atomically."""
        batches = self.pending_outputs
        self.pending_outputs = []
        self.last_flush_time = time.monotonic()
        if not batches:
            return
        outputs = np.concatenate(batches)
        buffer = io.BytesIO()
        np.save(buffer, outputs, allow_pickle=False)
        content = buffer.getvalue()
        self.directory.mkdir(parents=True, exist_ok=True)
        temp_path = self.directory / f"{uuid.uuid4().hex}.part"
        try:
            temp_path.write_bytes(content)
            path = temp_path.replace(self.directory / _compute_file_name(content))
        finally:
            temp_path.unlink(missing_ok=True)
        self._index_file(path, outputs)

    def _index_file(self, path: Path, outputs: ModelOutputs) -> None:
        keys = outputs["key"]
        rows = np.arange(len(outputs), dtype=np.int32)
        locations = np.column_stack([np.full_like(rows, len(self.paths)), rows])
        self.paths.append(path)
        while self.indices and len(self.indices[-1].keys) <= 2 * len(keys):
            previous = self.indices.pop()
            keys = np.concatenate([previous.keys, keys])
            locations = np.concatenate([previous.locations, locations])
        order = np.argsort(keys, kind="stable")  # Timsort, which merges sorted runs in linear time
        self.indices.append(_SortedIndex(keys[order], locations[order]))


def _compute_file_name(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32] + ".npy"


def _read_verified_file(path: Path) -> ModelOutputs | None:
    """Return the file's rows, or None if its content does not match its name."""
    content = path.read_bytes()
    if _compute_file_name(content) != path.name:
        return None
    outputs: ModelOutputs = np.load(io.BytesIO(content), allow_pickle=False)
    return outputs
