"""The speed and the log-probabilities of `kind: prompt`, against lm-evaluation-harness.

idiomscope's time includes rendering, tokenizing and the shots' prefixes, with no score cache. The
baseline runs each prompt whole, once for both answers. All prompts would take it many minutes, so
it runs those of median length, which need little padding, and its time is scaled by input tokens.
"""

import random
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus_data import MAGPIE_PATH, build_corpus, read_json_lines
from harness import THREAD_COUNT, print_header, print_row, run_implementation
from idiomscope.corpora.uses import Use
from idiomscope.models.classifier.uses import iter_corpus_uses
from idiomscope.models.inference.checkpoints import resolve_checkpoint_dir
from idiomscope.models.inference.requests import OutputType, TokenRequest
from idiomscope.models.prompt import ANSWER_LABELS, Prompt, training
from idiomscope.models.prompt.scorer import Scorer
from idiomscope.models.prompt.shots import Question
from idiomscope.models.scorer import ScoringContext
from idiomscope.settings import Compute
from idiomscope.storage.paths import CorpusFiles, ModelFiles

CHECKPOINT = "HuggingFaceTB/SmolLM2-360M-Instruct"
CORPUS_SIZE = 200


class Workload(NamedTuple):
    shots: int
    use_count: int
    baseline_prompt_count: int
    baseline_batch_sizes: tuple[int, ...]


WORKLOADS = (Workload(0, 24, 16, (1, 4, 16)), Workload(8, 12, 4, (1, 4)))


class Run(NamedTuple):
    """idiomscope's time for all uses, and its results for the prompts that the baseline gets."""

    seconds: float
    pairs: list[tuple[str, str]]
    surprisals: NDArray[np.float64]
    token_fraction: float  # of all prompts' tokens


def benchmark_prompts(
    data_dir: Path, temp_dir: Path, workloads: tuple[Workload, ...] = WORKLOADS
) -> None:
    lines = random.Random(0).sample(read_json_lines(data_dir / MAGPIE_PATH), CORPUS_SIZE)
    sample_path = temp_dir / "magpie.jsonl"
    sample_path.write_text("\n".join(lines), encoding="utf-8")
    corpus = build_corpus(temp_dir / "corpus", "magpie", [sample_path])
    uses = list(iter_corpus_uses(corpus, {}))
    runs = [
        _run_idiomscope(_load_scorer(workload, corpus, temp_dir), uses, workload)
        for workload in workloads
    ]
    tasks = [
        {"pairs": run.pairs, "batch_sizes": workload.baseline_batch_sizes}
        for run, workload in zip(runs, workloads, strict=True)
    ]
    checkpoint_dir = str(resolve_checkpoint_dir(Prompt(checkpoint=CHECKPOINT)))
    baseline = run_implementation(
        "lm_eval_runner", "lm-eval", "lm-eval", checkpoint=checkpoint_dir, workloads=tasks
    )
    print_header(
        f"{Path(CHECKPOINT).name}, fp32, six prompts for each use",
        "idiomscope, uses a second",
        f"{baseline['version']}, uses a second",
        "Ratio",
        "Largest difference, bits",
    )
    for workload, run, baseline_run in zip(workloads, runs, baseline["runs"], strict=True):
        baseline_seconds = baseline_run["seconds"] / run.token_fraction
        difference = np.abs(run.surprisals - baseline_run["surprisals"]).max()
        print_row(
            f"{workload.shots} shots, {workload.use_count} uses",
            f"{workload.use_count / run.seconds:.2f}",
            f"{workload.use_count / baseline_seconds:.3f}"
            f" (batch size {baseline_run['batch_size']})",
            f"{baseline_seconds / run.seconds:.1f}",
            f"{difference:.5f} in {len(run.pairs)} answers",
        )


def _load_scorer(workload: Workload, corpus: CorpusFiles, temp_dir: Path) -> Scorer:
    model = Prompt(checkpoint=CHECKPOINT, shots=workload.shots, train=["magpie"])
    trained = ModelFiles.from_directory(temp_dir)
    training.train(trained, model, [corpus], ScoringContext())
    context = ScoringContext(Compute(device="cpu"), threads=THREAD_COUNT, trained=trained)
    scorer = Scorer(model, context)
    warm_up_ids = np.arange(100, 108, dtype=np.int32)
    scorer.session.engine.score_tokens(
        [TokenRequest(warm_up_ids.tobytes(), 7, 0)], OutputType.SCORE
    )
    return scorer


def _run_idiomscope(scorer: Scorer, all_uses: list[Use], workload: Workload) -> Run:
    uses = all_uses[: workload.use_count]
    start_time = time.perf_counter()
    surprisals = scorer.compute_surprisals(uses, "en")
    seconds = time.perf_counter() - start_time

    texts = []
    lengths = []
    for question in map(Question.from_use, uses):
        shots = scorer.shot_selector.select_shots(question, "en")
        texts += scorer.encoder.format_prompts(question, shots)
        lengths += [
            prompt.input_length for prompt in scorer.encoder.encode_prompts(question, shots)
        ]
    skipped_count = (len(texts) - workload.baseline_prompt_count) // 2
    indices = np.argsort(lengths)[skipped_count:][: workload.baseline_prompt_count]
    answers = [scorer.encoder.model.get_answer(label) for label in ANSWER_LABELS]
    return Run(
        seconds,
        pairs=[(texts[index], f" {answer}") for index in indices for answer in answers],
        surprisals=surprisals.reshape(len(texts), -1)[indices].ravel(),
        token_fraction=np.take(lengths, indices).sum() / sum(lengths),
    )
