"""The general backend, for any model that transformers can run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from idiomscope.models.inference.batching import MAX_PADDING_FRACTION
from idiomscope.models.inference.requests import TokenIds

# Limits on `_measure_padding_sensitivity`, in nats. A smaller change counts as rounding error.
_MASKED_TOLERANCE = 1e-4
_CAUSAL_FP32_TOLERANCE = 0.01
_CAUSAL_BF16_TOLERANCE = 0.5


class PaddedBackend:
    """A model's own forward pass, with the output layer run only at the requested positions.

    Attributes:
        attends_to_future: The model was loaded as causal, but later tokens change its output.
    """

    def __init__(self, model: Any, *, causal: bool) -> None:
        self.model = model
        self.causal = causal
        self.head = nn.Identity()  # `__call__` returns logits
        self.max_padding_fraction: float | None = MAX_PADDING_FRACTION
        self.attends_to_future = False
        sensitivity = self._measure_padding_sensitivity()
        if causal:
            # It gets no attention mask, so if padding affects it, the predicted token does too.
            is_fp32 = model.dtype == torch.float32
            tolerance = _CAUSAL_FP32_TOLERANCE if is_fp32 else _CAUSAL_BF16_TOLERANCE
            self.attends_to_future = sensitivity > tolerance
        elif not sensitivity < _MASKED_TOLERANCE:  # also if it is NaN
            # Convolutions and Fourier transforms are affected by padding despite the mask.
            self.max_padding_fraction = 0.0

    @torch.inference_mode()
    def _measure_padding_sensitivity(self) -> float:
        """Return the mean absolute change in log probability when a short sequence is padded."""
        long_ids = np.arange(10, 26, dtype=np.int32)
        short_ids = long_ids[::-3]
        positions = np.arange(len(short_ids))
        _, unpadded_logits = self([short_ids], np.zeros_like(positions), positions)
        _, padded_logits = self([long_ids, short_ids], np.ones_like(positions), positions)
        difference = unpadded_logits.float().log_softmax(1) - padded_logits.float().log_softmax(1)
        return float(difference.abs().mean())

    def __call__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        layer_indices: Sequence[int] = (),
    ) -> list[Tensor]:
        def to_tensor(array: NDArray[np.integer | np.bool_]) -> Tensor:
            return torch.as_tensor(array, dtype=torch.long, device=self.model.device)

        lengths = np.array([len(ids) for ids in sequences])
        attention_mask = np.arange(lengths.max()) < lengths[:, None]
        input_ids = np.zeros(attention_mask.shape, np.int64)
        input_ids[attention_mask] = np.concatenate(sequences)
        arguments = {"input_ids": to_tensor(input_ids), "output_hidden_states": True}
        if self.causal:
            arguments["use_cache"] = False
        else:
            arguments["attention_mask"] = to_tensor(attention_mask)
        request_index = (to_tensor(sequence_indices), to_tensor(positions))
        if layer_indices:
            output = self.model.base_model(**arguments)
            return [output.hidden_states[index][request_index] for index in layer_indices]

        was_hook_called = False

        def gather_requested(_module: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor]:
            nonlocal was_hook_called
            was_hook_called = True
            return (inputs[0][request_index][None],)

        output_layer = self.model.get_output_embeddings() or nn.Identity()
        with output_layer.register_forward_pre_hook(gather_requested):
            output = self.model(**arguments)
        # A few models multiply by the output weights without calling that layer.
        logits = output.logits[0] if was_hook_called else output.logits[request_index]
        return [output.hidden_states[-1][request_index], logits]
