"""Regression effects with and without controls, with standard errors clustered by expression."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.strata import compare_strata
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.cluster_robust import (
    MIN_CLUSTERS,
    ClusterRobustFit,
    fit_cluster_robust_ols,
    run_t_test,
)
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError

type IndexArray = NDArray[np.intp]
type BoolArray = NDArray[np.bool_]

CLUSTERED_REGRESSION = "clustered regression"  # the method's name in tests.csv
WORD_CONTROLS = ("frequency", "pieces", "pos", "sentence_length")
# The name of each built-in control in tests.csv, by its column in `StudyData.words`.
CONTROL_NAMES = {
    "frequency": "word frequency",
    "pieces": "pieces",
    "pos": "part of speech",
    "sentence_length": "sentence length",
    "length": "expression length",
}
_CONTROLLED_FAMILIES = (Family.CONTROLLED, Family.WITHIN_CONTROLLED)
_WITHIN_FAMILIES = (Family.WITHIN, Family.WITHIN_CONTROLLED)


def get_cluster_ids(observations: pd.DataFrame) -> NDArray[np.int64]:
    """Return each row's cluster: a code for its expression, counted from 0.

    Free words and reference text have no expression, and are clustered by sentence, with negative
    codes.
    """
    expression_codes = pd.factorize(observations["expression"])[0]
    sentence_codes = -1 - observations["sentence"]
    return np.asarray(np.where(expression_codes >= 0, expression_codes, sentence_codes), np.int64)


def convert_to_floats(values: pd.Series) -> NDArray[np.float64]:
    """Return `values` as a float array, with NaN for nulls."""
    return np.asarray(values.to_numpy(float, na_value=np.nan))


@dataclass(frozen=True)
class ControlVariable:
    """One control of a regression.

    Attributes:
        values: A number or a category code for each observation; NaN where it is missing.
        is_categorical: Whether `values` are category codes.
        is_covariate: Whether it is one of the study's `covariates`, and not a built-in control.
    """

    values: FloatArray
    is_categorical: bool = False
    is_covariate: bool = False

    @classmethod
    def from_series(cls, values: pd.Series, *, is_covariate: bool = False) -> Self:
        """Return a numeric control for a numeric dtype, and a categorical one for any other."""
        if pd.api.types.is_numeric_dtype(values):
            numbers = convert_to_floats(values)
            return cls(np.where(np.isfinite(numbers), numbers, np.nan), is_covariate=is_covariate)
        codes = pd.factorize(values)[0]
        return cls(
            np.where(codes < 0, np.nan, codes), is_categorical=True, is_covariate=is_covariate
        )

    def build_design_matrix(self, row_indices: IndexArray) -> FloatArray:
        """Return the values in these rows, or a dummy column for each category but the first.

        Missing values form a category of their own.
        """
        if not self.is_categorical:
            return self.values[row_indices]
        codes = np.nan_to_num(self.values[row_indices], nan=-1)
        return np.asarray(codes[:, None] == np.unique(codes)[1:], float)


def build_controls(
    data: StudyData, observations: pd.DataFrame, control_columns: Sequence[str]
) -> dict[str, ControlVariable]:
    """Return `control_columns` of `observations` and the study's covariates, by their names.

    Sentence length enters as its logarithm.
    """
    controls = {}
    for column in control_columns:
        values = observations[column]
        if column == "sentence_length":
            values = pd.Series(np.log(values.clip(lower=1)))
        controls[CONTROL_NAMES[column]] = ControlVariable.from_series(values)
    for header in data.covariates:
        name = f"{header} (yours)" if header in CONTROL_NAMES.values() else header
        values = data.get_column_values(observations, header)
        controls[name] = ControlVariable.from_series(values, is_covariate=True)
    return controls


@dataclass(frozen=True)
class Regression:
    """A linear regression of an outcome on one predictor, to be fitted in any effect family.

    Attributes:
        outcome: The outcome of each observation; NaN where it is missing.
        predictor: A number for each observation, or a boolean that is true in the group whose
            effect is estimated.
        cluster_ids: The cluster of each observation.
        controls: The controls that the controlled families add, by name.
        row_indices: The observations to use.
        min_group_size: The minimum number of observations in each group.
    """

    outcome: FloatArray
    predictor: FloatArray | BoolArray
    cluster_ids: NDArray[np.int64]
    controls: dict[str, ControlVariable]
    row_indices: IndexArray
    min_group_size: int

    @property
    def has_binary_predictor(self) -> bool:
        """Whether the predictor marks a group, so that the effect is a difference in means."""
        return self.predictor.dtype == bool

    def filter_rows(self, mask: BoolArray) -> Self:
        """Return a copy that uses only those of its observations for which `mask` is true."""
        return replace(self, row_indices=self.row_indices[mask[self.row_indices]])

    def fit(self, family: Family) -> ClusterRobustFit:
        """Return the fit with the controls and the expression fixed effects that `family` has.

        Raises:
            InsufficientDataError: A group has too few observations or expressions.
        """
        rows = self.row_indices
        rows = rows[~np.isnan(self.outcome[rows] + self.predictor[rows])]
        requested_controls = self.controls if family in _CONTROLLED_FAMILIES else {}
        controls = {
            name: control
            for name, control in requested_controls.items()
            if self._is_control_available(control, rows)
        }
        rows, note = _drop_rows_missing_covariates(rows, controls)
        is_within = family in _WITHIN_FAMILIES
        if is_within:
            rows = self._select_clusters_with_both_groups(rows)
        self._validate_group_sizes(rows)
        fit = fit_cluster_robust_ols(
            self.outcome[rows],
            self.predictor[rows].astype(float),
            self.cluster_ids[rows],
            {name: control.build_design_matrix(rows) for name, control in controls.items()},
            within=is_within,
        )
        unavailable_names = tuple(name for name in requested_controls if name not in controls)
        return replace(fit, unknown=unavailable_names, note=note)

    def estimate_effect(self, family: Family, confidence: float) -> HypothesisTestResult:
        """Return the t test of the predictor's coefficient in `fit(family)`."""
        result = run_t_test(self.fit(family), confidence)
        return result if self.has_binary_predictor else replace(result, effect_name="slope")

    def _split_rows_by_group(self, rows: IndexArray) -> list[IndexArray]:
        if not self.has_binary_predictor:
            return [rows]
        is_in_group = self.predictor[rows].astype(bool)
        return [rows[is_in_group], rows[~is_in_group]]

    def _is_control_available(self, control: ControlVariable, rows: IndexArray) -> bool:
        """Return whether every group has enough values of `control`.

        A numeric built-in control needs all of them. Any other needs one, because missing values
        either form a category (untagged words) or drop their rows (covariates).
        """
        has_enough = np.any if control.is_categorical or control.is_covariate else np.all
        return all(
            has_enough(~np.isnan(control.values[group_rows]))
            for group_rows in self._split_rows_by_group(rows)
        )

    def _select_clusters_with_both_groups(self, rows: IndexArray) -> IndexArray:
        group_rows, reference_rows = self._split_rows_by_group(rows)
        shared_ids = np.intersect1d(self.cluster_ids[group_rows], self.cluster_ids[reference_rows])
        if len(shared_ids) < MIN_CLUSTERS:
            raise InsufficientDataError(
                f"fewer than {MIN_CLUSTERS} expressions occur under both labels"
            )
        return rows[np.isin(self.cluster_ids[rows], shared_ids)]

    def _validate_group_sizes(self, rows: IndexArray) -> None:
        for group_rows in self._split_rows_by_group(rows):
            if len(group_rows) < self.min_group_size:
                raise InsufficientDataError(
                    f"a group has fewer than {self.min_group_size} scored values"
                )
            if len(pd.unique(self.cluster_ids[group_rows])) < MIN_CLUSTERS:
                raise InsufficientDataError(f"a group has fewer than {MIN_CLUSTERS} expressions")


def _drop_rows_missing_covariates(
    rows: IndexArray, controls: Mapping[str, ControlVariable]
) -> tuple[IndexArray, str | None]:
    """Return the rows that have every covariate, and a note that counts the others, if any."""
    notes = []
    for name, control in controls.items():
        if not control.is_covariate:
            continue
        is_missing = np.isnan(control.values[rows])
        if is_missing.any():
            notes.append(f"rows dropped for missing {name}: {is_missing.sum()}")
            rows = rows[~is_missing]
    return rows, "; ".join(notes) or None


def estimate_crude_and_adjusted(
    data: StudyData,
    observations: pd.DataFrame,
    predictor: pd.Series,
    control_columns: Sequence[str],
    test: HypothesisTest,
    *,
    extra_controls: Mapping[str, ControlVariable] | None = None,
) -> Iterator[HypothesisTest]:
    """Yield the effect of `predictor` on the column `test.measure`, without and with controls."""
    regression = Regression(
        outcome=convert_to_floats(observations[test.measure]),
        predictor=predictor.to_numpy() if predictor.dtype == bool else convert_to_floats(predictor),
        cluster_ids=get_cluster_ids(observations),
        controls=build_controls(data, observations, control_columns) | dict(extra_controls or {}),
        row_indices=np.arange(len(observations)),
        min_group_size=data.statistics.min_group,
    )
    for family in (Family.UNCONTROLLED, Family.CONTROLLED):
        family_test = replace(test, family=family)
        yield family_test.run(regression.estimate_effect, family, data.statistics.confidence)


def estimate_by_stratum(
    regression: Regression,
    level_masks: Mapping[str, BoolArray],
    test: HypothesisTest,
    confidence: float,
) -> Iterator[HypothesisTest]:
    """Yield the effect within each level, followed by the comparisons between the levels."""
    fits: dict[str, ClusterRobustFit] = {}
    for level, mask in level_masks.items():
        level_test = replace(test, comparison=Comparison.IN_LEVEL, level=level)
        try:
            fits[level] = regression.filter_rows(mask).fit(Family(test.family))
        except InsufficientDataError as error:
            yield replace(level_test, reason=str(error))
        else:
            yield level_test.run(run_t_test, fits[level], confidence)
    yield from compare_strata(fits, test, confidence)
