"""The results of each template and order of the answers, from the stored surprisals."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from idiomscope.labels import CHANCE, DECISION_THRESHOLD, IDIOMATIC, LITERAL
from idiomscope.models.prompt import SURPRISAL_COLUMNS, Prompt
from idiomscope.models.prompt.probabilities import compute_answer_probability, compute_p_idiomatic
from idiomscope.statistics.metrics import (
    NO_PREDICTION,
    compute_auc_by_group,
    compute_classification_metrics,
)
from idiomscope.storage.tables import read_table


@dataclass(frozen=True)
class VariantScores:
    """A prompted model's scores, with a row for each scored use and a column for each variant.

    Attributes:
        model: The model's settings.
        p_idiomatic: The idiomatic answer's share of `answer_probability`, indexed by `occurrence`.
        answer_probability: The probability of both answers together.
        unscored_count: The number of uses without a row, because a prompt was too long.
    """

    model: Prompt
    p_idiomatic: pd.DataFrame
    answer_probability: NDArray[np.float64]
    unscored_count: int

    @classmethod
    def read(cls, path: Path, model: Prompt) -> Self:
        """Return the scores in a `labels` table."""
        all_rows = read_table(path, ["occurrence", *SURPRISAL_COLUMNS])
        rows = all_rows.drop_null()
        values = [pc.list_flatten(rows[name]).to_numpy() for name in SURPRISAL_COLUMNS]
        shape = (len(rows), len(model.list_variants()), len(values))
        surprisals = np.stack(values, axis=-1).reshape(shape)
        return cls(
            model,
            pd.DataFrame(compute_p_idiomatic(surprisals), index=rows["occurrence"].to_numpy()),
            compute_answer_probability(surprisals),
            unscored_count=len(all_rows) - len(rows),
        )

    def summarize(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Return a row for each variant, with its metrics if `predictions` has labels.

        Args:
            predictions: The model's rows of a study's table `predictions`, if it has one.
        """
        table = list_variant_keys(self.model).assign(
            answer_probability=self.answer_probability.mean(axis=0),
            share_idiomatic=(self.p_idiomatic >= DECISION_THRESHOLD).mean(),
        )
        if predictions.empty:
            return table
        uses = predictions[predictions["label"].isin([IDIOMATIC, LITERAL, CHANCE])]
        if uses.empty:
            return table
        metric_rows = [
            _compute_metrics(uses, uses["occurrence"].map(probabilities).astype(float))
            for _, probabilities in self.p_idiomatic.items()
        ]
        return table.join(pd.DataFrame(metric_rows))

    def compute_order_sensitivity(self) -> float:
        """Return the fraction of predictions that change with the order of the answers.

        It is NaN if no template names the answers.
        """
        is_idiomatic = (self.p_idiomatic >= DECISION_THRESHOLD).T
        by_template = is_idiomatic.groupby(list_variant_keys(self.model)["template"])
        has_changed = by_template.any() != by_template.all()
        return float(has_changed[by_template.size() > 1].stack().astype(float).mean())


def list_variant_keys(model: Prompt) -> pd.DataFrame:
    """Return each variant's `template` number, from 1, and the answer that it names `first`."""
    return pd.DataFrame(
        {"template": index + 1, "first": model.get_answer(label) if label else None}
        for index, label in model.list_variants()
    )


def _compute_metrics(uses: pd.DataFrame, p_idiomatic: pd.Series) -> dict[str, float]:
    """Return metrics as in the table `classification`, where a missing prediction is an error."""
    y_true = (uses["label"] == IDIOMATIC).astype(int)
    y_pred = (p_idiomatic >= DECISION_THRESHOLD).astype(int).mask(p_idiomatic.isna(), NO_PREDICTION)
    aucs = compute_auc_by_group(
        p_idiomatic.fillna(DECISION_THRESHOLD),
        y_true.mask(uses["label"] == CHANCE),
        uses["expression"],
    )
    return {
        "accuracy": (y_pred == y_true).mean(),
        "macro_f1": compute_classification_metrics(y_pred, y_true)["macro_f1"],
        "auc_within": aucs.mean(),
    }
