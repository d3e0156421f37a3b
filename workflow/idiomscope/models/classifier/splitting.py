"""The examples of fine-tuning: the held-out expressions, and the balanced sample of each epoch."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idiomscope.labels import IDIOMATIC


def select_held_out_groups(
    examples: pd.DataFrame, fraction: float, rng: np.random.Generator
) -> set[int]:
    """Return `fraction` of the `group_id` values, rounded up.

    They are drawn separately from the groups with only idiomatic uses, with none, and with both
    classes, so that both the training and the held-out examples have both classes.
    """
    is_idiomatic = examples["label"] == IDIOMATIC
    classes_by_group = is_idiomatic.groupby(examples["group_id"]).agg(["any", "all"])
    held_out_groups = set()
    for _, stratum in classes_by_group.groupby(["any", "all"]):
        size = math.ceil(fraction * len(stratum))
        held_out_groups.update(rng.permutation(stratum.index)[:size].tolist())
    return held_out_groups


def sample_epoch(examples: pd.DataFrame, rng: np.random.Generator) -> NDArray[np.intp]:
    """Return the indices of the smaller class, of as many of the other, and of negative samples.

    The classes are idiomatic and not idiomatic. The larger class first matches each expression's
    count of the smaller, so that the model must read the context to tell them apart. The remainder
    is spread evenly over all expressions.
    """
    is_attested = examples["is_attested"].to_numpy()
    attested = examples[is_attested].sample(frac=1, random_state=rng)
    is_idiomatic = attested["label"] == IDIOMATIC
    is_in_larger_class = is_idiomatic if is_idiomatic.mean() > 0.5 else ~is_idiomatic
    smaller = attested[~is_in_larger_class]
    larger = attested[is_in_larger_class]
    smaller_counts = larger["group_id"].map(smaller["group_id"].value_counts()).fillna(0)
    surplus = larger.groupby("group_id").cumcount() - smaller_counts
    selected = surplus.sort_values(kind="stable").index[: len(smaller)]
    return np.concatenate([smaller.index, selected, examples.index[~is_attested]])
