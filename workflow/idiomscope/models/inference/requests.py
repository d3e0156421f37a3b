"""Requests to a model, their cache keys, and the layout of the outputs."""

import enum
import hashlib
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TOP_K = 5
TOKEN_CLASS_COUNT = 3
BYTES_PER_TOKEN_ID = 4
# As a layer index: the mean of the hidden states of the layers from 1. Layer 0 is the embeddings.
ALL_LAYERS = -1
_KEY_BYTES = 16
KEY_DTYPE = np.dtype(f"S{_KEY_BYTES}")

type TokenIds = NDArray[np.int32]
# A structured array with one row per request. `make_output_dtype` lists the fields.
type ModelOutputs = NDArray[np.void]
# The outputs of one batch, as an array for each field.
type OutputFields = dict[str, NDArray[np.number]]


class TokenRequest(NamedTuple):
    """A request for the model's prediction at one position, and its score for one token there.

    Attributes:
        input_ids: The bytes of an int32 array, which unlike the array are hashable.
        position: The index into `input_ids` at which the model's output is read.
        token_id: The token whose surprisal and rank are computed.
    """

    input_ids: bytes
    position: int
    token_id: int

    def compute_key(self, *, causal: bool) -> bytes:
        """Return the cache key. For a causal model it ignores the tokens after `position`."""
        input_ids = self.input_ids
        if causal:
            input_ids = input_ids[: (self.position + 1) * BYTES_PER_TOKEN_ID]
        return _hash_bytes(input_ids + struct.pack("<ii", self.position, self.token_id))


class PoolingRequest(NamedTuple):
    """A request for the mean hidden state over `positions`, after `layer_index` layers."""

    input_ids: bytes
    layer_index: int
    positions: tuple[int, ...]

    def compute_key(self) -> bytes:
        """Return the cache key."""
        numbers = [*self.positions, len(self.positions), self.layer_index]
        return _hash_bytes(self.input_ids + np.array(numbers, "<i4").tobytes())


class OutputType(enum.Enum):
    """What is computed for a `TokenRequest`. The value names the cache partition."""

    SCORE = "scores"
    SCORE_AND_STATISTICS = "entropies"  # statistics of the whole distribution, such as entropy
    SCORE_AND_STATE = "last-states"  # also the statistics, and the last layer's hidden state
    MIDDLE_STATE = "middle-states"  # only the hidden state at `get_middle_layer_index`

    @property
    def has_scores(self) -> bool:
        return self is not OutputType.MIDDLE_STATE

    @property
    def has_statistics(self) -> bool:
        return self in (OutputType.SCORE_AND_STATISTICS, OutputType.SCORE_AND_STATE)

    @property
    def has_hidden_state(self) -> bool:
        return self in (OutputType.SCORE_AND_STATE, OutputType.MIDDLE_STATE)


def get_middle_layer_index(num_layers: int) -> int:
    """Return the layer at two thirds of the model's depth."""
    return max(1, round(num_layers * 2 / 3))


def make_output_dtype(output_type: OutputType, hidden_size: int) -> np.dtype[np.void]:
    """Return the dtype of one row of `ModelOutputs`. `ModelRunner` computes these fields."""
    fields: list[tuple[str, str | np.dtype[np.bytes_], tuple[int, ...]]] = [("key", KEY_DTYPE, ())]
    if output_type.has_scores:
        fields += [
            ("surprisal", "<f4", ()),  # of the requested token, in bits
            ("rank", "<i4", ()),  # of the requested token, from 1
            ("top_token_ids", "<i4", (TOP_K,)),
            ("top_probabilities", "<f4", (TOP_K,)),
            ("class_probabilities", "<f4", (TOKEN_CLASS_COUNT,)),  # 0 without token classes
        ]
    if output_type.has_statistics:
        fields.append(("entropy", "<f4", ()))  # of the predicted distribution, in bits
    if output_type.has_hidden_state:
        fields.append(("hidden_state", "<f4", (hidden_size,)))
    return np.dtype(fields)


def make_pooling_dtype(hidden_size: int) -> np.dtype[np.void]:
    """Return the dtype of the output for one `PoolingRequest`."""
    return np.dtype([("key", KEY_DTYPE), ("hidden_state", "<f4", (hidden_size,))])


def _hash_bytes(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=_KEY_BYTES).digest()
