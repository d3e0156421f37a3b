"""The small configuration behind the `completed_run` fixture, and helpers that inspect its runs."""

import os
from pathlib import Path

from idiomscope import load_study
from idiomscope.storage.manifests import read_step_metadata
from tests.support.workflow import (
    REPO_ROOT,
    add_topic_study,
    count_jobs,
    make_study_config,
    run_snakemake,
)

CORPUS_FILE = "idioms é.csv"
REPORT_PAGE = "results/studies/s/report.html"
SCORES_DIR = Path("results/scores/c/m/targets")
NEW_ROW = "The [[water]] is [[cold]].,cold water,literal\n"
SECOND_NEW_ROW = "Another [[row]].,row,literal\n"


def make_config():
    """Return the study `s` of the masked model `m`, and the study `flow` of the topic model `t`."""
    config = add_topic_study(make_study_config("model", path=CORPUS_FILE))
    config["corpora"]["news"]["path"] = "everyday.txt"
    return {**config, "figures": {"dpi": 50}}


def make_changed_config(dotted_key, value):
    """Return `make_config()` with one setting changed, such as `studies.0.description`."""
    config = make_config()
    *parent_keys, last_key = dotted_key.split(".")
    section = config
    for key in parent_keys:
        section = section[int(key)] if key.isdigit() else section.setdefault(key, {})
    section[last_key] = value
    return config


def count_planned_jobs(config, *options, root=REPO_ROOT):
    """Return the number of jobs of each rule in a dry run in the working directory."""
    return count_jobs(run_snakemake(Path(), config, *options, "--dry-run", root=root))


def read_forward_pass_count(directory=Path()):
    """Return the number of forward passes in the last scoring job of the masked model."""
    return read_step_metadata(directory / SCORES_DIR, "score")["forward_passes"]


def load_surprisals(directory=Path()):
    return list(load_study("s", results=directory / "results")["surprisal"])


def append_text(path, text, *, keep_mtime=False):
    original_stat = Path(path).stat()
    with Path(path).open("a") as file:
        file.write(text)
    if keep_mtime:
        os.utime(path, ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))


def read_timestamps(directory):
    """Return the mtime and ctime of everything in `directory`. Setting an mtime changes both."""
    stats = {path: path.stat() for path in Path(directory).rglob("*")}
    return {path: (stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats.items()}
