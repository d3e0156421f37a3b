"""Start-up time and large tables, beside the previous release, which is extracted from git."""

import io
import json
import shutil
import subprocess
import tarfile
from collections import defaultdict
from pathlib import Path

import pandas as pd
import yaml

from corpus_data import MAGPIE_PATH, read_json_lines
from harness import (
    REPO_ROOT,
    build_tiny_checkpoint,
    make_study,
    measure_workflow,
    print_header,
    print_row,
)

RELEASE_COMMIT = "824785f"
ROW_COUNT = 100_000


def _write_large_table(magpie_path: Path, output_path: Path) -> list[str]:
    """Write numbered copies of MAGPIE's short sentences, unmarked, and return the originals."""
    records = map(json.loads, read_json_lines(magpie_path))
    uses = pd.DataFrame(
        [(record["context"][2], record["idiom"], record["label"]) for record in records],
        columns=["sentence", "expression", "label"],
    )
    uses = uses[uses["sentence"].str.len() < 100]
    uses = uses.replace({"label": {"i": "idiomatic", "l": "literal"}})
    copy_count = ROW_COUNT // len(uses) + 1
    copies = [uses.assign(sentence=f"{index}: " + uses["sentence"]) for index in range(copy_count)]
    pd.concat(copies)[:ROW_COUNT].to_csv(output_path, index=False)
    return list(uses["sentence"])


def _extract_release(output_dir: Path) -> None:
    process = subprocess.run(
        ["git", "archive", RELEASE_COMMIT], cwd=REPO_ROOT, capture_output=True, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(process.stdout)) as archive:
        archive.extractall(output_dir)


def _load_example_config(checkout: Path) -> dict:
    config = yaml.safe_load((checkout / "config/config.yaml").read_bytes())
    for corpus in config["corpora"].values():
        for key in corpus.keys() & {"path", "expressions"}:
            corpus[key] = str(checkout / corpus[key])
    return config


def compare_with_release(data_dir: Path, temp_dir: Path) -> None:
    release_dir = temp_dir / RELEASE_COMMIT
    _extract_release(release_dir)
    example_config = _load_example_config(release_dir)
    table_path = temp_dir / "large.csv"
    sentences = _write_large_table(data_dir / MAGPIE_PATH, table_path)
    checkpoint = build_tiny_checkpoint("roberta", temp_dir / "tiny", sentences)
    large_config = {
        "corpora": {"large": {"format": "table", "path": str(table_path), "language": "en"}},
        "models": {"tiny": {"kind": "masked", "checkpoint": checkpoint}},
        "studies": [make_study("large", "predictability", "large", "tiny")],
    }
    measurements = defaultdict(list)
    for version, checkout in ("release", release_dir), ("current", REPO_ROOT):
        example_dir = temp_dir / f"{version}-example"
        large_dir = temp_dir / f"{version}-large"
        # Untimed runs compile the kernels, and fill the page cache and the score cache.
        measure_workflow(temp_dir / f"{version}-warmup", example_config, checkout=checkout)
        measure_workflow(large_dir, large_config, "--until", "gather", checkout=checkout)
        for name in ("results/corpora", "results/scores", "results/models", ".snakemake"):
            shutil.rmtree(large_dir / name)
        for case, work_dir, config in (
            ("The example", example_dir, example_config),
            ("The same, with nothing to do", example_dir, example_config),
            (f"{ROW_COUNT:,} rows, with cached scores", large_dir, large_config),
        ):
            measurements[case].append(measure_workflow(work_dir, config, checkout=checkout))
    print_header("Through snakemake", RELEASE_COMMIT, "Current", "Time", "Memory")
    for case, (release, current) in measurements.items():
        print_row(
            case,
            f"{release.seconds:.1f} s, {release.peak_gigabytes:.2f} GB",
            f"{current.seconds:.1f} s, {current.peak_gigabytes:.2f} GB",
            f"{current.seconds / release.seconds:.0%}",
            f"{current.peak_gigabytes / release.peak_gigabytes:.0%}",
        )
