"""BERT's forward pass, without the work that the requested positions do not need.

Sequences are packed, not padded. The last layer and the output layer run only at the requested
positions.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers.activations import GELUActivation

from idiomscope.models.inference.architectures import Backend, get_backend
from idiomscope.models.inference.backends.fused_linear import FusedLinear
from idiomscope.models.inference.backends.packed_batch import PackedBatch
from idiomscope.models.inference.requests import TokenIds


def is_supported(model: Any) -> bool:
    """Return whether `BertBackend` implements this model's class and configuration."""
    return (
        get_backend(type(model)) is Backend.BERT
        and model.config.hidden_act == "gelu"
        and not model.config.is_decoder
    )


class _BertLayer:
    def __init__(self, layer: Any, num_heads: int) -> None:
        self.num_heads = num_heads
        self.query = layer.attention.self.query
        self.key = layer.attention.self.key
        self.value = layer.attention.self.value
        self.attention_output = layer.attention.output.dense
        self.attention_norm = layer.attention.output.LayerNorm
        intermediate = layer.intermediate.dense
        self.up_proj = FusedLinear(intermediate.weight, intermediate.bias, GELUActivation)
        self.down_proj = layer.output.dense
        self.output_norm = layer.output.LayerNorm

    def __call__(
        self, hidden_states: Tensor, batch: PackedBatch, output_indices: Tensor | None = None
    ) -> Tensor:
        """Return the layer's output for the tokens at `output_indices`, or for all tokens."""
        if output_indices is None:
            query = self.query(hidden_states)
        else:
            selected_query = self.query(hidden_states[output_indices])
            query = torch.zeros_like(hidden_states).index_copy_(0, output_indices, selected_query)
        head_shape = (self.num_heads, -1)
        attended = batch.compute_attention(
            query.unflatten(1, head_shape),
            self.key(hidden_states).unflatten(1, head_shape),
            self.value(hidden_states).unflatten(1, head_shape),
        ).flatten(1)
        if output_indices is not None:
            hidden_states = hidden_states[output_indices]
            attended = attended[output_indices]
        hidden_states = self.attention_norm(self.attention_output(attended).add_(hidden_states))
        mlp_output = self.down_proj(self.up_proj(hidden_states))
        output: Tensor = self.output_norm(mlp_output.add_(hidden_states))
        return output


class BertBackend:
    """The `ForwardBackend` for BERT, RoBERTa and the models with the same layers."""

    max_padding_fraction: float | None = None

    def __init__(self, model: Any) -> None:
        self.device = model.device
        self.embeddings = model.base_model.embeddings
        # RoBERTa's position IDs start after the padding index. BERT has no `padding_idx`.
        self.position_offset = getattr(self.embeddings, "padding_idx", -1) + 1
        num_heads = model.config.num_attention_heads
        self.layers = [_BertLayer(layer, num_heads) for layer in model.base_model.encoder.layer]
        self.head = model.cls if hasattr(model, "cls") else model.lm_head

    def __call__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        layer_indices: Sequence[int] = (),
    ) -> list[Tensor]:
        batch = PackedBatch(sequences, sequence_indices, positions, self.device, causal=False)
        input_ids = batch.input_ids[None]
        hidden_states = self.embeddings(
            input_ids=input_ids,
            token_type_ids=torch.zeros_like(input_ids),
            position_ids=batch.position_ids[None] + self.position_offset,
        )[0]
        *earlier_layers, last_layer = self.layers[: max(layer_indices, default=None)]
        earlier_states = [hidden_states[batch.output_indices]] if 0 in layer_indices else []
        for layer_index, layer in enumerate(earlier_layers, start=1):
            hidden_states = layer(hidden_states, batch)
            if layer_index in layer_indices:
                earlier_states.append(hidden_states[batch.output_indices])
        last_states = last_layer(hidden_states, batch, batch.output_indices)
        if layer_indices:
            return [*earlier_states, last_states]
        return [last_states, last_states]
