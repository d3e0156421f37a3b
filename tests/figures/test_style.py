"""The shared style of figures."""

import seaborn as sns

from idiomscope.figures.style import Style
from idiomscope.settings import Figures


def test_get_colors_matches_seaborn_palettes():
    labels = list("abcdefghijkl")
    default_colors = Style(Figures(), labels).get_colors(labels)
    assert list(default_colors.values()) == sns.color_palette("colorblind", 12).as_hex()
    set2_colors = Style(Figures(palette="Set2"), labels).get_colors(labels)
    assert set2_colors["b"] == sns.color_palette("Set2")[1]
