"""Test the search, from raw files to a stored corpus of matches."""

from operator import itemgetter
from pathlib import Path

import pytest

from idiomscope.corpora.build import read_corpus
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.lexicon import TOO_COMMON_REASON, read_lexicon
from idiomscope.corpora.schemas import group_target_spans, iter_sentence_blocks
from idiomscope.corpora.search import collect_matches, find_shard, search_files
from idiomscope.language.span_markup import format_span_markup
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.paths import CorpusFiles, StepFiles
from idiomscope.storage.tables import read_table
from tests.corpora.helpers import write_file

pytestmark = pytest.mark.usefixtures("work_dir")

NEWS = """Nothing happened today.
The beans were spilled by rank-and-file members.

He spilled the milk.
She spilled the beans.
"""


def search_in_shards(corpus, lexicon_path, shard_count):
    """Call the stage functions as the rules do, and return the corpus of matches."""
    source = CorpusFiles.from_directory("source")
    source.directory.mkdir()
    metadata = read_corpus(source, corpus, [Path(corpus.path[0])])
    write_manifest(source.manifest_path, {"facts": metadata})
    shard_dirs = [Path(f"shard_{index}") for index in range(shard_count)]
    for index, directory in enumerate(shard_dirs):
        directory.mkdir()
        shard = StepFiles(manifest_path=directory / "find.json")
        metadata = find_shard(shard, corpus, source, lexicon_path, index, shard_count)
        write_manifest(shard.manifest_path, {"facts": metadata})
    matches = CorpusFiles.from_directory("matches")
    matches.directory.mkdir()
    metadata = collect_matches(matches, corpus, source, shard_dirs)
    write_manifest(matches.manifest_path, {"facts": metadata})
    return matches


def run_search(settings, idioms, shard_count=None):
    """Return the occurrences, each with its `marked` sentence, and the corpus of matches.

    Without `shard_count`, the search runs as in `idiomscope find`.
    """
    corpus = Corpus.model_validate({"language": "en", "expressions": "idioms.txt", **settings})
    lexicon_path = write_file("idioms.txt", idioms)
    if shard_count:
        matches = search_in_shards(corpus, lexicon_path, shard_count)
    else:
        lexicon = read_lexicon(lexicon_path, corpus)
        matches = search_files(Path(), corpus, [Path(settings["path"])], lexicon)
    assert_words_are_consistent(matches)
    texts = read_table(matches.sentences)["text"].to_pylist()
    spans = group_target_spans(read_table(matches.targets))
    rows = read_table(matches.occurrences).to_pylist()
    for row in rows:
        row["marked"] = format_span_markup(texts[row["sentence"]], spans[row["occurrence"]])
    return rows, matches


def assert_words_are_consistent(corpus):
    sentences = read_table(corpus.sentences).to_pydict()
    targets = read_table(corpus.targets).to_pylist()
    words = [word for block in iter_sentence_blocks(corpus) for word in block.words.to_pylist()]
    for word in words:
        assert sentences["text"][word["sentence"]][word["start"] : word["end"]] == word["word"]
    get_span = itemgetter("sentence", "start", "end")
    assert {get_span(word) for word in words if word["is_target"]} == set(map(get_span, targets))
    assert corpus.metadata["words"] == len(words) == sum(sentences["words"])


@pytest.mark.parametrize("shard_count", [None, 1, 3])
def test_search_stores_a_corpus_of_matches(shard_count, monkeypatch):
    monkeypatch.setattr("idiomscope.corpora.writer._STREAMED_BLOCK_CHARACTERS", 30)
    write_file("news.txt", NEWS)
    idioms = "to spill the beans\nrank and file\nhit the hay\nthe"
    rows, matches = run_search({"format": "text", "path": "news.txt"}, idioms, shard_count)
    assert [(row["line"], row["expression"], row["match"], row["marked"]) for row in rows] == [
        (
            2,
            "spill the beans",
            "inflected+passive",
            "[[The]] [[beans]] were [[spilled]] by rank-and-file members.",
        ),
        (
            2,
            "rank and file",
            "exact",
            "The beans were spilled by [[rank]]-[[and]]-[[file]] members.",
        ),
        (5, "spill the beans", "inflected", "She [[spilled]] [[the]] [[beans]]."),
    ]
    assert {(row["source"], row["label"]) for row in rows} == {("news.txt", None)}
    assert read_table(matches.targets)["cited"].to_pylist()[:3] == ["the", "beans", "spill"]
    expected = {
        "sentences": 2,
        "occurrences": 3,
        "searched_sentences": 4,
        "searched_words": 3 + 7 + 4 + 4,
        "listed": ["spill the beans", "rank and file", "hit the hay"],
        "refused": {"the": TOO_COMMON_REASON},
    }
    assert {name: matches.metadata[name] for name in expected} == expected


def test_search_applies_target_to_matches():
    write_file("news.txt", NEWS)
    settings = {"format": "text", "path": "news.txt", "target": "last"}
    rows, matches = run_search(settings, "spill the beans")
    assert rows[0]["marked"].startswith("The [[beans]] were spilled")
    assert [(row["start"], row["end"], row["length"]) for row in rows] == [(0, 22, 3), (4, 21, 3)]
    assert sum(read_table(matches.words)["is_annotated"].to_pylist()) == 6


def test_search_without_matches_stores_an_empty_corpus():
    write_file("news.txt", NEWS)
    rows, matches = run_search({"format": "prose", "path": "news.txt"}, "hit the hay")
    assert (rows, matches.metadata["searched_sentences"]) == ([], 4)


def test_match_inherits_the_label_and_columns_of_its_annotation():
    write_file(
        "uses.csv",
        "sentence,label,genre,ease\n"
        "He [[spilled]] the [[beans]] and hit the hay.,idiomatic,novel,3\n"
        "They [[broke the ice]].,literal,news,4\n"
        "We hit the hay.,,blog,\n",
    )
    settings = {"format": "table", "path": "uses.csv", "ratings": ["ease"]}
    rows, matches = run_search(settings, "spill the beans\nhit the hay")
    assert [row["label"] for row in rows] == ["idiomatic", None, None]
    assert read_table(matches.columns)["genre"].to_pylist() == ["novel", None, "blog"]
    assert read_table(matches.ratings).to_pylist() == [
        {"occurrence": 0, "rating": "ease", "value": 3}
    ]
    assert (matches.metadata["annotated"], matches.metadata["annotated_found"]) == (2, 1)


@pytest.mark.slow
def test_search_uses_conllu_lemmas_and_tags():
    def format_sentence(*words):
        rows = (
            f"{token_id}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\t{mwe}\n"
            for token_id, (form, lemma, tag, mwe) in enumerate(words, 1)
        )
        return "".join(rows) + "\n"

    write_file(
        "swahili.cupt",
        format_sentence(("Alipiga", "piga", "VERB", "1:VID"), ("chuku", "chuku", "NOUN", "1"))
        + format_sentence(("Chuku", "chuku", "NOUN", "*"), ("zilipigwa", "piga", "VERB", "*"))
        + format_sentence(("Alikula", "la", "VERB", "*"), ("chuku", "chuku", "NOUN", "*")),
    )
    rows, matches = run_search(
        {"format": "cupt", "path": "swahili.cupt", "language": "sw"}, "piga chuku"
    )
    assert [(row["label"], row["match"]) for row in rows] == [
        ("VID", "inflected"),
        (None, "inflected+reordered"),
    ]
    assert read_table(matches.targets)["pos"].to_pylist() == ["VERB", "NOUN", "NOUN", "VERB"]


@pytest.mark.parametrize(
    ("main_form", "expected"),
    [("", ["bite the dust", "the dust settles"]), ("bite the dust", ["bite the dust"])],
)
def test_search_counts_overlapping_variants_of_one_expression_once(work_dir, main_form, expected):
    Path("t.txt").write_text("They bite the dust settles.")
    idioms = f"expression\tmain_form\nbite the dust\nthe dust settles\t{main_form}"
    occurrences, _ = run_search({"format": "text", "path": "t.txt"}, idioms)
    assert [row["expression"] for row in occurrences] == expected
