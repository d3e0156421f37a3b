"""Which data sets of the registry are lists of expressions. Planning imports this module."""

from collections.abc import Mapping

from idiomscope.home import DATASETS_FILE, load_resource
from idiomscope.settings import Dataset

# The formats that `lexicon_datasets` reads. The last two are also formats of corpora.
LIST_FORMATS = ("list", "enwiktionary-wordlist", "idiomatch", "lnfr", "magpie")
DEFAULT_LIST_BY_LANGUAGE = {
    "de": "wiktionary-de",
    "en": "magpie",
    "es": "wiktionary-es",
    "fr": "lnfr",
    "zh": "thuocl",
}


def load_bundled_datasets() -> dict[str, Dataset]:
    """Return the entries of resources/datasets.yaml by name."""
    return {name: Dataset(**entry) for name, entry in load_resource(DATASETS_FILE).items()}


def select_lists(datasets: Mapping[str, Dataset]) -> dict[str, Dataset]:
    """Return the data sets that `expressions` can name."""
    return {name: dataset for name, dataset in datasets.items() if dataset.format in LIST_FORMATS}
