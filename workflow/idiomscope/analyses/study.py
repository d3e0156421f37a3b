"""The base class of every analysis's settings."""

from collections.abc import Mapping
from importlib import import_module
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from idiomscope import registry
from idiomscope.analyses.papers import load_paper
from idiomscope.analyses.series.axis import (
    SeriesAxis,
    SeriesSetting,
    validate_series,
    validate_series_models,
)
from idiomscope.corpora.format import Corpus
from idiomscope.labels import FREE_WORDS
from idiomscope.models.kind import Model
from idiomscope.models.scopes import Scope
from idiomscope.settings import ConfigError, Name, NameList, Settings, StringList, require_defined

FREE_WORDS_SETTING = "free-words"  # how `baseline` and `order` spell the label `FREE_WORDS`


class ScoreRequirement(NamedTuple):
    """The scores that a study needs from a model: those of `scope` in the corpus named `corpus`."""

    corpus: str
    scope: Scope


class Study(Settings):
    """One analysis of one corpus with one or more models.

    To add an analysis, subclass `Study` at the top of a module or package and register the class in
    `registry.ANALYSES`. Its fields are the study's configuration keys, and their docstrings are the
    user's reference. Planning imports that module, so it must not import pandas or torch.

    Parts:
        Each is a module of the package, or else its hooks stand beside the class.

        tables: `analyse` computes the tables and tests (`protocols.TablesPart`).
        figures: `draw` yields the figures (`protocols.FiguresPart`).
        checks: Optional. `verify` rejects a study before any scoring (`protocols.StudyChecksPart`).
        series: Optional. `estimate_curves` supports the setting `series` (`protocols.SeriesPart`).
        text: Optional. The report's sentences (`report.hooks.StudyTextPart`).
        captions.yaml: Optional. The titles and captions of the tables that the report shows, and
            the glossary's terms. A single module uses the YAML file of the same name.

    Class variables:
        requires_word_scores: Whether every model must score words.
        additional_scopes: The names of further scopes, such as `expression`, that are scored by
            each model that supports them. Each name is also its role in `StudyData.scores`.
        supports_free_words: Whether `baseline` may be `free-words`.
        unsupported_settings: The fields below that have no effect in this analysis. A value other
            than the default is rejected.
        describes_prediction_errors: Whether its text says how a classifier's errors affect the
            estimates. If not, a caveat says that predicted labels are treated as correct.
        max_level_count: The maximum number of levels of `by`.
        views: The report's interactive views, the main one first: `sentences`, `concordance` or
            `scatter`.
        libraries: The distributions whose version may change the results. A new version of one
            reruns the `analyse` stage.

    Members to override:
        word_scope: Which words the models score.
        get_labeling_model: Which classifier labels the unlabeled uses.
        get_score_requirements: Which scores are needed, for example of a second corpus.
        validate_against_config: Checks that need the rest of the configuration, but no data.
    """

    discriminator = ("analysis", registry.ANALYSES)
    requires_word_scores: ClassVar[bool] = True
    additional_scopes: ClassVar[tuple[str, ...]] = ()
    supports_free_words: ClassVar[bool] = False
    unsupported_settings: ClassVar[tuple[str, ...]] = ()
    describes_prediction_errors: ClassVar[bool] = False
    max_level_count: ClassVar[int] = 20
    views: ClassVar[tuple[str, ...]] = ("sentences",)
    libraries: ClassVar[tuple[str, ...]] = ("pingouin", "scipy", "scikit-learn", "wordfreq")

    name: Name
    analysis: str
    corpus: Name
    models: Annotated[NameList, Field(min_length=1)]
    description: str = ""
    """Text that is shown under the report's title."""
    baseline: str | None = None
    """The label that the others are compared with, or free-words (the words in no expression)."""
    order: StringList = []
    """The labels from lowest to highest."""
    covariates: StringList = []
    """Columns of your corpus that are added to the statistical controls."""
    by: str | None = None
    """A column that splits the study: each effect is estimated in each level, and compared."""
    series: SeriesSetting | None = None
    """One axis with a value for each model, as in {parameters: [70e6, 160e6]}. Each measure and
    effect becomes a curve, with a test of trend."""
    frequency_corpus: Name | None = None
    """A corpus of running text in which each expression's frequency and PMI are counted. They are
    added to the controls, and are scores in a ratings study."""
    scope: Literal["targets", "all"] = "targets"
    """With all, every word of each sentence is scored, and shaded by surprisal in the report."""
    published: Literal["liu-lareau-2024", "philipp-2023"] | None = None
    """A paper whose tests are added, and whose published values are shown beside the study's."""

    @model_validator(mode="after")
    def _sort_models_by_series(self) -> Self:
        if self.series is None:
            return self
        if not self._has_series_part():
            raise ConfigError(
                "series",
                f"does nothing in {self.analysis}, which has no measure of a model; remove it",
            )
        validate_series(self.series, self.models)
        axis = SeriesAxis.from_setting(self.series, self.models)
        series = {axis.name: list(axis.values)}
        return self.model_copy(update={"models": list(axis.models), "series": series})

    def _has_series_part(self) -> bool:
        # A submodule is not imported here, since it would import pandas.
        module_name = registry.resolve_part_module(self, "series")
        is_submodule = module_name != self.__module__
        return is_submodule or hasattr(import_module(module_name), "estimate_curves")

    @property
    def series_axis(self) -> SeriesAxis | None:
        """The axis of `series`, if the study has one."""
        return SeriesAxis.from_setting(self.series, self.models) if self.series else None

    @property
    def uses_free_words(self) -> bool:
        """Whether the baseline is the words that belong to no expression."""
        return self.baseline in (FREE_WORDS_SETTING, FREE_WORDS)

    @property
    def keeps_disputed_labels(self) -> bool:
        """Whether a use with two different labels counts under both, as it did in the papers."""
        return self.published is not None

    @property
    def word_scope(self) -> str:
        """The name of the scope in which models score words: `targets` or `all`."""
        return "all" if self.uses_free_words else self.scope

    def get_labeling_model(self, corpus: Corpus) -> str | None:
        """Return the name of the classifier that labels the unlabeled uses of `corpus`, if any."""
        return corpus.label_with

    def get_score_requirements(self, model: Model) -> dict[str, ScoreRequirement]:
        """Return the scores that the study needs from `model`, by role.

        The role `words` holds the word scores. `StudyData.read_score_table` reads any other role.
        """
        scope_names = {"words": self.word_scope} | {name: name for name in self.additional_scopes}
        return {
            role: ScoreRequirement(self.corpus, Scope(scope_name))
            for role, scope_name in scope_names.items()
            if scope_name in model.scopes
        }

    def validate_against_config(
        self, corpora: Mapping[str, Corpus], models: Mapping[str, Model]
    ) -> None:
        """Raise `ConfigError` if the study does not fit the configured `corpora` and `models`."""
        corpus = corpora[self.corpus]
        if not (corpus.is_annotated or corpus.expressions):
            raise ConfigError("corpus", "is plain text; give it a list of `expressions` to find")
        for key in self.unsupported_settings:
            if getattr(self, key) != type(self).model_fields[key].default:
                raise ConfigError(key, f"does nothing in {self.analysis}; remove it")
        if self.uses_free_words and not self.supports_free_words:
            raise ConfigError("baseline", f"cannot be free-words in {self.analysis}; remove it")
        if self.published and load_paper(self.published)["analysis"] != self.analysis:
            raise ConfigError("published", "is a paper with another analysis; remove it")
        for name in self.models:
            self._validate_model(name, models[name], corpus)
        if self.series:
            series_models = {name: models[name] for name in self.models}
            validate_series_models(series_models, requires_one_scale=self.requires_word_scores)
        if self.frequency_corpus:
            self._validate_frequency_corpus(self.frequency_corpus, corpora)

    def _validate_frequency_corpus(self, name: str, corpora: Mapping[str, Corpus]) -> None:
        key = "frequency_corpus"
        require_defined(key, name, corpora)
        text = corpora[name]
        language = corpora[self.corpus].language_code
        if text.language_code != language:
            raise ConfigError(
                key,
                f"names `{name}`, whose language is {text.language_code}, but that of"
                f" `{self.corpus}` is {language}; name a text in that language",
            )
        # With `expressions`, the sample is of the matches, and the whole text is stored.
        if text.sample and not text.expressions:
            raise ConfigError(
                key,
                f"names `{name}`, whose `sample` would limit the counts; remove that, or define"
                " the corpus again without it",
            )

    def _validate_model(self, name: str, model: Model, corpus: Corpus) -> None:
        reason = model.get_incompatibility(corpus)
        requirements = self.get_score_requirements(model)
        lacks_word_scores = self.requires_word_scores and "words" not in requirements
        if not reason and (not requirements or lacks_word_scores):
            reason = "it cannot score the words that this study needs"
        if reason:
            raise ConfigError("models", f"has `{name}`, but {reason}; leave it out")
