"""The `verify` stage: every check that needs the corpus, run before any training or scoring."""

from collections.abc import Mapping

from idiomscope.analyses.checks import validate_study
from idiomscope.analyses.study import Study
from idiomscope.models.kind import Model
from idiomscope.models.protocols import ModelChecksPart
from idiomscope.plugins import load_part
from idiomscope.settings import Figures
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles, StepFiles


def verify_corpus(
    outputs: StepFiles[object],
    studies: list[tuple[Study, bool]],
    models: dict[str, Model],
    palette: str,
    corpus: CorpusFiles,
    checkpoints: dict[str, CheckpointFiles],
    training_corpora: dict[str, list[CorpusFiles]],
) -> Mapping[str, object]:
    """Raise `UserError` if a study or model does not fit the corpus. Return empty metadata.

    Args:
        outputs: The step's manifest, which is its only output.
        studies: Each study of the corpus, with whether a classifier will label its unlabeled uses.
        models: The models that those studies use, by name.
        palette: The setting `figures.palette`.
        corpus: The corpus's uses of expressions.
        checkpoints: The `fetch` manifest of each model that has a checkpoint.
        training_corpora: The corpora that each model is trained on.
    """
    for study, has_predictions in studies:
        validate_study(study, corpus, models, has_predictions=has_predictions)
    for name, model in models.items():
        checks = load_part(model, "checks", ModelChecksPart)
        checks.verify(model, corpus, checkpoints.get(name), training_corpora[name])
    _validate_palette(palette)
    return {}


def _validate_palette(palette: str) -> None:
    if palette == Figures().palette:  # seaborn is slow to import
        return
    from idiomscope.figures.style import Style

    Style(Figures(palette=palette), []).get_colors([""])
