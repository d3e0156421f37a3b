"""A model's own layers on a packed batch, through transformers' attention interface."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AttentionInterface

from idiomscope.models.inference.backends.packed_batch import PackedBatch
from idiomscope.models.inference.requests import TokenIds

_ATTENTION_IMPLEMENTATION = "idiomscope_packed"


class AttentionBatch(Protocol):
    """A packed row of tokens that computes its own attention, as `PackedBatch` documents."""

    input_ids: Tensor
    position_ids: Tensor
    output_indices: Tensor

    def compute_attention(
        self, query: Tensor, key: Tensor, value: Tensor, scale: float, sliding_window: int | None
    ) -> Tensor: ...


def _compute_packed_attention(
    _module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _attention_mask: None,
    *,
    packed_batch: AttentionBatch,
    scaling: float,
    sliding_window: int | None = None,
    **_options: object,
) -> tuple[Tensor, None]:
    """Adapt `PackedBatch.compute_attention` to inputs of shape (1, head, token, head_dim)."""
    query, key, value = (tensor[0].transpose(0, 1) for tensor in (query, key, value))
    return packed_batch.compute_attention(query, key, value, scaling, sliding_window)[None], None


class _EarlyExitError(Exception):
    """Ends a forward pass after the last layer that is needed."""


class PackedBackend:
    """The `ForwardBackend` for the architectures that are listed as `Backend.PACKED`."""

    max_padding_fraction: float | None = None

    def __init__(self, model: Any, *, causal: bool) -> None:
        AttentionInterface.register(_ATTENTION_IMPLEMENTATION, _compute_packed_attention)
        model.set_attn_implementation(_ATTENTION_IMPLEMENTATION)
        self.base_model = model.base_model
        self.device = model.device
        self.causal = causal
        self.layers = self.base_model.h if hasattr(self.base_model, "h") else self.base_model.layers
        # ModernBERT has a prediction head before its output embeddings.
        prediction_head = getattr(model, "head", nn.Identity())
        self.head = nn.Sequential(prediction_head, model.get_output_embeddings())

    def __call__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        layer_indices: Sequence[int] = (),
    ) -> list[Tensor]:
        batch = PackedBatch(sequences, sequence_indices, positions, self.device, causal=self.causal)
        return self.run_layers(batch, layer_indices)

    def run_layers(self, batch: AttentionBatch, layer_indices: Sequence[int]) -> list[Tensor]:
        """Return the outputs of `ForwardBackend.__call__` for the requests of `batch`."""
        requested_indices = batch.output_indices.unique()
        last_layer = self.layers[: max(layer_indices, default=None)][-1]
        hidden_states: list[Tensor] = []

        def gather_requested(_module: nn.Module, inputs: tuple[Tensor]) -> Tensor:
            return inputs[0][:, requested_indices]

        def scatter_requested(_module: nn.Module, _inputs: object, output: Tensor) -> Tensor:
            full_output = output.new_zeros(1, len(batch.input_ids), output.shape[2])
            return full_output.index_copy_(1, requested_indices, output)

        def save_embeddings(_layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            hidden_states.append(inputs[0][0, batch.output_indices])

        def save_hidden_states(layer: nn.Module, _inputs: object, output: Tensor) -> None:
            hidden_states.append(output[0, batch.output_indices])
            if layer is last_layer:
                raise _EarlyExitError

        with ExitStack() as hooks, suppress(_EarlyExitError):
            # No attention follows the last feed-forward layer, so only requested tokens need it.
            hooks.enter_context(last_layer.mlp.register_forward_pre_hook(gather_requested))
            hooks.enter_context(last_layer.mlp.register_forward_hook(scatter_requested))
            for layer_index in layer_indices:
                if layer_index == 0:
                    hooks.enter_context(self.layers[0].register_forward_pre_hook(save_embeddings))
                # The states of the model's final layer are taken after the final norm, below.
                elif layer_index < len(self.layers):
                    layer = self.layers[layer_index - 1]
                    hooks.enter_context(layer.register_forward_hook(save_hidden_states))
            output = self.base_model(
                input_ids=batch.input_ids[None],
                position_ids=batch.position_ids[None],
                use_cache=False,
                packed_batch=batch,  # transformers passes it on to the attention function
            )
            hidden_states.append(output.last_hidden_state[0, batch.output_indices])
        if layer_indices:
            return hidden_states
        (last_states,) = hidden_states
        return [last_states, last_states]
