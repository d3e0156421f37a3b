"""`Model`, the base class of each kind of model's settings, and `WordScore`.

Planning imports this module and its subclasses, so they must not import torch or pandas.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from pydantic import JsonValue

from idiomscope import registry
from idiomscope.corpora.format import Corpus
from idiomscope.settings import ConfigError, Settings

# Joins a model's name and its variant's, as in results/models/usage@multilingual/.
VARIANT_SEPARATOR = "@"


@dataclass(frozen=True)
class WordScore:
    """A numeric per-word score that a kind of model provides besides the standard columns.

    List it in `Model.word_scores`, and return a column of that name from `Scorer.words`. It is then
    stored, averaged over each use, tested and reported with no further declaration.

    Attributes:
        name: The column's name, such as `entropy`. It must differ from the standard columns.
        definition: One or two sentences that define the score in the report's list of terms.
    """

    name: str
    definition: str


class Model(Settings):
    """The settings of one model. Each kind subclasses this, and is listed in `registry.KINDS`.

    A subclass declares its configuration keys as pydantic fields, and overrides the class variables
    and methods below. The rest of a kind is in these parts, each of which is a module in the kind's
    package or, for a kind that is one module, defined beside the subclass:

    - `scorer` (required): `models.protocols.ScorerPart`.
    - `training` (required if `trained_on` names a corpus): `models.protocols.TrainingPart`.
    - `checks`: `models.protocols.ModelChecksPart`.
    - `text`: `report.hooks.ModelTextPart`, with the captions of its tables in captions.yaml.

    Attributes:
        scopes: The names of the scopes that it supports. `targets`, `all` and `reference` call
            `Scorer.words`; `expression`, `layers`, `states` and `labels` each call another method
            of `BaseScorer`.
        score_names: The standard scores that it gives each use: the means of per-word columns, or
            columns of its `expression` or `labels` scope.
        word_scores: Its per-word scores beyond the standard columns.
        prediction_array_columns: The columns that its `labels` scope has beyond the standard ones.
            Each cell is a list of numbers. Its `text` part reads them from `Results.label_paths`.
        is_bidirectional: Whether it predicts a word from the context on both sides.
        is_neural: Whether it has a checkpoint to fetch, can use a GPU, and is slow enough that
            scoring is sharded and a reference corpus is sampled.
        trains_on_occurrences: Whether it is trained on a corpus's uses, and not on its whole text.
        trains_with_checkpoint: Whether its `train` step runs its checkpoint, if it has one.
        libraries: The distributions whose version can change its results. An upgrade of one makes
            the results stale.
        kind: Its key in `registry.KINDS`.
    """

    discriminator = ("kind", registry.KINDS)
    scopes: ClassVar[tuple[str, ...]] = ("targets", "all", "reference")
    score_names: ClassVar[tuple[str, ...]] = ("probability", "surprisal")
    word_scores: ClassVar[tuple[WordScore, ...]] = ()
    prediction_array_columns: ClassVar[tuple[str, ...]] = ()
    is_bidirectional: ClassVar[bool] = False
    is_neural: ClassVar[bool] = False
    trains_on_occurrences: ClassVar[bool] = False
    trains_with_checkpoint: ClassVar[bool] = True
    libraries: ClassVar[tuple[str, ...]] = ()

    kind: str

    @property
    def surprisal_scale(self) -> str:
        """An identifier of what its surprisal measures. Only equal scales are compared."""
        return "bidirectional" if self.is_bidirectional else self.kind

    @classmethod
    def list_word_score_names(cls) -> list[str]:
        """Return the column names of `word_scores`."""
        return [score.name for score in cls.word_scores]

    @classmethod
    def list_use_score_names(cls) -> list[str]:
        """Return the names of all per-use scores: `score_names`, then those of `word_scores`."""
        return [*cls.score_names, *cls.list_word_score_names()]

    def get_variant_name(self, corpus: Corpus) -> str | None:
        """Return the variant that scores `corpus`, or None if these settings do as they are.

        A variant has a checkpoint of its own, so that one name can serve several languages. A model
        with a `train` step has no variants.
        """
        return None

    def get_variant(self, variant_name: str | None) -> Self:
        """Return the settings of the variant that `get_variant_name` named."""
        return self

    def get_download_params(self) -> Mapping[str, JsonValue] | None:
        """Return the settings that select its checkpoint, or None if it needs no `fetch` step."""
        return None

    def list_local_files(self) -> list[Path]:
        """Return the files of a local checkpoint. A change to one makes the results stale."""
        return []

    def trained_on(self) -> list[str]:
        """Return the names of its training corpora. With none, it has no `train` step."""
        return []

    def get_training_params(self) -> Mapping[str, JsonValue]:
        """Return the settings that affect training. A change to any other does not retrain it."""
        return self.dump()

    def estimate_training_cost(self, threads: int) -> tuple[int, int]:
        """Estimate the resources of its `train` step.

        Args:
            threads: The number of threads that are available.

        Returns:
            The number of threads that training can use, and a factor for the estimated runtime.
        """
        return threads, 1

    def estimate_scoring_cost(self) -> int:
        """Return a factor for the estimated runtime of its `score` step."""
        return 1

    def resolve_defaults(self, corpora: Mapping[str, Corpus]) -> Model:
        """Return these settings with any defaults that depend on the `corpora` that it scores."""
        return self

    def validate_config(self, corpora: Mapping[str, Corpus]) -> None:
        """Check these settings against the rest of the configuration.

        Args:
            corpora: The settings of all configured corpora, by name.

        Raises:
            ConfigError: A setting is inconsistent with `corpora`.
        """

    def get_incompatibility(self, corpus: Corpus) -> str | None:
        """Return why it cannot score a corpus, judging by the settings alone, or None if it can.

        Args:
            corpus: The settings of the corpus that a study pairs it with.

        Returns:
            A lower-case clause, which the caller embeds in an error message, or None.
        """
        return None


def require_labeled_corpora(names: list[str], corpora: Mapping[str, Corpus]) -> None:
    """Raise `ConfigError` if one of `names`, from the setting `train`, cannot have labels."""
    for name in names:
        if name in corpora and not corpora[name].may_have_labels:
            raise ConfigError(
                "train",
                f"names `{name}`, which has no labels; use a labelled corpus, or give it"
                " `corrections`",
            )
