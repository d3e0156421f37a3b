"""Shared fixtures. This file imports no Snakemake, so that the GPU tests run without it."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import checkpoints

EXAMPLE_DIR = Path(__file__).resolve().parents[1] / "resources/example"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Two test processes share the processor.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def make_tiny_checkpoint(tmp_path_factory):
    """Return a function from an architecture's name to the directory of a random checkpoint."""
    root = tmp_path_factory.mktemp("checkpoints")
    training_lines = [
        line
        for file_name in ("everyday.txt", "idioms.csv")
        for line in (EXAMPLE_DIR / file_name).read_text(encoding="utf-8").splitlines()
    ]

    def get_checkpoint_dir(architecture):
        if not (root / architecture).exists():
            checkpoints.build_checkpoint(architecture, root / architecture, training_lines)
        return str(root / architecture)

    return get_checkpoint_dir


@pytest.fixture
def work_dir(tmp_path, monkeypatch):
    """Change to an empty working directory, and return it."""
    monkeypatch.chdir(tmp_path)
    # A job that runs in this process replaces sys.stderr; this restores it afterwards.
    monkeypatch.setattr(sys, "stderr", sys.stderr)
    return tmp_path
