"""A topic model's terms and its training."""

import re
from collections import Counter

import pytest
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from idiomscope.models.topics import TopicTrainingSettings
from idiomscope.models.topics.serialization import TopicModel
from idiomscope.models.topics.training import load_training_documents
from idiomscope.storage.paths import ModelFiles
from tests.support.workflow import (
    EXAMPLE_DIR,
    LoadedCorpus,
    add_topic_study,
    make_study_config,
    run_steps,
)


def train_topic_model(path, **settings):
    """Train on all of the text file `path` through the workflow, and return the stored model."""
    config = add_topic_study(make_study_config("unused"), holdout=0, **settings)
    config["corpora"]["news"]["path"] = str(path)
    run_steps({**config, "studies": config["studies"][1:]}, until="train")
    return TopicModel.load(ModelFiles.from_directory("results/models/t"))


@pytest.mark.slow
def test_scikit_learn_engine_equals_scikit_learn(work_dir):
    path = EXAMPLE_DIR / "everyday.txt"
    model = train_topic_model(path, engine="scikit-learn", seed=3)
    bags = [Counter(re.findall(r"\w+", line.lower())) for line in path.read_text().splitlines()]
    assert set(model.terms) == set().union(*bags)
    documents = sparse.csr_array([[bag[term] for term in model.terms] for bag in bags])
    expected = LatentDirichletAllocation(6, random_state=3).fit(documents).components_.T
    assert model.counts == pytest.approx(expected, rel=1e-4)
    stored_paths = (work_dir / "results/models/t").glob("[!.]*")
    assert {stored_path.suffix for stored_path in stored_paths} == {".parquet", ".json"}


@pytest.mark.slow
def test_training_replaces_numbers_and_urls_with_placeholders(work_dir):
    path = work_dir / "news.txt"
    path.write_text("In 1999 2000 see www.a.org/x and http://b.c Well-Known 3,5\nOther text\n")
    model = train_topic_model(path)
    term_counts = (model.counts.sum(1) - 1).round(2)  # the priors of a term sum to 1
    assert dict(zip(model.terms, term_counts, strict=True)) == {
        "<number>": 2,
        "<url>": 2,
        **dict.fromkeys(["in", "see", "and", "well-known", "other", "text"], 1),
    }


def test_load_training_documents_applies_turkish_lowercasing(work_dir):
    (work_dir / "tr.txt").write_text("İş çok\nbu iş\nIşık yok\nbir ışık\n", encoding="utf-8")
    corpus = LoadedCorpus(work_dir / "tr.txt", format="text", language="tr").files
    documents, terms, _ = load_training_documents(corpus, TopicTrainingSettings(holdout=0))
    actual = dict(zip(terms, documents.sum(axis=0), strict=True))
    assert actual == {"iş": 2, "ışık": 2, "çok": 1, "bu": 1, "yok": 1, "bir": 1}
