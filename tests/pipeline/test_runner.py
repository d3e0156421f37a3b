import errno
import runpy

import pytest

from idiomscope.corpora import build
from tests.support.workflow import REPO_ROOT, make_study_config, run_steps


@pytest.mark.slow
def test_run_job_reports_a_full_disk_and_leaves_no_partial_output(work_dir, monkeypatch, capsys):
    def fail_while_writing(outputs, **arguments):
        outputs[0].write_text("half")
        try:
            raise OSError(errno.ENOSPC, "No space left on device")
        finally:
            raise AttributeError("as matplotlib does when it closes a PDF after that")

    monkeypatch.setattr(build, "read_corpus", fail_while_writing)
    with pytest.raises(SystemExit):
        run_steps(make_study_config("unused"), "read")
    assert "The disk is full" in capsys.readouterr().err
    assert not list(work_dir.rglob("*.parquet"))


@pytest.mark.slow
def test_scripts_can_be_imported_without_running(work_dir):
    script_paths = sorted((REPO_ROOT / "workflow/scripts").glob("*.py"))
    assert script_paths
    for path in script_paths:
        assert callable(runpy.run_path(str(path))["main"])
    assert not list(work_dir.iterdir())
