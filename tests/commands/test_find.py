"""`idiomscope find`, as a new user would try it."""

import csv
import errno
from pathlib import Path

import pandas as pd
import pytest

from idiomscope.commands import cli, find
from idiomscope.commands.find import find_idioms
from idiomscope.configuration.config import read_config
from idiomscope.corpora.build import read_corpus
from idiomscope.corpora.formats.table import Table
from idiomscope.errors import UserError
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_table
from tests.support import checkpoints
from tests.support.corrections import predict_constant

TEXT_PATH = Path("texte.txt")
IDIOMS_PATH = Path("liste.txt")
OUTPUT_PATH = Path("found.csv")


@pytest.fixture(autouse=True)
def _input_files(work_dir, monkeypatch):
    """Write a French text and a list, and leave French without a classifier."""
    monkeypatch.setattr(find, "find_bundled_classifier", {"en": "a classifier"}.get)
    TEXT_PATH.write_text(
        "Rien ici.\n- Il a perdu la tête, dit-elle.\nLa tête est lourde.\n", "utf-8"
    )
    IDIOMS_PATH.write_text("Perdre la tête\nde la\n", "utf-8")


@pytest.fixture
def _english_files(monkeypatch):
    """Write three matches of two expressions, which a stub classifier labels idiomatic."""
    monkeypatch.setattr(find, "_classify_matches", lambda matches, _: predict_constant(matches))
    TEXT_PATH.write_text("Dad hit the roof. Hail hit the roof. Jo spilled the beans.")
    IDIOMS_PATH.write_text("hit the roof\nspill the beans\nbreak the ice\n")


def run_find(*options, paths=(TEXT_PATH,), language="fr"):
    language_options = ["--language", language] if language else []
    cli.main(["find", *map(str, paths), "--idioms", str(IDIOMS_PATH), *language_options, *options])


def read_rows(path=OUTPUT_PATH):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit_output(**columns):
    pd.read_csv(OUTPUT_PATH).assign(**columns).to_csv(OUTPUT_PATH, index=False, sep=";")


def test_find_without_a_classifier_writes_unlabeled_matches(capsys):
    run_find("--format", "text")
    [row] = read_rows()
    assert [
        row[name] for name in ("source", "line", "expression", "label", "p_idiomatic", "match")
    ] == ["texte.txt", "2", "perdre la tête", "", "", "inflected"]
    output = capsys.readouterr().out
    assert "Not searched for: de la (it would match nearly anything)" in output
    assert "unlabelled" in output
    assert output.endswith("idiomscope run\n")
    config = read_config(Path("config.yaml"))
    assert (config.corpora["text"].format, config.corpora["text"].corrections) == (
        "text",
        "found.csv",
    )
    assert (config.studies[0].analysis, config.studies[0].by) == ("usage", None)


@pytest.mark.slow
@pytest.mark.network
def test_find_labels_english_with_the_bundled_classifier():
    checkpoints.download_checkpoint("FacebookAI/roberta-base")
    TEXT_PATH.write_text(
        "The host told a joke to break the ice with her shy guests.\n\n"
        "The farmer broke the ice on the frozen trough with an axe.\n"
    )
    IDIOMS_PATH.write_text("to break the ice")
    run_find(language=None)
    predictions = [(row["label"], float(row["p_idiomatic"]) > 0.5) for row in read_rows()]
    assert predictions == [("idiomatic", True), ("literal", False)]


def test_find_output_can_be_read_as_a_table_corpus(tmp_path):
    run_find("--format", "text")
    files = CorpusFiles.from_directory(tmp_path)
    read_corpus(files, Table(path=[str(OUTPUT_PATH)], language="fr"), [OUTPUT_PATH])
    assert read_table(files.sentences)["text"].to_pylist() == ["- Il a perdu la tête, dit-elle."]
    assert read_table(files.targets)["cited"].to_pylist() == ["perdre", "la", "tête"]


def test_find_splits_running_text_and_keeps_its_context(capsys):
    TEXT_PATH.write_text(
        "Il pleuvait. Elle a perdu\nla tête ce soir-là. Puis elle\nest partie.\n", "utf-8"
    )
    run_find("--output", "out/found.csv")
    [row] = read_rows(Path("out/found.csv"))
    assert (row["before"], row["after"]) == ("Il pleuvait.", "Puis elle est partie.")
    assert "cd out && idiomscope run" in capsys.readouterr().out
    corpus = read_config(Path("out/config.yaml")).corpora["text"]
    assert (corpus.path, corpus.corrections) == (["../texte.txt"], "found.csv")


def test_find_reads_the_sentence_column_of_a_table():
    Path("t.csv").write_text("id,corps\n1,Il perd la tête.\n", "utf-8")
    run_find("--sentence-column", "corps", paths=["t.csv"])
    assert [row["sentence"] for row in read_rows()] == ["Il [[perd]] [[la]] [[tête]]."]


@pytest.mark.parametrize(
    ("paths", "expected_by", "expected_sources"),
    [
        (["t/a", "t/b"], "directory", ["a/1.txt", "a/2.txt", "b/1.txt"]),
        (["t"], "directory", ["a/1.txt", "a/2.txt", "b/1.txt"]),
        (["t/a"], None, ["1.txt", "2.txt"]),
    ],
)
def test_find_compares_paths_or_subdirectories(capsys, paths, expected_by, expected_sources):
    for name in ("a/1.txt", "a/2.txt", "a/2.txt~", "b/1.txt"):
        Path("t", name).parent.mkdir(parents=True, exist_ok=True)
        Path("t", name).write_text("Il perd la tête.", "utf-8")
    run_find(paths=paths)
    assert [row["source"] for row in read_rows()] == expected_sources
    assert read_config(Path("config.yaml")).studies[0].by == expected_by
    assert "2.txt~ (a backup file)" in capsys.readouterr().out


@pytest.mark.usefixtures("_english_files")
def test_find_again_keeps_reviews_comments_and_unmatched_rows(capsys):
    run_find(language="en")
    edit_output(
        label=["idiomatic", "Literal", "chance"], reviewed=["x", "", ""], comment=["", "hail", "?"]
    )
    edited_content = OUTPUT_PATH.read_text()
    IDIOMS_PATH.write_text("hit the roof")
    for _ in range(2):
        run_find(language="en")
        assert [(row["label"], row["reviewed"], row["comment"]) for row in read_rows()] == [
            ("idiomatic", "True", ""),
            ("literal", "True", "hail"),
            ("chance", "True", "?"),
        ]
        assert "no longer match anything: 1." in capsys.readouterr().out
        assert Path("found.csv.bak").read_text() == edited_content

    IDIOMS_PATH.write_text("hit the roof\nspill the beans")
    run_find(language="en")
    assert sorted(row["review_rank"] for row in read_rows()) == ["1", "2", "3"]
    expected = "has 2 uses of 1 expression (1 idiomatic, 1 literal), and 1 chance match."
    assert expected in capsys.readouterr().out
    run_find("--force", language="en")
    assert {(row["label"], row["reviewed"]) for row in read_rows()} == {("idiomatic", "False")}


@pytest.mark.usefixtures("_english_files")
def test_find_keeps_the_label_of_a_disputed_use_empty():
    Path("t.csv").write_text(
        "sentence,label\nWe [[hit the roof]].,literal\nWe [[hit the roof]].,idiomatic\n"
    )
    run_find(paths=["t.csv"], language="en")
    assert {(row["label"], row["predicted"]) for row in read_rows()} == {("", "idiomatic")}


def test_find_replaces_no_file_whose_content_it_cannot_keep(capsys):
    Path("config.yaml").write_text("user content")
    run_find()
    assert "idiomscope run --configfile found.yaml" in capsys.readouterr().out
    edit_output(label="litteral")
    with pytest.raises(UserError, match="row 2 has the label `litteral`"):
        find_idioms([TEXT_PATH], IDIOMS_PATH, OUTPUT_PATH, "fr")
    OUTPUT_PATH.write_text("user content")
    with pytest.raises(UserError, match="to replace it, add --force"):
        find_idioms([TEXT_PATH], IDIOMS_PATH, OUTPUT_PATH, "fr")
    assert OUTPUT_PATH.read_text() == Path("config.yaml").read_text() == "user content"
    Path("found.csv.bak").write_text("older content")
    run_find("--force")
    backups = [Path(name).read_text() for name in ("found.csv.bak", "found.csv.2.bak")]
    assert backups == ["older content", "user content"]
    assert len(read_rows()) == 1


@pytest.mark.parametrize(
    ("error", "expected_status", "message"),
    [(OSError(errno.ENOSPC, "full"), 1, "disk is full"), (KeyboardInterrupt(), 130, "Interrupted")],
)
def test_failed_write_keeps_the_previous_files(
    monkeypatch, capsys, error, expected_status, message
):
    def write_partially(path, frame, encoding):
        path.write_text("source,li")
        raise error

    run_find()
    expected_files = {path: path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr(find, "write_csv", write_partially)
    with pytest.raises(SystemExit) as exit_info:
        run_find()
    assert exit_info.value.code == expected_status
    [line] = capsys.readouterr().err.strip().splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == expected_files


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"paths": [TEXT_PATH, Path("absent.txt")]}, "absent.txt does not exist"),
        ({"output": IDIOMS_PATH, "force": True}, "one of the inputs"),
        ({"output": Path("found.xlsx")}, "ends in .csv"),
        ({"paths": [Path()], "output": Path("out/found.csv")}, "would be searched"),
        ({"language": "no such"}, "language"),
        ({"format_name": "pdf"}, "format"),
        ({"language": None}, "add --language fr"),
    ],
)
def test_find_rejects_invalid_arguments_and_writes_nothing(overrides, message):
    TEXT_PATH.write_text("Elle est dans le jardin avec les enfants, et il ne la voit pas.", "utf-8")
    with pytest.raises(UserError, match=message):
        find_idioms(
            **{"paths": [TEXT_PATH], "idioms": IDIOMS_PATH, "output": OUTPUT_PATH, "language": "fr"}
            | overrides
        )
    assert {path.name for path in Path().iterdir()} == {TEXT_PATH.name, IDIOMS_PATH.name}


def test_find_without_matches_writes_an_empty_table_and_names_the_new_list(capsys):
    run_find()
    Path("autre.txt").write_text("poser un lapin")
    run_find("--idioms", "autre.txt")
    assert read_rows() == []
    assert "0 matches" in capsys.readouterr().out
    assert read_config(Path("config.yaml")).corpora["text"].expressions == "autre.txt"
