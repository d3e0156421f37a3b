"""The time of each rule and command, on a small input and on one about ten times as large.

The language models are tiny and random, so that the time outside the forward pass dominates.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from corpus_data import (
    MAGPIE_PATH,
    SEMEVAL_PATH,
    WIKTIONARY_PATH,
    get_news_path,
    list_leipzig_files,
    read_shuffled_sentences,
)
from harness import (
    build_tiny_checkpoint,
    make_study,
    measure_cli,
    measure_workflow,
    print_header,
    print_row,
)

MAX_SCALE = 10
MIN_REPORTED_SECONDS = 2


def _write_corpora(data_dir: Path, work_dir: Path, news: list[str], scale: int) -> dict[str, Any]:
    """Write the inputs at a scale from 1 to 10, and return their settings.

    Scale 10 has all of LN-fr and MAGPIE, up to 30,000 sentences of prose, and ten copies of
    SemEval and PARSEME.
    """
    stride = MAX_SCALE // scale
    shutil.copytree(data_dir / "lnfr", work_dir / "lnfr", copy_function=shutil.copyfile)
    links = pd.read_csv(data_dir / "lnfr/18-lsex-rel.csv", sep="\t", dtype=str)
    links[::stride].to_csv(work_dir / "lnfr/18-lsex-rel.csv", sep="\t", index=False)

    magpie_lines = (data_dir / MAGPIE_PATH).read_bytes().splitlines()
    (work_dir / "magpie.jsonl").write_bytes(b"\n".join(magpie_lines[::stride]))

    semeval = pd.read_csv(data_dir / SEMEVAL_PATH, dtype=str)
    # The suffix keeps the copies from being dropped as duplicates.
    copies = [semeval.assign(Target=semeval["Target"] + f" {index}") for index in range(scale)]
    pd.concat(copies).to_csv(work_dir / "semeval.csv", index=False)
    compounds = semeval.loc[semeval["Language"] == "EN", ["MWE"]].drop_duplicates()
    compounds.assign(rating=compounds["MWE"].str.len()).to_csv(work_dir / "rated.csv", index=False)

    parseme = (data_dir / "parseme/en.cupt").read_bytes()
    (work_dir / "en.cupt").write_bytes((parseme + b"\n") * scale)

    paragraphs = (" ".join(news[start : start + 5]) for start in range(0, 3000 * scale, 5))
    (work_dir / "prose.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    return {
        "lnfr": {"dataset": "lnfr", "path": "lnfr"},
        "magpie": {"dataset": "magpie", "path": "magpie.jsonl"},
        "table": {
            "dataset": "semeval-en",
            "path": "semeval.csv",
            "sample": 1000 * scale,
            "join": [{"path": "rated.csv", "key": "expression"}],
            "ratings": ["rating"],
        },
        "cupt": {"dataset": "parseme-en", "path": "en.cupt", "sample": 500},
        "prose": {
            "format": "prose",
            "path": "prose.txt",
            "language": "en",
            "expressions": str(data_dir / WIKTIONARY_PATH),
        },
    }


def _read_job_durations(work_dir: Path) -> dict[str, float]:
    """Return each job's seconds from Snakemake's metadata, keyed by the path of its log."""
    durations = {}
    for path in filter(Path.is_file, (work_dir / ".snakemake/metadata").rglob("*")):
        job = json.loads(path.read_bytes())
        if not job["log"]:
            continue
        name_parts = Path(job["log"][0]).with_suffix("").parts[2:]
        # The parts after these hold the shard's digest.
        part_count = 2 if name_parts[0] == "find" else 3
        durations[" ".join(name_parts[:part_count])] = job["endtime"] - job["starttime"]
    return durations


def benchmark_rules(data_dir: Path, temp_dir: Path) -> None:
    news = read_shuffled_sentences(get_news_path(data_dir))
    french_news = read_shuffled_sentences(list_leipzig_files(data_dir, "fra")[0])
    tokenizer_texts = news[:5000] + french_news[:5000]
    masked_checkpoint = build_tiny_checkpoint("roberta", temp_dir / "roberta", tokenizer_texts)
    causal_checkpoint = build_tiny_checkpoint("gpt2", temp_dir / "gpt2", tokenizer_texts)
    models = {
        "masked": {"kind": "masked", "checkpoint": masked_checkpoint},
        "causal": {"kind": "causal", "checkpoint": causal_checkpoint},
        "classifier": {"kind": "classifier", "checkpoint": masked_checkpoint, "train": "magpie"},
    }
    studies = [
        make_study("predictability", "predictability", "lnfr", "masked"),
        make_study("detection", "detection", "magpie", "causal"),
        make_study("flow", "information-flow", "table", "causal", reference="cupt"),
        make_study("ratings", "ratings", "table", "masked"),
        make_study("usage", "usage", "prose", "classifier"),
    ]
    durations_by_scale = {}
    for scale in (1, MAX_SCALE):
        work_dir = temp_dir / f"rules-{scale}"
        work_dir.mkdir()
        corpora = _write_corpora(data_dir, work_dir, news, scale)
        config = {"corpora": corpora, "models": models, "studies": studies}
        measure_workflow(work_dir, config | {"compute": {"threads": 1}})
        durations = _read_job_durations(work_dir)
        find_arguments = ["find", "prose.txt", "--idioms", corpora["prose"]["expressions"]]
        for arguments in ["run"], ["check"], ["clean"], find_arguments:
            durations[f"`idiomscope {arguments[0]}`"] = measure_cli(work_dir, *arguments).seconds
        durations_by_scale[scale] = durations
    print_header("Job or command", "Small (s)", "Ten times as large (s)")
    for name, seconds in sorted(durations_by_scale[MAX_SCALE].items()):
        if seconds > MIN_REPORTED_SECONDS or name.startswith("`idiomscope"):
            print_row(name, f"{durations_by_scale[1][name]:.1f}", f"{seconds:.1f}")
