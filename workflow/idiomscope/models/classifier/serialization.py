"""A trained classifier: its predictions, and its Parquet files, which contain no corpus text.

It has two binary tasks: idiomatic against the rest, and chance against literal. Each task has one
linear model for each cross-validation fold of the training expressions. A fine-tuned classifier has
adapters and a single fold, which is its validation set.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import expit

from idiomscope.labels import CHANCE, DECISION_THRESHOLD, IDIOMATIC, LITERAL
from idiomscope.models.classifier.uses import ExampleKey
from idiomscope.models.inference.adapters import Adapter, Adapters, QuantizedMatrix
from idiomscope.storage.paths import ModelFiles
from idiomscope.storage.tables import FLOAT64, INT32, STRING, make_schema, read_table, write_table

type FloatArray = NDArray[np.float32] | NDArray[np.float64]

NO_FOLD = -1  # the `fold` of a use that no model held out

PARAMETERS_SCHEMA = make_schema(
    name=STRING,
    shape=pa.list_(INT32),
    values=pa.list_(pa.float32()),  # for a quantized matrix, the scale of each row
    integers=pa.binary(),  # a quantized matrix's int8 values; absent before version 0.3
)
# The first five columns are the fields of `ExampleKey`; `family` is its `group_id`.
TRAINING_SCHEMA = make_schema(
    sentence=pa.uint64(),
    start=INT32,
    end=INT32,
    expression=pa.uint64(),
    family=pa.uint64(),
    fold=INT32,  # the fold that held this use out, or `NO_FOLD`
    offset=pa.float32(),  # added to the log odds of a new use of this expression
)
CALIBRATION_SCHEMA = make_schema(
    p_from=FLOAT64, p_to=FLOAT64, uses=INT32, mean_p_idiomatic=FLOAT64, share_idiomatic=FLOAT64
)


class _TrainingSpan(NamedTuple):
    start: int
    end: int
    fold: int


@dataclass(frozen=True)
class _TrainingIndex:
    """The training examples, indexed by the hashes of `ExampleKey`."""

    spans_by_sentence: dict[int, list[_TrainingSpan]]
    fold_by_group: dict[int, int]
    offset_by_expression: dict[int, float | None]

    def find_overlapping_folds(self, key: ExampleKey) -> set[int]:
        """Return the folds of the training uses that overlap the use `key`."""
        spans = self.spans_by_sentence.get(key.sentence, ())
        return {span.fold for span in spans if span.start < key.end and key.start < span.end}


@dataclass(frozen=True)
class FittedClassifier:
    """The parameters of a trained classifier. Task 0 is `idiomatic`, and task 1 is `chance`.

    Attributes:
        weights: The coefficients, indexed by task, fold and feature.
        intercepts: The intercepts, indexed by task and fold.
        scales: Three rows of a Platt scaling's slope and intercept: for task 0, for task 1, and for
            task 0 when the expression's offset is added.
        training_examples: A row of `TRAINING_SCHEMA` for each training use.
        adapters: The updates of the checkpoint that the features are computed with.
    """

    weights: FloatArray
    intercepts: FloatArray
    scales: FloatArray
    training_examples: pa.Table
    adapters: Adapters = field(default_factory=dict)

    def save(self, files: ModelFiles) -> None:
        """Write the parameters and the training examples."""
        arrays = {"weights": self.weights, "intercepts": self.intercepts, "scales": self.scales}
        rows = [
            {"name": name, "shape": array.shape, "values": array.ravel()}
            for name, array in arrays.items()
        ]
        for name, adapter in self.adapters.items():
            rows.append(_dump_quantized_matrix(f"{name}.down", adapter.down))
            rows.append(_dump_quantized_matrix(f"{name}.up", adapter.up))
        parameters = pa.Table.from_pylist(rows, PARAMETERS_SCHEMA)
        write_table(files.parameters, PARAMETERS_SCHEMA, parameters)
        write_table(files.training, TRAINING_SCHEMA, self.training_examples)

    @classmethod
    def load(cls, files: ModelFiles) -> Self:
        """Return the classifier that `save` wrote to `files`."""
        rows = read_table(files.parameters).to_pylist()
        matrices = {row["name"]: _load_quantized_matrix(row) for row in rows if row.get("integers")}
        arrays = {
            row["name"]: np.reshape(row["values"], row["shape"])
            for row in rows
            if row["name"] not in matrices
        }
        module_names = (name.removesuffix(".up") for name in matrices if name.endswith(".up"))
        return cls(
            arrays["weights"],
            arrays["intercepts"],
            arrays["scales"],
            read_table(files.training),
            {
                name: Adapter(matrices[f"{name}.down"], matrices[f"{name}.up"])
                for name in module_names
            },
        )

    def predict(self, features: FloatArray, keys: Sequence[ExampleKey]) -> pa.Table:
        """Return a row of `PREDICTIONS_SCHEMA`, without `occurrence`, for each use.

        A use of a new expression gets the mean logit of all folds' models. A use of a training
        expression gets that of the fold that held the expression out, plus the expression's offset.
        A training use gets no offset, which was fitted to its own label. A use that every
        model was trained on gets no prediction.

        Args:
            features: A row for each use. A row of NaN gets no prediction.
            keys: The key of each use.
        """
        index = self._training_index
        fold_count = self.intercepts.shape[1]
        fold_weights = np.zeros((len(keys), fold_count))
        offsets = np.full(len(keys), np.nan)
        use_seen = np.zeros(len(keys), bool)
        expression_seen = np.zeros(len(keys), bool)
        for row, key in enumerate(keys):
            overlapping_folds = index.find_overlapping_folds(key)
            use_seen[row] = bool(overlapping_folds)
            expression_seen[row] = key.group_id in index.fold_by_group
            if len(overlapping_folds) > 1 or NO_FOLD in overlapping_folds:
                fold_weights[row] = np.nan  # every fold's model was trained on these words
            elif overlapping_folds:
                fold_weights[row, overlapping_folds.pop()] = 1
            elif index.fold_by_group.get(key.group_id, NO_FOLD) != NO_FOLD:
                fold_weights[row, index.fold_by_group[key.group_id]] = 1
                offsets[row] = index.offset_by_expression.get(key.expression)
            else:
                fold_weights[row] = 1 / fold_count
        columns = self._compute_predictions(features, fold_weights, offsets)
        return pa.table({**columns, "expression_seen": expression_seen, "use_seen": use_seen})

    def _compute_predictions(
        self, features: FloatArray, fold_weights: FloatArray, offsets: FloatArray
    ) -> dict[str, pa.Array]:
        """Return the three probabilities and the label of each use. A NaN offset means none."""
        logits_by_fold = self.weights @ features.T + self.intercepts[..., None]
        idiomatic_logits, chance_logits = (logits_by_fold * fold_weights.T).sum(axis=1)
        slopes = self.scales[:, :1]
        intercepts = self.scales[:, 1:]
        idiomatic_log_odds, chance_log_odds, log_odds_before_offset = (
            np.stack([idiomatic_logits, chance_logits, idiomatic_logits]) * slopes + intercepts
        )
        p_idiomatic = expit(
            np.where(np.isnan(offsets), idiomatic_log_odds, log_odds_before_offset + offsets)
        )
        p_chance_if_not_idiomatic = expit(chance_log_odds)
        other_labels = np.where(p_chance_if_not_idiomatic > DECISION_THRESHOLD, CHANCE, LITERAL)
        columns = {
            "p_idiomatic": p_idiomatic,
            "p_literal": (1 - p_idiomatic) * (1 - p_chance_if_not_idiomatic),
            "p_chance": (1 - p_idiomatic) * p_chance_if_not_idiomatic,
            "predicted": np.where(p_idiomatic >= DECISION_THRESHOLD, IDIOMATIC, other_labels),
        }
        null_mask = np.isnan(p_idiomatic)
        return {name: pa.array(values, mask=null_mask) for name, values in columns.items()}

    @cached_property
    def _training_index(self) -> _TrainingIndex:
        columns = self.training_examples.to_pydict()
        spans_by_sentence = defaultdict(list)
        spans = map(_TrainingSpan, columns["start"], columns["end"], columns["fold"], strict=True)
        for sentence, span in zip(columns["sentence"], spans, strict=True):
            spans_by_sentence[sentence].append(span)
        return _TrainingIndex(
            spans_by_sentence,
            fold_by_group=dict(zip(columns["family"], columns["fold"], strict=True)),
            offset_by_expression=dict(zip(columns["expression"], columns["offset"], strict=True)),
        )


def _dump_quantized_matrix(name: str, matrix: QuantizedMatrix) -> dict[str, Any]:
    return {
        "name": name,
        "shape": matrix.integers.shape,
        "values": matrix.scales,
        "integers": matrix.integers.tobytes(),
    }


def _load_quantized_matrix(row: dict[str, Any]) -> QuantizedMatrix:
    integers = np.frombuffer(row["integers"], np.int8).reshape(row["shape"])
    return QuantizedMatrix(integers, np.array(row["values"], np.float32))
