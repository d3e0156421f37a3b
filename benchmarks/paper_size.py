"""Philipp et al.'s study at its full size: a topic model of 2 million sentences."""

from collections import Counter
from pathlib import Path

import numpy as np

from corpus_data import VNC_PATH, list_leipzig_files, read_shuffled_sentences
from harness import measure_workflow, print_header, print_row
from idiomscope.storage.paths import CorpusFiles, ModelFiles
from topic_models import make_information_flow_config

SENTENCE_COUNT = 2_000_000
COINED_WORD_COUNT = 1_000_000
COINED_FRACTION = 0.02
REPLACED_FRACTION = 1 / 7


def generate_corpus(source_paths: list[Path], output_path: Path) -> None:
    """Write copies of real sentences, with some words replaced by other or coined words.

    Exact copies of a small corpus would hide the cost of a large vocabulary.
    """
    rng = np.random.default_rng(0)
    sentences = [text.split() for path in source_paths for text in read_shuffled_sentences(path)]
    words = np.array([word for sentence in sentences for word in sentence], object)
    stems = np.array([word for word in Counter(words) if word.isalpha() and word.islower()], object)
    coined_words = rng.choice(stems, COINED_WORD_COUNT) + rng.choice(stems, COINED_WORD_COUNT)
    sentence_ends = np.cumsum([len(sentence) for sentence in sentences])
    with output_path.open("w", encoding="utf-8") as file:
        for written_count in range(0, SENTENCE_COUNT, len(sentences)):
            draws = rng.random(len(words))
            shuffled_words = rng.permutation(words)
            coined_indices = (COINED_WORD_COUNT * rng.random(len(words)) ** 2).astype(int)
            new_words = np.where(draws < REPLACED_FRACTION, shuffled_words, words)
            new_words = np.where(draws < COINED_FRACTION, coined_words[coined_indices], new_words)
            new_sentences = np.split(new_words, sentence_ends[:-1])
            remaining_count = SENTENCE_COUNT - written_count
            file.writelines(" ".join(line) + "\n" for line in new_sentences[:remaining_count])


def benchmark_paper_size(data_dir: Path, temp_dir: Path) -> None:
    corpus_path = temp_dir / "large.txt"
    work_dir = temp_dir / "large"
    generate_corpus(list_leipzig_files(data_dir, "eng"), corpus_path)
    config = make_information_flow_config([corpus_path], data_dir / VNC_PATH)
    # As in the paper, the whole training corpus is the reference.
    config["models"]["topics"] |= {"holdout": 0, "formula": "paper"}
    measurement = measure_workflow(work_dir, config)
    word_count = CorpusFiles.from_directory(work_dir / "results/corpora/news").metadata["words"]
    type_count = ModelFiles.from_directory(work_dir / "results/models/topics").metadata["terms"]
    print_header("Sentences", "Words", "Types", "Raw text to report", "Peak memory")
    print_row(
        f"{SENTENCE_COUNT:,}",
        f"{word_count:,}",
        f"{type_count:,}",
        f"{measurement.seconds:.0f} s",
        f"{measurement.peak_gigabytes:.1f} GB",
    )
