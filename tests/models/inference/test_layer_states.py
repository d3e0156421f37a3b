"""The scope `states`, against the hidden states of transformers' own forward pass."""

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
import transformers

from idiomscope.models.causal import Causal
from idiomscope.models.inference import layer_states
from idiomscope.models.masked import Masked
from idiomscope.models.scoring import score_shard
from idiomscope.settings import Compute
from idiomscope.storage.paths import StepFiles
from tests.support.checkpoints import CAUSAL_MODEL_CLASSES, HIDDEN_SIZE
from tests.support.workflow import LoadedCorpus

pytestmark = pytest.mark.slow

SENTENCES = [
    "She [[spilled]] the [[beans]] again.",
    "The old dog [[kicked]] [[the]] [[bucket]].",
    "He [[broke]] the [[ice]] at last.",
]
LAYER_COUNT = 4  # three layers and the embeddings


def score_states(directory, model, sentences):
    """Return the corpus, the path of its table of states, and the scope's metadata."""
    rows = [f"{sentence},e{index}" for index, sentence in enumerate(sentences)]
    (directory / "t.csv").write_text("\n".join(["sentence,expression", *rows]))
    corpus = LoadedCorpus(directory / "t.csv")
    outputs = StepFiles(manifest_path=directory / "score.json")
    arguments = (None, None, directory, 0, 1, Compute(device="cpu"), 1)
    metadata = score_shard(outputs, model, ["states"], corpus.files, *arguments)
    return corpus, directory / "states.parquet", metadata["states"]


@torch.no_grad()
def compute_reference_states(checkpoint, prefix_ids, text, spans):
    """Return the mean hidden state of the tokens in `spans`, with a row for each layer."""
    encoding = transformers.AutoTokenizer.from_pretrained(checkpoint)(
        text, return_offsets_mapping=True
    )
    positions = [
        len(prefix_ids) + position
        for position, (token_start, token_end) in enumerate(encoding["offset_mapping"])
        # A standalone space marker belongs to the word after it.
        if any(token_start < end and token_end >= start for start, end in spans)
    ]
    model = transformers.AutoModel.from_pretrained(checkpoint)
    input_ids = torch.tensor([[*prefix_ids, *encoding["input_ids"]]])
    hidden_states = torch.cat(model(input_ids, output_hidden_states=True).hidden_states)
    return hidden_states[:, positions].mean(1).numpy()


@pytest.mark.parametrize("architecture", ["roberta", "modernbert", "gpt2", "gpt-neox", "xglm"])
def test_states_match_reference_at_every_layer(make_tiny_checkpoint, tmp_path, architecture):
    checkpoint = make_tiny_checkpoint(architecture)
    is_causal = architecture in CAUSAL_MODEL_CLASSES
    model = (
        Causal(checkpoint=checkpoint, bos_token="<s>")
        if is_causal
        else Masked(checkpoint=checkpoint)
    )
    corpus, path, metadata = score_states(tmp_path, model, SENTENCES)
    assert metadata["forward_passes"] == len(SENTENCES)
    table = pq.read_table(path).to_pandas().sort_values("layer")
    targets = pq.read_table(corpus.files.targets).to_pandas()
    for occurrence, words in targets.groupby("occurrence"):
        text = corpus.sentences["text"][words["sentence"].iloc[0]]
        spans = words[["start", "end"]].to_numpy()
        expected = compute_reference_states(checkpoint, [0] if is_causal else [], text, spans)
        actual = np.stack(table.loc[table["occurrence"] == occurrence, "state"])
        assert actual == pytest.approx(expected, abs=1e-3)


def test_row_groups_have_one_layer_of_a_bounded_chunk(make_tiny_checkpoint, tmp_path, monkeypatch):
    monkeypatch.setattr(layer_states, "_MAX_CHUNK_BYTES", LAYER_COUNT * HIDDEN_SIZE * 4)
    unscorable_sentence = f"He [[broke]] the [[{'qz' * 60}]]."  # longer than `max_length`
    model = Masked(checkpoint=make_tiny_checkpoint("roberta"))
    _, path, _ = score_states(tmp_path, model, [*SENTENCES, unscorable_sentence])
    file = pq.ParquetFile(path)
    actual = [
        file.read_row_group(index, ["occurrence", "layer"]).to_pylist()
        for index in range(file.num_row_groups)
    ]
    assert actual == [
        [{"occurrence": occurrence, "layer": layer}]
        for occurrence in range(len(SENTENCES))
        for layer in range(LAYER_COUNT)
    ]


def test_use_across_windows_matches_probe_state(make_tiny_checkpoint, tmp_path):
    sentence = f"{'the ' * 40}[[spilled]] {'the ' * 20}[[beans]] {'the ' * 40}end."
    model = Masked(checkpoint=make_tiny_checkpoint("roberta"))
    corpus, path, metadata = score_states(tmp_path, model, [sentence])
    assert metadata["forward_passes"] == 2
    outputs = StepFiles(manifest_path=tmp_path / "score.json")
    arguments = (None, None, tmp_path, 0, 1, Compute(device="cpu"), 1)
    score_shard(outputs, model, ["expression"], corpus.files, *arguments)
    (probe_state,) = pq.read_table(tmp_path / "expression.parquet")["state"].to_pylist()
    actual = pq.read_table(path)["state"][2].as_py()
    assert actual == pytest.approx(probe_state[:HIDDEN_SIZE], abs=1e-4)
