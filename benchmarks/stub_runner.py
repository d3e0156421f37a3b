"""The score stage with a model that takes no time: the rate at which a CPU could feed a GPU."""

import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import pyarrow.parquet as pq

from corpus_data import build_corpus
from idiomscope.models.inference.batching import TokenIds, compute_shared_prefix_lengths
from idiomscope.models.inference.checkpoints import fetch_model
from idiomscope.models.inference.requests import TOKEN_CLASS_COUNT, TOP_K
from idiomscope.models.inference.session import InferenceSession
from idiomscope.models.kind import Model
from idiomscope.models.scoring import score_shard
from idiomscope.settings import Compute
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.paths import CheckpointFiles

MAX_BATCH_TOKENS = 65_536


class StubRunner:
    """Return random scores, and count the tokens that a model would process, without padding."""

    def __init__(self, max_padding_fraction: float | None, *, is_causal: bool) -> None:
        self.max_padding_fraction = max_padding_fraction
        self.caches_prefixes = False
        self.shares_prefixes = is_causal and max_padding_fraction is None
        self.rng = np.random.default_rng(0)
        self.batch_token_counts: list[int] = []

    def score_tokens(
        self, sequences: list[TokenIds], requests: np.ndarray, _output_type: object
    ) -> dict[str, np.ndarray]:
        token_count = sum(map(len, sequences))
        if self.shares_prefixes:
            token_count -= int(compute_shared_prefix_lengths(sequences).sum())
        self.batch_token_counts.append(token_count)
        request_count = len(requests)
        return {
            "surprisal": self.rng.exponential(5, request_count),
            "rank": self.rng.integers(1, 1000, request_count),
            "top_token_ids": self.rng.zipf(1.2, (request_count, TOP_K)) % 50_000,
            "top_probabilities": self.rng.random((request_count, TOP_K)),
            "class_probabilities": self.rng.random((request_count, TOKEN_CLASS_COUNT)),
        }


class StubMeasurement(NamedTuple):
    word_count: int
    cpu_seconds: float
    median_batch_fill: float


def measure_score_stage(
    kind: str,
    checkpoint: str,
    corpus_format: str,
    corpus_path: Path,
    scope: str,
    max_padding_fraction: float | None,
    temp_dir: Path,
) -> StubMeasurement:
    corpus = build_corpus(temp_dir / f"stub-{corpus_format}", corpus_format, [corpus_path])
    output_dir = Path(tempfile.mkdtemp(dir=temp_dir))
    model = Model.model_validate({"kind": kind, "checkpoint": checkpoint})
    files = CheckpointFiles(manifest_path=output_dir / "fetch.json")
    write_manifest(files.manifest_path, {"facts": fetch_model(files, model)})
    runner = StubRunner(max_padding_fraction, is_causal=kind == "causal")
    start_time = time.process_time()
    with mock.patch.object(InferenceSession, "_load_runner", return_value=runner):
        score_shard(
            files,
            model,
            [scope],
            corpus,
            checkpoint_manifest=files,
            trained=None,
            cache_dir=output_dir / "cache",
            shard_index=0,
            shard_count=1,
            compute=Compute(batch_tokens=MAX_BATCH_TOKENS),
            threads=1,
        )
    return StubMeasurement(
        word_count=pq.read_metadata(output_dir / f"{scope}.parquet").num_rows,
        cpu_seconds=time.process_time() - start_time,
        median_batch_fill=float(np.median(runner.batch_token_counts)) / MAX_BATCH_TOKENS,
    )
