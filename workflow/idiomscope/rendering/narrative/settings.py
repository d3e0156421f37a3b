"""The sentences of the methods section that state a study's settings."""

from collections.abc import Iterator
from pathlib import PurePath

from pydantic import JsonValue

from idiomscope.report.formatting import quote_label
from idiomscope.report.prose import format_code, format_list
from idiomscope.report.results import Results
from idiomscope.settings import Settings

# The keys that only name or describe a study. Every other setting may change a result.
_DESCRIPTIVE_KEYS = {"name", "description"}
_MAX_LISTED_VALUES = 20
_TARGET_DESCRIPTIONS: dict[str | int, str] = {
    "all": "every word of each expression",
    "first": "the first word of each expression",
    "last": "the last word of each expression",
    "content": "the content words of each expression",
}


def describe_target(target: str | int) -> str:
    """Return a noun phrase for the words that a corpus's `target` setting selects."""
    return _TARGET_DESCRIPTIONS.get(target, f"word {target} of each citation form")


def describe_selection(results: Results) -> Iterator[str]:
    """Yield the sentences on the corpus's `labels`, `where` and `target`."""
    corpus = results.corpora[results.study.corpus]
    if corpus.labels:
        renames = (
            f"{quote_label(old)} as {quote_label(new)}" for old, new in corpus.labels.items()
        )
        yield f"We relabelled {format_list(renames, _MAX_LISTED_VALUES)}."
    for column, values in corpus.where.items():
        alternatives = format_list(map(quote_label, values), _MAX_LISTED_VALUES)
        yield f"Uses were selected by {quote_label(column)}: {alternatives}."
    if corpus.target != "all" or "coverage" in results.tables:
        yield f"The target was {describe_target(corpus.target)}."


def describe_settings(results: Results) -> Iterator[str]:
    """Yield a sentence for the study and for each corpus and model, with its non-default settings.

    The settings classes are the source, so a plug-in's or a new setting is included too.
    """
    sections = {
        "The study": results.study,
        **{f"The corpus {quote_label(name)}": corpus for name, corpus in results.corpora.items()},
        **{f"The model {quote_label(name)}": model for name, model in results.models.items()},
        "The statistics": results.statistics,
    }
    yield "All settings had their default values, except as follows."
    for subject, settings in sections.items():
        if items := format_changed_settings(settings):
            yield f"{subject} had {format_list(map(format_code, items))}."


def format_changed_settings(settings: Settings) -> list[str]:
    """Return `key: value` for the plug-in's name, and for each setting that is not its default."""
    values = settings.dump(exclude_defaults=True, exclude=_DESCRIPTIVE_KEYS)
    if settings.discriminator:
        key, _ = settings.discriminator
        values = {key: getattr(settings, key)} | values
    return [f"{key}: {_format_value(value)}" for key, value in values.items()]


def _format_value(value: JsonValue) -> str:
    """Return `value` in the style of YAML's flow collections."""
    if isinstance(value, dict):
        items = (f"{key}: {_format_value(item)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    if isinstance(value, list):
        texts = [_format_value(item) for item in value[:_MAX_LISTED_VALUES]]
        if len(value) > len(texts):
            texts.append(f"and {len(value) - len(texts):,} more")
        return f"[{', '.join(texts)}]"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    # A directory on the author's computer means nothing to the reader of a paper.
    if text.startswith(("/", "~/")):
        return PurePath(text).name or text
    return text
