"""The backend that caches prefixes, against unbatched forward passes."""

import math

import numpy as np
import pytest
import torch
import transformers

from idiomscope.models.inference.backends import prefix_tree
from idiomscope.models.inference.engine import InferenceEngine
from idiomscope.models.inference.requests import OutputType, TokenRequest
from idiomscope.models.inference.runner import ModelRunner
from tests.support.checkpoints import CAUSAL_MODEL_CLASSES, HIDDEN_SIZE

pytestmark = pytest.mark.slow


def load_model(checkpoint):
    return transformers.AutoModelForCausalLM.from_pretrained(checkpoint).eval()


def make_sequences():
    """Return sequences that branch after 20 shared tokens, and one that shares none."""
    rng = np.random.default_rng(0)
    prefix = rng.integers(5, 200, 20).tolist()
    suffixes = [rng.integers(5, 8, rng.integers(1, 12)).tolist() for _ in range(15)]
    return [[*prefix, *suffix] for suffix in suffixes] + [[300, 301, 302]]


def make_request(input_ids, position):
    return TokenRequest(np.array(input_ids, np.int32).tobytes(), position, 9)


def compute_surprisals(runner, requests, max_batch_tokens):
    engine = InferenceEngine(lambda: runner, HIDDEN_SIZE, None, max_batch_tokens, causal=True)
    return engine.score_tokens(requests, OutputType.SCORE)["surprisal"]


@pytest.mark.parametrize("architecture", CAUSAL_MODEL_CLASSES)
def test_scores_match_unbatched_forward_pass(make_tiny_checkpoint, monkeypatch, architecture):
    monkeypatch.setattr(prefix_tree, "_MIN_CHUNK_LENGTH", 1)
    checkpoint = make_tiny_checkpoint(architecture)
    reference_model = load_model(checkpoint)
    requests = []
    expected = []
    for index, input_ids in enumerate(make_sequences()):
        with torch.no_grad():
            logits = reference_model(torch.tensor([input_ids])).logits[0]
        # Some requests are inside the prefix that the previous batch has cached.
        positions = [len(input_ids) - 1, index // 2] if index % 4 == 1 else [len(input_ids) - 1]
        requests += [make_request(input_ids, position) for position in positions]
        expected += (-logits.log_softmax(1)[positions, 9] / math.log(2)).tolist()
    runner = ModelRunner(load_model(checkpoint), causal=True, has_long_prefixes=True)
    for max_batch_tokens in (1000, 15, 1):
        actual = compute_surprisals(runner, requests, max_batch_tokens)
        assert actual == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("max_batch_tokens", [1, 15, 1000])
def test_each_distinct_prefix_is_computed_once(make_tiny_checkpoint, max_batch_tokens):
    sequences = [[*input_ids, 400 + index] for index, input_ids in enumerate(make_sequences())]
    model = load_model(make_tiny_checkpoint("llama"))
    runner = ModelRunner(model, causal=True, has_long_prefixes=True)
    token_counts = []
    model.get_input_embeddings().register_forward_pre_hook(
        lambda module, inputs: token_counts.append(inputs[0].numel())
    )
    requests = [make_request(input_ids, len(input_ids) - 1) for input_ids in sequences]
    compute_surprisals(runner, requests, max_batch_tokens)
    prefixes = {tuple(ids[: end + 1]) for ids in sequences for end in range(len(ids))}
    assert sum(token_counts) == len(prefixes)
    max_length = max(map(len, sequences))
    assert max(token_counts) <= max(max_batch_tokens, max_length)
    assert isinstance(runner.backend, prefix_tree.PrefixTreeBackend)
    assert all(len(key) <= max_length for key, _ in runner.backend.cache.layers)
