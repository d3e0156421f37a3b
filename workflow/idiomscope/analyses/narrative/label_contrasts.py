"""The sentences that describe one contrast between labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from idiomscope.analyses.labels import ALL_OTHER_LABELS
from idiomscope.analyses.narrative.measures import SURPRISAL, Measure
from idiomscope.analyses.narrative.robustness import (
    Signs,
    describe_agreement,
    format_estimate_names,
    list_families,
)
from idiomscope.labels import FREE_WORDS, UNLABELED
from idiomscope.report.answers import Finding
from idiomscope.report.formatting import capitalize_first, quote_label
from idiomscope.report.hypothesis_tests import EFFECT_FAMILIES, Comparison, Family, HypothesisTest
from idiomscope.report.prose import format_count, format_list
from idiomscope.report.results import Results


@dataclass(frozen=True)
class Contrast:
    """The estimates of one difference: without controls, with them, and within expressions.

    Attributes:
        results: The study's results.
        tests: The test of each effect family. It always has `Family.UNCONTROLLED`.
        measure: The outcome variable.
        observation_name: The singular noun for what is compared, such as `word` or `sentence`.
    """

    results: Results
    tests: dict[Family, HypothesisTest]
    measure: Measure
    observation_name: str

    @property
    def uncontrolled_test(self) -> HypothesisTest:
        """The test without controls, between expressions."""
        return self.tests[Family.UNCONTROLLED]

    @property
    def group_phrase(self) -> str:
        """The noun phrase for the first group, such as `“idiomatic” words`."""
        return self._format_group(self.uncontrolled_test.group)

    @property
    def reference_phrase(self) -> str:
        """The noun phrase for the group that it is compared with."""
        return self._format_group(self.uncontrolled_test.against)

    def list_pooled_labels(self) -> list[str]:
        """Return the labels for which the group `ALL_OTHER_LABELS` stands."""
        against = self.uncontrolled_test.against
        return [label for label in self.results.metadata["tested"] if label != against]

    def _format_group(self, label: str | None) -> str:
        plural = f"{self.observation_name}s"
        if label == ALL_OTHER_LABELS:
            pooled_labels = self.list_pooled_labels()
            if len(pooled_labels) > 2:
                return f"{plural} under the other {len(pooled_labels)} labels"
            return f"{format_list(map(quote_label, pooled_labels))} {plural}"
        if label == FREE_WORDS:
            return FREE_WORDS
        if label == UNLABELED:
            return "target words" if plural == "words" else f"the expressions' {plural}"
        return f"{quote_label(label)} {plural}"

    def has_estimate(self, family: Family) -> bool:
        """Return whether `family` has a result. A controlled one needs at least one control."""
        result = self.tests[family].result
        if result is None:
            return False
        return family in (Family.UNCONTROLLED, Family.WITHIN) or bool(result.controls)

    def get_significant_sign(self, family: Family = Family.UNCONTROLLED) -> int:
        """Return the sign of the effect if it is significant after correction, and otherwise 0."""
        test = self.tests[family]
        if test.result is None or not self.has_estimate(family):
            return 0
        if not self.results.is_significant(test.p_adjusted):
            return 0
        return -1 if test.result.effect < 0 else 1

    def format_effect(self, family: Family = Family.UNCONTROLLED) -> str:
        """Return `1.20 bits less surprising` for a significant effect, or else `−1.20 bits`."""
        result = self.tests[family].result
        if result is None:
            raise ValueError(f"The test of the family `{family}` has no result.")
        sign = self.get_significant_sign(family)
        if not sign:
            return self.measure.format_value(result.effect)
        size = self.measure.format_value(abs(result.effect))
        return f"{size} {self.measure.get_direction_label(sign)}"

    def format_ci_and_p(self, family: Family = Family.UNCONTROLLED) -> str:
        """Return the interval and the p value, with the sign that `format_effect` prints."""
        factor = self.measure.scale_factor * (self.get_significant_sign(family) or 1)
        return self.results.format_ci_and_p(self.tests[family], factor, self.measure.decimals)

    def get_signs(self) -> Signs:
        """Return the outcome of each estimate that sentences report.

        Many corpora allow no estimate within expressions, which the caveats state once.
        """
        signs: dict[Family, int | None] = {}
        for family in EFFECT_FAMILIES:
            if family in self.tests and self.has_estimate(family):
                signs[family] = self.get_significant_sign(family)
            elif family in self.tests and family in (Family.UNCONTROLLED, Family.CONTROLLED):
                signs[family] = None
        return signs

    def format_summary(self, *, include_statistics: bool = False) -> str:
        """Return the uncontrolled effect's direction and size, and how the others compare."""
        groups = f"{self.group_phrase} and {self.reference_phrase}"
        test = self.uncontrolled_test
        if not test.result:
            return f"The {self.measure.name} of {groups} could not be compared: {test.reason}."
        if self.get_significant_sign():
            statistics = f" ({self.format_ci_and_p()})" if include_statistics else ""
            return self.add_robustness(f"{self._format_claim(Family.UNCONTROLLED)}{statistics}")
        statistics = f", {self.format_ci_and_p()}" if include_statistics else ""
        return self.add_robustness(
            f"there is no significant difference in {self.measure.name} between {groups}"
            f" ({self.format_effect()}{statistics})"
        )

    def format_brief_summary(self, values: str | None = None) -> str:
        """Return a summary that can follow another measure's, which has named both groups.

        `values` replaces the size of the uncontrolled effect, as in `55% against 43%`.
        """
        test = self.uncontrolled_test
        name = self.measure.name
        if not test.result:
            return f"The difference in {name} could not be tested: {test.reason}."
        sign = self.get_significant_sign()
        if not sign:
            details = values or self.format_effect()
            return self.add_robustness(f"{name} does not differ significantly ({details})")
        if values is None:
            return self.add_robustness(f"in {name}, {self.group_phrase} are {self.format_effect()}")
        direction = "lower" if sign < 0 else "higher"
        return self.add_robustness(f"{name} is {direction} for {self.group_phrase} ({values})")

    def _format_claim(self, family: Family) -> str:
        return f"{self.group_phrase} are {self.format_effect(family)} than {self.reference_phrase}"

    def add_robustness(self, clause: str) -> str:
        """Return `clause`, on the uncontrolled estimate, as sentences that cover the others too."""
        signs = self.get_signs()
        if signs[Family.UNCONTROLLED]:
            return f"{capitalize_first(clause)}. {describe_agreement(signs)}".strip()
        claims = [
            self._describe_significant_estimates(families, signs)
            for sign in (-1, 1)
            if (families := list_families(signs, sign))
        ]
        if claims:
            condition = format_estimate_names([Family.UNCONTROLLED], signs)
            return f"{capitalize_first(condition)}, {clause}. But {'; and '.join(claims)}."
        null_families = set(list_families(signs, 0)) - {Family.UNCONTROLLED}
        if null_families:
            clause += f", even {format_estimate_names(null_families, signs, 'or')}"
        return f"{capitalize_first(clause)}."

    def _describe_significant_estimates(self, families: list[Family], signs: Signs) -> str:
        """Return the direction of estimates with one sign, and the size if there is only one."""
        effect = self.format_effect(families[0])
        if len(families) > 1:
            effect = self.measure.get_direction_label(self.get_significant_sign(families[0]))
        return f"{format_estimate_names(families, signs)}, {self.group_phrase} are {effect}"

    def describe_estimates(self) -> Finding | str:
        """Return a heading with a sentence for each estimate, or the reason that there is none."""
        if not self.uncontrolled_test.result:
            return self.format_summary()
        heading = (
            f"{capitalize_first(self.measure.name)} of {self.group_phrase} minus that of"
            f" {self.reference_phrase}"
        )
        return Finding(heading, [self._describe_estimate(family) for family in self.get_signs()])

    def _describe_estimate(self, family: Family) -> str:
        test = self.tests[family]
        if not (test.result and self.has_estimate(family)):
            reason = test.reason or "none of them could be applied"
            return f"There is no estimate with the controls: {reason}."
        expressions = format_count(test.result.clusters or 0, "expression")
        opening = {
            Family.UNCONTROLLED: "Without controls",
            Family.CONTROLLED: "With the controls",
            Family.WITHIN: f"Within the {expressions} that have both labels",
            Family.WITHIN_CONTROLLED: "Within those expressions and with the controls",
        }[family]
        sample_size = format_count(test.result.n, self.observation_name)
        statistics = f"{self.format_ci_and_p(family)}; {sample_size}"
        if self.get_significant_sign(family):
            return f"{opening}, {self._format_claim(family)} ({statistics})."
        effect = self.format_effect(family)
        return f"{opening}, the difference is not significant ({effect}, {statistics})."


def group_tests_by_contrast(tests: Sequence[HypothesisTest]) -> list[dict[Family, HypothesisTest]]:
    """Return the tests of each effect by family. `tests` share a model, measure and comparison."""
    tests_by_effect: dict[tuple[str | None, ...], dict[Family, HypothesisTest]] = defaultdict(dict)
    for test in tests:
        if test.family in EFFECT_FAMILIES:
            effect_key = (test.group, test.against, test.level, test.against_level)
            tests_by_effect[effect_key][Family(test.family)] = test
    return [by_family for by_family in tests_by_effect.values() if Family.UNCONTROLLED in by_family]


def list_contrasts(
    results: Results, model: str, measure: Measure = SURPRISAL, subset: str | None = None
) -> list[Contrast]:
    """Return one model's contrasts in `measure`, with the study's main contrast first.

    They are over words, unless `subset` names other observations, such as `sentence`.
    """
    label_ranks = {label: rank for rank, label in enumerate(results.metadata["tested"])}
    label_ranks[ALL_OTHER_LABELS] = -1

    def get_sort_key(contrast: Contrast) -> tuple[bool, bool, bool, list[int], str]:
        pair = (contrast.uncontrolled_test.against, contrast.uncontrolled_test.group)
        ranks = [label_ranks[label] for label in pair if label in label_ranks]
        has_external_group = len(ranks) < 2  # such as the reference corpus
        lacks_pooled_group = ALL_OTHER_LABELS not in pair
        lacks_baseline = results.metadata["baseline"] not in pair
        return has_external_group, lacks_pooled_group, lacks_baseline, ranks, str(pair)

    tests = results.find_tests(
        model=model, comparison=Comparison.LABELS, measure=measure.key, subset=subset or "all"
    )
    contrasts = [
        Contrast(results, tests_by_family, measure, subset or "word")
        for tests_by_family in group_tests_by_contrast(tests)
    ]
    return sorted(contrasts, key=get_sort_key)
