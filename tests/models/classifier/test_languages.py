"""The languages that a classifier accepts, and the accuracy that a report quotes for each."""

import re
from types import SimpleNamespace

import pandas as pd
import pytest

from idiomscope.errors import UserError
from idiomscope.home import CLASSIFIER_DIR
from idiomscope.models.classifier import Classifier, checks, text
from idiomscope.models.classifier.bundled import ACCURACY_FILE
from idiomscope.storage.paths import ModelFiles
from tests.models.classifier.helpers import (
    EXPRESSIONS,
    generate_cued_uses,
    make_classifier_settings,
)
from tests.support.workflow import LoadedCorpus

FRENCH_TABLE = (
    "sentence\nElle ne veut pas [[jeter l'éponge]] dans un moment comme celui de ce soir.\n"
)


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("fr", "is in `fr`, but its classifier is trained on `en`"),
        ("en", "has `language: en`, but its text seems to be in `fr`"),
    ],
)
def test_verify_rejects_another_language(tmp_path, make_tiny_checkpoint, language, message):
    generate_cued_uses(EXPRESSIONS[:12], 1, seed=0).to_csv(tmp_path / "en.csv", index=False)
    training = LoadedCorpus(tmp_path / "en.csv", output_dir=tmp_path / "c").files
    (tmp_path / "fr.csv").write_text(FRENCH_TABLE, encoding="utf-8")
    corpus = LoadedCorpus(tmp_path / "fr.csv", language=language).files
    checkpoint = make_tiny_checkpoint("roberta")
    with pytest.raises(UserError, match=message):
        checks.verify(make_classifier_settings(checkpoint), corpus, None, [training])
    model = make_classifier_settings(checkpoint, allow_other_language=True)
    checks.verify(model, corpus, None, [training])


def make_results(model, language):
    """Return the results of a study of the corpus `new`. The training corpus `c` is English."""
    return SimpleNamespace(
        study=SimpleNamespace(corpus="new"),
        models={"k": model},
        model_facts={"k": ModelFiles.from_directory(CLASSIFIER_DIR).metadata},
        training_summaries={"k": None},
        corpus_metadata={"new": {"language": language}, "c": {"language": "en"}},
        score_metadata={},
        format_corpus_name=str,
    )


@pytest.mark.parametrize(
    ("model", "language", "is_evaluated"),
    [
        (Classifier(), "en", True),
        (make_classifier_settings(), "en", True),
        (make_classifier_settings(), "fr", False),
    ],
)
def test_report_quotes_accuracy_only_for_a_training_language(model, language, is_evaluated):
    results = make_results(model, language)
    caveats = " ".join(text.describe_caveats(results, "k"))
    assert ("macro-F1" in caveats) == is_evaluated
    assert ("accuracy here is unknown" in caveats) != is_evaluated
    assert ("calibration" in text.build_tables(results, "k")) == is_evaluated


@pytest.mark.parametrize(("language", "code", "row_count"), [("ru", "ru", 1), ("it-CH", "it", 2)])
def test_report_quotes_the_multilingual_benchmark_for_its_language(language, code, row_count):
    results = make_results(Classifier().get_variant("multilingual"), language)
    caveats = " ".join(text.describe_caveats(results, "k"))
    expected = pd.read_csv(ACCURACY_FILE).query("language == @code")["macro_f1"]
    quoted_values = [float(value) for value in re.findall(r"macro-F1 of ([\d.]+)", caveats)]
    assert len(quoted_values) == row_count
    assert quoted_values == pytest.approx(list(expected), abs=0.0051)


@pytest.mark.parametrize(
    ("language", "training_data"), [("de", "only model-written"), ("sv", "no")]
)
def test_report_says_that_a_language_was_not_measured(language, training_data):
    results = make_results(Classifier().get_variant("multilingual"), language)
    caveats = " ".join(text.describe_caveats(results, "k"))
    assert f"not been measured against human labels. It was trained on {training_data} " in caveats
    assert "macro-F1" not in caveats
    assert text.build_tables(results, "k") == {}
