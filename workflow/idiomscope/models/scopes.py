"""Scopes: which units of a corpus a model scores."""

from dataclasses import dataclass
from typing import Self

# The scopes whose tables an analysis reads in parts, so that their size does not set its memory.
STREAMED_SCOPE_NAMES = ("states",)


@dataclass(frozen=True)
class Scope:
    """What one `score` step covers. Its string form names a directory under results/scores/.

    Attributes:
        name: `targets` or `all` for a row for each word, `reference` for a row for each sentence,
            `expression`, `layers` or `labels` for a row for each use, or `states` for a row for
            each use and layer.
        sample_size: The maximum number of reference sentences, or None for all of them.
    """

    name: str
    sample_size: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the scope whose string form is `text`, such as `reference-2000`."""
        name, _, sample_size = text.partition("-")
        return cls(name, int(sample_size) if sample_size else None)

    @property
    def is_reference(self) -> bool:
        """Whether it covers the corpus's whole text, and not the uses of expressions."""
        return self.name == "reference"

    def __str__(self) -> str:
        return self.name if self.sample_size is None else f"{self.name}-{self.sample_size}"
