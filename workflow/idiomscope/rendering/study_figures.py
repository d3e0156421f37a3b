"""The plot stage: every figure of a study, as PNG and PDF."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from idiomscope.analyses.protocols import FiguresPart
from idiomscope.analyses.series.figures import draw_series_figures
from idiomscope.analyses.shared_figures import draw_shared_figures
from idiomscope.analyses.study import Study
from idiomscope.figures.links import collect_links
from idiomscope.figures.style import Drawing, Style, add_source_note
from idiomscope.plugins import load_part
from idiomscope.report.hypothesis_tests import load_tests
from idiomscope.settings import Figures
from idiomscope.storage.frames import Tables, load_all_tables
from idiomscope.storage.metadata.report import FigureMetadata, PlotMetadata
from idiomscope.storage.paths import PlotFiles, StudyFiles


def plot_study(
    outputs: PlotFiles, study: Study, figures: Figures, study_files: StudyFiles
) -> PlotMetadata:
    """Draw each model's figures, or one set for a study without models, and return their list.

    Args:
        outputs: The step's manifest, beside which figures/ is created.
        study: The study's settings.
        figures: The `figures` section of the configuration.
        study_files: The outputs of the analyse step.
    """
    figures_dir = outputs.directory / "figures"
    figures_dir.mkdir()
    saved_figures: list[FigureMetadata] = []
    style = Style(figures, study_files.metadata["tested"])
    for model, drawing in _iter_drawings(study, study_files, style):
        name = drawing.name
        source_note = f"Corpus: {study.corpus}"
        if model:
            name = f"{name}_{model}"
            source_note = f"Model: {model}. {source_note}"
        add_source_note(drawing.figure, f"{drawing.key} {source_note}".strip())
        _save_figure(drawing, figures_dir, name, figures.dpi)
        saved_figures.append(
            {
                "name": name,
                "model": model,
                "caption": drawing.caption,
                "links": collect_links(drawing.figure),
            }
        )
    return {"figures": saved_figures}


def _iter_drawings(
    study: Study, study_files: StudyFiles, style: Style
) -> Iterator[tuple[str, Drawing]]:
    """Yield each figure with its model's name, which is empty for a figure of the whole study."""
    analysis_figures = load_part(study, "figures", FiguresPart)
    tables = load_all_tables(study_files)
    tests = load_tests(study_files.directory)
    for drawing in draw_series_figures(study.series_axis, tables, style):
        yield "", drawing
    for model in study.models or [""]:
        model_tables = _select_model_rows(tables, model)
        drawings = chain(
            analysis_figures.draw(model, model_tables, style),
            draw_shared_figures(model, model_tables, tests, style),
        )
        for drawing in drawings:
            yield model, drawing


def _select_model_rows(tables: Tables, model: str) -> Tables:
    """Return each table with the rows of `model` only. Of the empty ones, only `tests` is kept."""
    model_tables = {}
    for name, table in tables.items():
        rows = table[table["model"] == model] if model and "model" in table else table
        if len(rows) > 0 or name == "tests":
            model_tables[name] = rows
    return model_tables


def _save_figure(drawing: Drawing, directory: Path, name: str, dpi: int) -> None:
    figure = drawing.figure
    figure.savefig(directory / f"{name}.png", dpi=dpi, pil_kwargs={"compress_level": 4})
    figure.set_layout_engine(None)  # the PDF reuses the layout that was computed for the PNG
    figure.savefig(directory / f"{name}.pdf", metadata={"CreationDate": None})
