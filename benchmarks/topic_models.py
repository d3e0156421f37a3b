"""Topic models, beside scikit-learn, tomotopy, gensim and topic-context-model."""

import time
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from corpus_data import VNC_PATH, build_corpus, list_leipzig_files
from harness import (
    THREAD_COUNT,
    make_study,
    measure_workflow,
    print_header,
    print_row,
    run_implementation,
)
from idiomscope.corpora.schemas import SentenceBlock, iter_sentence_blocks
from idiomscope.models.scorer import ScoringContext
from idiomscope.models.topics import Topic, TopicTrainingSettings
from idiomscope.models.topics.documents import build_document_term_matrix, get_term_ids
from idiomscope.models.topics.lda import infer_topic_distributions
from idiomscope.models.topics.scorer import Scorer, compute_mixture_surprisal
from idiomscope.models.topics.serialization import TopicModel
from idiomscope.models.topics.training import load_training_documents
from idiomscope.storage.paths import CorpusFiles, ModelFiles

# The package, its environment and its task. idiomscope's last setting is its default.
TRAINERS = (
    ("idiomscope", None, {"passes": [1, 5, 20, 10]}),
    ("scikit-learn", None, {}),
    ("tomotopy", "topics", {"iterations": [10, 20, 25, 30, 35, 40, 80]}),
    ("gensim", "topics", {"passes": 2}),
)
SCORED_SENTENCE_COUNT = 2000

type Checkpoint = dict[str, Any]


def _index_words(block: SentenceBlock, id_by_term: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """Return the sentence index and the term ID of each word that is in the vocabulary."""
    term_ids = get_term_ids(block, lambda term: id_by_term.get(term, -1))
    in_vocabulary = term_ids >= 0
    return block.get_sentence_indices()[in_vocabulary], term_ids[in_vocabulary]


def _build_matrix(block: SentenceBlock, id_by_term: dict[str, int]) -> sparse.csr_array:
    shape = (len(block.sentences), len(id_by_term))
    return build_document_term_matrix(*_index_words(block, id_by_term), shape)


def compute_perplexities(term_topic_counts: np.ndarray, documents: sparse.csr_array) -> list[float]:
    """Return the perplexity with topics inferred from whole documents, and by document completion.

    The topics of every implementation go through the same inference.
    """
    topic_totals = term_topic_counts.sum(axis=0, dtype=np.float64)
    rows, term_ids = documents.nonzero()
    term_counts = documents[rows, term_ids].astype(int)
    rows = np.repeat(rows, term_counts)
    term_ids = np.repeat(term_ids, term_counts)
    all_words = np.ones(len(rows), bool)
    random_half = np.random.default_rng(0).random(len(rows)) < 0.5
    perplexities = []
    for is_observed, is_scored in (all_words, all_words), (random_half, ~random_half):
        observed_documents = build_document_term_matrix(
            rows[is_observed], term_ids[is_observed], documents.shape
        )
        theta = infer_topic_distributions(
            observed_documents, term_topic_counts, topic_totals, THREAD_COUNT
        )
        surprisals = compute_mixture_surprisal(
            theta, term_topic_counts / topic_totals, rows[is_scored], term_ids[is_scored]
        )
        perplexities.append(2 ** surprisals.mean())
    return perplexities


def _benchmark_training(corpus: CorpusFiles, temp_dir: Path) -> dict[str, list[Checkpoint]]:
    """Print and return each trainer's checkpoints, and save idiomscope's model in `temp_dir`."""
    documents, terms, fingerprints = load_training_documents(corpus, TopicTrainingSettings())
    documents_path = temp_dir / "documents.npz"
    sparse.save_npz(documents_path, documents)
    id_by_term = {term: index for index, term in enumerate(terms)}
    held_out_parts = []
    for block in iter_sentence_blocks(corpus):
        is_held_out = ~np.isin(block.sentences["fingerprint"].to_numpy(), fingerprints)
        held_out_parts.append(_build_matrix(block.filter_sentences(is_held_out), id_by_term))
    held_out_documents = sparse.vstack(held_out_parts, "csr")
    title = f"Training on {documents.shape[0]:,} sentences"
    print_header(title, "Setting", "Seconds", "Perplexity", "By completion")
    checkpoints = {}
    for package, environment_name, task in TRAINERS:
        result = run_implementation(
            "topic_models", package, environment_name, documents=str(documents_path), **task
        )
        checkpoints[package] = result["checkpoints"]
        for checkpoint in checkpoints[package]:
            perplexities = compute_perplexities(np.load(checkpoint["file"]), held_out_documents)
            checkpoint["perplexity"] = perplexities[0]
            print_row(
                result["version"],
                checkpoint["setting"],
                f"{checkpoint['seconds']:.1f}",
                *(f"{perplexity:,.0f}" for perplexity in perplexities),
            )
    model = TopicModel(terms, np.load(checkpoints["idiomscope"][-1]["file"]), fingerprints)
    model.save(ModelFiles.from_directory(temp_dir))
    return checkpoints


def _print_training_speedups(checkpoints: dict[str, list[Checkpoint]]) -> None:
    default = checkpoints["idiomscope"][-1]
    sklearn_fits = checkpoints["scikit-learn"]
    speedup = min(fit["seconds"] for fit in sklearn_fits) / default["seconds"]
    difference = default["perplexity"] / sklearn_fits[0]["perplexity"] - 1
    print(f"\nscikit-learn at its best n_jobs: {speedup:.1f}x.")
    print(f"Perplexity against n_jobs=1: {difference:+.1%}.")
    for package in ("tomotopy", "gensim"):
        ratios_above = []
        ratios_reached = []
        for checkpoint in checkpoints[package]:
            is_above = checkpoint["perplexity"] > default["perplexity"]
            ratios = ratios_above if is_above else ratios_reached
            ratios.append(checkpoint["seconds"] / default["seconds"])
        message = (
            f"{package}'s perplexity is higher after {max(ratios_above, default=0):.1f}x the time"
        )
        if ratios_reached:
            message += f", and as low at {ratios_reached[0]:.1f}x"
        print(f"{message}.")


def _benchmark_scoring(corpus: CorpusFiles, counts_path: str, temp_dir: Path) -> None:
    model_files = ModelFiles.from_directory(temp_dir)
    context = ScoringContext(threads=THREAD_COUNT, trained=model_files, corpus=corpus)
    scorer = Scorer(Topic(train="corpus", formula="paper"), context)
    model = TopicModel.load(model_files)
    id_by_term = {term: index for index, term in enumerate(model.terms)}
    block = next(iter_sentence_blocks(corpus))
    fingerprints = block.sentences["fingerprint"].to_numpy()
    block = block.filter_sentences(np.isin(fingerprints, model.training_fingerprints))
    block = block.filter_sentences(np.arange(len(block.sentences)) < SCORED_SENTENCE_COUNT)
    word_mask = np.ones(len(block.words), bool)
    scorer.words(block, word_mask)  # compiles the kernels
    start_time = time.perf_counter()
    surprisals = scorer.words(block, word_mask)["surprisal"].drop_null().to_numpy()
    seconds = time.perf_counter() - start_time

    documents = _build_matrix(block, id_by_term)
    documents_path = temp_dir / "scored.npz"
    sparse.save_npz(documents_path, documents)
    task = {"documents": str(documents_path), "counts": counts_path}
    result = run_implementation("topic_models", "topic-context-model", "tcm", **task)
    baseline = min(result["checkpoints"], key=lambda checkpoint: checkpoint["seconds"])
    # The baseline gives one surprisal for each nonzero cell of the matrix.
    documents.data = np.load(baseline["file"])
    errors = np.abs(documents[_index_words(block, id_by_term)] - surprisals)
    print_header(
        "Scoring, words per second", "idiomscope", result["version"], "Ratio", "Within 0.001 bits"
    )
    print_row(
        f"{len(surprisals):,} words",
        f"{len(surprisals) / seconds:,.0f}",
        f"{len(surprisals) / baseline['seconds']:,.0f}",
        f"{baseline['seconds'] / seconds:.0f}x",
        f"{(errors < 1e-3).mean():.2%}",
    )


def make_information_flow_config(reference_paths: list[Path], vnc_path: Path) -> dict[str, Any]:
    return {
        "corpora": {
            "vnc": {"dataset": "vnc", "path": str(vnc_path)},
            "news": {"format": "text", "path": list(map(str, reference_paths)), "language": "en"},
        },
        "models": {"topics": {"kind": "topic", "train": "news"}},
        "studies": [make_study("flow", "information-flow", "vnc", "topics", reference="news")],
    }


def benchmark_topic_models(data_dir: Path, temp_dir: Path) -> None:
    text_paths = list_leipzig_files(data_dir, "eng")
    corpus = build_corpus(temp_dir / "news", "text", text_paths)
    checkpoints = _benchmark_training(corpus, temp_dir)
    _print_training_speedups(checkpoints)
    _benchmark_scoring(corpus, checkpoints["idiomscope"][-1]["file"], temp_dir)
    config = make_information_flow_config(text_paths, data_dir / VNC_PATH)
    measurement = measure_workflow(temp_dir / "flow", config)
    sklearn_seconds = min(fit["seconds"] for fit in checkpoints["scikit-learn"])
    print_header(
        "Through snakemake",
        "Raw text to report",
        "Peak memory",
        "scikit-learn's fit alone",
        "Ratio",
    )
    print_row(
        "information-flow",
        f"{measurement.seconds:.0f} s",
        f"{measurement.peak_gigabytes:.1f} GB",
        f"{sklearn_seconds:.0f} s",
        f"{sklearn_seconds / measurement.seconds:.2f}x",
    )
