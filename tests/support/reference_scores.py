"""Reference scores of masked models: one unbatched transformers forward pass per mask."""

import math
from functools import cache

import torch
import transformers


@cache
def load_masked_model(checkpoint):
    """Return the tokenizer and the model, as transformers loads them."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    model = transformers.AutoModelForMaskedLM.from_pretrained(checkpoint)
    return tokenizer, model.eval()


def find_word_tokens(checkpoint, text, start, end):
    """Return the input IDs of `text` and the positions of the tokens of `text[start:end]`."""
    tokenizer, _ = load_masked_model(checkpoint)
    encoding = tokenizer(text, return_offsets_mapping=True)
    positions = [
        position
        for position, (token_start, token_end) in enumerate(encoding["offset_mapping"])
        if token_start < end and token_end > start
    ]
    # A standalone space marker belongs to the word after it.
    if encoding.tokens()[positions[0] - 1] in "▁Ġ":
        positions.insert(0, positions[0] - 1)
    return encoding["input_ids"], positions


@torch.no_grad()
def run_masked_forward_pass(checkpoint, input_ids, masked_positions):
    """Return the natural log probabilities at each position, and each layer's hidden states."""
    tokenizer, model = load_masked_model(checkpoint)
    masked_ids = [
        tokenizer.mask_token_id if position in masked_positions else token_id
        for position, token_id in enumerate(input_ids)
    ]
    output = model(torch.tensor([masked_ids]), output_hidden_states=True)
    log_probs = output.logits[0].double().log_softmax(-1)
    return log_probs, [hidden_states[0] for hidden_states in output.hidden_states]


def compute_masked_score(checkpoint, input_ids, positions, masking, also_masked=()):
    """Return a word's surprisal in bits, and the worst rank of its tokens.

    Args:
        positions: The positions of the word's tokens in `input_ids`.
        masking: The value of the model setting `masking`.
        also_masked: Other positions, which are masked in every forward pass.
    """
    surprisal = 0
    ranks = []
    for index, position in enumerate(positions):
        masked_positions = {
            "piece": [position],
            "left-to-right": positions[index:],
            "word": positions,
        }[masking]
        all_log_probs, _ = run_masked_forward_pass(
            checkpoint, input_ids, [*masked_positions, *also_masked]
        )
        log_probs = all_log_probs[position]
        token_log_prob = log_probs[input_ids[position]]
        surprisal -= token_log_prob.item() / math.log(2)
        ranks.append(1 + (log_probs > token_log_prob).sum().item())
    return surprisal, max(ranks)
