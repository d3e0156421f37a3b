import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from idiomscope.errors import UserError
from idiomscope.storage import tables
from idiomscope.storage.manifests import FORMAT_VERSION


def test_read_table_rejects_a_newer_format_version(tmp_path):
    metadata = {tables.VERSION_KEY: str(FORMAT_VERSION + 1)}
    pq.write_table(pa.table({"a": [1]}, metadata=metadata), tmp_path / "t.parquet")
    with pytest.raises(UserError, match=rf"format version {FORMAT_VERSION + 1}.*upgrade"):
        tables.read_table(tmp_path / "t.parquet")
