"""The memory and time that a job requests from a cluster."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from idiomscope.models.scopes import STREAMED_SCOPE_NAMES, Scope
from idiomscope.settings import Compute
from idiomscope.storage.manifests import read_manifest

_BYTES_PER_MB = 2**20
_BYTES_PER_PARAMETER = 4  # of `weights_mb`: single precision, whatever the checkpoint stores
# On a CPU, the weights are in memory as stored, as loaded, and again prepacked.
_CPU_WEIGHT_COPIES = 2.6
# A GPU receives them tensor by tensor from memory-mapped files, and the host holds its libraries.
_GPU_WEIGHT_COPIES = 0.25
_GPU_LIBRARY_MEM_MB = 2000
# Assumed from the peak arithmetic of small GPUs, and not measured. bf16 implies tensor cores.
_GPU_FP32_SPEEDUP = 50
_GPU_BF16_SPEEDUP = 200
_LOADED_MB_PER_MINUTE = 6000  # from a slow shared file system
# Two slow CPU cores score about 1,000 words a minute with 500 MB of weights.
_WORDS_PER_MINUTE = 1000
_REFERENCE_WEIGHTS_MB = 500
_WORDS_PER_SENTENCE = 30
_WORDS_PER_OCCURRENCE = 3
# A job that needs longer is retried, and continues from the score cache.
_MAX_RUNTIME_MINUTES = 24 * 60


@dataclass(frozen=True)
class Hardware:
    """How a job runs its checkpoint.

    Attributes:
        uses_gpu: Whether it requests a GPU.
        precision: The model's setting. `auto` counts as fp32, since the node is not yet known.
    """

    uses_gpu: bool = False
    precision: str = "fp32"

    def estimate_mem_mb(self, fp32_weights_mb: float) -> float:
        """Return the host memory that running the checkpoint takes."""
        weights_mb = fp32_weights_mb / 2 if self.precision == "bf16" else fp32_weights_mb
        if self.uses_gpu:
            return _GPU_LIBRARY_MEM_MB + _GPU_WEIGHT_COPIES * weights_mb
        return _CPU_WEIGHT_COPIES * weights_mb

    @property
    def speedup(self) -> int:
        """Its speed relative to two slow CPU cores."""
        if not self.uses_gpu:
            return 1
        return _GPU_BF16_SPEEDUP if self.precision == "bf16" else _GPU_FP32_SPEEDUP


CPU = Hardware()


@dataclass(frozen=True)
class _InputSize:
    """The size of a job's inputs. What the job has no input for is zero."""

    data_mb: float
    streamed_mb: float  # the part of `data_mb` that is never in memory at once
    weights_mb: float
    word_count: int
    occurrence_count: int

    def count_scored_words(self, scopes: Sequence[Scope]) -> int:
        """Return about how many words a job scores. With no scope, those are the target words."""
        target_word_count = _WORDS_PER_OCCURRENCE * self.occurrence_count
        if not scopes:
            return target_word_count
        total = 0
        for scope in scopes:
            if scope.name != "all" and not scope.is_reference:
                total += target_word_count
            elif scope.sample_size is None:
                total += self.word_count
            else:
                total += min(self.word_count, _WORDS_PER_SENTENCE * scope.sample_size)
        return total


def _measure_inputs(input_paths: Iterable[str]) -> _InputSize:
    """Return the size of those inputs that exist."""
    files = [path for path in map(Path, input_paths) if path.is_file()]
    metadata = {
        path.name: read_manifest(path)["facts"]
        for path in files
        if path.name in ("fetch.json", "read.json")
    }
    parameter_count = metadata.get("fetch.json", {}).get("parameters", 0)
    corpus_metadata = metadata.get("read.json", {})
    streamed_files = [
        path
        for path in files
        if path.name == "scores.parquet" and path.parent.name in STREAMED_SCOPE_NAMES
    ]
    return _InputSize(
        data_mb=sum(path.stat().st_size for path in files) / _BYTES_PER_MB,
        streamed_mb=sum(path.stat().st_size for path in streamed_files) / _BYTES_PER_MB,
        weights_mb=_BYTES_PER_PARAMETER * parameter_count / _BYTES_PER_MB,
        word_count=corpus_metadata.get("words", 0),
        occurrence_count=corpus_metadata.get("occurrences", 0),
    )


@dataclass(frozen=True, kw_only=True)
class ResourceEstimator:
    """A linear model of a job's needs. They grow with the input, and double with each attempt.

    Attributes:
        base_mem_mb: The memory of a job with no input.
        mem_mb_per_input_mb: The memory for each megabyte of input.
        base_minutes: The runtime of a job with no input.
        minutes_per_input_mb: The runtime for each megabyte of input.
        max_loaded_input_mb: The input size above which memory stops growing, because of streaming.
        may_use_gpu: Whether `compute.gpu_partition` can apply to the job.
    """

    base_mem_mb: int
    mem_mb_per_input_mb: float
    base_minutes: int
    minutes_per_input_mb: float
    max_loaded_input_mb: float = math.inf
    may_use_gpu: bool = False

    def has_partition(self, compute: Compute) -> bool:
        """Return whether the configuration names a SLURM partition that can apply to the job."""
        if compute.cpu_partition:
            return True
        return self.may_use_gpu and compute.device == "cuda" and bool(compute.gpu_partition)

    def estimate_mem_mb(
        self, input_paths: Iterable[str], attempt: int, hardware: Hardware = CPU
    ) -> int:
        """Return the megabytes of memory to request. The first `attempt` is 1."""
        size = _measure_inputs(input_paths)
        loaded_mb = min(size.data_mb - size.streamed_mb, self.max_loaded_input_mb)
        data_mem_mb = self.mem_mb_per_input_mb * loaded_mb
        mem_mb = self.base_mem_mb + data_mem_mb + hardware.estimate_mem_mb(size.weights_mb)
        return int(mem_mb * 2 ** (attempt - 1))

    def estimate_runtime(
        self,
        input_paths: Iterable[str],
        attempt: int,
        hardware: Hardware = CPU,
        *,
        scopes: Sequence[Scope] = (),
        shard_count: int = 1,
        runtime_factor: int = 1,
    ) -> int:
        """Return the minutes to request.

        Args:
            input_paths: The job's inputs.
            attempt: The number of this attempt, from 1.
            hardware: The job's device and precision.
            scopes: The scopes that the job scores.
            shard_count: The number of jobs that share the work.
            runtime_factor: A multiplier of the time that depends on the input, for a slow model.
        """
        size = _measure_inputs(input_paths)
        data_minutes = self.minutes_per_input_mb * size.data_mb
        reference_minutes = size.count_scored_words(scopes) / _WORDS_PER_MINUTE
        inference_minutes = reference_minutes * size.weights_mb / _REFERENCE_WEIGHTS_MB
        work_minutes = runtime_factor * (data_minutes + inference_minutes / hardware.speedup)
        shard_minutes = work_minutes / shard_count
        minutes = self.base_minutes + size.weights_mb / _LOADED_MB_PER_MINUTE + shard_minutes
        return min(int(minutes * 2 ** (attempt - 1)), _MAX_RUNTIME_MINUTES)


READING = ResourceEstimator(
    base_mem_mb=2000,
    mem_mb_per_input_mb=30,
    base_minutes=10,
    minutes_per_input_mb=0.2,
    max_loaded_input_mb=100,
)
TRAINING = ResourceEstimator(
    base_mem_mb=1500,
    mem_mb_per_input_mb=12,
    base_minutes=10,
    minutes_per_input_mb=0.2,
    may_use_gpu=True,
)
SCORING = ResourceEstimator(
    base_mem_mb=2500,
    mem_mb_per_input_mb=4,
    base_minutes=20,
    minutes_per_input_mb=0.1,
    may_use_gpu=True,
)
ANALYSIS = ResourceEstimator(
    base_mem_mb=3000,
    mem_mb_per_input_mb=20,
    base_minutes=20,
    minutes_per_input_mb=0.2,
)
