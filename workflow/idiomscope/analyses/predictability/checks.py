"""Validation of a predictability study against its stored corpus."""

from collections.abc import Mapping

from idiomscope.analyses.checks import require_contrast_for_strata
from idiomscope.analyses.study import Study
from idiomscope.models.kind import Model
from idiomscope.storage.paths import CorpusFiles


def verify(
    study: Study,
    corpus: CorpusFiles,
    has_predictions: bool,  # noqa: FBT001
    models: Mapping[str, Model],
) -> None:
    """Raise `UserError` if the study sets `by` but has no contrast to stratify."""
    require_contrast_for_strata(study, corpus, has_predictions=has_predictions)
