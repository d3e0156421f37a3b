"""Tables that are derived for display from those that a study stores."""

import re
from collections import defaultdict

import pandas as pd

from idiomscope.analyses.series.text import build_series_display_tables
from idiomscope.report.hooks import load_model_text, load_study_text
from idiomscope.report.hypothesis_tests import (
    Family,
    convert_tests_to_frame,
)
from idiomscope.report.results import Results
from idiomscope.storage.frames import Tables

_RANKED_EXPRESSION_COUNT = 10  # for each model, at each end of the ranking


def build_display_tables(results: Results) -> Tables:
    """Return the stored tables, with those that the report, models and analysis derive."""
    tables = results.tables | _build_expression_tables(results) | _build_model_tables(results)
    if "published" in tables:
        formatted_values = tables["published"]["published"].map(_format_published_value)
        tables["published"] = tables["published"].assign(published=formatted_values)
    if rejected_entries := results.corpus_metadata[results.study.corpus].get("refused"):
        rows = list(rejected_entries.items())
        tables["refused"] = pd.DataFrame(rows, columns=["entry", "reason"])
    model_tests = [test for test in results.find_tests(family=Family.MODELS) if test.result]
    tables["model_tests"] = convert_tests_to_frame(model_tests).infer_objects()
    return (
        tables
        | build_series_display_tables(results)
        | dict(load_study_text(results).build_tables(results))
    )


def _format_published_value(value: str) -> str:
    """Return a paper's digits with the separators and the minus sign of `format_number`."""
    grouped_value = re.sub(r"^(-?)(\d+)", lambda match: f"{match[1]}{int(match[2]):,}", value)
    return grouped_value.replace("-", "\N{MINUS SIGN}")


def _build_model_tables(results: Results) -> Tables:
    """Return the tables of all models, concatenated by name, with `model` as the first column."""
    parts_by_name: defaultdict[str, list[pd.DataFrame]] = defaultdict(list)
    for model in results.models:
        for name, table in load_model_text(results, model).build_tables(results, model).items():
            part = table.assign(model=model)
            parts_by_name[name].append(part[["model", *part.columns.drop("model")]])
    return {name: pd.concat(parts, ignore_index=True) for name, parts in parts_by_name.items()}


def _build_expression_tables(results: Results) -> Tables:
    """Return the rankings of expressions by surprisal, and each one against its baseline uses."""
    if "by_expression" not in results.tables:
        return {}
    all_rows = results.tables["by_expression"].dropna(subset="surprisal")
    if all_rows.empty:
        return {}
    tested_rows = all_rows[all_rows["label"].isin(results.metadata["tested"])]
    is_baseline = tested_rows["label"].isin([results.metadata["baseline"]])
    ranked_rows = all_rows if is_baseline.all() else tested_rows[~is_baseline]
    rankings = [
        model_rows.sort_values("surprisal")
        for _, model_rows in ranked_rows.groupby("model", sort=False)
    ]
    count = _RANKED_EXPRESSION_COUNT
    return {
        "most_predictable": pd.concat(ranking.head(count) for ranking in rankings),
        "least_predictable": pd.concat(ranking[::-1].head(count) for ranking in rankings),
        "both_uses": _compare_with_baseline(tested_rows[~is_baseline], tested_rows[is_baseline]),
    }


def _compare_with_baseline(rows: pd.DataFrame, baseline_rows: pd.DataFrame) -> pd.DataFrame:
    keys = ["model", "expression"]
    measures = ["uses", "surprisal"]
    pairs = rows[[*keys, "label", *measures]].merge(
        baseline_rows[[*keys, *measures]], on=keys, suffixes=("", "_in_baseline")
    )
    pairs["difference"] = pairs["surprisal"] - pairs["surprisal_in_baseline"]
    # Without a `label` column, a row links to the sentences of both labels.
    return pairs.rename(columns={"label": "group"}).sort_values(["model", "difference"])
