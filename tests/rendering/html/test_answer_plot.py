"""The geometry of the plot beside an answer."""

from dataclasses import replace

from idiomscope.rendering.html.answer_plot import format_plot_position
from idiomscope.report.answers import Answer, Axis, Estimate


def test_plot_is_linear_centered_on_null_and_shared_only_by_equal_axes():
    axis = Axis("bits", 0, "less", "more")
    answers = [
        Answer("small", "", (Estimate("effect", 1, 0.5, 2),), axis),
        Answer("large", "", (Estimate("effect", -2, -4, -1),), axis),
        Answer("other scale", "", (Estimate("effect", 50),), replace(axis, scale="other")),
    ]
    actual = [format_plot_position(value, axis, answers) for value in (-4, 0, 2, 4)]
    assert actual == ["3.0%", "50.0%", "73.5%", "97.0%"]
