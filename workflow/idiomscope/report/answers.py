"""One model's result in a study: a short answer with a plot of its estimates, and the findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from idiomscope.report.formatting import format_number
from idiomscope.storage.metadata.report import AnswerMetadata, EstimateMetadata


@dataclass(frozen=True)
class Finding:
    """A paragraph, or a heading with a list of sentences.

    A hook may yield a plain string in place of a `Finding` without `points`.

    Attributes:
        lead: The paragraph, or the heading if there are `points`.
        points: The items of the list.
    """

    lead: str
    points: Sequence[str] = ()

    @property
    def text(self) -> str:
        """The lead and the points as one string."""
        return " ".join([self.lead, *self.points])


@dataclass(frozen=True)
class Estimate:
    """One row of an answer's plot.

    Attributes:
        name: The row's label. The plot shortens one of more than 22 characters.
        value: The point estimate.
        low: The lower bound of the confidence interval, if there is one.
        high: The upper bound.
        is_significant: If false, the point is drawn hollow.
    """

    name: str
    value: float
    low: float | None = None
    high: float | None = None
    is_significant: bool = True

    @classmethod
    def from_metadata(cls, metadata: EstimateMetadata) -> Self:
        """Return the estimate that report.json stores as `metadata`."""
        return cls(
            name=metadata["name"],
            value=metadata["value"],
            low=metadata["low"],
            high=metadata["high"],
            is_significant=metadata["established"],
        )

    def to_metadata(self) -> EstimateMetadata:
        """Return the form that report.json stores."""
        return {
            "name": self.name,
            "value": self.value,
            "low": self.low,
            "high": self.high,
            "established": self.is_significant,
        }


@dataclass(frozen=True)
class Axis:
    """The horizontal axis of an answer's plot. Only answers with equal axes share a range.

    Attributes:
        unit: The unit of the values, such as `bits`.
        null: The value that means no effect, where a vertical line is drawn; None for no line.
        lower: The label of the side below `null`. With it, the axis is centered on `null`.
        higher: The label of the side above `null`.
        decimals: The number of decimals in the displayed values.
        scale: Distinguishes axes that look alike but are not comparable, such as the bits of a
            masked and of a causal model. It is not displayed.
    """

    unit: str = ""
    null: float | None = 0
    lower: str = ""
    higher: str = ""
    decimals: int = 2
    scale: str = ""

    def format_value(self, value: float) -> str:
        """Return `value` as it is displayed beside the plot."""
        return format_number(value, self.decimals)


@dataclass(frozen=True)
class Answer:
    """One model's answer to a study's question, shown first in the report and on the index page.

    Attributes:
        model: The model's name, or an empty string in a study without models.
        line: One or two short sentences that can be understood without the plot.
        estimates: The rows of the plot. Without any, there is no plot.
        axis: The plot's horizontal axis.
    """

    model: str
    line: str
    estimates: tuple[Estimate, ...] = ()
    axis: Axis = Axis()

    @classmethod
    def from_metadata(cls, metadata: AnswerMetadata) -> Self:
        """Return the answer that report.json stores as `metadata`."""
        estimates = tuple(map(Estimate.from_metadata, metadata["estimates"]))
        return cls(metadata["model"], metadata["line"], estimates, Axis(**metadata["axis"]))

    def to_metadata(self) -> AnswerMetadata:
        """Return the form that report.json stores."""
        return {
            "model": self.model,
            "line": self.line,
            "estimates": [estimate.to_metadata() for estimate in self.estimates],
            "axis": {
                "unit": self.axis.unit,
                "null": self.axis.null,
                "lower": self.axis.lower,
                "higher": self.axis.higher,
                "decimals": self.axis.decimals,
                "scale": self.axis.scale,
            },
        }
