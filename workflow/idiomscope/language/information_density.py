"""Surprisal totals and uniform information density (UID) for many word sequences at once."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray


def summarize_sequences(
    sequence_indices: NDArray[np.integer],
    sequence_count: int,
    surprisal: NDArray[np.float64],
    averaged_columns: Mapping[str, NDArray[np.float64]],
) -> dict[str, NDArray[np.number]]:
    """Return summary columns with one row for each sequence.

    Args:
        sequence_indices: Each word's sequence, numbered from 0. The words are in text order.
        sequence_count: The number of sequences, including any with no words.
        surprisal: Each word's surprisal, or NaN if it was not scored.
        averaged_columns: Other per-word values, to average over each sequence's scored words.

    Returns:
        The counts `words` and `scored`, the sums `total` and `squares` of the surprisal and of its
        square, `uid`, and the mean of each of `averaged_columns`. UID is Formula 4 of Philipp et
        al. (2023): minus the mean of the n - 1 squared differences between adjacent scored words.
    """
    is_scored = ~np.isnan(surprisal)
    scored_indices = sequence_indices[is_scored]
    scored_surprisal = surprisal[is_scored]
    scored_counts = np.bincount(scored_indices, minlength=sequence_count)
    is_same_sequence = scored_indices[1:] == scored_indices[:-1]
    squared_differences = np.diff(scored_surprisal) ** 2 * is_same_sequence
    difference_sums = np.bincount(scored_indices[1:], squared_differences, sequence_count)
    summary: dict[str, NDArray[np.number]] = {
        "words": np.bincount(sequence_indices, minlength=sequence_count),
        "scored": scored_counts,
        "total": np.bincount(scored_indices, scored_surprisal, sequence_count),
        "squares": np.bincount(scored_indices, scored_surprisal**2, sequence_count),
        "uid": -_divide_or_nan(difference_sums, scored_counts - 1),
    }
    for name, values in averaged_columns.items():
        sums = np.bincount(scored_indices, values[is_scored], sequence_count)
        summary[name] = _divide_or_nan(sums, scored_counts)
    return summary


def _divide_or_nan(sums: NDArray[np.number], counts: NDArray[np.integer]) -> NDArray[np.float64]:
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)
