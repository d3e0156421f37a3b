"""Selecting the labelled examples that precede a question, from other expressions only.

All uses get the same shots, so that their prompts share a prefix. A shot is replaced only for the
uses of its own expression. The selection depends on no other use that is scored.
"""

import random
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple, Self

from idiomscope.corpora.uses import Use
from idiomscope.errors import UserError
from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import have_common_lemma
from idiomscope.models.classifier.uses import extract_fixed_words
from idiomscope.models.prompt import ANSWER_LABELS, Prompt

# Two expressions whose letters have at least this `SequenceMatcher.ratio` may be one.
_MIN_SPELLING_SIMILARITY = 0.8
_CACHE_SIZE = 2**16


class Question(NamedTuple):
    """The texts of one use.

    Attributes:
        sentence: The sentence.
        expression: The citation form.
        words: The part of the sentence from the use's first word to its last.
        before: The preceding sentences.
        after: The following sentences.
    """

    sentence: str
    expression: str
    words: str
    before: str = ""
    after: str = ""

    @classmethod
    def from_use(cls, use: Use) -> Self:
        words = use.text[use.targets[0][0] : use.targets[-1][1]]
        return cls(use.text, use.expression or words, words, use.before or "", use.after or "")


# Stands for any use, in the prompts that a report shows.
PLACEHOLDER_QUESTION = Question("{sentence}", "{expression}", "{words}")


class Candidate(NamedTuple):
    """A labelled use that can serve as a shot."""

    question: Question
    label: str


class Shot(NamedTuple):
    """An answered question. `first_label` is the label whose answer the question names first."""

    question: Question
    label: str
    first_label: str


class ShotSelector:
    """Selects each question's shots.

    Args:
        model: The model's settings.
        candidates: The labelled uses, in order of priority.

    Attributes:
        default_shots: The shots of a use whose expression is not among them.

    Raises:
        UserError: A label has too few candidates.
    """

    def __init__(self, model: Prompt, candidates: Iterable[Candidate]) -> None:
        self.model = model
        self._questions_by_label: dict[str, list[Question]] = {label: [] for label in ANSWER_LABELS}
        for question, label in candidates:
            self._questions_by_label[label].append(question)
        slots = _list_slots(model.shots, model.seed)
        for label, questions in self._questions_by_label.items():
            required_count = sum(slot_label == label for slot_label, _ in slots)
            if len(questions) < required_count:
                raise self._make_shortage_error(label, required_count, len(questions))
        iterators = {label: iter(values) for label, values in self._questions_by_label.items()}
        self.default_shots = [
            Shot(next(iterators[label]), label, first_label) for label, first_label in slots
        ]

    def select_shots(self, question: Question, language: str) -> list[Shot]:
        """Return `default_shots`, with the next candidate for each that may reveal the label."""

        def is_independent(other: Question) -> bool:
            return not (
                _fold_text(other.sentence) == _fold_text(question.sentence)
                or may_be_same_expression(other.expression, question.expression, language)
            )

        shots = list(self.default_shots)
        for label, questions in self._questions_by_label.items():
            indices = [index for index, shot in enumerate(shots) if shot.label == label]
            replacements = filter(is_independent, questions[len(indices) :])
            for index in indices:
                if is_independent(shots[index].question):
                    continue
                if (replacement := next(replacements, None)) is None:
                    available_count = sum(map(is_independent, questions))
                    raise self._make_shortage_error(
                        label, len(indices), available_count, question.expression
                    )
                shots[index] = shots[index]._replace(question=replacement)
        return shots

    def _make_shortage_error(
        self, label: str, required_count: int, available_count: int, expression: str | None = None
    ) -> UserError:
        exception = f" other than `{expression}`" if expression else ""
        return UserError(
            f"`shots: {self.model.shots}` needs {label} uses of {required_count}"
            f" expression{'s' if required_count > 1 else ''}{exception}, but finds"
            f" {available_count} in `{'`, `'.join(self.model.train)}`. Lower `shots`, or set"
            f" `train` to a corpus with more uses that are labelled `{label}`."
        )


def _list_slots(shot_count: int, seed: int) -> Sequence[tuple[str, str]]:
    """Return the label of each shot and the label that it names first, in random order.

    The labels alternate before the shuffle, and so do the orders within each label. Neither an
    answer nor a position is then right more often than the other, except in an odd count.
    """
    rng = random.Random(seed)
    first, second = rng.sample(ANSWER_LABELS, 2)
    cycle = [(first, first), (second, first), (first, second), (second, second)]
    slots = [cycle[index % len(cycle)] for index in range(shot_count)]
    rng.shuffle(slots)
    return slots


@lru_cache(_CACHE_SIZE)
def may_be_same_expression(first: str, second: str, language: str) -> bool:
    """Return whether one citation form has all lemmas of the other, or nearly the same letters.

    Articles and slots are ignored. A false positive only replaces a shot, so the rule is lenient.
    """
    first_words, second_words = (_extract_words(form, language) for form in (first, second))
    for words, other_words in (first_words, second_words), (second_words, first_words):
        if all(
            any(have_common_lemma(word, other, language) for other in other_words) for word in words
        ):
            return True
    first_letters, second_letters = (
        _fold_text("".join(words)) for words in (first_words, second_words)
    )
    return SequenceMatcher(None, first_letters, second_letters).ratio() >= _MIN_SPELLING_SIMILARITY


def _extract_words(citation_form: str, language: str) -> list[str]:
    grammar = load_grammar(language)
    words = extract_fixed_words(citation_form.replace("_", " "), grammar, language)
    return [word for word in words if word not in grammar.articles] or words or [citation_form]


@lru_cache(_CACHE_SIZE)
def _fold_text(text: str) -> str:
    """Return the letters and digits of `text`, without case and diacritics."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
