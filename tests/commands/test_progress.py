import logging
import sys

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from idiomscope.commands.progress import JobProgress, ProgressLine
from idiomscope.commands.snakemake_logger import LogHandler


def test_log_handler_counts_only_the_jobs_that_do_work(capfd):
    handler = LogHandler(common_settings=None, settings=None)
    for fields in (
        {
            "event": LogEvent.RUN_INFO,
            "stats": {"create_marker": 9, "read": 2, "score": 1, "total": 12},
        },
        {"event": LogEvent.JOB_INFO, "jobid": 2, "rule_name": "create_marker"},
        {"event": LogEvent.JOB_FINISHED, "job_id": 2},
        {"event": LogEvent.JOB_INFO, "jobid": 3, "rule_name": "read"},
        {"msg": "Any other record"},
        {"event": LogEvent.JOB_FINISHED, "job_id": 3},
    ):
        handler.emit(logging.makeLogRecord(fields))
    expected = [JobProgress(0, 3), JobProgress(0, 3, "read"), JobProgress(1, 3)]
    assert capfd.readouterr().err == "".join(progress.serialize() for progress in expected)


def test_progress_line_shows_the_job_count_and_the_remaining_time(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    progress_line = ProgressLine()
    assert progress_line.process_output(JobProgress(0, 3, "write_report").serialize()) == ""
    assert "0 of 3 steps done: write report" in capsys.readouterr().err
    bar = tqdm.format_meter(25, 100, 20, prefix="scoring c")
    assert progress_line.process_output(bar + JobProgress(1, 3).serialize()) == bar
    assert "1 of 3 steps done: scoring c, 25%, 01:00 left" in capsys.readouterr().err


def test_progress_line_passes_other_output_through():
    line = "idiomscope: row 2 has \x1e in it\n"
    assert ProgressLine().process_output(line) == line
