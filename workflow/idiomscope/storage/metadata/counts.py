"""The metadata of the `count` stage."""

from typing import TypedDict


class CountMetadata(TypedDict):
    """The text in which a corpus's expressions were counted."""

    sentences: int
    words: int
    cache: str  # the subdirectory of results/cache/ that holds the counts
