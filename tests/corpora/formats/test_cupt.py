"""Test the `cupt` and `conllu` formats."""

import pytest

from idiomscope.errors import UserError
from tests.corpora.helpers import write_file
from tests.support.workflow import LoadedCorpus


def format_cupt(*sentences, column_count=11):
    """Return a file's content from tokens written form/lemma/tag/code, with ~ for a space."""
    blocks = []
    for sentence in sentences:
        lines = []
        for token_id, token in enumerate(sentence.split(" "), start=1):
            form, lemma, tag, *code = token.replace("~", " ").split("/")
            cells = [str(token_id), form, lemma, tag, *"______", *(code or ["*"])]
            lines.append("\t".join(cells[:column_count]))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def test_reader_handles_contractions_and_overlapping_expressions(tmp_path):
    tokens = [
        "1 Il il PRON _ *",
        "2 fait faire VERB _ 1:VID;2:LVC",
        "3-4 du _ _ _ *",
        "3 de de ADP _ 1",
        "4 le le DET _ 1",
        "5 pied _ NOUN SpaceAfter=No 1;2",
        "5.1 x x X _ *",
        "6 . . PUNCT _ *",
        "",
        "1 Oui oui INTJ _ *",
    ]
    rows = [token.split() for token in tokens]
    lines = ["\t".join([*cells[:4], *"_____", *cells[4:]]) if cells else "" for cells in rows]
    corpus = LoadedCorpus(
        write_file(tmp_path / "a.cupt", "# sent_id = s1\n" + "\n".join(lines)),
        format="cupt",
        language="fr",
    )
    assert list(corpus.sentences["text"]) == ["Il fait du pied.", "Oui"]
    assert corpus.get_target_words() == [["fait", "du", "pied"], ["fait", "pied"]]
    assert corpus.occurrences[["sentence_id", "expression", "label"]].to_numpy().tolist() == [
        ["s1", "faire de le pied", "VID"],
        ["s1", "faire pied", "LVC"],
    ]
    free_words = corpus.words[~corpus.words["is_annotated"]]
    assert free_words[["word", "pos"]].to_numpy().tolist() == [["Il", "PRON"], ["Oui", "INTJ"]]


@pytest.mark.slow
def test_reader_restores_spaces_between_italian_words(tmp_path):
    tokens = [("Si", "1:IRV"), ("alza", "1"), ("per", "*"), ("veder", "*"), ("lo", "*"), (".", "*")]
    lines = [
        "\t".join([str(token_id), form, *"_______", "SpaceAfter=No", code])
        for token_id, (form, code) in enumerate(tokens, start=1)
    ]
    path = write_file(tmp_path / "a.cupt", "\n".join(lines))
    corpus = LoadedCorpus(path, format="cupt", language="it")
    assert list(corpus.sentences["text"]) == ["Si alza per vederlo."]
    assert corpus.get_target_words() == [["Si", "alza"]]


@pytest.mark.slow
def test_reader_builds_german_citation_forms(tmp_path):
    content = format_cupt(
        "Es/es/PRON sieht/sehen/VERB/1:VPC.full gut/gut/ADJ aus/aus/ADP/1",
        "Gut/gut/ADJ aussehen/aussehen/VERB/1:VPC.full",
        "Trennt/trennen/VERB/1:VID Spreu/Spreu/NOUN/1 vom/von+der/ADP/1 Weizen/Reiz|Weizen/NOUN/1",
    )
    corpus = LoadedCorpus(write_file(tmp_path / "a.cupt", content), format="cupt", language="de")
    names = ["aussehen", "aussehen", "spreu vom weizen trennen"]
    assert list(corpus.occurrences["expression"]) == names
    assert list(corpus.targets["cited"][:3]) == ["aussehen"] * 3
    assert corpus.words["pos"][2] == "ADJ"


def test_reader_keeps_a_token_with_spaces_as_one_word(tmp_path):
    content = "# text = Il paie 10 000 euros\u00a0\n" + format_cupt(
        "Il/il/PRON paie/payer/VERB/1:LVC 10~000/10~000/NUM euros/euro/NOUN/1 \u00a0/./PUNCT",
        "Voici/voici/VERB/1:VID 2\u00a0000/2000/NUM/1 \u00a0/./PUNCT",
    )
    corpus = LoadedCorpus(write_file(tmp_path / "a.cupt", content), format="cupt", language="fr")
    assert list(corpus.words["word"]) == ["Il", "paie", "10 000", "euros", "Voici", "2 000"]
    assert corpus.get_target_words() == [["paie", "euros"], ["Voici", "2 000"]]


def test_sample_counts_uses_and_where_keeps_words_annotated(tmp_path):
    uses = [f"w{index}/_/VERB/1:VID x/_/NOUN/2:LVC y/_/NOUN" for index in range(10)]
    path = write_file(
        tmp_path / "a.cupt", format_cupt(*uses, *(f"p{index}/_/NOUN" for index in range(30)))
    )
    assert LoadedCorpus(path, format="cupt", sample=8).metadata["labels"] == {"VID": 4, "LVC": 4}
    capped = LoadedCorpus(path, format="cupt", sample={"VID": 2, "LVC": 1})
    assert capped.metadata["occurrences"] == 3 >= capped.metadata["sentences"]
    filtered = LoadedCorpus(path, format="cupt", where={"label": "vid"})
    assert filtered.metadata["labels"] == {"VID": 10}
    flags = filtered.words[["is_target", "is_annotated"]][:3].to_numpy().tolist()
    assert flags == [[True, True], [False, True], [False, False]]


def test_reader_keeps_lemmas_and_tags_of_plain_conllu(tmp_path):
    path = write_file(
        tmp_path / "a.conllu",
        format_cupt("He/he/PRON saw/see/VERB stars/star/NOUN", column_count=10),
    )
    for settings in {"format": "conllu"}, {"format": "cupt", "expressions": "list.txt"}:
        words = LoadedCorpus(path, **settings).words
        assert list(words["lemma"] + "/" + words["pos"]) == ["he/PRON", "see/VERB", "star/NOUN"]
    with pytest.raises(UserError, match=r"row 1 .* 10 of the 11 columns.*`expressions`"):
        LoadedCorpus(path, format="cupt")


def test_reader_decodes_entities_and_keeps_the_spans(tmp_path):
    content = "# text = &quot;Give up&quot; at a?b&copy=1\n" + format_cupt(
        "&quot;/&quot;/PUNCT Give/give/VERB/1:VPC up/up/ADP/1 &quot;/&quot;/PUNCT at/at/ADP"
        " a?b&copy=1/_/X"
    )
    corpus = LoadedCorpus(write_file(tmp_path / "a.cupt", content), format="cupt")
    assert list(corpus.sentences["text"]) == ['"Give up" at a?b&copy=1']
    assert corpus.get_target_words() == [["Give", "up"]]
    assert "quot" not in set(corpus.words["word"])


def test_reader_follows_the_declared_columns(tmp_path):
    lines = [
        "# global.columns = ID FORM PARSEME:MWE NE UPOS",
        "1\tAda\t*\t1:PERS\tPROPN",
        "2\tgave\t1:VPC.full\t*\tVERB",
        "3\tup\t1\t*\tADP",
        "",
        "1\tAda\t*\t1:PERS\tPROPN",
        "2\twent\t1:NotMWE\t*\tVERB",
        "3\tup\t1\t*\tADP",
    ]
    path = write_file(tmp_path / "a.cupt", "\n".join(lines))
    corpus = LoadedCorpus(path, format="cupt")
    assert corpus.metadata["labels"] == {"VPC.full": 1}
    assert corpus.get_target_words() == [["gave", "up"]]
    assert list(corpus.words["is_annotated"]) == [False, True, True, False, False, False]
    assert list(corpus.words["pos"]) == ["PROPN", "VERB", "ADP"] * 2
    write_file(path, "# global.columns = ID FORM NE\n1\tAda\t1:PERS")
    with pytest.raises(UserError, match="has no PARSEME:MWE"):
        LoadedCorpus(path, format="cupt")
    assert list(LoadedCorpus(path, format="conllu").sentences["text"]) == ["Ada"]


def test_documents_count_repeated_sentences_and_those_that_where_rejects(tmp_path):
    first = "We/we/PRON gave/give/VERB/1:VPC up/up/ADP/1"
    second = "Take/take/VERB/1:LVC walks/walk/NOUN/1"
    content = (
        f"# newdoc id = a\n{format_cupt(first, first, second)}\n\n# newdoc\n{format_cupt(first)}"
    )
    path = write_file(tmp_path / "a.cupt", content)
    corpus = LoadedCorpus(path, format="cupt", where={"label": "VPC"})
    assert corpus.documents[["words", "sentences"]].to_numpy().tolist() == [[8, 3], [3, 1]]
    assert list(corpus.occurrences["document"]) == [0, 0, 1]
    assert corpus.metadata["is_running_text"]
    # A sample of uses keeps only their sentences.
    assert not LoadedCorpus(path, format="cupt", sample=2).metadata["is_running_text"]
