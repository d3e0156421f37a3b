"""The scorer that masked and causal models share: from words to requests, and outputs to scores."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import ClassVar, TypedDict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.garbage_collection import pause_gc
from idiomscope.models.inference.alignment import Alignment, TokenizedWord, WordAligner
from idiomscope.models.inference.layer_states import get_max_chunk_size, pool_layer_states
from idiomscope.models.inference.requests import ALL_LAYERS, ModelOutputs, OutputType, TokenRequest
from idiomscope.models.inference.session import InferenceSession
from idiomscope.models.inference.token_formatter import TokenFormatter
from idiomscope.models.inference.word_table import (
    Columns,
    Probabilities,
    TokenColumnBuilder,
    WordOutputs,
    compute_score_columns,
    insert_unscored_rows,
)
from idiomscope.models.schemas import (
    EXPRESSION_SCORES_SCHEMA,
    LAYER_MEANS_SCHEMA,
    WORD_KEY_COLUMNS,
    build_word_score_schema,
)
from idiomscope.models.scorer import BaseScorer
from idiomscope.plugins import PluginError
from idiomscope.storage.metadata.models import ScorerMetadata

# A chunk is the words whose requests are sorted into batches together.
_MIN_CHUNK_WORDS = 4096

type RequestGroups = Sequence[Sequence[TokenRequest]]


class ExpressionScores(TypedDict, total=False):
    """One row of `EXPRESSION_SCORES_SCHEMA`. An omitted key is stored as null."""

    occurrence: int
    hidden_surprisal: float
    cohesion: float
    entropy_fall: float
    shift: float
    state: NDArray[np.float32]


class NeuralScorer(BaseScorer, ABC):
    """The base class of the masked and causal scorers.

    A subclass builds the requests that score a word. To add a per-word score, list it in the
    kind's `Model.word_scores` and override `compute_word_scores`.

    Attributes:
        word_output_type: The outputs that `words` requests for each token. It must have scores.
    """

    word_output_type: ClassVar[OutputType] = OutputType.SCORE

    def __init__(self, session: InferenceSession) -> None:
        self.session = session
        self.tokenizer = session.tokenizer
        self.engine = session.engine
        self.max_length = session.checkpoint_config.max_length
        self._on_progress = session.scoring_context.on_progress
        self._aligner = WordAligner(self.tokenizer, session.model, self.max_length)
        self._token_column_builder = TokenColumnBuilder(TokenFormatter(self.tokenizer))

    @abstractmethod
    def build_requests(self, word: TokenizedWord) -> list[TokenRequest]:
        """Return a request for each token, then any that `compute_boundary_probabilities` needs."""

    @abstractmethod
    def build_unmasked_requests(self, word: TokenizedWord) -> list[TokenRequest]:
        """Return requests at the positions where the word's tokens are the input."""

    @abstractmethod
    def is_windowed(self, word: TokenizedWord) -> bool:
        """Return whether the word's context is truncated to fit `max_length`."""

    def compute_word_scores(
        self, word: TokenizedWord, token_outputs: ModelOutputs
    ) -> Mapping[str, float]:
        """Return one word's value for each of `Model.word_scores`, by name. NaN is stored as null.

        Args:
            word: The word. Words that share a token are one `word`, and each gets its values.
            token_outputs: One row for each of its tokens, with the fields that
                `requests.make_output_dtype` lists: `surprisal`, `rank`, `top_probabilities` and
                others. For `entropy`, set `word_output_type = OutputType.SCORE_AND_STATISTICS`.
        """
        return {}

    def compute_boundary_probabilities(
        self, chunk: WordOutputs
    ) -> tuple[Probabilities, Probabilities]:
        """Return each word's `start_probability` and `end_probability`, or NaN if it has none."""
        return np.full(len(chunk.words), np.nan), np.full(len(chunk.words), np.nan)

    def build_layer_mean_requests(self, word: TokenizedWord) -> RequestGroups:
        """Return groups of requests, whose mean hidden states are concatenated in `layer_mean`.

        The requests of one group must have the same input IDs.
        """
        return [self.build_unmasked_requests(word)]

    def score_occurrences(
        self, occurrences: Sequence[Sequence[TokenizedWord]]
    ) -> list[ExpressionScores]:
        """Return the scores of each occurrence. An override reports the words as progress."""
        return [{} for _ in occurrences]

    def get_preferred_block_size(self) -> int:
        """Return a word count that fills many batches.

        A word takes a whole sentence of a masked model's batch, but one token of a causal model's.
        """
        max_batch_tokens = self.engine.max_batch_tokens or 0
        word_count = 4 * max_batch_tokens if self.session.model.is_causal else max_batch_tokens
        return max(_MIN_CHUNK_WORDS, word_count)

    def get_metadata(self) -> ScorerMetadata:
        return self.session.get_metadata()

    @pause_gc()
    def words(self, block: SentenceBlock, word_mask: NDArray[np.bool_]) -> pa.Table:
        def prepare_chunk(
            rows: pa.Table,
        ) -> tuple[list[Alignment], list[TokenizedWord], RequestGroups]:
            alignments = self._aligner.align_words(block, rows)
            words = _select_tokenized(alignments)
            return alignments, words, [self.build_requests(word) for word in words]

        full_schema = build_word_score_schema(self.session.model)
        schema = pa.schema(field for field in full_schema if field.name not in WORD_KEY_COLUMNS)
        tables = [schema.empty_table()]
        selected_rows = block.words.filter(word_mask)
        row_chunks = _iter_chunks(selected_rows, "sentence", self.get_preferred_block_size)
        for alignments, words, request_groups in _prefetch(prepare_chunk, row_chunks):
            outputs = self._run_flattened(request_groups, self.word_output_type, len(alignments))
            offsets = np.cumsum([0, *map(len, request_groups)])
            scores = self._build_score_table(WordOutputs(words, outputs, offsets))
            table = insert_unscored_rows(scores, alignments)
            tables.append(table.select(schema.names).cast(schema))
        return pa.concat_tables(tables)

    def score_expressions(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        tables = [EXPRESSION_SCORES_SCHEMA.empty_table()]
        for words_by_occurrence, word_count in self._iter_occurrence_chunks(block, targets):
            rows = self.score_occurrences(list(words_by_occurrence.values()))
            request_groups = list(self._build_use_requests(words_by_occurrence).values())
            # If `score_occurrences` computed anything, it has reported these words as progress.
            unreported_count = 0 if any(rows) else word_count
            groups = self.run_requests(request_groups, OutputType.MIDDLE_STATE, unreported_count)
            for occurrence, row, outputs in zip(words_by_occurrence, rows, groups, strict=True):
                middle_state = outputs["hidden_state"].mean(axis=0)
                row["occurrence"] = occurrence
                row["state"] = np.append(middle_state, row.get("state", [])).astype(np.float32)
            tables.append(pa.Table.from_pylist(rows, EXPRESSION_SCORES_SCHEMA))
        return pa.concat_tables(tables)

    def compute_layer_means(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        tables = [LAYER_MEANS_SCHEMA.empty_table()]
        for words_by_occurrence, word_count in self._iter_occurrence_chunks(block, targets):
            if words_by_occurrence:
                means = self._pool_occurrences(list(words_by_occurrence.values()))
                columns = [list(words_by_occurrence), means]
                tables.append(pa.table(columns, schema=LAYER_MEANS_SCHEMA))
            self._on_progress(word_count)
        return pa.concat_tables(tables)

    def iter_layer_states(self, block: SentenceBlock, targets: pa.Table) -> Iterator[pa.Table]:
        num_layers = self.session.checkpoint_config.num_layers
        max_size = get_max_chunk_size(num_layers, self.engine.hidden_size)
        chunks = self._iter_occurrence_chunks(block, targets, max_size)
        for words_by_occurrence, word_count in chunks:
            requests = self._build_use_requests(words_by_occurrence)
            yield from pool_layer_states(self.engine, num_layers, requests)
            self._on_progress(word_count)

    def run_requests(
        self, request_groups: RequestGroups, output_type: OutputType, word_count: int
    ) -> list[ModelOutputs]:
        """Return the outputs of each group, reporting `word_count` words of progress in all."""
        outputs = self._run_flattened(request_groups, output_type, word_count)
        offsets = accumulate(map(len, request_groups), initial=0)
        return [outputs[start:end] for start, end in pairwise(offsets)]

    def _run_flattened(
        self, request_groups: RequestGroups, output_type: OutputType, word_count: int
    ) -> ModelOutputs:
        requests = [request for group in request_groups for request in group]
        words_per_request = word_count / max(len(requests), 1)
        return self.engine.score_tokens(
            requests, output_type, lambda count: self._on_progress(count * words_per_request)
        )

    def _build_score_table(self, chunk: WordOutputs) -> pa.Table:
        return pa.table(
            {
                **compute_score_columns(chunk, *self.compute_boundary_probabilities(chunk)),
                **self._token_column_builder.build_columns(chunk),
                **self._compute_declared_columns(chunk),
                "windowed": np.array([self.is_windowed(word) for word in chunk.words], bool),
            }
        )

    def _compute_declared_columns(self, chunk: WordOutputs) -> Columns:
        """Return a column for each of `Model.word_scores`."""
        names = self.session.model.list_word_score_names()
        if not names:
            return {}
        values = np.empty((len(names), len(chunk.words)))
        for index, word in enumerate(chunk.words):
            scores = self.compute_word_scores(word, chunk.get_token_outputs(index))
            if scores.keys() != set(names):
                raise PluginError(
                    f"{type(self).__module__}: compute_word_scores returned {list(scores)}, but "
                    f"{type(self.session.model).__name__}.word_scores declares {names}."
                )
            values[:, index] = [scores[name] for name in names]
        return {
            name: pa.array(column, from_pandas=True)
            for name, column in zip(names, values, strict=True)
        }

    def _build_use_requests(
        self, words_by_occurrence: Mapping[int, Sequence[TokenizedWord]]
    ) -> dict[int, list[TokenRequest]]:
        """Return the unmasked requests for all tokens of each occurrence."""
        return {
            occurrence: [
                request for word in words for request in self.build_unmasked_requests(word)
            ]
            for occurrence, words in words_by_occurrence.items()
        }

    def _pool_occurrences(
        self, occurrences: Sequence[Sequence[TokenizedWord]]
    ) -> list[NDArray[np.float32]]:
        """Return each occurrence's `layer_mean`, which is the mean over its words."""
        words = [word for occurrence in occurrences for word in occurrence]
        inputs = []
        for word in words:
            for requests in self.build_layer_mean_requests(word):
                input_ids = np.frombuffer(requests[0].input_ids, np.int32)
                positions = [request.position for request in requests]
                inputs.append((input_ids, [(ALL_LAYERS, positions)]))
        word_states = self.engine.pool_hidden_states(inputs).reshape(len(words), -1)
        occurrence_ends = np.cumsum([len(occurrence) for occurrence in occurrences])
        return [states.mean(axis=0) for states in np.split(word_states, occurrence_ends[:-1])]

    def _iter_occurrence_chunks(
        self, block: SentenceBlock, targets: pa.Table, max_chunk_size: int = sys.maxsize
    ) -> Iterator[tuple[dict[int, list[TokenizedWord]], int]]:
        """Yield each chunk's words by occurrence ID, and its word count with skipped words.

        An occurrence with a word that cannot be scored is skipped, because a mean over some of its
        words would not be comparable with a mean over all.
        """

        def get_chunk_size() -> int:
            # A quarter of the usual size, because these outputs include hidden states.
            size = max(_MIN_CHUNK_WORDS, self.engine.max_batch_tokens or 0) // 4
            return min(size, max_chunk_size)

        for rows in _iter_chunks(targets, "occurrence", get_chunk_size):
            alignments = self._aligner.align_words(block, rows)
            pairs = zip(rows["occurrence"].to_pylist(), alignments, strict=True)
            words_by_occurrence = {}
            for occurrence, group in groupby(pairs, itemgetter(0)):
                occurrence_alignments = [alignment for _, alignment in group]
                words = _select_tokenized(occurrence_alignments)
                if len(words) == len(occurrence_alignments):
                    words_by_occurrence[occurrence] = words
            yield words_by_occurrence, len(rows)


def _select_tokenized(alignments: Iterable[Alignment]) -> list[TokenizedWord]:
    return [alignment for alignment in alignments if isinstance(alignment, TokenizedWord)]


def _iter_chunks(
    table: pa.Table, key_column: str, get_chunk_size: Callable[[], int]
) -> Iterator[pa.Table]:
    """Yield about equal slices of a table that is sorted by `key_column`, never splitting a key.

    The size is requested anew for each slice, because it changes once the model is loaded.
    """
    keys = table[key_column].to_numpy()
    start = 0
    while start < len(keys):
        remaining_rows = len(keys) - start
        remaining_chunks = max(1, round(remaining_rows / get_chunk_size()))
        last_row = start + math.ceil(remaining_rows / remaining_chunks) - 1
        end = int(np.searchsorted(keys, keys[last_row], side="right"))
        yield table.slice(start, end - start)
        start = end


def _prefetch[T](prepare: Callable[[pa.Table], T], chunks: Iterable[pa.Table]) -> Iterator[T]:
    """Yield `prepare(chunk)`, preparing the next chunk in a thread while the model runs."""
    with ThreadPoolExecutor(1) as executor:
        futures = (executor.submit(prepare, chunk) for chunk in chunks)
        current_future = next(futures, None)
        while current_future:
            next_future = next(futures, None)
            yield current_future.result()
            current_future = next_future
