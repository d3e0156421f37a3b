"""The train stage, which calls the `train` hook of any kind of model."""

from pathlib import Path

from idiomscope.models.kind import Model
from idiomscope.models.protocols import TrainingPart
from idiomscope.models.scorer import ScoringContext
from idiomscope.plugins import load_part
from idiomscope.settings import Compute
from idiomscope.storage.metadata.models import TrainingMetadata
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles, ModelFiles


def train_model(
    outputs: ModelFiles,
    model: Model,
    corpora: list[CorpusFiles],
    checkpoint_manifest: CheckpointFiles | None,
    cache_dir: Path,
    compute: Compute,
    threads: int,
) -> TrainingMetadata:
    """Train one model, and return the metadata that its kind reports.

    Args:
        outputs: The paths of the trained model's tables.
        model: The settings that affect training.
        corpora: The training corpora.
        checkpoint_manifest: The output of the model's `fetch` step, if it has one.
        cache_dir: The directory of the score cache.
        compute: The device and batch size.
        threads: The number of threads to use.
    """
    context = ScoringContext(
        compute=compute,
        threads=threads,
        checkpoint_manifest=checkpoint_manifest,
        cache_dir=cache_dir,
    )
    return load_part(model, "training", TrainingPart).train(outputs, model, corpora, context)
