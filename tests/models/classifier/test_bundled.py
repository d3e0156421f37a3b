"""The classifiers in resources/classifier."""

import json
from collections import Counter

import pandas as pd
import pyarrow as pa
import pytest
import yaml

from idiomscope.configuration.config import load_config
from idiomscope.errors import UserError
from idiomscope.home import CLASSIFIER_DIR
from idiomscope.models.classifier import Classifier
from idiomscope.models.classifier.bundled import (
    ACCURACY_FILE,
    BUNDLED_CLASSIFIERS,
    ENGLISH_CLASSIFIER,
    MULTILINGUAL_CLASSIFIER,
    find_bundled_classifier,
)
from idiomscope.models.classifier.scorer import Scorer
from idiomscope.models.classifier.serialization import FittedClassifier
from idiomscope.models.kind import Model
from idiomscope.models.scorer import ScoringContext
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.models import ScoreStep
from idiomscope.pipeline.steps.verification import VerifyStep
from idiomscope.storage.hashing import hash_file
from idiomscope.storage.paths import ModelFiles
from tests.models.classifier.helpers import parse_use

ROBERTA = "FacebookAI/roberta-base"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
MULTILINGUAL_FILES = ModelFiles.from_directory(MULTILINGUAL_CLASSIFIER.directory)


def load_usage_config(*languages, **settings):
    """Return a configuration in which the model `k` labels a corpus in each language."""
    return load_config(
        {
            "corpora": {
                code: {"format": "table", "path": "x.csv", "language": code} for code in languages
            },
            "models": {"k": {"kind": "classifier", **settings}},
            "studies": [
                {"name": code, "analysis": "usage", "corpus": code, "models": ["k"]}
                for code in languages
            ],
        }
    )


@pytest.mark.parametrize("settings", [{}, {"checkpoint": XLM_ROBERTA}])
def test_bundled_classifier_pins_its_checkpoint(settings):
    model = Model.model_validate({"kind": "classifier", **settings})
    assert model.trained_on() == []
    assert len(model.revision) == 40
    assert Model.model_validate(model.dump()) == model


@pytest.mark.parametrize(("key", "value"), [("checkpoint", "other"), ("adapters", True)])
def test_bundled_classifier_rejects_training_settings(key, value):
    with pytest.raises(ValueError, match=rf"`{key}` cannot be set.*add `train`"):
        Model.model_validate({"kind": "classifier", key: value})


def test_bundled_classifiers_are_small():
    assert sum(path.stat().st_size for path in CLASSIFIER_DIR.rglob("*")) < 5 * 10**6


@pytest.mark.parametrize("bundled", BUNDLED_CLASSIFIERS.values())
def test_bundled_files_are_the_outputs_of_their_config_and_contain_no_text(bundled):
    config = load_config(yaml.safe_load((bundled.directory / "config.yaml").read_text()))
    manifest = json.loads((bundled.directory / "train.json").read_text())
    assert config.models[bundled.name] == Classifier.model_validate(manifest["settings"]["model"])
    assert {name: hash_file(bundled.directory / name) for name in manifest["files"]} == manifest[
        "files"
    ]
    classifier = FittedClassifier.load(ModelFiles.from_directory(bundled.directory))
    assert all(map(pa.types.is_primitive, classifier.training_examples.schema.types))


def test_multilingual_classifier_was_trained_on_the_included_examples():
    examples = pd.concat(
        pd.read_csv(path, sep="\t", quoting=3)
        for path in MULTILINGUAL_CLASSIFIER.directory.glob("examples/*.tsv")
    )
    magpie_counts = Counter(ModelFiles.from_directory(CLASSIFIER_DIR).metadata["uses"])
    assert MULTILINGUAL_FILES.metadata["uses"] == magpie_counts + Counter(examples["label"])


def test_accuracy_file_describes_the_included_parameters():
    hashes = set(pd.read_csv(ACCURACY_FILE)["parameters_sha256"])
    assert hashes == {hash_file(MULTILINGUAL_FILES.parameters)}


def test_find_bundled_classifier_follows_the_checkpoints_languages():
    assert find_bundled_classifier("en") == ENGLISH_CLASSIFIER
    for code in ("de", "zh", "nb", "fil"):
        assert find_bundled_classifier(code) == MULTILINGUAL_CLASSIFIER
    for code in ("mt", "lb", "yo"):
        assert find_bundled_classifier(code) is None


@pytest.mark.parametrize(
    ("settings", "english_checkpoint"), [({}, ROBERTA), ({"checkpoint": XLM_ROBERTA}, XLM_ROBERTA)]
)
def test_one_name_selects_a_checkpoint_for_each_corpus(work_dir, settings, english_checkpoint):
    (work_dir / "x.csv").touch()
    plan = Plan(load_usage_config("en-GB", "de", precision="fp32", **settings))
    expected = {"en-GB": english_checkpoint, "de": XLM_ROBERTA}
    verify_steps = {step.corpus: step for step in plan.list_steps(VerifyStep)}
    for step in plan.list_steps(ScoreStep):
        (fetch_step,) = step.fetch_steps
        assert fetch_step.settings["model"]["checkpoint"] == expected[step.corpus]
        assert step.settings["model"]["checkpoint"] == expected.pop(step.corpus)
        assert step.settings["model"]["precision"] == "fp32"
        verify_step = verify_steps[step.corpus]
        assert verify_step.settings["models"] == {"k": step.settings["model"]}
        assert verify_step.checkpoint_paths == {"k": fetch_step.manifest_path.as_posix()}
    assert not expected


def test_bundled_classifier_rejects_a_language_that_its_checkpoint_lacks():
    with pytest.raises(UserError, match="xlm-roberta-base, was not pretrained on `mt`"):
        load_usage_config("mt")
    config = load_usage_config("mt", allow_other_language=True)
    assert config.models["k"].get_variant_name(config.corpora["mt"]) == "multilingual"


@pytest.mark.slow
@pytest.mark.network
def test_multilingual_classifier_labels_clear_cases():
    cases = [
        ("de", "Nach drei Niederlagen [[warf]] der Trainer [[das Handtuch]].", "idiomatic"),
        ("de", "Sie [[warf]] [[das]] nasse [[Handtuch]] in den Wäschekorb.", "literal"),
        ("it", "Dopo lo scandalo il ministro ha [[gettato la spugna]].", "idiomatic"),
        ("it", "Ho lavato i piatti e [[gettato la spugna]] sporca nel secchio.", "literal"),
        ("zh", "他做事总是[[半途而废]]。", "idiomatic"),
    ]
    model = Classifier.model_validate({"checkpoint": XLM_ROBERTA, "precision": "fp32"})
    scorer = Scorer(model, ScoringContext())
    for language, sentence, expected in cases:
        predictions = scorer.predict_labels([parse_use(sentence)], language)
        assert predictions["predicted"].to_pylist() == [expected], sentence
