"""The configuration of a prompted model, and the steps that it plans."""

import pytest

from idiomscope.configuration.config import load_config
from idiomscope.errors import UserError
from idiomscope.pipeline.plan import Plan

TABLE = {"format": "table", "path": "uses.csv", "language": "en"}
TEXTS = {"format": "prose", "path": "news", "language": "en", "expressions": "idioms.txt"}


def make_config(studied=("labelled",), **settings):
    analyses = {"labelled": "detection", "other": "detection", "texts": "usage"}
    return {
        "corpora": {"labelled": TABLE, "other": TABLE, "texts": TEXTS},
        "models": {"chat": {"kind": "prompt", "checkpoint": "some/model", **settings}},
        "studies": [
            {"name": corpus, "analysis": analyses[corpus], "corpus": corpus, "models": ["chat"]}
            for corpus in studied
        ],
        "compute": {"device": "cuda"},
    }


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"templates": "Is {expression} literal?"}, "templates.0` has no {sentence}"),
        ({"templates": "{{ sentence }}"}, "has no {sentence}; add it, in single braces"),
        ({"templates": ["{sentence}", "{sentence} {idiom}"]}, "templates.1` has the unknown field"),
        ({"templates": "{sentence.upper}"}, "unknown field {sentence.upper}"),
        ({"templates": "{sentence!r}"}, "unknown field {sentence!r}"),
        ({"templates": "{sentence} }"}, "unpaired brace"),
        ({"templates": "{sentence} {first}"}, "use both or neither"),
        ({"templates": ["{sentence}"] * 2}, "repeats an earlier template"),
        ({"answers": {"idiomatic": True, "literal": "no"}}, "put it in quotes"),
        ({"answers": {"idiomatic": "no ", "literal": "no"}}, "has `no` twice"),
        ({"shots": 2, "train": "texts"}, "names `texts`, which has no labels"),
        ({"shots": 2, "studied": ["texts"]}, "set its `train`"),
        ({"shots": 2, "studied": ["labelled", "other"]}, "set its `train`"),
    ],
)
def test_load_config_rejects_invalid_prompt(settings, expected):
    with pytest.raises(UserError) as error:
        load_config(make_config(**settings))
    assert expected in str(error.value)


def test_shots_default_to_only_labeled_corpus_that_is_scored():
    config = load_config(make_config(["texts", "labelled"], shots=2))
    assert config.models["chat"].trained_on() == ["labelled"]


@pytest.mark.parametrize(("shots", "expected"), [(0, {}), (2, {"train": False})])
def test_only_scoring_requests_gpu(shots, expected):
    steps = Plan(load_config(make_config(shots=shots))).steps
    actual = {step.stage: step.uses_gpu for step in steps if step.stage in ("train", "score")}
    assert actual == {"score": True, **expected}


def test_template_without_answers_has_one_variant():
    config = load_config(make_config(templates=["{sentence}", "{sentence} {first}/{second}"]))
    expected = [(0, None), (1, "idiomatic"), (1, "literal")]
    assert config.models["chat"].list_variants() == expected
