"""The hooks that an analysis implements: one protocol for each part, for `plugins.load_part`.

The `text` part's protocol is `report.hooks.StudyTextPart`.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from idiomscope.analyses.data import StudyData
    from idiomscope.analyses.series.curves import Curve
    from idiomscope.figures.style import Drawing, Style
    from idiomscope.models.kind import Model
    from idiomscope.report.hypothesis_tests import HypothesisTest
    from idiomscope.storage.frames import Tables
    from idiomscope.storage.paths import CorpusFiles


class TablesPart(Protocol):
    """The `tables` part, which the `analyse` stage calls."""

    @staticmethod
    @abstractmethod
    def analyse(data: StudyData) -> tuple[Tables, list[HypothesisTest]]:
        """Compute the study's tables and run its hypothesis tests.

        Args:
            data: The study's settings, uses and scored words.

        Returns:
            The tables by name, and the tests. The stage stores each table that has rows, in place
            of a descriptive table of the same name, and adjusts the tests' p values.
        """


class SeriesPart(Protocol):
    """The `series` part, without which an analysis rejects the setting `series`."""

    @staticmethod
    @abstractmethod
    def estimate_curves(data: StudyData, tables: Tables) -> Iterable[Curve]:
        """Yield each measure and effect as a curve over the study's models.

        The `analyse` stage calls it only for a study with `series`. Shared code stores, draws and
        describes the curves, and analyses/series/ has their estimators.

        Args:
            data: The study's data. Its models are in the order of the series.
            tables: The tables that `analyse` returned.
        """


class FiguresPart(Protocol):
    """The `figures` part, which the `plot` stage calls once for each model."""

    @staticmethod
    @abstractmethod
    def draw(model: str, tables: Tables, style: Style) -> Iterable[Drawing]:
        """Yield the figures of one model.

        Args:
            model: The model's name, or an empty string if the study has no model.
            tables: The study's tables, restricted to that model's rows. Empty tables are absent.
            style: The tested labels, their colors, and the factory of correctly sized figures.
        """


class StudyChecksPart(Protocol):
    """The optional `checks` part, which the `verify` stage calls before any scoring."""

    @staticmethod
    def verify(
        study: Any,
        corpus: CorpusFiles,
        has_predictions: bool,  # noqa: FBT001  (hooks are called positionally)
        models: Mapping[str, Model],
    ) -> None:
        """Raise `UserError` if the study cannot run on this corpus.

        Args:
            study: The settings, an instance of the analysis's `Study` subclass.
            corpus: The study's corpus, as the `read` or `find` stage stored it.
            has_predictions: Whether a classifier will label the unlabeled uses.
            models: The settings of the study's models, by name.
        """
