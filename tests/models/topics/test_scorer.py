"""Topic surprisal against its formulas, and the sentences that a topic model scores."""

import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from idiomscope.corpora.schemas import iter_sentence_blocks
from idiomscope.errors import UserError
from idiomscope.models.scorer import ScoringContext
from idiomscope.models.topics import Topic, TopicTrainingSettings
from idiomscope.models.topics.scorer import Scorer
from idiomscope.models.topics.serialization import TopicModel
from idiomscope.models.topics.training import train
from idiomscope.storage.paths import ModelFiles, ScoreFiles
from tests.models.topics.reference import make_reference_lda
from tests.support.workflow import (
    EXAMPLE_DIR,
    LoadedCorpus,
    add_topic_study,
    make_study_config,
    run_steps,
)


def run_topic_scoring(work_dir, sentences, **settings):
    """Train the model `t`, and score `sentences` and the reference through the workflow."""
    (work_dir / "t.tsv").write_text("\n".join(["sentence", *sentences]))
    config = add_topic_study(make_study_config("unused", path=work_dir / "t.tsv"), **settings)
    run_steps({**config, "studies": config["studies"][1:]}, until="score")


def compute_reference_surprisals(model, sentence, formula):
    """Return each word's surprisal by an explicit loop over topics, or NaN if it is unknown."""
    topic_count = model.counts.shape[1]
    beta = model.counts / model.counts.sum(0, dtype=float)
    words = re.findall(r"\w+", sentence.lower())
    bag = Counter(word for word in words if word in model.terms)
    (theta,) = make_reference_lda(model.counts).transform([[bag[term] for term in model.terms]])
    surprisals = []
    for word in words:
        if word not in bag:
            surprisals.append(np.nan)
            continue
        joints = [beta[model.terms.index(word), k] * theta[k] for k in range(topic_count)]
        if formula == "paper":
            log_terms = [math.log2(bag[word] / bag.total() * joint) for joint in joints]
            surprisals.append(-sum(log_terms) / topic_count)
        else:
            surprisals.append(-math.log2(sum(joints)))
    return surprisals


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "engine", "topics"),
    [("paper", "scikit-learn", 6), ("paper", "numba", 100), ("mixture", "numba", 100)],
)
def test_surprisal_equals_explicit_loop_over_topics(work_dir, formula, engine, topics):
    sentences = [
        "The [[cook]] put the zzz water in the pot.",
        "[[Minister]] and team",
        "[[qqq]] zzz",
    ]
    run_topic_scoring(work_dir, sentences, formula=formula, engine=engine, topics=topics, holdout=0)
    scores = pd.read_parquet("results/scores/c/t/all/scores.parquet")
    model = TopicModel.load(ModelFiles.from_directory("results/models/t"))
    expected = [
        surprisal
        for sentence in sentences
        for surprisal in compute_reference_surprisals(model, sentence, formula)
    ]
    assert list(scores["surprisal"]) == pytest.approx(expected, abs=1e-3, nan_ok=True)
    assert scores["rank1"].isna().all()


@pytest.mark.slow
def test_reference_is_the_held_out_sentences(work_dir):
    run_topic_scoring(work_dir, ["[[a]]"], holdout=0.3)
    reference = ScoreFiles.from_directory("results/scores/news/t/reference").metadata
    training = ModelFiles.from_directory("results/models/t").metadata
    assert reference["sentences"] + training["sentences"] == 120
    assert reference["seen_in_training"] == 0
    assert 22 < reference["sentences"] < 50


@pytest.mark.slow
def test_reference_is_all_sentences_without_holdout(work_dir):
    run_topic_scoring(work_dir, ["[[a]]"], holdout=0)
    reference = ScoreFiles.from_directory("results/scores/news/t/reference").metadata
    assert reference["sentences"] == reference["seen_in_training"] == 120


def test_scorer_rejects_a_reference_of_only_training_sentences(tmp_path):
    corpus = LoadedCorpus(EXAMPLE_DIR / "everyday.txt", output_dir=tmp_path / "c", format="text")
    fingerprints = corpus.sentences["fingerprint"].to_numpy()
    model_files = ModelFiles.from_directory(tmp_path)
    TopicModel(["a"], np.ones((1, 2), np.float32), fingerprints).save(model_files)
    scorer = Scorer(Topic(train="c"), ScoringContext(trained=model_files, corpus=corpus.files))
    with pytest.raises(UserError, match="trained on every sentence of the reference `c`"):
        scorer.get_reference_exclusion_mask(fingerprints)


@pytest.mark.slow
@pytest.mark.parametrize("formula", ["mixture", "paper"])
def test_context_adds_neighboring_sentences_to_the_document(work_dir, formula):
    before = "The minister spoke to the team."
    sentence = "The [[cook]] put water in the pot."
    after = "It was zzz water."
    rows = [
        ("before", "sentence", "after"),
        (before, sentence, after),
        ("", f"{before} {sentence} {after}", ""),
        ("", sentence, ""),
    ]
    (work_dir / "t.tsv").write_text("\n".join(map("\t".join, rows)))
    corpus = LoadedCorpus(work_dir / "t.tsv").files
    news = LoadedCorpus(EXAMPLE_DIR / "everyday.txt", output_dir=work_dir / "news", format="text")
    model_files = ModelFiles.from_directory(work_dir)
    train(model_files, TopicTrainingSettings(topics=6), [news.files], ScoringContext())
    (block,) = iter_sentence_blocks(corpus)

    def score_targets(context):
        model = Topic(train="news", formula=formula, context=context)
        scorer = Scorer(model, ScoringContext(trained=model_files, corpus=corpus))
        return scorer.words(block, block.words["is_target"].to_numpy())["surprisal"].to_pylist()

    with_neighbors, joined, alone = score_targets(context=False)
    assert score_targets(context=True) == pytest.approx([joined, joined, alone], abs=1e-4)
    assert with_neighbors == pytest.approx(alone) != pytest.approx(joined, abs=0.01)
