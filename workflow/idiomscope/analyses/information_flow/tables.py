"""The tables and tests of an information-flow study.

Each observation is a sequence of words, whose unit is a `sentence` or a `construction`. The stored
tables have the unit in the column `level`, and tests.csv has it in `subset`.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from idiomscope.analyses.comparisons import compare_model_pairs, correlate_with_ratings
from idiomscope.analyses.contrasts import get_study_contrasts, make_test, run_contrast_tests
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.descriptive_tables import build_coverage_table
from idiomscope.analyses.effects import convert_to_floats
from idiomscope.analyses.information_flow import REFERENCE_LABEL, InformationFlow
from idiomscope.analyses.information_flow.checks import resolve_constructions
from idiomscope.analyses.labels import LabelContrast
from idiomscope.language.information_density import summarize_sequences
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.classical import SampleMoments, run_spearman_test, run_welch_test
from idiomscope.storage.frames import Tables

_CONTROLS_BY_UNIT = {
    "sentence": ("sentence_length", "frequency", "pieces"),
    "construction": ("sentence_length", "frequency", "pieces", "length"),
}
_UNSTORED_COLUMNS = ["occurrence", "total", "squares", "length"]
_DENSITY_GRID_SIZE = 600  # the stored points of a curve, apart from those of its far tail
_DENSITY_BIN_COUNT = 20 * _DENSITY_GRID_SIZE


def analyse(data: StudyData) -> tuple[Tables, list[HypothesisTest]]:
    """Return the tables, the clustered regressions and, with `published`, the paper's own tests."""
    group_rows = []
    densities = []
    sequence_tables = []
    tests: list[HypothesisTest] = []
    for model, unit, sequences, reference in iter_sequence_tables(data):
        keys = {"model": model, "level": unit}
        sequence_tables.append(sequences.drop(columns=_UNSTORED_COLUMNS).assign(**keys))
        groups = {label: sequences[sequences["label"] == label] for label in data.labels}
        plotted_labels = list(data.tested_labels)
        if reference is not None:
            groups[REFERENCE_LABEL] = reference
            plotted_labels.append(REFERENCE_LABEL)
        for label, group in groups.items():
            if len(group):
                group_rows.append({**keys, "label": label, **_compute_group_statistics(group)})
        for label in plotted_labels:
            uid = groups[label]["uid"].dropna()
            if uid.nunique() > 1:
                densities.append(_estimate_uid_density(label, uid.to_numpy()).assign(**keys))
        tests += run_group_tests(data, model, unit, sequences, reference)
    tests += compare_model_pairs(data)
    tests += correlate_with_ratings(data)
    tables = {
        "groups": pd.DataFrame(group_rows),
        "uid_density": pd.concat(densities, ignore_index=True) if densities else pd.DataFrame(),
        "sequences": pd.concat(sequence_tables),
        "coverage": build_coverage_table(data, data.words),
    }
    return tables, tests


def iter_sequence_tables(
    data: StudyData,
) -> Iterator[tuple[str, str, pd.DataFrame, pd.DataFrame | None]]:
    """Yield each model and unit, with its sequences and any of the reference corpus."""
    for model, words in data.words.groupby("model", sort=False):
        reference = _load_reference_sentences(data, str(model))
        yield str(model), "sentence", _summarize_sentences(data, words), reference
        yield str(model), "construction", _summarize_constructions(data, words), None


def _summarize_uses(words: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each use in `words`, with the statistics of its sequence of words."""
    use_codes, _ = pd.factorize(words["occurrence"])
    columns = ["occurrence", "sentence_id", "sentence", "expression", "label", "sentence_length"]
    uses = words[columns].drop_duplicates("occurrence", ignore_index=True)
    surprisal = words["surprisal"].to_numpy(float)
    averaged_columns = {name: convert_to_floats(words[name]) for name in ("frequency", "pieces")}
    summary = summarize_sequences(use_codes, len(uses), surprisal, averaged_columns)
    return _add_mean_surprisal(uses.assign(**summary))


def _add_mean_surprisal(sequences: pd.DataFrame) -> pd.DataFrame:
    scored_counts = sequences["scored"].where(sequences["scored"] > 0)
    return sequences.assign(surprisal=sequences["total"] / scored_counts, length=sequences["words"])


def _summarize_sentences(data: StudyData, words: pd.DataFrame) -> pd.DataFrame:
    """Return one row for each sentence under each of its labels.

    Of several uses with one label, the sentence takes the first by expression, covariates and
    level, so that the order of the corpus's rows changes no result.
    """
    uses = _summarize_uses(words)
    design_columns = list(data.covariates)
    if data.study.by:
        design_columns.append(data.study.by)
    sort_keys = [
        uses["expression"],
        *(data.get_column_values(uses, name) for name in design_columns),
    ]
    key_table = pd.DataFrame(dict(enumerate(sort_keys)))
    sorted_uses = uses.loc[key_table.sort_values(list(key_table)).index]
    return sorted_uses.drop_duplicates(["sentence", "label"]).sort_index()


def _load_reference_sentences(data: StudyData, model: str) -> pd.DataFrame | None:
    sentences = data.read_score_table(model, "reference")
    if sentences is None:
        return None
    # `sentence` becomes a cluster ID, so it must differ from those of the study's corpus.
    offset = data.occurrences["sentence"].max() + 1
    sentences = sentences.assign(
        label=REFERENCE_LABEL,
        sentence=sentences["sentence"] + offset,
        sentence_length=sentences["words"],
    )
    return _add_mean_surprisal(sentences)


def _summarize_constructions(data: StudyData, words: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each use: its words from the first target to the last, inclusive."""
    assert isinstance(data.study, InformationFlow)
    target_starts = words["start"].where(words["is_target"]).groupby(words["occurrence"])
    is_inside = words["start"].between(
        target_starts.transform("min"), target_starts.transform("max")
    )
    if data.study.constructions:
        is_inside &= words["expression"].isin(resolve_constructions(data.study, data.corpus))
    return _summarize_uses(words[is_inside])


def _compute_moments(sequences: pd.DataFrame) -> SampleMoments:
    """Return the moments of surprisal over all scored words of `sequences`."""
    word_count = int(sequences["scored"].sum())
    return SampleMoments(word_count, sequences["total"].sum(), sequences["squares"].sum())


def _compute_group_statistics(sequences: pd.DataFrame) -> dict[str, float]:
    moments = _compute_moments(sequences)
    return {
        "sentences": len(sequences),
        "n": moments.n,
        "unknown_percent": 100 * (1 - moments.n / sequences["words"].sum()),
        "mean": moments.mean,
        "sd": moments.std,
        "uid_n": sequences["uid"].count(),
        "uid_mean": sequences["uid"].mean(),
        "uid_median": sequences["uid"].median(),
    }


def _estimate_uid_density(label: str, values: FloatArray) -> pd.DataFrame:
    """Return a binned Gaussian kernel density estimate of area 1, reflected at UID's maximum, 0.

    The bandwidth is the rule of thumb of Silverman (1986, equation 3.31). `in_bulk` marks the
    points above the lowest 2.5% of `values`.
    """
    q1, q3 = np.percentile(values, [25, 75])
    scale = min(values.std(), (q3 - q1) / 1.34) or values.std()
    bandwidth = 0.9 * scale * len(values) ** -0.2
    bin_edges = np.linspace(values.min() - 3 * bandwidth, 0, _DENSITY_BIN_COUNT + 1)
    bin_centers = (bin_edges[1:] + bin_edges[:-1]) / 2
    histogram, _ = np.histogram(values, bin_edges, density=True)
    bandwidth_in_bins = max(bandwidth / (bin_edges[1] - bin_edges[0]), 1)
    density = gaussian_filter1d(histogram, bandwidth_in_bins, mode="reflect")
    # The far tail may be very long, so it has its own, coarser grid.
    tail_end = np.searchsorted(bin_centers, np.quantile(values, 0.005))
    tail_grid = np.linspace(0, tail_end, _DENSITY_GRID_SIZE // 2)
    main_grid = np.linspace(tail_end, len(bin_centers) - 1, _DENSITY_GRID_SIZE)
    indices = np.unique(np.concatenate([tail_grid, main_grid]).astype(int))
    return pd.DataFrame(
        {
            "label": label,
            "uid": bin_centers[indices],
            "density": density[indices],
            "in_bulk": bin_centers[indices] >= np.quantile(values, 0.025),
        }
    )


def run_group_tests(
    data: StudyData, model: str, unit: str, sequences: pd.DataFrame, reference: pd.DataFrame | None
) -> Iterator[HypothesisTest]:
    """Yield the tests between pairs of labels, and between each label and the reference."""
    tested_sequences = sequences[sequences["label"].isin(data.tested_labels)]
    pair_contrasts = [
        contrast for contrast in get_study_contrasts(data) if len(contrast.labels) == 1
    ]
    all_sequences = tested_sequences
    reference_contrasts = []
    if reference is not None:
        all_sequences = pd.concat([tested_sequences, reference], ignore_index=True)
        baseline_last = sorted(data.tested_labels, key=lambda label: label == data.baseline)
        reference_contrasts = [LabelContrast([label], REFERENCE_LABEL) for label in baseline_last]
    surprisal_test = make_test(model, "surprisal", unit)
    if data.study.published:
        yield from _run_welch_tests(
            data, all_sequences, [*pair_contrasts, *reference_contrasts], surprisal_test
        )
    tests = [surprisal_test]
    if (tested_sequences["words"] > 1).any():  # a single word has no UID
        tests.append(make_test(model, "uid", unit))
    control_columns = _CONTROLS_BY_UNIT[unit]
    for test in tests:
        yield from run_contrast_tests(data, tested_sequences, pair_contrasts, control_columns, test)
        # The reference corpus has no levels.
        yield from run_contrast_tests(
            data, all_sequences, reference_contrasts, control_columns, test, stratify=False
        )
    if unit == "sentence":
        length_test = replace(
            surprisal_test,
            family=Family.CHECKS,
            comparison=Comparison.SENTENCE_LENGTH,
            test="Spearman",
        )
        yield length_test.run(
            run_spearman_test,
            tested_sequences["sentence_length"],
            tested_sequences["surprisal"],
            data.statistics.min_group,
            observation_name="sentence",
        )


def _run_welch_tests(
    data: StudyData, sequences: pd.DataFrame, contrasts: list[LabelContrast], test: HypothesisTest
) -> Iterator[HypothesisTest]:
    """Yield the paper's test of each contrast: Welch's t test over words."""
    moments = {label: _compute_moments(group) for label, group in sequences.groupby("label")}
    empty_sample = SampleMoments(0, 0, 0)
    for (label,), against in contrasts:
        welch_test = replace(test, family=Family.PAPER, test="Welch", group=label, against=against)
        yield welch_test.run(
            run_welch_test,
            moments.get(label, empty_sample),
            moments.get(against, empty_sample),
            data.statistics.min_group,
        )
