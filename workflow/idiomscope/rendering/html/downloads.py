"""The files that a report embeds, so that a reader can save them from the page alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from idiomscope.rendering.html.embedding import compress_to_base64

MAX_EMBEDDED_CHARACTERS = 2_500_000  # for all files together
_MAX_COMPRESSION_RATIO = 10  # a file that would have to shrink by more than this is not read


@dataclass(frozen=True)
class EmbeddedFile:
    """A file that the page offers to save.

    Attributes:
        size: Its size on disk, in bytes.
        encoded_content: The result of `compress_to_base64`, or None if it does not fit the page.
    """

    size: int
    encoded_content: str | None


def embed_files(paths: Mapping[str, Path]) -> dict[str, EmbeddedFile]:
    """Return the files by name, with the content of as many as `MAX_EMBEDDED_CHARACTERS` allows.

    The smallest are embedded first, so that one large table does not exclude all the others.
    """
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    remaining_characters = MAX_EMBEDDED_CHARACTERS
    files = {}
    for name in sorted(sizes, key=sizes.__getitem__):
        files[name] = EmbeddedFile(sizes[name], None)
        if sizes[name] > _MAX_COMPRESSION_RATIO * remaining_characters:
            continue
        encoded_content = compress_to_base64([paths[name].read_bytes()])
        if len(encoded_content) <= remaining_characters:
            files[name] = EmbeddedFile(sizes[name], encoded_content)
            remaining_characters -= len(encoded_content)
    return files
