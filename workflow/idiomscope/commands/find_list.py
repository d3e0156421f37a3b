"""The list that `idiomscope find` searches for: the user's file, or a copy of a registry list."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from idiomscope.commands.find_output import write_atomically
from idiomscope.corpora.download import download_files
from idiomscope.corpora.format import get_language_code
from idiomscope.corpora.lexicon import Lexicon
from idiomscope.corpora.lexicon_datasets import read_dataset_entries
from idiomscope.corpora.lexicon_files import write_list_entries
from idiomscope.corpora.lexicon_registry import (
    DEFAULT_LIST_BY_LANGUAGE,
    load_bundled_datasets,
    select_lists,
)
from idiomscope.errors import UserError
from idiomscope.pipeline.steps.corpora import DownloadStep
from idiomscope.report.prose import format_list

DEFAULT_LANGUAGE = "en"


def resolve_list(
    idioms: Path | None, language: str | None, output: Path
) -> tuple[Path, str | None]:
    """Return the list's file, which may not be saved yet, and its name if it is in the registry.

    Raises:
        UserError: There is no such list or file, or the list is in another language.
    """
    if idioms and idioms.is_file():
        return idioms, None
    name = _select_list_name(idioms, language)
    return output.parent / f"{name}-idioms.csv", name


def _select_list_name(idioms: Path | None, language: str | None) -> str:
    lists = select_lists(load_bundled_datasets())
    try:
        code = get_language_code(language or DEFAULT_LANGUAGE)
    except ValueError:
        raise UserError(f"--language is `{language}`; use a code such as en or pt-BR.") from None
    if idioms is None:
        if code not in DEFAULT_LIST_BY_LANGUAGE:
            raise UserError(
                f"The registry has lists of idioms for {format_list(DEFAULT_LIST_BY_LANGUAGE)},"
                f" but none for `{language}`; add --idioms with a file that has one citation form"
                " on each line."
            )
        return DEFAULT_LIST_BY_LANGUAGE[code]
    name = str(idioms)
    if name not in lists:
        raise UserError(
            f"{idioms} is not a file; correct --idioms, which takes a file or one of"
            f" {', '.join(sorted(lists))}."
        )
    if language and code != lists[name].language:
        raise UserError(
            f"The list {name} is in `{lists[name].language}`, but --language is `{language}`;"
            " correct one, or omit --idioms."
        )
    return name


def save_list(name: str, path: Path) -> None:
    """Write a registry list to `path`. Its download is shared with a run in that directory."""
    dataset = load_bundled_datasets()[name]
    download_dir = path.parent / DownloadStep.get_manifest_path(dataset=name).parent
    download_dir.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=download_dir) as temp_dir:
        download_files(dataset, download_dir, Path(temp_dir))
    entries = read_dataset_entries(name, dataset, download_dir)
    write_atomically(path, lambda temp_path: write_list_entries(temp_path, entries))


def describe_list(lexicon: Lexicon, saved_path: Path | None, *, is_new: bool) -> Iterator[str]:
    """Yield the lines that credit the list's sources, and say where its saved copy is."""
    for name, attribution in lexicon.datasets.items():
        yield f"List {name}: {attribution['origin']}. Licence: {attribution['licence']}."
    if saved_path and is_new:
        yield f"The list is saved as {saved_path}, which you can edit."
    elif saved_path:
        yield f"The list was read from {saved_path}, with any edits. Delete that file to reset it."
