"""The `table` format: a user's own delimited text file or workbook."""

from typing import Literal

from idiomscope.corpora.format import Corpus, TableOptions


class Table(Corpus, TableOptions):
    """A table of sentences whose expressions are marked or named, or a list of expressions."""

    has_columns = True

    format: Literal["table"] = "table"

    @property
    def condition_count(self) -> int:
        sentence_columns = self.columns.get("sentence")
        return max(len(sentence_columns), 1) if isinstance(sentence_columns, list) else 1

    def get_table_options(self) -> dict[str, TableOptions]:
        return {"columns": self, **super().get_table_options()}
