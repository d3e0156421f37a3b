"""Building a use's prompts, and tokenizing each answer as the continuation of its prompt."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from tokenizers import AddedToken

from idiomscope.models.inference.batching import compute_shared_prefix_lengths
from idiomscope.models.inference.checkpoint_config import CheckpointConfig
from idiomscope.models.inference.requests import TokenIds
from idiomscope.models.inference.tokenizer import Tokenizer
from idiomscope.models.prompt import ANSWER_LABELS, Prompt, PromptVariant
from idiomscope.models.prompt.rendering import Fields, render_layout, select_chat_template
from idiomscope.models.prompt.shots import Question, Shot


class EncodedPrompt(NamedTuple):
    """One prompt, followed by each answer.

    Attributes:
        sequences: For each of `ANSWER_LABELS`, the tokens of the prompt and then of the answer.
        answer_start: The index of the first token that is scored, in every sequence.
    """

    sequences: list[TokenIds]
    answer_start: int

    @property
    def input_length(self) -> int:
        """The length of the longest input. An answer's last token is only predicted."""
        return max(map(len, self.sequences)) - 1


class PromptEncoder:
    """Turns questions into tokens, of which only the fixed text's can be control tokens.

    The tokenizer reads a control token's name as ordinary text. So in the fixed text, each name is
    replaced with a random alias that is added to the tokenizer. Tokenizing the fixed text and the
    values separately would change the tokens at their boundaries.

    Args:
        model: The model's settings.
        checkpoint: Its checkpoint.
        tokenizer: Its tokenizer, which is modified.
    """

    def __init__(self, model: Prompt, checkpoint: CheckpointConfig, tokenizer: Tokenizer) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.variants = model.list_variants()
        self.is_chat = bool(select_chat_template(checkpoint, model))
        self.layouts = [render_layout(template, checkpoint, model) for template in model.templates]
        fixed_text = "".join(text for layout in self.layouts for text in layout.texts)
        self._token_ids_by_alias_id: dict[int, int] = {}
        aliases = self._add_aliases(fixed_text, checkpoint.read_chat_template())
        self._aliased_layouts = [
            replace(layout, texts=[_replace_names(text, aliases) for text in layout.texts])
            for layout in self.layouts
        ]

    def _add_aliases(self, fixed_text: str, chat_template: str) -> dict[str, str]:
        """Add an alias for each control token in `fixed_text`, and return them by token name."""
        backend = self.tokenizer.backend
        nonce = uuid.uuid4().hex
        aliases = {}
        for token_id, token in backend.get_added_tokens_decoder().items():
            name = token.content
            if not token.special:
                # Some checkpoints do not flag the markup of their chat template, such as <think>.
                if name.isspace() or name not in chat_template:
                    continue
                backend.add_special_tokens([AddedToken(name, special=True)])
            if name in fixed_text:
                aliases[name] = f"<{nonce}{token_id}>"
                options = {key: getattr(token, key) for key in ("lstrip", "rstrip", "normalized")}
                backend.add_tokens([AddedToken(aliases[name], **options)])
                self._token_ids_by_alias_id[backend.token_to_id(aliases[name])] = token_id
        return aliases

    def format_prompts(self, question: Question, shots: Sequence[Shot]) -> list[str]:
        """Return the text of each variant, up to the answer and the space before it."""
        return [
            self.layouts[variant.template_index]
            .fill(self._list_fields(variant, question, shots))
            .rstrip(" ")
            for variant in self.variants
        ]

    def encode_prompts(self, question: Question, shots: Sequence[Shot]) -> list[EncodedPrompt]:
        """Return the tokens of each variant."""
        prompts = [
            self._aliased_layouts[variant.template_index].fill(
                self._list_fields(variant, question, shots)
            )
            for variant in self.variants
        ]
        answers = [self.model.get_answer(label) for label in ANSWER_LABELS]
        texts = [prompt + answer for prompt in prompts for answer in answers]
        all_encodings = iter(self.tokenizer.encode(texts))
        # A chat template writes the start token itself.
        prefix_ids = self.tokenizer.prefix_ids[: 0 if self.is_chat else None]
        encoded_prompts = []
        for prompt in prompts:
            encodings = [next(all_encodings) for _ in answers]
            # A token that spans the boundary is scored, so that all answers have the same context.
            boundary = len(prompt.rstrip(" "))
            context_length = min(
                compute_shared_prefix_lengths([encoding.ids for encoding in encodings])[1],
                *(
                    encoding.find_overlapping_tokens((boundary, len(encoding.text))).start
                    for encoding in encodings
                ),
            )
            sequences = [
                np.concatenate([prefix_ids, self._resolve_aliases(encoding.ids)])
                for encoding in encodings
            ]
            encoded_prompts.append(EncodedPrompt(sequences, len(prefix_ids) + int(context_length)))
        return encoded_prompts

    def _resolve_aliases(self, token_ids: TokenIds) -> TokenIds:
        resolved_ids = token_ids.copy()
        for alias_id, token_id in self._token_ids_by_alias_id.items():
            resolved_ids[token_ids == alias_id] = token_id
        return resolved_ids

    def _list_fields(
        self, variant: PromptVariant, question: Question, shots: Sequence[Shot]
    ) -> list[Fields]:
        """Return the fields of each shot and of the question.

        A shot has its own order of the answers, so both orders of a template share all shots.
        """
        shot_fields = [
            self._get_fields(shot.question, shot.first_label)
            | {"answer": self.model.get_answer(shot.label)}
            for shot in shots
        ]
        return [*shot_fields, self._get_fields(question, variant.first_label)]

    def _get_fields(self, question: Question, first_label: str | None) -> dict[str, str]:
        labels = ANSWER_LABELS if first_label == ANSWER_LABELS[0] else reversed(ANSWER_LABELS)
        first_answer, second_answer = map(self.model.get_answer, labels)
        texts = [question.sentence]
        if self.model.context:
            texts = [question.before, question.sentence, question.after]
        return {
            "sentence": " ".join(filter(None, texts)),
            "expression": question.expression,
            "words": question.words,
            "first": first_answer,
            "second": second_answer,
        }


def _replace_names(text: str, aliases: dict[str, str]) -> str:
    """Return `text` with each key of `aliases` replaced, the longest first."""
    if not aliases:
        return text
    pattern = "|".join(map(re.escape, sorted(aliases, key=len, reverse=True)))
    return re.sub(pattern, lambda match: aliases[match[0]], text)
