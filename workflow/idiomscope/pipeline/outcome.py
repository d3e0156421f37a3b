"""What the workflow prints when a run succeeds or fails."""

import shutil
import sys

from idiomscope.errors import DISK_FULL_MESSAGE, ERROR_PREFIX
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.studies import IndexStep, ReportStep
from idiomscope.storage.paths import LOGS_DIR

_MIN_FREE_BYTES = 2**20


def print_report_paths(plan: Plan) -> None:
    """Print the path of each report that exists, and of the index."""
    for step in plan.list_steps(ReportStep, IndexStep):
        page_path = step.manifest_path.with_suffix(".html")
        if page_path.exists():
            print(f"Report: {page_path.resolve()}", file=sys.stderr)


def print_job_errors(start_time: float) -> None:
    """Print each distinct error message in the logs that were written since `start_time`."""
    messages = {
        line
        for log_path in LOGS_DIR.rglob("*.log")
        if log_path.stat().st_mtime >= start_time
        for line in log_path.read_text("utf-8", "replace").splitlines()
        if line.startswith(ERROR_PREFIX)
    }
    # On a full disk a job may have failed to start, or to write its log.
    if shutil.disk_usage(".").free < _MIN_FREE_BYTES:
        messages.add(ERROR_PREFIX + DISK_FULL_MESSAGE)
    for message in sorted(messages):
        print(f"\n{message}\n", file=sys.stderr)
