import subprocess
import sys

import pytest

from idiomscope.configuration.config import load_config, read_config
from idiomscope.errors import UserError
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.corpora import DownloadStep, ReadStep
from idiomscope.pipeline.steps.studies import AnalyseStep
from tests.support.workflow import REPO_ROOT, make_study_config


def test_plan_has_only_the_steps_that_studies_need(work_dir):
    config = make_study_config("x")
    config["corpora"]["unused"] = {"format": "text", "path": "absent.txt", "language": "en"}
    plan = Plan(load_config(config))
    stages = " ".join(step.stage for step in plan.steps)
    assert stages == "read fetch score analyse plot verify report index"
    with pytest.raises(UserError, match="No study needs the step `read unused`"):
        plan.get_step(ReadStep, {"corpus": "unused"})


def test_plan_of_the_papers_downloads_their_data_sets(work_dir):
    plan = Plan(read_config(REPO_ROOT / "config/papers.yaml"))
    assert {step.dataset for step in plan.list_steps(DownloadStep)} == {
        "lnfr",
        "liu-lareau",
        "vnc",
        "magpie",
        "eng_news_2020_1M",
        "eng_wikipedia_2016_1M",
    }


def test_analyse_digest_changes_when_a_scored_classifier_also_labels(work_dir):
    def compute_digest(**corpus_settings):
        config = make_study_config("x", "detection", corpus=corpus_settings)
        config["models"]["m"] = {"kind": "classifier"}
        return AnalyseStep(load_config(config), "s").spec["digest"]

    assert compute_digest() != compute_digest(label_with="m")


@pytest.mark.slow
def test_planning_imports_no_heavy_library_and_writes_nothing(work_dir):
    code = """
import sys
from idiomscope import registry
from idiomscope.configuration.config import load_config
from idiomscope.pipeline import outcome
from idiomscope.pipeline.plan import Plan
for entries in registry.FORMATS, registry.KINDS, registry.ANALYSES:
    list(map(registry.import_class, entries.values()))
plan = Plan(load_config({}))
for step in plan.steps:
    step.inputs
    assert plan.get_status(step).get_marker_path()
print(*sys.modules)
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    imported_modules = set(process.stdout.split())
    assert "idiomscope.analyses.detection" in imported_modules, process.stderr
    assert not {"torch", "transformers", "pandas"} & imported_modules
    assert not list(work_dir.iterdir())
