"""The report's text for `kind: given`. `report.hooks.ModelTextPart` documents the hooks."""

import json
from collections.abc import Iterator
from typing import cast

from idiomscope.labels import IDIOMATIC
from idiomscope.models.given import GivenPredictions, PredictionMetadata
from idiomscope.models.masked import text as masked_text
from idiomscope.report.formatting import quote_label
from idiomscope.report.prose import format_count, format_list, format_narrative_citation
from idiomscope.report.results import Results

_CITATION_KEY = "liu2024"
_MAX_LISTED_CODES = 8


def describe_model(results: Results, name: str) -> str:
    if not _has_predictions(results, name):
        return "published scores"
    return f"imported {_get_metadata(results, name)['value_type']}"


def get_source_citation_key(results: Results, name: str) -> str | None:
    return None if _has_predictions(results, name) else _CITATION_KEY


def describe_scale(results: Results, name: str) -> str:
    # The published scores are a masked model's.
    return masked_text.describe_scale(results, name)


def methods(results: Results, name: str) -> Iterator[str]:
    if not _has_predictions(results, name):
        yield f"The scores were those published by {format_narrative_citation(_CITATION_KEY)}."
        return
    model: GivenPredictions = results.models[name]
    metadata = _get_metadata(results, name)
    content = metadata["value_type"]
    if content != "labels":
        content += f" of {quote_label(model.positive_label or IDIOMATIC)}"
    if label_codes := json.loads(metadata["label_codes"]):
        codes = (f"{quote_label(code)} as {label}" for code, label in label_codes.items())
        content += f", with {format_list(codes, _MAX_LISTED_CODES)}"
    yield (
        f"The predictions of {quote_label(name)} were made elsewhere, and read from the column"
        f" {quote_label(model.column)} as {content}."
    )


def describe_caveats(results: Results, name: str) -> Iterator[str]:
    if not _has_predictions(results, name):
        return
    metadata = _get_metadata(results, name)
    if undecided_count := metadata["undecided"]:
        counts: dict[str, int] = json.loads(metadata["undecided_answers"])
        answers = format_list(
            f"{quote_label(answer) if answer else 'an empty cell'} ({count:,})"
            for answer, count in counts.items()
        )
        is_complete = sum(counts.values()) == undecided_count
        yield (
            f"For {format_count(undecided_count, 'use')}, the answer of {quote_label(name)} is no"
            f" label{':' if is_complete else '. The commonest such answers are'} {answers}."
        )
    yield (
        "Imported predictions come from a model whose training data are unknown here, and may"
        " include this corpus."
    )


def _has_predictions(results: Results, name: str) -> bool:
    return isinstance(results.models[name], GivenPredictions)


def _get_metadata(results: Results, name: str) -> PredictionMetadata:
    return cast("PredictionMetadata", results.score_metadata[name]["labels"])
