"""Time one implementation of topic model training or scoring on a document-term matrix.

A trainer yields its pseudo-counts (terms by topics) at checkpoints, with the seconds of training
so far. Reading the data and saving the checkpoints are not timed.
"""

import json
import sys
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

# The setting, the seconds so far, and the resulting array.
Checkpoints = Iterator[tuple[str, float, Any]]
TOPIC_COUNT = 100
PASS_COUNT = 10


def train_idiomscope(documents: Any, task: dict[str, Any]) -> Checkpoints:
    from idiomscope.models.topics import TopicTrainingSettings, lda

    documents = sparse.csr_array(documents)
    # The first call compiles the kernels, which users' later runs load from the cache.
    lda.fit_lda(documents[:10], TopicTrainingSettings(passes=1), 1, lambda: None)
    for passes in task["passes"]:
        start_time = time.perf_counter()
        counts = lda.fit_lda(
            documents, TopicTrainingSettings(passes=passes), task["threads"], lambda: None
        )
        yield f"{passes} passes", time.perf_counter() - start_time, counts


def train_scikit_learn(documents: Any, task: dict[str, Any]) -> Checkpoints:
    from sklearn.decomposition import LatentDirichletAllocation

    for job_count in sorted({1, task["threads"]}):
        start_time = time.perf_counter()
        lda = LatentDirichletAllocation(
            TOPIC_COUNT, max_iter=PASS_COUNT, random_state=0, n_jobs=job_count
        )
        lda.fit(documents.astype(np.float64))
        yield f"n_jobs={job_count}", time.perf_counter() - start_time, lda.components_.T


def train_tomotopy(documents: Any, task: dict[str, Any]) -> Checkpoints:
    import tomotopy as tp

    model = tp.LDAModel(k=TOPIC_COUNT, eta=1 / TOPIC_COUNT, seed=0)
    for start, end in zip(documents.indptr, documents.indptr[1:], strict=False):
        terms = np.repeat(documents.indices[start:end], documents.data[start:end].astype(int))
        model.add_doc(list(map(str, terms.tolist())))
    seconds = 0.0
    for iteration_count in task["iterations"]:
        start_time = time.perf_counter()
        model.train(iteration_count - model.global_step, workers=task["threads"])
        seconds += time.perf_counter() - start_time
        counts = np.empty((documents.shape[1], TOPIC_COUNT), np.float32)
        counts[list(map(int, model.used_vocabs))] = np.array(
            [model.get_topic_word_dist(topic, normalize=False) for topic in range(TOPIC_COUNT)]
        ).T
        yield f"{iteration_count} iterations", seconds, counts


def train_gensim(documents: Any, task: dict[str, Any]) -> Checkpoints:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaMulticore

    corpus = list(Sparse2Corpus(documents, documents_columns=False))
    word_by_id = {term: str(term) for term in range(documents.shape[1])}
    model = LdaMulticore(
        num_topics=TOPIC_COUNT,
        id2word=word_by_id,
        workers=task["threads"],
        chunksize=20_000,
        eval_every=None,
        random_state=0,
    )
    seconds = 0.0
    for passes in range(1, task["passes"] + 1):
        start_time = time.perf_counter()
        model.update(corpus)
        seconds += time.perf_counter() - start_time
        yield f"{passes} passes", seconds, model.state.get_lambda().T


def score_topic_context_model(documents: Any, task: dict[str, Any]) -> Checkpoints:
    """Score with a model that idiomscope trained, and yield each distinct word's surprisal."""
    from scipy.special import digamma
    from sklearn.decomposition import LatentDirichletAllocation
    from tcm import TopicContextModel

    lda = LatentDirichletAllocation(TOPIC_COUNT)  # with more jobs, it is many times slower
    lda.components_ = np.load(task["counts"]).T.astype(np.float64)
    totals = lda.components_.sum(axis=1, keepdims=True)
    lda.exp_dirichlet_component_ = np.exp(digamma(lda.components_) - digamma(totals))
    lda.doc_topic_prior_ = lda.topic_word_prior_ = 1 / TOPIC_COUNT
    model = TopicContextModel(lda)
    documents = sparse.csr_matrix(documents, dtype=np.int64)
    for batch_size in (128, 2048):
        start_time = time.perf_counter()
        surprisals = model.surprisal(documents, include_frequency=True, batch_size=batch_size)
        yield (
            f"batch_size={batch_size}",
            time.perf_counter() - start_time,
            np.asarray(surprisals[documents.nonzero()]).ravel(),
        )


# By package name.
IMPLEMENTATIONS = {
    "idiomscope": train_idiomscope,
    "scikit-learn": train_scikit_learn,
    "tomotopy": train_tomotopy,
    "gensim": train_gensim,
    "topic-context-model": score_topic_context_model,
}


def main() -> None:
    package = sys.argv[1]
    task = json.load(sys.stdin)
    documents_path = Path(task["documents"])
    checkpoints = IMPLEMENTATIONS[package](sparse.load_npz(documents_path), task)
    results = []
    for index, (setting, seconds, array) in enumerate(checkpoints):
        output_path = documents_path.with_name(f"{package}-{index}.npy")
        np.save(output_path, array)
        results.append({"setting": setting, "seconds": seconds, "file": str(output_path)})
    print(json.dumps({"checkpoints": results, "version": f"{package} {version(package)}"}))


if __name__ == "__main__":
    main()
