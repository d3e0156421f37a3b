"""The table of architectures that get special treatment. It does not import torch.

An architecture that is not listed runs on the padded backend, which takes any transformers model.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Backend(Enum):
    """The implementations of the forward pass, in backends/."""

    BERT = auto()
    # Only for models whose tokens interact through standard attention alone, and whose logits are
    # the output layer's unchanged. A convolution, an attention bias or a logit cap would give wrong
    # scores without an error, so every architecture on this backend needs a test.
    PACKED = auto()
    PADDED = auto()


class MlpLayout(Enum):
    """The structures of feed-forward layer whose activation backends/fused_linear.py can fuse."""

    GPT2 = auto()
    GPT_NEOX = auto()
    LLAMA = auto()
    MODERNBERT = auto()


@dataclass(frozen=True)
class Architecture:
    """One row of the table.

    Attributes:
        model_type: The value of `model_type` in config.json.
        model_class: The name of the transformers class that `backend` supports.
        backend: The forward pass for `model_class`.
        mlp_class: The name of the transformers class of the feed-forward layer.
        mlp_layout: The structure of `mlp_class`.
        has_position_offset: Position IDs start at `pad_token_id + 1`, so 514 position embeddings
            hold 512 tokens. This also applies to every model type that contains `model_type`.
    """

    model_type: str
    model_class: str | None = None
    backend: Backend = Backend.PADDED
    mlp_class: str | None = None
    mlp_layout: MlpLayout | None = None
    has_position_offset: bool = False


ARCHITECTURES = (
    Architecture("bert", "BertForMaskedLM", Backend.BERT),
    Architecture("camembert", "CamembertForMaskedLM", Backend.BERT, has_position_offset=True),
    Architecture("roberta", "RobertaForMaskedLM", Backend.BERT, has_position_offset=True),
    Architecture("xlm-roberta", "XLMRobertaForMaskedLM", Backend.BERT, has_position_offset=True),
    Architecture("gpt2", "GPT2LMHeadModel", Backend.PACKED, "GPT2MLP", MlpLayout.GPT2),
    Architecture(
        "gpt_neox", "GPTNeoXForCausalLM", Backend.PACKED, "GPTNeoXMLP", MlpLayout.GPT_NEOX
    ),
    Architecture("llama", "LlamaForCausalLM", Backend.PACKED, "LlamaMLP", MlpLayout.LLAMA),
    Architecture("mistral", "MistralForCausalLM", Backend.PACKED, "MistralMLP", MlpLayout.LLAMA),
    Architecture("olmo2", "Olmo2ForCausalLM", Backend.PACKED, "Olmo2MLP", MlpLayout.LLAMA),
    Architecture("qwen2", "Qwen2ForCausalLM", Backend.PACKED, "Qwen2MLP", MlpLayout.LLAMA),
    Architecture("qwen3", "Qwen3ForCausalLM", Backend.PACKED, "Qwen3MLP", MlpLayout.LLAMA),
    Architecture(
        "modernbert", "ModernBertForMaskedLM", Backend.PACKED, "ModernBertMLP", MlpLayout.MODERNBERT
    ),
    Architecture("data2vec", has_position_offset=True),
    Architecture("ibert", has_position_offset=True),
    Architecture("longformer", has_position_offset=True),
    Architecture("luke", has_position_offset=True),
    Architecture("mpnet", has_position_offset=True),
    Architecture("xmod", has_position_offset=True),
)


def get_backend(model_class: type) -> Backend:
    """Return the fastest backend that supports `model_class`."""
    name = _get_transformers_class_name(model_class)
    backends = (row.backend for row in ARCHITECTURES if name and row.model_class == name)
    return next(backends, Backend.PADDED)


def get_mlp_layout(module_class: type) -> MlpLayout | None:
    """Return the layout of `module_class`, or None if it is not a listed feed-forward layer."""
    name = _get_transformers_class_name(module_class)
    layouts = (row.mlp_layout for row in ARCHITECTURES if name and row.mlp_class == name)
    return next(layouts, None)


def has_position_offset(model_type: str) -> bool:
    """Return whether position IDs start at `pad_token_id + 1`, as in RoBERTa."""
    return any(row.has_position_offset and row.model_type in model_type for row in ARCHITECTURES)


def _get_transformers_class_name(module_class: type) -> str | None:
    """Return None for a checkpoint's own class, which may reuse a name for other code."""
    if module_class.__module__.startswith("transformers.models."):
        return module_class.__name__
    return None
