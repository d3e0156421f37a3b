"""What does and does not change the name of a model's cache directory."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from idiomscope.models.inference import cache_key
from idiomscope.models.inference.cache_key import compute_cache_key

PACKAGE_DIR = Path(cache_key.__file__).parent
FILE_HASHES = {"model.safetensors": "1", "config.json": "2", "tokenizer.json": "3"}


def test_cache_key_ignores_tokenizer_and_unrelated_files():
    changed_hashes = FILE_HASHES | {"tokenizer.json": "x", "notes.txt": "y"}
    expected = compute_cache_key(FILE_HASHES, "fp32", None)
    assert compute_cache_key(changed_hashes, "fp32", None) == expected


def test_cache_key_depends_on_model_precision_classes_libraries_and_source(monkeypatch):
    keys = [
        compute_cache_key(FILE_HASHES, "fp32", None),
        compute_cache_key(FILE_HASHES | {"model.safetensors": "x"}, "fp32", None),
        compute_cache_key(FILE_HASHES | {"config.json": "x"}, "fp32", None),
        compute_cache_key(FILE_HASHES, "bf16", None),
        compute_cache_key(FILE_HASHES, "fp32", np.eye(3, dtype=np.float32)),
        compute_cache_key(FILE_HASHES, "fp32", np.eye(3, k=1, dtype=np.float32)),
    ]
    monkeypatch.setattr(cache_key, "get_library_versions", lambda *names: dict.fromkeys(names, "9"))
    keys.append(compute_cache_key(FILE_HASHES, "fp32", None))
    monkeypatch.setattr(cache_key, "hash_forward_pass_source", lambda package_dir: "x")
    keys.append(compute_cache_key(FILE_HASHES, "fp32", None))
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(
    ("module", "old_text", "new_text", "expects_change"),
    [
        ("runner.py", "math.log(2)", "math.log(3)", True),
        ("architectures.py", "Backend.BERT),", "Backend.PADDED),", True),
        ("runner.py", '"""Running', '# A comment.\n"""Executing', False),
        ("scorer.py", "4096", "2048", False),
    ],
)
def test_source_hash_follows_forward_pass_code(
    tmp_path, module, old_text, new_text, expects_change
):
    package_dir = shutil.copytree(PACKAGE_DIR, tmp_path / "inference")
    source = (package_dir / module).read_text(encoding="utf-8")
    assert old_text in source
    (package_dir / module).write_text(source.replace(old_text, new_text), encoding="utf-8")
    original_hash = cache_key.hash_forward_pass_source(PACKAGE_DIR)
    assert (cache_key.hash_forward_pass_source(package_dir) != original_hash) == expects_change


def test_new_module_is_hashed_by_default(tmp_path):
    (tmp_path / "backends").mkdir()
    for name in ("scorer.py", "new.py", "backends/scorer.py"):
        (tmp_path / name).touch()
    expected = [tmp_path / "backends/scorer.py", tmp_path / "new.py"]
    assert cache_key.list_forward_pass_files(tmp_path) == expected


def test_unhashed_modules_exist_and_do_not_compute_with_torch():
    torch_import = re.compile(r"^(import|from) torch\b", re.MULTILINE)
    torch_modules = {
        name
        for name in cache_key.UNHASHED_MODULES
        if torch_import.search((PACKAGE_DIR / name).read_text(encoding="utf-8"))
    }
    assert torch_modules == {"devices.py", "loading.py"}


def test_forward_pass_imports_no_module_outside_package():
    """Code that moves out of the package would no longer be hashed."""
    outside_import = re.compile(r"(?:from|import) idiomscope\.(?!models\.inference\b)([\w.]+)")
    imported_modules = {
        module
        for path in cache_key.list_forward_pass_files(PACKAGE_DIR)
        for module in outside_import.findall(path.read_text(encoding="utf-8"))
    }
    assert imported_modules == {"errors"}
