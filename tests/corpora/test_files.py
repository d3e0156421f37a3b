"""Test the errors for oversized archives and files of another format."""

import gzip

import pytest

from idiomscope.errors import UserError
from idiomscope.storage import limits
from tests.corpora.helpers import build_zip, write_file, write_tar
from tests.support.workflow import LoadedCorpus


def test_archive_limits_are_enforced(tmp_path, monkeypatch):
    nested = build_zip({"idioms/1.txt": "x"})
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        nested = build_zip({"inner.zip": nested})
    with pytest.raises(UserError, match="nests archives"):
        LoadedCorpus(write_file(tmp_path / "deep.zip", nested), format="vnc")
    monkeypatch.setattr(limits, "COMPRESSION_CHECK_MIN_BYTES", 10**5)
    compressible_content = b"a\n" * 10**6
    for path, corpus_format in (
        (write_file(tmp_path / "b.zip", build_zip({"idioms/1.txt": compressible_content})), "vnc"),
        (write_file(tmp_path / "b.xlsx", build_zip({"sheet.xml": compressible_content})), "table"),
        (write_file(tmp_path / "b.gz", gzip.compress(compressible_content)), "text"),
        (write_tar(tmp_path / "b.tar.gz", {"b-sentences.txt": compressible_content}), "text"),
    ):
        with pytest.raises(UserError, match="unpacks to more than 200 times"):
            LoadedCorpus(path, format=corpus_format)


@pytest.mark.parametrize("corpus_format", ["vnc", "cupt", "magpie", "liu-lareau", "lnfr"])
def test_file_of_another_format_is_rejected(tmp_path, corpus_format):
    with pytest.raises(UserError, match=str(tmp_path)):
        LoadedCorpus(
            write_file(tmp_path / "a.csv", "sentence,label\nOne two,x\n"), format=corpus_format
        )
