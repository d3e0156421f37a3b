"""The report's text for a prompted model. `report.hooks.ModelTextPart` documents the hooks."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import pandas as pd

from idiomscope.labels import DECISION_THRESHOLD
from idiomscope.models.inference import text as checkpoint_text
from idiomscope.models.prompt import Prompt, PromptScorerMetadata
from idiomscope.models.prompt.variants import VariantScores, list_variant_keys
from idiomscope.report.formatting import format_number, format_percent, is_number, quote_label
from idiomscope.report.prose import format_count, format_list
from idiomscope.report.results import Results

# Below this, the model would usually reply with something other than an answer.
_MIN_ANSWER_PROBABILITY = 0.5
# If one label has at least this fraction of the predictions, the threshold separates little.
_ONE_SIDED_FRACTION = 0.95


def describe_model(results: Results, name: str) -> str:
    model: Prompt = results.models[name]
    return f"{Path(model.checkpoint).name}, prompted with {format_count(model.shots, 'shot')}"


def build_tables(results: Results, name: str) -> dict[str, pd.DataFrame]:
    prompts = json.loads(_get_scoring_metadata(results, name)["prompts"])
    texts = [prompt.replace("\\", r"\\").replace("\n", r"\n") for prompt in prompts]
    tables = {"prompts": list_variant_keys(results.models[name]).assign(prompt=texts)}
    scores = _read_scores(results, name)
    if len(scores.p_idiomatic):
        tables["prompt_results"] = scores.summarize(results.rows("predictions", model=name))
    return tables


def methods(results: Results, name: str) -> list[str]:
    # As one text, because the report omits a sentence that another model already has.
    return [" ".join(_iter_method_sentences(results, name))]


def _iter_method_sentences(results: Results, name: str) -> Iterator[str]:
    model: Prompt = results.models[name]
    is_chat = _get_scoring_metadata(results, name)["prompt_format"] == "chat"
    variant_count = len(model.list_variants())
    orders = ""
    if variant_count > len(model.templates):
        orders = ", with both orders of the answers"
    yield (
        f"The model {quote_label(name)} is {checkpoint_text.describe_checkpoint(results, name)}. It"
        f" was asked about each use {'under its chat template' if is_chat else 'in plain text'}, in"
        f" {format_count(len(model.templates), 'wording')}{orders}"
        f" ({format_count(variant_count, 'prompt')})."
    )
    if model.context and results.corpus_metadata[results.study.corpus]["with_neighbours"]:
        yield "Its prompts included the neighbouring sentences."
    if model.shots:
        yield (
            f"Each prompt began with {format_count(model.shots, 'labelled example')} from"
            f" {format_list(map(results.format_corpus_name, model.train))}, drawn at random with"
            f" seed {model.seed} and balanced between the labels. An example was never of the"
            " expression that was asked about."
        )
    yield (
        "No text was generated. The probabilities of the answers"
        f" {quote_label(model.answers.idiomatic)} and {quote_label(model.answers.literal)} were"
        " normalized to sum to 1 and averaged over the prompts, and a use was classified as"
        " idiomatic at 0.5 or more."
    )


def describe_caveats(results: Results, name: str) -> Iterator[str]:
    yield from checkpoint_text.describe_caveats(results, name)
    scores = _read_scores(results, name)
    quoted_name = quote_label(name)
    if scores.unscored_count:
        yield (
            f"{quoted_name} predicts no label for {format_count(scores.unscored_count, 'use')},"
            " for which a prompt is longer than the checkpoint takes."
        )
    if scores.p_idiomatic.empty:
        return
    table = scores.summarize(results.rows("predictions", model=name))
    if len(table) > 1:
        yield _describe_spread(table, scores, quoted_name)
    if (answer_probability := scores.answer_probability.mean()) < _MIN_ANSWER_PROBABILITY:
        yield (
            f"{quoted_name} gives the two answers {format_percent(answer_probability)} of its"
            " probability on average, so it would usually reply with something else."
        )
    idiomatic_fraction = (scores.p_idiomatic.mean(axis=1) >= DECISION_THRESHOLD).mean()
    if max(idiomatic_fraction, 1 - idiomatic_fraction) >= _ONE_SIDED_FRACTION:
        yield (
            f"{quoted_name} labels {format_percent(idiomatic_fraction)} of the uses idiomatic. Its"
            " labels may reflect a preference for one answer, whatever the sentence."
        )
    if results.corpora[results.study.corpus].expressions:
        yield (
            f"{quoted_name} has no answer for a chance co-occurrence of an expression's words. Read"
            " its “literal” as “not idiomatic”."
        )


def _describe_spread(table: pd.DataFrame, scores: VariantScores, quoted_name: str) -> str:
    def format_range(column: str, format_value: Callable[[float], str]) -> str:
        bounds = map(format_value, (table[column].min(), table[column].max()))
        return " to ".join(dict.fromkeys(bounds))

    clauses = [f"it labels {format_range('share_idiomatic', format_percent)} of the uses idiomatic"]
    for column, term in ("macro_f1", "macro-F1"), ("auc_within", "AUC"):
        if column in table and table[column].notna().all():
            clauses.append(f"its {term} is {format_range(column, format_number)}")
    text = (
        f"{quoted_name} averages the probabilities from {len(table)} prompts. With a single one,"
        f" {format_list(clauses)}."
    )
    if is_number(order_sensitivity := scores.compute_order_sensitivity()):
        text += (
            f" Swapping the order of the answers changes {format_percent(order_sensitivity)} of a"
            " template's labels."
        )
    return text


def _read_scores(results: Results, name: str) -> VariantScores:
    return VariantScores.read(results.label_paths[name], results.models[name])


def _get_scoring_metadata(results: Results, name: str) -> PromptScorerMetadata:
    return cast("PromptScorerMetadata", results.score_metadata[name]["labels"])
