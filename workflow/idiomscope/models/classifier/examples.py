"""A classifier's training examples: the labeled uses of its corpora, and negative samples."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from idiomscope.corpora.corrections import correct_metadata, load_corrections
from idiomscope.corpora.tabular.review_status import ReviewStatus, validate_reviewed_labels
from idiomscope.corpora.uses import Use
from idiomscope.errors import UserError
from idiomscope.labels import CHANCE, IDIOMATIC, LITERAL, UNLABELED
from idiomscope.language.words import tokenize_words
from idiomscope.models.classifier import Classifier
from idiomscope.models.classifier.uses import ExampleKey, compute_example_key, iter_corpus_uses
from idiomscope.storage.paths import CorpusFiles

CLASS_LABELS = (IDIOMATIC, LITERAL, CHANCE)
FOLD_COUNT = 5
MIN_EXPRESSIONS_PER_CLASS = 2 * FOLD_COUNT  # so that every fold has training data for the class

_SPAN_COLUMNS = ["sentence", "start", "end"]
_HASH_COLUMNS = ["sentence", "expression", "group_id"]
_MAX_LABELS_IN_MESSAGE = 8
# The reasons for dropping a use, besides `UNLABELED`, that `_format_hint` can act on.
_UNREVIEWED_REASON = "unreviewed"
_OTHER_LABEL_PREFIX = "labelled "


def load_examples(
    model: Classifier, corpora: Sequence[CorpusFiles]
) -> tuple[pd.DataFrame, Counter[str]]:
    """Load the distinct uses of `corpora` that have one of `CLASS_LABELS`.

    A corpus's corrections replace its labels. A prediction is never a label.

    Returns:
        A row for each use, with the fields of `ExampleKey` and `label`, `use` and `language`; and
        the number of dropped uses, by reason.

    Raises:
        UserError: A corpus has no such use, its only reviewed labels are a classifier's errors, or
            a class has too few expressions.
    """
    rows = []
    dropped_counts = Counter[str]()
    for corpus in corpora:
        corpus_rows, corpus_dropped_counts = _load_corpus_examples(model, corpus)
        rows += corpus_rows
        dropped_counts.update(corpus_dropped_counts)
    all_examples = pd.DataFrame(rows, columns=[*ExampleKey._fields, "label", "use", "language"])
    all_examples = all_examples.astype(dict.fromkeys(_HASH_COLUMNS, np.uint64))
    distinct = all_examples.drop_duplicates([*_SPAN_COLUMNS, "label"])
    consistent = distinct.drop_duplicates(_SPAN_COLUMNS, keep=False).reset_index(drop=True)
    dropped_counts.update(
        repeated=len(all_examples) - len(distinct), conflicting=len(distinct) - len(consistent)
    )
    _require_both_classes(consistent, corpora, dropped_counts)
    return consistent, +dropped_counts  # unary plus removes the zero counts


def _load_corpus_examples(
    model: Classifier, corpus: CorpusFiles
) -> tuple[list[tuple[object, ...]], Counter[str]]:
    """Return one corpus's rows for `load_examples`, and the number of dropped uses by reason."""
    corrections = load_corrections(corpus)
    metadata = correct_metadata(corpus, corrections)
    status_counts = metadata.get("review_statuses", {})
    validate_reviewed_labels(status_counts, "Training a classifier", corpus.name)
    # `unlabelled` is for an exhaustively annotated corpus. In one that is being reviewed, a match
    # without a label is merely one that nobody has read.
    is_under_review = ReviewStatus.PREDICTED in status_counts or (
        corpus.corrections is not None and corpus.metadata["labels"].keys() <= {UNLABELED}
    )
    language = metadata["language"]
    rows: list[tuple[object, ...]] = []
    dropped_counts = Counter[str]()
    for use in iter_corpus_uses(corpus, corrections.labels):
        label = use.label.casefold() if use.label else model.unlabelled
        if use.disputed_label:
            dropped_counts["conflicting"] += 1
        elif is_under_review and not use.label:
            dropped_counts[_UNREVIEWED_REASON] += 1
        elif label in CLASS_LABELS:
            rows.append((*compute_example_key(use, language), label, use, language))
        else:
            dropped_counts[f"{_OTHER_LABEL_PREFIX}{use.label}" if label else UNLABELED] += 1
    if not rows:
        raise UserError(
            f"A classifier is trained on uses labelled {IDIOMATIC}, {LITERAL} or {CHANCE}, but"
            f" `{corpus.name}` has none; remove it from `train`, or"
            f" {_format_hint(IDIOMATIC, dropped_counts)}."
        )
    return rows, dropped_counts


def _require_both_classes(
    examples: pd.DataFrame, corpora: Sequence[CorpusFiles], dropped_counts: Counter[str]
) -> None:
    is_idiomatic = examples["label"] == IDIOMATIC
    for class_mask, class_name in (
        (is_idiomatic, IDIOMATIC),
        (~is_idiomatic, f"{LITERAL} or {CHANCE}"),
    ):
        expression_count = examples.loc[class_mask, "group_id"].nunique()
        if expression_count < MIN_EXPRESSIONS_PER_CLASS:
            corpus_names = ", ".join(f"`{corpus.name}`" for corpus in corpora)
            raise UserError(
                f"A classifier needs {class_name} uses of at least {MIN_EXPRESSIONS_PER_CLASS}"
                f" expressions, but finds {expression_count} in {corpus_names}; add a corpus to"
                f" `train`, or {_format_hint(class_name, dropped_counts)}."
            )


def _format_hint(class_name: str, dropped_counts: Counter[str]) -> str:
    """Return how to get more examples of a class, given the reasons why uses were dropped."""
    other_labels = [
        f"`{reason.removeprefix(_OTHER_LABEL_PREFIX)}`"
        for reason, _ in dropped_counts.most_common()
        if reason.startswith(_OTHER_LABEL_PREFIX)
    ]
    hints = []
    if other_labels:
        listed_labels = ", ".join(other_labels[:_MAX_LABELS_IN_MESSAGE])
        hints.append(f"rename its other labels ({listed_labels}) with the corpus's `labels`")
    if unreviewed_count := dropped_counts[_UNREVIEWED_REASON]:
        hints.append(f"review more of the {unreviewed_count:,} unreviewed matches")
    if dropped_counts[UNLABELED] and class_name != IDIOMATIC:
        hints.append("set the model's `unlabelled` if no unlabelled match is idiomatic")
    return ", or ".join(hints) or f"label {class_name} uses of more expressions"


def subsample_examples(examples: pd.DataFrame, model: Classifier) -> pd.DataFrame:
    """Return at most `model.most` random examples of each expression and label.

    The added column `weight` is the number of examples that each one represents.
    """
    strata = ["expression", "label"]
    # Sorting first makes the sample independent of the order of the corpora and their rows.
    shuffled = examples.sort_values(_SPAN_COLUMNS).sample(frac=1, random_state=model.seed)
    stratum_sizes = shuffled.groupby(strata)["label"].transform("size")
    weighted = shuffled.assign(weight=stratum_sizes / stratum_sizes.clip(upper=model.most))
    return weighted.groupby(strata).head(model.most).sort_values(_SPAN_COLUMNS, ignore_index=True)


def add_negatives(examples: pd.DataFrame, model: Classifier) -> pd.DataFrame:
    """Return `examples` and their negative samples, for which the column `is_attested` is false."""
    negatives = sample_negatives(examples, model)
    tables = [examples.assign(is_attested=True), negatives.assign(is_attested=False)]
    return pd.concat(tables, ignore_index=True)


def sample_negatives(examples: pd.DataFrame, model: Classifier) -> pd.DataFrame:
    """Return random word sequences labeled `chance`, about `model.decoys` per literal example.

    Each is drawn from the sentence of a random example. It has as many words as that use, lies
    outside its span, and keeps its key, so that both are in the same fold.
    """
    rng = random.Random(model.seed)
    sample_size = round(model.decoys * (examples["label"] == LITERAL).sum())
    source_examples = examples.sample(sample_size, replace=True, random_state=model.seed)
    negatives = [
        _sample_word_sequence(use, language, rng)
        for use, language in zip(source_examples["use"], source_examples["language"], strict=True)
    ]
    return source_examples.assign(use=negatives, label=CHANCE, weight=1.0).dropna(subset="use")


def _sample_word_sequence(use: Use, language: str, rng: random.Random) -> Use | None:
    """Return `use` with its targets moved to a random n-gram outside it, or None if none fits."""
    word_spans = tokenize_words(use.text, language)
    length = len(use.targets)
    use_start = use.targets[0][0]
    use_end = use.targets[-1][1]
    ngrams = (
        tuple(word_spans[index : index + length]) for index in range(len(word_spans) - length + 1)
    )
    candidates = [ngram for ngram in ngrams if ngram[-1][1] <= use_start or ngram[0][0] >= use_end]
    return replace(use, targets=rng.choice(candidates)) if candidates else None
