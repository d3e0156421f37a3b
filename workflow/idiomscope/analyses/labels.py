"""Which labels a study tests, in what order, and against which others."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from idiomscope.analyses.study import FREE_WORDS_SETTING, Study
from idiomscope.errors import UserError
from idiomscope.labels import CHANCE, CONFLICTING, FREE_WORDS, IDIOMATIC, LITERAL, UNLABELED
from idiomscope.storage.metadata.corpus import CorpusMetadata

UNTESTED_LABELS = (CHANCE, CONFLICTING, UNLABELED)
# The names of table rows that pool several labels.
ALL_LABELS = "all labels"
ALL_OTHER_LABELS = "all other labels"
# With more labels or levels than this, each is compared with the first only.
MAX_GROUPS_FOR_ALL_PAIRS = 6

_RESERVED_LABELS = {ALL_LABELS, ALL_OTHER_LABELS, FREE_WORDS, CONFLICTING}


class LabelContrast(NamedTuple):
    """A comparison of the pooled `labels` with the label `against`."""

    labels: Sequence[str]
    against: str

    @property
    def group_name(self) -> str:
        """The name of the pooled labels in the `group` column of tests.csv."""
        return self.labels[0] if len(self.labels) == 1 else ALL_OTHER_LABELS


@dataclass(frozen=True)
class ResolvedLabels:
    """A study's labels. The attributes are those of the same name in `StudyData`."""

    tested_labels: list[str]
    baseline: str | None
    has_label_order: bool


def resolve_labels(
    study: Study, metadata: CorpusMetadata, *, has_predictions: bool
) -> ResolvedLabels:
    """Return the study's tested labels and baseline.

    It reads only the corpus's `metadata`, so that a mistake is reported before any scoring.
    `has_predictions` says whether a classifier will label the unlabeled uses.

    Raises:
        UserError: The corpus has no use or a reserved label, or the study's `baseline` or `order`
            does not match the corpus's labels.
    """
    groups = _list_groups(study, metadata, has_predictions=has_predictions)
    if study.order:
        order = [_match_label(study, "order", label, groups) for label in study.order]
    else:
        order = [label for label in metadata["order"] if label in groups]
    baseline: str | None
    if study.baseline:
        baseline = _match_label(study, "baseline", study.baseline, groups)
    else:
        baseline = next(
            (label for label in (metadata["baseline"], LITERAL) if label in groups), None
        )
    unordered_labels = [label for label in groups if label not in (*order, baseline)]
    if study.order and unordered_labels:
        raise UserError(
            f"`studies.{study.name}.order` leaves out `{unordered_labels[0]}`; list every label, or"
            " rename this one under the corpus's `labels`."
        )
    tested_labels = list(dict.fromkeys([*order, *unordered_labels]))
    if baseline and baseline not in order:
        tested_labels.insert(0, baseline)
    has_label_order = bool(order) and not unordered_labels
    return ResolvedLabels(tested_labels, baseline, has_label_order)


def _list_groups(study: Study, metadata: CorpusMetadata, *, has_predictions: bool) -> list[str]:
    """Return the labels that can be compared: the corpus's, sorted, and then any `FREE_WORDS`."""
    labels = set(metadata["labels"])
    if study.keeps_disputed_labels:
        labels.update(metadata.get("disputed", ()))
    if not labels:
        raise UserError(
            f"The corpus `{study.corpus}` has no expression; check it, or raise its `sample`."
        )
    reserved_labels = labels & _RESERVED_LABELS
    if reserved_labels:
        raise UserError(
            f"The corpus `{study.corpus}` has the label `{min(reserved_labels)}`, which is reserved"
            " in the results; rename it with `labels`."
        )
    if has_predictions:
        labels |= {IDIOMATIC, LITERAL}
    groups = sorted(labels.difference(UNTESTED_LABELS))
    # A corpus with no label at all is one group, to compare with free words or a reference.
    if not groups and UNLABELED in labels:
        groups = [UNLABELED]
    if study.uses_free_words:
        groups.append(FREE_WORDS)
    return groups


def _match_label(study: Study, key: str, label: str, groups: list[str]) -> str:
    """Return the one of `groups` that `label` names in the setting `key`, in any letter case."""
    requested_label = FREE_WORDS if label == FREE_WORDS_SETTING else label
    if requested_label in groups:
        return requested_label
    for group in groups:
        if group.casefold() == requested_label.casefold():
            return group
    raise UserError(
        f"`studies.{study.name}.{key}` names `{label}`, which is not a label that can be compared"
        f" in the corpus `{study.corpus}`; use its labels ({', '.join(groups)})."
    )


def require_labels(study: Study, corpus_labels: Sequence[str], *required_labels: str) -> None:
    """Raise `UserError` unless each of `required_labels` is in `corpus_labels`."""
    for label in required_labels:
        if label not in corpus_labels:
            raise UserError(
                f"The study `{study.name}` needs uses labelled `{label}`, but the corpus has"
                f" {', '.join(corpus_labels) or 'none'}; rename them with the corpus's `labels`."
            )


def list_comparison_pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    """Return each name paired with every earlier one, or with the first if there are many."""
    if len(names) > MAX_GROUPS_FOR_ALL_PAIRS:
        return [(name, names[0]) for name in names[1:]]
    return [(later, earlier) for earlier, later in combinations(names, 2)]


def list_label_contrasts(
    tested_labels: Sequence[str], baseline: str | None, *, has_label_order: bool
) -> list[LabelContrast]:
    """Return the contrasts to test, the main one first.

    If there is a baseline, the main contrast compares all other labels with it.
    """
    if not baseline:
        pairs = list_comparison_pairs(tested_labels)
        return [LabelContrast([label], against) for label, against in pairs]
    other_labels = [label for label in tested_labels if label != baseline]
    pairs = list_comparison_pairs([baseline, *other_labels])
    if has_label_order and len(tested_labels) > MAX_GROUPS_FOR_ALL_PAIRS:
        pairs += [(label, other_labels[0]) for label in other_labels[1:]]
    contrasts = [LabelContrast([label], against) for label, against in pairs]
    if len(other_labels) > 1:
        contrasts.insert(0, LabelContrast(other_labels, baseline))
    return contrasts
