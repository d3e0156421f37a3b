"""Running and timing benchmarks in subprocesses, and printing the results as Markdown tables."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import yaml

BENCHMARKS_DIR = Path(__file__).resolve().parent
REPO_ROOT = BENCHMARKS_DIR.parent
THREAD_COUNT = os.cpu_count() or 1
# These variables work around an old OpenBLAS, and slow the baselines down.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
}
# gensim and topic-context-model's SciPy have no build for Python 3.14.
PYTHON_BY_ENVIRONMENT = {
    "neural": sys.executable,
    "lm-eval": sys.executable,
    "topics": "3.12",
    "tcm": "3.12",
}


class Measurement(NamedTuple):
    seconds: float
    peak_gigabytes: float  # of the largest process


def _create_environment(name: str, directory: Path, requirements_path: Path) -> None:
    if name == "idiomatch":
        # spaCy's English model is on conda-forge, and not on PyPI.
        packages = ["python=3.11", "spacy=3.8", "spacy-model-en_core_web_sm=3.8"]
        command = ["micromamba", "create", "-yq", "-p", directory, "-c", "conda-forge", *packages]
    else:
        command = [_get_uv(), "venv", "-q", "--clear", "-p", PYTHON_BY_ENVIRONMENT[name], directory]
    subprocess.run(command, check=True)
    install_options = ["-q", "-p", directory / "bin/python", "-r", requirements_path]
    subprocess.run([_get_uv(), "pip", "install", *install_options], check=True)


def _get_uv() -> str:
    return os.getenv("UV", "uv")


def get_interpreter(environment_name: str | None) -> Path:
    """Return the Python of a baseline's environment, which is created on first use."""
    if environment_name is None:
        return Path(sys.executable)
    directory = BENCHMARKS_DIR / ".venvs" / environment_name
    requirements_path = BENCHMARKS_DIR / "requirements" / f"{environment_name}.txt"
    installed_path = directory / "installed.txt"
    requirements = requirements_path.read_text()
    if not installed_path.exists() or installed_path.read_text() != requirements:
        _create_environment(environment_name, directory, requirements_path)
        installed_path.write_text(requirements)
    return directory / "bin/python"


def run_implementation(
    runner: str, implementation: str, environment_name: str | None, **task: Any
) -> dict[str, Any]:
    """Run one implementation of runners/`runner`.py on `task`, and return its JSON result."""
    script_path = BENCHMARKS_DIR / "runners" / f"{runner}.py"
    process = subprocess.run(
        [get_interpreter(environment_name), script_path, implementation],
        input=json.dumps({"threads": THREAD_COUNT, **task}),
        capture_output=True,
        text=True,
        env=ENVIRONMENT,
    )
    if process.returncode:
        raise RuntimeError(f"{implementation} failed:\n{process.stderr[-3000:]}")
    return json.loads(process.stdout.splitlines()[-1])


def measure_command(work_dir: Path, *command: object) -> Measurement:
    arguments = [sys.executable, BENCHMARKS_DIR / "measure_process.py", *map(str, command)]
    process = subprocess.run(
        arguments, cwd=work_dir, env=ENVIRONMENT, capture_output=True, text=True
    )
    if process.returncode:
        raise RuntimeError(process.stderr[-3000:])
    return Measurement(*map(float, process.stdout.split()))


def measure_workflow(
    work_dir: Path, config: dict[str, Any], *options: str, checkout: Path = REPO_ROOT
) -> Measurement:
    """Run Snakemake with the rules and the library of `checkout`, not the installed library."""
    work_dir.mkdir(exist_ok=True)
    (work_dir / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return measure_command(
        work_dir,
        *("env", f"PYTHONPATH={checkout / 'workflow'}", sys.executable, "-m", "snakemake"),
        *("--configfile", "config.yaml", "-s", checkout / "Snakefile", f"--cores={THREAD_COUNT}"),
        *options,
    )


def measure_cli(work_dir: Path, *arguments: object) -> Measurement:
    code = "from idiomscope.commands.cli import main; main()"
    return measure_command(work_dir, sys.executable, "-c", code, *arguments)


def make_study(name: str, analysis: str, corpus: str, model: str, **settings: str) -> dict:
    return {"name": name, "analysis": analysis, "corpus": corpus, "models": [model], **settings}


def load_checkpoint_builders() -> dict[str, Any]:
    """Return the namespace of the tests' module that builds random checkpoints."""
    return runpy.run_path(str(REPO_ROOT / "tests/support/checkpoints.py"))


def build_tiny_checkpoint(architecture: str, output_dir: Path, texts: list[str]) -> str:
    """Build a checkpoint so small that the time outside its forward pass dominates."""
    load_checkpoint_builders()["build_checkpoint"](architecture, output_dir, texts, vocab_size=8000)
    return str(output_dir)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def format_f1(true_positive_count: int, predicted_count: int, gold_count: int) -> str:
    precision = true_positive_count / predicted_count
    recall = true_positive_count / gold_count
    f1 = 2 * true_positive_count / (predicted_count + gold_count)
    return f"{f1:.2f} (P {precision:.2f}, R {recall:.2f})"
