"""Reading and writing the Parquet tables that stages exchange, with their format version."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from idiomscope.errors import UserError, summarize_error
from idiomscope.storage.manifests import FORMAT_VERSION, check_format_version

VERSION_KEY = b"idiomscope_format_version"
STRING = pa.string()
INT32 = pa.int32()
FLOAT64 = pa.float64()
BOOL = pa.bool_()


def make_schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns)


def _add_format_version(schema: pa.Schema) -> pa.Schema:
    return schema.with_metadata({VERSION_KEY: str(FORMAT_VERSION)})


def cast_to_schema(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return `table` with the columns and types of `schema`. A missing column is all null."""
    columns = [
        table[field.name].cast(field.type)
        if field.name in table.column_names and table[field.name].null_count < len(table)
        else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(columns, schema=schema)


class BlockWriter:
    """A Parquet writer that stores each block as one row group, so that it can be streamed."""

    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self.schema = _add_format_version(schema)
        self.writer = pq.ParquetWriter(path, self.schema)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.writer.close()

    def write(self, block: pa.Table) -> None:
        self.writer.write_table(
            cast_to_schema(block, self.schema), row_group_size=max(len(block), 1)
        )


def write_blocks(path: Path, schema: pa.Schema, blocks: Iterable[pa.Table]) -> None:
    with BlockWriter(path, schema) as writer:
        for block in blocks:
            writer.write(block)


def write_table(path: Path, schema: pa.Schema, table: pa.Table) -> None:
    """Write `table`, cast to `schema`, as a Parquet file of one row group."""
    write_blocks(path, schema, [table])


def open_table(path: Path) -> pq.ParquetFile:
    """Open a Parquet file. Raise `UserError` if it is corrupt or a newer release wrote it."""
    try:
        file = pq.ParquetFile(path)
    except (OSError, pa.ArrowInvalid) as error:
        raise UserError(
            f"{path} cannot be read ({summarize_error(error)}); delete {path.parent} and run again."
        ) from None
    schema_metadata = file.schema_arrow.metadata or {}
    check_format_version(path, int(schema_metadata.get(VERSION_KEY, 0)))
    return file


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    return open_table(path).read(columns)


def read_blocks(path: Path, columns: list[str] | None = None) -> Iterator[pa.Table]:
    """Yield the blocks of a table as `BlockWriter` wrote them."""
    file = open_table(path)
    for index in range(file.num_row_groups):
        yield file.read_row_group(index, columns)
