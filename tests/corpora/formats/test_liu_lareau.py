"""Test the `liu-lareau` format."""

from tests.corpora.helpers import write_file
from tests.support.workflow import LoadedCorpus


def test_reader_takes_id_as_the_lexical_unit(tmp_path):
    header = "ID entry POS idiomaticity token token_POS sentence token_score R1".replace(" ", "\t")
    rows = [f"{unit}\tvol\tnom\tfree lexeme\tvol\tN\tUn <mask>.\t0.5\tTrue" for unit in (7, 7, 8)]
    path = write_file(tmp_path / "a.tsv", "\n".join([header, *rows]))
    occurrences = LoadedCorpus(path, format="liu-lareau", language="fr").occurrences
    assert list(occurrences["unit"]) == ["7", "7", "8"]
    assert occurrences["sentence_id"].nunique() == 3
