"""Random checkpoints and texts for gpu.py."""

import string
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
import transformers

from harness import load_checkpoint_builders

CHECKPOINTS = load_checkpoint_builders()


@dataclass(frozen=True)
class Workload:
    name: str
    architecture: str
    sentence_count: int
    model_options: dict[str, int]
    vocab_size: int = 50_265

    @property
    def is_causal(self) -> bool:
        return self.architecture in CHECKPOINTS["CAUSAL_MODEL_CLASSES"]


LLAMA_1B = {
    "hidden_size": 2048,
    "intermediate_size": 8192,
    "num_hidden_layers": 16,
    "num_key_value_heads": 8,
    "tie_word_embeddings": True,
}
TINY_MODEL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GPU_WORKLOADS = (
    Workload("roberta-base, masked", "roberta", 1000, {}),
    Workload("GPT-2, causal", "gpt2", 8000, {}),
    Workload("Llama 1B, causal", "llama", 3000, LLAMA_1B),
)
CPU_WORKLOADS = (
    Workload("Tiny RoBERTa, masked", "roberta", 8, TINY_MODEL | {"intermediate_size": 64}, 800),
    Workload("Tiny GPT-2, causal", "gpt2", 32, TINY_MODEL, 800),
)


@cache
def generate_lexicon(size: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    letters = rng.choice(list(string.ascii_lowercase), (size, 8))
    return np.array(["".join(word[: rng.integers(3, 9)]) for word in letters])


def generate_texts(count: int, vocab_size: int, seed: int) -> list[str]:
    """Return sentences of Zipf-distributed pseudowords, with a median length of 18 words.

    They have no punctuation, so that word-level and token-level scorers score the same tokens.
    """
    rng = np.random.default_rng(seed)
    lexicon = generate_lexicon(vocab_size)
    weights = 1 / np.arange(3, len(lexicon) + 3)
    lengths = rng.lognormal(np.log(18), 0.45, count).clip(3, 60).round().astype(int)
    words = rng.choice(lexicon, lengths.sum(), p=weights / weights.sum())
    return [" ".join(sentence) for sentence in np.split(words, np.cumsum(lengths)[:-1])]


def build_checkpoint(workload: Workload, directory: Path, device: torch.device) -> None:
    prefix, _ = CHECKPOINTS["ARCHITECTURES"][workload.architecture]
    causal_class = CHECKPOINTS["CAUSAL_MODEL_CLASSES"].get(workload.architecture)
    texts = generate_texts(workload.vocab_size, workload.vocab_size, seed=0)
    tokenizer = CHECKPOINTS["train_tokenizer"](
        "bytes", texts, workload.vocab_size, add_special_tokens=not causal_class
    )
    if not causal_class:  # minicons skips these tokens, and not `bos_token` or `eos_token`
        tokenizer.add_special_tokens({"cls_token": "<s>", "sep_token": "</s>"})
    config = getattr(transformers, f"{prefix}Config")(
        vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=2, **workload.model_options
    )
    torch.manual_seed(0)
    with device:
        model = getattr(transformers, causal_class or f"{prefix}ForMaskedLM")(config)
    model.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
