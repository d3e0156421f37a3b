"""The format and the compression of a file, which its suffixes give. No content is inspected."""

from pathlib import Path

from idiomscope.corpora.format import Corpus
from idiomscope.errors import UserError

COMPRESSION_MODULE_BY_SUFFIX = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd",
}
DEFAULT_FORMAT = "auto"
LEIPZIG_ARCHIVE = "tar"
# The values are those of the setting `format`, except for LEIPZIG_ARCHIVE.
_FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "table"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".tar", ".tgz"), LEIPZIG_ARCHIVE),
    ".srt": "srt",
    ".conllu": "conllu",
    ".cupt": "cupt",
    **dict.fromkeys((".bio", ".iob", ".iob2"), "bio"),
}
# These formats can hold annotations, which they keep only as the format of a whole corpus.
_ANNOTATED_FORMATS = ("table", "cupt", "conllu", "bio")

_CONVERSION_HINT = "convert it to plain text (.txt)"
_UNPACKING_HINT = "unpack it"
# The name of each format that no reader accepts, with the remedy.
_BINARY_FORMAT_BY_SUFFIX = {
    ".pdf": ("a PDF file", f"{_CONVERSION_HINT}, as with pdftotext"),
    **dict.fromkeys((".doc", ".docx"), ("a Word document", "save it as plain text (.txt)")),
    **dict.fromkeys((".ppt", ".pptx"), ("a PowerPoint presentation", _CONVERSION_HINT)),
    ".rtf": ("an RTF document", "save it as plain text (.txt)"),
    ".odt": ("an OpenDocument text", "save it as plain text (.txt)"),
    ".pages": ("a Pages document", "export it as plain text (.txt)"),
    ".epub": ("an EPUB book", f"{_CONVERSION_HINT}, as with pandoc"),
    ".parquet": ("a Parquet table", "convert it to CSV or JSON Lines"),
    ".zip": ("a ZIP archive", _UNPACKING_HINT),
    ".7z": ("a 7z archive", _UNPACKING_HINT),
    ".rar": ("a RAR archive", _UNPACKING_HINT),
}
# Text formats whose markup would be counted as words, if they were read as plain text.
_MARKUP_NAME_BY_SUFFIX = {
    **dict.fromkeys((".xml", ".tei", ".tmx", ".vrt", ".eaf"), "XML"),
    **dict.fromkeys((".sgm", ".sgml"), "SGML"),
    **dict.fromkeys((".yaml", ".yml"), "YAML"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    **dict.fromkeys((".jsonl", ".ndjson"), "JSON Lines"),
    **dict.fromkeys((".ass", ".ssa"), "SubStation Alpha"),
    **dict.fromkeys((".mht", ".mhtml"), "MHTML"),
    ".json": "JSON",
    ".vtt": "WebVTT",
    ".tex": "LaTeX",
    ".textgrid": "Praat TextGrid",
    ".cha": "CHAT",
    ".conll": "CoNLL",
}


def get_content_suffix(path: Path) -> str:
    """Return the lowercase suffix before any suffix of compression: ".txt" for a.TXT.gz."""
    if path.suffix.lower() in COMPRESSION_MODULE_BY_SUFFIX:
        path = path.with_suffix("")
    return path.suffix.lower()


def get_file_format(path: Path) -> str | None:
    """Return the format that the suffix names, or None if it names none, as .txt does not."""
    return _FORMAT_BY_SUFFIX.get(get_content_suffix(path))


def select_format(corpus: Corpus) -> str:
    """Return the `format` for the files of `corpus`, for a user who has not chosen one."""
    formats = {get_file_format(file) for file in corpus.list_source_files()}
    return next((name for name in _ANNOTATED_FORMATS if formats == {name}), DEFAULT_FORMAT)


def reject_binary_file(path: Path) -> None:
    """Raise `UserError` if the suffix names a format of documents or archives that is not text."""
    if entry := _BINARY_FORMAT_BY_SUFFIX.get(get_content_suffix(path)):
        name, hint = entry
        raise UserError(f"{path} is {name}, which idiomscope does not read; {hint}.")


def reject_markup_file(path: Path, hint: str) -> None:
    """Raise `UserError`, with the remedy `hint`, if the suffix names a format with markup."""
    if name := _MARKUP_NAME_BY_SUFFIX.get(get_content_suffix(path)):
        raise UserError(f"{path} is in the format {name}, which is not plain text; {hint}.")
