"""The name of a model's cache directory: a hash of everything that can change its outputs."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from idiomscope.storage.hashing import get_library_versions, hash_json, hash_normalized_source

# Editing these modules keeps the cache, because they do not lie between a request and its output.
# A change to tokenization or to the rules for words changes the requests, which have their own
# keys. Every other module of this package is hashed, so a new or renamed one cannot be missed.
UNHASHED_MODULES = frozenset(
    {
        "__init__.py",
        "alignment.py",
        "base_tokenizer.py",
        "cache.py",
        "cache_key.py",
        "checkpoint_config.py",
        "checkpoints.py",
        "checks.py",
        "cpu_info.py",
        "devices.py",
        "language_check.py",
        "layer_states.py",
        "loading.py",
        "scorer.py",
        "session.py",
        "start_token.py",
        "text.py",
        "token_formatter.py",
        "tokenizer.py",
        "word_table.py",
    }
)
_MODEL_FILE_SUFFIXES = (".safetensors", ".bin", ".index.json", ".py")


def compute_cache_key(
    file_hashes: Mapping[str, str],
    precision: str,
    token_classes: NDArray[np.float32] | None,
    adapters_hash: str | None = None,
) -> str:
    """Return a hash of the weights, the forward pass's code and libraries, and these arguments.

    Args:
        file_hashes: The hash of each checkpoint file, by name. Tokenizer files are ignored.
        precision: `fp32` or `bf16`.
        token_classes: The matrix that `ModelRunner` sums probabilities with, if any.
        adapters_hash: The digest of the adapters that are merged into the weights, if any.
    """
    model_hashes = {
        name: file_hash
        for name, file_hash in file_hashes.items()
        if name == "config.json" or name.endswith(_MODEL_FILE_SUFFIXES)
    }
    classes_hash = None
    if token_classes is not None:
        classes_hash = hashlib.sha256(token_classes.tobytes()).hexdigest()
    source_hash = hash_forward_pass_source(Path(__file__).parent)
    versions = get_library_versions("torch", "transformers")
    return hash_json([model_hashes, precision, classes_hash, adapters_hash, source_hash, versions])


@cache
def hash_forward_pass_source(package_dir: Path) -> str:
    """Return a hash of the forward pass's code that ignores comments, docstrings and formatting."""
    return hash_normalized_source(list_forward_pass_files(package_dir))


def list_forward_pass_files(package_dir: Path) -> list[Path]:
    """Return the modules under `package_dir` that are not in `UNHASHED_MODULES`."""
    return sorted(
        path
        for path in package_dir.rglob("[!.]*.py")  # editors and macOS leave hidden copies
        if path.relative_to(package_dir).as_posix() not in UNHASHED_MODULES
    )
