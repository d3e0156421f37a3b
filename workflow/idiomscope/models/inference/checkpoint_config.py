"""A checkpoint's configuration files, read as JSON where possible to avoid importing torch."""

import json
import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from idiomscope.errors import UserError, summarize_error
from idiomscope.models.inference import LanguageModelType, NeuralModel
from idiomscope.models.inference.architectures import has_position_offset

# For each size, by its standard name in transformers, the keys that config.json may have for it.
_SIZE_KEY_ALIASES = {
    "hidden_size": ("hidden_size", "n_embd", "d_model", "dim", "emb_dim"),
    "num_hidden_layers": ("num_hidden_layers", "n_layer", "n_layers", "num_layers"),
    "vocab_size": ("vocab_size",),
    "max_position_embeddings": ("max_position_embeddings", "n_positions"),
}
_REQUIRED_SIZES = ("hidden_size", "num_hidden_layers", "vocab_size")
_MASKED_CLASS_SUFFIXES = ("ForMaskedLM", "ForPreTraining", "WithLMHeadModel")
_CAUSAL_CLASS_SUFFIXES = ("ForCausalLM", "LMHeadModel")

type JsonObject = dict[str, Any]


@dataclass(frozen=True)
class CheckpointConfig:
    """What is known about a checkpoint without loading its weights.

    Attributes:
        directory: The directory of its files.
        config: The content of config.json.
        tokenizer_config: The content of tokenizer_config.json and special_tokens_map.json.
        hidden_size: The width of its hidden states.
        num_layers: Its number of transformer layers.
        vocab_size: Its number of token embeddings.
        max_length: The maximum number of input tokens, including special tokens.
    """

    directory: Path
    config: JsonObject
    tokenizer_config: JsonObject
    hidden_size: int
    num_layers: int
    vocab_size: int
    max_length: int

    @property
    def model_type(self) -> str:
        return str(self.config.get("model_type", ""))

    @property
    def declared_lm_type(self) -> LanguageModelType | None:
        """The type of language model that it was saved as, or None if it was saved as neither."""
        class_names = self.config.get("architectures") or ()
        # The masked suffixes come first, because `WithLMHeadModel` ends with `LMHeadModel`.
        if any(name.endswith(_MASKED_CLASS_SUFFIXES) for name in class_names):
            return "masked"
        if any(name.endswith(_CAUSAL_CLASS_SUFFIXES) for name in class_names):
            return "causal"
        return None

    def read_chat_template(self) -> str:
        """Return the text of its default chat template, which is empty if it has none."""
        path = self.directory / "chat_template.jinja"
        if path.exists():
            return path.read_text(encoding="utf-8", errors="replace")
        template = self.tokenizer_config.get("chat_template") or ""
        if isinstance(template, list):  # named templates, such as one for tool use
            templates_by_name = {entry["name"]: entry["template"] for entry in template}
            template = templates_by_name.get("default", template[0]["template"])
        return str(template)


def load_checkpoint_config(directory: Path, model: NeuralModel) -> CheckpointConfig:
    """Read the configuration files in `directory`, and reject what is not a language model."""
    config = _read_json(directory / "config.json", model)
    if not config:
        raise UserError(f"Checkpoint `{model.checkpoint}` has no config.json. Add the file.")
    if config.get("is_encoder_decoder"):
        raise UserError(
            f"Checkpoint `{model.checkpoint}` is an encoder-decoder model. Use a masked language "
            "model, such as RoBERTa, or a causal one, such as GPT-2."
        )
    _reject_quantization(config, model)
    sizes = _read_sizes(config, directory, model)
    tokenizer_config = _read_json(directory / "special_tokens_map.json", model)
    overrides = _read_json(directory / "tokenizer_config.json", model)
    tokenizer_config |= {key: value for key, value in overrides.items() if value}
    return CheckpointConfig(
        directory=directory,
        config=config,
        tokenizer_config=tokenizer_config,
        hidden_size=sizes["hidden_size"],
        num_layers=sizes["num_hidden_layers"],
        vocab_size=sizes["vocab_size"],
        max_length=_compute_max_length(sizes["max_position_embeddings"], config, tokenizer_config),
    )


def _reject_quantization(config: JsonObject, model: NeuralModel) -> None:
    """Raise `UserError` for quantized weights, which the backends would read as plain matrices."""
    for section in (config, config.get("text_config") or {}):
        # MLX writes the second key.
        if quantization := section.get("quantization_config") or section.get("quantization"):
            method = quantization.get("quant_method") if isinstance(quantization, dict) else None
            description = f"quantized with {method}" if method else "quantized"
            raise UserError(
                f"Checkpoint `{model.checkpoint}` is {description}, and only unquantized weights"
                " are supported. Set `checkpoint` to the model that it was derived from."
            )


def _read_sizes(config: JsonObject, directory: Path, model: NeuralModel) -> JsonObject:
    """Return a value for each key of `_SIZE_KEY_ALIASES`. Only an optional one may be None."""
    sizes = {
        name: next((config[key] for key in keys if config.get(key)), None)
        for name, keys in _SIZE_KEY_ALIASES.items()
    }
    # Only transformers knows unusual keys, default values, and a checkpoint's own config class.
    if None in sizes.values() or "auto_map" in config:
        text_config = _load_transformers_config(directory, model).get_text_config()
        sizes = {name: getattr(text_config, name, None) for name in _SIZE_KEY_ALIASES}
    for name in _REQUIRED_SIZES:
        if not isinstance(sizes[name], int):
            raise UserError(
                f"Checkpoint `{model.checkpoint}` is not a language model: its config.json has no "
                f"integer `{name}`. Use another `checkpoint`."
            )
    return sizes


def _compute_max_length(
    max_positions: int | None, config: JsonObject, tokenizer_config: JsonObject
) -> int:
    """Return the smaller of the model's and the tokenizer's limits, ignoring any that is unset."""
    if max_positions and has_position_offset(config.get("model_type", "")):
        max_positions -= config.get("pad_token_id", 1) + 1
    tokenizer_limit = tokenizer_config.get("model_max_length", tokenizer_config.get("max_len"))
    limits = (max_positions, tokenizer_limit, sys.maxsize)
    return int(min(limit for limit in limits if limit and limit > 0))


def _read_json(path: Path, model: NeuralModel) -> JsonObject:
    """Return the file's content, or an empty dictionary if it does not exist."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise make_corrupt_file_error(model, path, error) from None


def _load_transformers_config(directory: Path, model: NeuralModel) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    try:
        return transformers.AutoConfig.from_pretrained(
            directory, trust_remote_code=model.trust_remote_code
        )
    except (OSError, ValueError) as error:
        raise make_load_error(model, error) from None


def make_corrupt_file_error(model: NeuralModel, path: Path, error: Exception) -> UserError:
    """Return the user's message for a checkpoint file that cannot be parsed."""
    return UserError(
        f"Checkpoint `{model.checkpoint}` has a corrupt {path.name} ({summarize_error(error)}). "
        "Restore the file or download it again."
    )


def make_missing_class_error(model: NeuralModel) -> UserError:
    """Return the user's message for an architecture that has no class of `model.lm_type`."""
    return UserError(
        f"Checkpoint `{model.checkpoint}` has a `model_type` for which transformers"
        f" {version('transformers')} has no {model.lm_type} language model class. Use another"
        " `checkpoint`."
    )


def make_load_error(model: NeuralModel, error: Exception) -> UserError:
    """Return the user's message for an error that `from_pretrained` raised."""
    if "trust_remote_code" in str(error):
        return UserError(
            f"Checkpoint `{model.checkpoint}` needs to run its own Python code. If you trust it, "
            "set `trust_remote_code: true`."
        )
    if "does not recognize this architecture" in str(error):
        return UserError(
            f"Checkpoint `{model.checkpoint}` has a `model_type` that transformers"
            f" {version('transformers')} does not know. Upgrade transformers, or use another"
            " `checkpoint`."
        )
    if "Unrecognized configuration class" in str(error):
        return make_missing_class_error(model)
    return UserError(
        f"Checkpoint `{model.checkpoint}` does not load as a {model.lm_type} language model "
        f"({summarize_error(error)}). Check `kind` and the checkpoint's files."
    )
