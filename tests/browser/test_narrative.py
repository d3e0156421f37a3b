"""What a report says, in Chromium: its topics, the labels of its plots, and its wording."""

import re
import zlib

import pytest
from playwright.sync_api import expect

from tests.support.browsers import click_and_download

pytest_plugins = ["tests.support.browsers"]
pytestmark = [pytest.mark.browser, pytest.mark.slow]

# Returns the pairs of labels in one plot that are less than 2 px apart on the same line.
FIND_COLLISIONS_SCRIPT = """(plots) => plots.flatMap((plot) => {
  const labels = [...plot.querySelectorAll("text")]
    .map((text) => [text.textContent, text.getBoundingClientRect()])
    .filter(([content, box]) => content && box.width);
  return labels.flatMap(([first, a], index) => labels.slice(index + 1)
    .filter(([, b]) => a.left < b.right + 2 && b.left < a.right + 2
      && Math.abs(a.top - b.top) < a.height / 2)
    .map(([second]) => [first, second]));
})"""


def read_pdf_text(path):
    """Return the text of a Matplotlib PDF, whose first stream has one string for each glyph."""
    stream = re.search(rb"stream\n(.*?)\nendstream", path.read_bytes(), re.DOTALL)[1]
    return b"".join(re.findall(rb"\(\x00(.)\)", zlib.decompress(stream))).decode("latin-1")


def test_topics_list_distinctive_words(open_report, single_label_reports):
    page = open_report(single_label_reports["flow"])
    cells = page.locator("#table-topics tbody td:last-child").all_text_contents()
    assert len(cells) == 6
    assert sum("the" in cell.split(", ")[:3] for cell in cells) <= 1


def test_answer_plot_labels_do_not_collide_on_a_narrow_screen(open_report, two_model_report):
    page = open_report(two_model_report, viewport={"width": 360, "height": 720})
    plots = page.locator("svg.intervals")
    expect(plots).to_have_count(2)
    assert plots.evaluate_all(FIND_COLLISIONS_SCRIPT) == []


def test_saved_figure_names_its_model_and_corpus(open_report, two_model_report, tmp_path):
    page = open_report(two_model_report)
    path = click_and_download(page, "figure button:has-text('Save PDF')", tmp_path)
    assert path.stem.endswith("_m")
    assert "Model: m. Corpus: c" in read_pdf_text(path)


def test_report_of_own_study_cites_no_paper_and_tests_no_difference_across_scales(
    open_report, two_model_report
):
    page = open_report(two_model_report)
    expect(page.locator(".answer-text").first).to_contain_text("top-1 accuracy", ignore_case=True)
    text = page.locator("main").text_content()
    assert "not on one scale, so its difference is not tested" in text
    assert not re.search("m minus g|The paper's|Following Liu", text)


def test_predicted_labels_are_attributed_to_a_classifier(open_report, reports_by_analysis):
    text = open_report(reports_by_analysis["usage"]).locator("main").text_content()
    assert "The model “k” predicted the labels" in text
    assert "by the model “k”" not in text


def test_sample_input_of_a_causal_model_ends_at_the_word(open_report, two_model_report):
    rows = open_report(two_model_report).locator("#table-sample tbody tr")
    cells_by_row = [row.locator("th, td").all_text_contents() for row in rows.all()]
    for model, ending in ("m", "<mask>.*"), ("g", "____"):
        inputs = [
            next(cell for cell in cells if re.search("<mask>|____", cell))
            for cells in cells_by_row
            if model in cells
        ]
        assert inputs
        assert all(re.fullmatch(f".*{ending}", text.strip()) for text in inputs)
