import re
from pathlib import Path

import pytest

from idiomscope.models.scopes import Scope
from idiomscope.pipeline.resources import READING, SCORING, Hardware
from idiomscope.storage.manifests import write_manifest
from tests.support.workflow import add_topic_study, make_study_config, run_snakemake


@pytest.mark.parametrize("estimate", [READING.estimate_mem_mb, READING.estimate_runtime])
def test_estimates_grow_with_the_input_and_double_on_retry(work_dir, estimate):
    def estimate_for_size(byte_count, attempt):
        Path("t.csv").write_bytes(b"x" * byte_count)
        return estimate(["t.csv"], attempt)

    assert estimate_for_size(10, 1) < estimate_for_size(10**7, 1)
    assert estimate_for_size(10, 2) == pytest.approx(2 * estimate_for_size(10, 1), abs=1)


def test_memory_for_a_half_precision_checkpoint_covers_single_precision(work_dir):
    write_manifest(Path("fetch.json"), {"facts": {"parameters": 10**9, "megabytes": 1907}})
    assert SCORING.estimate_mem_mb(["fetch.json"], 1) > 4.3 * 1907 + 2000


@pytest.mark.parametrize(
    ("scopes", "shard_count", "expected_minutes"),
    [
        (["targets"], 1, 20 + 30),
        (["expression", "all"], 1, 20 + 30 + 600),
        (["all"], 4, 20 + 150),
        (["reference-2000"], 1, 20 + 60),
    ],
)
def test_scoring_runtime_follows_the_scored_words(work_dir, scopes, shard_count, expected_minutes):
    write_manifest(Path("fetch.json"), {"facts": {"parameters": 500 * 2**20 // 4}})
    write_manifest(Path("read.json"), {"facts": {"words": 600_000, "occurrences": 10_000}})
    actual_minutes = SCORING.estimate_runtime(
        ["fetch.json", "read.json"],
        1,
        scopes=list(map(Scope.parse, scopes)),
        shard_count=shard_count,
    )
    assert actual_minutes == expected_minutes


def test_estimates_follow_the_precision_and_the_device(work_dir):
    write_manifest(Path("fetch.json"), {"facts": {"parameters": 7 * 10**9}})
    write_manifest(Path("read.json"), {"facts": {"words": 600_000, "occurrences": 30_000}})
    inputs = ["fetch.json", "read.json"]
    gpu = Hardware(uses_gpu=True, precision="bf16")
    gigabytes = [
        round(SCORING.estimate_mem_mb(inputs, 1, hardware) / 1000)
        for hardware in (Hardware(), Hardware(precision="bf16"), gpu)
    ]
    assert gigabytes == [72, 37, 8]
    assert SCORING.estimate_runtime(inputs, 1) == 24 * 60
    assert 30 < SCORING.estimate_runtime(inputs, 1, gpu) < 60


@pytest.mark.slow
def test_cpu_job_keeps_the_partition_of_the_profile(work_dir):
    config = make_study_config("some/model")
    config["compute"] = {"device": "cuda", "gpu_partition": "gpu"}
    options = ["--dry-run", "--default-resources", "slurm_partition=site"]
    output = run_snakemake(work_dir, add_topic_study(config), *options)
    jobs = re.findall(r"wildcards: .*model=(\w+), scopes.*\n(?:.*\n)?.*partition=(\w+)", output)
    assert set(jobs) == {("m", "gpu"), ("t", "site")}


def test_memory_estimate_excludes_streamed_scores(work_dir):
    estimates = {}
    for scope in ("expression", "states"):
        Path(scope).mkdir()
        Path(scope, "scores.parquet").write_bytes(b"x" * 2**20)
        estimates[scope] = SCORING.estimate_mem_mb([f"{scope}/scores.parquet"], 1)
    assert estimates["states"] == SCORING.estimate_mem_mb([], 1) < estimates["expression"]
