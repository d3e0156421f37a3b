"""The report's text for a classifier. `report.hooks.ModelTextPart` documents the hooks."""

from collections.abc import Iterator
from typing import cast

import pandas as pd

from idiomscope.labels import CHANCE, IDIOMATIC, LITERAL
from idiomscope.language.codes import match_language_code, normalize_language_code
from idiomscope.models.classifier import (
    Classifier,
    ClassifierScorerMetadata,
    ClassifierTrainingMetadata,
)
from idiomscope.models.classifier.bundled import ACCURACY_FILE, MULTILINGUAL_CLASSIFIER
from idiomscope.models.inference.text import describe_checkpoint
from idiomscope.report.formatting import format_number, format_percent, quote_label
from idiomscope.report.prose import format_citation, format_code, format_count, format_list
from idiomscope.report.results import Results
from idiomscope.storage.paths import ModelFiles
from idiomscope.storage.tables import read_table

_MAX_LISTED_REASONS = 5


def describe_model(results: Results, name: str) -> str:
    checkpoint_name = results.models[name].checkpoint.rstrip("/").rpartition("/")[2]
    return f"classifier on {checkpoint_name}"


def build_tables(results: Results, name: str) -> dict[str, pd.DataFrame]:
    model: Classifier = results.models[name]
    # The multilingual classifier's table pools English with model-written sentences.
    if _is_bundled_multilingual(model) or not _is_trained_in_corpus_language(results, name):
        return {}
    if model.train:
        return {"calibration": results.training_summaries[name]}
    bundled_files = ModelFiles.from_directory(model.bundled_classifier.directory)
    return {"calibration": read_table(bundled_files.summary).to_pandas()}


def methods(results: Results, name: str) -> Iterator[str]:
    model: Classifier = results.models[name]
    training = _get_training_metadata(results, name)
    label_counts = format_list(
        f"{training['uses'][label]:,} {label}"
        for label in (IDIOMATIC, LITERAL, CHANCE)
        if training["uses"].get(label)
    )
    yield (
        f"The classifier {quote_label(name)} is a logistic regression on the hidden states of"
        f" {describe_checkpoint(results, name)}, at layer {training['layer']}, in a window of"
        f" {format_count(model.window, 'token')} on each side of a use. It was trained on"
        f" {label_counts} uses of {format_count(training['expressions'], 'expression')} from"
        f" {_format_training_corpora(results, name)}, of which at most {model.most} were sampled"
        " for each expression and label."
    )
    if model.adapters:
        fine_tuning = training["fine_tuning"]
        layer_count = min(model.adapters.layers, training["layer"])
        yield (
            f"Adapters of rank {model.adapters.rank}{format_citation('hu2022')} on the last"
            f" {format_count(layer_count, 'layer')} up to that one were fine-tuned with it, for"
            f" {format_count(model.adapters.epochs, 'epoch')} of"
            f" {fine_tuning['uses_per_epoch']:,} examples with balanced labels"
            f" ({fine_tuning['uses']:,} distinct uses in all). Fine-tuning held out"
            f" {format_count(fine_tuning['held_out_expressions'], 'expression')}."
        )
    if model.unlabelled:
        yield f"Unlabelled matches in its training data counted as {model.unlabelled}."
    if training["decoys"]:
        yield (
            "To distinguish chance co-occurrences from literal uses, it was also trained on"
            f" {format_count(training['decoys'], 'random word sequence')}."
        )
    offset_subject = "Each of these" if model.adapters else "An expression in its training data"
    yield (
        f"Its probabilities were calibrated on held-out expressions. {offset_subject} also has an"
        " offset, which reflects how often it was idiomatic there. A use is classified as idiomatic"
        " at a probability of 0.5 or more."
    )


def describe_caveats(results: Results, name: str) -> Iterator[str]:
    model: Classifier = results.models[name]
    training = _get_training_metadata(results, name)
    quoted_name = quote_label(name)
    if _is_bundled_multilingual(model):
        yield from _describe_benchmark_accuracy(results, name)
    else:
        yield from _describe_held_out_accuracy(results, name)
    if training["decoys"] > training["uses"].get(CHANCE, 0):
        yield (
            f"{quoted_name} learnt chance co-occurrences mainly from random word sequences, and may"
            " classify most real ones as literal. Read its “literal” as “not idiomatic” until you"
            " have checked."
        )
    yield from _describe_training_uses(results, name)
    if model.train and (dropped_counts := training["left_out"]):
        reasons = (f"{count:,} {reason}" for reason, count in dropped_counts.items())
        yield (
            f"The training of {quoted_name} skipped some uses:"
            f" {format_list(reasons, _MAX_LISTED_REASONS)}."
        )


def _describe_held_out_accuracy(results: Results, name: str) -> Iterator[str]:
    metrics = _get_training_metadata(results, name)["held_out"]
    precision = metrics["precision"]
    recall = metrics["recall"]
    quoted_name = quote_label(name)
    languages = format_list(map(format_code, _list_training_languages(results, name)))
    if not _is_trained_in_corpus_language(results, name):
        yield (
            f"{quoted_name} was trained and tested in {languages}, and this corpus is in"
            f" {format_code(_get_corpus_language(results))}. Its accuracy here is unknown."
        )
    elif precision is not None and recall is not None:
        yield (
            f"On held-out expressions of {_format_training_corpora(results, name)}, in {languages},"
            f" {format_percent(precision)} of the uses that {quoted_name} classified as idiomatic"
            f" were idiomatic (precision), and it found {format_percent(recall)} of the idiomatic"
            f" uses (recall; macro-F1 {format_number(metrics['macro_f1'], 2)}). It may be less"
            " accurate on other text or other types of expression."
        )


def _describe_benchmark_accuracy(results: Results, name: str) -> Iterator[str]:
    """Yield what was measured for the multilingual classifier in the corpus's language."""
    language = _get_corpus_language(results)
    quoted_name = quote_label(name)
    all_rows = pd.read_csv(ACCURACY_FILE, keep_default_na=False)
    rows = all_rows[all_rows["language"] == normalize_language_code(language)].to_dict("records")
    for row in rows:
        yield (
            f"In {format_code(language)}, on {row['uses']:,} human-labelled uses of"
            f" {row['expressions']} unseen expressions from {row['corpus']}, {quoted_name} had a"
            f" macro-F1 of {format_number(row['macro_f1'], 2)} (95% CI"
            f" {format_number(row['macro_f1_low'], 2)} to"
            f" {format_number(row['macro_f1_high'], 2)})."
        )
    if rows:
        yield "It may be less accurate on other text or other types of expression."
        return
    is_trained = _is_trained_in_corpus_language(results, name)
    yield (
        f"The accuracy of {quoted_name} in {format_code(language)} has not been measured against"
        f" human labels. It was trained on {'only model-written' if is_trained else 'no'} sentences"
        " in that language. To measure it, review a random sample of the matches."
    )


def _describe_training_uses(results: Results, name: str) -> Iterator[str]:
    """Yield the numbers of scored uses that are in the training data, or have no prediction."""
    scoring = _get_scoring_metadata(results, name)
    quoted_name = quote_label(name)
    has_adapters = bool(results.models[name].adapters)
    if seen_count := scoring.get("uses_seen"):
        if has_adapters:
            yield (
                f"{seen_count:,} of these uses are in the training data of {quoted_name}. It"
                " classifies only those of the expressions that were held out from fine-tuning."
            )
        else:
            yield (
                f"{quoted_name} was trained on {seen_count:,} of these uses. Each of them is"
                " classified by a cross-validation model that was trained on neither it nor its"
                " expression."
            )
    if undecided_count := scoring.get("undecided"):
        training_data = "its adapters" if has_adapters else "every cross-validation fold"
        yield (
            f"{quoted_name} predicts no label for {format_count(undecided_count, 'use')}: too long"
            f" for the checkpoint, or in the training data of {training_data}."
        )


def _is_bundled_multilingual(model: Classifier) -> bool:
    return not model.train and model.bundled_classifier == MULTILINGUAL_CLASSIFIER


def _get_corpus_language(results: Results) -> str:
    return results.corpus_metadata[results.study.corpus]["language"]


def _list_training_languages(results: Results, name: str) -> list[str]:
    model: Classifier = results.models[name]
    if not model.train:
        return model.bundled_classifier.list_training_languages()
    return sorted({results.corpus_metadata[corpus]["language"] for corpus in model.train})


def _is_trained_in_corpus_language(results: Results, name: str) -> bool:
    languages = _list_training_languages(results, name)
    return bool(match_language_code(_get_corpus_language(results), languages))


def _get_training_metadata(results: Results, name: str) -> ClassifierTrainingMetadata:
    model: Classifier = results.models[name]
    if model.train:
        return cast("ClassifierTrainingMetadata", results.model_facts[name])
    bundled_files = ModelFiles.from_directory(model.bundled_classifier.directory)
    return cast("ClassifierTrainingMetadata", bundled_files.metadata)


def _get_scoring_metadata(results: Results, name: str) -> ClassifierScorerMetadata:
    return cast("ClassifierScorerMetadata", results.score_metadata.get(name, {}).get("labels", {}))


def _format_training_corpora(results: Results, name: str) -> str:
    model: Classifier = results.models[name]
    if model.train:
        return format_list(map(results.format_corpus_name, model.train))
    magpie = f"MAGPIE{format_citation('haagsma2020')}"
    if not _is_bundled_multilingual(model):
        return magpie
    other_language_count = len(_list_training_languages(results, name)) - 1
    return (
        f"{magpie} and from sentences in {other_language_count} other languages that a language"
        " model wrote and labelled"
    )
