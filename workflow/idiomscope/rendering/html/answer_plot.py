"""The geometry of the small plot of estimates beside each answer."""

from collections.abc import Sequence

from idiomscope.report.answers import Answer, Axis

_MARGIN_PERCENT = 3


def format_plot_position(value: float, axis: Axis, answers: Sequence[Answer]) -> str:
    """Return the horizontal position of `value` as a percentage of the plot's width.

    The range covers the estimates of all `answers` that have this `axis`, so that their plots can
    be compared.
    """
    low, high = _compute_axis_range(axis, answers)
    if high <= low:
        return "50.0%"
    offset = (100 - 2 * _MARGIN_PERCENT) * (value - low) / (high - low)
    return f"{_MARGIN_PERCENT + offset:.1f}%"


def _compute_axis_range(axis: Axis, answers: Sequence[Answer]) -> tuple[float, float]:
    values = [
        value
        for answer in answers
        if answer.axis == axis
        for estimate in answer.estimates
        for value in (estimate.value, estimate.low, estimate.high)
        if value is not None
    ]
    if axis.null is not None:
        values.insert(0, axis.null)
    low, high = min(values), max(values)
    if axis.null is None or not axis.lower:
        return low, high
    # Center the null value, so that each side's label is under that side.
    half_width = max(high - axis.null, axis.null - low)
    return axis.null - half_width, axis.null + half_width
