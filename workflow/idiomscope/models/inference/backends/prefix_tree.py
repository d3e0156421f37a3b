"""A causal model's forward pass for prompts, which computes each shared prefix only once.

The sequences of a batch form a prefix tree, whose tokens are packed in depth-first order. A token
attends to its ancestors. The keys and values of the batch's last sequence are kept for the next
batch, so sorted sequences share their prefixes across batches, with the memory of one sequence.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, override

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from idiomscope.models.inference.backends.packed import PackedBackend
from idiomscope.models.inference.backends.packed_batch import repeat_key_value_heads
from idiomscope.models.inference.batching import compute_shared_prefix_lengths
from idiomscope.models.inference.requests import TokenIds

# Attention runs on chunks of consecutive tokens, each with a copy of its ancestors' keys. A small
# chunk computes fewer masked pairs, and a large one copies fewer keys.
_MIN_CHUNK_LENGTH = 64
_MAX_ANCESTORS_PER_CHUNK_TOKEN = 4


@dataclass(frozen=True)
class KeyValueCache:
    """One sequence, and its keys and values in each layer, of shape (token, head, head_dim)."""

    input_ids: TokenIds = field(default_factory=lambda: np.empty(0, np.int32))
    layers: list[tuple[Tensor, Tensor]] = field(default_factory=list)


class PrefixTreeBatch:
    """The inputs of one forward pass, and the indices that attention needs.

    A node is a token of the prefix tree. The first `cached_length` nodes are read from `cache`, and
    the others form the packed row.

    Args:
        sequences: The input IDs of each sequence. Only adjacent ones share a prefix.
        sequence_indices: For each request, the index into `sequences`.
        positions: For each request, the position in its sequence.
        device: The device of the tensors.
        cache: The `next_cache` of the previous batch.

    Attributes:
        input_ids: The ID of each token in the packed row.
        position_ids: The position of each of these tokens in its sequence.
        output_indices: For each request, the index into the packed row.
        next_cache: The last sequence. `compute_attention` appends one layer with each call.
    """

    def __init__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        device: torch.device,
        cache: KeyValueCache,
    ) -> None:
        def to_tensor(array: NDArray[np.integer]) -> Tensor:
            return torch.as_tensor(array, dtype=torch.long, device=device)

        prefix_lengths = compute_shared_prefix_lengths([cache.input_ids, *sequences])[1:]
        # The cache has no hidden states, so it is used only up to the first requested token.
        is_in_cache = positions < np.minimum.accumulate(prefix_lengths)[sequence_indices]
        prefix_lengths[0] = positions[is_in_cache].min(initial=prefix_lengths[0])
        self.cache = cache
        self.cached_length = int(prefix_lengths[0])
        self.next_cache = KeyValueCache(sequences[-1].copy())

        suffixes = [ids[length:] for ids, length in zip(sequences, prefix_lengths, strict=True)]
        paths, subtree_ends = _build_paths(prefix_lengths, [len(suffix) for suffix in suffixes])
        node_positions = np.empty_like(subtree_ends)
        for path in paths:
            node_positions[path] = np.arange(len(path))
        requests = zip(sequence_indices.tolist(), positions.tolist(), strict=True)
        output_nodes = np.array([paths[index][position] for index, position in requests])

        self.input_ids = to_tensor(np.concatenate(suffixes))
        self.position_ids = to_tensor(node_positions[self.cached_length :])
        self.output_indices = to_tensor(output_nodes - self.cached_length)
        self._last_path = to_tensor(paths[-1])
        self._node_positions = to_tensor(node_positions)
        self._subtree_ends = to_tensor(subtree_ends)
        query_nodes, key_nodes = _split_into_chunks(
            subtree_ends, self.cached_length, max(map(len, sequences))
        )
        self._query_nodes = to_tensor(query_nodes)
        self._key_nodes = to_tensor(key_nodes)
        self._masks_by_window: dict[int | None, Tensor] = {}

    def compute_attention(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        scale: float | None = None,
        sliding_window: int | None = None,
    ) -> Tensor:
        """Return the next layer's attention. All tensors have shape (token, head, head_dim).

        With `sliding_window`, a token attends only to tokens at a smaller distance than that.
        """
        if self.cached_length:
            cached_key, cached_value = self.cache.layers[len(self.next_cache.layers)]
            key = torch.cat([cached_key[: self.cached_length], key])
            value = torch.cat([cached_value[: self.cached_length], value])
        self.next_cache.layers.append((key[self._last_path], value[self._last_path]))

        key, value = repeat_key_value_heads(key, value, query.shape[1])
        if sliding_window not in self._masks_by_window:
            self._masks_by_window[sliding_window] = self._build_mask(sliding_window, query.dtype)
        attended = scaled_dot_product_attention(
            _gather_chunks(query, self._query_nodes - self.cached_length),
            _gather_chunks(key, self._key_nodes.clamp(min=0)),
            _gather_chunks(value, self._key_nodes.clamp(min=0)),
            self._masks_by_window[sliding_window],
            scale=scale,
        )
        return attended.transpose(1, 2).flatten(0, 1)[: len(query)]

    def _build_mask(self, sliding_window: int | None, dtype: torch.dtype) -> Tensor:
        """Return the additive attention mask, of shape (chunk, 1, query, key)."""
        queries = self._query_nodes[:, None, :, None]
        keys = self._key_nodes[:, None, None, :]
        is_visible = (keys >= 0) & (keys <= queries) & (queries < self._subtree_ends[keys])
        if sliding_window:
            min_positions = self._node_positions[queries] - sliding_window + 1
            is_visible &= self._node_positions[keys] >= min_positions
        return torch.zeros_like(is_visible, dtype=dtype).masked_fill_(~is_visible, -math.inf)


def _build_paths(
    prefix_lengths: NDArray[np.intp], suffix_lengths: Sequence[int]
) -> tuple[list[NDArray[np.intp]], NDArray[np.intp]]:
    """Return the nodes of each sequence, and the exclusive end of each node's subtree.

    Node `a` is node `b` or an ancestor of it exactly if `a <= b < subtree_ends[a]`.
    """
    node_count = int(prefix_lengths[0])
    subtree_ends = np.empty(node_count + sum(suffix_lengths), np.intp)
    path = np.arange(node_count)
    paths = []
    for prefix_length, suffix_length in zip(prefix_lengths, suffix_lengths, strict=True):
        path = np.concatenate([path[:prefix_length], node_count + np.arange(suffix_length)])
        node_count += suffix_length
        subtree_ends[path] = node_count
        paths.append(path)
    return paths, subtree_ends


def _split_into_chunks(
    subtree_ends: NDArray[np.intp], cached_length: int, max_sequence_length: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the query nodes and the key nodes of each chunk, as one row for each chunk.

    In depth-first order, every ancestor that precedes a chunk is an ancestor of its first node.
    The last chunk's queries are padded with the last node, and keys are padded with -1.
    """
    node_count = len(subtree_ends)
    token_count = node_count - cached_length
    max_chunk_length = max(_MIN_CHUNK_LENGTH, max_sequence_length // _MAX_ANCESTORS_PER_CHUNK_TOKEN)
    chunk_length = math.ceil(token_count / math.ceil(token_count / max_chunk_length))
    starts = np.arange(cached_length, node_count, chunk_length)
    chunk_nodes = starts[:, None] + np.arange(chunk_length)
    ancestors = [np.flatnonzero(subtree_ends[:start] > start) for start in starts]
    ancestor_nodes = np.full((len(starts), max(map(len, ancestors))), -1)
    for row, nodes in zip(ancestor_nodes, ancestors, strict=True):
        row[: len(nodes)] = nodes
    key_nodes = np.hstack([ancestor_nodes, np.where(chunk_nodes < node_count, chunk_nodes, -1)])
    return chunk_nodes.clip(max=node_count - 1), key_nodes


def _gather_chunks(tensor: Tensor, indices: Tensor) -> Tensor:
    """Return the tokens at `indices`, with shape (chunk, head, token, head_dim)."""
    chunks: Tensor = tensor.index_select(0, indices.flatten()).unflatten(0, indices.shape)
    return chunks.transpose(1, 2)


class PrefixTreeBackend(PackedBackend):
    """The `ForwardBackend` for long shared prefixes, on a causal `Backend.PACKED` architecture."""

    def __init__(self, model: Any) -> None:
        super().__init__(model, causal=True)
        self.cache = KeyValueCache()

    @override
    def __call__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        layer_indices: Sequence[int] = (),
    ) -> list[Tensor]:
        batch = PrefixTreeBatch(sequences, sequence_indices, positions, self.device, self.cache)
        outputs = self.run_layers(batch, layer_indices)
        if len(batch.next_cache.layers) == len(self.layers):  # false after an early exit
            self.cache = batch.next_cache
        return outputs
