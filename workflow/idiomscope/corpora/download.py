"""The `download` stage: fetching the files of a data set and verifying their checksums."""

import gzip
import hashlib
import io
import zlib
from pathlib import Path

import pooch
import requests

from idiomscope.errors import UserError
from idiomscope.settings import Dataset, RemoteFile
from idiomscope.storage.hashing import get_digest, get_file_signatures, hash_file
from idiomscope.storage.metadata.corpus import DownloadMetadata
from idiomscope.storage.paths import StepFiles
from idiomscope.storage.staging import rename_user_file

_TIMEOUT_SECONDS = 60


def download_dataset(
    outputs: StepFiles[object],
    dataset: Dataset,
    download_dir: Path,
) -> DownloadMetadata:
    """Download each file that is missing or invalid, and return the checksums of all files.

    Args:
        outputs: The step's manifest. Its directory holds a download until it is verified.
        dataset: The registry entry.
        download_dir: The files' final directory. A valid file that the user put there is kept.
    """
    download_dir.mkdir(parents=True, exist_ok=True)
    download_files(dataset, download_dir, outputs.directory)
    signatures = get_file_signatures(download_dir / file.name for file in dataset.files)
    checksums = {Path(path).name: get_digest(signature) for path, signature in signatures.items()}
    return {"downloaded": checksums, "read": signatures}


def download_files(dataset: Dataset, download_dir: Path, temp_dir: Path) -> None:
    """Download, by way of `temp_dir`, each file that is missing or invalid in `download_dir`.

    Raises:
        UserError: A download failed. The message names all the files that are still needed.
    """
    pooch.get_logger().setLevel("WARNING")
    missing_files = [
        file for file in dataset.files if not _is_valid_download(download_dir / file.name, file)
    ]
    for index, file in enumerate(missing_files):
        path = download_dir / file.name
        hint = _format_hint(file, path, missing_files[index + 1 :])
        _download_file(file, temp_dir / file.name, path, hint)


def _format_hint(file: RemoteFile, path: Path, other_files: list[RemoteFile]) -> str:
    hint = f"run again, or download it manually and save it as {path}"
    if path.is_file():
        hint += ", in place of the present file, which fails the checksum"
    if other_files:
        base_url = file.url.removesuffix(file.name)
        names = (
            other.name if other.url == base_url + other.name else f"{other.url} (as {other.name})"
            for other in other_files
        )
        hint += f", and likewise {', '.join(names)}"
    return hint


def _download_file(file: RemoteFile, temp_path: Path, path: Path, hint: str) -> None:
    try:
        downloader = pooch.HTTPDownloader(progressbar=True, timeout=_TIMEOUT_SECONDS)
        pooch.retrieve(file.url, None, temp_path.name, temp_path.parent, downloader=downloader)
    except requests.RequestException as error:
        if error.response is None:
            cause = "the connection failed"
        else:
            cause = f"HTTP {error.response.status_code}"
        raise UserError(f"{file.url} could not be downloaded ({cause}); {hint}.") from None
    if not _is_valid_download(temp_path, file):
        raise UserError(f"The download of {file.url} is truncated or corrupt; {hint}.")
    if path.is_file():
        rename_user_file(path)  # jobs write only valid files, so the user saved or edited this one
    temp_path.replace(path)


def _is_valid_download(path: Path, file: RemoteFile) -> bool:
    if not path.is_file():
        return False
    if file.sha256:
        return hash_file(path) == file.sha256
    if file.git_blob:
        blob = b"blob %d\0%b" % (path.stat().st_size, path.read_bytes())
        return hashlib.sha1(blob, usedforsecurity=False).hexdigest() == file.git_blob
    if path.suffix == ".gz":
        # The registry has no checksum, but reading to the end verifies gzip's own.
        try:
            with gzip.open(path) as stream:
                stream.seek(0, io.SEEK_END)
        except gzip.BadGzipFile, EOFError, zlib.error:
            return False
    return path.stat().st_size > 0
