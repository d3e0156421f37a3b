"""The report text for a masked language model: the hooks of `ModelTextPart`."""

from collections.abc import Iterator

from idiomscope.models.inference import text as checkpoint_text
from idiomscope.report.prose import format_citation, format_code, format_narrative_citation
from idiomscope.report.results import Results

_MASKING_DESCRIPTIONS = {
    "piece": f"each token of a word was masked alone, as in {format_narrative_citation('liu2024')}",
    "left-to-right": (
        "each token of a word was masked together with the word's later tokens"
        f"{format_citation('kauf2023')}"
    ),
    "word": "all the tokens of a word were masked at once",
}

describe_model = checkpoint_text.describe_model


def describe_scale(results: Results, name: str) -> str:
    return "predicts each word from the words on both sides"


def methods(results: Results, name: str) -> Iterator[str]:
    procedure = _MASKING_DESCRIPTIONS[results.models[name].masking]
    return checkpoint_text.describe_scoring(results, name, procedure)


def describe_caveats(results: Results, name: str) -> Iterator[str]:
    yield from checkpoint_text.describe_caveats(results, name)
    if results.models[name].masking == "piece":
        yield (
            f"With {format_code('masking: piece')}, a word's other tokens stay visible, so {name}"
            " overestimates the probability of words that have several tokens."
        )
