"""Builders of the raw files that the corpus tests read."""

import csv
import io
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq

from tests.support.workflow import LoadedCorpus


def write_file(path, content):
    """Write bytes, or text as UTF-8 with its newlines unchanged, and return the path."""
    path = Path(path)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load_table(directory, name, content, **settings):
    """Write `content` to a file, and read it as a corpus with `settings`."""
    return LoadedCorpus(write_file(directory / name, content), **settings)


def load_joined_table(directory, content, joined_content, join_options, **settings):
    """Read `content` as t.csv, with `joined_content` joined as j.csv."""
    joined_path = write_file(directory / "j.csv", joined_content)
    join = [{"path": str(joined_path), **join_options}]
    return load_table(directory, "t.csv", content, join=join, **settings)


def read_user_columns(corpus):
    """Return the stored user columns as lists, with None for a missing value."""
    return pq.read_table(corpus.files.columns).drop("occurrence").to_pydict()


def format_csv(rows, separator=",", newline="\n", **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=newline, **options).writerows(rows)
    return buffer.getvalue()


def build_xlsx(*worksheets):
    """Return a workbook in which each cell that starts with a digit is a number."""
    workbook = openpyxl.Workbook()
    for rows in worksheets:
        worksheet = workbook.create_sheet()
        for row in rows:
            worksheet.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def build_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_tar(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path
