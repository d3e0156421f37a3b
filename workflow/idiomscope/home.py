"""The locations of the workflow's own files, in a checkout and in a wheel.

A module that reads a resource imports the resource's constant from here. That import is how
`storage.hashing` knows which steps to rerun when the resource is edited.
"""

from pathlib import Path
from typing import Any

import yaml

PACKAGE_DIR = Path(__file__).resolve().parent
_BUNDLE_DIR = PACKAGE_DIR / "bundle"  # exists only in a wheel
HOME = _BUNDLE_DIR if _BUNDLE_DIR.is_dir() else PACKAGE_DIR.parents[1]

RESOURCES_DIR = HOME / "resources"
CLASSIFIER_DIR = RESOURCES_DIR / "classifier"
CONSTRUCTIONS_FILE = RESOURCES_DIR / "constructions.yaml"
DATASETS_FILE = RESOURCES_DIR / "datasets.yaml"
EXAMPLE_DIR = RESOURCES_DIR / "example"
GRAMMAR_FILE = RESOURCES_DIR / "grammar.yaml"
PUBLISHED_DIR = RESOURCES_DIR / "published"
REFERENCES_FILE = RESOURCES_DIR / "references.bib"
STARTER_DIR = RESOURCES_DIR / "starter"


def get_resource_constants() -> dict[str, Path]:
    """Return each constant of this module that is a path in resources/, by its name."""
    return {
        name: value
        for name, value in globals().items()
        if isinstance(value, Path) and value.is_relative_to(RESOURCES_DIR)
    }


def load_resource(path: Path) -> Any:
    """Return the parsed content of a YAML resource, such as `GRAMMAR_FILE`."""
    return yaml.safe_load(path.read_text(encoding="utf-8"))
