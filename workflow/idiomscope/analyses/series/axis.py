"""The setting `series`, and the position of each model on its axis. Planning imports this."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator

from idiomscope.models.kind import Model
from idiomscope.settings import ConfigError

type AxisValue = int | float | str
type Scale = Literal["linear", "log", "ordinal"]

# The columns of series.csv that follow `model` and the axis.
POINT_COLUMNS = ("measure", "value", "ci_low", "ci_high", "n", "clusters", "axis_position", "note")

_EXAMPLE = "`series: {parameters: [70e6, 160e6]}`"
_MIN_LOG_RATIO = 2  # of the largest value to the smallest; below it, both scales are nearly alike
_MIN_ABBREVIATED_VALUE = 10_000  # a year keeps its digits
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


def _parse_values(raw_values: Any) -> Any:
    """Return a list as numbers if all its items are numbers, and otherwise as text.

    YAML reads `70e6` as a string, `no` as a boolean and `2024-01-31` as a date.
    """
    if not isinstance(raw_values, list | tuple):
        return raw_values
    if any(value is None or isinstance(value, list | Mapping) for value in raw_values):
        raise ValueError("each value must be a number or a name")
    texts = [
        ("yes" if value else "no") if isinstance(value, bool) else str(value)
        for value in raw_values
    ]
    try:
        numbers = list(map(float, texts))
    except ValueError:
        return texts
    if not all(map(math.isfinite, numbers)):
        raise ValueError("each number must be finite")
    are_integers = all(number.is_integer() and abs(number) < 2**53 for number in numbers)
    return list(map(int, numbers)) if are_integers else numbers


SeriesSetting = dict[str, Annotated[list[int | float | str], BeforeValidator(_parse_values)]]


def validate_series(series: SeriesSetting, models: Sequence[str]) -> None:
    """Raise `ConfigError` unless `series` has one axis, with a distinct value for each model."""
    if len(series) != 1:
        raise ConfigError("series", f"has {len(series)} axes; give it one, as in {_EXAMPLE}")
    ((name, values),) = series.items()
    if not name.strip() or name in ("model", *POINT_COLUMNS):
        raise ConfigError(
            "series", f"cannot name its axis `{name}`; use another name, as in {_EXAMPLE}"
        )
    if len(models) < 2:
        raise ConfigError("series", "needs at least two `models`; add one, or remove `series`")
    if len(values) != len(models):
        raise ConfigError(
            f"series.{name}",
            f"has a length of {len(values)}, but the study has {len(models)} `models`; give one"
            " value for each model, in the same order",
        )
    models_by_value: dict[AxisValue, str] = {}
    for model, value in zip(models, values, strict=True):
        if value in models_by_value:
            raise ConfigError(
                f"series.{name}",
                f"gives `{models_by_value[value]}` and `{model}` the same value, {value}; correct"
                " one, or move it to another study",
            )
        models_by_value[value] = model


def validate_series_models(models: Mapping[str, Model], *, requires_one_scale: bool) -> None:
    """Raise `ConfigError` if a curve over `models` would be meaningless.

    `requires_one_scale` says whether the analysis's measures are the models' word scores.
    """
    for (first_name, first), (second_name, second) in combinations(models.items(), 2):
        names = f"`{first_name}` and `{second_name}`"
        if requires_one_scale and first.surprisal_scale != second.surprisal_scale:
            raise ConfigError(
                "series",
                f"would join {names}, whose surprisal is not on one scale; put them in separate"
                " studies, or remove `series`",
            )
        has_same_settings = first.dump(exclude={"revision"}) == second.dump(exclude={"revision"})
        if has_same_settings and first.list_local_files():
            raise ConfigError(
                "series",
                f"would join {names}, which read the same local files; `revision` applies only to"
                " the hub, so give each model the directory of its own `checkpoint`",
            )


@dataclass(frozen=True)
class SeriesAxis:
    """A validated `series`.

    Attributes:
        name: The axis's name, such as `parameters`.
        models: The models, by ascending value. With text values, they keep the configured order.
        values: Each model's value.
    """

    name: str
    models: tuple[str, ...]
    values: tuple[AxisValue, ...]

    @classmethod
    def from_setting(cls, series: SeriesSetting, models: Sequence[str]) -> Self:
        """Return the axis of `series`, whose values are in the order of `models`."""
        ((name, values),) = series.items()
        pairs = list(zip(values, models, strict=True))
        if not isinstance(values[0], str):
            pairs.sort()
        return cls(name, tuple(model for _, model in pairs), tuple(value for value, _ in pairs))

    @property
    def scale(self) -> Scale:
        """`ordinal` for text, and otherwise the scale that spaces the values more evenly."""
        if isinstance(self.values[0], str):
            return "ordinal"
        numbers = list(map(float, self.values))
        positive_numbers = [number for number in numbers if number > 0]
        if numbers[0] < 0 or len(positive_numbers) < 2:
            return "linear"
        if positive_numbers[-1] < _MIN_LOG_RATIO * positive_numbers[0]:
            return "linear"
        if len(numbers) == 2:  # two values are evenly spaced on any scale
            return "log"
        log_unevenness = _compute_unevenness(_compute_log_positions(numbers))
        return "log" if log_unevenness < _compute_unevenness(numbers) else "linear"

    @property
    def positions(self) -> list[float]:
        """The coordinate of each model in figures and in the test of trend."""
        if self.scale == "ordinal":
            return list(map(float, range(len(self.values))))
        numbers = list(map(float, self.values))
        return _compute_log_positions(numbers) if self.scale == "log" else numbers

    @property
    def change_weights(self) -> list[float]:
        """The weights whose sum with the models' estimates is the fitted change.

        That is the least-squares slope on `positions`, times the distance from the first to the
        last. For two models, it is their difference.
        """
        positions = self.positions
        mean = statistics.fmean(positions)
        sum_of_squares = sum((position - mean) ** 2 for position in positions)
        axis_length = positions[-1] - positions[0]
        return [axis_length * (position - mean) / sum_of_squares for position in positions]

    @property
    def labels(self) -> list[str]:
        """The values as they are displayed, such as `70M`, unless that would make two alike."""
        labels = list(map(str, self.values))
        if self.scale == "ordinal" or float(self.values[-1]) < _MIN_ABBREVIATED_VALUE:
            return labels
        short_labels = [_abbreviate_number(float(value)) for value in self.values]
        return short_labels if len(set(short_labels)) == len(labels) else labels


def _compute_log_positions(numbers: Sequence[float]) -> list[float]:
    """Return log₁₀ of ascending `numbers`. A leading 0 precedes the others by their mean gap.

    Unlike log(1 + x), this does not depend on the unit, such as steps or tokens.
    """
    logs = [math.log10(number) for number in numbers if number > 0]
    if numbers[0] == 0:
        mean_gap = (logs[-1] - logs[0]) / (len(logs) - 1)
        logs.insert(0, logs[0] - mean_gap)
    return logs


def _compute_unevenness(positions: Sequence[float]) -> float:
    """Return the coefficient of variation of the gaps, rounded so that equal spacings tie."""
    gaps = [later - earlier for earlier, later in pairwise(positions)]
    return round(statistics.pstdev(gaps) / statistics.fmean(gaps), 9)


def _abbreviate_number(number: float) -> str:
    for factor, suffix in _SUFFIXES:
        if factor <= abs(number) < 1000 * factor:
            return f"{number / factor:.4g}{suffix}"
    return f"{number:.4g}"
