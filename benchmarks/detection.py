"""Print the AUC of each detection score on MAGPIE's held-out idioms.

Scores, layers and features were tuned on half of the idioms. The study takes every idiom that has
both labels, with up to 6 sentences for each label, and the table is for the held-out half. The
probe is never trained on the idiom that it is tested on.
"""

import argparse
from pathlib import Path

import idiomscope
from corpus_data import is_held_out, sample_ambiguous_idioms
from harness import make_study, measure_workflow, print_header, print_row
from idiomscope.labels import IDIOMATIC
from idiomscope.models.masked import Masked
from idiomscope.statistics.metrics import compute_auc, compute_auc_by_group, run_one_sample_t_test

MODEL = {
    "kind": "masked",
    "checkpoint": "FacebookAI/roberta-base",
    "context": False,
    "precision": "auto",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("magpie_path", type=Path)
    parser.add_argument("work_dir", type=Path)
    arguments = parser.parse_args()
    work_dir = arguments.work_dir
    work_dir.mkdir(exist_ok=True)
    lines = sample_ambiguous_idioms(arguments.magpie_path)
    (work_dir / "sample.jsonl").write_text("\n".join(lines), encoding="utf-8")
    config = {
        "corpora": {"magpie": {"dataset": "magpie", "path": "sample.jsonl"}},
        "models": {"roberta": MODEL},
        "studies": [make_study("magpie", "detection", "magpie", "roberta")],
    }
    measurement = measure_workflow(work_dir, config)
    print(f"The study took {measurement.seconds:.0f} s and {measurement.peak_gigabytes:.1f} GB.")
    uses = idiomscope.load_study("magpie", "uses", work_dir / "results")
    uses = uses[uses["expression"].map(is_held_out)]
    is_idiomatic = uses["label"] == IDIOMATIC
    title = f"{len(uses):,} uses of {uses['expression'].nunique()} idioms"
    print_header(title, "AUC within", "95% CI", "AUC pooled")
    for score_name in (*Masked.score_names, "probe"):
        aucs = compute_auc_by_group(uses[score_name], is_idiomatic, uses["expression"])
        mean_auc = run_one_sample_t_test(
            aucs, 0.5, "AUC", 0.95, is_cross_validated=score_name == "probe"
        )
        print_row(
            score_name,
            f"{mean_auc.effect:.3f}",
            f"{mean_auc.ci_low:.3f} to {mean_auc.ci_high:.3f}",
            f"{compute_auc(uses[score_name], is_idiomatic):.3f}",
        )


if __name__ == "__main__":
    main()
