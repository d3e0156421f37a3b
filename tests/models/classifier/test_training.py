"""Fitting a classifier to synthetic features, and its predictions."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from idiomscope.models.classifier.cross_validation import fit_classifier
from idiomscope.models.classifier.serialization import FittedClassifier
from idiomscope.models.classifier.uses import ExampleKey
from idiomscope.storage.paths import ModelFiles


def make_keys(use_count, uses_per_expression):
    return [
        ExampleKey(index, 0, 5, index // uses_per_expression, index // uses_per_expression)
        for index in range(use_count)
    ]


def fit_to_features(features, labels, keys):
    examples = pd.DataFrame(keys).assign(label=labels, weight=1.0, is_attested=True)
    return fit_classifier(features.astype(np.float32), examples, examples, seed=0)


@pytest.mark.slow
def test_predict_does_not_leak_labels_of_training_uses(tmp_path):
    # The features identify the expression, and have no other relation to the label.
    rng = np.random.default_rng(0)
    is_idiomatic = np.repeat(rng.random(150) < 0.5, 4)
    features = np.repeat(rng.normal(size=(150, 400)), 4, axis=0) + rng.normal(size=(600, 400))
    keys = make_keys(600, uses_per_expression=4)
    labels = np.where(is_idiomatic, "idiomatic", "literal")
    classifier, held_out_probabilities = fit_to_features(features, labels, keys)
    files = ModelFiles.from_directory(tmp_path)
    classifier.save(files)
    classifier = FittedClassifier.load(files)

    predictions = classifier.predict(features, keys).to_pandas()
    assert predictions["use_seen"].all()
    assert predictions["p_idiomatic"].to_numpy() == pytest.approx(held_out_probabilities, abs=1e-4)
    assert roc_auc_score(is_idiomatic, predictions["p_idiomatic"]) < 0.62

    # New uses of the same expressions do get each expression's offset.
    new_keys = [key._replace(sentence=key.sentence + 600) for key in keys]
    new_predictions = classifier.predict(features, new_keys).to_pandas()
    assert roc_auc_score(is_idiomatic, new_predictions["p_idiomatic"]) > 0.99
    assert not new_predictions["use_seen"].any()
    assert new_predictions["p_chance"].max(skipna=False) < 1e-6


def test_predict_abstains_on_use_that_overlaps_two_folds():
    training_examples = {
        "sentence": [1, 1],
        "start": [0, 3],
        "end": [5, 9],
        "expression": [1, 2],
        "family": [1, 2],
        "fold": [0, 1],
        "offset": [0.0, 0.0],
    }
    classifier = FittedClassifier(
        weights=np.zeros((2, 2, 1)),
        intercepts=np.array([[2.0, -2.0], [0.0, 0.0]]),
        scales=np.array([[1.0, 0.0]] * 3),
        training_examples=pa.table(training_examples),
    )
    keys = [ExampleKey(1, start, end, 7, 7) for start, end in [(0, 5), (0, 2), (6, 9), (9, 12)]]
    actual = classifier.predict(np.zeros((4, 1)), keys).to_pydict()
    assert actual["p_idiomatic"] == [None, pytest.approx(expit(2)), pytest.approx(expit(-2)), 0.5]
    assert actual["use_seen"] == [True, True, True, False]
    assert actual["predicted"][0] is None


@pytest.mark.slow
def test_fit_classifier_recovers_three_class_probabilities():
    rng = np.random.default_rng(1)
    features = rng.normal(size=(6000, 6))
    p_idiomatic = expit(2 * features[:, 0] + 0.5)
    p_chance_otherwise = expit(2 * features[:, 1] - 1)
    other_labels = np.where(rng.random(6000) < p_chance_otherwise, "chance", "literal")
    labels = np.where(rng.random(6000) < p_idiomatic, "idiomatic", other_labels)
    keys = make_keys(3000, uses_per_expression=10)
    classifier, _ = fit_to_features(features[:3000], labels[:3000], keys)

    unseen_key = ExampleKey(10**6, 0, 1, 10**6, 10**6)
    actual = classifier.predict(features[3000:], [unseen_key] * 3000).to_pandas()
    expected_by_column = {
        "p_idiomatic": p_idiomatic,
        "p_chance": (1 - p_idiomatic) * p_chance_otherwise,
        "p_literal": (1 - p_idiomatic) * (1 - p_chance_otherwise),
    }
    for column, expected in expected_by_column.items():
        assert np.abs(actual[column] - expected[3000:]).mean() < 0.03
    assert set(actual["predicted"]) == {"idiomatic", "literal", "chance"}
