"""Loading a checkpoint onto its device, and turning failures into messages for the user."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from idiomscope.errors import UserError
from idiomscope.models.inference import NeuralModel, devices
from idiomscope.models.inference.adapters import Adapters, merge_adapters
from idiomscope.models.inference.backends.padded import PaddedBackend
from idiomscope.models.inference.checkpoint_config import make_load_error
from idiomscope.models.inference.checkpoints import count_parameters
from idiomscope.models.inference.engine import is_out_of_memory
from idiomscope.models.inference.runner import ModelRunner, load_pretrained_model


def load_checkpoint_model(
    directory: Path, model: NeuralModel, precision: str, device: torch.device, **options: Any
) -> Any:
    """Return the transformers model. Pickles and remote code load only if `model` allows.

    `options` are passed to `from_pretrained`.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        pretrained_model, missing_keys = load_pretrained_model(
            directory,
            precision,
            causal=model.is_causal,
            device_map=device,  # copies each tensor there, so the host never holds the whole model
            use_safetensors=None if model.allow_pickle else True,
            trust_remote_code=model.trust_remote_code,
            **options,
        )
    except Exception as error:  # safetensors has its own exception class
        if isinstance(error, RuntimeError) and is_out_of_memory(error):
            raise _make_memory_error(directory, model, precision, device) from None
        raise make_load_error(model, error) from None
    if missing_keys:
        raise UserError(
            f"Checkpoint `{model.checkpoint}` lacks {len(missing_keys)} weights of a "
            f"{model.lm_type} language model, such as {missing_keys[0]}, which would be "
            "initialized randomly. Use a checkpoint that includes its output layer."
        )
    return pretrained_model


def load_model_runner(
    directory: Path,
    model: NeuralModel,
    precision: str,
    device: torch.device,
    token_classes: NDArray[np.float32] | None,
    adapters: Adapters | None = None,
) -> ModelRunner:
    """Return a runner for the checkpoint, with any `adapters` merged into its weights."""
    pretrained_model = load_checkpoint_model(directory, model, precision, device)
    try:
        merge_adapters(pretrained_model, adapters or {})
        runner = ModelRunner(
            pretrained_model,
            causal=model.is_causal,
            token_classes=token_classes,
            has_long_prefixes=model.has_long_prefixes,
        )
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise _make_memory_error(directory, model, precision, device) from None
    if isinstance(runner.backend, PaddedBackend) and runner.backend.attends_to_future:
        raise UserError(
            f"Checkpoint `{model.checkpoint}` is not a causal model: its predictions depend on "
            "later tokens. Set `kind: masked`."
        )
    return runner


def _make_memory_error(
    directory: Path, model: NeuralModel, precision: str, device: torch.device
) -> UserError:
    gigabytes = count_parameters(directory, model) * (4 if precision == "fp32" else 2) / 1e9
    hints = []
    if precision == "fp32" and devices.has_bf16(device.type, device.index or 0):
        hints.append("set `precision: bf16`")
    if device.type != "cpu":
        hints.append("set `compute.device: cpu`")
    hints.append("use a smaller `checkpoint`")
    return UserError(
        f"Checkpoint `{model.checkpoint}` needs {gigabytes:.1f} GB, more than is free on the "
        f"{devices.describe_device(device)}; {', or '.join(hints)}."
    )
