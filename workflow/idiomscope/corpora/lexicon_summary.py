"""What a user is told about the entries of a list that were skipped or had no match."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import regex

from idiomscope.corpora.lexicon import Lexicon

_MAX_LISTED_EXPRESSIONS = 10
_MAX_EXAMPLES = 3
# Outside brackets, a character or a lone capital that is more likely notation than text.
_NOTATION_PATTERN = regex.compile(
    r"(?:\([^)]*\)|\[[^\]]*\])(*SKIP)(*FAIL)|[,;:/&=~<>{}|*+@\\\d()\[\]]|\b[XYZ]\b(?!-)"
)


def describe_rejected_entries(rejected_entries: Mapping[str, str]) -> Iterator[str]:
    """Yield a line for each entry, or one line for all if many have the same reason."""
    entries_by_reason = defaultdict(list)
    for entry, reason in rejected_entries.items():
        entries_by_reason[reason].append(entry)
    for reason, entries in entries_by_reason.items():
        if len(entries) <= _MAX_LISTED_EXPRESSIONS:
            yield from (f"Not searched for: {entry} ({reason})" for entry in entries)
        else:
            # A sorted list begins with its oddest entries.
            step = len(entries) // (_MAX_EXAMPLES + 1)
            examples = _format_expressions(entries[step::step][:_MAX_EXAMPLES])
            yield f"Not searched for: {len(entries):,} entries, such as {examples} ({reason})"


def format_lexicon_summary(lexicon: Lexicon, matched_expressions: Collection[str]) -> list[str]:
    """Return the lines that tell a user which entries were rejected or had no match."""
    lines = [f"The list was read as {lexicon.encoding}."] if lexicon.encoding else []
    lines += describe_rejected_entries(lexicon.rejected_entries)
    if lexicon.datasets:  # most of a dictionary has no match, and its notation is not the user's
        return lines
    names = lexicon.list_names()
    matched = set(matched_expressions)
    unmatched = [name for name in names if name not in matched]
    if unmatched:
        lines.append(
            f"{len(unmatched):,} of the list's {len(names):,} entries had no match:"
            f" {_format_expressions(unmatched)}."
        )
    if suspect_expressions := list(filter(_NOTATION_PATTERN.search, unmatched)):
        lines.append(
            f"Suspect among them: {_format_expressions(suspect_expressions)}. If one has a note or"
            " a placeholder, put that in [brackets], or it is searched for as words."
        )
    return lines


def _format_expressions(expressions: list[str]) -> str:
    text = ", ".join(f"`{expression}`" for expression in expressions[:_MAX_LISTED_EXPRESSIONS])
    if len(expressions) > _MAX_LISTED_EXPRESSIONS:
        text += f" and {len(expressions) - _MAX_LISTED_EXPRESSIONS:,} more"
    return text
