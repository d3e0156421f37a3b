"""Fitting a task and its control at each layer, and selecting a layer inside the folds."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from idiomscope.analyses.layers import CONTROL_SUFFIX
from idiomscope.analyses.layers.task import ProbeTask
from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.nested_cv import NestedFolds, build_design_matrix, predict_nested_folds
from idiomscope.statistics.results import InsufficientDataError, SingleClassError
from idiomscope.storage.frames import read_frame


@dataclass
class Curve:
    """The held-out predictions of one outcome, which `add_layer` extends layer by layer."""

    task: ProbeTask
    measure: str
    folds: NestedFolds
    predictions_by_layer: list[pd.Series] = field(default_factory=list)

    def __post_init__(self) -> None:
        # For each outer fold: the best layer so far, its inner measure, and its predictions.
        fold_count = len(self.folds.test_masks)
        self.selected_layers = np.zeros(fold_count, int)
        self.best_inner_values = np.full(fold_count, -np.inf)
        self.selected_predictions = np.zeros(self.folds.test_masks.shape)

    def add_layer(self, design: FloatArray) -> None:
        """Fit the probes of the next layer, and select it in the folds where it is the best yet."""
        layer = len(self.predictions_by_layer)
        outcome, weights = self.task.get_training_data()
        predictions = predict_nested_folds(design, outcome, weights, self.folds, self.task.loss)
        self.predictions_by_layer.append(self._average_test_predictions(predictions))
        inner_predictions = pd.DataFrame(predictions.T, self.task.uses.index)
        inner_values = self.task.compute_measures(inner_predictions.mask(self.folds.test_masks.T))
        is_selected = (inner_values.to_numpy() > self.best_inner_values) | (layer == 0)
        self.selected_layers[is_selected] = layer
        self.best_inner_values[is_selected] = inner_values.fillna(-np.inf)[is_selected]
        self.selected_predictions[is_selected] = predictions[is_selected]

    def get_selected_predictions(self) -> pd.Series:
        """Return each use's prediction at the layer that was selected without its fold."""
        return self._average_test_predictions(self.selected_predictions)

    def build_layer_table(self, keys: dict[str, str]) -> pd.DataFrame:
        """Return the rows of the table `layers`, which start with the columns in `keys`."""
        return pd.DataFrame(
            keys
            | {"layer": layer}
            | self._estimate_measure(predictions)
            | {"selected_folds": np.count_nonzero(self.selected_layers == layer)}
            for layer, predictions in enumerate(self.predictions_by_layer)
        )

    def build_best_layer_row(self) -> dict[str, object]:
        """Return the row of the table `best_layer`, without its keys."""
        return self._estimate_measure(self.get_selected_predictions())

    def find_best_candidates(self) -> list[bool]:
        """Return, for each layer, whether it is not significantly below the highest one.

        These layers are a confidence set for the best layer (Gupta 1965). The truly best layer is
        excluded only if one of its comparisons with all others is wrongly significant, so the
        tests are one-sided, with Bonferroni's correction for that number of comparisons.
        """
        values = self.task.compute_measures(pd.concat(self.predictions_by_layer, axis=1))
        highest_predictions = self.predictions_by_layer[np.argmax(values.fillna(-np.inf))]
        alpha = (1 - self.task.statistics.confidence) / (len(values) - 1)

        def is_candidate(predictions: pd.Series) -> bool:
            try:
                result = self.task.run_paired_test(highest_predictions, predictions)
            except InsufficientDataError:  # such as a difference of exactly 0
                return True
            return not result.p / 2 < alpha

        return list(map(is_candidate, self.predictions_by_layer))

    def _average_test_predictions(self, predictions: FloatArray) -> pd.Series:
        return pd.Series(self.folds.average_test_predictions(predictions), self.task.uses.index)

    def _estimate_measure(self, predictions: pd.Series) -> dict[str, object]:
        value = self.task.compute_measures(predictions.to_frame()).item()
        try:
            result = self.task.run_test(predictions)
            ci_low, ci_high = np.array([result.ci_low, result.ci_high], float)
        except InsufficientDataError:
            ci_low = ci_high = np.nan
        return {"measure": self.measure, "value": value, "ci_low": ci_low, "ci_high": ci_high}


def fit_curves(states_path: Path, task: ProbeTask) -> tuple[Curve, Curve]:
    """Return the curves of the task and of its control, with one layer in memory at a time."""
    keys = read_frame(states_path, ["occurrence", "layer"])
    uses = task.uses[task.uses.index.isin(keys["occurrence"])]
    task = replace(task, uses=uses)
    statistics = task.statistics
    folds = NestedFolds.assign(
        pd.factorize(uses["expression"])[0],
        task.loss,
        statistics.folds,
        range(statistics.seed, statistics.seed + task.split_count),
        group_name="expression",
    )
    # A child generator is independent of the one with this seed that assigns the folds.
    (rng,) = np.random.default_rng(statistics.seed).spawn(1)
    control_task = replace(task, uses=uses.assign(y=task.shuffle_outcome(rng)))
    curve = Curve(task, task.measure, folds)
    control = Curve(control_task, task.measure + CONTROL_SUFFIX, folds)
    for layer in range(keys["layer"].max() + 1):
        design = build_design_matrix(_read_layer(states_path, layer, uses.index))
        try:
            curve.add_layer(design)
            control.add_layer(design)
        except SingleClassError:
            raise InsufficientDataError(
                "too few expressions have the rarer label to train the probe"
            ) from None
    return curve, control


def _read_layer(states_path: Path, layer: int, occurrences: pd.Index) -> FloatArray:
    """Return the hidden states of `occurrences` at `layer`, skipping other layers' row groups."""
    table = pq.read_table(states_path, filters=[("layer", "=", layer)])
    rows = pd.Index(table["occurrence"].to_numpy()).get_indexer(occurrences)
    return np.stack(table["state"].to_numpy()[rows].tolist())
