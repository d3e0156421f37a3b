"""The hooks of a corpus format."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from idiomscope.corpora.uses import CorpusRow


class ReaderPart(Protocol):
    """The functions of a format's `reader` part.

    In both, `corpus` is an instance of the format's own subclass of `Corpus`.
    """

    @staticmethod
    @abstractmethod
    def read(path: Path, corpus: Any) -> Iterable[CorpusRow]:
        """Yield a `Use` or a `SetAside` for each row of one file.

        The caller applies `join`, `labels`, `where` and `target`, normalizes the text together
        with its spans, and skips duplicates.

        Args:
            path: One file of the corpus, or its directory if `corpus.reads_directory` is true.
            corpus: The corpus's settings.

        Raises:
            UserError: The file is not in this format.
        """

    @staticmethod
    def finish(rows: Iterable[CorpusRow], corpus: Any) -> Iterable[CorpusRow]:
        """Return the rows after any work that is costly or needs all rows. The default does none.

        Args:
            rows: The rows of all files, after `join` and `labels`. A use that `where` rejects
                has already become a `SetAside`.
            corpus: The corpus's settings.
        """
        return rows
