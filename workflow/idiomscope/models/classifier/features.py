"""A classifier's features: mean hidden states from one forward pass over a window around a use."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from idiomscope.corpora.uses import Use
from idiomscope.errors import UserError
from idiomscope.models.classifier import Classifier
from idiomscope.models.inference.adapters import Adapters
from idiomscope.models.inference.requests import get_middle_layer_index
from idiomscope.models.inference.session import InferenceSession
from idiomscope.models.inference.tokenizer import Encoding
from idiomscope.models.scorer import ScoringContext

_FROZEN_POOL_COUNT = 4
_FINE_TUNED_POOL_COUNT = 1
USES_PER_CHUNK = 2048  # limits how many windows and feature vectors are in memory at once


class Window(NamedTuple):
    """The input sequence of one use, and the layer and positions of each mean hidden state."""

    input_ids: NDArray[np.int32]
    pools: tuple[tuple[int, tuple[int, ...]], ...]


class FeatureExtractor:
    """Computes a use's features, which are concatenated means of hidden states.

    At `layer_index`, these are over the use's tokens, the token after it, and the window's other
    tokens. The fourth is over the use's tokens at half that depth. A fine-tuned classifier has
    only the first, and computes it with its trained `adapters`.
    """

    def __init__(
        self, model: Classifier, context: ScoringContext, adapters: Adapters | None = None
    ) -> None:
        self.model = model
        self.on_progress = context.on_progress
        self.session = InferenceSession(model, context, adapters=adapters)
        self.pool_count = _FINE_TUNED_POOL_COUNT if model.adapters else _FROZEN_POOL_COUNT
        num_layers = self.session.checkpoint_config.num_layers
        self.layer_index = model.layer or get_middle_layer_index(num_layers)
        if self.layer_index > num_layers:
            raise UserError(
                f"`layer` is {self.layer_index}, but checkpoint `{model.checkpoint}` has"
                f" {num_layers} layers. Set `layer` to at most {num_layers}."
            )

    def extract_features(self, uses: Sequence[Use]) -> NDArray[np.float32]:
        """Return a row for each use. It is NaN if the use has no token or exceeds `max_length`."""
        feature_count = self.pool_count * self.session.checkpoint_config.hidden_size
        features = np.full((len(uses), feature_count), np.nan, np.float32)
        for start in range(0, len(uses), USES_PER_CHUNK):
            chunk = uses[start : start + USES_PER_CHUNK]
            if windows := self.build_windows(chunk):
                rows = start + np.array(list(windows))
                word_count = sum(len(use.targets) for use in chunk)
                features[rows] = self._pool_hidden_states(list(windows.values()), word_count)
        return features

    def _pool_hidden_states(self, windows: list[Window], word_count: int) -> NDArray[np.float32]:
        """Return a row of features for each window, and report `word_count` words of progress."""
        words_per_pool = word_count / (self.pool_count * len(windows))
        hidden_states = self.session.engine.pool_hidden_states(
            windows, lambda pool_count: self.on_progress(pool_count * words_per_pool)
        )
        return hidden_states.reshape(len(windows), -1)

    def build_windows(self, uses: Sequence[Use]) -> dict[int, Window]:
        """Return the window of each use that has one, by its index in `uses`."""
        inputs = [self._join_context(use) for use in uses]
        distinct_texts = list(dict.fromkeys(text for text, _ in inputs))
        encodings = self.session.tokenizer.encode(distinct_texts)
        encoding_by_text = dict(zip(distinct_texts, encodings, strict=True))
        windows = (
            self._build_window(encoding_by_text[text], use, sentence_offset)
            for use, (text, sentence_offset) in zip(uses, inputs, strict=True)
        )
        return {index: window for index, window in enumerate(windows) if window}

    def _join_context(self, use: Use) -> tuple[str, int]:
        """Return the text to tokenize, and the character offset of the use's sentence in it."""
        if not self.model.context:
            return use.text, 0
        text = " ".join(filter(None, [use.before, use.text, use.after]))
        sentence_offset = len(use.before) + 1 if use.before else 0
        return text, sentence_offset

    def _build_window(self, encoding: Encoding, use: Use, sentence_offset: int) -> Window | None:
        """Return the use's window, or None if the use has no token or exceeds `max_length`."""
        use_tokens = {
            token_index
            for start, end in use.targets
            for token_index in encoding.find_overlapping_tokens(
                (start + sentence_offset, end + sentence_offset)
            )
        }
        if not use_tokens:
            return None
        use_start = min(use_tokens)
        use_end = max(use_tokens) + 1
        prefix_ids = self.session.tokenizer.prefix_ids
        suffix_ids = self.session.tokenizer.suffix_ids
        min_length = len(prefix_ids) + (use_end - use_start) + len(suffix_ids)
        max_context_length = self.session.checkpoint_config.max_length - min_length
        if max_context_length < 0:
            return None
        radius = min(self.model.window, max_context_length // 2)
        window = range(max(0, use_start - radius), min(len(encoding.ids), use_end + radius))
        input_ids = np.concatenate(
            [prefix_ids, encoding.ids[window.start : window.stop], suffix_ids]
        )

        shift = len(prefix_ids) - window.start  # from an index in `encoding` to one in `input_ids`
        use_positions = tuple(index + shift for index in sorted(use_tokens))
        context_positions = tuple(index + shift for index in window if index not in use_tokens)
        # The next token distinguishes `in the black` from `in the black community`.
        next_position = min(use_end + shift, len(input_ids) - 1)
        pools = (
            (self.layer_index, use_positions),
            (self.layer_index, (next_position,)),
            (self.layer_index, context_positions),
            (max(1, self.layer_index // 2), use_positions),
        )
        return Window(input_ids, pools[: self.pool_count])
