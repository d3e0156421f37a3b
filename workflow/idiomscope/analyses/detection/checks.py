"""The checks of a detection study that run before any scoring."""

from collections.abc import Mapping

from idiomscope.analyses.detection import DETECTION_LABELS, Detection
from idiomscope.corpora.corrections import load_corrected_metadata
from idiomscope.corpora.tabular.review_status import validate_reviewed_labels
from idiomscope.errors import UserError
from idiomscope.labels import CHANCE, UNLABELED
from idiomscope.models.kind import Model
from idiomscope.storage.paths import CorpusFiles

_MAX_LABELS_IN_MESSAGE = 8


def verify(
    study: Detection,
    corpus: CorpusFiles,
    has_predictions: bool,  # noqa: FBT001  (hooks are called positionally)
    models: Mapping[str, Model],
) -> None:
    """Raise `UserError` unless the corpus has the labels that the study's models need.

    A model that predicts labels accepts a corpus that lacks `idiomatic` or `literal`, unless its
    other labels suggest that they are only named differently. Any other model needs both.
    """
    metadata = load_corrected_metadata(corpus)
    review_statuses = metadata.get("review_statuses", {})
    validate_reviewed_labels(review_statuses, f"Study `{study.name}`", study.corpus)
    labels = {label for label, count in metadata["labels"].items() if count} - {UNLABELED}
    non_labelers = [name for name in study.models if "labels" not in models[name].scopes]
    if not labels:
        if non_labelers:
            raise UserError(
                f"Study `{study.name}` needs uses labelled `idiomatic` and `literal` to evaluate"
                f" `{non_labelers[0]}`, but corpus `{study.corpus}` has no labels of its own."
                " Add them, or list only models that predict labels."
            )
        return
    missing_labels = [label for label in DETECTION_LABELS if label not in labels]
    other_labels = labels - {*DETECTION_LABELS, CHANCE}
    if missing_labels and (non_labelers or other_labels):
        listed_labels = ", ".join(sorted(labels)[:_MAX_LABELS_IN_MESSAGE])
        raise UserError(
            f"Study `{study.name}` needs uses labelled `{missing_labels[0]}`, but corpus"
            f" `{study.corpus}` has {listed_labels}. Rename them with the corpus's `labels`."
        )
