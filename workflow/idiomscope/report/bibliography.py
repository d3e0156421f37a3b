"""The works that a report cites: those in resources/references.bib, and checkpoints on the hub."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from idiomscope import __version__
from idiomscope.home import REFERENCES_FILE

_HUB_KEY_PREFIX = "hub:"


@dataclass(frozen=True)
class Reference:
    """One BibTeX entry.

    Attributes:
        bibtex: The entry's source text.
        fields: The value of each field, with its BibTeX markup.
    """

    bibtex: str
    fields: Mapping[str, str]

    def get_field(self, name: str) -> str:
        """Return a field without its BibTeX markup, or "" if the entry lacks it."""
        value = re.sub(r"[{}\\]", "", self.fields.get(name, ""))
        return value.replace("--", "\N{EN DASH}")

    def format_surnames(self) -> str:
        """Return the authors as in a citation: `Liu and Lareau`, or `Philipp et al.`."""
        surnames = [author.split(",")[0] for author in self._list_authors()]
        if len(surnames) > 2 or surnames[-1] == "others":
            return f"{surnames[0]} et al."
        return " and ".join(surnames)

    def format_entry(self) -> str:
        """Return the work as it appears in a list of references."""
        parts = [
            self._format_full_names(),
            self.get_field("year"),
            self.get_field("title"),
            self._format_publication(),
        ]
        sentences = [part if part[-1] in ".?!" else f"{part}." for part in parts if part]
        doi = self.get_field("doi")
        link = f"https://doi.org/{doi}" if doi else self.get_field("url")
        return " ".join([*sentences, link]).strip()

    def _list_authors(self) -> list[str]:
        """Return each author as `Surname, Given names`, or as an organization's name."""
        return self.get_field("author").split(" and ")

    def _format_full_names(self) -> str:
        names = [" ".join(reversed(author.split(", "))) for author in self._list_authors()]
        if len(names) == 1:
            return names[0]
        return f"{', '.join(names[:-1])} and {names[-1]}"

    def _format_publication(self) -> str:
        if book_title := self.get_field("booktitle"):
            venue = f"In {book_title}"
        else:
            venue = f"{self.get_field('journal')} {self.get_field('volume')}"
            if issue := self.get_field("number"):
                venue += f"({issue})"
        pages = self.get_field("pages")
        parts = [
            venue,
            self.get_field("howpublished"),
            f"pages {pages}" if pages else "",
            self.get_field("note"),
        ]
        return ", ".join(part.strip() for part in parts if part.strip())


@cache
def load_bibliography() -> dict[str, Reference]:
    """Return the entries of resources/references.bib by key."""
    # Every stage that writes a caption imports this module, but few read the file.
    from bibtexparser.entrypoint import parse_string

    source = REFERENCES_FILE.read_text(encoding="utf-8")
    # The entry for idiomscope itself has `note = {Version}`.
    source = source.replace("{Version}", f"{{Version {__version__}}}")
    library = parse_string(source)
    if library.failed_blocks:
        block = library.failed_blocks[0]
        raise ValueError(f"{REFERENCES_FILE}: cannot parse this entry:\n{block.raw}")
    return {
        entry.key: Reference(str(entry.raw), {field.key: field.value for field in entry.fields})
        for entry in library.entries
    }


def make_hub_citation_key(checkpoint: str, revision: str) -> str:
    """Return a citation key for a checkpoint, from which its whole entry can be built."""
    return f"{_HUB_KEY_PREFIX}{checkpoint}:{revision}"


def get_references(keys: Iterable[str]) -> list[Reference]:
    """Return the works with these keys, sorted by author and year. Unknown keys are skipped."""
    references = filter(None, map(_find_reference, keys))
    return sorted(references, key=_get_sort_key)


def format_in_text_citation(keys: Sequence[str], *, is_narrative: bool = False) -> str:
    """Return `(Bell and McCaffrey 2002; Imbens and Kolesár 2016)` or `Bell and McCaffrey (2002)`.

    An unknown key, which comes from a data set that the user registered, is displayed unchanged.
    """
    if is_narrative:
        author, year = _get_author_and_year(keys[0])
        return f"{author} ({year})"
    citations = (" ".join(_get_author_and_year(key)).strip() for key in keys)
    return f"({'; '.join(citations)})"


def _find_reference(key: str) -> Reference | None:
    if key.startswith(_HUB_KEY_PREFIX):
        return _build_hub_reference(key)
    return load_bibliography().get(key)


def _build_hub_reference(key: str) -> Reference:
    escaped_key = key.removeprefix(_HUB_KEY_PREFIX).replace("_", r"\_")
    checkpoint, _, revision = escaped_key.rpartition(":")
    organization = checkpoint.partition("/")[0]
    # The inner braces keep BibTeX from changing the case or splitting the name.
    fields = {
        "author": f"{{{organization}}}",
        "title": f"{{{checkpoint}}}",
        "howpublished": f"Hugging Face Hub, revision {revision}",
    }
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    return Reference(f"@misc{{{key},\n{lines}\n}}", fields)


def _get_sort_key(reference: Reference) -> tuple[str, str]:
    return reference.get_field("author").casefold(), reference.get_field("year")


def _get_author_and_year(key: str) -> tuple[str, str]:
    reference = _find_reference(key)
    if reference is None:
        return key, ""
    if year := reference.get_field("year"):
        return reference.format_surnames(), year
    return reference.get_field("howpublished"), ""
