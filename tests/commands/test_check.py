"""`idiomscope check`: its summary of each corpus, and its estimate of the scoring time."""

from types import SimpleNamespace

import pytest

from idiomscope.commands import check
from idiomscope.commands.cli import main
from idiomscope.configuration.config import load_config
from idiomscope.models.scopes import Scope
from idiomscope.pipeline.steps.models import ScoreStep
from tests.support.workflow import init_tiny_study, make_study_config, run_steps

pytestmark = pytest.mark.slow


def test_check_prints_the_corpus_summary_and_an_estimate(work_dir, make_tiny_checkpoint, capsys):
    init_tiny_study(make_tiny_checkpoint("bert"))
    with (work_dir / "idioms.csv").open("a") as file:
        file.write("Nothing here.,spill the beans,literal,\n")
    main(["check"])
    output = capsys.readouterr().out
    assert "idiomatic: 56 uses of 14 expressions" in output
    assert "[[the]]" in output
    assert "idioms.csv, row 100: Nothing here." in output
    assert "Scoring 294 words" in output


def test_check_prints_the_corpus_summary_of_a_rejected_study(work_dir, make_tiny_checkpoint, capfd):
    init_tiny_study(make_tiny_checkpoint("bert"), baseline="control")
    with pytest.raises(SystemExit):
        main(["check"])
    captured = capfd.readouterr()
    assert "idiomatic: 56 uses" in captured.out
    assert captured.err.startswith("idiomscope: `studies.first.baseline` names `control`")


@pytest.mark.parametrize(("seconds_per_word", "max_seconds"), [(0.5, 20), (0.0001, 1)])
def test_estimate_uses_the_scorers_rate_from_a_short_trial(
    work_dir, make_tiny_checkpoint, monkeypatch, seconds_per_word, max_seconds
):
    config = make_study_config(make_tiny_checkpoint("roberta"))
    run_steps(config, "read")
    word_counts = []

    def get_elapsed_seconds():
        return sum(word_counts) * seconds_per_word

    scorer = SimpleNamespace(words=lambda block, word_mask: word_counts.append(word_mask.sum()))
    monkeypatch.setattr(check, "create_scorer", lambda model, context: scorer)
    monkeypatch.setattr(check, "time", SimpleNamespace(perf_counter=get_elapsed_seconds))
    step = ScoreStep(load_config(config), "c", "m", Scope("targets"))
    word_count, seconds = check._estimate_scoring_time(step)
    assert word_count > 150
    assert seconds == pytest.approx(word_count * seconds_per_word)
    assert get_elapsed_seconds() < max_seconds
