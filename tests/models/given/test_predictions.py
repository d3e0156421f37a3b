"""A given model's configuration, and the checks of its column against the corpus."""

import numpy as np
import pandas as pd
import pytest

from idiomscope.configuration.config import load_config
from idiomscope.errors import UserError
from idiomscope.models.given import checks
from idiomscope.models.given.answers import load_answers
from idiomscope.models.kind import Model
from tests.support.synthetic_study import generate_uses
from tests.support.workflow import LoadedCorpus

TABLE = {"format": "table", "path": "t.csv", "language": "en"}
PUBLISHED = {"format": "liu-lareau", "path": "t.tsv", "language": "fr"}


def load_model(*corpora, **settings):
    """Return the model that a detection study of each of `corpora` shares."""
    names = [f"c{index}" for index in range(len(corpora))]
    studies = [
        {"name": name, "analysis": "detection", "corpus": name, "models": "m"} for name in names
    ]
    config = {
        "corpora": dict(zip(names, corpora, strict=True)),
        "models": {"m": {"kind": "given", **settings}},
        "studies": studies,
    }
    return load_config(config).models["m"]


def verify_column(corpus, **settings):
    checks.verify(load_model(TABLE, **settings), corpus.files, None, [])


@pytest.fixture
def rows():
    return generate_uses(expression_count=4)[["sentence", "expression", "label"]]


@pytest.mark.parametrize(("corpus", "expected"), [(TABLE, "labels"), (PUBLISHED, "targets")])
def test_scope_depends_on_the_corpus_and_survives_serialization(corpus, expected):
    model = load_model(corpus)
    assert model.scopes == Model.model_validate(model.dump()).scopes == (expected,)


def test_config_rejects_one_model_for_published_scores_and_predictions():
    with pytest.raises(UserError, match="define a second model"):
        load_model(PUBLISHED, TABLE)


def test_config_requires_positive_label_if_the_header_suggests_literal():
    corpus = TABLE | {"columns": {"prediction": "P_Literal"}}
    with pytest.raises(UserError, match="positive_label` is missing, and the header `P_Literal`"):
        load_model(corpus)
    assert load_model(corpus, positive_label="literal").column == "prediction"


def test_verify_lists_the_columns_if_one_is_missing(tmp_path, rows):
    rows.assign(answer="literal").to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(UserError, match=r"no column `prediction`.*columns are: answer\)"):
        verify_column(LoadedCorpus(tmp_path / "t.csv"))


@pytest.mark.parametrize(("high", "low"), [(1, 0), (0.8, 0.3)])
def test_verify_rejects_an_assumed_polarity_that_is_worse_than_chance(tmp_path, rows, high, low):
    is_literal = rows["label"] == "literal"
    rows = rows.assign(label=(~is_literal).astype(int), prediction=np.where(is_literal, high, low))
    rows.to_csv(tmp_path / "t.csv", index=False)
    corpus = LoadedCorpus(tmp_path / "t.csv", labels={1: "idiomatic", 0: "literal"})
    with pytest.raises(UserError, match=r"seems to be reversed.*pooled AUC 0\.00"):
        verify_column(corpus)
    verify_column(corpus, positive_label="literal")


def test_joined_answers_for_a_sample_need_drop_unmatched(tmp_path, rows):
    rows.to_csv(tmp_path / "t.csv", index_label="id")
    # The answers' header is `label`, and the key 7 has two answers.
    answers = pd.DataFrame({"id": [9, 2, 5, 7, 7], "label": ["literal", "idiomatic", "", "a", "b"]})
    answers.to_csv(tmp_path / "answers.csv", index=False)
    join = {"path": str(tmp_path / "answers.csv"), "key": "id", "columns": {"prediction": "label"}}
    with pytest.raises(UserError, match=r"empty for 38 of the 40 .* add `drop_unmatched: true`"):
        verify_column(LoadedCorpus(tmp_path / "t.csv", join=join))

    corpus = LoadedCorpus(tmp_path / "t.csv", join=join | {"drop_unmatched": True})
    verify_column(corpus)
    assert list(corpus.occurrences["label"]) == list(rows["label"][[2, 5, 7, 9]])
    assert load_answers(load_model(TABLE), corpus.files).answers == ["idiomatic", "", "", "literal"]
    assert corpus.metadata["set_aside"] == {"the joined table has no row for it": 36}
    assert not corpus.set_aside["lost"].any()
