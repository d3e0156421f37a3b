"""The index page, including the entries of studies that earlier releases wrote."""

import json
import re

from idiomscope.rendering.html.index_page import write_index
from idiomscope.report.answers import Answer
from idiomscope.storage.paths import IndexFiles

STUDY_SETTINGS = {"analysis": "detection", "corpus": "c", "models": ["m"], "description": ""}


def write_report_files(results_dir, study_name, format_version, metadata):
    """Write a study's report.json and an empty report.html, and return the path of the first."""
    manifest_path = results_dir / "studies" / study_name / "report.json"
    manifest_path.parent.mkdir(parents=True)
    manifest = {
        "format_version": format_version,
        "settings": {"study": STUDY_SETTINGS},
        "facts": metadata,
    }
    manifest_path.write_text(json.dumps(manifest))
    manifest_path.with_name("report.html").touch()
    return manifest_path


def render_index(results_dir, manifest_paths):
    outputs = IndexFiles(manifest_path=results_dir / "index.json", index=results_dir / "index.html")
    write_index(outputs, [], manifest_paths)
    return outputs.index.read_text()


def test_write_index_lists_version_1_study_and_omits_deleted_report(tmp_path):
    metadata = {"headline": "m: <Yes>."}
    kept_path = write_report_files(tmp_path, "kept", 1, metadata)
    deleted_path = write_report_files(tmp_path, "deleted", 1, metadata)
    deleted_path.with_name("report.html").unlink()
    page = render_index(tmp_path, [kept_path, deleted_path])
    assert re.findall('href="(studies.*?)"', page) == ["studies/kept/report.html"]
    assert "m: &lt;Yes&gt;." in page


def test_write_index_reads_version_2_answer(tmp_path):
    answer = {
        "model": "m",
        "line": "No difference.",
        "estimates": [{"name": "effect", "value": 1, "low": -1, "high": 3, "established": False}],
        "axis": {"unit": "bits", "null": 0, "lower": "", "higher": "", "decimals": 2, "scale": ""},
    }
    assert Answer.from_metadata(answer).to_metadata() == answer
    metadata = {"question": "Do they differ?", "answers": [answer], "about": {"m": "masked model"}}
    page = render_index(tmp_path, [write_report_files(tmp_path, "s", 2, metadata)])
    assert "effect: 1.00, from \N{MINUS SIGN}1.00 to 3.00, not significant." in page
    assert "masked model" in page
