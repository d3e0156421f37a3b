"""The report stage in a whole run: its page, its files for a paper, and its escaping of text."""

import json
import re
import shutil
import subprocess
from contextlib import chdir
from html import unescape

import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from idiomscope import __version__, load_study
from idiomscope.report.bibliography import get_references, load_bibliography, make_hub_citation_key
from tests.support.workflow import EXAMPLE_DIR, add_topic_study, make_study_config, run_steps

pytestmark = pytest.mark.slow

MARKUP_LABEL = '`a` <b>_$x_$</b> [@bell2002] *5%* & {co} #1 -- "q" \\'
FORMULA = "=1+1"
ARRAY_FORMULA = "{=2+2}"


@pytest.fixture(scope="module")
def results_dir(tmp_path_factory, make_tiny_checkpoint):
    """The studies `s` (two models), `flow` (beside a paper) and `searched` (predicted labels)."""
    work_dir = tmp_path_factory.mktemp("report_stage")
    table = pd.read_csv(EXAMPLE_DIR / "idioms.csv")
    table["label"] = table["label"].replace("idiomatic", MARKUP_LABEL)
    for row in ("A [[formula]].", FORMULA), ("An [[array]].", ARRAY_FORMULA):
        table.loc[len(table), ["sentence", "expression", "label"]] = [*row, "literal"]
    table.to_csv(work_dir / "t.csv", index=False)
    # The search rejects the entry `someone`.
    expressions = (EXAMPLE_DIR / "expressions.txt").read_text() + "\nsomeone\n"
    (work_dir / "list.txt").write_text(expressions)

    checkpoint = make_tiny_checkpoint("roberta")
    config = make_study_config(checkpoint, path=work_dir / "t.csv", models=["m", "g"])
    config = add_topic_study(config)
    config["studies"][1]["published"] = "philipp-2023"
    config["models"]["g"] = {"kind": "causal", "checkpoint": make_tiny_checkpoint("gpt2")}
    config["models"]["k"] = {"kind": "classifier", "checkpoint": checkpoint, "train": "training"}
    config["corpora"]["training"] = config["corpora"]["c"] | {
        "path": str(EXAMPLE_DIR / "idioms.csv")
    }
    config["corpora"]["searched"] = {
        "format": "prose",
        "language": "en",
        "path": str(EXAMPLE_DIR / "village.txt"),
        "expressions": "list.txt",
        "label_with": "k",
    }
    config["studies"].append(
        config["studies"][0] | {"name": "searched", "corpus": "searched", "models": ["m"]}
    )
    with chdir(work_dir):
        run_steps(config)
    return work_dir / "results"


@pytest.fixture
def study_dir(results_dir):
    return results_dir / "studies/s"


def read_report(results_dir, study_name):
    return (results_dir / "studies" / study_name / "report.html").read_text()


def extract_between(page, start, end):
    return page[page.index(start) :].partition(end)[0]


def extract_section(page, section_id):
    return extract_between(page, f'id="{section_id}"', "</section>")


def strip_tags(html):
    return unescape(re.sub("<[^>]+>", "", html))


def test_label_markup_is_escaped_in_html(results_dir):
    page = read_report(results_dir, "s")
    findings = extract_section(page, "findings")
    methods = extract_between(page, 'id="methods-text"', "<h3")
    for html in findings, methods:
        assert f"“{MARKUP_LABEL}”" in strip_tags(html)
        assert "<code>a</code>" not in html


def test_label_markup_is_escaped_in_markdown(study_dir):
    markdown = (study_dir / "paper/methods.md").read_text()
    html = MarkdownIt().render(markdown)
    assert set(re.findall(r"<(\w+)", html)) == {"p", "code"}
    assert f"“{MARKUP_LABEL}”" in strip_tags(html)
    assert not re.search(r"(?<!\\)\$", markdown)
    assert markdown.count("[@bell2002") == 1  # the real citation, for the regressions


def test_formula_is_text_in_spreadsheets_and_unchanged_in_parquet(results_dir, study_dir):
    assert f"'{FORMULA}" in set(pd.read_csv(study_dir / "by_expression.csv")["expression"])
    assert FORMULA in set(load_study("s", "by_expression", results_dir)["expression"])
    sheet = openpyxl.load_workbook(study_dir / "paper/tables.xlsx")["by_expression"]
    cells = [cell for row in sheet for cell in row]
    string_values = {cell.value for cell in cells if cell.data_type == "s"}
    assert string_values >= {FORMULA, ARRAY_FORMULA, MARKUP_LABEL}
    assert not [cell for cell in cells if cell.data_type == "f"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_tables_and_references_compile(results_dir, tmp_path):
    table_paths = sorted(results_dir.glob("studies/*/paper/*.tex"))
    assert len(table_paths) > 20
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    body = "".join(f"\\input{{{path}}}\\clearpage\n" for path in table_paths)
    ending = r"\nocite{*}\bibliographystyle{plain}\bibliography{all}\end{document}"
    (tmp_path / "paper.tex").write_text(preamble + body + ending)
    keys = [*load_bibliography(), make_hub_citation_key("an_owner/a_model", "0123456789")]
    entries = [reference.bibtex for reference in get_references(keys)]
    (tmp_path / "all.bib").write_text("\n".join(entries))
    latex_command = ["pdflatex", "-interaction=nonstopmode", "paper"]
    for command in latex_command, ["bibtex", "paper"], latex_command:
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert process.returncode == 0, process.stdout[-2000:]


def test_pdf_figure_has_column_width_and_embedded_fonts(study_dir):
    content = (study_dir / "figures/surprisal_m.pdf").read_bytes()
    width_in_points = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", content)[1])
    assert width_in_points == pytest.approx(3.3 * 72)
    assert b"/FontFile2" in content


def test_methods_cite_by_key_in_markdown_and_by_author_in_html(results_dir, study_dir):
    markdown = (study_dir / "paper/methods.md").read_text()
    bibtex = (study_dir / "paper/references.bib").read_text()
    assert f"We analysed {len(pd.read_csv(results_dir.parent / 't.csv'))} uses" in markdown
    cited_keys = set(re.findall(r"(?<!\\)@(\w+)", markdown))
    assert cited_keys == set(re.findall(r"(?m)^@\w+\{([^,]+),", bibtex))
    assert cited_keys >= {"kauf2023", "pimentel2024", "idiomscope"}
    assert f"Version {__version__}" in bibtex
    html = extract_between(read_report(results_dir, "s"), 'id="methods-text"', "</div>")
    assert "later tokens (Kauf and Ivanova 2023)." in html
    assert "(Volume 2: Short Papers), pages 925\N{EN DASH}935." in html
    assert html.count("<li>") == len(cited_keys)
    assert "@" not in strip_tags(html).replace(MARKUP_LABEL, "").partition("References")[0]


def test_provenance_has_default_settings_and_precision(study_dir):
    provenance = json.loads((study_dir / "provenance.json").read_text())
    assert provenance["configuration"]["models"]["m"]["masking"] == "left-to-right"
    assert {scores["precision"] for scores in provenance["scores"]} == {"fp32"}


def test_searched_corpus_reports_matches_skipped_entries_and_labeler(results_dir):
    page = read_report(results_dir, "searched")
    findings = strip_tags(extract_section(page, "findings"))
    assert "All the labels were predicted by a model" in findings
    assert "The search skipped 1 entry of the list: “someone”" in findings
    methods = strip_tags(extract_section(page, "methods"))
    uses = load_study("searched", results=results_dir).drop_duplicates("occurrence")
    exact_count = (uses["match"] == "exact").sum()
    assert f"in {len(uses)} matches, of which {exact_count} had the citation" in methods
    assert f"{uses['match'].str.contains('inflected').sum()} “inflected”" in methods


def test_terms_are_defined_once_at_first_use(results_dir):
    page = read_report(results_dir, "flow")
    all_terms = re.findall("<dt>(.*?)</dt>", page)
    assert len(all_terms) == len(set(all_terms))
    findings_terms = set(re.findall("<dt>(.*?)</dt>", extract_section(page, "findings")))
    assert findings_terms >= {"surprisal", "UID", "controls", "significant", "CI", "topic model"}
    assert "AUC" not in all_terms


def test_published_values_have_thousands_separators(results_dir):
    table = (results_dir / "studies/flow/paper/published.tex").read_text()
    assert "41,284,165" in table
    assert not re.search(r"& \d{4}", table)


def test_index_report_and_manifest_have_same_answers(results_dir, study_dir):
    answers = json.loads((study_dir / "report.json").read_text())["facts"]["answers"]
    assert [answer["model"] for answer in answers] == ["m", "g"]
    index_page = (results_dir / "index.html").read_text()
    assert 'href="studies/s/report.html"' in index_page
    for page in index_page, read_report(results_dir, "s"):
        html = extract_between(page, '<ul class="answers">', "</ul>")
        actual = [strip_tags(line) for line in re.findall('class="answer-text">(.*)</p>', html)]
        assert actual == [answer["line"] for answer in answers]
        assert html.count('class="intervals"') == 2
