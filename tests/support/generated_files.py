"""The files that follow from others. Run this to rewrite them; a test holds them in step."""

import json
from pathlib import Path

import yaml
from pydantic.json_schema import models_json_schema

from idiomscope import registry
from idiomscope.analyses.study import Study
from idiomscope.configuration.config import Config
from idiomscope.corpora.format import Corpus
from idiomscope.models.kind import Model

REPO_ROOT = Path(__file__).resolve().parents[2]


def build_config_schema():
    """The configuration's schema, with every format, kind and analysis in place of their bases."""
    chosen = {
        base.__name__: {
            name: registry.import_class(entry) for name, entry in base.discriminator[1].items()
        }
        for base in (Corpus, Model, Study)
    }
    classes = [Config, *(own for named in chosen.values() for own in named.values())]
    parts = models_json_schema([(own, "validation") for own in classes])[1]["$defs"]
    for base, named in chosen.items():
        parts[base] = {"anyOf": [{"$ref": f"#/$defs/{own.__name__}"} for own in named.values()]}
    return {**parts.pop("Config"), "$defs": parts}


def render_config_schema():
    text = json.dumps(build_config_schema())  # so that YAML has no aliases
    written = yaml.safe_dump(json.loads(text), sort_keys=False, allow_unicode=True, width=100)
    return "# Written from the classes of settings by `make generated`.\n" + written


def render_conda_environment():
    # Snakemake copies this file elsewhere before conda reads it, so it cannot point to the pins.
    pins = (REPO_ROOT / "envs/requirements.txt").read_text().splitlines()
    python_version = (REPO_ROOT / ".python-version").read_text().strip()
    environment = {
        "channels": ["conda-forge"],
        "dependencies": [f"python={python_version}", "pip", {"pip": pins}],
    }
    return "# Written from envs/requirements.txt by `make generated`.\n" + yaml.safe_dump(
        environment
    )


GENERATED_FILES = {
    "workflow/schemas/config.schema.yaml": render_config_schema,
    "envs/idiomscope.yaml": render_conda_environment,
}

if __name__ == "__main__":
    for name, content in GENERATED_FILES.items():
        (REPO_ROOT / name).write_text(content(), encoding="utf-8")
