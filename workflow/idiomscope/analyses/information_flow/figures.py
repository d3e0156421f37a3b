"""The two UID density plots of Philipp et al. (2023)."""

from collections.abc import Iterator
from itertools import cycle

from idiomscope.analyses.information_flow import REFERENCE_LABEL
from idiomscope.figures.style import (
    LINE_STYLES,
    MAX_OVERLAID_GROUPS,
    Drawing,
    Style,
    add_legend,
    format_legend_label,
)
from idiomscope.storage.frames import Tables

_UNIT_DESCRIPTIONS = {
    "sentence": "whole sentences",
    "construction": "the words of the construction alone",
}


def draw(model: str, tables: Tables, style: Style) -> Iterator[Drawing]:
    """Yield the density of UID under each label, for sentences and for constructions."""
    if "uid_density" not in tables or len(style.labels) > MAX_OVERLAID_GROUPS:
        return
    labels = [*style.labels, REFERENCE_LABEL]
    colors = style.get_colors(labels)
    line_styles = dict(zip(labels, cycle(LINE_STYLES)))
    sample_sizes = tables["groups"].set_index(["level", "label"])["uid_n"]
    for unit, curves in tables["uid_density"].groupby("level", sort=False):
        figure, (axes,) = style.panels(2.4)
        handles = []
        legend_labels = []
        for label, curve in curves.groupby("label", sort=False):
            handles += axes.plot(
                curve["uid"],
                curve["density"],
                color=colors[str(label)],
                linestyle=line_styles[str(label)],
            )
            legend_labels.append(format_legend_label(label, sample_sizes[unit, label]))
        min_uid = curves.loc[curves["in_bulk"], "uid"].min()
        axes.set(
            xlabel=f"Local UID of the {unit} (bits²)",
            ylabel="Density (per bit²)",
            xlim=(1.05 * min_uid, 0),
            ylim=0,
        )
        add_legend(figure, handles, legend_labels)
        caption = (
            f"Uniform information density over {_UNIT_DESCRIPTIONS[str(unit)]}. Nearer 0, surprisal"
            " changes less from word to word. Each curve has area 1; the axis shows at least 97.5%"
            " of every group."
        )
        yield Drawing(f"uid-{unit}", caption, figure)
