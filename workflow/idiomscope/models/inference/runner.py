"""Running one batch through a model, and reducing its logits and hidden states to outputs."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor

from idiomscope.models.inference import devices
from idiomscope.models.inference.architectures import Backend, get_backend
from idiomscope.models.inference.backends import bert
from idiomscope.models.inference.backends.fused_linear import optimize_linear_layers
from idiomscope.models.inference.backends.packed import PackedBackend
from idiomscope.models.inference.backends.padded import PaddedBackend
from idiomscope.models.inference.backends.prefix_tree import PrefixTreeBackend
from idiomscope.models.inference.requests import (
    ALL_LAYERS,
    TOP_K,
    OutputFields,
    OutputType,
    PoolingRequest,
    TokenIds,
    get_middle_layer_index,
)

_TORCH_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}
_BYTES_PER_FLOAT = 4
# An estimate of one layer's activations for one token, as a multiple of `hidden_size`.
_ACTIVATIONS_PER_HIDDEN_UNIT = 32


class _LogitChunkSizes(NamedTuple):
    head: int  # the number of logits that the output layer produces at once
    summary: int  # the number that `_summarize_logits` reduces at once


# On a CPU, the first stays below the size at which the allocator maps new pages for every tensor,
# and the second fits the processor's cache.
_CPU_LOGIT_CHUNK_SIZES = _LogitChunkSizes(head=2**23 - 2**16, summary=2**20)
_GPU_LOGIT_CHUNK_SIZES = _LogitChunkSizes(head=2**27, summary=2**27)


class ForwardBackend(Protocol):
    """An implementation of the forward pass.

    Attributes:
        max_padding_fraction: The value for `BatchSampler`: None if sequences are packed.
    """

    max_padding_fraction: float | None

    @property
    def head(self) -> Callable[[Tensor], Tensor]:
        """The function that turns the head input, which `__call__` returns, into logits."""

    def __call__(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        positions: NDArray[np.intp],
        layer_indices: Sequence[int] = (),
    ) -> list[Tensor]:
        """Return the hidden states after each of `layer_indices`, with one row per request.

        Without `layer_indices`, return the last hidden states and the input for `head`.

        Args:
            sequences: The input IDs of the batch.
            sequence_indices: For each request, the index into `sequences`.
            positions: For each request, the position in its sequence.
            layer_indices: Ascending layer numbers. 0 is the embeddings, and cannot be the last.
        """


def load_pretrained_model(
    directory: Path, precision: str, *, causal: bool, **options: Any
) -> tuple[Any, list[str]]:
    """Return the model in `precision`, whatever it was saved in, and its missing weights' names.

    This also disables TF32 for the process. `options` are passed to `from_pretrained`.
    """
    torch.set_float32_matmul_precision("highest")  # matrix products
    torch.backends.cudnn.allow_tf32 = False  # convolutions
    auto_class: Any = (
        transformers.AutoModelForCausalLM if causal else transformers.AutoModelForMaskedLM
    )
    model, loading_info = auto_class.from_pretrained(
        directory, dtype=_TORCH_DTYPES[precision], output_loading_info=True, **options
    )
    return model.eval(), sorted(loading_info["missing_keys"])


def _create_backend(model: Any, *, causal: bool, has_long_prefixes: bool) -> ForwardBackend:
    if bert.is_supported(model):
        return bert.BertBackend(model)
    if get_backend(type(model)) is Backend.PACKED:
        if causal and has_long_prefixes:
            return PrefixTreeBackend(model)
        return PackedBackend(model, causal=causal)
    return PaddedBackend(model, causal=causal)


class ModelRunner:
    """A loaded model on its device, with the fastest backend that supports it.

    Args:
        model: A transformers model with a language modeling head. It is modified in place.
        causal: Whether it is a causal language model.
        token_classes: A 0/1 matrix of shape (TOKEN_CLASS_COUNT, vocabulary). The output field
            `class_probabilities` is the total probability of each row's tokens.
        has_long_prefixes: Whether most of each input is shared with other inputs, as in prompts.
    """

    def __init__(
        self,
        model: Any,
        *,
        causal: bool,
        token_classes: NDArray[np.float32] | None = None,
        has_long_prefixes: bool = False,
    ) -> None:
        optimize_linear_layers(model)
        config = model.config.get_text_config()
        self.device: torch.device = model.device
        self.backend = _create_backend(model, causal=causal, has_long_prefixes=has_long_prefixes)
        self.caches_prefixes = isinstance(self.backend, PrefixTreeBackend)
        self.max_padding_fraction = self.backend.max_padding_fraction
        self.num_layers = config.num_hidden_layers
        self.middle_layer_index = get_middle_layer_index(self.num_layers)
        self.token_classes = None
        if token_classes is not None:
            self.token_classes = torch.as_tensor(token_classes, device=self.device)

        is_cpu = self.device.type == "cpu"
        chunk_sizes = _CPU_LOGIT_CHUNK_SIZES if is_cpu else _GPU_LOGIT_CHUNK_SIZES
        self.head_chunk_rows = max(1, chunk_sizes.head // config.vocab_size)
        self.summary_chunk_rows = max(1, chunk_sizes.summary // config.vocab_size)

        floats_per_token = _ACTIVATIONS_PER_HIDDEN_UNIT * config.hidden_size
        if isinstance(self.backend, PaddedBackend):
            # This backend keeps every layer's hidden states, and possibly all logits.
            floats_per_token += config.hidden_size * self.num_layers + config.vocab_size
        self.bytes_per_token = _BYTES_PER_FLOAT * floats_per_token

    def estimate_max_batch_tokens(self) -> int:
        return devices.estimate_max_batch_tokens(self.device, self.bytes_per_token)

    @torch.inference_mode()
    def score_tokens(
        self,
        sequences: Sequence[TokenIds],
        request_matrix: NDArray[np.intp],
        output_type: OutputType,
    ) -> OutputFields:
        """Return the fields of `output_type`, with one row per request.

        Args:
            sequences: The input IDs of the batch.
            request_matrix: One row per request: the index into `sequences`, the position and the
                token ID.
            output_type: The outputs to compute.
        """
        sequence_indices = request_matrix[:, 0]
        positions = request_matrix[:, 1]
        if output_type is OutputType.MIDDLE_STATE:
            layer_indices = [self.middle_layer_index]
            (hidden_states,) = self.backend(sequences, sequence_indices, positions, layer_indices)
            fields = {}
        else:
            hidden_states, head_input = self.backend(sequences, sequence_indices, positions)
            token_ids = torch.as_tensor(request_matrix[:, 2:], device=self.device)
            fields = self._compute_scores(head_input, token_ids, output_type)
        if output_type.has_hidden_state:
            fields["hidden_state"] = hidden_states.float()
        return {name: values.cpu().numpy() for name, values in fields.items()}

    @torch.inference_mode()
    def pool_hidden_states(
        self,
        sequences: Sequence[TokenIds],
        sequence_indices: NDArray[np.intp],
        requests: Sequence[PoolingRequest],
    ) -> NDArray[np.float32]:
        """Return each request's mean hidden state. `sequence_indices` gives its sequence."""
        pool_sizes = np.array([len(request.positions) for request in requests])
        positions = np.concatenate([request.positions for request in requests])
        # A token is a row of (sequence index, position), and may be in several pools.
        tokens = np.column_stack([np.repeat(sequence_indices, pool_sizes), positions])
        unique_tokens, token_inverse = np.unique(tokens, axis=0, return_inverse=True)
        unique_layers, layer_inverse = np.unique(
            [request.layer_index for request in requests], return_inverse=True
        )
        needs_all_layers = ALL_LAYERS in unique_layers
        # A backend runs at least one layer, even if only the embeddings are requested.
        run_layers = range(1, self.num_layers + 1) if needs_all_layers else [1]
        layer_indices = sorted({*unique_layers.tolist(), *run_layers} - {ALL_LAYERS})
        outputs = self.backend(sequences, unique_tokens[:, 0], unique_tokens[:, 1], layer_indices)
        states_by_layer = {
            layer_index: hidden_states.float()
            for layer_index, hidden_states in zip(layer_indices, outputs, strict=True)
        }
        if needs_all_layers:
            states_by_layer[ALL_LAYERS] = torch.stack(
                [states_by_layer[i] for i in run_layers]
            ).mean(0)
        stacked_states = torch.stack([states_by_layer[index] for index in unique_layers.tolist()])
        token_layers = np.repeat(layer_inverse, pool_sizes)
        token_states = stacked_states.cpu().numpy()[token_layers, token_inverse]
        pool_starts = np.cumsum(pool_sizes) - pool_sizes
        means: NDArray[np.float32] = np.add.reduceat(token_states, pool_starts)
        means /= pool_sizes[:, None]
        return means

    def _compute_scores(
        self, head_input: Tensor, token_ids: Tensor, output_type: OutputType
    ) -> dict[str, Tensor]:
        """Run the output layer in chunks, so that only some of the logits exist at a time."""
        chunk_count = math.ceil(len(token_ids) / self.head_chunk_rows)
        chunks = zip(head_input.chunk(chunk_count), token_ids.chunk(chunk_count), strict=True)
        summaries = []
        for chunk_input, chunk_ids in chunks:
            summaries += [
                self._summarize_logits(logits, ids, output_type)
                for logits, ids in zip(
                    self.backend.head(chunk_input).split(self.summary_chunk_rows),
                    chunk_ids.split(self.summary_chunk_rows),
                    strict=True,
                )
            ]
        return {name: torch.cat([summary[name] for summary in summaries]) for name in summaries[0]}

    def _summarize_logits(
        self, logits: Tensor, token_ids: Tensor, output_type: OutputType
    ) -> dict[str, Tensor]:
        """Reduce logits of shape (request, vocabulary) to the fields of `make_output_dtype`."""
        logits = logits.float()
        token_logits = logits.gather(1, token_ids)
        probabilities = logits.softmax(1)
        top_logits, top_token_ids = _compute_top_k(logits)
        top_probabilities = probabilities.gather(1, top_token_ids)
        # The token's probability may underflow, but that of the top-1 token cannot:
        # -log2 p(token) = (top logit - token logit) / ln 2 - log2 p(top).
        margins = (top_logits[:, 0] - token_logits[:, 0]) / math.log(2)
        higher_counts = (logits - token_logits).sign_().clamp_(min=0).sum(1)
        fields = {
            "surprisal": margins - top_probabilities[:, 0].log2(),
            "rank": higher_counts.int() + 1,
            "top_token_ids": top_token_ids,
            "top_probabilities": top_probabilities,
        }
        if self.token_classes is not None:
            # The tokenizer's vocabulary and the model's may differ in size.
            size = min(logits.shape[1], self.token_classes.shape[1])
            class_probabilities = self.token_classes[:, :size] @ probabilities[:, :size].T
            fields["class_probabilities"] = class_probabilities.T
        if output_type.has_statistics:
            fields["entropy"] = -(probabilities * probabilities.clamp(min=1e-30).log2()).sum(1)
        return fields


def _compute_top_k(logits: Tensor, block_size: int = 128) -> tuple[Tensor, Tensor]:
    """Return the values and indices of `logits.topk(TOP_K)`.

    `topk` is slow on a CPU, so it runs only on the TOP_K blocks with the largest maxima and on the
    incomplete last block.
    """
    row_count, vocab_size = logits.shape
    blocked_size = vocab_size // block_size * block_size
    if blocked_size < TOP_K * block_size:
        return logits.topk(TOP_K)
    block_maxima = logits[:, :blocked_size].unflatten(1, (-1, block_size)).amax(2)
    block_starts = block_maxima.topk(TOP_K).indices * block_size
    block_ids = block_starts[:, :, None] + torch.arange(block_size, device=logits.device)
    tail_ids = torch.arange(blocked_size, vocab_size, device=logits.device).expand(row_count, -1)
    candidate_ids = torch.cat([block_ids.flatten(1), tail_ids], 1)
    top_logits, candidate_indices = logits.gather(1, candidate_ids).topk(TOP_K)
    return top_logits, candidate_ids.gather(1, candidate_indices)
