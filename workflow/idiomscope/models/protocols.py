"""The hooks that the parts of a kind of model define. `plugins.load_part` checks them."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Protocol

from idiomscope.models.kind import Model
from idiomscope.storage.metadata.models import TrainingMetadata
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles, ModelFiles

if TYPE_CHECKING:
    from idiomscope.models.scorer import BaseScorer, ScoringContext


class ScorerPart(Protocol):
    """The part `scorer`, which every kind has."""

    @staticmethod
    @abstractmethod
    def Scorer(model: Model, context: ScoringContext) -> BaseScorer:  # noqa: N802
        """Load the model. This hook is a class: a subclass of `BaseScorer`.

        Args:
            model: The model's settings.
            context: The model's files, the corpus and the compute settings.
        """


class TrainingPart(Protocol):
    """The part `training`, which a kind has if `Model.trained_on` names a corpus."""

    @staticmethod
    @abstractmethod
    def train(
        outputs: ModelFiles, model: Model, corpora: list[CorpusFiles], context: ScoringContext
    ) -> TrainingMetadata:
        """Train the model, and write its three tables.

        Args:
            outputs: The paths to write: `parameters` for the scorer, `training` to identify the
                training data, and `summary` for the report.
            model: The settings that `Model.get_training_params` returns. Others have their default.
            corpora: The corpora that `Model.trained_on` names, in that order.
            context: The checkpoint, if the kind has one, and the compute settings.

        Returns:
            JSON values, which the report's hooks get as `results.model_facts[name]`.
        """


class ModelChecksPart(Protocol):
    """The optional part `checks`."""

    @staticmethod
    def verify(
        model: Model,
        corpus: CorpusFiles,
        checkpoint_manifest: CheckpointFiles | None,
        training_corpora: list[CorpusFiles],
    ) -> None:
        """Check that the model can score a corpus, before any training or scoring starts.

        Args:
            model: The model's settings.
            corpus: The corpus that it will score.
            checkpoint_manifest: The output of its `fetch` step, if it has one.
            training_corpora: The corpora that `Model.trained_on` names, in that order.

        Raises:
            UserError: The model cannot be trained, or cannot score `corpus`.
        """
