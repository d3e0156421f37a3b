"""Which studies share a `count` step, what makes it stale, and what it rejects."""

from pathlib import Path

import pytest

from idiomscope import load_study
from idiomscope.configuration.config import load_config
from idiomscope.errors import UserError
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.counts import CountStep
from tests.support.workflow import run_steps

pytestmark = pytest.mark.usefixtures("work_dir")


def make_config(text=(), **settings):
    study = {"analysis": "usage", "corpus": "c", "frequency_corpus": "news"} | settings
    return {
        "corpora": {
            "c": {"format": "table", "path": "uses.csv", "language": "en"},
            "news": {"format": "text", "path": "news.txt", "language": "en-GB", **dict(text)},
        },
        "studies": [{"name": "first", **study}, {"name": "second", **study}],
    }


def test_studies_share_one_step_that_their_settings_do_not_change():
    [step] = Plan(load_config(make_config())).list_steps(CountStep)
    [changed_step] = Plan(load_config(make_config(covariates="genre"))).list_steps(CountStep)
    assert changed_step.spec == step.spec
    assert not Plan(load_config(make_config(frequency_corpus=None))).list_steps(CountStep)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (make_config(frequency_corpus="new"), "`new`"),
        (make_config({"language": "fr"}), "whose language is fr, but that of `c` is en"),
        (make_config({"sample": 10}), "whose `sample` would limit the counts"),
    ],
)
def test_unsuitable_frequency_corpus_is_rejected(config, message):
    with pytest.raises(UserError, match=rf"`studies\.first\.frequency_corpus` .*{message}"):
        load_config(config)


@pytest.mark.slow
def test_workflow_counts_in_shards_beyond_the_sample_of_a_search():
    Path("uses.csv").write_text(
        "sentence,expression,label\nDad hit the roof.,hit the roof,idiomatic"
    )
    Path("news.txt").write_text("\n".join(f"We hit the roof on day {day}." for day in range(5)))
    config = make_config({"expressions": "c", "sample": 2}, corpus="news")
    config["studies"].pop()
    job_counts = run_steps(config | {"compute": {"shards": 2}}, "analyse")
    assert job_counts["count_shard"] == 2
    assert list(load_study("first", "phrase_counts")["count"]) == [5]
