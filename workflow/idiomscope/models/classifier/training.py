"""Training a classifier, on a frozen checkpoint or together with low-rank adapters."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idiomscope.errors import UserError
from idiomscope.labels import CHANCE, IDIOMATIC
from idiomscope.models.classifier import Classifier, ClassifierTrainingMetadata, FineTuningMetadata
from idiomscope.models.classifier.calibration import (
    build_calibration_table,
    calibrate_classifier,
    can_fit_chance_model,
    compute_base_rate_logit,
    compute_held_out_metrics,
)
from idiomscope.models.classifier.cross_validation import fit_classifier
from idiomscope.models.classifier.examples import add_negatives, load_examples, subsample_examples
from idiomscope.models.classifier.features import FeatureExtractor
from idiomscope.models.classifier.serialization import (
    CALIBRATION_SCHEMA,
    NO_FOLD,
    FittedClassifier,
)
from idiomscope.models.classifier.splitting import sample_epoch, select_held_out_groups
from idiomscope.models.inference.adapters import Adapters
from idiomscope.models.progress_bar import ProgressBar
from idiomscope.models.scorer import ScoringContext
from idiomscope.statistics.results import InsufficientDataError
from idiomscope.storage.paths import CorpusFiles, ModelFiles
from idiomscope.storage.tables import write_table


class _TrainingResult(NamedTuple):
    classifier: FittedClassifier
    held_out: pd.DataFrame  # the attested examples that were held out, with their `p_idiomatic`
    fine_tuning: FineTuningMetadata | None = None


def train(
    outputs: ModelFiles, model: Classifier, corpora: list[CorpusFiles], context: ScoringContext
) -> ClassifierTrainingMetadata:
    """Fit and save a classifier, and return its training counts and held-out metrics."""
    all_examples, dropped_counts = load_examples(model, corpora)
    extractor = FeatureExtractor(model, context)
    examples = add_negatives(subsample_examples(all_examples, model), model)
    windows = extractor.build_windows(examples["use"].to_list())
    is_too_long = examples["is_attested"] & ~examples.index.isin(list(windows))
    dropped_counts += Counter({"too long": int(is_too_long.sum())})
    examples = examples.loc[list(windows)].assign(window=windows).reset_index(drop=True)

    fit = _train_with_adapters if model.adapters else _train_on_frozen_checkpoint
    try:
        classifier, held_out, fine_tuning = fit(model, context, examples, all_examples)
    except InsufficientDataError:
        corpus_names = ", ".join(f"`{name}`" for name in model.train)
        raise UserError(
            f"Too few expressions of {corpus_names} have the rarer label to train a classifier;"
            " add a corpus to `train`."
        ) from None
    classifier.save(outputs)

    held_out = held_out.assign(is_idiomatic=held_out["label"] == IDIOMATIC)
    write_table(outputs.summary, CALIBRATION_SCHEMA, build_calibration_table(held_out))
    label_counts = all_examples["label"].value_counts()
    attested_count = int(examples["is_attested"].sum())
    metadata: ClassifierTrainingMetadata = {
        "uses": {label: int(count) for label, count in label_counts.items()},
        "expressions": all_examples["expression"].nunique(),
        "uses_read": attested_count,
        "decoys": len(examples) - attested_count,
        "left_out": dict(dropped_counts),
        "layer": extractor.layer_index,
        "held_out": compute_held_out_metrics(held_out),
    }
    if fine_tuning:
        metadata["fine_tuning"] = fine_tuning
    return metadata


def _extract_features(
    model: Classifier,
    context: ScoringContext,
    examples: pd.DataFrame,
    adapters: Adapters | None = None,
) -> NDArray[np.float32]:
    word_count = sum(len(use.targets) for use in examples["use"])
    with ProgressBar(
        total=word_count, desc="extracting features", unit=" words", unit_scale=True, delay=1
    ) as progress:
        extractor = FeatureExtractor(model, replace(context, on_progress=progress.update), adapters)
        return extractor.extract_features(examples["use"].to_list())


def _train_on_frozen_checkpoint(
    model: Classifier, context: ScoringContext, examples: pd.DataFrame, all_examples: pd.DataFrame
) -> _TrainingResult:
    features = _extract_features(model, context, examples)
    classifier, p_idiomatic = fit_classifier(features, examples, all_examples, model.seed)
    attested = examples[examples["is_attested"]]
    return _TrainingResult(classifier, attested.assign(p_idiomatic=p_idiomatic))


def _train_with_adapters(
    model: Classifier, context: ScoringContext, examples: pd.DataFrame, all_examples: pd.DataFrame
) -> _TrainingResult:
    """Fine-tune once, and calibrate on expressions that were held out.

    The held-out logits come from the quantized adapters through the scorer's own forward pass, so
    the metrics are those of the classifier as it is stored.
    """
    from idiomscope.models.classifier.fine_tuning import fine_tune  # imports torch

    assert model.adapters
    rng = np.random.default_rng(model.seed)
    attested = examples[examples["is_attested"]]
    held_out_groups = select_held_out_groups(attested, model.adapters.holdout, rng)
    held_out = _select_groups(examples, held_out_groups)
    training = examples.drop(held_out.index).reset_index(drop=True)
    labels = training["label"].to_numpy()
    is_idiomatic = labels == IDIOMATIC
    if len(set(is_idiomatic[training["is_attested"]])) < 2:
        raise InsufficientDataError("the training examples have only one class")

    has_chance_model = can_fit_chance_model(examples)
    # As in `fit_classifier`, negative samples train only the chance model.
    idiomatic_targets = np.where(training["is_attested"], is_idiomatic, np.nan)
    chance_targets = np.where(~is_idiomatic & has_chance_model, labels == CHANCE, np.nan)
    targets = np.column_stack([idiomatic_targets, chance_targets]).astype(np.float32)
    epochs = [sample_epoch(training, rng) for _ in range(model.adapters.epochs)]
    adapters, weights, intercepts, device = fine_tune(
        FeatureExtractor(model, context), training["window"].to_list(), targets, epochs
    )
    if not has_chance_model:  # its weights are still zero
        intercepts[1] = compute_base_rate_logit(labels[~is_idiomatic] == CHANCE)

    features = _extract_features(model, context, held_out, adapters)
    logits = weights @ features.T + intercepts[:, None]
    trained_on = training.loc[np.unique(epochs)].query("is_attested")
    stored_examples = pd.concat([trained_on, _select_groups(all_examples, held_out_groups)])
    fold_by_group = dict.fromkeys(trained_on["group_id"].tolist(), NO_FOLD)
    fold_by_group |= dict.fromkeys(held_out_groups, 0)
    classifier, p_idiomatic = calibrate_classifier(
        weights[:, None], intercepts[:, None], logits, held_out, stored_examples, fold_by_group
    )
    held_out = held_out[held_out["is_attested"]].assign(p_idiomatic=p_idiomatic)
    metadata: FineTuningMetadata = {
        "uses": len(trained_on),
        "uses_per_epoch": len(epochs[0]),
        "held_out_expressions": held_out["expression"].nunique(),
        "parameters": sum(
            adapter.down.integers.size + adapter.up.integers.size for adapter in adapters.values()
        ),
        "device": device,
    }
    return _TrainingResult(replace(classifier, adapters=adapters), held_out, metadata)


def _select_groups(examples: pd.DataFrame, group_ids: set[int]) -> pd.DataFrame:
    # Without the dtype, a mix of small and large hashes would be compared as floats.
    return examples[examples["group_id"].isin(np.fromiter(group_ids, np.uint64))]
