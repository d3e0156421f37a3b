"""The modules that checking and scoring import."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from idiomscope.storage.manifests import read_step_metadata
from tests.support.workflow import make_study_config, run_steps

RESCORE_SCRIPT = """
import sys
from pathlib import Path
from idiomscope.models.causal import Causal, checks
from idiomscope.models.scoring import score_shard
from idiomscope.settings import Compute
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles, StepFiles

model = Causal(checkpoint=sys.argv[1])
cache_dir = Path(sys.argv[2])
corpus = CorpusFiles.from_directory("results/corpora/c")
manifest = CheckpointFiles(manifest_path="results/models/m/fetch.json")
outputs = StepFiles(manifest_path="score.json")
checks.verify(model, corpus, manifest, [])
metadata = score_shard(
    outputs, model, ["targets"], corpus, manifest, None, cache_dir, 0, 1, Compute(), 1
)
heavy_modules = {"torch", "transformers", "snakemake"} & set(sys.modules)
print(metadata["targets"]["forward_passes"], *heavy_modules)
"""


@pytest.mark.slow
def test_cached_scoring_imports_no_heavy_module(work_dir, make_tiny_checkpoint):
    checkpoint = make_tiny_checkpoint("gpt2")
    run_steps(make_study_config(checkpoint, model={"kind": "causal"}), until="score")
    scores_dir = Path("results/scores/c/m/targets")
    metadata = read_step_metadata(scores_dir, "score")
    assert metadata["forward_passes"] > 0
    (model_cache_dir,) = Path("results").glob(f"*/{metadata['cache']}")
    command = [sys.executable, "-c", RESCORE_SCRIPT, checkpoint, model_cache_dir.parent]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "0\n"
    expected = pd.read_parquet(scores_dir / "scores.parquet")
    actual = pd.read_parquet("targets.parquet")
    assert list(actual["surprisal"]) == list(expected["surprisal"])
