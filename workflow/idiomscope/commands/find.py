"""`idiomscope find`: from texts to a labeled concordance, with no configuration."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from idiomscope.analyses.final_labels import LabeledMatches, load_labeled_matches
from idiomscope.analyses.usage.concordance import build_concordance
from idiomscope.commands.find_config import (
    build_raw_config,
    build_raw_corpus,
    is_comparison,
    load_corpus_settings,
    write_config,
)
from idiomscope.commands.find_list import DEFAULT_LANGUAGE, describe_list, resolve_list, save_list
from idiomscope.commands.find_output import is_user_modified, write_output
from idiomscope.commands.find_summary import describe_concordance, describe_search
from idiomscope.corpora.corrections import load_corrections, read_correction_rows
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.lexicon import read_lexicon
from idiomscope.corpora.lexicon_registry import load_bundled_datasets
from idiomscope.corpora.lexicon_summary import format_lexicon_summary
from idiomscope.corpora.loader import CorpusLoader
from idiomscope.corpora.schemas import iter_sentence_blocks
from idiomscope.corpora.search import search_files
from idiomscope.errors import UserError
from idiomscope.language.identification import detect_other_language
from idiomscope.models.classifier import Classifier
from idiomscope.models.classifier.bundled import find_bundled_classifier
from idiomscope.models.progress_bar import ProgressBar
from idiomscope.storage.frames import read_frame, write_csv
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_table

_PROBABILITY_DECIMALS = 3
_OUTPUT_ENCODING = "utf-8-sig"  # without a byte order mark, Excel assumes a code page


def find_idioms(
    paths: Sequence[Path],
    idioms: Path | None,
    output: Path,
    language: str | None = None,
    encoding: str | None = None,
    *,
    format_name: str | None = None,
    sentence_column: str | None = None,
    force: bool = False,
) -> None:
    """Write the concordance of a list's matches, and a configuration for a report on them.

    Args:
        paths: The texts: files, or directories of files.
        idioms: The list of expressions: a file, or a name in the registry. By default, it is the
            registry's list for `language`. A registry list is saved beside `output` on first use,
            and from then on that copy is read.
        output: The CSV file to write. The reviews in an existing one are kept.
        language: The texts' language. Matches are labeled if a classifier for it is bundled. By
            default it is that of a registry list or else English, and texts in another language
            are rejected.
        encoding: The texts' encoding, if it is not Unicode.
        format_name: The corpus's `format`. By default, each file's suffix gives it.
        sentence_column: The header, field or position (from 1) of the text in a table.
        force: Whether to replace an existing `output` without keeping its reviews.
    """
    list_path, list_name = resolve_list(idioms, language, output)
    dataset = load_bundled_datasets()[list_name] if list_name else None
    _validate_paths(paths, list_path, output)
    if is_user_modified(output) and not force:
        _validate_previous_output(output)
    raw_corpus = build_raw_corpus(
        paths,
        list_path,
        output,
        language=language or (dataset.language if dataset else DEFAULT_LANGUAGE),
        encoding=encoding,
        format_name=format_name,
        sentence_column=sentence_column,
    )
    corpus = load_corpus_settings(raw_corpus)
    files = corpus.list_source_files()
    if not files:
        raise UserError(
            f"There is no file to search in {', '.join(corpus.path)}; correct the path."
        )
    if not language:
        _validate_default_language(corpus, files)
    has_classifier = find_bundled_classifier(corpus.language_code) is not None

    is_new_list = not list_path.exists()
    if list_name and is_new_list:
        save_list(list_name, list_path)
    lexicon = read_lexicon(list_path, corpus)
    with tempfile.TemporaryDirectory() as temp_dir:
        matches = search_files(Path(temp_dir), corpus, files, lexicon)
        if output.exists() and not force:
            matches = matches.model_copy(update={"corrections": output})
            load_corrections(matches)  # rejects an invalid label before the slow classification
        predictions = _classify_matches(matches, corpus) if has_classifier else None
        labeled = load_labeled_matches(matches, predictions)
        concordance = _build_output(matches, labeled)
        backup_path = write_output(
            output, lambda path: write_csv(path, concordance, encoding=_OUTPUT_ENCODING)
        )
        raw_config = build_raw_config(
            raw_corpus, has_classifier=has_classifier, by_directory=is_comparison(paths, matches)
        )
        run_message = write_config(raw_config, output)
        lines = [
            *describe_list(lexicon, list_path if list_name else None, is_new=is_new_list),
            *describe_search(matches, len(files)),
            *format_lexicon_summary(lexicon, set(labeled.occurrences["expression"])),
            *describe_concordance(labeled, output, corpus.language),
        ]
    if backup_path:
        lines.append(f"The previous {output.name} is saved as {backup_path}.")
    if len(labeled.occurrences):
        lines.append(run_message)
    print(*lines, sep="\n")


def _validate_paths(paths: Sequence[Path], list_path: Path, output: Path) -> None:
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist; correct the path.")
    for path in (*paths, list_path):
        is_same_file = output.exists() and path.exists() and output.samefile(path)
        if is_same_file or output == path:
            raise UserError(f"{output} is one of the inputs; choose another --output.")
    if output.is_dir() or output.suffix.lower() != ".csv":
        raise UserError(f"{output} is not a CSV file's name; give an --output that ends in .csv.")
    for path in paths:
        if output.resolve().is_relative_to(path.resolve()):
            raise UserError(
                f"{output} and the report would be searched as texts; put --output outside"
                f" {path.resolve()}."
            )


def _validate_previous_output(output: Path) -> None:
    """Raise `UserError` if the reviews in `output` cannot be read, and so would be lost."""
    try:
        read_correction_rows(output)
    except UserError as error:
        raise UserError(
            f"{error} To leave that file as it is, choose another --output; to replace it, add"
            " --force."
        ) from None


def _validate_default_language(corpus: Corpus, files: list[Path]) -> None:
    texts = (use.text for use in CorpusLoader(corpus, files))
    if code := detect_other_language(texts, corpus.language_code):
        raise UserError(
            f"The text seems to be in `{code}`, not `{corpus.language}`; add --language {code}, or"
            f" --language {corpus.language} if that is right."
        )


def _classify_matches(matches: CorpusFiles, corpus: Corpus) -> pd.DataFrame | None:
    """Return the bundled classifier's predictions, or None if there is no match."""
    if not matches.metadata["occurrences"]:
        return None
    # These imports load torch.
    from idiomscope.models.classifier.scorer import Scorer
    from idiomscope.models.scorer import ScoringContext

    targets = read_table(matches.targets)
    with ProgressBar(
        total=len(targets), desc="Labelling", unit=" words", unit_scale=True, delay=5, mininterval=5
    ) as progress:
        context = ScoringContext(corpus=matches, on_progress=progress.update)
        model = Classifier.model_validate({})
        scorer = Scorer(model.get_variant(model.get_variant_name(corpus)), context)
        tables = [
            scorer.classify_occurrences(block, block.filter_table(targets))
            for block in iter_sentence_blocks(matches)
        ]
    predictions: pd.DataFrame = pa.concat_tables(tables).to_pandas()
    return predictions


def _build_output(matches: CorpusFiles, labeled: LabeledMatches) -> pd.DataFrame:
    """Return the concordance, followed by the reviewed rows that match nothing."""
    user_columns = read_frame(matches.columns).join(labeled.added_columns, on="occurrence")
    concordance = build_concordance(
        labeled.occurrences.round({"p_idiomatic": _PROBABILITY_DECIMALS}),
        read_frame(matches.sentences),
        read_frame(matches.targets),
        user_columns,
    )
    return pd.concat([concordance.drop(columns="occurrence"), labeled.unmatched_corrections])
