"""The `analyse` stage in whole workflows with too little data, and the libraries it imports."""

import html
import subprocess
import sys

import pytest

from idiomscope import load_study
from tests.support.workflow import make_study_config, run_steps

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("analysis", ["predictability", "information-flow", "detection"])
@pytest.mark.parametrize(
    "rows",
    [["[[Water]],idiomatic", "[[ᚠᚢ]] [[ᚦ]],literal"], ["[[ᚠᚢ]],idiomatic", "[[ᚦ]],literal"]],
    ids=["tiny", "unknown"],
)
def test_insufficient_data_gives_reasons_and_report(work_dir, make_tiny_checkpoint, analysis, rows):
    (work_dir / "t.csv").write_text("\n".join(["sentence,label", *rows]))
    run_steps(make_study_config(make_tiny_checkpoint("bert"), analysis, "t.csv"))
    tests = load_study("s", "tests")
    assert tests["p"].isna().all()
    assert tests["note"].str.startswith("not tested: ").all()
    page = html.unescape((work_dir / "results/studies/s/report.html").read_text())
    assert tests["note"][0].removeprefix("not tested: ") in page


def test_unlabeled_table_is_scored(work_dir, make_tiny_checkpoint):
    (work_dir / "t.csv").write_text(
        "sentence\nShe [[spilled the beans]], twice.\nHe [[hit the roof]]."
    )
    run_steps(make_study_config(make_tiny_checkpoint("bert"), path="t.csv"))
    assert load_study("s")["surprisal"].notna().sum() == 6
    assert not (load_study("s", "tests")["comparison"] == "labels").any()
    assert "baseline: free-words" in (work_dir / "results/studies/s/report.html").read_text()


def test_stages_import_heavy_libraries_lazily():
    modules = [
        "idiomscope.analyses.checks",
        "idiomscope.analyses.information_flow.tables",
        "idiomscope.analyses.run",
        "idiomscope.rendering.study_figures",
    ]
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    libraries = {"pandas", "pingouin", "scipy.stats", "seaborn", "sklearn", "statsmodels", "torch"}
    assert libraries & set(loaded_modules) == {"pandas"}
