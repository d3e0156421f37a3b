"""The command line: its options, what it passes to Snakemake, and the installed wheel."""

import os
import subprocess
import sys
import zipfile

import pytest

from idiomscope.commands import run
from idiomscope.commands.cli import main
from idiomscope.home import HOME
from idiomscope.storage.manifests import read_step_metadata
from tests.support.workflow import REPO_ROOT, init_tiny_study

DEFAULT_CONFIG = "--configfile config.yaml"
DEFAULT_CORES = "--cores all"


def test_init_overwrites_nothing(work_dir):
    main(["init", "."])
    (work_dir / "idioms.csv").write_text("edited")
    with pytest.raises(SystemExit):
        main(["init", "."])
    assert (work_dir / "idioms.csv").read_text() == "edited"


@pytest.mark.parametrize(
    ("user_arguments", "expected_defaults", "expected_mode"),
    [
        ("", f"{DEFAULT_CONFIG} {DEFAULT_CORES}", "progress"),
        ("-k results/index.html", f"{DEFAULT_CONFIG} {DEFAULT_CORES}", "progress"),
        ("-c2", DEFAULT_CONFIG, "progress"),
        ("--cores", DEFAULT_CONFIG, "progress"),
        ("--profile slurm", DEFAULT_CONFIG, "progress"),
        ("--configfile my.yaml -- results/index.html", DEFAULT_CORES, "progress"),
        ("--configfiles=my.yaml", DEFAULT_CORES, "progress"),
        ("--full-log", f"{DEFAULT_CONFIG} {DEFAULT_CORES}", "full log"),
        ("-n", f"{DEFAULT_CONFIG} {DEFAULT_CORES}", "full log"),
        ("-kn", f"{DEFAULT_CONFIG} {DEFAULT_CORES}", "full log"),
        ("-j4", DEFAULT_CONFIG, "full log"),
        ("--executor slurm", DEFAULT_CONFIG, "full log"),
        ("--config a=b --cores 2 results/index.html", DEFAULT_CONFIG, "full log"),
        ("--version", DEFAULT_CORES, "full log"),
    ],
)
def test_run_passes_the_users_arguments_on_after_the_defaults(
    work_dir, monkeypatch, user_arguments, expected_defaults, expected_mode
):
    for name in ("config.yaml", "my.yaml"):
        (work_dir / name).write_text("figures: {}")
    monkeypatch.setattr(
        run, "run_with_progress", lambda arguments: sys.exit(("progress", arguments))
    )
    monkeypatch.setattr(
        run, "run_with_full_log", lambda arguments: sys.exit(("full log", arguments))
    )
    with pytest.raises(SystemExit) as exit_info:
        main(["run", *user_arguments.split()])
    expected_arguments = [
        *expected_defaults.split(),
        "--snakefile",
        str(HOME / "Snakefile"),
        *user_arguments.replace("--full-log", "").split(),
    ]
    assert exit_info.value.code == (expected_mode, expected_arguments)


def test_run_has_its_own_short_help(capsys):
    with pytest.raises(SystemExit):
        main(["run", "--help"])
    help_text = capsys.readouterr().out
    assert "--full-log" in help_text
    assert len(help_text.splitlines()) < 30


def test_other_commands_reject_unknown_options(capsys):
    with pytest.raises(SystemExit):
        main(["check", "--dry-run"])
    assert "unrecognized arguments: --dry-run" in capsys.readouterr().err


@pytest.mark.slow
def test_main_exits_silently_on_a_closed_pipe(work_dir):
    read_end, write_end = os.pipe()
    os.close(read_end)
    code = "from idiomscope.commands.cli import main; main(['init', '.'])"
    process = subprocess.run([sys.executable, "-c", code], stdout=write_end, stderr=subprocess.PIPE)
    assert (process.returncode, process.stderr) == (141, b"")


@pytest.mark.slow
def test_wheel_writes_a_report_without_the_checkout(
    work_dir, make_tiny_checkpoint, tmp_path_factory
):
    site_dir = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site_dir],
        cwd=REPO_ROOT,
        check=True,
    )
    zipfile.ZipFile(next(site_dir.glob("*.whl"))).extractall(site_dir)
    init_tiny_study(make_tiny_checkpoint("bert"))
    code = (
        "from idiomscope.commands import cli; from idiomscope.home import HOME;"
        "print(HOME, flush=True); cli.main(['run'])"
    )
    environment = {**os.environ, "PYTHONPATH": str(site_dir)}
    process = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert process.stdout.startswith(str(site_dir))
    assert (work_dir / "results/studies/first/report.html").exists(), process.stderr
    lines = (process.stdout + process.stderr).splitlines()
    (answer,) = read_step_metadata(work_dir / "results/studies/first", "report")["answers"]
    assert f"  model: {answer['line']}" in lines
    assert len(lines) < 10
