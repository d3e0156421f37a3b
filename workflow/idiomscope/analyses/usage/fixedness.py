"""Fixedness: how often the uses of each label vary from the citation form, and its tests."""

from collections.abc import Iterator

import pandas as pd

from idiomscope.analyses.contrasts import run_contrast_tests
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import CLUSTERED_REGRESSION
from idiomscope.analyses.labels import LabelContrast
from idiomscope.analyses.usage.fixedness_sample import FixednessData
from idiomscope.labels import ANY_VARIATION, IDIOMATIC, LITERAL
from idiomscope.matching.candidates import EXACT_MATCH, VARIATIONS
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.statistics.intervals import compute_clustered_intervals

_VARIATION_MEASURES = [ANY_VARIATION, *VARIATIONS]


def add_variation_flags(uses: pd.DataFrame) -> pd.DataFrame:
    """Return the uses that were matched with a citation form, with a boolean for each variation.

    The column `match` is `exact` or a list such as `inflected+passive`. A use with any other value,
    such as `marked`, is dropped.
    """
    variations_by_match = {}
    for match in uses["match"].dropna().unique():
        variations = set(match.split("+"))
        if variations <= {EXACT_MATCH, *VARIATIONS}:
            variations_by_match[match] = variations
    uses = uses[uses["match"].isin(list(variations_by_match))]
    flags = {ANY_VARIATION: uses["match"] != EXACT_MATCH}
    for variation in VARIATIONS:
        matches = [match for match, names in variations_by_match.items() if variation in names]
        flags[variation] = uses["match"].isin(matches)
    return uses.assign(**flags)


def build_fixedness_table(uses: pd.DataFrame, data: StudyData) -> pd.DataFrame:
    """Return the proportion of each label's uses that show each variation, with its interval."""
    tables = []
    for label, label_uses in uses.groupby("label"):
        by_expression = label_uses.groupby("expression")
        counts = by_expression[_VARIATION_MEASURES].sum()
        cluster_sizes = by_expression.size()
        proportions = counts.sum() / len(label_uses)
        ci_low, ci_high = compute_clustered_intervals(
            counts, cluster_sizes, data.statistics.confidence
        )
        columns = {
            "label": label,
            "uses": len(label_uses),
            "expressions": len(cluster_sizes),
            "count": counts.sum(),
            "share": proportions,
            "share_low": ci_low,
            "share_high": ci_high,
        }
        tables.append(pd.DataFrame(columns).rename_axis("departure").reset_index())
    return data.sort_by_model_and_label(pd.concat(tables)) if tables else pd.DataFrame()


def summarize_variations_by_expression(uses: pd.DataFrame) -> pd.DataFrame:
    """Return the number of uses and each variation's proportion, by expression and label."""
    groups = uses.groupby(["expression", "label"])
    columns = [groups.size().rename("uses"), groups[_VARIATION_MEASURES].mean()]
    return pd.concat(columns, axis=1).reset_index()


def run_fixedness_tests(uses: pd.DataFrame, data: StudyData) -> Iterator[HypothesisTest]:
    """Yield the tests of each variation's proportion in idiomatic minus that in literal uses."""
    if not (uses[IDIOMATIC].any() and uses[LITERAL].any()):
        return
    if "is_loose" in uses:
        data = FixednessData.from_study_data(data)
    contrasts = [LabelContrast([IDIOMATIC], LITERAL)]
    for measure in _VARIATION_MEASURES:
        specification = HypothesisTest(
            family=Family.UNCONTROLLED,
            comparison=Comparison.LABELS,
            measure=measure,
            subset="all",
            test=CLUSTERED_REGRESSION,
        )
        for test in run_contrast_tests(data, uses, contrasts, (), specification):
            # Without any control, a controlled test would repeat the uncontrolled one.
            has_phrase_controls = data.counts and test.family == Family.CONTROLLED
            is_uncontrolled = test.family in (Family.UNCONTROLLED, Family.WITHIN)
            if data.covariates or has_phrase_controls or is_uncontrolled:
                yield test
