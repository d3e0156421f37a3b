"""Time lm-evaluation-harness on pairs of context and continuation. Loading is not timed."""

import json
import math
import sys
import time
from importlib.metadata import version

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM


def compute_surprisals(model: HFLM, pairs: list[list[str]], batch_size: int) -> list[float]:
    """Return each continuation's surprisal in bits, as a multiple-choice task computes it."""
    model.batch_size_per_gpu = batch_size
    requests = [Instance("loglikelihood", {}, tuple(pair), idx=0) for pair in pairs]
    outputs = model.loglikelihood(requests, disable_tqdm=True)
    return [-log_probability / math.log(2) for log_probability, _ in outputs]


def main() -> None:
    task = json.load(sys.stdin)
    torch.set_num_threads(task["threads"])
    model = HFLM(task["checkpoint"], device="cpu", dtype="float32")
    compute_surprisals(model, [["A short sentence warms the model", " up"]], 1)
    runs = []
    for workload in task["workloads"]:
        seconds_by_batch_size = {}
        for batch_size in workload["batch_sizes"]:
            start_time = time.perf_counter()
            surprisals = compute_surprisals(model, workload["pairs"], batch_size)
            seconds_by_batch_size[batch_size] = time.perf_counter() - start_time
        batch_size, seconds = min(seconds_by_batch_size.items(), key=lambda item: item[1])
        runs.append({"seconds": seconds, "batch_size": batch_size, "surprisals": surprisals})
    print(json.dumps({"runs": runs, "version": f"lm-eval {version('lm-eval')}"}))


if __name__ == "__main__":
    main()
