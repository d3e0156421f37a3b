"""`idiomscope find` with each language's default list, against model-labelled random lines.

The sentences are not those on which the rule for skipping entries was chosen. The lines were
labelled without their predictions, as `idiomatic`, `literal`, `chance`, or `no idiom` for a correct
match of a plain term, collocation or grammatical phrase.
"""

import hashlib
from pathlib import Path

import pandas as pd

from corpus_data import MAGPIE_PATH, read_sentences_by_line
from harness import BENCHMARKS_DIR, measure_cli, print_header, print_row
from idiomscope.corpora.lexicon_datasets import read_dataset_entries
from idiomscope.corpora.lexicon_files import write_list_entries
from idiomscope.corpora.lexicon_registry import DEFAULT_LIST_BY_LANGUAGE, load_bundled_datasets
from idiomscope.labels import CHANCE, IDIOMATIC, LITERAL

LABELS_PATH = BENCHMARKS_DIR / "default_list_labels.tsv"
SAMPLE_SIZE = 100
NO_IDIOM = "no idiom"
LABELS = (IDIOMATIC, LITERAL, CHANCE, NO_IDIOM)
# One file of each language's default list, in the data directory.
LIST_PATHS = {
    "en": MAGPIE_PATH,
    "fr": "lnfr/01-lsnodes.csv",
    "de": "lexicon/redewendungen_final.txt",
}


def read_sentences(data_dir: Path, language: str) -> list[str]:
    if language == "de":
        blocks = (data_dir / "id10m/dev_german.tsv").read_text(encoding="utf-8").split("\n\n")
        sentences = ["".join(row.split("\t")[0] for row in block.split("\n")) for block in blocks]
        return sentences[1::2]
    if language == "fr":
        path = data_dir / "leipzig/fra_news_2010_30K-sentences.txt"
        return [text for line, text in read_sentences_by_line(path).items() if line % 4 == 2]
    path = data_dir / "leipzig/eng_news_2020_10K-sentences.txt"
    return list(read_sentences_by_line(path).values())


def write_inputs(data_dir: Path, work_dir: Path, language: str) -> None:
    """Write text.txt, and the list as `find` saves it, so that nothing is downloaded."""
    work_dir.mkdir()
    text = "\n".join(read_sentences(data_dir, language))
    (work_dir / "text.txt").write_text(text, encoding="utf-8")
    name = DEFAULT_LIST_BY_LANGUAGE[language]
    dataset = load_bundled_datasets()[name]
    list_path = data_dir / LIST_PATHS[language]
    local_file = dataset.files[0].model_copy(update={"name": list_path.name})
    dataset = dataset.model_copy(update={"files": [local_file]})
    entries = read_dataset_entries(name, dataset, list_path.parent)
    write_list_entries(work_dir / f"{name}-idioms.csv", entries)


def read_concordance(path: Path) -> pd.DataFrame:
    """Return the lines in a random order: that of a `key` that hashes the match."""
    lines = pd.read_csv(path)
    texts = lines["sentence"].str.replace(r"\[\[|\]\]", "", regex=True)
    repeat_indices = lines.groupby([texts, "expression"]).cumcount()
    identities = texts + "\t" + lines["expression"] + "\t" + repeat_indices.astype(str)
    keys = [hashlib.sha256(identity.encode()).hexdigest()[:16] for identity in identities]
    return lines.assign(key=keys).sort_values("key")


def evaluate_default_lists(data_dir: Path, work_dir: Path) -> None:
    """Print how many lines are true matches, and how many are labelled right.

    A line that is no idiom is right if it is not predicted to be idiomatic. After a change to the
    matcher or a list, `Judged` falls below 100, and the new lines need labels.
    """
    true_labels = pd.read_csv(LABELS_PATH, sep="\t", dtype=str).set_index("key")["label"]
    print_header(
        *("Language", "Lines", "Judged", "True matches", *LABELS, "Labelled right"),
        *("Right, without no idiom", "Idiomatic, of predicted idiomatic"),
    )
    for language in LIST_PATHS:
        language_dir = work_dir / language
        write_inputs(data_dir, language_dir, language)
        measure_cli(language_dir, "find", "text.txt", "--language", language, "--format", "text")
        lines = read_concordance(language_dir / "found.csv")
        sample = lines.head(SAMPLE_SIZE)
        sample = sample[sample["key"].isin(true_labels.index)]
        y_true = sample["key"].map(true_labels)
        y_pred = sample["predicted"]
        is_no_idiom = y_true == NO_IDIOM
        is_correct = (y_pred == y_true) | (is_no_idiom & y_pred.isin([LITERAL, CHANCE]))
        is_predicted_idiomatic = y_pred == IDIOMATIC
        print_row(
            *(language, len(lines), len(sample), (y_true != CHANCE).sum()),
            *((y_true == label).sum() for label in LABELS),
            is_correct.sum(),
            f"{is_correct[~is_no_idiom].sum()} of {(~is_no_idiom).sum()}",
            f"{is_correct[is_predicted_idiomatic].sum()} of {is_predicted_idiomatic.sum()}",
        )
