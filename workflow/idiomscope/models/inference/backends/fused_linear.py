"""Linear layers on oneDNN with prepacked weights, which are often twice as fast on an x86 CPU."""

import platform
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation, NewGELUActivation, SiLUActivation
from transformers.pytorch_utils import Conv1D

from idiomscope.models.inference.architectures import MlpLayout, get_mlp_layout

_BATCH_SIZE_HINT = 1024

type _TensorFunction = Callable[[Tensor], Tensor]


class _Activation(NamedTuple):
    torch_function: _TensorFunction
    onednn_name: str
    onednn_algorithm: str


# The activations that can be fused, by their class in transformers.
_ACTIVATIONS: dict[type | None, _Activation] = {
    None: _Activation(lambda inputs: inputs, "none", ""),
    GELUActivation: _Activation(nn.functional.gelu, "gelu", "none"),
    NewGELUActivation: _Activation(partial(nn.functional.gelu, approximate="tanh"), "gelu", "tanh"),
    SiLUActivation: _Activation(nn.functional.silu, "swish", ""),
}


class FusedLinear:
    """A linear layer followed by an optional activation, as one oneDNN operator where possible."""

    def __init__(
        self, weight: Tensor, bias: Tensor | None, activation_class: type | None = None
    ) -> None:
        self.weight = weight
        self.bias = bias
        self.activation = _ACTIVATIONS[activation_class]

    def __call__(self, inputs: Tensor) -> Tensor:
        if inputs.is_cpu and is_onednn_usable(inputs.dtype):
            return self.run_onednn(inputs)
        return self.run_torch(inputs)

    def run_torch(self, inputs: Tensor) -> Tensor:
        return self.activation.torch_function(nn.functional.linear(inputs, self.weight, self.bias))

    def run_onednn(self, inputs: Tensor) -> Tensor:
        _, name, algorithm = self.activation
        output: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self._packed_weight, self.bias, name, [], algorithm
        )
        return output

    @cached_property
    def _packed_weight(self) -> Tensor:
        weight = self.weight.detach().contiguous()
        packed_weight: Tensor = torch.ops.mkldnn._reorder_linear_weight(weight, _BATCH_SIZE_HINT)
        return packed_weight


@cache
def is_onednn_usable(dtype: torch.dtype) -> bool:
    """Return whether PyTorch's oneDNN operators exist and agree with its public functions.

    The operators are private, so any release may remove or change them.
    """
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    generator = torch.Generator().manual_seed(0)
    inputs, weight, bias = (
        torch.randn(shape, generator=generator).to(dtype) / 2
        for shape in ((1, 7, 40), (24, 40), (24,))
    )
    tolerance = 2e-5 if dtype == torch.float32 else 0.1
    layers = [
        FusedLinear(weight, optional_bias, activation_class)
        for optional_bias in (bias, None)
        for activation_class in _ACTIVATIONS
    ]
    try:
        return all(
            torch.allclose(layer.run_onednn(inputs), layer.run_torch(inputs), 0, tolerance)
            for layer in layers
        )
    except AttributeError, RuntimeError, TypeError:
        return False


def optimize_linear_layers(model: Any) -> None:
    """Replace the `forward` of linear and feed-forward layers by faster equivalents, in place.

    The model's parameters are not changed.
    """
    # Children come before their parents, because `_fuse_mlp` builds on their new `forward`.
    for module in reversed(list(model.modules())):
        module_class = type(module)
        if module_class is nn.Linear:
            module.forward = FusedLinear(module.weight, module.bias)
        elif module_class is Conv1D:  # GPT-2's linear layer, whose weight is transposed
            module.forward = FusedLinear(module.weight.T, module.bias)
        elif layout := get_mlp_layout(module_class):
            _fuse_mlp(module, layout)


def _fuse_mlp(mlp: Any, layout: MlpLayout) -> None:
    """Fuse a feed-forward layer's activation with the linear layer that precedes it."""
    activation_class = type(getattr(mlp, "act", None) or getattr(mlp, "act_fn", None))
    if activation_class not in _ACTIVATIONS:
        return
    match layout:
        case MlpLayout.GPT2 | MlpLayout.GPT_NEOX:
            up_layer = mlp.c_fc if layout is MlpLayout.GPT2 else mlp.dense_h_to_4h
            weight = up_layer.forward.weight  # already transposed, in the case of a Conv1D
            up_layer.forward = FusedLinear(weight, up_layer.bias, activation_class)
            mlp.act = nn.Identity()
        case MlpLayout.LLAMA:
            gate_proj = FusedLinear(mlp.gate_proj.weight, mlp.gate_proj.bias, activation_class)
            mlp.forward = partial(_run_gated_mlp, gate_proj, mlp.up_proj, mlp.down_proj)
        case MlpLayout.MODERNBERT:  # `Wi` stacks the gate and up projections
            gate_weight, up_weight = mlp.Wi.weight.chunk(2)
            gate_bias, up_bias = (None, None) if mlp.Wi.bias is None else mlp.Wi.bias.chunk(2)
            gate_proj = FusedLinear(gate_weight, gate_bias, activation_class)
            up_proj = FusedLinear(up_weight, up_bias)
            mlp.forward = partial(_run_gated_mlp, gate_proj, up_proj, mlp.Wo)


def _run_gated_mlp(
    gate_proj: _TensorFunction, up_proj: _TensorFunction, down_proj: _TensorFunction, inputs: Tensor
) -> Tensor:
    return down_proj(gate_proj(inputs).mul_(up_proj(inputs)))
