"""Running the `count` stage in this process."""

import contextlib

from idiomscope.analyses.phrases.counting import collect_counts, count_shard
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.paths import CountFiles, StepFiles
from tests.support.workflow import LoadedCorpus


def load_text(directory, lines, **settings):
    """Return a stored corpus of running text with one sentence for each of `lines`."""
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / "text.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    return LoadedCorpus(path, format="text", **settings)


def count_expressions(directory, corpus, text, shard_count=1):
    """Return the counts of one `LoadedCorpus`'s expressions in another, cached in `directory`."""
    shard_dirs = [directory / f"shard_{index}" for index in range(shard_count)]
    for index, shard_dir in enumerate(shard_dirs):
        shard_dir.mkdir(parents=True, exist_ok=True)
        outputs = StepFiles(manifest_path=shard_dir / "count.json")
        with contextlib.chdir(directory):
            metadata = count_shard(outputs, corpus.files, text.files, "code", index, shard_count)
        write_manifest(outputs.manifest_path, {"facts": metadata})
    files = CountFiles.from_directory(directory)
    write_manifest(files.manifest_path, {"facts": collect_counts(files, shard_dirs)})
    return files
