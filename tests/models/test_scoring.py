"""The score stage, with a kind of model that this module defines."""

import pandas as pd
import pyarrow as pa
import pytest

from idiomscope.models.kind import Model, WordScore
from idiomscope.models.scorer import BaseScorer
from idiomscope.models.scoring import score_shard
from idiomscope.plugins import PluginError
from idiomscope.settings import Compute
from idiomscope.storage.paths import StepFiles
from tests.support.workflow import EXAMPLE_DIR, LoadedCorpus


class LetterCount(Model):
    word_scores = (WordScore("letters", "The number of letters in a word."),)

    kind: str = "letter-count"


class MissingColumn(LetterCount):
    word_scores = (WordScore("vowels", "A score that the scorer does not return."),)


class ClashingColumn(LetterCount):
    word_scores = (WordScore("rank", "A score with the name of a standard column."),)


class Scorer(BaseScorer):
    def __init__(self, model, context):
        self.word_count = 0

    def words(self, block, word_mask):
        words = block.words["word"].filter(word_mask).to_pylist()
        self.word_count += len(words)
        return pa.table({"surprisal": [1.0] * len(words), "letters": list(map(len, words))})

    def get_metadata(self):
        return {"word_count": self.word_count}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return LoadedCorpus(EXAMPLE_DIR / "idioms.csv", output_dir=tmp_path_factory.mktemp("corpus"))


def run_score_stage(directory, model, corpus, scopes, shard_index=0, shard_count=1):
    return score_shard(
        StepFiles(manifest_path=directory / "score.json"),
        model,
        scopes,
        corpus.files,
        checkpoint_manifest=None,
        trained=None,
        cache_dir=directory,
        shard_index=shard_index,
        shard_count=shard_count,
        compute=Compute(),
        threads=1,
    )


def test_score_shard_stores_declared_word_scores(tmp_path, corpus):
    run_score_stage(tmp_path, LetterCount(), corpus, ["all"])
    actual = pd.read_parquet(tmp_path / "all.parquet")["letters"]
    assert actual.tolist() == [len(word) for word in corpus.words["word"]]


@pytest.mark.parametrize(
    ("model_class", "expected_message"),
    [(MissingColumn, "`vowels`, but its `Scorer.words`"), (ClashingColumn, "already a column")],
)
def test_score_shard_rejects_invalid_word_scores(tmp_path, corpus, model_class, expected_message):
    with pytest.raises(PluginError, match=expected_message):
        run_score_stage(tmp_path, model_class(), corpus, ["targets"])


def test_score_shard_reports_counts_per_scope(tmp_path, corpus):
    metadata = run_score_stage(tmp_path, LetterCount(), corpus, ["targets", "all"])
    assert metadata["targets"]["word_count"] == corpus.words["is_target"].sum()
    assert metadata["all"]["word_count"] == len(corpus.words)


def test_shards_partition_the_words(tmp_path, corpus):
    shards = []
    for shard_index in range(3):
        run_score_stage(tmp_path, LetterCount(), corpus, ["all"], shard_index, shard_count=3)
        shards.append(pd.read_parquet(tmp_path / "all.parquet"))
    assert not any(shard.empty for shard in shards)
    columns = ["sentence", "start", "end"]
    assert pd.concat(shards, ignore_index=True)[columns].equals(corpus.words[columns])
