"""The state table in the docstring of `idiomscope.pipeline.staleness`."""

from pathlib import Path

import pytest

from idiomscope.configuration.config import load_config
from idiomscope.pipeline.staleness import StepState, StepStatus
from idiomscope.pipeline.steps.corpora import ReadStep
from idiomscope.storage.hashing import get_file_signatures
from idiomscope.storage.staging import commit_outputs, create_staging_dir
from tests.support.workflow import make_study_config

INPUT_PATH = Path("t.csv")
MANIFEST_PATH = Path("results/corpora/c/read.json")
OUTPUT_PATH = MANIFEST_PATH.with_name("words.parquet")


def get_status(language="en"):
    config = make_study_config("x", path=INPUT_PATH, corpus={"language": language})
    return StepStatus(ReadStep(load_config(config), "c"))


def simulate_job(status):
    marker_path = status.get_marker_path()
    marker_path.parent.mkdir(parents=True, exist_ok=True)
    marker_path.touch()
    manifest = {**status.step.spec, "read": get_file_signatures([INPUT_PATH]), "facts": {}}
    with create_staging_dir(MANIFEST_PATH) as staging_dir:
        (staging_dir / OUTPUT_PATH.name).write_text("output")
        commit_outputs(staging_dir, MANIFEST_PATH, manifest)


@pytest.fixture(autouse=True)
def _finished_step(work_dir):
    INPUT_PATH.write_text("input")
    simulate_job(get_status())


@pytest.mark.parametrize(
    ("change_files", "expected_state", "expected_generation"),
    [
        (INPUT_PATH.touch, StepState.UP_TO_DATE, 1),
        (lambda: OUTPUT_PATH.write_text("edited"), StepState.UP_TO_DATE, 1),
        (MANIFEST_PATH.unlink, StepState.NEVER_RUN, 1),
        (lambda: MANIFEST_PATH.write_text("{"), StepState.UNREADABLE, 2),
        (lambda: INPUT_PATH.write_text("other input"), StepState.INPUTS_CHANGED, 2),
        (OUTPUT_PATH.unlink, StepState.OUTPUTS_MISSING, 2),
    ],
)
def test_state_and_marker_follow_the_files(change_files, expected_state, expected_generation):
    change_files()
    status = get_status()
    assert status.state is expected_state
    assert status.get_marker_path().name.endswith(f"-{expected_generation}")
    assert status.get_marker_path(is_planning=False).exists()


def test_restored_setting_gets_a_new_marker():
    assert get_status("fr").state is StepState.SPEC_CHANGED
    simulate_job(get_status("fr"))
    assert get_status().state is StepState.SPEC_CHANGED
    assert not get_status().get_marker_path().exists()


def test_accepted_outputs_are_up_to_date_until_the_next_change():
    get_status("fr").accept_outputs()
    assert get_status("fr").state is StepState.TOUCHED
    assert get_status("fr").get_marker_path().exists()
    INPUT_PATH.write_text("other input")
    assert not get_status("fr").is_up_to_date
