"""The kind `classifier`, which labels each use as idiomatic, literal or a chance co-occurrence."""

from collections.abc import Mapping
from typing import Annotated, Literal, NotRequired, Self, TypedDict

from pydantic import BeforeValidator, Field, JsonValue, PositiveInt, model_validator

from idiomscope.corpora.format import Corpus
from idiomscope.models.classifier.bundled import (
    BUNDLED_CLASSIFIERS,
    ENGLISH_CLASSIFIER,
    MULTILINGUAL_CLASSIFIER,
    BundledClassifier,
    find_bundled_classifier,
    select_by_checkpoint,
)
from idiomscope.models.inference import NeuralModel
from idiomscope.models.kind import require_labeled_corpora
from idiomscope.settings import ConfigError, NameList, Seed, Settings
from idiomscope.storage.metadata.models import ScorerMetadata

# The settings whose value may differ from the one that the bundled classifier was trained with.
_OVERRIDABLE_BUNDLED_SETTINGS = frozenset({"train", "precision", "allow_other_language"})
# Multiplies the time that a cluster job requests for each megabyte of training data.
_RUNTIME_FACTOR_PER_EPOCH = 20


class FineTuningMetadata(TypedDict):
    """The training metadata that only a classifier with `adapters` has."""

    uses: int  # the number of distinct uses that the adapters were trained on
    uses_per_epoch: int  # including negative samples
    held_out_expressions: int
    parameters: int  # the number of the adapters' parameters
    device: str


class ClassifierTrainingMetadata(TypedDict):
    """The metadata of a classifier's `train` step."""

    uses: dict[str, int]  # the number of training uses with each label, before subsampling
    expressions: int  # the number of distinct expressions among them
    uses_read: int  # the number of uses whose features were extracted
    decoys: int  # the number of negative samples
    left_out: dict[str, int]  # the number of dropped uses, by reason
    layer: int  # the layer whose hidden states are the features
    # precision, recall, f1, macro_f1 and auc_within on held-out expressions; None if undefined
    held_out: dict[str, float | None]
    fine_tuning: NotRequired[FineTuningMetadata]


class ClassifierScorerMetadata(ScorerMetadata, total=False):
    """What a classifier's scorer reports."""

    uses_seen: int  # the number of scored uses that are in the training data
    undecided: int  # the number of uses without a prediction


class AdapterSettings(Settings):
    """Low-rank fine-tuning (LoRA) of a classifier's checkpoint."""

    rank: PositiveInt = 8
    """The rank of each linear layer's update."""
    layers: PositiveInt = 6
    """The maximum number of layers to fine-tune, counting down from the classifier's `layer`."""
    epochs: PositiveInt = 3
    """The number of passes over a sample with equally many idiomatic and other uses."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 1e-3
    """The peak learning rate."""
    holdout: Annotated[float, Field(gt=0, le=0.5)] = 0.2
    """The fraction of the expressions that is kept for calibration and for measuring accuracy."""


def _parse_adapter_switch(value: object) -> object:
    """Read `adapters: true` as the default settings, and `adapters: false` as none."""
    if isinstance(value, bool):
        return {} if value else None
    return value


class Classifier(NeuralModel):
    """A logistic regression on the hidden states of a masked language model."""

    scopes = ("labels",)
    score_names = ("p_idiomatic",)
    trains_on_occurrences = True
    libraries = (*NeuralModel.libraries, "scikit-learn", "peft")  # type: ignore[assignment]

    kind: Literal["classifier"] = "classifier"
    precision: Literal["fp32", "bf16", "auto"] = "auto"
    """The floating-point format. `auto` is bf16 if the device supports it, and otherwise fp32."""
    train: NameList = []
    """The labelled corpora to train on. With none, an included classifier is used."""
    unlabelled: Literal["literal", "chance"] | None = None
    """The label to give the unlabelled matches of those corpora. By default they are skipped."""
    layer: PositiveInt | None = None
    """The layer whose hidden states are used. The default is two thirds of the model's depth."""
    window: PositiveInt = 14
    """The number of tokens of context on each side of a use."""
    most: PositiveInt = 20
    """The maximum number of training uses per expression and label. A larger group is sampled."""
    decoys: Annotated[float, Field(ge=0, le=10)] = 0.25
    """The number of random word sequences to add as examples of `chance`, per literal use."""
    adapters: Annotated[AdapterSettings | None, BeforeValidator(_parse_adapter_switch)] = None
    """Whether to fine-tune the checkpoint with low-rank adapters: `true`, or their settings."""
    seed: Seed = 0
    """The random seed of the samples, the folds and the adapters' initial weights."""

    @model_validator(mode="before")
    @classmethod
    def _apply_bundled_settings(cls, raw_settings: object) -> object:
        """Return the settings of a bundled classifier if `train` is empty."""
        if not isinstance(raw_settings, Mapping) or raw_settings.get("train"):
            return raw_settings
        bundled_settings = select_by_checkpoint(raw_settings.get("checkpoint")).load_settings()
        defaults = {key: field.default for key, field in cls.model_fields.items()}
        required_values = defaults | bundled_settings
        for key in sorted(required_values.keys() - _OVERRIDABLE_BUNDLED_SETTINGS):
            if key in raw_settings and raw_settings[key] != required_values[key]:
                raise ConfigError(
                    key,
                    "cannot be set for the included classifier; remove it, or add `train` to train"
                    " your own",
                )
        return {**bundled_settings, "allow_other_language": False, **raw_settings, "train": []}

    @property
    def bundled_classifier(self) -> BundledClassifier:
        """The included classifier that these settings belong to, if `train` is empty."""
        return select_by_checkpoint(self.checkpoint)

    def get_variant_name(self, corpus: Corpus) -> str | None:
        is_default = not self.train and self.bundled_classifier == ENGLISH_CLASSIFIER
        if is_default and find_bundled_classifier(corpus.language_code) != ENGLISH_CLASSIFIER:
            return MULTILINGUAL_CLASSIFIER.name
        return None

    def get_variant(self, variant_name: str | None) -> Self:
        if not variant_name:
            return self
        checkpoint = BUNDLED_CLASSIFIERS[variant_name].load_settings()["checkpoint"]
        overrides = self.dump(include=_OVERRIDABLE_BUNDLED_SETTINGS)
        return self.model_validate({"checkpoint": checkpoint, **overrides})

    def estimate_training_cost(self, threads: int) -> tuple[int, int]:
        return threads, _RUNTIME_FACTOR_PER_EPOCH * self.adapters.epochs if self.adapters else 1

    def get_download_params(self) -> dict[str, JsonValue]:
        return {**super().get_download_params(), "train": list(self.train)}

    def trained_on(self) -> list[str]:
        return self.train

    def validate_config(self, corpora: Mapping[str, Corpus]) -> None:
        for name in self.train:
            if self.train.count(name) > 1:
                raise ConfigError("train", f"names a corpus twice; remove one `{name}`")
        require_labeled_corpora(self.train, corpora)

    def get_incompatibility(self, corpus: Corpus) -> str | None:
        if self.train or self.allow_other_language or find_bundled_classifier(corpus.language_code):
            return None
        checkpoint = MULTILINGUAL_CLASSIFIER.load_settings()["checkpoint"]
        return (
            f"the included classifier's checkpoint, {checkpoint}, was not pretrained on"
            f" `{corpus.language}` (set `train` and `checkpoint` to train your own)"
        )
