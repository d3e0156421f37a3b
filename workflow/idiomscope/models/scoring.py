"""The score stage, which runs one model on one shard of a corpus."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.corpora.sampling import hash_to_uniform
from idiomscope.corpora.schemas import SentenceBlock, iter_sentence_blocks
from idiomscope.language.information_density import summarize_sequences
from idiomscope.models.kind import Model
from idiomscope.models.loose_predictions import predict_loose_labels
from idiomscope.models.model_input import CompletionMetadata, complete_block, is_phrase_list
from idiomscope.models.progress_bar import ProgressBar
from idiomscope.models.schemas import WORD_KEY_COLUMNS, build_score_schema
from idiomscope.models.scopes import Scope
from idiomscope.models.scorer import BaseScorer, ScoringContext, create_scorer
from idiomscope.plugins import PluginError
from idiomscope.settings import Compute
from idiomscope.storage.metadata.models import ShardMetadata
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles, ModelFiles, StepFiles
from idiomscope.storage.tables import BlockWriter, read_table


def score_shard(
    outputs: StepFiles[object],
    model: Model,
    scopes: list[str],
    corpus: CorpusFiles,
    checkpoint_manifest: CheckpointFiles | None,
    trained: ModelFiles | None,
    cache_dir: Path,
    shard_index: int,
    shard_count: int,
    compute: Compute,
    threads: int,
) -> dict[str, ShardMetadata]:
    """Write a table of scores for each scope. They share a job so that the model is loaded once.

    Args:
        outputs: The shard's manifest. Each table is written beside it, as `<scope>.parquet`.
        model: The model's settings.
        scopes: The string form of each `Scope` to score.
        corpus: The corpus to score.
        checkpoint_manifest: The output of the model's `fetch` step, if it has one.
        trained: The output of the model's `train` step, if it has one.
        cache_dir: The directory of the score cache.
        shard_index: The shard to score, from 0.
        shard_count: The number of shards that the corpus is divided into.
        compute: The device and batch size.
        threads: The number of threads to use.

    Returns:
        The metadata of each scope, by its string form.
    """
    progress = ProgressBar(unit=" words", unit_scale=True, mininterval=1, smoothing=0, delay=1)
    context = ScoringContext(
        compute=compute,
        threads=threads,
        checkpoint_manifest=checkpoint_manifest,
        trained=trained,
        corpus=corpus,
        cache_dir=cache_dir,
        on_progress=progress.update,
    )
    scorer = create_scorer(model, context)
    shard = _Shard(corpus, shard_index, shard_count)
    metadata = {}
    previous_counts = Counter[str]()
    with progress:
        for scope in map(Scope.parse, scopes):
            progress.desc = (
                f"scoring {corpus.name} ({scope}, shard {shard_index + 1} of {shard_count})"
            )
            path = outputs.directory / f"{scope}.parquet"
            sentence_counts = _score_scope(path, scorer, model, scope, shard, progress)
            # The scorer's counts run across scopes, so each scope stores their increase.
            totals = scorer.get_metadata()
            counts = {
                key: total - previous_counts[key]
                for key, total in totals.items()
                if isinstance(total, int)
            }
            previous_counts.update(counts)
            metadata[str(scope)] = cast("ShardMetadata", {**sentence_counts, **totals, **counts})
        if "labels" in scopes:
            predict_loose_labels(
                outputs.directory, scorer, corpus, shard_index, shard_count, progress
            )
    return metadata


@dataclass(frozen=True)
class _Shard:
    """One of `count` consecutive ranges of sentences, with equally many words to score."""

    corpus: CorpusFiles
    index: int
    count: int

    def select_sentences(self, word_counts: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return a mask of this shard's sentences, given the number of words to score in each."""
        preceding_counts = np.cumsum(word_counts) - word_counts
        shard_indices = preceding_counts * self.count // max(word_counts.sum(), 1)
        mask: NDArray[np.bool_] = (word_counts > 0) & (shard_indices == self.index)
        return mask


def _score_scope(
    path: Path,
    scorer: BaseScorer,
    model: Model,
    scope: Scope,
    shard: _Shard,
    progress: ProgressBar,
) -> ShardMetadata:
    """Write the shard's scores for one scope to `path`, and return its sentence counts."""
    corpus = shard.corpus
    sentences = read_table(corpus.sentences, ["words", "fingerprint"])
    targets = read_table(corpus.targets)
    seen_mask = scorer.get_seen_in_training_mask(sentences["fingerprint"].to_numpy())
    word_counts = _count_words_to_score(scorer, scope, sentences, targets)
    shard_mask = shard.select_sentences(word_counts)
    word_counts[~shard_mask] = 0
    progress.total = progress.n + int(word_counts.sum())
    language = corpus.metadata["language"]
    # A classifier gets its texts as stored, which is how it got them in training.
    needs_completion = model.is_neural and scope.name != "labels" and is_phrase_list(corpus)
    with BlockWriter(path, build_score_schema(model, scope)) as writer:
        for block in _iter_blocks(corpus, word_counts, scorer):
            if needs_completion:
                block = complete_block(block, language)
            for scores in _score_block(scorer, model, scope, block, targets, language):
                writer.write(scores)
        progress.update(progress.total - progress.n)
    metadata: CompletionMetadata = {
        "sentences": int(shard_mask.sum()),
        "seen_in_training": int(seen_mask[shard_mask].sum()),
        "completed_sentences": int(shard_mask.sum()) if needs_completion else 0,
    }
    return metadata


def _count_words_to_score(
    scorer: BaseScorer, scope: Scope, sentences: pa.Table, targets: pa.Table
) -> NDArray[np.int64]:
    """Return the number of words that `scope` covers in each sentence of the corpus."""
    if scope.name not in ("all", "reference"):
        return np.bincount(targets["sentence"].to_numpy(), minlength=len(sentences))
    word_counts: NDArray[np.int64] = sentences["words"].to_numpy().astype(np.int64)
    if scope.is_reference:
        fingerprints = sentences["fingerprint"].to_numpy()
        # The sample is drawn before the exclusions, so that it is the same for every model.
        word_counts[~_sample_reference_sentences(fingerprints, scope.sample_size)] = 0
        word_counts[scorer.get_reference_exclusion_mask(fingerprints)] = 0
    return word_counts


def _sample_reference_sentences(
    fingerprints: NDArray[np.uint64], sample_size: int | None
) -> NDArray[np.bool_]:
    """Return a mask of `sample_size` pseudo-random sentences, or of all if that is None."""
    order = np.argsort(hash_to_uniform(fingerprints, "reference", 0), kind="stable")
    sample_mask = np.zeros(len(fingerprints), bool)
    sample_mask[order[:sample_size]] = True
    return sample_mask


def _iter_blocks(
    corpus: CorpusFiles, word_counts: NDArray[np.int64], scorer: BaseScorer
) -> Iterator[SentenceBlock]:
    """Yield the sentences with a positive word count, in blocks of the scorer's preferred size."""
    pending_blocks = []
    pending_word_count = 0
    remaining_word_count = word_counts.sum()
    for block in iter_sentence_blocks(corpus):
        block_counts = word_counts[block.sentences["sentence"].to_numpy()]
        if not block_counts.any():
            continue
        pending_blocks.append(block.filter_sentences(block_counts > 0))
        pending_word_count += block_counts.sum()
        remaining_word_count -= block_counts.sum()
        if pending_word_count >= scorer.get_preferred_block_size() or remaining_word_count == 0:
            yield SentenceBlock(
                pa.concat_tables(pending.sentences for pending in pending_blocks),
                pa.concat_tables(pending.words for pending in pending_blocks),
            )
            pending_blocks = []
            pending_word_count = 0


def _score_block(
    scorer: BaseScorer,
    model: Model,
    scope: Scope,
    block: SentenceBlock,
    targets: pa.Table,
    language: str,
) -> Iterator[pa.Table]:
    """Yield the rows that `scope` stores for one block, as one table for each row group."""
    match scope.name:
        case "targets":
            yield _score_words(scorer, model, block, block.words["is_target"].to_numpy())
        case "all":
            yield _score_words(scorer, model, block, np.ones(len(block.words), bool))
        case "reference":
            yield _score_sentences(scorer, block, language)
        case "expression":
            yield scorer.score_expressions(block, block.filter_table(targets))
        case "layers":
            yield scorer.compute_layer_means(block, block.filter_table(targets))
        case "states":
            yield from scorer.iter_layer_states(block, block.filter_table(targets))
        case "labels":
            yield scorer.classify_occurrences(block, block.filter_table(targets))
        case _:
            raise ValueError(f"Unknown scope `{scope}`.")


def _score_words(
    scorer: BaseScorer, model: Model, block: SentenceBlock, word_mask: NDArray[np.bool_]
) -> pa.Table:
    """Return the scores of the selected words, with the columns that identify each word."""
    scores = scorer.words(block, word_mask)
    # The writer would fill a missing column with nulls, and hide the mistake.
    for name in model.list_word_score_names():
        if name not in scores.column_names:
            raise PluginError(
                f"{type(model).__name__}.word_scores declares `{name}`, but its `Scorer.words`"
                f" returned only the columns {', '.join(scores.column_names)}."
            )
    for column in WORD_KEY_COLUMNS:
        scores = scores.append_column(column, block.words[column].filter(word_mask))
    return scores


def _score_sentences(scorer: BaseScorer, block: SentenceBlock, language: str) -> pa.Table:
    """Score all words of a block, and return a summary row for each sentence."""
    from idiomscope.language.frequency import get_zipf_frequencies  # wordfreq is slow to import

    scores = scorer.words(block, np.ones(len(block.words), bool))
    forms, form_indices = block.encode_words()
    covariates = {"frequency": get_zipf_frequencies(forms, language)[form_indices]}
    if "pieces" in scores.column_names:
        covariates["pieces"] = scores["pieces"].to_numpy()
    summary = summarize_sequences(
        block.get_sentence_indices(),
        len(block.sentences),
        scores["surprisal"].to_numpy(),
        covariates,
    )
    columns = {name: pa.array(values, from_pandas=True) for name, values in summary.items()}
    return pa.table({"sentence": block.sentences["sentence"], **columns})
