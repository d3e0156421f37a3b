"""Fine-tuning low-rank adapters (LoRA; Hu et al. 2022) together with a classifier's linear head."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import peft
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor, nn

from idiomscope.errors import UserError
from idiomscope.models.classifier import AdapterSettings
from idiomscope.models.classifier.features import FeatureExtractor, Window
from idiomscope.models.inference import devices
from idiomscope.models.inference.adapters import Adapter, Adapters, QuantizedMatrix
from idiomscope.models.inference.engine import is_out_of_memory
from idiomscope.models.inference.loading import load_checkpoint_model
from idiomscope.models.progress_bar import ProgressBar

_BATCH_SIZE = 16
_BATCHES_PER_LENGTH_GROUP = 8  # examples are sorted by length within this many batches
_LORA_SCALING = 2  # lora_alpha / r
_WARMUP_FRACTION = 0.08
_MAX_GRADIENT_NORM = 1.0
_STANDARDIZATION_SAMPLE_SIZE = 128
_PEFT_ADAPTER_NAME = "default"


class FineTunedModel(NamedTuple):
    """Adapters, and for each task the weights and intercept that apply to their raw features."""

    adapters: Adapters
    weights: NDArray[np.float32]
    intercepts: NDArray[np.float32]
    device: str  # the description of the device that trained them


def fine_tune(
    extractor: FeatureExtractor,
    windows: Sequence[Window],
    targets: NDArray[np.float32],
    epochs: Sequence[NDArray[np.intp]],
) -> FineTunedModel:
    """Train adapters and a linear head in fp32, on the device that `compute.device` selects.

    Args:
        extractor: Provides the checkpoint, the layer and the settings.
        windows: The input of each example.
        targets: For each example and task, 0 or 1, or NaN if it does not train that task.
        epochs: For each epoch, the indices of its examples.
    """
    model = extractor.model
    assert model.adapters
    rng = np.random.default_rng(model.seed)
    batches = [batch for epoch in epochs for batch in _make_batches(epoch, windows, rng)]
    encoder = AdaptedEncoder(extractor, model.adapters)
    try:
        with torch.no_grad():
            sample_indices = rng.permutation(epochs[0])[:_STANDARDIZATION_SAMPLE_SIZE]
            sample_batches = _make_batches(sample_indices, windows, rng)
            sample = torch.cat([encoder([windows[i] for i in batch]) for batch in sample_batches])
        head = _StandardizedHead(sample, task_count=targets.shape[1])
        _run_training_loop(encoder, head, windows, targets, batches, model.adapters.learning_rate)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise UserError(
            f"Out of memory on {encoder.device} while fine-tuning `{model.checkpoint}`. Lower"
            " `window` or `adapters.layers`, or set `compute.device: cpu`."
        ) from None
    device = devices.describe_device(encoder.device)
    return FineTunedModel(encoder.export_adapters(), *head.export_parameters(), device)


def _make_batches(
    indices: NDArray[np.intp], windows: Sequence[Window], rng: np.random.Generator
) -> list[NDArray[np.intp]]:
    """Return `indices` in shuffled batches of similar lengths, which need little padding."""
    batch_count = math.ceil(len(indices) / _BATCH_SIZE)
    shuffled = rng.permutation(indices)
    lengths = np.array([len(windows[index].input_ids) for index in shuffled])
    length_groups = np.arange(len(shuffled)) // (_BATCH_SIZE * _BATCHES_PER_LENGTH_GROUP)
    batches = np.array_split(shuffled[np.lexsort((lengths, length_groups))], batch_count)
    return [batches[index] for index in rng.permutation(batch_count)]


class AdaptedEncoder:
    """The checkpoint's layers up to the extractor's, with trainable adapters on the last ones."""

    def __init__(self, extractor: FeatureExtractor, settings: AdapterSettings) -> None:
        model = extractor.model
        context = extractor.session.scoring_context
        checkpoint = extractor.session.checkpoint_config
        if context.threads:
            torch.set_num_threads(context.threads)
        is_job = context.checkpoint_manifest is not None
        # The session's precision selects the device that it will lock for the held-out uses.
        precision = extractor.session.precision
        self.device = devices.select_device(context.compute.device, precision, lock=is_job)
        # The backward pass of CUDA's fused attention is not deterministic. The model stays in
        # evaluation mode, so it has no dropout.
        self.model = load_checkpoint_model(
            checkpoint.directory, model, "fp32", self.device, attn_implementation="eager"
        )
        layers = _find_layers(self.model.base_model, checkpoint.num_layers, model.checkpoint)
        del layers[extractor.layer_index :]
        adapted_modules = set(layers[-settings.layers :].modules())
        self.module_names = [
            name
            for name, module in self.model.named_modules()
            if module in adapted_modules and isinstance(module, nn.Linear)
        ]
        config = peft.LoraConfig(
            r=settings.rank,
            lora_alpha=_LORA_SCALING * settings.rank,
            target_modules=self.module_names,
        )
        torch.manual_seed(model.seed)
        peft.inject_adapter_in_model(config, self.model, _PEFT_ADAPTER_NAME)
        # A final norm, such as ModernBERT's, applies only to the checkpoint's own last layer.
        is_full_depth = extractor.layer_index == checkpoint.num_layers
        self.output_module = self.model.base_model if is_full_depth else layers[-1]

    def __call__(self, windows: Sequence[Window]) -> Tensor:
        """Return the features that `FeatureExtractor` gives once the adapters are merged."""
        lengths = np.array([len(window.input_ids) for window in windows])
        attention_mask = np.arange(lengths.max()) < lengths[:, None]
        input_ids = np.zeros(attention_mask.shape, np.int64)
        input_ids[attention_mask] = np.concatenate([window.input_ids for window in windows])
        pooling = np.zeros((len(windows), len(windows[0].pools), lengths.max()), np.float32)
        for row, window in enumerate(windows):
            for pool_index, (_, positions) in enumerate(window.pools):
                pooling[row, pool_index, list(positions)] = 1 / max(len(positions), 1)
        outputs: list[Any] = []
        with self.output_module.register_forward_hook(lambda _, __, output: outputs.append(output)):
            self.model.base_model(
                input_ids=torch.as_tensor(input_ids, device=self.device),
                attention_mask=torch.as_tensor(attention_mask, device=self.device).long(),
            )
        (output,) = outputs
        hidden_states: Tensor = output if isinstance(output, Tensor) else output[0]
        return (torch.as_tensor(pooling, device=self.device) @ hidden_states).flatten(1)

    def list_trainable_parameters(self) -> list[nn.Parameter]:
        return [parameter for parameter in self.model.parameters() if parameter.requires_grad]

    def export_adapters(self) -> Adapters:
        adapters = {}
        for name in self.module_names:
            module = self.model.get_submodule(name)
            down = module.lora_A[_PEFT_ADAPTER_NAME].weight
            up = module.lora_B[_PEFT_ADAPTER_NAME].weight.T * module.scaling[_PEFT_ADAPTER_NAME]
            adapters[name] = Adapter(
                down=QuantizedMatrix.quantize(down.numpy(force=True)),
                up=QuantizedMatrix.quantize(up.numpy(force=True)),
            )
        return adapters


def _find_layers(base_model: nn.Module, layer_count: int, checkpoint: str) -> nn.ModuleList:
    """Return the list of transformer layers, whose name depends on the architecture."""
    candidates = [
        module
        for module in base_model.modules()
        if isinstance(module, nn.ModuleList) and len(module) == layer_count
    ]
    if len(candidates) != 1:
        raise UserError(
            f"Checkpoint `{checkpoint}` does not have one list of {layer_count} separate layers, so"
            " it cannot be fine-tuned. Remove `adapters`, or use a checkpoint such as RoBERTa."
        )
    return candidates[0]


class _StandardizedHead(nn.Module):
    """A linear layer on features that are standardized by the statistics of `sample`."""

    def __init__(self, sample: Tensor, task_count: int) -> None:
        super().__init__()
        self.mean = sample.mean(0)
        std = sample.std(0)
        # The lower bound keeps a feature that hardly varies in the sample from dominating.
        self.std = std.clamp(min=float(std.median()) or 1.0)
        self.weight = nn.Parameter(sample.new_zeros(task_count, sample.shape[1]))
        self.bias = nn.Parameter(sample.new_zeros(task_count))

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.linear((features - self.mean) / self.std, self.weight, self.bias)

    def export_parameters(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the weights and intercepts that give the same logits for raw features."""
        weights = self.weight / self.std
        intercepts = self.bias - weights @ self.mean
        return weights.numpy(force=True), intercepts.numpy(force=True)


def _run_training_loop(
    encoder: AdaptedEncoder,
    head: _StandardizedHead,
    windows: Sequence[Window],
    targets: NDArray[np.float32],
    batches: Sequence[NDArray[np.intp]],
    learning_rate: float,
) -> None:
    """Minimize the tasks' summed cross-entropy with AdamW, a linear warmup and a linear decay."""
    adapter_parameters = encoder.list_trainable_parameters()
    parameters = [*adapter_parameters, *head.parameters()]
    optimizer = torch.optim.AdamW(parameters, learning_rate, foreach=True)
    scheduler = transformers.get_linear_schedule_with_warmup(
        optimizer, int(_WARMUP_FRACTION * len(batches)), len(batches)
    )
    use_count = sum(map(len, batches))
    with ProgressBar(total=use_count, desc="fine-tuning", unit=" uses", delay=1) as progress:
        for batch in batches:
            batch_targets = torch.as_tensor(targets[batch], device=encoder.device)
            loss = nn.functional.binary_cross_entropy_with_logits(
                head(encoder([windows[index] for index in batch])),
                batch_targets.nan_to_num(),
                weight=batch_targets.isfinite() / len(batch),
                reduction="sum",
            )
            if not loss.isfinite():
                raise UserError(
                    f"Fine-tuning diverged with `adapters.learning_rate` {learning_rate}; lower it."
                )
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(adapter_parameters, _MAX_GRADIENT_NORM)
            optimizer.step()
            scheduler.step()
            progress.update(len(batch))
