"""What reruns after each change, through Snakemake itself. This is the table in docs/reruns.md."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from idiomscope.corpora.formats.table import reader
from idiomscope.models.inference.devices import has_bf16
from tests.support import checkpoints
from tests.support.completed_run import (
    CORPUS_FILE,
    NEW_ROW,
    REPORT_PAGE,
    SCORES_DIR,
    SECOND_NEW_ROW,
    append_text,
    count_planned_jobs,
    load_surprisals,
    make_changed_config,
    make_config,
    read_forward_pass_count,
    read_timestamps,
)
from tests.support.workflow import copy_workflow, count_jobs, run_snakemake, run_steps

pytestmark = pytest.mark.slow

# The number of jobs of each rule, from one stage onwards.
REPORT_JOBS = {"write_report": 1, "index": 1}
ANALYSIS_JOBS = {"analyse": 1, "plot": 1, **REPORT_JOBS}
SCORE_JOBS = {"score": 1, "gather": 1, **ANALYSIS_JOBS}
TOPIC_SCORE_JOBS = {**SCORE_JOBS, "score": 2, "gather": 2}
FIGURE_JOBS = {"plot": 2, "write_report": 2, "index": 1}
VERIFY_JOB = {"verify": 1}

EXTENDED_STUDIES = [*make_config()["studies"], {**make_config()["studies"][0], "name": "new"}]
SETTING_CHANGES = [
    ("compute.batch_tokens", 77, {}, False),
    ("figures.dpi", 60, FIGURE_JOBS, False),
    ("studies.0.description", "New.", REPORT_JOBS, False),
    ("statistics.confidence", 0.9, {"analyse": 2, **FIGURE_JOBS}, False),
    ("studies", EXTENDED_STUDIES, ANALYSIS_JOBS | VERIFY_JOB, False),
    ("models.m.masking", "word", SCORE_JOBS | VERIFY_JOB, True),
    ("models.m.precision", "bf16", SCORE_JOBS | VERIFY_JOB, True),
    ("models.t.formula", "paper", TOPIC_SCORE_JOBS | VERIFY_JOB, False),
    ("models.t.topics", 7, {"train": 1, **TOPIC_SCORE_JOBS, **VERIFY_JOB}, False),
    ("models.t.seed", 1, {"train": 1, **TOPIC_SCORE_JOBS, **VERIFY_JOB}, False),
]


def count_new_forward_passes(config):
    """Run the first study as far as its scores, and return the masked model's forward passes."""
    manifest_path = SCORES_DIR / "score.json"
    original_mtime = manifest_path.stat().st_mtime_ns
    run_steps({**config, "studies": config["studies"][:1]}, "score")
    if manifest_path.stat().st_mtime_ns == original_mtime:
        return 0
    return read_forward_pass_count()


def read_scores(directory=Path()):
    return pd.read_parquet(directory / SCORES_DIR / "scores.parquet")


@pytest.mark.parametrize(
    ("key", "value", "expected_jobs", "runs_model"),
    SETTING_CHANGES,
    ids=[change[0] for change in SETTING_CHANGES],
)
def test_changed_setting_reruns_what_it_affects_even_in_a_copy(
    completed_run, key, value, expected_jobs, runs_model
):
    config = make_changed_config(key, value)
    assert count_planned_jobs(config) == expected_jobs
    shutil.rmtree(".snakemake")
    assert count_planned_jobs(config) == expected_jobs
    if value != "bf16" or has_bf16("cpu"):
        assert (count_new_forward_passes(config) > 0) == runs_model


def test_planning_writes_nothing_and_mtimes_and_cores_rerun_nothing(completed_run):
    original_timestamps = read_timestamps("results")
    assert count_planned_jobs(make_changed_config("models.m.masking", "word"))
    for name in ("everyday.txt", CORPUS_FILE, "model/model.safetensors"):
        Path(name).touch()
    assert "Nothing to be done" in run_snakemake(completed_run, make_config(), "--cores", "1")
    assert read_timestamps("results") == original_timestamps


def test_restored_setting_is_computed_again(original_run, completed_run):
    run_steps(make_changed_config("models.m.masking", "word"), "analyse")
    assert load_surprisals() != load_surprisals(original_run)
    run_steps(make_config(), "analyse")
    assert load_surprisals() == load_surprisals(original_run)
    assert read_forward_pass_count() == 0


@pytest.mark.parametrize(
    "options", [(), (REPORT_PAGE, "--rerun-triggers", "mtime")], ids=["all", "one target"]
)
@pytest.mark.parametrize("has_metadata", [True, False], ids=["metadata", "no metadata"])
def test_changed_input_is_detected_under_its_old_mtime(completed_run, options, has_metadata):
    append_text(CORPUS_FILE, NEW_ROW, keep_mtime=True)
    if not has_metadata:
        shutil.rmtree(".snakemake")
    assert count_planned_jobs(make_config(), *options).keys() >= {"read", "score", "write_report"}


def test_copy_of_an_interrupted_run_is_stale(run_without_metadata):
    config = make_changed_config("models.m.masking", "word")
    run_steps(config, "score")
    shutil.rmtree(".snakemake")
    for path in Path("results/studies").rglob("*"):  # as if they were copied last
        os.utime(path)
    assert count_planned_jobs(config, REPORT_PAGE) == {"analyse": 1, "plot": 1, "write_report": 1}


def test_copy_with_unordered_mtimes_needs_no_forward_pass(original_run, run_without_metadata):
    for age, path in enumerate(sorted(run_without_metadata.rglob("*"))):
        os.utime(path, (10**9 - age, 10**9 - age))
    assert count_new_forward_passes(make_config()) == 0
    assert list(read_scores()["surprisal"]) == list(read_scores(original_run)["surprisal"])


def test_corpus_that_is_edited_while_it_is_read_is_rejected(completed_run, monkeypatch, capsys):
    def edit_and_read_columns(*args, read_columns=reader.read_columns, **kwargs):
        append_text(CORPUS_FILE, SECOND_NEW_ROW)
        return read_columns(*args, **kwargs)

    append_text(CORPUS_FILE, NEW_ROW)
    monkeypatch.setattr(reader, "read_columns", edit_and_read_columns)
    with pytest.raises(SystemExit):
        run_steps(make_config(), "read")
    assert f"{CORPUS_FILE} changed while it was being used" in capsys.readouterr().err


def test_input_restored_with_its_old_mtime_restores_the_results(original_run, completed_run):
    append_text(CORPUS_FILE, NEW_ROW)
    run_steps(make_config(), "analyse")
    assert len(load_surprisals()) == len(load_surprisals(original_run)) + 2
    shutil.copy2(original_run / CORPUS_FILE, CORPUS_FILE)
    run_steps(make_config(), "analyse")
    assert load_surprisals() == load_surprisals(original_run)


def test_deleted_output_and_edited_training_corpus_rerun_what_they_affect(run_without_metadata):
    Path("results/studies/s/summary.csv").unlink()
    assert count_planned_jobs(make_config()) == ANALYSIS_JOBS
    append_text("everyday.txt", "One more sentence.\n")
    expected = dict.fromkeys(["read", "train", "verify", "analyse", "plot", "write_report"], 1)
    expected |= {"score": 2, "gather": 2}
    assert count_planned_jobs(make_config(), "results/studies/flow/report.html") == expected


@pytest.mark.parametrize(
    ("file", "expected_rules"),
    [
        ("idiomscope/commands/cli.py", set()),
        ("idiomscope/analyses/predictability/figures.py", {"plot", *REPORT_JOBS}),
        ("idiomscope/rendering/html/templates/report.html", {*REPORT_JOBS}),
        ("../resources/references.bib", {*REPORT_JOBS}),
        ("idiomscope/analyses/predictability/tables.py", {*ANALYSIS_JOBS}),
        ("idiomscope/models/topics/kernels.py", {"train", *SCORE_JOBS}),
        ("scripts/score.py", {*SCORE_JOBS}),
        ("idiomscope/settings.py", {"read", "fetch", "verify", "train", *SCORE_JOBS}),
    ],
)
def test_edited_code_reruns_what_uses_it(
    run_without_metadata, tmp_path_factory, file, expected_rules
):
    root = copy_workflow(tmp_path_factory.mktemp("checkout"))
    append_text(root / "workflow" / file, "EDITED = True\n", keep_mtime=True)
    assert set(count_planned_jobs(make_config(), root=root)) == expected_rules


@pytest.mark.parametrize(
    ("line", "invalidates_cache"), [("# A comment.\n", False), ("EDITED = 1\n", True)]
)
def test_only_forward_pass_code_invalidates_the_cache(
    original_run, run_without_metadata, tmp_path_factory, line, invalidates_cache
):
    root = copy_workflow(tmp_path_factory.mktemp("checkout"))
    append_text(root / "workflow/idiomscope/models/inference/runner.py", line)
    append_text(root / "workflow/idiomscope/models/masked/scorer.py", "EDITED = True\n")
    output = run_snakemake(Path(), make_config(), SCORES_DIR / "score.json", root=root)
    assert count_jobs(output)["score"] == 1
    expected_count = read_forward_pass_count(original_run) if invalidates_cache else 0
    assert read_forward_pass_count() == expected_count


def test_model_runs_only_on_new_rows_and_again_for_new_weights(completed_run):
    append_text(CORPUS_FILE, NEW_ROW)
    forward_pass_count = count_new_forward_passes(make_config())
    new_token_count = read_scores().tail(2)["pieces"].sum()
    assert forward_pass_count == new_token_count < 5
    lines = [
        *Path(CORPUS_FILE).read_text().splitlines(),
        *Path("everyday.txt").read_text().splitlines(),
    ]
    checkpoints.build_checkpoint("roberta", completed_run / "model", lines, seed=1)
    assert count_new_forward_passes(make_config()) > 300


def test_seven_shards_give_the_scores_of_one_and_reuse_its_cache(original_run, completed_run):
    config = make_changed_config("compute.shards", 7)
    assert run_steps(config, "score") == {"score": 7, "gather": 1}
    assert read_forward_pass_count() == 0
    shutil.rmtree("results/cache")
    shutil.rmtree("results/scores/c/m")
    run_steps(config, "analyse")
    assert load_surprisals() == pytest.approx(load_surprisals(original_run), abs=1e-3)


def test_stale_scopes_share_a_job_and_a_new_scope_reruns_no_old_one(completed_run):
    config = make_config()
    config["studies"].append({**config["studies"][0], "name": "d", "analysis": "detection"})
    assert count_planned_jobs(config) == SCORE_JOBS | VERIFY_JOB
    config["models"]["m"]["masking"] = "word"
    assert run_steps(config, "score") == {"score": 1, "gather": 2, **VERIFY_JOB}
    assert run_steps(config, "score") == {}


def test_touch_keeps_results_up_to_date_until_the_next_change(completed_run):
    append_text(CORPUS_FILE, NEW_ROW)
    config = make_changed_config("models.m.masking", "word")
    run_snakemake(completed_run, config, "--touch")
    assert count_planned_jobs(config) == {}
    append_text(CORPUS_FILE, SECOND_NEW_ROW)
    assert count_planned_jobs(config)["score"] == 2
