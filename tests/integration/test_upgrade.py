"""Results that earlier releases wrote: their tables and models load, and runs continue from them.

Each archive in tests/fixtures holds a working directory that its release has run.
"""

import tarfile
from pathlib import Path

import pandas as pd
import pytest
import yaml

from idiomscope import load_study
from idiomscope.errors import UserError
from idiomscope.models.classifier.serialization import FittedClassifier
from idiomscope.models.topics.serialization import TopicModel
from idiomscope.storage.paths import ModelFiles
from tests.support.workflow import REPO_ROOT, run_steps

# In each release, the study `kept` comes first.
STUDIES_BY_RELEASE = {"0.1.0": ["kept", "flow"], "0.2.0": ["kept", "usage"]}
STUDIES_DIR = Path("results/studies")
TOPICS_DIR = Path("results/models/topics")
# A release may reword these.
FREE_TEXT_COLUMNS = ["note"]
# What has changed since 0.2.0 on purpose, by table. CHANGELOG.md gives the reasons.
UNCHANGED_ROW_QUERIES = {
    "by_expression": "model != 'topics'",  # a mean omits the uses that have an unscored word
    # Surprisals on different scales are not compared, and accuracies now are.
    "tests": "family not in ('models', 'classification')",
    "totals": "counted != 'literal'",  # a search gives no rate of literal uses
}
# The probe's variance is doubled, which also changes the corrected p values of its family.
CHANGED_CELLS = {
    "tests": [
        ("measure == 'probe'", ["statistic", "p", "ci_low", "ci_high"]),
        ("family == 'detection'", ["p_adjusted"]),
    ],
    "detection": [("score == 'probe'", ["ci_low", "ci_high"])],
}
CHANGED_COLUMNS = {
    "fixedness": ["share_low", "share_high"],  # wider with few expressions
    "frequency": ["idiomatic_share", "idiomatic_share_low", "idiomatic_share_high"],
}


def extract_release(release):
    """Extract a release's archive in the working directory, and return its configuration."""
    with tarfile.open(REPO_ROOT / f"tests/fixtures/results-{release}.tar.xz") as archive:
        archive.extractall(filter="data")
    return yaml.safe_load(Path("config.yaml").read_text())


def read_stored_tables(study):
    paths = [STUDIES_DIR / study / "words.parquet", *STUDIES_DIR.glob(f"{study}/tables/*.parquet")]
    assert len(paths) > 1
    return {path.stem: pd.read_parquet(path) for path in paths}


def select_unchanged_cells(name, table):
    if name in UNCHANGED_ROW_QUERIES:
        table = table.query(UNCHANGED_ROW_QUERIES[name]).reset_index(drop=True)
    table = table.copy()
    for query, columns in CHANGED_CELLS.get(name, ()):
        table.loc[table.eval(query), columns] = None
    return table.drop(columns=FREE_TEXT_COLUMNS + CHANGED_COLUMNS.get(name, []), errors="ignore")


def load_stored_topic_model(release):
    if release != "0.1.0":
        return TopicModel.load(ModelFiles.from_directory(TOPICS_DIR))
    files = ModelFiles(
        parameters=TOPICS_DIR / "topics.parquet",
        training=TOPICS_DIR / "training.parquet",
        summary=TOPICS_DIR / "top_words.parquet",
        manifest_path=TOPICS_DIR / "train.json",
    )
    return TopicModel.load(files)


def load_classifier():
    return FittedClassifier.load(ModelFiles.from_directory("results/models/classifier"))


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize("release", STUDIES_BY_RELEASE)
def test_load_study_opens_every_stored_table_and_no_file_of_the_users(work_dir, release):
    extract_release(release)
    for study in STUDIES_BY_RELEASE[release]:
        for name, expected in read_stored_tables(study).items():
            actual = load_study(study, name, work_dir / "results")
            pd.testing.assert_frame_equal(actual, expected)
        pd.DataFrame({"a": [1]}).to_parquet(STUDIES_DIR / study / "tables/draft.parquet")
        with pytest.raises(UserError, match=r"no table `draft`; it has .*tests"):
            load_study(study, "draft")


@pytest.mark.parametrize("release", STUDIES_BY_RELEASE)
def test_stored_topic_model_loads(work_dir, release):
    config = extract_release(release)
    model = load_stored_topic_model(release)
    assert model.counts.shape == (len(model.terms), config["models"]["topics"]["topics"])
    assert model.counts.min() > 0


@pytest.mark.slow
@pytest.mark.parametrize("release", STUDIES_BY_RELEASE)
def test_run_continues_and_keeps_the_studies_that_are_left_out(work_dir, release):
    config = extract_release(release)
    _, rerun_study = STUDIES_BY_RELEASE[release]
    stored_counts = load_stored_topic_model(release).counts
    stored_files = read_files(STUDIES_DIR / "kept")
    draft_path = STUDIES_DIR / rerun_study / "paper/draft.tex"
    draft_path.write_text("user content")

    job_counts = run_steps({**config, "studies": config["studies"][1:]})

    assert job_counts["analyse"] == 1
    assert read_files(STUDIES_DIR / "kept") == stored_files
    assert "studies/kept/report.html" in Path("results/index.html").read_text()
    assert draft_path.read_text() == "user content"
    assert not list(Path("results").rglob("*.yours-*"))
    counts = TopicModel.load(ModelFiles.from_directory(TOPICS_DIR)).counts
    assert counts == pytest.approx(stored_counts, rel=1e-3)


@pytest.mark.slow
def test_rerun_of_release_0_2_0_gives_the_stored_numbers(work_dir):
    config = extract_release("0.2.0")
    stored_tables = {study: read_stored_tables(study) for study in STUDIES_BY_RELEASE["0.2.0"]}
    stored_counts = load_stored_topic_model("0.2.0").counts
    stored_classifier = load_classifier()

    job_counts = run_steps(config, "analyse")

    assert (job_counts["train"], job_counts["gather"], job_counts["analyse"]) == (2, 5, 2)
    assert load_stored_topic_model("0.2.0").counts == pytest.approx(stored_counts, rel=1e-3)
    assert load_classifier().weights == pytest.approx(stored_classifier.weights, abs=1e-4)
    assert load_classifier().training_examples.equals(stored_classifier.training_examples)
    for study, tables in stored_tables.items():
        for name, stored_table in tables.items():
            actual = load_study(study, name)[stored_table.columns]  # a release may add columns
            pd.testing.assert_frame_equal(
                select_unchanged_cells(name, actual),
                select_unchanged_cells(name, stored_table),
                # Another processor rounds single precision differently.
                rtol=1e-3,
                atol=1e-4,
                obj=f"{study}/{name}",
            )
