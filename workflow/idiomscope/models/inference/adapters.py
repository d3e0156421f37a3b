"""Low-rank adapters (LoRA; Hu et al. 2022) in 8 bits, and merging them into a model's weights."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

_MAX_INT8 = 127


@dataclass(frozen=True)
class QuantizedMatrix:
    """A matrix of 8-bit integers, with a scale for each row."""

    integers: NDArray[np.int8]
    scales: NDArray[np.float32]

    @classmethod
    def quantize(cls, matrix: NDArray[np.float32]) -> Self:
        """Return `matrix` with each row rounded to multiples of 1/127 of its largest magnitude."""
        scales = np.abs(matrix).max(axis=1) / np.float32(_MAX_INT8)
        divisors = np.where(scales > 0, scales, 1)
        return cls(np.rint(matrix / divisors[:, None]).astype(np.int8), scales)

    def dequantize(self) -> NDArray[np.float32]:
        return self.integers.astype(np.float32) * self.scales[:, None]


@dataclass(frozen=True)
class Adapter:
    """The update `up.T @ down` of one linear layer's weight. Both have a row for each rank."""

    down: QuantizedMatrix
    up: QuantizedMatrix


# Each adapter, by the name of its linear layer in the transformers model.
type Adapters = Mapping[str, Adapter]


def hash_adapters(adapters: Adapters) -> str:
    """Return a digest of the adapters' names and values, for the score cache's key."""
    digest = hashlib.sha256()
    for name, adapter in sorted(adapters.items()):
        digest.update(name.encode())
        for matrix in (adapter.down, adapter.up):
            digest.update(matrix.integers.tobytes())
            digest.update(matrix.scales.tobytes())
    return digest.hexdigest()


def merge_adapters(model: Any, adapters: Adapters) -> None:
    """Add each adapter's update to the weight of its layer in `model`, in place."""
    for name, adapter in adapters.items():
        weight = model.get_submodule(name).weight
        fp32_weight = weight.data.float()
        up = fp32_weight.new_tensor(adapter.up.dequantize())
        down = fp32_weight.new_tensor(adapter.down.dequantize())
        weight.data = fp32_weight.addmm(up.T, down).to(weight.dtype)
