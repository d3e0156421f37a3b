"""The histogram and box plot statistics behind Figures 1 to 5 of Liu and Lareau (2024)."""

import numpy as np
import pandas as pd

from idiomscope.storage.frames import Tables

_PROBABILITY_BIN_COUNT = 5
# Each box plot's measure, and the columns by which it is grouped.
_BOX_PLOT_GROUPINGS = (
    ("surprisal", ["label"]),
    ("probability", ["label"]),
    ("at_rank1", ["label"]),
    ("probability", ["label", "word_class"]),
    ("probability", ["pos"]),
    ("probability", ["length"]),
)
_BOX_STATISTIC_COLUMNS = ["mean", "low", "q1", "median", "q3", "high"]


def build_distribution_tables(words: pd.DataFrame) -> Tables:
    """Return the tables `score_ranges` and `boxes`. `words` has the column `at_rank1`."""
    boxes = pd.concat(
        _compute_box_plot_statistics(words, measure, keys) for measure, keys in _BOX_PLOT_GROUPINGS
    )
    leading_columns = ["model", "measure", "by", "label", "word_class", "pos", "length"]
    return {
        "score_ranges": _compute_probability_histogram(words),
        "boxes": boxes.set_index(leading_columns).reset_index().astype({"length": "Int64"}),
    }


def _compute_probability_histogram(words: pd.DataFrame) -> pd.DataFrame:
    bin_indices = np.floor(words["probability"] * _PROBABILITY_BIN_COUNT)
    # The last bin includes a probability of 1.
    bin_starts = bin_indices.clip(upper=_PROBABILITY_BIN_COUNT - 1) / _PROBABILITY_BIN_COUNT
    counts = words.groupby(["model", "label", bin_starts.rename("from_score")]).size()
    percent = 100 * counts / counts.groupby(["model", "label"]).transform("sum")
    return pd.DataFrame({"words": counts, "percent": percent}).reset_index()


def _compute_box_plot_statistics(
    words: pd.DataFrame, measure: str, keys: list[str]
) -> pd.DataFrame:
    """Return the statistics of a Tukey (1977) box plot of `measure` for each model and group.

    Each whisker ends at the furthest value within 1.5 interquartile ranges of the box.
    """
    rows = []
    for key_values, group_values in words.groupby(["model", *keys])[measure]:
        values = group_values.dropna().to_numpy(float)
        if not len(values):
            continue
        q1, median, q3 = np.percentile(values, [25, 50, 75])
        max_whisker_length = 1.5 * (q3 - q1)
        inliers = values[(values >= q1 - max_whisker_length) & (values <= q3 + max_whisker_length)]
        low = min(inliers.min(), q1)
        high = max(inliers.max(), q3)
        rows.append((*key_values, len(values), values.mean(), low, q1, median, q3, high))
    table = pd.DataFrame(rows, columns=["model", *keys, "words", *_BOX_STATISTIC_COLUMNS])
    dtypes = {"words": int} | dict.fromkeys(_BOX_STATISTIC_COLUMNS, float)
    return table.astype(dtypes).assign(measure=measure, by=keys[-1])
