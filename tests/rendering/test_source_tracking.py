"""The files that are not Python code, but whose edits must rerun the report stage."""

from idiomscope.home import PACKAGE_DIR, REFERENCES_FILE
from idiomscope.storage.hashing import hash_source_files


def test_report_stage_tracks_scripts_templates_captions_and_references():
    script_paths = list(PACKAGE_DIR.glob("rendering/html/scripts/*"))
    template_paths = list(PACKAGE_DIR.glob("rendering/html/templates/*"))
    assert script_paths
    assert template_paths
    captions_path = PACKAGE_DIR / "rendering/captions.yaml"
    expected = {*script_paths, *template_paths, captions_path, REFERENCES_FILE}
    assert expected <= set(hash_source_files(["idiomscope.rendering.study_report"]))
