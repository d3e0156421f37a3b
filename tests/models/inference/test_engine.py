"""The engine with its batching, cache and backends, against unbatched forward passes."""

from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomscope.errors import UserError
from idiomscope.models.inference import cache as cache_module
from idiomscope.models.inference.backends import fused_linear
from idiomscope.models.inference.batching import MAX_PADDING_FRACTION, BatchSampler
from idiomscope.models.inference.engine import InferenceEngine
from idiomscope.models.inference.requests import (
    ALL_LAYERS,
    BYTES_PER_TOKEN_ID,
    OutputType,
    TokenRequest,
)
from idiomscope.models.inference.runner import ModelRunner
from tests.support.checkpoints import CAUSAL_MODEL_CLASSES, HIDDEN_SIZE

# Each backend, with masked and causal models where it supports both.
all_backends = pytest.mark.parametrize(
    "architecture", ["camembert", "modernbert", "electra", "convbert", "gpt2", "qwen2", "xglm"]
)
# With only three token IDs, sequences often share a prefix.
SEQUENCE_LISTS = st.lists(
    st.lists(st.integers(5, 7), min_size=1, max_size=12), min_size=1, max_size=8
)


def is_causal(checkpoint):
    return Path(checkpoint).name in CAUSAL_MODEL_CLASSES


def load_model(checkpoint):
    if is_causal(checkpoint):
        return transformers.AutoModelForCausalLM.from_pretrained(checkpoint).eval()
    return transformers.AutoModelForMaskedLM.from_pretrained(checkpoint).eval()


# A runner modifies its model, so the reference is another instance.
load_reference_model = cache(load_model)


@cache
def load_runner(checkpoint):
    return ModelRunner(load_model(checkpoint), causal=is_causal(checkpoint))


@torch.no_grad()
def run_reference_forward_pass(checkpoint, input_ids):
    return load_reference_model(checkpoint)(torch.tensor([input_ids]), output_hidden_states=True)


def make_requests(sequences):
    """Return a request for each sequence's first token, at its middle position."""
    return [
        TokenRequest(np.array(ids, np.int32).tobytes(), len(ids) // 2, ids[0]) for ids in sequences
    ]


def make_engine(runner, cache_dir=None, max_batch_tokens=None, causal=False):
    return InferenceEngine(lambda: runner, HIDDEN_SIZE, cache_dir, max_batch_tokens, causal=causal)


def make_cache_only_engine(cache_dir):
    """Return an engine that fails the test if it loads a model."""
    return InferenceEngine(pytest.fail, HIDDEN_SIZE, cache_dir, None)


DISTINCT_REQUESTS = make_requests([[5 + index] * (3 + index % 7) for index in range(60)])


def compute_surprisals(engine, requests=DISTINCT_REQUESTS):
    return engine.score_tokens(requests, OutputType.SCORE)["surprisal"]


class MemoryLimitedRunner:
    """A runner that is out of memory above `max_tokens`, and is interrupted after `max_batches`."""

    def __init__(self, runner, max_tokens, max_batches=10**6):
        self.runner = runner
        self.max_tokens = max_tokens
        self.remaining_batches = max_batches

    def __getattr__(self, name):
        return getattr(self.runner, name)

    def score_tokens(self, sequences, request_matrix, output_type):
        if sum(map(len, sequences)) > self.max_tokens:
            raise torch.OutOfMemoryError("CUDA out of memory")
        if self.remaining_batches == 0:
            raise KeyboardInterrupt
        self.remaining_batches -= 1
        return self.runner.score_tokens(sequences, request_matrix, output_type)


@pytest.fixture
def bert_runner(make_tiny_checkpoint):
    return load_runner(make_tiny_checkpoint("bert"))


@pytest.mark.slow
@all_backends
@settings(max_examples=15)
@given(sequences=SEQUENCE_LISTS, max_batch_tokens=st.integers(1, 100))
def test_score_tokens_is_independent_of_batching(
    make_tiny_checkpoint, architecture, sequences, max_batch_tokens
):
    checkpoint = make_tiny_checkpoint(architecture)
    engine = make_engine(load_runner(checkpoint), None, max_batch_tokens, is_causal(checkpoint))
    expected = []
    for input_ids in sequences:
        logits = run_reference_forward_pass(checkpoint, input_ids).logits[0, len(input_ids) // 2]
        expected.append(-logits.log_softmax(0)[input_ids[0]].item() / np.log(2))
    actual = compute_surprisals(engine, make_requests(sequences))
    assert actual == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
@all_backends
@pytest.mark.parametrize(("first_layer", "second_layer"), [(2, 0), (3, 1), (ALL_LAYERS, 0)])
def test_pool_hidden_states_matches_reference(
    make_tiny_checkpoint, tmp_path, architecture, first_layer, second_layer
):
    checkpoint = make_tiny_checkpoint(architecture)
    sequences = [[5, 6, 7, 8, 9, 10, 11], [5, 6, 9, 9], [12, 6, 9]]
    pools = [(first_layer, (0, 2)), (second_layer, (1,)), (1, ())]
    inputs = [(np.array(input_ids, np.int32), pools) for input_ids in sequences]
    engine = make_engine(load_runner(checkpoint), tmp_path, causal=is_causal(checkpoint))
    pooled_states = engine.pool_hidden_states(inputs)
    for input_ids, actual in zip(sequences, pooled_states, strict=True):
        hidden_states = torch.cat(run_reference_forward_pass(checkpoint, input_ids).hidden_states)
        states_by_layer = {**dict(enumerate(hidden_states)), ALL_LAYERS: hidden_states[1:].mean(0)}
        expected = [
            states_by_layer[first_layer][[0, 2]].mean(0),
            states_by_layer[second_layer][1],
            torch.zeros(HIDDEN_SIZE),
        ]
        assert actual == pytest.approx(torch.stack(expected).numpy(), abs=1e-3)
    assert (make_cache_only_engine(tmp_path).pool_hidden_states(inputs) == pooled_states).all()


def test_progress_is_weighted_by_tokens_and_sums_to_request_count(bert_runner):
    progress = []
    requests = make_requests([[5] * 12, [6] * 2, [7] * 2, [7] * 2])
    engine = make_engine(bert_runner, max_batch_tokens=12)
    engine.score_tokens(requests, OutputType.SCORE, progress.append)
    assert progress == [0, 4 * 12 / 16, 4 * 4 / 16]


def test_duplicate_requests_share_forward_pass(bert_runner):
    engine = make_engine(bert_runner)
    surprisals = compute_surprisals(engine, DISTINCT_REQUESTS + DISTINCT_REQUESTS)
    assert engine.forward_pass_count == 60
    assert list(surprisals[:60]) == list(surprisals[60:])


def test_out_of_memory_halves_batch_and_retries(bert_runner):
    engine = make_engine(MemoryLimitedRunner(bert_runner, 40), max_batch_tokens=10_000)
    expected = compute_surprisals(make_engine(bert_runner))
    assert compute_surprisals(engine) == pytest.approx(expected, abs=1e-3)
    assert engine.forward_pass_count == 60
    assert engine.max_batch_tokens <= 45


def test_out_of_memory_on_single_sequence_raises_user_error(bert_runner):
    with pytest.raises(UserError, match=r"Out of memory on cpu .* one sequence \(9 tokens\)"):
        compute_surprisals(make_engine(MemoryLimitedRunner(bert_runner, 2)))


def test_interrupted_job_resumes_from_cache(bert_runner, tmp_path):
    expected = pytest.approx(compute_surprisals(make_engine(bert_runner)), abs=1e-3)
    interrupted_engine = make_engine(MemoryLimitedRunner(bert_runner, 999, 3), tmp_path, 45)
    with pytest.raises(KeyboardInterrupt):
        compute_surprisals(interrupted_engine)
    assert interrupted_engine.forward_pass_count == 15

    engine = make_engine(bert_runner, tmp_path, 45)
    assert compute_surprisals(engine) == expected
    assert engine.forward_pass_count == 45
    # The same engine finds the outputs that it has written itself.
    assert compute_surprisals(engine) == expected
    assert engine.forward_pass_count == 45


def test_corrupt_cache_files_are_recomputed(bert_runner, tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "FLUSH_SECONDS", -1)  # one file for each batch
    expected = pytest.approx(compute_surprisals(make_engine(bert_runner, tmp_path, 45)), abs=1e-3)
    truncated_path, altered_path, *_ = sorted(tmp_path.glob("*/*.npy"))
    corrupt_row_count = len(np.load(truncated_path)) + len(np.load(altered_path))
    truncated_path.write_bytes(truncated_path.read_bytes()[:-9])
    altered_path.write_bytes(altered_path.read_bytes()[:-1] + b"\x01")
    engine = make_engine(bert_runner, tmp_path)
    assert compute_surprisals(engine) == expected
    assert engine.forward_pass_count == corrupt_row_count
    assert compute_surprisals(make_cache_only_engine(tmp_path)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("architecture", "expected"),
    [("modernbert", None), ("electra", MAX_PADDING_FRACTION), ("convbert", 0)],
)
def test_runner_avoids_padding_only_if_model_is_sensitive(
    make_tiny_checkpoint, architecture, expected
):
    assert load_runner(make_tiny_checkpoint(architecture)).max_padding_fraction == expected


@pytest.mark.slow
@pytest.mark.parametrize("causal", [False, True])
@pytest.mark.parametrize("max_padding_fraction", [None, MAX_PADDING_FRACTION])
def test_batch_sampler_fills_batches_within_limit(max_padding_fraction, causal):
    max_batch_tokens = 65_536
    rng = np.random.default_rng(0)
    lengths = rng.lognormal(3.2, 0.5, 50_000).astype(int) + 2
    inputs = [rng.bytes(BYTES_PER_TOKEN_ID * length) for length in lengths]
    sampler = BatchSampler(inputs, max_padding_fraction, causal=causal)
    token_counts = []
    start = 0
    while start < len(lengths):
        end = sampler.find_batch_end(start, max_batch_tokens)
        batch_lengths = sampler.lengths[start:end]
        if max_padding_fraction is None:
            assert batch_lengths.sum() <= max_batch_tokens
        else:
            assert len(batch_lengths) * batch_lengths.max() <= max_batch_tokens
        token_counts.append(batch_lengths.sum())
        start = end
    assert sum(token_counts) == lengths.sum()
    assert np.median(token_counts) > 0.8 * max_batch_tokens


@pytest.mark.parametrize(
    "side_effect",
    [AttributeError, lambda inputs, *_: inputs.new_zeros(*inputs.shape[:-1], 24)],
    ids=["missing", "wrong"],
)
def test_fused_linear_avoids_broken_onednn_operator(monkeypatch, side_effect):
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", mock.Mock(side_effect=side_effect))
    monkeypatch.setattr(fused_linear, "is_onednn_usable", fused_linear.is_onednn_usable.__wrapped__)
    layer = fused_linear.FusedLinear(torch.ones(2, 4), None)
    assert layer(torch.arange(12.0).view(3, 4)).tolist() == [[6, 6], [22, 22], [38, 38]]
