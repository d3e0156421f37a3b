"""Choosing the sequences that need a forward pass, and grouping them into batches."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from idiomscope.models.inference.requests import BYTES_PER_TOKEN_ID, TokenIds

# The fraction of `max_batch_tokens` that may be padding, on a backend that pads.
MAX_PADDING_FRACTION = 0.18
# Attention still processes each sequence at its full length, so a shared prefix is not free: a
# sequence costs at least this fraction of its length.
_MIN_COST_FRACTION = 0.25

# Maps input IDs to the indices of the requests that a forward pass over them serves.
type RequestsBySequence = dict[bytes, list[int]]


def merge_prefixes(requests_by_sequence: RequestsBySequence) -> RequestsBySequence:
    """Return the mapping with the requests of each prefix moved to a sequence that extends it.

    This is valid for causal models only, whose outputs do not depend on later tokens.
    """
    merged: RequestsBySequence = {}
    longest_ids = b""
    # In descending order, a prefix directly follows the sequences that extend it.
    for input_ids in sorted(requests_by_sequence, reverse=True):
        if not longest_ids.startswith(input_ids):
            longest_ids = input_ids
            merged[longest_ids] = []
        merged[longest_ids] += requests_by_sequence[input_ids]
    return merged


def compute_shared_prefix_lengths(sequences: Sequence[TokenIds]) -> NDArray[np.intp]:
    """Return the length of the prefix that each sequence shares with the previous one."""
    prefix_lengths = np.zeros(len(sequences), np.intp)
    for index in range(1, len(sequences)):
        previous = sequences[index - 1]
        current = sequences[index]
        is_equal = previous[: len(current)] == current[: len(previous)]
        prefix_lengths[index] = len(is_equal) if is_equal.all() else is_equal.argmin()
    return prefix_lengths


class BatchSampler:
    """Sorts sequences into execution order and cuts them into batches of a limited token count.

    Args:
        inputs: The input IDs of each sequence, as bytes.
        max_padding_fraction: The fraction of `max_batch_tokens` that may be padding. None means
            that the backend packs sequences without padding.
        causal: Whether the model is causal. If the backend also packs, it computes a prefix that
            adjacent sequences share only once.
        caches_prefixes: Whether such a backend also shares a prefix with the previous batch, and
            in attention, so that a sequence costs only the tokens after its prefix.

    Attributes:
        inputs: The `inputs`, in execution order.
        sequences: The same, as arrays.
    """

    def __init__(
        self,
        inputs: Sequence[bytes],
        max_padding_fraction: float | None,
        *,
        causal: bool,
        caches_prefixes: bool = False,
    ) -> None:
        self.max_padding_fraction = max_padding_fraction
        shares_prefixes = causal and max_padding_fraction is None
        self.inputs = sorted(inputs) if shares_prefixes else sorted(inputs, key=len, reverse=True)
        self.sequences = [np.frombuffer(ids, np.int32) for ids in self.inputs]
        self.lengths = np.array([len(ids) // BYTES_PER_TOKEN_ID for ids in self.inputs], np.intp)
        costs = self.lengths
        self.first_costs = self.lengths  # the cost of each sequence as the first of a batch
        if shares_prefixes:
            suffix_lengths = self.lengths - compute_shared_prefix_lengths(self.sequences)
            if caches_prefixes:
                costs = self.first_costs = suffix_lengths
            else:
                costs = np.maximum(suffix_lengths, self.lengths * _MIN_COST_FRACTION)
        self.cumulative_costs = np.cumsum(costs)

    def find_batch_end(self, start: int, max_batch_tokens: int) -> int:
        """Return the exclusive end of the batch that begins at `start`. It is never empty."""
        if self.max_padding_fraction is None:
            max_cost = self.cumulative_costs[start] + max_batch_tokens - self.first_costs[start]
            end = int(np.searchsorted(self.cumulative_costs, max_cost, side="right"))
            return max(start + 1, end)
        # The first sequence is the longest, so the others are padded to its length.
        first_length = self.lengths[start]
        max_batch_size = max(1, max_batch_tokens // first_length)
        token_counts = np.cumsum(self.lengths[start : start + max_batch_size])
        padding_counts = first_length * np.arange(1, len(token_counts) + 1) - token_counts
        return start + int((padding_counts <= self.max_padding_fraction * max_batch_tokens).sum())

    def get_work_fraction(self, start: int, end: int) -> float:
        """Return this batch's fraction of all tokens.

        Long sequences run first, so a count of sequences would misjudge the remaining time.
        """
        previous_cost = self.cumulative_costs[start - 1] if start else 0
        return float((self.cumulative_costs[end - 1] - previous_cost) / self.cumulative_costs[-1])

    def count_tokens(self, start: int, end: int) -> int:
        """Return how much of `max_batch_tokens` this batch uses, not counting padding."""
        later_cost = self.cumulative_costs[end - 1] - self.cumulative_costs[start]
        return int(later_cost + self.first_costs[start])
