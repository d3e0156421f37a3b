"""A batch without padding: all tokens form one packed row, and only attention separates them.

For a causal model, a prefix that adjacent sequences share is stored and computed only once.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from idiomscope.models.inference.batching import compute_shared_prefix_lengths
from idiomscope.models.inference.requests import TokenIds

# Causal sequences down to this fraction of a bucket's length are padded to it for attention.
_MIN_BUCKET_LENGTH_RATIO = 0.75


class PackedBatch:
    """The inputs of one forward pass, and the indices that attention needs.

    Attention runs once for each bucket, which is a run of sequences with the same length.

    Args:
        sequences: The input IDs of each sequence.
        sequence_indices: For each request, the index into `sequences`.
        positions: For each request, the position in its sequence.
        device: The device of the tensors.
        causal: Whether a token attends only to itself and to earlier tokens.

    Attributes:
        input_ids: The ID of each token in the packed row.
        position_ids: The position of each of these tokens in its sequence.
        output_indices: For each request, the index into the packed row.
        length_buckets: The length and the number of sequences of each bucket.
        unpack_indices: If causal, the index into the packed row of each token in the buckets.
        repack_indices: If causal, the index into the buckets of each token in the packed row.
    """

    def __init__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        device: torch.device,
        *,
        causal: bool,
    ) -> None:
        def to_tensor(array: NDArray[np.integer]) -> Tensor:
            return torch.as_tensor(array, dtype=torch.long, device=device)

        self.causal = causal
        lengths = np.array([len(ids) for ids in sequences])
        starts = _compute_starts(lengths)
        prefix_lengths = np.zeros_like(lengths)
        if causal:
            prefix_lengths = compute_shared_prefix_lengths(sequences)

        # These arrays have an element for each token of each sequence, shared prefixes included.
        token_positions = _compute_positions(lengths)
        is_stored = token_positions >= np.repeat(prefix_lengths, lengths)
        packed_indices = np.cumsum(is_stored) - 1
        for index in np.flatnonzero(prefix_lengths).tolist():
            previous_prefix = packed_indices[starts[index - 1] :][: prefix_lengths[index]]
            packed_indices[starts[index] :][: prefix_lengths[index]] = previous_prefix

        self.input_ids = to_tensor(np.concatenate(sequences)[is_stored])
        self.position_ids = to_tensor(token_positions[is_stored])
        self.output_indices = to_tensor(packed_indices[starts[sequence_indices] + positions])

        padded_lengths = lengths
        if causal:
            order = np.argsort(-lengths, kind="stable")
            padded_lengths = _compute_bucket_lengths(lengths[order])
            # A sequence is padded by repeating its last token, which no earlier token attends to.
            last_positions = np.repeat(lengths[order] - 1, padded_lengths)
            source_positions = _compute_positions(padded_lengths).clip(max=last_positions)
            source_indices = np.repeat(starts[order], padded_lengths) + source_positions
            self.unpack_indices = to_tensor(packed_indices[source_indices])
            padded_starts = _compute_starts(padded_lengths)[np.argsort(order)]
            padded_indices = np.repeat(padded_starts, lengths) + token_positions
            self.repack_indices = to_tensor(padded_indices[is_stored])
        self.length_buckets = [
            (length, len(list(bucket))) for length, bucket in groupby(padded_lengths.tolist())
        ]

    def compute_attention(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scale: float | None = None,
        sliding_window: int | None = None,
    ) -> Tensor:
        """Return attention within each sequence. All tensors have shape (token, head, head_dim).

        With `sliding_window`, a token attends only to tokens at a smaller distance than that.
        """
        if self.causal:
            query, key, value = (
                tensor.index_select(0, self.unpack_indices) for tensor in (query, key, value)
            )
        key, value = repeat_key_value_heads(key, value, query.shape[1])
        token_counts = [length * count for length, count in self.length_buckets]
        splits = [tensor.split(token_counts) for tensor in (query, key, value)]
        outputs = []
        for (length, count), *bucket_tensors in zip(self.length_buckets, *splits, strict=True):
            mask = None
            if sliding_window and length > sliding_window:
                mask = self._build_sliding_window_mask(length, sliding_window)
            bucket_query, bucket_key, bucket_value = (
                tensor.unflatten(0, (count, length)).transpose(1, 2) for tensor in bucket_tensors
            )
            is_causal = self.causal and mask is None  # a window mask is causal already
            attended = scaled_dot_product_attention(
                bucket_query, bucket_key, bucket_value, mask, is_causal=is_causal, scale=scale
            )
            outputs.append(attended.transpose(1, 2).flatten(0, 1))
        output = torch.cat(outputs) if len(outputs) > 1 else outputs[0]
        return output.index_select(0, self.repack_indices) if self.causal else output

    def _build_sliding_window_mask(self, length: int, sliding_window: int) -> Tensor:
        mask = torch.ones(length, length, dtype=torch.bool, device=self.input_ids.device)
        max_lookahead = 0 if self.causal else sliding_window - 1
        return mask.triu(1 - sliding_window).tril(max_lookahead)


def _compute_starts(lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the index at which each sequence starts when they are concatenated."""
    return np.cumsum(lengths) - lengths


def _compute_positions(lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return each token's position in its sequence: [0, 1, 0, 1, 2] for lengths [2, 3]."""
    return np.arange(lengths.sum()) - np.repeat(_compute_starts(lengths), lengths)


def _compute_bucket_lengths(descending_lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return each length rounded up to that of the longest sequence in its bucket."""
    lengths = descending_lengths.tolist()
    for index in range(1, len(lengths)):
        if lengths[index] >= _MIN_BUCKET_LENGTH_RATIO * lengths[index - 1]:
            lengths[index] = lengths[index - 1]
    return np.array(lengths)


def repeat_key_value_heads(key: Tensor, value: Tensor, head_count: int) -> tuple[Tensor, Tensor]:
    """Return `key` and `value` with `head_count` heads each, for grouped-query attention."""
    queries_per_key = head_count // key.shape[1]
    if queries_per_key == 1:
        return key, value
    return key.repeat_interleave(queries_per_key, 1), value.repeat_interleave(queries_per_key, 1)
