"""Serving requests from the cache where possible, and otherwise from batched forward passes."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from idiomscope.errors import UserError
from idiomscope.models.inference.batching import BatchSampler, RequestsBySequence, merge_prefixes
from idiomscope.models.inference.cache import OutputCache
from idiomscope.models.inference.requests import (
    BYTES_PER_TOKEN_ID,
    KEY_DTYPE,
    ModelOutputs,
    OutputFields,
    OutputType,
    PoolingRequest,
    TokenIds,
    TokenRequest,
    make_output_dtype,
    make_pooling_dtype,
)

if TYPE_CHECKING:
    from idiomscope.models.inference.runner import ModelRunner

_POOLING_PARTITION = "mean-states"

# Receives the number of requests completed since its last call, which may be fractional.
type ProgressCallback = Callable[[float], object]
# A layer index, and the positions whose hidden states are averaged.
type Pool = tuple[int, Sequence[int]]
# Maps a request's index to its input IDs and the last position that it reads.
type _InputGetter = Callable[[int], tuple[bytes, int]]
# Takes a batch's sequences and, for each request, the index of its sequence and its own index.
type _BatchFunction = Callable[[list[TokenIds], NDArray[np.intp], NDArray[np.intp]], OutputFields]


def is_out_of_memory(error: RuntimeError) -> bool:
    """Return whether an allocation failed. Only CUDA has an exception class for this."""
    return "out of memory" in str(error) or "can't allocate memory" in str(error)


class InferenceEngine:
    """Deduplicates, caches and batches the requests to one model.

    Args:
        load_runner: Loads the model. It is called at the first cache miss.
        hidden_size: The width of the model's hidden states.
        cache_dir: The directory for this model's outputs, or None to cache nothing.
        max_batch_tokens: The limit on a batch, or None to derive it from the device's free memory.
        causal: Whether the model's outputs are independent of later tokens.
    """

    def __init__(
        self,
        load_runner: Callable[[], ModelRunner],
        hidden_size: int,
        cache_dir: Path | None,
        max_batch_tokens: int | None,
        *,
        causal: bool = False,
    ) -> None:
        self.load_runner = load_runner
        self.hidden_size = hidden_size
        self.cache_dir = cache_dir
        self.max_batch_tokens = max_batch_tokens
        self.causal = causal
        self.caches_by_partition: dict[str, OutputCache] = {}
        self.forward_pass_count = 0  # sequences, not batches
        self.cache_hit_count = 0

    @cached_property
    def runner(self) -> ModelRunner:
        """The model. Loading it imports torch, so it is deferred until the first cache miss."""
        return self.load_runner()

    def score_tokens(
        self,
        requests: Sequence[TokenRequest],
        output_type: OutputType,
        on_progress: ProgressCallback = lambda count: None,
    ) -> ModelOutputs:
        """Return one row for each request, with the fields of `output_type`."""

        def get_input(index: int) -> tuple[bytes, int]:
            return requests[index][:2]

        def run_batch(
            sequences: list[TokenIds],
            sequence_indices: NDArray[np.intp],
            request_indices: NDArray[np.intp],
        ) -> OutputFields:
            positions_and_ids = np.array([requests[i][1:] for i in request_indices.tolist()])
            request_matrix = np.column_stack([sequence_indices, positions_and_ids])
            return self.runner.score_tokens(sequences, request_matrix, output_type)

        keys = [request.compute_key(causal=self.causal) for request in requests]
        dtype = make_output_dtype(output_type, self.hidden_size)
        return self._compute_outputs(
            keys, dtype, output_type.value, get_input, run_batch, on_progress
        )

    def pool_hidden_states(
        self,
        inputs: Sequence[tuple[TokenIds, Sequence[Pool]]],
        on_progress: ProgressCallback = lambda count: None,
    ) -> NDArray[np.float32]:
        """Return mean hidden states of shape (input, pool, hidden_size).

        A pool without positions gives zeros. Layers after the deepest requested one are not run.

        Args:
            inputs: Each sequence with its pools. All sequences have the same number of pools.
            on_progress: Counts the pools that have positions.
        """
        all_requests = []
        for token_ids, pools in inputs:
            input_ids = np.asarray(token_ids, np.int32).tobytes()
            all_requests += [
                PoolingRequest(input_ids, layer_index, tuple(positions))
                for layer_index, positions in pools
            ]
        requests = [request for request in all_requests if request.positions]

        def get_input(index: int) -> tuple[bytes, int]:
            return requests[index].input_ids, max(requests[index].positions)

        def run_batch(
            sequences: list[TokenIds],
            sequence_indices: NDArray[np.intp],
            request_indices: NDArray[np.intp],
        ) -> OutputFields:
            batch_requests = [requests[index] for index in request_indices]
            means = self.runner.pool_hidden_states(sequences, sequence_indices, batch_requests)
            return {"hidden_state": means}

        keys = [request.compute_key() for request in requests]
        dtype = make_pooling_dtype(self.hidden_size)
        outputs = self._compute_outputs(
            keys, dtype, _POOLING_PARTITION, get_input, run_batch, on_progress
        )
        has_positions = np.array([bool(request.positions) for request in all_requests], bool)
        hidden_states = np.zeros((len(all_requests), self.hidden_size), np.float32)
        hidden_states[has_positions] = outputs["hidden_state"]
        pools_per_input = len(all_requests) // max(len(inputs), 1)
        return hidden_states.reshape(len(inputs), pools_per_input, self.hidden_size)

    def _compute_outputs(
        self,
        keys: list[bytes],
        dtype: np.dtype[np.void],
        cache_partition: str,
        get_input: _InputGetter,
        run_batch: _BatchFunction,
        on_progress: ProgressCallback,
    ) -> ModelOutputs:
        """Return one output row per key, from the cache or from batched forward passes.

        Args:
            keys: The cache key of each request. Duplicates are computed once.
            dtype: The dtype of an output row.
            cache_partition: The cache subdirectory for rows of this `dtype`.
            get_input: Maps a request index to its input IDs and the last position read.
                Inputs of causal models are truncated after that position.
            run_batch: Runs the model on one batch.
            on_progress: Counts requests, duplicates included.
        """
        unique_keys, first_indices, row_by_request, request_counts = np.unique(
            np.array(keys, KEY_DTYPE), return_index=True, return_inverse=True, return_counts=True
        )
        outputs = np.zeros(len(unique_keys), dtype)
        outputs["key"] = unique_keys
        cache = self._get_cache(cache_partition)
        is_cached = cache.fill_cached_rows(outputs) if cache else np.zeros(len(outputs), bool)
        hit_count = int(request_counts[is_cached].sum())
        miss_count = len(keys) - hit_count
        self.cache_hit_count += hit_count
        on_progress(hit_count)

        requests_by_sequence = self._group_by_sequence(first_indices[~is_cached], get_input)
        try:
            batches = self._run_batches(requests_by_sequence, run_batch)
            for request_indices, fields, work_fraction in batches:
                rows = row_by_request[request_indices]
                for name, values in fields.items():
                    outputs[name][rows] = values
                self._cache_outputs(outputs[rows], cache_partition)
                on_progress(miss_count * work_fraction)
        finally:  # an interrupted job keeps the batches that it finished
            for cache in self.caches_by_partition.values():
                cache.flush()
        return outputs[row_by_request]

    def _group_by_sequence(
        self, request_indices: NDArray[np.intp], get_input: _InputGetter
    ) -> RequestsBySequence:
        """Return the sequences to run, each with the requests that it serves."""
        requests_by_sequence: RequestsBySequence = defaultdict(list)
        last_positions: dict[bytes, int] = defaultdict(int)
        for index in np.sort(request_indices).tolist():
            input_ids, position = get_input(index)
            requests_by_sequence[input_ids].append(index)
            last_positions[input_ids] = max(last_positions[input_ids], position)
        if not self.causal:
            return requests_by_sequence
        requests_by_prefix: RequestsBySequence = defaultdict(list)
        for input_ids, indices in requests_by_sequence.items():
            prefix = input_ids[: (last_positions[input_ids] + 1) * BYTES_PER_TOKEN_ID]
            requests_by_prefix[prefix] += indices
        return merge_prefixes(requests_by_prefix)

    def _run_batches(
        self, requests_by_sequence: RequestsBySequence, run_batch: _BatchFunction
    ) -> Iterator[tuple[NDArray[np.intp], OutputFields, float]]:
        """Yield each batch's request indices, outputs and fraction of the total work.

        A batch that runs out of memory halves `max_batch_tokens` and is retried.
        """
        if not requests_by_sequence:
            return
        sampler = BatchSampler(
            list(requests_by_sequence),
            self.runner.max_padding_fraction,
            causal=self.causal,
            caches_prefixes=self.runner.caches_prefixes,
        )
        start = 0
        while start < len(sampler.inputs):
            self.max_batch_tokens = self.max_batch_tokens or self.runner.estimate_max_batch_tokens()
            end = sampler.find_batch_end(start, self.max_batch_tokens)
            groups = [requests_by_sequence[input_ids] for input_ids in sampler.inputs[start:end]]
            sequence_indices = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
            request_indices = np.array([index for group in groups for index in group])
            try:
                fields = run_batch(sampler.sequences[start:end], sequence_indices, request_indices)
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(groups) == 1:
                    raise UserError(
                        f"Out of memory on {self.runner.device} with a batch of one sequence "
                        f"({sampler.lengths[start]:,} tokens). Set `compute.device: cpu` or use a "
                        "smaller `checkpoint`."
                    ) from None
                self.max_batch_tokens = max(1, sampler.count_tokens(start, end) // 2)
                continue
            self.forward_pass_count += len(groups)
            gc.collect(0)  # the collector may be paused, and a cycle could hold activations
            yield request_indices, fields, sampler.get_work_fraction(start, end)
            start = end

    def _get_cache(self, cache_partition: str) -> OutputCache | None:
        if self.cache_dir and cache_partition not in self.caches_by_partition:
            directory = self.cache_dir / cache_partition
            self.caches_by_partition[cache_partition] = OutputCache(directory)
        return self.caches_by_partition.get(cache_partition)

    def _cache_outputs(self, outputs: ModelOutputs, cache_partition: str) -> None:
        if cache := self._get_cache(cache_partition):
            cache.add_outputs(outputs)
        if cache_partition == OutputType.SCORE_AND_STATE.value:
            # These rows contain the scores, so a later request for scores alone is a cache hit.
            score_dtype = make_output_dtype(OutputType.SCORE, self.hidden_size)
            scores = outputs[list(score_dtype.names or ())].astype(score_dtype)
            self._cache_outputs(scores, OutputType.SCORE.value)
