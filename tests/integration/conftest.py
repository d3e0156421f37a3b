import shutil

import pandas as pd
import pytest

from tests.support.completed_run import CORPUS_FILE, make_config
from tests.support.workflow import EXAMPLE_DIR, run_steps


@pytest.fixture(scope="session")
def original_run(tmp_path_factory, make_tiny_checkpoint):
    """Run `make_config()` once, and return its directory, which no test may change."""
    directory = tmp_path_factory.mktemp("original") / "a stüdy"
    shutil.copytree(make_tiny_checkpoint("roberta"), directory / "model")
    corpus = pd.read_csv(EXAMPLE_DIR / "idioms.csv").drop(columns="pos")
    corpus.to_csv(directory / CORPUS_FILE, index=False)
    shutil.copy(EXAMPLE_DIR / "everyday.txt", directory)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        run_steps(make_config())
    return directory


@pytest.fixture
def completed_run(original_run, work_dir):
    """Copy the original run to the working directory, with Snakemake's metadata."""
    return shutil.copytree(original_run, work_dir, dirs_exist_ok=True)


@pytest.fixture
def run_without_metadata(completed_run):
    shutil.rmtree(completed_run / ".snakemake")
    return completed_run
