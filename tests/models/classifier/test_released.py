"""Classifiers that release 0.2.0 stored, against the predictions of that release's code."""

import tarfile

import pytest

from idiomscope.models.classifier import Classifier
from idiomscope.models.classifier.scorer import Scorer
from idiomscope.models.scorer import ScoringContext
from idiomscope.storage.paths import ModelFiles
from tests.models.classifier.helpers import make_classifier_settings, parse_use
from tests.support.workflow import REPO_ROOT

pytestmark = pytest.mark.slow

EXPRESSION_BY_SENTENCE = {
    "The minister finally [[spilled]] [[the]] [[beans]] about the deal.": "spill the beans",
    "A joke helped to [[break]] [[the]] [[ice]] at the meeting.": "break the ice",
    "After the scandal they [[threw]] him [[under]] [[the]] [[bus]].": "throw under the bus",
    "The ship [[broke]] [[the]] [[ice]] on the frozen lake with its bow.": "break the ice",
    "Soak the noodles [[in]] [[hot]] [[water]] for five minutes.": "in hot water",
}
USES = list(map(parse_use, EXPRESSION_BY_SENTENCE, EXPRESSION_BY_SENTENCE.values(), strict=True))


def test_trained_classifier_keeps_its_predictions(work_dir):
    with tarfile.open(REPO_ROOT / "tests/fixtures/results-0.2.0.tar.xz") as archive:
        archive.extractall(filter="data")
    model = make_classifier_settings("checkpoint", precision="fp32")
    context = ScoringContext(trained=ModelFiles.from_directory("results/models/classifier"))
    actual = Scorer(model, context).predict_labels(USES, "en").to_pydict()
    expected_idiomatic = [0.5700335, 0.5701310, 0.5702742, 0.5700907, 0.5711447]
    expected_chance = [0.0661487, 0.0661337, 0.0818223, 0.0661399, 0.0932294]
    assert actual["p_idiomatic"] == pytest.approx(expected_idiomatic, abs=2e-6)
    assert actual["p_chance"] == pytest.approx(expected_chance, abs=2e-6)
    assert actual["expression_seen"] == [True, True, False, True, True]


@pytest.mark.network
def test_english_classifier_keeps_its_predictions():
    scorer = Scorer(Classifier(precision="fp32"), ScoringContext())
    actual = scorer.predict_labels(USES, "en").to_pydict()
    expected_idiomatic = [0.9954012, 0.9911072, 0.9955398, 0.0359910, 0.0115371]
    expected_chance = [0.0000456, 0.0001642, 0.0000681, 0.0039661, 0.0024761]
    assert actual["p_idiomatic"] == pytest.approx(expected_idiomatic, abs=1e-5)
    assert actual["p_chance"] == pytest.approx(expected_chance, abs=1e-5)
    assert actual["predicted"] == ["idiomatic"] * 3 + ["literal"] * 2
    assert actual["expression_seen"] == [False, True, False, True, True]
