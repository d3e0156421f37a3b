"""The encoding of files and tables inside a page: deflate, then base64, which cannot hold markup.

scripts/embedded.js decodes them.
"""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator

import pandas as pd
import pyarrow as pa

_COMPRESSION_LEVEL = 4  # on sentences, nearly the size of zlib's default in much less time
_CHUNK_ROW_COUNT = 8192  # limits how many values are Python objects at once
_NULLABLE_INTEGER_DTYPES = {pa.int32(): pd.Int32Dtype(), pa.int64(): pd.Int64Dtype()}


def compress_to_base64(chunks: Iterable[bytes]) -> str:
    """Return the concatenation of `chunks`, deflated and in base64."""
    compressor = zlib.compressobj(_COMPRESSION_LEVEL)
    compressed = b"".join([*map(compressor.compress, chunks), compressor.flush()])
    return base64.b64encode(compressed).decode()


def encode_table(table: pa.Table) -> str:
    """Return `table` as a compressed JSON object with one array for each non-empty column.

    Columns compress better than rows.
    """
    return compress_to_base64(chunk.encode() for chunk in _iter_table_json(table))


def list_non_empty_columns(table: pa.Table) -> list[str]:
    """Return the names of the columns that have at least one value."""
    return [name for name in table.column_names if table[name].null_count < len(table)]


def _iter_table_json(table: pa.Table) -> Iterator[str]:
    yield "{"
    for index, name in enumerate(list_non_empty_columns(table)):
        if index > 0:
            yield ","
        yield f"{json.dumps(name)}:"
        yield from _iter_column_json(table[name])
    yield "}"


def _iter_column_json(column: pa.ChunkedArray) -> Iterator[str]:
    yield "["
    for offset in range(0, len(column), _CHUNK_ROW_COUNT):
        if offset > 0:
            yield ","
        chunk = column.slice(offset, _CHUNK_ROW_COUNT)
        values = chunk.to_pandas(types_mapper=_NULLABLE_INTEGER_DTYPES.get)
        json_array = values.to_json(orient="values", force_ascii=False, double_precision=6)
        yield json_array[1:-1]
    yield "]"
