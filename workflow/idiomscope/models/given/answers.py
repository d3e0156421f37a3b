"""Parsing a column of answers, which may be labels, codes for labels, or probabilities."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from idiomscope.corpora.tabular.cells import normalize_value, strip_zero_decimals
from idiomscope.corpora.user_columns import find_user_column
from idiomscope.errors import UserError
from idiomscope.labels import CHANCE, DECISION_THRESHOLD, IDIOMATIC, LITERAL
from idiomscope.models.given import GivenPredictions
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_table

type ValueType = Literal["labels", "probabilities", "percentages"]

LABEL_BY_WORD = {
    **dict.fromkeys((IDIOMATIC, "idiomatically", "idiom", "figurative", "figuratively"), IDIOMATIC),
    **dict.fromkeys((LITERAL, "literally"), LITERAL),
    CHANCE: CHANCE,
}
_POSITIVE_CODES = ("1", "true", "yes")
_NEGATIVE_CODES = ("0", "false", "no")
# YAML parses an unquoted `yes` or `no` as a boolean, so `labels` cannot tell these apart.
_WORD_BY_BOOLEAN = {"true": "yes", "false": "no"}
# Quotes, brackets and Markdown around an answer, and punctuation after it. `.5` keeps its point.
_DECORATION_PATTERN = re.compile(r"""^[\s"'“‘„«`*_(\[]+|[\s"'”“’»`*_)\].!。]+$""")
_NUMBER_PATTERN = re.compile(r"([-+]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]?\d+)?) ?(%?)")
_PERCENT_SCALE = 100
# Up to this fraction of numbers outside the range are taken for failures, such as -1.
_MAX_OUT_OF_RANGE_FRACTION = 0.1
_MAX_LISTED_ANSWERS = 4
_MAX_ANSWER_LENGTH = 60


class Prediction(NamedTuple):
    """What one answer means. Both fields are None if it is neither a label nor a probability."""

    label: str | None = None
    p_idiomatic: float | None = None


@dataclass(frozen=True)
class ParsedAnswers:
    """A parsed column.

    Attributes:
        answers: The cell of each use, by occurrence ID. An empty cell is "".
        prediction_by_answer: The meaning of each distinct cell.
        value_type: How the column was read.
        label_codes: The label of each normalized answer that is not in `LABEL_BY_WORD`.
    """

    answers: list[str]
    prediction_by_answer: dict[str, Prediction]
    value_type: ValueType
    label_codes: dict[str, str]

    @property
    def predictions(self) -> list[Prediction]:
        """The prediction for each use, by occurrence ID."""
        return [self.prediction_by_answer[answer] for answer in self.answers]

    def count_undecided_answers(self) -> Counter[str]:
        """Return the count of each answer that gives no label, truncated if it is long."""
        return Counter(
            _truncate_answer(answer)
            for answer in self.answers
            if not self.prediction_by_answer[answer].label
        )


class AnswerFormatError(ValueError):
    """A column is ambiguous. The message is the predicate of a sentence about it, with a remedy."""


class _Number(NamedTuple):
    value: float
    has_percent_sign: bool


def load_answers(model: GivenPredictions, corpus: CorpusFiles) -> ParsedAnswers:
    """Read and parse the model's column. Raise `UserError` if it is missing or ambiguous."""
    stored_names = corpus.metadata["columns"]
    stored_name = find_user_column(stored_names, model.column)
    if stored_name is None:
        raise UserError(
            f"Corpus `{corpus.name}` has no column `{model.column}` for `kind: given` (its own"
            f" columns are: {', '.join(stored_names) or 'none'}). Set the model's `column` to one"
            f" of them, or add `columns: {{{model.column}: HEADER}}` to the corpus or its `join`."
        )
    cells = read_table(corpus.columns, [stored_name])[stored_name].to_pylist()
    answers = ["" if cell is None else strip_zero_decimals(str(cell)) for cell in cells]
    try:
        return parse_answers(answers, model, corpus.metadata["label_mapping"])
    except AnswerFormatError as error:
        raise UserError(f"The column `{model.column}` of corpus `{corpus.name}` {error}.") from None


def parse_answers(
    answers: list[str], model: GivenPredictions, corpus_labels: Mapping[str, str]
) -> ParsedAnswers:
    """Return the meaning of a column's cells.

    Args:
        answers: The cells. Together they determine whether numbers are codes or probabilities.
        model: The settings that say what codes and numbers mean.
        corpus_labels: The corpus's `labels`, which apply unless `model.has_explicit_polarity`.

    Raises:
        AnswerFormatError: No answer is valid, or the polarity or the scale is ambiguous.
    """
    text_by_answer = {answer: _normalize_answer(answer) for answer in set(answers)}
    counts = Counter(text_by_answer[answer] for answer in answers)
    numbers = {text: number for text in counts if (number := _parse_number(text))}
    label_by_text = _build_label_mapping(model, corpus_labels)
    prediction_by_text = {text: Prediction(label_by_text.get(text)) for text in counts}

    value_type: ValueType = "labels"
    if _has_probabilities(counts, numbers, label_by_text, model):
        scale = _infer_scale(counts, numbers, model)
        value_type = "percentages" if scale == _PERCENT_SCALE else "probabilities"
        positive_label = _resolve_positive_label(model, label_by_text)
        for text, number in numbers.items():
            prediction_by_text[text] = _convert_to_prediction(number, scale, positive_label)
    else:
        _validate_codes(counts, label_by_text)
    if not any(prediction.label for prediction in prediction_by_text.values()):
        raise AnswerFormatError(
            f"has no label and no probability, but {_format_answers(counts, counts)}; check the"
            " model's `column`, or give it `labels`, as in `labels: {A: idiomatic, B: literal}`"
        )
    label_codes = {
        text: label
        for text, (label, p_idiomatic) in sorted(prediction_by_text.items())
        if label and p_idiomatic is None and LABEL_BY_WORD.get(text) != label
    }
    predictions = {answer: prediction_by_text[text] for answer, text in text_by_answer.items()}
    return ParsedAnswers(answers, predictions, value_type, label_codes)


def _normalize_answer(answer: str) -> str:
    text = normalize_value(answer).replace("\N{MINUS SIGN}", "-")
    return strip_zero_decimals(_DECORATION_PATTERN.sub("", text))


def _parse_number(text: str) -> _Number | None:
    """Return the number in `text`. A probability has no thousands, so any comma is a decimal."""
    match = _NUMBER_PATTERN.fullmatch(text)
    return _Number(float(match[1].replace(",", ".")), bool(match[2])) if match else None


def _build_label_mapping(
    model: GivenPredictions, corpus_labels: Mapping[str, str]
) -> dict[str, str]:
    """Return the label of each normalized answer that has one."""
    label_by_text = dict(LABEL_BY_WORD)
    if model.positive_label:
        negative_label = LITERAL if model.positive_label == IDIOMATIC else IDIOMATIC
        label_by_text |= dict.fromkeys(_POSITIVE_CODES, model.positive_label)
        label_by_text |= dict.fromkeys(_NEGATIVE_CODES, negative_label)
    for code, label in model.labels.items():
        text = _normalize_answer(code)
        label_by_text |= dict.fromkeys((text, _WORD_BY_BOOLEAN.get(text, text)), label)
    if not model.has_explicit_polarity:
        label_by_text |= {
            _normalize_answer(code): label.lower()
            for code, label in corpus_labels.items()
            if label.lower() in (IDIOMATIC, LITERAL, CHANCE)
        }
    label_by_text.pop("", None)  # a code such as `*` must not label the empty cells
    return label_by_text


def _has_probabilities(
    counts: Counter[str],
    numbers: Mapping[str, _Number],
    label_by_text: Mapping[str, str],
    model: GivenPredictions,
) -> bool:
    """Return whether the numbers are values on a scale, and not codes or stray answers."""
    if model.percent:
        return True
    if any(_parse_number(_normalize_answer(code)) for code in model.labels):
        return False
    word_count = sum(counts[text] for text in label_by_text if text not in numbers)
    if _sum_counts(counts, numbers) <= word_count:
        return False
    if any(number.has_percent_sign or 0 < number.value < 1 for number in numbers.values()):
        return True
    codes = {*label_by_text, "0", "1"}
    other_count = _sum_counts(counts, numbers.keys() - codes)
    return other_count > _MAX_OUT_OF_RANGE_FRACTION * _sum_counts(counts, numbers)


def _infer_scale(
    counts: Counter[str], numbers: Mapping[str, _Number], model: GivenPredictions
) -> int:
    """Return the value that means certainty in a number without a percent sign: 1 or 100."""
    values = {text: number.value for text, number in numbers.items() if not number.has_percent_sign}
    max_outlier_count = _MAX_OUT_OF_RANGE_FRACTION * _sum_counts(counts, numbers)

    def list_outliers(scale: int) -> list[str]:
        return [text for text, value in values.items() if not 0 <= value <= scale]

    if not model.percent and _sum_counts(counts, list_outliers(1)) <= max_outlier_count:
        return 1
    # Ratings from 1 to 7 never exceed 50, and 0.9 beside 90 may mean 90% too.
    has_high_value = any(_PERCENT_SCALE / 2 < value <= _PERCENT_SCALE for value in values.values())
    has_fraction = any(0 < value < 1 for value in values.values())
    is_percent = model.percent or (has_high_value and not has_fraction)
    if is_percent and _sum_counts(counts, list_outliers(_PERCENT_SCALE)) <= max_outlier_count:
        return _PERCENT_SCALE
    if model.percent:
        outliers = _format_answers(counts, list_outliers(_PERCENT_SCALE))
        raise AnswerFormatError(
            f"has numbers outside 0 to 100, such as {outliers}; correct them, or remove `percent`"
        )
    raise AnswerFormatError(
        f"has numbers outside 0 to 1, such as {_format_answers(counts, list_outliers(1))}. For"
        " percentages, set the model's `percent: true`; for codes or ratings, give it `labels`, as"
        " in `labels: {1: literal, 2: idiomatic}`; convert logits or log probabilities to"
        " probabilities"
    )


def _resolve_positive_label(model: GivenPredictions, label_by_text: Mapping[str, str]) -> str:
    """Return the label whose probability the column has."""
    if model.positive_label:
        return model.positive_label
    # A model that was trained on such codes gives the probability of class 1, which is literal.
    for code, expected_label in (("1", IDIOMATIC), ("true", IDIOMATIC), ("0", LITERAL)):
        label = label_by_text.get(code, expected_label)
        if label != expected_label:
            raise AnswerFormatError(
                f"has probabilities, which may be those of either label, since `labels` reads"
                f" {code} as {label}; set the model's `positive_label` to idiomatic or literal"
            )
    return IDIOMATIC


def _convert_to_prediction(number: _Number, scale: int, positive_label: str) -> Prediction:
    probability = number.value / (_PERCENT_SCALE if number.has_percent_sign else scale)
    if not 0 <= probability <= 1:
        return Prediction()
    p_idiomatic = probability if positive_label == IDIOMATIC else 1 - probability
    return Prediction(IDIOMATIC if p_idiomatic >= DECISION_THRESHOLD else LITERAL, p_idiomatic)


def _validate_codes(counts: Counter[str], label_by_text: Mapping[str, str]) -> None:
    """Reject binary codes without a meaning, unless they are strays such as a refusal's "No"."""
    binary_codes = counts.keys() & {*_POSITIVE_CODES, *_NEGATIVE_CODES}
    unmapped_codes = binary_codes - label_by_text.keys()
    answered_labels = {label_by_text[text] for text in counts if text in label_by_text}
    has_both_labels = answered_labels >= {IDIOMATIC, LITERAL}
    is_stray = _sum_counts(counts, unmapped_codes) < _sum_counts(counts, label_by_text)
    if unmapped_codes and not (has_both_labels and is_stray):
        raise AnswerFormatError(
            f"has {_format_answers(counts, unmapped_codes)}, which may stand for either label; set"
            " the model's `positive_label` to the one that 1, true or yes means: idiomatic or"
            " literal"
        )


def _sum_counts(counts: Counter[str], texts: Iterable[str]) -> int:
    return sum(counts[text] for text in texts)


def _format_answers(counts: Counter[str], texts: Iterable[str]) -> str:
    """Return the commonest of `texts`, quoted."""
    commonest = sorted(texts, key=lambda text: (-counts[text], text))[:_MAX_LISTED_ANSWERS]
    return ", ".join(repr(_truncate_answer(text)) if text else "empty cells" for text in commonest)


def _truncate_answer(answer: str) -> str:
    return answer if len(answer) <= _MAX_ANSWER_LENGTH else f"{answer[:_MAX_ANSWER_LENGTH]}…"
