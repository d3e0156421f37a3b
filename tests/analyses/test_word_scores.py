"""A per-word score that a kind of model declares, from scores.parquet to the findings."""

import pandas as pd
import pytest

from idiomscope.analyses.predictability.text import describe_findings
from idiomscope.models.causal import Causal
from idiomscope.models.kind import WordScore
from idiomscope.plugins import PluginError
from idiomscope.report.answers import Finding
from idiomscope.report.hypothesis_tests import EFFECT_FAMILIES, Family
from idiomscope.report.results import Results
from idiomscope.settings import Statistics
from tests.support.reference_cr2 import compute_reference_cr2
from tests.support.synthetic_study import MODELS, SyntheticStudy, generate_uses

WORD_KEYS = ["sentence", "start", "end"]


class CausalWithEntropy(Causal):
    word_scores = (WordScore("entropy", "The entropy of the predicted distribution."),)


class CausalWithReservedName(Causal):
    word_scores = (WordScore("frequency", "A name that words.parquet already has."),)


def run_study(directory, **settings):
    """Return a study in which only the model `e` has entropy, and the user has such a column."""
    rows = generate_uses(0).assign(entropy="the user's")
    effects = 3 + 2 * (rows["label"] == "idiomatic")
    models = {"g": MODELS["g"], "e": CausalWithEntropy(**MODELS["g"])}
    return SyntheticStudy(directory, rows, lambda *_: effects, models=models, **settings)


def load_target_entropies(study):
    """Join the model's stored scores to the corpus's targets, without the analysis's code."""
    scores = pd.read_parquet(study.directory.parent / "e/words/scores.parquet")
    targets = study.corpus.targets[["occurrence", *WORD_KEYS]]
    uses = study.corpus.occurrences[["occurrence", "expression", "label"]]
    return targets.merge(scores[[*WORD_KEYS, "entropy"]]).merge(uses)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("word_scores"))


@pytest.mark.slow
def test_word_score_is_stored_beside_user_column_of_same_name(study):
    entropies = study.words.set_index(["model", *WORD_KEYS])["entropy"].sort_index()
    expected = load_target_entropies(study).set_index(WORD_KEYS)["entropy"].sort_index()
    assert expected.isna().any()
    pd.testing.assert_series_equal(entropies["e"], expected)
    assert entropies["g"].isna().all()
    assert set(study.words["entropy_user"]) == {"the user's"}


@pytest.mark.slow
@pytest.mark.parametrize("family", [Family.UNCONTROLLED, Family.WITHIN])
def test_word_score_contrast_matches_reference(study, family):
    words = load_target_entropies(study).dropna(subset="entropy")
    rows = pd.DataFrame(
        {"y": words["entropy"], "x": words["label"] == "idiomatic", "cluster": words["expression"]}
    )
    is_within = family == Family.WITHIN
    if is_within:
        rows = rows[rows.groupby("cluster")["x"].transform("nunique") == 2]
    expected = compute_reference_cr2([rows], within=is_within)
    result = study.get_hypothesis_test(measure="entropy", family=family).result
    assert {name: getattr(result, name) for name in expected} == pytest.approx(expected, rel=1e-6)
    assert result.ci_low < 2 < result.ci_high


@pytest.mark.slow
def test_word_score_is_tested_only_for_its_model(study):
    actual = [(test.model, test.family) for test in study.tests if test.measure == "entropy"]
    assert actual == [("e", family) for family in EFFECT_FAMILIES]


@pytest.mark.slow
def test_findings_state_word_score_contrast(study):
    tables = {"rank1": study["rank1"]}
    results = Results(
        study.study, Statistics(), tables, study.metadata, study.tests, models=study.models
    )
    findings = [item for item in describe_findings(results, "e") if isinstance(item, Finding)]
    effect = study.get_hypothesis_test(measure="entropy", family=Family.UNCONTROLLED).result.effect
    assert findings[-1].lead == "Entropy of “idiomatic” words minus that of “literal” words"
    assert (
        findings[-1]
        .points[0]
        .startswith(
            f"Without controls, “idiomatic” words are {effect:.2f} higher in entropy than “literal”"
        )
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"analysis": "detection"},
        {"analysis": "ratings", "corpus": {"ratings": "plausibility"}},
    ],
)
def test_word_score_is_averaged_over_each_use(tmp_path, settings):
    study = run_study(tmp_path, **settings)
    by_use = load_target_entropies(study).groupby("occurrence")["entropy"]
    expected = [sum(values) / len(values) for _, values in by_use]
    uses = study["uses"].query("model == 'e'").sort_values("occurrence")
    assert list(uses["entropy"]) == pytest.approx(expected, nan_ok=True)


def test_validate_study_rejects_reserved_word_score_name(tmp_path):
    models = {"e": CausalWithReservedName(**MODELS["g"])}
    with pytest.raises(PluginError, match="declares `frequency`"):
        SyntheticStudy(tmp_path, generate_uses(0), models=models)
