"""Each use's hidden state at every layer, for the scope `states`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from idiomscope.models.inference.engine import InferenceEngine, Pool
from idiomscope.models.inference.requests import TokenIds, TokenRequest
from idiomscope.models.schemas import LAYER_STATES_SCHEMA

# The limit on the hidden states of one chunk of uses. The engine holds a few copies of them.
_MAX_CHUNK_BYTES = 2**27


def get_max_chunk_size(num_layers: int, hidden_size: int) -> int:
    """Return the number of uses whose hidden states at all layers may be in memory at once."""
    bytes_per_use = (num_layers + 1) * hidden_size * np.dtype(np.float32).itemsize
    return max(1, _MAX_CHUNK_BYTES // bytes_per_use)


def pool_layer_states(
    engine: InferenceEngine,
    num_layers: int,
    requests_by_occurrence: Mapping[int, Sequence[TokenRequest]],
) -> Iterator[pa.Table]:
    """Yield a table of `LAYER_STATES_SCHEMA` for each layer, from one forward pass per input.

    Args:
        engine: The model's engine.
        num_layers: The number of transformer layers. Layer 0, the embeddings, is additional.
        requests_by_occurrence: The positions whose hidden states are averaged, for each use.
    """
    if not requests_by_occurrence:
        return
    layers = range(num_layers + 1)
    inputs: list[tuple[TokenIds, list[Pool]]] = []
    first_input_indices = []
    token_fractions = []
    for requests in requests_by_occurrence.values():
        # In a text longer than `max_length`, the words of one use can be in different windows.
        positions_by_input = defaultdict[bytes, list[int]](list)
        for request in requests:
            positions_by_input[request.input_ids].append(request.position)
        first_input_indices.append(len(inputs))
        for input_ids, positions in positions_by_input.items():
            pools: list[Pool] = [(layer, positions) for layer in layers]
            inputs.append((np.frombuffer(input_ids, np.int32), pools))
            token_fractions.append(len(positions) / len(requests))
    input_states = engine.pool_hidden_states(inputs)
    input_states *= np.array(token_fractions, np.float32)[:, None, None]
    occurrences = list(requests_by_occurrence)
    for layer in layers:
        states = np.add.reduceat(input_states[:, layer], first_input_indices)
        state_column = pa.FixedSizeListArray.from_arrays(states.ravel(), engine.hidden_size)
        columns = [occurrences, [layer] * len(occurrences), state_column]
        yield pa.table(columns, schema=LAYER_STATES_SCHEMA)
