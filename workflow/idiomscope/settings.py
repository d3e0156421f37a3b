"""The base class of all settings, and the sections that belong to no plug-in."""

import difflib
from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PositiveInt,
    model_validator,
)

from idiomscope import registry


def ensure_list(value: Any) -> Any:
    """Wrap a single value in a list, so that `models: bert` means `models: [bert]`."""
    return value if isinstance(value, list | tuple) else [value]


# Names become directories and appear in job commands, so they exclude the characters that are
# special in a path or a shell.
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=80)]
StringList = Annotated[list[str], BeforeValidator(ensure_list)]
NameList = Annotated[list[Name], BeforeValidator(ensure_list)]
LanguageCode = Annotated[
    str,
    Field(pattern=r"^[A-Za-z]{2,3}([-_]\w+)*$"),
    BeforeValidator(lambda code: "no" if code is False else code),  # YAML parses `no` as False
]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class ConfigError(ValueError):
    """An invalid setting.

    Attributes:
        key: The setting's dotted key, relative to the settings object that raises the error.
        problem: The rest of the sentence that begins with the key: what is wrong, and the remedy.
    """

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"`{key}` {problem}")
        self.key = key
        self.problem = problem


def require_defined(key: str, name: str, definitions: Mapping[str, object]) -> None:
    """Raise `ConfigError` for the setting `key` unless its value `name` is in `definitions`."""
    if name not in definitions:
        raise ConfigError(
            key, f"names `{name}`, which is not defined; use one of {', '.join(definitions)}"
        )


class Settings(BaseModel):
    """The base class of each section of the configuration. It rejects unknown keys.

    The docstrings of a subclass and of its fields are copied to the configuration's schema.
    """

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )
    discriminator: ClassVar[tuple[str, Mapping[str, str]] | None] = None
    """In a base class of plug-ins: the key that selects a subclass, and their registry."""

    @model_validator(mode="wrap")
    @classmethod
    def _dispatch_and_validate_keys(
        cls, raw_settings: Any, validate: ModelWrapValidatorHandler[Self]
    ) -> Self:
        if not isinstance(raw_settings, Mapping):
            return validate(raw_settings)
        # Only the class that declares `discriminator` dispatches. Its subclasses inherit it.
        discriminator = vars(cls).get("discriminator")
        if discriminator:
            subclass: type[Self] = _select_subclass(raw_settings, *discriminator)
            return subclass.model_validate(raw_settings)
        _reject_unknown_keys(raw_settings, cls.model_fields)
        return validate(raw_settings)

    def dump(self, **options: Any) -> dict[str, Any]:
        """Return the settings as JSON values. `options` are those of `model_dump`."""
        return self.model_dump(mode="json", **options)


def _select_subclass(raw_settings: Mapping[str, Any], key: str, entries: Mapping[str, str]) -> Any:
    """Return the registered class that the value of `key` names."""
    name = str(raw_settings.get(key))
    if name not in entries:
        problem = f"cannot be {name!r}" if key in raw_settings else "is missing"
        raise ConfigError(key, f"{problem}; use one of {', '.join(entries)}")
    return registry.import_class(entries[name])


def _reject_unknown_keys(raw_settings: Mapping[Any, Any], field_names: Collection[str]) -> None:
    """Raise `ConfigError` for the first unknown key, and suggest a similar one that is unused."""
    for key in raw_settings:
        if key in field_names:
            continue
        unused_names = [name for name in field_names if name not in raw_settings]
        suggestions = difflib.get_close_matches(str(key).lower(), unused_names, n=1, cutoff=0.75)
        hint = f"write `{suggestions[0]}` or remove it" if suggestions else "remove it"
        raise ConfigError(str(key), f"is not a setting here; {hint}")


class RemoteFile(Settings):
    name: Name
    url: str
    sha256: str | None = None
    git_blob: str | None = None
    """The file's blob ID in a git repository, for a file whose SHA-256 is not known."""


class Dataset(Settings):
    """A published corpus or list of expressions that can be downloaded."""

    format: str
    """A format of corpus or, for a list of expressions, `list`."""
    language: LanguageCode
    files: Annotated[list[RemoteFile], Field(min_length=1)]
    origin: str = ""
    licence: str = ""
    citation: str = ""
    """A key in resources/references.bib."""
    settings: dict[str, Any] = {}
    """Corpus settings that this data set needs, such as its columns."""


class Statistics(Settings):
    confidence: Annotated[float, Field(ge=0.5, lt=1)] = 0.95
    correction: Literal["holm", "fdr_bh", "none"] = "holm"
    min_group: Annotated[int, Field(ge=2)] = 5
    """The minimum size of a group that is tested. A smaller one is only described."""
    folds: Annotated[int, Field(ge=2)] = 5
    """The number of cross-validation folds of the probe."""
    seed: Seed = 0


class Figures(Settings):
    width: Annotated[float, Field(ge=2.5, le=12)] = 3.3
    """The width of a figure in inches. The default is one journal column."""
    font_size: Annotated[float, Field(ge=4, le=24)] = 8
    dpi: Annotated[int, Field(ge=50, le=1200)] = 300
    palette: str = "colorblind"
    """The name of a seaborn color palette."""


class Report(Settings):
    max_words: PositiveInt = 100_000
    """With more scored words than this, the explorer shows a sample of the sentences."""


class Compute(Settings):
    """Settings that change the speed, but no result."""

    shards: Annotated[int, Field(ge=1, le=1000)] = 1
    """The number of jobs that share the search of a corpus, or its scoring by a neural model."""
    threads: PositiveInt = 16
    """The maximum number of threads for one scoring or training job. --cores also limits it."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    batch_tokens: PositiveInt | None = None
    """Tokens per batch. The default is 1,024 on a CPU, and as many as fit on a GPU."""
    cpu_partition: Name | None = None
    """The SLURM partition of jobs that use no GPU."""
    gpu_partition: Name | None = None
    """The SLURM partition of neural models' jobs, with `device: cuda`."""
