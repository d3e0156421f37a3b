"""Merging the sentences that each model of a series would otherwise repeat."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePath

from idiomscope.report.prose import format_list
from idiomscope.report.results import Results


def collect_model_sentences(
    results: Results, names: Iterable[str], describe_model: Callable[[str], Iterable[str]]
) -> list[str]:
    """Return the sentences of `describe_model(name)` for each of `names`.

    In a series, those that differ only in the model's name become one, which lists the names.
    """
    if not results.study.series:
        return [sentence for name in names for sentence in describe_model(name)]
    mentions_by_template = defaultdict(list)
    for name in names:
        pattern = _compile_mention_pattern(name, getattr(results.models[name], "checkpoint", None))
        for sentence in describe_model(name):
            parts = pattern.split(sentence, maxsplit=1)
            prefix, mention, suffix = parts if len(parts) > 1 else (sentence, "", "")
            mentions_by_template[prefix, suffix].append(mention)
    return [
        prefix + format_list(dict.fromkeys(mentions)) + suffix
        for (prefix, suffix), mentions in mentions_by_template.items()
    ]


def _compile_mention_pattern(name: str, checkpoint: str | None) -> re.Pattern[str]:
    """Return a pattern for a model's name or checkpoint. A citation's key repeats the latter."""
    alternatives = [f"“{re.escape(name)}”", re.escape(name)]
    if checkpoint:
        escaped = re.escape(checkpoint)
        alternatives += [rf"{escaped}(?: \S+{escaped}\S+)?", re.escape(PurePath(checkpoint).name)]
    return re.compile(rf"(?<!\S)({'|'.join(filter(None, alternatives))})(?!\S)")
