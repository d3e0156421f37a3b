"""Loading a configuration, and the message for each kind of mistake in one."""

import re

import pytest

from idiomscope.commands.cli import main
from idiomscope.configuration.config import load_config, read_config
from idiomscope.errors import UserError
from idiomscope.home import REFERENCES_FILE
from tests.support import generated_files
from tests.support.workflow import REPO_ROOT, add_topic_study, make_study_config


@pytest.mark.parametrize("name", generated_files.GENERATED_FILES)
def test_generated_files_are_up_to_date(name):
    assert (REPO_ROOT / name).read_text(encoding="utf-8") == generated_files.GENERATED_FILES[name]()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            make_study_config("x", model={"maskng": "word"}),
            "`models.m.maskng` is not a setting here; write `masking`",
        ),
        ({"studys": []}, "`studys` is not a setting here; write `studies`"),
        (
            make_study_config("x", model={"masking": "all"}),
            "`models.m.masking` cannot be 'all'.*'piece'",
        ),
        (
            make_study_config("x", model={"kind": "bert"}),
            "`models.m.kind` cannot be 'bert'; use one of masked",
        ),
        (
            make_study_config("x", corpus={"format": "csv"}),
            "`corpora.c.format` cannot be 'csv'; use one of table",
        ),
        (make_study_config("x", baseline=False), "`studies.0.baseline`.*put it in quotes"),
        (
            make_study_config("x", corpus={"encoding": "klingon"}),
            "`corpora.c.encoding` cannot be 'klingon'",
        ),
        (make_study_config("x", corpus={"dataset": "bnc"}), "`corpora.c.dataset` names `bnc`"),
        (
            make_study_config("x", models=["n"]),
            "`studies.s.models` names `n`, which is not defined; use one of m",
        ),
        (make_study_config("x", name="../up"), "`studies.0.name` is named '../up'"),
        (make_study_config("x", name="$(reboot)"), "use only letters"),
        (make_study_config("x", name=".."), "use only letters"),
        (
            make_study_config("x", reference="c"),
            "`studies.0.reference` is not a setting here; remove it",
        ),
        (
            {**make_study_config("x"), "models": {"m": {"kind": "given"}}},
            "cannot score the words that this study needs|only the target words of a liu-lareau",
        ),
        (
            make_study_config("x", model={"expressions": "a"}),
            "`models.m.expressions` is not.*; remove it",
        ),
        (make_study_config("x", corpus={"train": "a"}), "`corpora.c.train` is not.*; remove it"),
        (make_study_config("x", controls=["a"]), "`studies.0.controls` is not.*; remove it"),
        (make_study_config("x", corpus={"sample": {"a": 0}}), "`corpora.c.sample.a` cannot be 0"),
        (make_study_config("x", corpus={"sample": 0}), "`corpora.c.sample` cannot be 0"),
        (
            make_study_config("x", corpus={"label_with": "m"}),
            "`corpora.c.label_with`.*name a classifier",
        ),
        (make_study_config("x", corpus={"format": "text"}), "`studies.s.corpus` is plain text"),
        (
            make_study_config("x", corpus={"label_with": "m", "language": "yo"})
            | {"models": {"m": {"kind": "classifier"}}},
            "`corpora.c.label_with`.*not pretrained on `yo`",
        ),
        ({"corpora": make_study_config("x")["corpora"]}, "`studies` is missing"),
        ({"models": make_study_config("x")["models"]}, "is missing"),
        (add_topic_study(make_study_config("x"), holdout=1), "`models.t.holdout` cannot be 1"),
        (
            {**make_study_config("x"), "compute": {"shards": "many"}},
            "`compute.shards` cannot be 'many'",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_load_config_names_the_invalid_key_and_a_remedy(work_dir, config, message):
    with pytest.raises(UserError, match=message) as error_info:
        load_config(config, "my.yaml")
    assert "\n" not in str(error_info.value)


def test_load_config_adds_nothing_from_the_example_to_a_full_configuration(work_dir):
    config = load_config(make_study_config("x", model={"context": "false"}))
    assert (list(config.corpora), list(config.models)) == (["c"], ["m"])
    assert config.models["m"].context is False


def test_load_config_finds_the_example_from_any_directory(work_dir):
    config = load_config({"figures": {"dpi": 72}})
    assert all(file.exists() for name in config.corpora for file in config.list_source_files(name))
    assert len(config.studies) == 4


def test_load_config_accepts_unquoted_no_for_norwegian():
    config = load_config(make_study_config("x", corpus={"language": False}))
    assert config.corpora["c"].language == "no"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"studies: []\nmodels: {}\nstudies: []", "line 3 .*`studies` appears twice"),
        (b"corpora:\n  c: {path: a, path: b}", "line 2 .*`path` appears twice"),
        ("corpora: {}\n# caf\xe9".encode("cp1252"), "line 2 is not in UTF-8"),
        ("corpora: {}".encode("utf-16"), "line 1 is not in UTF-8"),
        (b"corpora:\n\tc: {}", "line 2 .*indent with spaces"),
        (b"", "has no `corpora`"),
    ],
)
@pytest.mark.parametrize("command", ["check", "run"])
def test_commands_report_the_line_of_invalid_yaml(work_dir, capsys, content, message, command):
    (work_dir / "config.yaml").write_bytes(content)
    with pytest.raises(SystemExit):
        main([command])
    assert re.fullmatch(rf"idiomscope: config.yaml,? {message}.*", capsys.readouterr().err.strip())


def test_papers_configuration_has_the_published_topic_model(work_dir):
    topics = read_config(REPO_ROOT / "config/papers.yaml").models["lda-paper"]
    actual = (topics.topics, topics.formula, topics.engine, topics.holdout)
    assert actual == (100, "paper", "scikit-learn", 0)


def test_every_data_set_has_an_origin_a_license_and_a_citation():
    references = REFERENCES_FILE.read_text(encoding="utf-8")
    for dataset in load_config({}).dataset_registry.values():
        assert dataset.origin and dataset.licence
        assert f"{{{dataset.citation}," in references
