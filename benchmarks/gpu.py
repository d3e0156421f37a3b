"""Check GPU scores against the CPU, then time idiomscope, plain transformers and minicons.

Weights and text are random, so no corpus, network or Snakemake is needed. Without a GPU, tiny
models run on the CPU. minicons is measured if it is installed.
"""

import gc
import platform
import tempfile
import time
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
import transformers
from torch.profiler import ProfilerActivity, profile

from gpu_baselines import Scorer, ScorerConfig, load_idiomscope, load_minicons, load_transformers
from gpu_workloads import CPU_WORKLOADS, GPU_WORKLOADS, Workload, build_checkpoint, generate_texts
from harness import print_header, print_row
from idiomscope.models.inference import devices

FP32_TOLERANCE = 1e-3  # bits
REPEAT_COUNT = 3


def time_scorer(scorer: Scorer, texts: list[str], batch_size: int) -> tuple[float, np.ndarray]:
    """Return the wall time and the scores. Copying the scores to the host synchronizes the GPU."""
    gc.collect()
    start_time = time.perf_counter()
    scores = scorer.score_texts(texts, batch_size)
    return time.perf_counter() - start_time, scores


def select_batch_size(scorer: Scorer, texts: list[str]) -> int:
    """Warm the scorer up, and return the fastest of its batch sizes that fit in memory."""
    scorer.score_texts(texts[: len(texts) // 4], scorer.batch_sizes[0])
    durations = {}
    for batch_size in scorer.batch_sizes:
        try:
            durations[batch_size], _ = time_scorer(scorer, texts, batch_size)
        except torch.OutOfMemoryError:
            break
    return min(durations, key=durations.__getitem__)


def measure_gpu_seconds(scorer: Scorer, texts: list[str], batch_size: int) -> float:
    """Return the total duration of the CUDA kernels and copies of one call."""
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        scorer.score_texts(texts, batch_size)
    events = profiler.profiler.kineto_results.events()  # `profiler.events()` is much slower
    cuda = torch.autograd.DeviceType.CUDA
    return sum(event.duration_ns() for event in events if event.device_type() == cuda) / 1e9


def check_scores(workload: Workload, configs: list[ScorerConfig]) -> None:
    """Print each precision's error against plain transformers in fp32 on the CPU."""
    texts = generate_texts(8, workload.vocab_size, seed=1)
    cpu_config = replace(configs[0], precision="fp32", device=torch.device("cpu"))
    expected = load_transformers(cpu_config).score_texts(texts, 1)
    for config in configs:
        errors = np.abs(load_idiomscope(config).score_texts(texts, 0) - expected)
        print_row(
            workload.name,
            config.precision,
            len(errors),
            f"{errors.mean():.6f}",
            f"{errors.max():.6f}",
        )
        if config.precision == "fp32" and not errors.max() <= FP32_TOLERANCE:
            raise RuntimeError(f"{workload.name}: the fp32 error exceeds {FP32_TOLERANCE} bits.")


def compare_scorers(workload: Workload, config: ScorerConfig) -> None:
    loaders = {"idiomscope": load_idiomscope, "transformers": load_transformers}
    if find_spec("minicons"):
        loaders["minicons"] = load_minicons
    # Each repeat has new text, so that no scorer gains from a cache keyed by input shape.
    warmup_texts, *text_sets = (
        generate_texts(workload.sentence_count, workload.vocab_size, seed)
        for seed in range(2, REPEAT_COUNT + 3)
    )
    rates = {}
    scores = {}
    for name, load_scorer in loaders.items():
        scorer = load_scorer(config)
        batch_size = select_batch_size(scorer, warmup_texts)
        runs = [time_scorer(scorer, texts, batch_size) for texts in text_sets]
        run_rates = [len(run_scores) / seconds for seconds, run_scores in runs]
        rates[name] = np.median(run_rates)
        seconds, scores[name] = runs[-1]
        gpu_busy = ""
        if config.device.type == "cuda":
            gpu_busy = f"{measure_gpu_seconds(scorer, text_sets[-1], batch_size) / seconds:.0%}"
        print_row(
            workload.name,
            config.precision,
            name,
            batch_size or "auto",
            f"{len(scores[name]):,}",
            f"{rates[name]:,.0f} ({min(run_rates):,.0f} to {max(run_rates):,.0f})",
            f"{rates['idiomscope'] / rates[name]:.2f}x",
            gpu_busy,
            f"{np.abs(scores[name] - scores['idiomscope']).max():.5f}",
        )
        del scorer
        gc.collect()
        torch.cuda.empty_cache()


def run_gpu_benchmark(temp_dir: Path) -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = devices.select_device("auto", "fp32")
    workloads = GPU_WORKLOADS if device.type == "cuda" else CPU_WORKLOADS
    precisions = ["fp32", "bf16"] if devices.has_bf16(device.type) else ["fp32"]
    print(f"\n{devices.describe_device(device)}, Python {platform.python_version()}")
    for library in ("torch", "transformers", "minicons"):
        print(library, version(library) if find_spec(library) else "is not installed")
    print_header("Model", "Precision", "Tokens", "Mean error against the CPU (bits)", "Max error")
    timing_cases = []
    for workload in workloads:
        directory = temp_dir / workload.architecture
        build_checkpoint(workload, directory, device)
        configs = [
            ScorerConfig(str(directory), workload.is_causal, name, device) for name in precisions
        ]
        check_scores(workload, configs)
        timing_cases += [(workload, config) for config in configs]
    print_header(
        *("Model", "Precision", "Scorer", "Sentences per batch", "Tokens", "Tokens per second"),
        *("idiomscope's speedup", "GPU busy", "Max difference from idiomscope (bits)"),
    )
    for workload, config in timing_cases:
        compare_scorers(workload, config)
    print(
        f"\nMedian and range of {REPEAT_COUNT} runs from text to scores, after a warm-up. Only "
        "idiomscope also computes\nranks, top-k predictions and word scores. GPU busy is the "
        "kernel time of a profiled run\nover the wall time of an unprofiled run on the same text."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_dir:
        run_gpu_benchmark(Path(temp_dir))
