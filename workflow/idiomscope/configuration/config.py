"""The whole configuration: its schema, its defaults, and loading it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError
from pydantic_core import ErrorDetails

from idiomscope.analyses.study import ScoreRequirement, Study
from idiomscope.configuration.references import validate_references
from idiomscope.configuration.yaml_loader import read_yaml
from idiomscope.corpora.format import Corpus, get_language_code
from idiomscope.corpora.lexicon_registry import LIST_FORMATS, load_bundled_datasets, select_lists
from idiomscope.errors import UserError
from idiomscope.home import HOME
from idiomscope.models.kind import Model
from idiomscope.models.scopes import Scope
from idiomscope.registry import FORMATS
from idiomscope.settings import (
    Compute,
    ConfigError,
    Dataset,
    Figures,
    Name,
    Report,
    Settings,
    Statistics,
    ensure_list,
    require_defined,
)

_EXAMPLE_CONFIG_PATH = HOME / "config/config.yaml"
# Parts of an error's location that name the member of a union that pydantic tried.
_UNION_MEMBER_MARKERS = ("[", "constrained-", "function-")

# A configuration as YAML parses it, before validation.
type RawConfig = Mapping[str, Any]


class _DatasetsConfig(Settings):
    datasets: dict[Name, Dataset] = {}
    """Additions to the registry of data sets."""

    @cached_property
    def dataset_registry(self) -> dict[str, Dataset]:
        """The bundled data sets and the user's, by name."""
        return load_bundled_datasets() | self.datasets


class Config(_DatasetsConfig):
    """The configuration of idiomscope."""

    corpora: dict[Name, Corpus]
    models: dict[Name, Model] = {}
    studies: Annotated[list[Study], Field(min_length=1)]
    statistics: Statistics = Statistics()
    figures: Figures = Figures()
    report: Report = Report()
    compute: Compute = Compute()

    def get_study(self, name: str) -> Study:
        return {study.name: study for study in self.studies}[name]

    def get_labeling_requirements(self, study_name: str) -> list[tuple[str, ScoreRequirement]]:
        """Return the classifier that labels a study's uses, with its scores, if there is one."""
        study = self.get_study(study_name)
        model = study.get_labeling_model(self.corpora[study.corpus])
        return [(model, ScoreRequirement(study.corpus, Scope("labels")))] if model else []

    def get_score_requirements(self, study_name: str) -> list[tuple[str, ScoreRequirement]]:
        """Return all the scores that a study needs, each with the name of its model."""
        study = self.get_study(study_name)
        requirements = [
            (model, requirement)
            for model in study.models
            for requirement in study.get_score_requirements(self.models[model]).values()
        ]
        return requirements + self.get_labeling_requirements(study_name)

    def get_list_dataset(self, corpus_name: str) -> Dataset | None:
        """Return the data set that a corpus's `expressions` names. A corpus or file comes first."""
        name = self.corpora[corpus_name].expressions
        if not name or name in self.corpora or Path(name).is_file():
            return None
        return self.dataset_registry.get(name)

    def list_source_files(self, corpus_name: str) -> list[Path]:
        """Return the files that a corpus's `path` names. Raise `UserError` if one names none."""
        corpus = self.corpora[corpus_name]
        source_files = corpus.list_source_files()
        for path in corpus.path:
            # A shell pattern may list a file that is skipped, such as a backup.
            is_required = Path(path).expanduser().is_dir() or not source_files
            if is_required and not corpus.list_files(Path(path).expanduser()):
                raise UserError(
                    f"{path}, the `corpora.{corpus_name}.path`, has no file of the format"
                    f" {corpus.format}; correct the path, which is relative to the working"
                    " directory."
                )
        return source_files


def load_config(raw_config: RawConfig, source: str = "the configuration") -> Config:
    """Return the validated configuration.

    Args:
        raw_config: The parsed YAML. If it defines no corpora, studies or new models, it overrides
            the settings of the bundled example.
        source: How an error message refers to `raw_config`, such as the name of its file.

    Raises:
        UserError: A setting is invalid. The message names its key.
    """
    try:
        config = Config.model_validate(_apply_dataset_defaults(_apply_example_defaults(raw_config)))
        config = _resolve_model_defaults(config)
        validate_references(config.corpora, config.models, config.studies)
        _validate_list_datasets(config)
    except ValidationError as error:
        # Each member of a union reports an error. One whose type matched is the most specific.
        cause = min(error.errors(), key=lambda details: details["type"].endswith("_type"))
        raise UserError(f"In {source}, {_format_validation_error(cause)}.") from None
    except ConfigError as error:
        raise UserError(f"In {source}, {error}.") from None
    return config


def load_snakemake_config(raw_config: RawConfig, paths: Sequence[str | Path]) -> Config:
    """Return the validated configuration that Snakemake has merged from the files at `paths`."""
    for path in paths:
        read_yaml(Path(path))  # rejects duplicate keys, of which Snakemake has kept only the last
    file_names = ", ".join(Path(path).name for path in paths)
    return load_config(raw_config, file_names or "the configuration")


def read_config(path: Path) -> Config:
    return load_config(read_yaml(path), str(path))


def _resolve_model_defaults(config: Config) -> Config:
    """Return `config` with the models' defaults that depend on the corpora that they score."""
    models = {}
    for name, model in config.models.items():
        studied_names = {study.corpus for study in config.studies if name in study.models}
        scored_corpora = {
            corpus_name: corpus
            for corpus_name, corpus in config.corpora.items()
            if corpus_name in studied_names or corpus.label_with == name
        }
        models[name] = model.resolve_defaults(scored_corpora)
    return config.model_copy(update={"models": models})


def _validate_list_datasets(config: Config) -> None:
    for name, corpus in config.corpora.items():
        dataset = config.get_list_dataset(name)
        if dataset is None:
            continue
        key = f"corpora.{name}.expressions"
        if dataset.format not in LIST_FORMATS:
            list_names = ", ".join(select_lists(config.dataset_registry))
            raise ConfigError(
                key,
                f"names the data set `{corpus.expressions}`, which is not a list; name a corpus"
                f" with that `dataset`, or one of {list_names}",
            )
        if get_language_code(dataset.language) != corpus.language_code:
            raise ConfigError(
                key,
                f"names `{corpus.expressions}`, a list in `{dataset.language}`, but the corpus's"
                f" `language` is `{corpus.language}`; correct one",
            )


def _apply_example_defaults(raw_config: RawConfig) -> RawConfig:
    """Return `raw_config` merged over the bundled example, unless it defines something new."""
    overridable_sections = Config.model_fields.keys() - {"corpora", "studies"}
    if not raw_config.keys() <= overridable_sections:
        return raw_config
    example = read_yaml(_EXAMPLE_CONFIG_PATH)
    models = raw_config.get("models", {})
    if not (isinstance(models, dict) and models.keys() <= example["models"].keys()):
        return raw_config
    for corpus in example["corpora"].values():
        for key in corpus.keys() & {"path", "expressions"}:
            corpus[key] = str(HOME / corpus[key])
    return _merge_recursively(example, raw_config)


def _merge_recursively(base: RawConfig, overrides: RawConfig) -> RawConfig:
    merged = dict(base)
    for key, value in overrides.items():
        if isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            merged[key] = _merge_recursively(base[key], value)
        else:
            merged[key] = value
    return merged


def _apply_dataset_defaults(raw_config: RawConfig) -> RawConfig:
    """Give each corpus that names a data set the format, language and settings of that set."""
    if not isinstance(raw_config.get("corpora"), dict):
        return dict(raw_config)
    datasets_config = _DatasetsConfig(datasets=raw_config.get("datasets", {}))
    corpora = dict(raw_config["corpora"])
    for name, corpus in raw_config["corpora"].items():
        if isinstance(corpus, dict) and corpus.get("dataset"):
            defaults = _get_dataset_defaults(
                f"corpora.{name}.dataset",
                [str(dataset) for dataset in ensure_list(corpus["dataset"])],
                datasets_config.dataset_registry,
            )
            corpora[name] = _merge_recursively(defaults, corpus)
    return {**raw_config, "corpora": corpora}


def _get_dataset_defaults(
    key: str, names: Sequence[str], dataset_registry: Mapping[str, Dataset]
) -> RawConfig:
    """Return the corpus settings of the first data set in `names`, the value of `key`."""
    for name in names:
        require_defined(key, name, dataset_registry)
    first = dataset_registry[names[0]]
    if first.format in LIST_FORMATS and first.format not in FORMATS:
        raise ConfigError(
            key, f"names `{names[0]}`, a list without sentences; name it as a text's `expressions`"
        )
    if any(dataset_registry[name].format != first.format for name in names):
        raise ConfigError(key, "mixes formats; define one corpus for each format")
    return {"format": first.format, "language": first.language, **first.settings}


def _format_validation_error(error: ErrorDetails) -> str:
    """Return pydantic's error as a sentence with the key and a remedy."""
    key_parts = [
        part
        for part in map(str, error["loc"])
        if not any(marker in part for marker in _UNION_MEMBER_MARKERS)
    ]
    key = ".".join(key_parts)
    value = error["input"]
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, ConfigError):
        return f"`{'.'.join([*key_parts, cause.key])}` {cause.problem}"
    match error["type"]:
        case "missing":
            return f"`{key}` is missing; add it"
        case "string_type" if isinstance(value, bool):
            return f"`{key}` has a word that YAML reads as {value}; put it in quotes"
        case "string_pattern_mismatch" if key_parts[-1] == "language":
            return f"`{key}` is {value!r}; use a code such as en or pt-BR"
        case "string_pattern_mismatch":
            return f"`{key}` is named {value!r}; use only letters, digits, _, - and inner dots"
    problem = "is not valid" if isinstance(value, dict) else f"cannot be {value!r}"
    hint = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"`{key}` {problem}; {hint}"
