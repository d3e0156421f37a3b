"""The `analyse` stage: a study's scored words, tables and tests."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from idiomscope.analyses.data import StudyData, load_study_data
from idiomscope.analyses.descriptive_tables import build_descriptive_tables
from idiomscope.analyses.papers import load_paper
from idiomscope.analyses.phrases.scores import build_count_tables
from idiomscope.analyses.protocols import TablesPart
from idiomscope.analyses.published import compare_with_published
from idiomscope.analyses.schemas import STUDY_WORDS_SCHEMA, TESTS_SCHEMA, WORD_INDEX_COLUMN
from idiomscope.analyses.series.tables import build_series_tables, estimate_curves
from idiomscope.analyses.study import Study
from idiomscope.corpora.user_columns import resolve_column_clashes
from idiomscope.models.kind import Model
from idiomscope.plugins import load_part
from idiomscope.report.hypothesis_tests import (
    STRATIFIED_COMPARISONS,
    HypothesisTest,
    convert_tests_to_frame,
    save_tests,
)
from idiomscope.settings import Statistics
from idiomscope.statistics.classical import adjust_p_values
from idiomscope.storage.frames import save_table
from idiomscope.storage.metadata.study import StudyMetadata
from idiomscope.storage.paths import CorpusFiles, CountFiles, ScoreFiles, StudyFiles
from idiomscope.storage.tables import FLOAT64, BlockWriter, read_table

_WORDS_PER_BLOCK = 50_000  # limits memory, since each word is written with its sentence's text


def analyze_study(
    outputs: StudyFiles,
    study: Study,
    statistics: Statistics,
    corpus: CorpusFiles,
    models: dict[str, Model],
    scores: dict[str, dict[str, ScoreFiles]],
    predictions: ScoreFiles | None,
    counts: CountFiles | None = None,
) -> StudyMetadata:
    """Run a study's analysis, write its words, tables and tests, and return its metadata.

    Args:
        outputs: The files to write. The tables go in the same directory.
        study: The study's settings.
        statistics: The `statistics` section of the configuration.
        corpus: The study's corpus.
        models: The settings of the study's models, by name.
        scores: The score files, by model and then by role.
        predictions: The predictions of the corpus's `label_with` classifier, if it has one.
        counts: The counts in the study's `frequency_corpus`, if it has one.
    """
    data = load_study_data(study, statistics, corpus, models, scores, predictions, counts)
    _save_words(outputs.words, data)
    analysis_tables, tests = load_part(study, "tables", TablesPart).analyse(data)
    curves = estimate_curves(data, analysis_tables)
    tests = _adjust_tests([*tests, *(curve.trend for curve in curves)], statistics)
    save_tests(outputs.directory, tests)
    tables = build_descriptive_tables(data) | build_count_tables(data) | analysis_tables
    tables |= build_series_tables(study.series_axis, curves, tests)
    tables["unmatched_corrections"] = data.unmatched_corrections
    tables["tests"] = convert_tests_to_frame(tests)
    if study.published:
        tables["published"] = compare_with_published(data, tables, load_paper(study.published))
    save_table(outputs.directory, "tests", tables.pop("tests"), TESTS_SCHEMA)
    for name, table in tables.items():
        if len(table):
            save_table(outputs.directory, name, table)
    return _build_study_metadata(data)


def _adjust_tests(tests: list[HypothesisTest], statistics: Statistics) -> list[HypothesisTest]:
    """Return the tests with `p_adjusted`, corrected within each model and family.

    Each stratified comparison is corrected separately, so that adding `by` to a study does not
    change its other p values.
    """
    table = convert_tests_to_frame(tests).astype({"p": float})
    comparisons = table["comparison"]
    stratified_comparisons = comparisons.where(comparisons.isin(STRATIFIED_COMPARISONS))
    families = table.groupby(["model", "family", stratified_comparisons], dropna=False)["p"]
    adjusted_p_values = families.transform(adjust_p_values, statistics.correction)
    return [
        replace(test, p_adjusted=p_adjusted)
        for test, p_adjusted in zip(tests, adjusted_p_values, strict=True)
    ]


def _save_words(path: Path, data: StudyData) -> None:
    """Write words.parquet: each scored word, with its use's columns and its sentence's text."""
    texts = read_table(data.corpus.sentences, ["text"])["text"]
    score_names = dict.fromkeys(
        name for model in data.word_models for name in data.models[model].list_word_score_names()
    )
    user_columns = read_table(data.corpus.columns).drop_columns("occurrence")
    # The corpus was stored without knowing the names that the models declare.
    user_columns = user_columns.rename_columns(
        resolve_column_clashes(user_columns.column_names, score_names)
    )
    use_columns = pa.Table.from_pandas(
        data.occurrences[["match", "p_idiomatic", "label_predicted"]], preserve_index=False
    )
    for field, column in zip(user_columns.schema, user_columns.columns, strict=True):
        use_columns = use_columns.append_column(field, column)
    score_fields = [pa.field(name, FLOAT64) for name in score_names]
    schema = pa.schema([*STUDY_WORDS_SCHEMA, *score_fields, *user_columns.schema])
    with BlockWriter(path, schema) as writer:
        for start in range(0, len(data.words), _WORDS_PER_BLOCK):
            words = data.words.iloc[start : start + _WORDS_PER_BLOCK].drop(
                columns=WORD_INDEX_COLUMN
            )
            block = pa.Table.from_pandas(words, preserve_index=False, nthreads=1)
            # `occurrence` and `sentence` are row indices of their tables.
            uses = use_columns.take(block["occurrence"].cast(pa.int32()))
            columns = {name: table[name] for table in (block, uses) for name in table.column_names}
            columns["text"] = texts.take(block["sentence"])
            writer.write(pa.table(columns))


def _build_study_metadata(data: StudyData) -> StudyMetadata:
    def count_by_label(rows: pd.DataFrame) -> dict[str, int]:
        counts = rows["label"].value_counts()
        return {label: int(counts[label]) for label in data.labels if label in counts}

    uses = data.occurrences
    levels = data.get_row_levels(uses[uses["tested"]])
    return {
        "labels": data.labels,
        "tested": data.tested_labels,
        "baseline": data.baseline,
        "ordered": data.has_label_order,
        "uses": count_by_label(uses),
        "predicted": count_by_label(uses[uses["label_predicted"]]),
        "reviewed": count_by_label(uses[uses["reviewed"]]),
        "unmatched_corrections": len(data.unmatched_corrections),
        "untested": count_by_label(uses[~uses["tested"]]),
        "levels": data.level_names,
        "without_level": 0 if levels is None else int(levels.isna().sum()),
        "covariates": data.covariates,
    }
