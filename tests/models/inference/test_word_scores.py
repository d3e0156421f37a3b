"""Adding a per-word score to the masked or the causal kind."""

import math

import numpy as np
import pytest
import torch
import transformers

from idiomscope.corpora.schemas import iter_sentence_blocks
from idiomscope.models.causal import Causal
from idiomscope.models.causal.scorer import Scorer as CausalScorer
from idiomscope.models.inference.requests import OutputType
from idiomscope.models.kind import WordScore
from idiomscope.models.masked import Masked
from idiomscope.models.masked.scorer import Scorer as MaskedScorer
from idiomscope.models.scorer import ScoringContext
from idiomscope.plugins import PluginError
from tests.support.reference_scores import find_word_tokens, run_masked_forward_pass
from tests.support.workflow import LoadedCorpus

TEXT = "She spilled ᚠᚢᚦ on the newspapers."
WORD_SCORES = (
    WordScore("first_entropy", "The entropy of the prediction for the word's first token."),
    WordScore("last_surprisal", "The surprisal of the word's last token."),
)


class WordScoreMixin:
    word_output_type = OutputType.SCORE_AND_STATISTICS

    def compute_word_scores(self, word, token_outputs):
        return {
            "first_entropy": token_outputs["entropy"][0],
            "last_surprisal": token_outputs["surprisal"][-1],
        }


class ExtendedMaskedScorer(WordScoreMixin, MaskedScorer):
    pass


class ExtendedCausalScorer(WordScoreMixin, CausalScorer):
    pass


@pytest.fixture
def block(work_dir):
    (work_dir / "t.csv").write_text(f"sentence\n[[{TEXT}]]", encoding="utf-8")
    (block,) = iter_sentence_blocks(LoadedCorpus(work_dir / "t.csv").files)
    return block


def score_all_words(scorer_class, model, block):
    scorer = scorer_class(model, ScoringContext())
    scores = scorer.words(block, np.ones(len(block.words), bool)).to_pandas()
    return scores.assign(start=block.words["start"].to_numpy(), end=block.words["end"].to_numpy())


def compute_entropy(log_probs):
    return -(log_probs.exp() * log_probs).sum().item() / math.log(2)


def assert_last_surprisal_matches_token_probability(word):
    assert 2**-word.last_surprisal == pytest.approx(word.piece_probabilities[-1], rel=1e-5)


def test_masked_scorer_returns_declared_scores(make_tiny_checkpoint, block, monkeypatch):
    monkeypatch.setattr(Masked, "word_scores", WORD_SCORES)
    checkpoint = make_tiny_checkpoint("bert")
    scores = score_all_words(ExtendedMaskedScorer, Masked(checkpoint=checkpoint), block)
    assert list(scores["first_entropy"].isna()) == [False, False, True, False, False, False]
    for word in scores.dropna(subset="surprisal").itertuples():
        input_ids, positions = find_word_tokens(checkpoint, TEXT, word.start, word.end)
        log_probs, _ = run_masked_forward_pass(checkpoint, input_ids, positions)
        expected = compute_entropy(log_probs[positions[0]])
        assert word.first_entropy == pytest.approx(expected, abs=1e-3)
        assert_last_surprisal_matches_token_probability(word)


@torch.no_grad()
def test_causal_scorer_returns_declared_scores(make_tiny_checkpoint, block, monkeypatch):
    monkeypatch.setattr(Causal, "word_scores", WORD_SCORES)
    checkpoint = make_tiny_checkpoint("gpt2")
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(checkpoint)
    model = transformers.AutoModelForCausalLM.from_pretrained(checkpoint)
    scores = score_all_words(ExtendedCausalScorer, Causal(checkpoint=checkpoint), block)
    assert len(scores) == 6
    for word in scores.itertuples():
        input_ids = [tokenizer.bos_token_id, *tokenizer.encode(TEXT[: word.start].rstrip())]
        log_probs = model(torch.tensor([input_ids])).logits[0, -1].log_softmax(0)
        assert word.first_entropy == pytest.approx(compute_entropy(log_probs), abs=1e-3)
        assert_last_surprisal_matches_token_probability(word)


def test_scorer_rejects_declared_score_without_value(make_tiny_checkpoint, block, monkeypatch):
    monkeypatch.setattr(Masked, "word_scores", (*WORD_SCORES, WordScore("absent", "")))
    model = Masked(checkpoint=make_tiny_checkpoint("bert"))
    with pytest.raises(PluginError, match=r"Masked\.word_scores declares .*'absent'"):
        score_all_words(ExtendedMaskedScorer, model, block)
