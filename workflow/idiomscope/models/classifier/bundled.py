"""The included classifiers, and which one labels each language. Planning imports this module."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from idiomscope.home import CLASSIFIER_DIR, load_resource
from idiomscope.language.codes import match_language_code


@dataclass(frozen=True)
class BundledClassifier:
    """A trained classifier in resources/, with the configuration that rebuilds it.

    Attributes:
        name: The model's name in that configuration.
        directory: The directory of config.yaml and of the `train` step's outputs.
    """

    name: str
    directory: Path

    def load_settings(self) -> dict[str, Any]:
        """Return the settings that it was trained with, as config.yaml states them."""
        return dict(_load_config(self.directory)["models"][self.name])

    def list_training_languages(self) -> list[str]:
        """Return the languages of its training corpora. MAGPIE, in English, states none."""
        corpora = _load_config(self.directory)["corpora"].values()
        return sorted({corpus.get("language", "en") for corpus in corpora})


ENGLISH_CLASSIFIER = BundledClassifier("english", CLASSIFIER_DIR)
MULTILINGUAL_CLASSIFIER = BundledClassifier("multilingual", CLASSIFIER_DIR / "multilingual")
BUNDLED_CLASSIFIERS = {
    classifier.name: classifier for classifier in (ENGLISH_CLASSIFIER, MULTILINGUAL_CLASSIFIER)
}
# The languages of the checkpoint's pretraining data, from its model card.
LANGUAGES_FILE = MULTILINGUAL_CLASSIFIER.directory / "languages.txt"
# A row for each corpus that it was evaluated on. benchmarks/classifier_languages.py writes it.
ACCURACY_FILE = MULTILINGUAL_CLASSIFIER.directory / "accuracy.csv"


@cache
def _load_config(directory: Path) -> Any:
    return load_resource(directory / "config.yaml")


@cache
def find_bundled_classifier(language_code: str) -> BundledClassifier | None:
    """Return the included classifier for a language, or None if no checkpoint knows it."""
    if language_code == "en":
        return ENGLISH_CLASSIFIER
    if match_language_code(language_code, LANGUAGES_FILE.read_text(encoding="utf-8").split()):
        return MULTILINGUAL_CLASSIFIER
    return None


def select_by_checkpoint(checkpoint: object) -> BundledClassifier:
    """Return the multilingual classifier for its own checkpoint, and otherwise the English one."""
    if checkpoint == MULTILINGUAL_CLASSIFIER.load_settings()["checkpoint"]:
        return MULTILINGUAL_CLASSIFIER
    return ENGLISH_CLASSIFIER
