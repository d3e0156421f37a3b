"""Tiny chat checkpoints, corpora and reference scores for the tests of `kind: prompt`."""

import math
from functools import cache

import pandas as pd
import torch
import transformers

from idiomscope.corpora.uses import Use
from idiomscope.models.prompt import Prompt
from tests.support.checkpoints import copy_checkpoint, update_json
from tests.support.workflow import LoadedCorpus

CHAT_TEMPLATE = (
    "{% for message in messages %}{{ bos_token }}{{ message.role }}\n"
    "{{ message.content | trim }}</s>\n{% endfor %}"
    "{% if add_generation_prompt %}{{ bos_token }}assistant\n{% endif %}"
)
TEMPLATES = ["{sentence}\nIs {expression} {first} or {second}?", "{sentence}\n{first}, {second}?"]
EXPRESSIONS = ["hit the roof", "pull the plug", "break the ice", "open a door", "carry water"]


def make_chat_checkpoint(checkpoint, output_dir, chat_template=CHAT_TEMPLATE, max_length=400):
    """Return a copy of a tiny checkpoint that has no learned position embeddings."""
    copy_checkpoint(checkpoint, output_dir)
    update_json(output_dir / "config.json", max_position_embeddings=max_length)
    update_json(output_dir / "tokenizer_config.json", chat_template=chat_template)
    return str(output_dir)


def make_settings(checkpoint="none", **settings):
    defaults = {"checkpoint": checkpoint, "templates": TEMPLATES, "answer_prefix": "Answer:"}
    return Prompt.model_validate(defaults | settings)


def make_use(text, expression="hit the roof"):
    return Use("", 0, text, expression=expression, targets=((0, 2),))


def generate_labeled_rows():
    """Return two uses of each of `EXPRESSIONS` and label."""
    endings = {"idiomatic": ["at work", "in anger"], "literal": ["at home", "with a stick"]}
    rows = [
        (f"They [[{expression}]] {ending}.", expression, label)
        for expression in EXPRESSIONS
        for label, label_endings in endings.items()
        for ending in label_endings
    ]
    return pd.DataFrame(rows, columns=["sentence", "expression", "label"])


def load_rows(directory, rows):
    """Return the files of a corpus that has `rows`."""
    directory.mkdir(exist_ok=True)
    rows.to_csv(directory / "uses.csv", index=False)
    return LoadedCorpus(directory / "uses.csv").files


@cache
def load_reference(checkpoint):
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(checkpoint)
    return tokenizer, transformers.AutoModelForCausalLM.from_pretrained(checkpoint).eval()


@torch.no_grad()
def compute_reference_surprisal(checkpoint, context, continuation):
    """Return -log2 P(continuation | context), from one unbatched forward pass."""
    tokenizer, model = load_reference(checkpoint)
    context_ids = tokenizer.encode(context, add_special_tokens=False)
    token_ids = tokenizer.encode(context + continuation, add_special_tokens=False)
    assert token_ids[: len(context_ids)] == context_ids
    log_probabilities = model(torch.tensor([token_ids])).logits[0].log_softmax(1)
    positions = range(len(context_ids), len(token_ids))
    total = sum(log_probabilities[position - 1, token_ids[position]] for position in positions)
    return -float(total) / math.log(2)


def format_reference_chat(checkpoint, *contents):
    """Return transformers' prompt for alternating user and assistant messages."""
    tokenizer, _ = load_reference(checkpoint)
    messages = [
        {"role": "assistant" if index % 2 else "user", "content": content}
        for index, content in enumerate(contents)
    ]
    return tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
