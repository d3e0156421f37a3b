"""Run idiomscope and its baselines side by side, on the same text and number of threads."""

import argparse
import platform
import tempfile
import time
from pathlib import Path

import torch

import scoring
from classifier import evaluate_classifier
from classifier_languages import evaluate_classifier_languages
from comparison import benchmark_many_documents, compare_genres
from corpus_data import MAGPIE_PATH, SEMEVAL_PATH, VNC_PATH, WIKTIONARY_PATH
from default_lists import evaluate_default_lists
from gpu import run_gpu_benchmark
from harness import THREAD_COUNT
from idiomscope.models.inference.cpu_info import get_cpu_name, has_bf16
from idiomscope.storage.hashing import get_library_versions
from layers import benchmark_layers
from matcher import benchmark_million_sentences, evaluate_matcher
from matcher_languages import evaluate_matcher_languages
from paper_size import benchmark_paper_size
from prompts import benchmark_prompts
from ratings import evaluate_fitted_ratings
from release import compare_with_release
from rules import benchmark_rules
from topic_models import benchmark_topic_models

REQUIRED_FILES = (
    "leipzig/eng*-sentences.txt",
    "leipzig/fra*-sentences.txt",
    WIKTIONARY_PATH,
    "lexicon/redewendungen_final.txt",
    "id10m/dev_german.tsv",
    "multicopie/corpus.tsv",
    "dodiom/*.csv",
    "lnfr/17-lsex.csv",
    MAGPIE_PATH,
    "parseme/en.cupt",
    SEMEVAL_PATH,
    "compounds/*",
    "norms/*",
    VNC_PATH,
)
# Each takes the data directory and a temporary directory.
BENCHMARKS = {
    "rules": benchmark_rules,
    "release": compare_with_release,
    "demasking": scoring.benchmark_demasking,
    "causal": lambda data_dir, _: scoring.benchmark_causal_scoring(data_dir),
    "preparation": scoring.benchmark_preparation,
    "precision": lambda data_dir, _: scoring.compare_precisions(data_dir),
    "gpu": lambda _, temp_dir: run_gpu_benchmark(temp_dir),
    "snakemake": scoring.benchmark_scoring_workflow,
    "finder": lambda data_dir, _: evaluate_matcher(data_dir),
    "matcher-languages": evaluate_matcher_languages,
    "million": benchmark_million_sentences,
    "genres": compare_genres,
    "documents": benchmark_many_documents,
    "classifier": evaluate_classifier,
    "classifier-languages": lambda data_dir, _: evaluate_classifier_languages(data_dir),
    "lists": evaluate_default_lists,
    "prompts": benchmark_prompts,
    "layers": benchmark_layers,
    "ratings": evaluate_fitted_ratings,
    "topics": benchmark_topic_models,
    "paper-size": benchmark_paper_size,
}


def print_environment() -> None:
    instruction_set = torch.backends.cpu.get_cpu_capability()
    print(f"{get_cpu_name()}, {THREAD_COUNT} threads, {instruction_set}, native bf16: {has_bf16()}")
    versions = get_library_versions("torch", "transformers", "numba", "snakemake")
    print(f"Python {platform.python_version()}", *map(" ".join, versions.items()), sep=", ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path, help=f"contains {', '.join(REQUIRED_FILES)}")
    parser.add_argument("parts", nargs="*", choices=BENCHMARKS, help="by default, all of them")
    arguments = parser.parse_args()
    data_dir = arguments.data_dir.resolve()
    missing_files = [pattern for pattern in REQUIRED_FILES if not any(data_dir.glob(pattern))]
    if missing_files:
        parser.error(f"{data_dir} lacks {', '.join(missing_files)}")
    print_environment()
    for name in arguments.parts or BENCHMARKS:
        start_time = time.perf_counter()
        with tempfile.TemporaryDirectory() as temp_dir:
            BENCHMARKS[name](data_dir, Path(temp_dir))
        print(f"\n({name}: {time.perf_counter() - start_time:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
