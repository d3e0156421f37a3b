"""Fine-tuning with adapters: the split, the stored model, and its held-out metrics."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import f1_score

from idiomscope.models.classifier.features import FeatureExtractor
from idiomscope.models.classifier.scorer import Scorer
from idiomscope.models.classifier.serialization import FittedClassifier
from idiomscope.models.classifier.splitting import sample_epoch, select_held_out_groups
from idiomscope.models.classifier.training import train
from idiomscope.models.inference.adapters import QuantizedMatrix
from idiomscope.models.inference.checkpoints import fetch_model
from idiomscope.models.scorer import ScoringContext
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.paths import CheckpointFiles, ModelFiles
from tests.models.classifier.helpers import (
    EXPRESSIONS,
    generate_cued_uses,
    make_classifier_settings,
    parse_use,
)
from tests.support.workflow import LoadedCorpus

TRAINING_TABLE = generate_cued_uses(EXPRESSIONS[:24], 4, seed=0)
ADAPTER_SETTINGS = {"rank": 4, "layers": 2, "epochs": 4, "learning_rate": 0.01, "holdout": 0.25}


def parse_uses(table):
    return list(map(parse_use, table["sentence"], table["expression"], strict=True))


def train_classifier(directory, checkpoint, **settings):
    """Return the model's settings, its files and the training metadata."""
    TRAINING_TABLE.to_csv(directory / "c.csv", index=False)
    corpus = LoadedCorpus(directory / "c.csv").files
    settings = {"adapters": ADAPTER_SETTINGS, "precision": "fp32", **settings}
    model = make_classifier_settings(checkpoint, **settings)
    files = ModelFiles.from_directory(directory)
    return model, files, train(files, model, [corpus], ScoringContext())


@pytest.fixture(scope="module")
def trained(tmp_path_factory, make_tiny_checkpoint):
    return train_classifier(tmp_path_factory.mktemp("adapters"), make_tiny_checkpoint("roberta"))


def test_quantize_rounds_each_row_to_half_a_step():
    matrix = np.array([[127, -63.4, 0.6], [0, 0, 0], [-0.254, 0.1, 0.0011]], np.float32)
    quantized = QuantizedMatrix.quantize(matrix)
    assert quantized.integers.tolist() == [[127, -63, 1], [0, 0, 0], [-127, 50, 1]]
    assert quantized.dequantize()[2] == pytest.approx([-0.254, 0.1, 0.002])


def test_sample_epoch_matches_the_classes_within_expressions_first():
    counts = {(1, "literal"): 4, (1, "idiomatic"): 9, (2, "chance"): 3, (3, "idiomatic"): 9}
    counts |= {(4, "idiomatic"): 9}
    rows = [(*key, True) for key, count in counts.items() for _ in range(count)]
    examples = pd.DataFrame(
        [*rows, (3, "chance", False)], columns=["group_id", "label", "is_attested"]
    )
    sample = examples.iloc[sample_epoch(examples, np.random.default_rng(0))]
    assert sample.index.is_unique
    assert sample.groupby(["group_id", "label"]).size().to_dict() == {
        (1, "idiomatic"): 5,
        (1, "literal"): 4,
        (2, "chance"): 3,
        (3, "chance"): 1,
        (3, "idiomatic"): 1,
        (4, "idiomatic"): 1,
    }


def test_select_held_out_groups_includes_the_rare_class():
    examples = pd.DataFrame(
        {"group_id": range(210), "label": ["literal"] * 10 + ["idiomatic"] * 200}
    )
    for seed in range(5):
        groups = select_held_out_groups(examples, 0.05, np.random.default_rng(seed))
        assert (len(groups), len(groups & set(range(10)))) == (11, 1)


@pytest.mark.slow
def test_training_uses_get_no_prediction_and_held_out_uses_give_the_metrics(trained):
    model, files, metadata = trained
    scorer = Scorer(model, ScoringContext(trained=files))
    predictions = scorer.predict_labels(parse_uses(TRAINING_TABLE), "en").to_pandas()
    assert predictions["use_seen"].all()
    has_prediction = predictions["predicted"].notna()
    assert has_prediction.groupby(TRAINING_TABLE["expression"]).mean().value_counts().to_dict() == {
        0: 18,
        1: 6,
    }
    expected = f1_score(
        TRAINING_TABLE["label"][has_prediction] == "idiomatic",
        predictions["predicted"][has_prediction] == "idiomatic",
        average="macro",
    )
    assert metadata["held_out"]["macro_f1"] == pytest.approx(expected)
    assert metadata["fine_tuning"]["uses"] == 18 * 8
    # Two layers, each with four 32 x 32 and two 32 x 64 matrices.
    assert metadata["fine_tuning"]["parameters"] == 2 * 4 * (4 * 64 + 2 * 96)

    new = generate_cued_uses(EXPRESSIONS, 2, seed=1)
    new_predictions = scorer.predict_labels(parse_uses(new), "en").to_pandas()
    assert list(new_predictions["expression_seen"]) == [True] * 96 + [False] * 32
    assert (new_predictions["predicted"] == new["label"]).mean() > 0.85


@pytest.mark.slow
def test_merged_adapters_predict_as_unmerged_ones_do_in_peft(trained):
    import peft
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    model, files, _ = trained
    classifier = FittedClassifier.load(files)
    config = peft.LoraConfig(r=4, lora_alpha=4, target_modules=list(classifier.adapters))
    reference = AutoModelForMaskedLM.from_pretrained(model.checkpoint).eval()
    peft.inject_adapter_in_model(config, reference)
    for name, adapter in classifier.adapters.items():
        module = reference.get_submodule(name)
        module.lora_A["default"].weight.data = torch.tensor(adapter.down.dequantize())
        module.lora_B["default"].weight.data = torch.tensor(adapter.up.dequantize().T)
    use = parse_use("The water [[cut the ice]] news.", "cut the ice")
    encoding = AutoTokenizer.from_pretrained(model.checkpoint)(use.text, return_tensors="pt")
    ((start, end),) = use.targets
    positions = slice(encoding.char_to_token(start), encoding.char_to_token(end - 1) + 1)
    with torch.no_grad():
        hidden_states = reference(encoding["input_ids"], output_hidden_states=True).hidden_states
    features = hidden_states[2][0, positions].mean(0).numpy()
    slope, intercept = classifier.scales[0]
    logit = classifier.weights[0, 0] @ features + classifier.intercepts[0, 0]

    scorer = Scorer(model, ScoringContext(trained=files))
    assert scorer.feature_extractor.extract_features([use])[0] == pytest.approx(features, abs=1e-3)
    actual = scorer.predict_labels([use], "en")["p_idiomatic"][0].as_py()
    assert actual == pytest.approx(expit(slope * logit + intercept), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("architecture", "layer"), [("bert", 2), ("modernbert", 2), ("modernbert", 3), ("convbert", 3)]
)
def test_training_and_scoring_compute_the_same_features(make_tiny_checkpoint, architecture, layer):
    import torch

    from idiomscope.models.classifier.fine_tuning import AdaptedEncoder

    checkpoint = make_tiny_checkpoint(architecture)
    model = make_classifier_settings(checkpoint, adapters=True, layer=layer, precision="fp32")
    extractor = FeatureExtractor(model, ScoringContext())
    encoder = AdaptedEncoder(extractor, model.adapters)
    for parameter in encoder.list_trainable_parameters():
        torch.nn.init.normal_(parameter, std=0.05)
    uses = [parse_use("Then he [[hit]] the very [[roof]].")]
    if architecture != "convbert":  # its convolutions are sensitive to padding
        uses.append(parse_use("[[Roof]]"))
    expected = encoder(list(extractor.build_windows(uses).values())).numpy(force=True)
    adapted_extractor = FeatureExtractor(model, ScoringContext(), encoder.export_adapters())
    tolerance = 0.05 * float(np.abs(expected - extractor.extract_features(uses)).max())
    assert adapted_extractor.extract_features(uses) == pytest.approx(expected, abs=tolerance)


@pytest.mark.slow
def test_seed_determines_the_adapters_and_they_determine_the_cache(trained, tmp_path):
    model, files, _ = trained
    manifest_path = tmp_path / "fetch.json"
    write_manifest(manifest_path, {"names": ["k"], "facts": fetch_model(None, model)})
    manifest = CheckpointFiles(manifest_path=manifest_path)

    def score_with_cache(model_files):
        context = ScoringContext(
            trained=model_files, checkpoint_manifest=manifest, cache_dir=tmp_path / "cache"
        )
        scorer = Scorer(model, context)
        scorer.predict_labels([parse_use("He [[left]] early.")], "en")
        return scorer.get_metadata()["forward_passes"]

    assert score_with_cache(files) == 1
    _, same_files, _ = train_classifier(tmp_path, model.checkpoint)
    assert same_files.parameters.read_bytes() == files.parameters.read_bytes()
    assert score_with_cache(same_files) == 0
    _, other_files, _ = train_classifier(tmp_path, model.checkpoint, seed=1)
    assert score_with_cache(other_files) == 1
