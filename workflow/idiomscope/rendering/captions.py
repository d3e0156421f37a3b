"""Reading captions.yaml: the titles, captions, headers and glossary terms of a report's tables."""

import sys
from functools import cache
from pathlib import Path
from typing import NotRequired, TypedDict

import yaml

# A number of decimals, `p` for p values, or `each` where counts and measures share a column.
type Decimals = int | str

TableEntry = TypedDict(
    "TableEntry",
    {
        "title": str,
        "caption": NotRequired[str],
        "section": NotRequired[str],  # of the report; by default `more`
        "from": NotRequired[str],  # the stored table, if its name is not the entry's
        "rows": NotRequired[str],  # a pandas query that selects rows
        "columns": NotRequired[list[str]],
        "headers": NotRequired[dict[str, str]],  # by column; these override the file's
        "decimals": NotRequired[dict[str, Decimals]],
    },
)


class Captions(TypedDict, total=False):
    """The content of one captions.yaml."""

    tables: dict[str, TableEntry]
    headers: dict[str, str]  # by column
    decimals: dict[str, Decimals]  # by column
    terms: dict[str, str]  # definitions, by a comma-separated list of the term's spellings


def load_shared_captions() -> Captions:
    """Return the captions of the tables and terms that any report may have."""
    return _read_captions(Path(__file__).with_name("captions.yaml"))


def load_plugin_captions(settings: object) -> Captions:
    """Return the captions of the analysis or kind of model that `settings` configures.

    They are in its package's captions.yaml or, for a single module, in the YAML file of the same
    name. Without such a file they are empty.
    """
    module_path = Path(str(sys.modules[type(settings).__module__].__file__))
    if module_path.stem == "__init__":
        return _read_captions(module_path.with_name("captions.yaml"))
    return _read_captions(module_path.with_suffix(".yaml"))


@cache
def _read_captions(path: Path) -> Captions:
    if not path.exists():
        return {}
    captions: Captions = yaml.safe_load(path.read_bytes())
    return captions
