"""A classifier's features against the hidden states that transformers computes."""

import numpy as np
import pytest

from idiomscope.models.classifier.features import FeatureExtractor
from idiomscope.models.scorer import ScoringContext
from tests.models.classifier.helpers import make_classifier_settings, parse_use

pytestmark = pytest.mark.slow


def compute_reference_features(checkpoint, use):
    """Return the features of `use` for `window: 2` and `layer: 2`."""
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    model = AutoModelForMaskedLM.from_pretrained(checkpoint).eval()
    encoding = tokenizer(use.text, add_special_tokens=False)
    use_tokens = sorted(
        {encoding.char_to_token(offset) for span in use.targets for offset in range(*span)}
    )
    window_ids = encoding["input_ids"][use_tokens[0] - 2 : use_tokens[-1] + 3]
    bos_token_id, *_, eos_token_id = tokenizer("a")["input_ids"]
    input_ids = torch.tensor([[bos_token_id, *window_ids, eos_token_id]])
    with torch.no_grad():
        hidden_states = model(input_ids, output_hidden_states=True).hidden_states
    use_positions = [index - use_tokens[0] + 3 for index in use_tokens]
    context_positions = [
        position for position in range(1, len(window_ids) + 1) if position not in use_positions
    ]
    pools = [
        (2, use_positions),
        (2, [use_positions[-1] + 1]),
        (2, context_positions),
        (1, use_positions),
    ]
    return np.concatenate(
        [hidden_states[layer][0, positions].mean(0).numpy() for layer, positions in pools]
    )


def test_extract_features_pools_hidden_states_in_a_window(make_tiny_checkpoint):
    checkpoint = make_tiny_checkpoint("roberta")
    model = make_classifier_settings(checkpoint, window=2, layer=2, precision="fp32")
    use = parse_use("Then my old friend [[hit]] the very [[roof]] and left the house in a hurry.")
    overlong_use = parse_use("He [[hit]] " + "the big " * 400 + "[[roof]].")
    extractor = FeatureExtractor(model, ScoringContext())
    features = extractor.extract_features([parse_use("[[Roof]]"), use, overlong_use])
    assert features[1] == pytest.approx(compute_reference_features(checkpoint, use), abs=2e-3)
    assert list(np.isnan(features).any(axis=1)) == [False, False, True]


@pytest.mark.parametrize(
    ("context", "equivalent_sentence"),
    [(True, "It rained. He [[left]]. So."), (False, "He [[left]].")],
)
def test_extract_features_uses_neighbors_only_with_context(
    make_tiny_checkpoint, context, equivalent_sentence
):
    model = make_classifier_settings(make_tiny_checkpoint("roberta"), context=context)
    extractor = FeatureExtractor(model, ScoringContext())
    actual = extractor.extract_features(
        [parse_use("He [[left]].", before="It rained.", after="So.")]
    )
    assert actual == pytest.approx(extractor.extract_features([parse_use(equivalent_sentence)]))
