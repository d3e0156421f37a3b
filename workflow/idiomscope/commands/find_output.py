"""Writing the files of `idiomscope find` atomically, with checksums that reveal later edits."""

import shutil
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path

from idiomscope.storage.hashing import hash_file


def _get_checksum_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.idiomscope")


def is_user_modified(path: Path) -> bool:
    """Return whether `path` exists, and is not as `write_output` left it."""
    if not path.exists():
        return False
    checksum_path = _get_checksum_path(path)
    return not checksum_path.is_file() or checksum_path.read_text() != hash_file(path)


def write_output(path: Path, write_file: Callable[[Path], object]) -> Path | None:
    """Replace `path` with the file that `write_file` writes, or leave it intact on any failure.

    Returns:
        The path of a backup copy, which is made if the user has modified the previous file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    backup_path = _find_free_backup_path(path) if is_user_modified(path) else None
    if backup_path:
        write_atomically(backup_path, lambda temp_path: shutil.copyfile(path, temp_path))
    write_atomically(path, write_file)
    _get_checksum_path(path).write_text(hash_file(path))
    return backup_path


def _find_free_backup_path(path: Path) -> Path:
    """Return the first of found.csv.bak, found.csv.2.bak and so on that does not exist."""
    suffixes = chain([".bak"], (f".{number}.bak" for number in count(2)))
    candidates = (path.with_name(path.name + suffix) for suffix in suffixes)
    return next(candidate for candidate in candidates if not candidate.exists())


def write_atomically(path: Path, write_file: Callable[[Path], object]) -> None:
    """Replace `path` with the file that `write_file` writes, without recording a checksum."""
    target = path.resolve()  # a symbolic link must stay one
    temp_path = target.with_name(f".{target.name}.tmp")
    try:
        write_file(temp_path)
        temp_path.replace(target)
    finally:
        temp_path.unlink(missing_ok=True)
