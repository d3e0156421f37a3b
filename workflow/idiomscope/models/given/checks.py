"""The checks of a column of predictions, which run before any scoring."""

from idiomscope.errors import UserError
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.models.given import Given, GivenPredictions
from idiomscope.models.given.answers import ParsedAnswers, load_answers
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles
from idiomscope.storage.tables import read_table

# The one-sided p value below which predictions count as worse than chance.
_REVERSAL_SIGNIFICANCE_LEVEL = 0.01


def verify(
    model: Given,
    corpus: CorpusFiles,
    checkpoint_manifest: CheckpointFiles | None,
    training_corpora: list[CorpusFiles],
) -> None:
    """Raise `UserError` if the column is missing, ambiguous, mostly unjoined, or reversed."""
    if not isinstance(model, GivenPredictions):
        return
    parsed = load_answers(model, corpus)
    labels = read_table(corpus.occurrences, ["label"])["label"].to_pylist()
    _validate_coverage(model, corpus, parsed, labels)
    is_polarity_assumed = parsed.label_codes or parsed.value_type != "labels"
    if is_polarity_assumed and not model.has_explicit_polarity:
        _validate_polarity(model, corpus, parsed, labels)


def _validate_coverage(
    model: GivenPredictions, corpus: CorpusFiles, parsed: ParsedAnswers, labels: list[str | None]
) -> None:
    """Reject a joined table for a sample of the corpus, or all other uses would count as errors."""
    answers = [answer for answer, label in zip(parsed.answers, labels, strict=True) if label]
    empty_count = answers.count("")
    partial_joins = [join for join in corpus.metadata["unjoined"] if join["without_match"]]
    if partial_joins and empty_count > len(answers) / 2:
        raise UserError(
            f"The column `{model.column}` is empty for {empty_count:,} of the {len(answers):,}"
            f" labelled uses of corpus `{corpus.name}`, and {partial_joins[0]['file']} lacks keys"
            f" such as {partial_joins[0]['examples'][0]!r}. To evaluate only the uses in that file,"
            " add `drop_unmatched: true` to its `join`."
        )


def _validate_polarity(
    model: GivenPredictions, corpus: CorpusFiles, parsed: ParsedAnswers, labels: list[str | None]
) -> None:
    """Reject predictions that are significantly higher for literal than for idiomatic uses."""
    from scipy import stats  # Slow to import.

    scores: dict[str | None, list[float]] = {IDIOMATIC: [], LITERAL: []}
    for (predicted, p_idiomatic), label in zip(parsed.predictions, labels, strict=True):
        if predicted and label in scores:
            score = float(predicted == IDIOMATIC) if p_idiomatic is None else p_idiomatic
            scores[label].append(score)
    if not all(scores.values()):
        return
    test = stats.mannwhitneyu(scores[IDIOMATIC], scores[LITERAL], alternative="less")
    if not test.pvalue < _REVERSAL_SIGNIFICANCE_LEVEL:
        return
    auc = test.statistic / (len(scores[IDIOMATIC]) * len(scores[LITERAL]))
    if parsed.value_type == "labels":
        codes = ", ".join(f"{code} as {label}" for code, label in parsed.label_codes.items())
        assumption = f"with the corpus's `labels` ({codes})"
        remedy = "Give the model `labels` of its own"
    else:
        assumption = "as the probability of `idiomatic`"
        remedy = "Set the model's `positive_label` to the label whose probability it is"
    raise UserError(
        f"The column `{model.column}` of corpus `{corpus.name}` seems to be reversed: read"
        f" {assumption}, it is worse than chance (pooled AUC {auc:.2f}). {remedy}."
    )
