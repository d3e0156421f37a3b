"""Validation of an information-flow study against its stored corpus."""

from collections.abc import Mapping
from difflib import get_close_matches

from idiomscope.analyses.checks import require_contrast_for_strata
from idiomscope.analyses.information_flow import REFERENCE_LABEL, InformationFlow
from idiomscope.errors import UserError
from idiomscope.language.codes import casefold_word
from idiomscope.models.kind import Model
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_table

_MIN_SUGGESTION_SIMILARITY = 0.75


def verify(
    study: InformationFlow,
    corpus: CorpusFiles,
    has_predictions: bool,  # noqa: FBT001
    models: Mapping[str, Model],
) -> None:
    """Raise `UserError` if `reference`, `by` or `constructions` does not fit the corpus."""
    labels = {*corpus.metadata["labels"], *corpus.metadata.get("disputed", ())}
    if study.reference and REFERENCE_LABEL in labels:
        raise UserError(
            f"The corpus `{study.corpus}` has the label `{REFERENCE_LABEL}`, which is reserved for"
            " the reference text; rename it with `labels`."
        )
    require_contrast_for_strata(study, corpus, has_predictions=has_predictions)
    if study.constructions:
        resolve_constructions(study, corpus)


def resolve_constructions(study: InformationFlow, corpus: CorpusFiles) -> list[str]:
    """Return the study's `constructions` as the corpus spells them.

    Raises:
        UserError: The corpus has no use of one of them.
    """

    def normalize(expression: str) -> str:
        return " ".join(casefold_word(expression, corpus.metadata["language"]).split())

    expressions = read_table(corpus.occurrences, ["expression"])["expression"].drop_null().unique()
    spellings = {normalize(expression): expression for expression in expressions.to_pylist()}
    for name in study.constructions:
        if normalize(name) in spellings:
            continue
        similar_names = get_close_matches(normalize(name), spellings, 1, _MIN_SUGGESTION_SIMILARITY)
        suggestion = f"write `{spellings[similar_names[0]]}`, or " if similar_names else ""
        location = " in its sample" if corpus.metadata["not_sampled"] else ""
        raise UserError(
            f"`studies.{study.name}.constructions` names `{name}`, of which the corpus"
            f" `{study.corpus}` has no use{location}; {suggestion}remove it."
        )
    return [spellings[normalize(name)] for name in study.constructions]
