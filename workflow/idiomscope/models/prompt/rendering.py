"""Rendering a template and its shots as a chat or as plain text, with placeholders for the values.

The chat template never receives a corpus's text, so nothing in a sentence can act as markup.
"""

import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from idiomscope.errors import UserError, summarize_error
from idiomscope.models.inference.checkpoint_config import CheckpointConfig
from idiomscope.models.prompt import ORDER_FIELDS, USE_FIELDS, Prompt

# Some chat templates print today's date. This is the one that Llama 3's prints without a clock.
CHAT_TEMPLATE_DATE = date(2024, 7, 26)
_ANSWER_FIELD = "answer"
_NONCE = uuid.uuid4().hex
_PLACEHOLDER_PATTERN = re.compile(rf"{_NONCE}_(\d+)_([a-z]+)_{_NONCE}")

# The value of each field in one question, and `answer` in a shot.
type Fields = Mapping[str, str]


@dataclass(frozen=True)
class PromptLayout:
    """A rendered prompt up to its answer, as fixed texts that alternate with placeholders.

    Attributes:
        texts: The text before each placeholder, and after the last.
        placeholders: The index of the question and the name of the field. Shots come first.
    """

    texts: list[str]
    placeholders: list[tuple[int, str]]

    def fill(self, questions: Sequence[Fields]) -> str:
        """Return the prompt with the values of `questions`."""
        parts = [self.texts[0]]
        for (index, field), text in zip(self.placeholders, self.texts[1:], strict=True):
            parts += [questions[index][field], text]
        return "".join(parts)


def select_chat_template(checkpoint: CheckpointConfig, model: Prompt) -> str:
    """Return the chat template that `model` uses, which is empty for plain prompts."""
    return checkpoint.read_chat_template() if model.chat_template else ""


def render_layout(template: str, checkpoint: CheckpointConfig, model: Prompt) -> PromptLayout:
    """Return the layout of `model.shots` answered questions, followed by one more question."""
    turns = []
    for index in range(model.shots + 1):
        fields = {name: _make_placeholder(index, name) for name in (*USE_FIELDS, *ORDER_FIELDS)}
        reply = f"{model.answer_prefix.strip()} {_make_placeholder(index, _ANSWER_FIELD)}"
        turns.append((template.format_map(fields).strip(), reply.lstrip()))
    if select_chat_template(checkpoint, model):
        text = _render_chat(turns, checkpoint, model)
    else:
        paragraphs = [model.system_prompt, *map("\n".join, turns)]
        text = "\n\n".join(filter(None, paragraphs))
    # Rendering the reply and cutting it gives the separator and any empty reasoning block that
    # precede a final answer. A generation prompt may omit these, or open a reasoning block.
    text, _, _ = text.partition(_make_placeholder(model.shots, _ANSWER_FIELD))
    parts = _PLACEHOLDER_PATTERN.split(text)
    placeholders = zip(map(int, parts[1::3]), parts[2::3], strict=True)
    return PromptLayout(parts[::3], list(placeholders))


def _make_placeholder(index: int, field: str) -> str:
    return f"{_NONCE}_{index}_{field}_{_NONCE}"


def _render_chat(
    turns: Sequence[tuple[str, str]], checkpoint: CheckpointConfig, model: Prompt
) -> str:
    """Return the text of a conversation. Each turn is a question and its reply."""
    # The public `render_jinja_template` passes only plain data, so it cannot replace the clock.
    from transformers.utils.chat_template_utils import _compile_jinja_template  # slow to import

    messages = [{"role": "system", "content": model.system_prompt}] if model.system_prompt else []
    for question, reply in turns:
        messages += [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]
    special_tokens = {
        key: token["content"] if isinstance(token, dict) else token
        for key, token in checkpoint.tokenizer_config.items()
        if key.endswith("_token") and isinstance(token, str | dict)
    }
    subject = f"Checkpoint `{model.checkpoint}`: its chat template"
    hint = "Set `chat_template: false`"
    if model.system_prompt:
        hint += ", or remove `system_prompt`"
    try:
        text = _compile_jinja_template(checkpoint.read_chat_template()).render(
            messages=messages,
            tools=None,
            documents=None,
            add_generation_prompt=False,
            strftime_now=CHAT_TEMPLATE_DATE.strftime,
            enable_thinking=False,
            **special_tokens,
        )
    except Exception as error:  # a template can raise whatever Python's operators raise
        raise UserError(f"{subject} fails ({summarize_error(error)}). {hint}.") from None
    contents = " ".join(message["content"] for message in messages)
    omits_values = not set(_PLACEHOLDER_PATTERN.findall(contents)).issubset(
        _PLACEHOLDER_PATTERN.findall(text)
    )
    if omits_values or (model.system_prompt or "").strip() not in text:
        raise UserError(f"{subject} omits part of the conversation. {hint}.")
    return str(text)
