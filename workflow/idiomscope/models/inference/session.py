"""A validated checkpoint with its tokenizer and engine. The model loads at the first cache miss."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from idiomscope.garbage_collection import pause_gc
from idiomscope.models.inference import NeuralModel
from idiomscope.models.inference.adapters import Adapters, hash_adapters
from idiomscope.models.inference.cache_key import compute_cache_key
from idiomscope.models.inference.checkpoint_config import load_checkpoint_config
from idiomscope.models.inference.checkpoints import resolve_checkpoint_dir
from idiomscope.models.inference.checks import validate_checkpoint
from idiomscope.models.inference.engine import InferenceEngine
from idiomscope.models.inference.tokenizer import Tokenizer
from idiomscope.models.scorer import ScoringContext
from idiomscope.storage.metadata.models import ScorerMetadata

if TYPE_CHECKING:
    from idiomscope.models.inference.runner import ModelRunner


class InferenceSession:
    """Everything that is needed to run one model's checkpoint.

    Args:
        model: The model's settings.
        context: Its files and compute settings. Outputs are cached only if it has both a
            `cache_dir` and a `checkpoint_manifest`.
        build_token_classes: Returns the `token_classes` for `ModelRunner`, if they are needed.
        adapters: Low-rank updates to merge into the checkpoint's weights.
    """

    def __init__(
        self,
        model: NeuralModel,
        context: ScoringContext,
        build_token_classes: Callable[[Tokenizer], NDArray[np.float32]] | None = None,
        adapters: Adapters | None = None,
    ) -> None:
        self.model = model
        self.adapters = adapters
        self.scoring_context = context
        manifest = context.checkpoint_manifest
        directory = resolve_checkpoint_dir(
            model, manifest.metadata["revision"] if manifest else None
        )
        self.checkpoint_config = load_checkpoint_config(directory, model)
        self.tokenizer = Tokenizer(self.checkpoint_config, model)
        validate_checkpoint(self.checkpoint_config, self.tokenizer, model)
        self.token_classes = build_token_classes(self.tokenizer) if build_token_classes else None
        self.precision = _resolve_precision(model.precision, context.compute.device)
        self.device_description = "none (all from the cache)"  # until the model is loaded
        self.cache_dir: Path | None = None
        if context.cache_dir and manifest:
            file_hashes = manifest.metadata["sha256"]
            adapters_hash = hash_adapters(adapters) if adapters else None
            cache_key = compute_cache_key(
                file_hashes, self.precision, self.token_classes, adapters_hash
            )
            self.cache_dir = context.cache_dir / cache_key
        self.engine = InferenceEngine(
            self._load_runner,
            self.checkpoint_config.hidden_size,
            self.cache_dir,
            context.compute.batch_tokens,
            causal=model.is_causal,
        )

    @pause_gc()
    def _load_runner(self) -> ModelRunner:
        import torch

        from idiomscope.models.inference import devices, loading

        context = self.scoring_context
        if context.threads:
            torch.set_num_threads(context.threads)
        is_job = context.checkpoint_manifest is not None
        device = devices.select_device(context.compute.device, self.precision, lock=is_job)
        self.device_description = devices.describe_device(device)
        return loading.load_model_runner(
            self.checkpoint_config.directory,
            self.model,
            self.precision,
            device,
            self.token_classes,
            self.adapters,
        )

    def get_metadata(self) -> ScorerMetadata:
        """Return the work done so far, and the device, precision and cache that it used."""
        metadata: ScorerMetadata = {
            "forward_passes": self.engine.forward_pass_count,
            "answers_from_cache": self.engine.cache_hit_count,
            "device": self.device_description,
            "precision": self.precision,
            "architecture": self.checkpoint_config.model_type,
        }
        if self.cache_dir:
            metadata["cache"] = self.cache_dir.name
        return metadata


def _resolve_precision(precision: str, requested_device: str) -> str:
    """Return `fp32` or `bf16`. Only `auto` imports torch, which a cached run otherwise avoids."""
    if precision != "auto":
        return precision
    from idiomscope.models.inference import devices

    return devices.select_precision(requested_device)
