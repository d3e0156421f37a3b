"""The kind `prompt`: a causal or chat model that is asked whether a use is idiomatic."""

from collections.abc import Mapping
from string import Formatter
from typing import Annotated, Literal, NamedTuple, Self, TypedDict

from pydantic import Field, JsonValue, NonNegativeInt, StringConstraints, model_validator

from idiomscope.corpora.format import Corpus
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.models.inference import NeuralModel
from idiomscope.models.kind import require_labeled_corpora
from idiomscope.settings import ConfigError, NameList, Seed, Settings, StringList
from idiomscope.storage.metadata.models import ScorerMetadata

ANSWER_LABELS = (IDIOMATIC, LITERAL)
# For each of `ANSWER_LABELS`, the column with its answer's surprisal in each `PromptVariant`.
SURPRISAL_COLUMNS = ("idiomatic_surprisals", "literal_surprisals")
USE_FIELDS = ("sentence", "expression", "words")
ORDER_FIELDS = ("first", "second")
# The use comes first and the answers last, so that a use's prompts share all but their ends.
_DEFAULT_TEMPLATES = [
    "Sentence: {sentence}\nExpression: {expression}\n" + question
    for question in (
        "Is the meaning of the expression in this sentence {first} or {second}?",
        "How is the expression used here? Reply with one word: {first} or {second}.",
        "Classify this use of the expression as {first} or {second}.",
    )
]

AnswerText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class PromptVariant(NamedTuple):
    """One template with one order of the answers.

    Attributes:
        template_index: The index into `Prompt.templates`.
        first_label: The label whose answer is `{first}`, or None if the template names no answers.
    """

    template_index: int
    first_label: str | None


class PromptTrainingMetadata(TypedDict):
    """The metadata of the `train` step, which draws the shots."""

    candidates: dict[str, int]  # the number of expressions that can give a shot, by label


class PromptScorerMetadata(ScorerMetadata, total=False):
    """What a prompted model's scorer reports."""

    prompts: str  # a JSON list with the text of each `PromptVariant`, with fields for the use
    prompt_format: str  # `chat` or `plain`


class Answers(Settings):
    """The answer that stands for each label."""

    idiomatic: AnswerText
    literal: AnswerText


class Prompt(NeuralModel):
    """A causal or chat model that is asked whether each use is idiomatic."""

    scopes = ("labels",)
    score_names = ("p_idiomatic",)
    prediction_array_columns = SURPRISAL_COLUMNS
    is_causal = True
    has_long_prefixes = True
    trains_on_occurrences = True
    trains_with_checkpoint = False

    kind: Literal["prompt"] = "prompt"
    templates: Annotated[StringList, Field(min_length=1)] = _DEFAULT_TEMPLATES
    """The questions, whose results are averaged. Their fields are {sentence}, {expression}, {words}
    (as in the sentence), and {first} and {second}, which take the answers in both orders."""
    answers: Answers = Answers(idiomatic="figurative", literal="literal")
    """The answers whose probabilities are compared."""
    answer_prefix: str = "The use is"
    """The start of the model's reply, which a space and the answer follow."""
    system_prompt: str | None = None
    """An instruction before all questions. The default is that of the chat template, if any."""
    chat_template: bool = True
    """Whether to use the checkpoint's chat template, if it has one. Otherwise prompts are plain."""
    shots: NonNegativeInt = 0
    """The number of labelled examples before each question. All are of other expressions."""
    train: NameList = []
    """The labelled corpora to draw `shots` from. The default is the one that the model scores."""
    seed: Seed = 0
    """The random seed of the shots."""
    bos_token: str | None = None
    """The token that precedes a plain prompt. The default is the document separator."""

    @model_validator(mode="after")
    def _validate_prompts(self) -> Self:
        for index, template in enumerate(self.templates):
            _validate_template(template, f"templates.{index}")
            if template in self.templates[:index]:
                raise ConfigError(f"templates.{index}", "repeats an earlier template; remove it")
        if self.answers.idiomatic == self.answers.literal:
            raise ConfigError("answers", f"has `{self.answers.literal}` twice; change one")
        return self

    def get_answer(self, label: str) -> str:
        """Return the answer for one of `ANSWER_LABELS`."""
        return self.answers.idiomatic if label == IDIOMATIC else self.answers.literal

    def list_variants(self) -> list[PromptVariant]:
        """Return the prompts that each use gets, in the order of `SURPRISAL_COLUMNS`' arrays."""
        return [
            PromptVariant(index, first_label)
            for index, template in enumerate(self.templates)
            for first_label in (ANSWER_LABELS if "first" in _list_fields(template) else [None])
        ]

    def get_bos_token(self) -> str | None:
        return self.bos_token

    def trained_on(self) -> list[str]:
        return self.train if self.shots else []

    def get_training_params(self) -> dict[str, JsonValue]:
        return self.dump(include={"kind", "checkpoint", "shots", "train", "seed"})

    def estimate_scoring_cost(self) -> int:
        # With shots, the templates no longer share the use's sentence.
        return len(self.templates) * (2 if self.shots else 1)

    def resolve_defaults(self, corpora: Mapping[str, Corpus]) -> Self:
        """Return these settings with `train` set to the only scored corpus that has labels."""
        if self.train or not self.shots:
            return self
        names = [name for name, corpus in corpora.items() if corpus.may_have_labels]
        return self.model_copy(update={"train": names}) if len(names) == 1 else self

    def validate_config(self, corpora: Mapping[str, Corpus]) -> None:
        require_labeled_corpora(self.trained_on(), corpora)

    def get_incompatibility(self, corpus: Corpus) -> str | None:
        if self.shots and not self.train:
            return "its `shots` need a source (set its `train` to the name of a labelled corpus)"
        return None


def _list_fields(template: str) -> list[str]:
    """Return the text between each pair of braces. Raise `ValueError` if a brace is unpaired."""
    return [
        name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
        for _, name, spec, conversion in Formatter().parse(template)
        if name is not None
    ]


def _validate_template(template: str, key: str) -> None:
    try:
        fields = _list_fields(template)
    except ValueError:
        raise ConfigError(key, "has an unpaired brace; write a literal brace twice") from None
    valid_fields = (*USE_FIELDS, *ORDER_FIELDS)
    for name in fields:
        if name not in valid_fields:
            listed_fields = ", ".join(f"{{{field}}}" for field in valid_fields)
            raise ConfigError(
                key,
                f"has the unknown field {{{name}}}; use {listed_fields}, and write a literal brace"
                " twice",
            )
    if "sentence" not in fields:
        raise ConfigError(key, "has no {sentence}; add it, in single braces")
    if ("first" in fields) != ("second" in fields):
        raise ConfigError(key, "has only one of {first} and {second}; use both or neither")
