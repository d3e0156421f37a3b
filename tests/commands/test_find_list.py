"""`idiomscope find` and a run with a list from the registry, which a local server serves."""

import csv
import hashlib
import re
from pathlib import Path

import pytest
import yaml

from idiomscope.commands import cli, find
from idiomscope.configuration.config import read_config
from idiomscope.corpora.lexicon import read_lexicon
from idiomscope.storage.manifests import read_step_metadata
from idiomscope.storage.tables import read_table
from tests.support.list_server import serve_registry
from tests.support.workflow import run_steps

FILE_NAME = "redewendungen_final.txt"
LIST_CONTENT = (
    "headword\tn_final\tmain_form\n"
    "die Flinte ins Korn werfen\t9\tdie Flinte ins Korn werfen\n"
    "das Gewehr rasch ins Korn schmeißen\t1\tdie Flinte ins Korn werfen\n"
    "Tomaten auf den Augen haben\t3\t\n"
    "so gut\t900\t\n"
    "Angsthase\t5\t\n"
).encode()
TEXT = (
    "Sie will die Flinte ins Korn werfen. Er will das Gewehr rasch ins Korn schmeißen.\n"
    "Der Angsthase muss Tomaten auf den Augen haben. Das ist so gut, und es ist nicht zu teuer.\n"
)
SAVED_PATH = Path("wiktionary-de-idioms.csv")
MAIN_FORM = "die Flinte ins Korn werfen"


@pytest.fixture(autouse=True)
def server(work_dir, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(find, "find_bundled_classifier", lambda language: None)
    Path("text.txt").write_text(TEXT, encoding="utf-8")
    registry_path = tmp_path_factory.mktemp("registry") / "datasets.yaml"
    checksums = {FILE_NAME: hashlib.sha256(LIST_CONTENT).hexdigest()}
    with serve_registry(registry_path, checksums) as file_server:
        file_server.contents[FILE_NAME] = LIST_CONTENT
        yield file_server


def find_expressions(*options, output="found.csv"):
    cli.main(["find", "text.txt", "--output", output, *(options or ("--language", "de"))])
    with Path(output).open(encoding="utf-8-sig", newline="") as file:
        return sorted(row["expression"] for row in csv.DictReader(file))


def read_error(capsys, *options):
    with pytest.raises(SystemExit):
        find_expressions(*options)
    [line] = capsys.readouterr().err.strip().splitlines()
    return line


@pytest.mark.parametrize("options", [("--language", "de-AT"), ("--idioms", "wiktionary-de")])
def test_find_downloads_credits_and_saves_a_registry_list(capsys, options):
    assert find_expressions(*options) == ["Tomaten auf den Augen haben", MAIN_FORM, MAIN_FORM]
    output = capsys.readouterr().out
    assert re.search(r"List wiktionary-de: Wiktionary's editors.*Licence: CC BY-SA 4\.0", output)
    assert "for 2 expressions" in output
    assert "Not searched for: so gut (its words are too common)" in output
    assert "Not searched for: Angsthase (it is a single word)" in output
    assert len(SAVED_PATH.read_text(encoding="utf-8").splitlines()) == 1 + 5
    corpus = read_config(Path("config.yaml")).corpora["text"]
    assert (corpus.expressions, corpus.language_code) == (str(SAVED_PATH), "de")


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252")])
def test_find_reads_an_edited_list_and_never_replaces_it(server, separator, encoding):
    find_expressions()
    lines = SAVED_PATH.read_text(encoding="utf-8-sig").splitlines()
    lines = [line.replace("it is a single word", "") for line in lines if "Tomaten" not in line]
    edited_content = "\n".join([*lines, "zu teuer"]).replace(",", separator).encode(encoding)
    SAVED_PATH.write_bytes(edited_content)
    expected = ["Angsthase", MAIN_FORM, MAIN_FORM, "zu teuer"]
    assert find_expressions("--language", "de", "--force") == expected
    assert find_expressions("--idioms", "wiktionary-de") == expected
    assert SAVED_PATH.read_bytes() == edited_content
    corpus = read_config(Path("config.yaml")).corpora["text"]
    assert "zu teuer" in read_lexicon(Path(corpus.expressions), corpus).expressions

    SAVED_PATH.unlink()
    assert "Tomaten auf den Augen haben" in find_expressions()
    assert server.requests == [FILE_NAME]


def test_find_without_a_network_names_the_file_and_accepts_a_manual_download(server, capsys):
    server.stop()
    options = ("--language", "de", "--output", "out/found.csv")
    line = read_error(capsys, *options)
    assert f"{server.url}{FILE_NAME} could not be downloaded" in line
    path = Path(re.search(r"save it as (\S+)\.$", line)[1])
    path.write_text("<html>")
    assert "present file, which fails the checksum" in read_error(capsys, *options)
    path.write_bytes(LIST_CONTENT)
    assert len(find_expressions(output="out/found.csv")) == 3
    assert Path("out", SAVED_PATH).is_file()


def test_find_without_a_network_names_every_missing_file(server, capsys):
    server.stop()
    line = read_error(capsys, "--language", "fr")
    assert len(set(re.findall(r"\d\d-ls[\w-]+\.\w+", line))) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--language", "it"), "de, en, es, fr and zh, but none for `it`; add --idioms"),
        (("--language", "German"), "is `German`; use a code"),
        (("--idioms", "wiktionary"), "takes a file or one of lnfr, magpie, thuocl, wiktionary-de"),
        (("--idioms", "vnc"), "takes a file or one of"),
        (("--idioms", "lnfr", "--language", "de"), "lnfr is in `fr`, but --language is `de`"),
        (("--force",), "add --language de"),
        (("--language", "de", "--output", str(SAVED_PATH)), "one of the inputs"),
    ],
)
def test_find_rejects_an_unsuitable_list_before_any_download(capsys, options, message):
    assert message in read_error(capsys, *options)
    assert [path.name for path in Path().iterdir()] == ["text.txt"]


@pytest.mark.slow
def test_run_shares_the_download_and_the_matches_of_find_and_credits_the_list(server):
    expected = find_expressions()
    config = yaml.safe_load(Path("config.yaml").read_text(encoding="utf-8"))
    saved_lexicon = read_lexicon(SAVED_PATH, read_config(Path("config.yaml")).corpora["text"])
    config["corpora"]["text"]["expressions"] = "wiktionary-de"
    assert run_steps(config)["download"] == 1
    assert server.requests == [FILE_NAME]

    corpus_dir = Path("results/corpora/text/found")
    occurrences = read_table(corpus_dir / "occurrences.parquet")
    assert sorted(occurrences["expression"].to_pylist()) == expected
    assert "schmeißen" in read_table(corpus_dir / "targets.parquet")["cited"].to_pylist()
    metadata = read_step_metadata(corpus_dir, "read")
    assert metadata["refused"] == saved_lexicon.rejected_entries
    assert metadata["list_datasets"] == saved_lexicon.datasets

    study_dir = Path("results/studies/found")
    assert "@misc{griner2025" in (study_dir / "paper/references.bib").read_text(encoding="utf-8")
    report = (study_dir / "report.html").read_text(encoding="utf-8")
    assert "Licence: CC BY-SA 4.0" in report
    assert "skipped 2 entries of the list" in report
