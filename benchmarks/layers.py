"""The time and memory of `layers: all`, against the same study with its one-layer probe."""

import json
import random
import sys
from pathlib import Path

import pandas as pd
import transformers

from corpus_data import MAGPIE_PATH, build_corpus, sample_ambiguous_idioms
from harness import (
    THREAD_COUNT,
    load_checkpoint_builders,
    make_study,
    measure_command,
    measure_workflow,
    print_header,
    print_row,
)
from idiomscope.analyses.detection.layers import LabelTask
from idiomscope.analyses.layers.curve import fit_curves
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.models.causal import Causal
from idiomscope.models.scoring import score_shard
from idiomscope.settings import Compute, Statistics
from idiomscope.storage.paths import StepFiles

CHECKPOINT = "openai-community/gpt2"
USE_COUNTS = (120, 300)
# A narrow random model and two-word texts give many hidden states for little arithmetic.
SYNTHETIC_USE_COUNTS = (8000, 24000)  # the scorer reaches its peak within a few chunks
SYNTHETIC_HIDDEN_SIZE = 256
SYNTHETIC_LAYER_COUNT = 24
SYNTHETIC_EXPRESSION_COUNT = 200


def benchmark_layers(data_dir: Path, temp_dir: Path) -> None:
    compare_whole_studies(data_dir, temp_dir)
    measure_memory_by_corpus_size(temp_dir)


def compare_whole_studies(data_dir: Path, temp_dir: Path) -> None:
    """Run each study from the corpus's file to the report, with an empty cache."""
    lines = sample_ambiguous_idioms(data_dir / MAGPIE_PATH)
    lines.sort(key=lambda line: json.loads(line)["idiom"])
    print_header(f"Uses, with {CHECKPOINT}", "One layer", "`layers: all`", "Ratio of times")
    for use_count in USE_COUNTS:
        path = temp_dir / f"{use_count}.jsonl"
        path.write_text("\n".join(lines[:use_count]), encoding="utf-8")
        measurements = []
        for name, settings in ("one", {}), ("all", {"layers": "all"}):
            config = {
                "corpora": {"magpie": {"dataset": "magpie", "path": str(path)}},
                "models": {"m": {"kind": "causal", "checkpoint": CHECKPOINT, "context": False}},
                "studies": [make_study("s", "detection", "magpie", "m", **settings)],
            }
            measurements.append(measure_workflow(temp_dir / f"{name}-{use_count}", config))
        one_layer, all_layers = measurements
        cells = [f"{each.seconds:.0f} s, {each.peak_gigabytes:.2f} GB" for each in measurements]
        print_row(use_count, *cells, f"{all_layers.seconds / one_layer.seconds:.2f}")


def measure_memory_by_corpus_size(temp_dir: Path) -> None:
    """Score and probe each corpus in one process, with a deep random model."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghij", k=4)) for _ in range(SYNTHETIC_EXPRESSION_COUNT)]
    checkpoint_dir = temp_dir / "checkpoint"
    build_deep_checkpoint(checkpoint_dir, words)
    print_header(f"Uses, with {SYNTHETIC_LAYER_COUNT} layers", "Hidden states", "Peak memory")
    for use_count in SYNTHETIC_USE_COUNTS:
        work_dir = temp_dir / f"synthetic-{use_count}"
        work_dir.mkdir()
        uses = pd.DataFrame(
            {
                "sentence": f"{first} [[{second}]]",
                "expression": second,
                "label": rng.choice([IDIOMATIC, LITERAL]),
            }
            for second in words
            for first in rng.sample(words, use_count // len(words))
        )
        uses.to_csv(work_dir / "uses.csv", index=False)
        measurement = measure_command(work_dir, sys.executable, __file__, checkpoint_dir)
        state_bytes = len(uses) * (SYNTHETIC_LAYER_COUNT + 1) * SYNTHETIC_HIDDEN_SIZE * 4
        gigabytes = (state_bytes / 2**30, measurement.peak_gigabytes)
        print_row(f"{len(uses):,}", *(f"{value:.2f} GB" for value in gigabytes))


def build_deep_checkpoint(output_dir: Path, words: list[str]) -> None:
    """Save a random GPT-2 whose tokenizer has one token for each of `words`."""
    tokenizer = load_checkpoint_builders()["train_tokenizer"](
        "bytes", [" ".join(words), *words], 2000, add_special_tokens=False
    )
    config = transformers.GPT2Config(
        vocab_size=len(tokenizer),
        n_embd=SYNTHETIC_HIDDEN_SIZE,
        n_layer=SYNTHETIC_LAYER_COUNT,
        n_head=4,
        n_inner=32,
        bos_token_id=0,
        eos_token_id=2,
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(output_dir)
    tokenizer.save_pretrained(output_dir)


def score_and_probe(checkpoint: str) -> None:
    """Store all layers' states for the working directory's uses.csv, and fit the curves."""
    work_dir = Path.cwd()
    corpus = build_corpus(work_dir / "corpus", "table", [work_dir / "uses.csv"])
    score_shard(
        StepFiles(manifest_path=work_dir / "score.json"),
        Causal(checkpoint=checkpoint),
        ["states"],
        corpus,
        checkpoint_manifest=None,
        trained=None,
        cache_dir=work_dir,
        shard_index=0,
        shard_count=1,
        compute=Compute(device="cpu"),
        threads=THREAD_COUNT,
    )
    uses = pd.read_parquet(corpus.occurrences).set_index("occurrence")
    uses = uses[["expression"]].assign(y=(uses["label"] == IDIOMATIC).astype(float))
    fit_curves(work_dir / "states.parquet", LabelTask(uses, Statistics()))


if __name__ == "__main__":
    score_and_probe(sys.argv[1])
