"""Compare CUDA results with an unbatched CPU forward pass. All tests are skipped without a GPU."""

import gc
import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import idiomscope
from idiomscope.errors import UserError
from idiomscope.models.inference import devices
from idiomscope.models.inference.engine import InferenceEngine
from idiomscope.models.inference.requests import (
    ALL_LAYERS,
    TOKEN_CLASS_COUNT,
    TOP_K,
    OutputType,
    TokenRequest,
    get_middle_layer_index,
)
from idiomscope.models.inference.runner import ModelRunner, load_pretrained_model
from tests.support import checkpoints

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device"),
]
all_architectures = pytest.mark.parametrize("architecture", checkpoints.ARCHITECTURES)

TOKEN_CLASSES = (
    np.arange(100) % TOKEN_CLASS_COUNT == np.arange(TOKEN_CLASS_COUNT)[:, None]
).astype(np.float32)


def generate_sequences(count, min_length, max_length):
    rng = np.random.default_rng(0)
    lengths = rng.integers(min_length, max_length, count, endpoint=True)
    return [rng.integers(5, 200, length, np.int32) for length in lengths]


SEQUENCES = generate_sequences(30, 2, checkpoints.MAX_POSITIONS)
# Shared prefixes, which the packed causal backend computes once.
SEQUENCES += [np.concatenate([ids[: len(ids) // 2], ids[:1]]) for ids in SEQUENCES[:10]]


def make_requests(sequences):
    """Return one request per position, for the input token at that position."""
    return [
        TokenRequest(ids.tobytes(), position, token_id)
        for ids in sequences
        for position, token_id in enumerate(ids.tolist())
    ]


def load_engine(checkpoint, precision="fp32", max_batch_tokens=None, **runner_options):
    if precision == "bf16" and not devices.has_bf16("cuda"):
        pytest.skip("the GPU has no bf16 support")
    is_causal = Path(checkpoint).name in checkpoints.CAUSAL_MODEL_CLASSES
    model, _ = load_pretrained_model(checkpoint, precision, causal=is_causal)
    model.to(devices.select_device("cuda", precision))
    runner = ModelRunner(model, causal=is_causal, token_classes=TOKEN_CLASSES, **runner_options)
    assert runner.device.type == "cuda"
    return InferenceEngine(
        lambda: runner, checkpoints.HIDDEN_SIZE, None, max_batch_tokens, causal=is_causal
    )


@torch.no_grad()
def compute_reference(checkpoint, sequences, dtype=torch.float32):
    """Run each sequence unpadded on the CPU. Return log2 probabilities and hidden states.

    The shapes are (token, vocabulary) and (layer, token, hidden), with sequences concatenated.
    """
    is_causal = Path(checkpoint).name in checkpoints.CAUSAL_MODEL_CLASSES
    loader = transformers.AutoModelForCausalLM if is_causal else transformers.AutoModelForMaskedLM
    model = loader.from_pretrained(checkpoint, dtype=dtype).eval()
    outputs = [
        model(torch.tensor(ids).long()[None], output_hidden_states=True) for ids in sequences
    ]
    logits = torch.cat([output.logits[0] for output in outputs]).float()
    hidden_states = torch.cat([torch.cat(output.hidden_states) for output in outputs], dim=1)
    return (logits.log_softmax(1) / math.log(2)).numpy(), hidden_states.float().numpy()


def select_surprisal(log_probs, sequences):
    return -log_probs[np.arange(len(log_probs)), np.concatenate(sequences)]


def get_tolerance(architecture):
    """Return the absolute fp32 tolerance, in bits for scores.

    The random ConvBERT is ill-conditioned: on the CPU, transformers' fp32 is 0.0015 bits from fp64.
    """
    return 0.01 if architecture == "convbert" else 0.001


def assert_close(actual, expected, tolerance):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, equal_nan=False)


@all_architectures
@pytest.mark.parametrize("max_batch_tokens", [None, 100])
def test_fp32_scores_match_cpu(make_tiny_checkpoint, architecture, max_batch_tokens):
    tolerance = get_tolerance(architecture)
    engine = load_engine(make_tiny_checkpoint(architecture), max_batch_tokens=max_batch_tokens)
    actual = engine.score_tokens(make_requests(SEQUENCES), OutputType.SCORE)
    log_probs, _ = compute_reference(make_tiny_checkpoint(architecture), SEQUENCES)
    surprisal = select_surprisal(log_probs, SEQUENCES)
    assert_close(actual["surprisal"], surprisal, tolerance)
    assert_close(
        actual["class_probabilities"],
        2 ** log_probs[:, : TOKEN_CLASSES.shape[1]] @ TOKEN_CLASSES.T,
        tolerance,
    )

    # Ranks and top-k IDs may differ only between tokens that are tied within the tolerance.
    margins = log_probs + surprisal[:, None]
    assert (actual["rank"] > (margins > tolerance).sum(1)).all()
    assert (actual["rank"] <= (margins > -tolerance).sum(1)).all()
    top_log_probs = -np.sort(-log_probs)[:, :TOP_K]
    assert_close(
        np.take_along_axis(log_probs, actual["top_token_ids"], 1), top_log_probs, tolerance
    )
    assert_close(actual["top_probabilities"], 2**top_log_probs, tolerance)


@pytest.mark.parametrize("architecture", checkpoints.CAUSAL_MODEL_CLASSES)
@pytest.mark.parametrize("max_batch_tokens", [None, 30])
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.001), ("bf16", 0.3)])
def test_prefix_tree_scores_match_cpu(
    make_tiny_checkpoint, architecture, max_batch_tokens, precision, tolerance
):
    checkpoint = make_tiny_checkpoint(architecture)
    prefix_ids = np.arange(5, 38, dtype=np.int32)
    sequences = [np.concatenate([prefix_ids, ids]) for ids in generate_sequences(30, 1, 30)]
    last_requests = [make_requests([ids])[-1] for ids in sequences]
    engine = load_engine(checkpoint, precision, max_batch_tokens, has_long_prefixes=True)
    actual = engine.score_tokens(last_requests, OutputType.SCORE)["surprisal"]
    log_probs, _ = compute_reference(checkpoint, sequences)
    last_indices = np.cumsum([len(ids) for ids in sequences]) - 1
    assert np.abs(actual - select_surprisal(log_probs, sequences)[last_indices]).mean() < tolerance


@all_architectures
def test_hidden_states_and_entropy_match_cpu(make_tiny_checkpoint, architecture):
    tolerance = get_tolerance(architecture)
    engine = load_engine(make_tiny_checkpoint(architecture))
    log_probs, hidden_states = compute_reference(make_tiny_checkpoint(architecture), SEQUENCES)
    actual = engine.score_tokens(make_requests(SEQUENCES), OutputType.SCORE_AND_STATE)
    assert_close(actual["hidden_state"], hidden_states[-1], tolerance)
    assert_close(actual["entropy"], -(2**log_probs * log_probs).sum(1), tolerance)
    actual = engine.score_tokens(make_requests(SEQUENCES), OutputType.MIDDLE_STATE)
    middle_layer_index = get_middle_layer_index(len(hidden_states) - 1)
    assert_close(actual["hidden_state"], hidden_states[middle_layer_index], tolerance)


@all_architectures
@pytest.mark.parametrize("layer_index", [1, 3, ALL_LAYERS])
def test_pooled_states_match_cpu(make_tiny_checkpoint, architecture, layer_index):
    inputs = [(ids, [(layer_index, (0, len(ids) - 1))]) for ids in SEQUENCES]
    actual = load_engine(make_tiny_checkpoint(architecture)).pool_hidden_states(inputs)[:, 0]
    _, hidden_states = compute_reference(make_tiny_checkpoint(architecture), SEQUENCES)
    states = hidden_states[1:].mean(0) if layer_index == ALL_LAYERS else hidden_states[layer_index]
    offsets = np.cumsum([0, *map(len, SEQUENCES)])
    assert_close(
        actual, (states[offsets[:-1]] + states[offsets[1:] - 1]) / 2, get_tolerance(architecture)
    )


@all_architectures
def test_bf16_error_is_comparable_to_reference_bf16(make_tiny_checkpoint, architecture):
    actual = load_engine(make_tiny_checkpoint(architecture), "bf16").score_tokens(
        make_requests(SEQUENCES), OutputType.SCORE
    )
    expected, reference_bf16 = (
        select_surprisal(
            compute_reference(make_tiny_checkpoint(architecture), SEQUENCES, dtype)[0], SEQUENCES
        )
        for dtype in (torch.float32, torch.bfloat16)
    )
    mean_error = np.abs(actual["surprisal"] - expected).mean()
    assert 0 < mean_error < 1.5 * np.abs(reference_bf16 - expected).mean()
    assert mean_error < 0.3 or architecture == "convbert"  # see get_tolerance


@pytest.mark.parametrize("architecture", ["roberta", "electra", "gpt2", "mistral"])
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_batch_may_exceed_cuda_grid_limit(make_tiny_checkpoint, architecture, precision):
    """Score more sequences of one length than the 65,535 blocks of a CUDA grid's y or z axis."""
    sequences = generate_sequences(70_000, 6, 6)
    requests = [TokenRequest(ids.tobytes(), 5, 7) for ids in sequences]
    actual, expected = (
        load_engine(make_tiny_checkpoint(architecture), precision, max_batch_tokens).score_tokens(
            requests, OutputType.SCORE
        )
        for max_batch_tokens in (500_000, 30_000)
    )
    tolerance = get_tolerance(architecture) if precision == "fp32" else 0.3
    assert np.quantile(np.abs(actual["surprisal"] - expected["surprisal"]), 0.99) < tolerance


def test_auto_selects_gpu():
    device = devices.select_device("auto", "fp32")
    assert device.type == "cuda"
    assert devices.describe_device(device) == torch.cuda.get_device_name(device)
    assert devices.estimate_max_batch_tokens(device, 100_000) > devices.CPU_BATCH_TOKENS


def test_second_process_waits_for_device_lock(tmp_path):
    # Every visible device is locked, so that the second process has no free one to take.
    uuids = [
        str(torch.cuda.get_device_properties(index).uuid)
        for index in range(torch.cuda.device_count())
    ]
    locks = [devices.acquire_device_lock([uuid], tmp_path)[1] for uuid in uuids]
    code = (
        "from idiomscope.models.inference import devices;"
        "print(devices.select_device('cuda', 'fp32', lock=True))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            # Libraries may write to stderr before the message does.
            assert any("Waiting for a GPU" in line for line in process.stderr)
            assert process.poll() is None
        finally:
            for lock in locks:
                lock.release()
        stdout, _ = process.communicate(timeout=60)
    assert stdout.startswith("cuda:")


@pytest.fixture
def limit_memory():
    """Yield a function that limits this process to `extra_bytes` more than it has reserved."""
    device = devices.select_device("cuda", "fp32")

    def set_limit(extra_bytes):
        gc.collect()
        torch.cuda.empty_cache()
        max_bytes = torch.cuda.memory_reserved(device) + extra_bytes
        total_bytes = torch.cuda.get_device_properties(device).total_memory
        torch.cuda.set_per_process_memory_fraction(max_bytes / total_bytes, device)

    yield set_limit
    torch.cuda.set_per_process_memory_fraction(1.0, device)


@pytest.mark.parametrize("architecture", ["roberta", "electra", "gpt2"])
def test_engine_recovers_from_out_of_memory(make_tiny_checkpoint, limit_memory, architecture):
    requests = make_requests(generate_sequences(2000, 20, 60))
    engine = load_engine(make_tiny_checkpoint(architecture), max_batch_tokens=100_000)
    expected = engine.score_tokens(requests, OutputType.SCORE)
    oom_count = torch.cuda.memory_stats()["num_ooms"]
    limit_memory(64 * 2**20)
    actual = engine.score_tokens(requests, OutputType.SCORE)
    assert torch.cuda.memory_stats()["num_ooms"] > oom_count
    assert engine.max_batch_tokens < 50_000
    assert_close(actual["surprisal"], expected["surprisal"], get_tolerance(architecture))


def test_model_larger_than_free_memory_is_rejected(make_tiny_checkpoint, tmp_path, limit_memory):
    config = transformers.AutoConfig.from_pretrained(
        make_tiny_checkpoint("bert"), intermediate_size=2**19
    )
    transformers.BertForMaskedLM(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(make_tiny_checkpoint("bert")).save_pretrained(
        tmp_path
    )
    limit_memory(0)
    with pytest.raises(UserError, match="more than is free on the"):
        idiomscope.score("a word", tmp_path)


@all_architectures
@pytest.mark.parametrize("expressions", [False, True])
def test_score_api_matches_cpu(
    make_tiny_checkpoint, tmp_path, monkeypatch, architecture, expressions
):
    sentences = [
        "She [[spilled the beans]] at dinner.",
        "The cook didn't wash the dishes, and left.",
        "He cut the onions and " * 20 + "[[hit the roof]].",  # exceeds the model's max length
    ]

    def score_sentences(copy_name):
        # `score` keeps the last model loaded, so each device needs its own copy of the checkpoint.
        checkpoint = make_tiny_checkpoint(architecture)
        checkpoint_dir = checkpoints.copy_checkpoint(checkpoint, tmp_path / copy_name)
        return idiomscope.score(sentences, checkpoint_dir, expressions=expressions)

    def count_allocations():
        return torch.cuda.memory_stats().get("allocation.all.allocated", 0)

    initial_count = count_allocations()
    actual = score_sentences("gpu")
    count_after_gpu = count_allocations()
    assert count_after_gpu > initial_count
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    expected = score_sentences("cpu")
    monkeypatch.undo()
    assert count_allocations() == count_after_gpu
    assert expected["surprisal"].notna().sum() >= 2
    columns = expected.select_dtypes("floating").columns.difference(["rank"])
    np.testing.assert_allclose(
        actual[columns], expected[columns], rtol=0, atol=get_tolerance(architecture)
    )
