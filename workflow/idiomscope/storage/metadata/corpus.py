"""The metadata of the `download`, `read`, `find` and `collect` steps."""

from typing import NotRequired, TypedDict

from idiomscope.storage.hashing import FileSignature


class DatasetAttribution(TypedDict):
    """The fields of a data set's registry entry that a report cites."""

    citation: NotRequired[str | None]  # a key of references.bib, or the user's own text
    origin: NotRequired[str | None]
    licence: NotRequired[str | None]


class DownloadMetadata(TypedDict):
    """The files of a downloaded data set."""

    downloaded: dict[str, str]  # SHA-256 by file name
    read: NotRequired[dict[str, FileSignature]]  # by path; the runner moves it to the manifest


class LabelConflict(TypedDict):
    """Rows that give the same words of one sentence different labels."""

    text: str  # the sentence
    labels: list[str]  # sorted
    rows: list[str]  # the first few, as "file, row 3"


class JoinSummary(TypedDict):
    """The keys that a `join` did not match. Each list holds the first 200."""

    file: str  # the name of the joined file
    key: str  # the key columns, separated by commas
    without_match: int  # keys of the corpus that the file lacks
    examples: list[str]
    unused: int  # keys of the file that the corpus lacks
    unused_examples: list[str]
    ambiguous: int  # keys that the file repeats with different values
    ambiguous_examples: list[str]


class LexiconMetadata(TypedDict):
    """The list of expressions that one shard of a search used."""

    listed: list[str]  # the expressions that were searched for, with variants under their main form
    refused: dict[str, str]  # the reason, by entry that was not searched for
    list_datasets: dict[str, DatasetAttribution]  # the registry's lists that entries come from


class CorpusMetadata(TypedDict):
    """A stored corpus. After a search, it describes the matches and the sentences that have one."""

    language: str  # the normalized code, without a region
    is_running_text: bool  # false if the sentences were selected for their expressions
    is_concordance: NotRequired[bool]  # its rows are the matches of an earlier search
    documents: int  # all of them, also after a search
    document_columns: dict[str, str]  # the stored name of each metadata column, by its header
    sentences: int
    words: int
    occurrences: int
    labels: dict[str, int]  # stored occurrences by label, without the disputed ones
    labels_read: dict[str, int]  # by label, before sampling and with the disputed ones
    disputed: dict[str, int]  # by label, occurrences that another row labels differently
    conflicts: list[LabelConflict]  # the first 20
    not_located: int  # occurrences without targets
    with_neighbours: int  # occurrences with a preceding or following sentence
    not_sampled: int  # usable rows that `sample` dropped, or after a search, matches
    set_aside: dict[str, int]  # skipped rows by reason
    skipped_files: dict[str, str]  # by source, a phrase that can follow "is"
    review_statuses: dict[str, int]  # rows of a concordance by `ReviewStatus`
    unjoined: list[JoinSummary]  # one for each entry of `join`
    columns: dict[str, str]  # the stored name of each user column, by its header
    citation_only: bool  # the corpus lists citation forms and has no sentences
    label_mapping: dict[str, str]  # the setting `labels`
    order: list[str]  # the format's labels from lowest to highest, renamed by `labels`
    baseline: str | None  # the format's baseline label, renamed by `labels`
    notes: list[str]  # sentences for the report on how the corpus was read

    # Only after a search.
    annotated: NotRequired[int]  # occurrences with targets in the searched corpus
    annotated_found: NotRequired[int]  # those of them that the search found
    listed: NotRequired[list[str]]  # as in `LexiconMetadata`
    refused: NotRequired[dict[str, str]]  # as in `LexiconMetadata`
    list_datasets: NotRequired[dict[str, DatasetAttribution]]  # as in `LexiconMetadata`
    searched_sentences: NotRequired[int]
    searched_words: NotRequired[int]
