"""The entries of references.bib, and their formatting."""

import re

import pytest

from idiomscope.home import DATASETS_FILE, PACKAGE_DIR, load_resource
from idiomscope.report import bibliography
from idiomscope.report.bibliography import load_bibliography

# A key such as liu2024, in quotation marks or in [@...].
CITATION_KEY_PATTERN = re.compile(r"""(?:\[@|['"])([a-z]+(?:19|20)\d\d)['"\]]""")


def test_every_cited_key_has_complete_entry():
    paths = [*PACKAGE_DIR.rglob("*.py"), *PACKAGE_DIR.rglob("*.yaml")]
    cited_keys = {key for path in paths for key in CITATION_KEY_PATTERN.findall(path.read_text())}
    datasets = load_resource(DATASETS_FILE).values()
    cited_keys |= {dataset["citation"] for dataset in datasets if "citation" in dataset}
    references = load_bibliography()
    assert {"liu2024", "holm1979", "cook2008"} <= cited_keys <= set(references)
    for key, reference in references.items():
        for field in "author", "title", "year":
            assert reference.get_field(field), (key, field)


def test_format_entry_removes_bibtex_markup():
    assert load_bibliography()["liu2024"].format_entry() == (
        "Li Liu and François Lareau. 2024. Assessing BERT's sensitivity to idiomaticity. In"
        " Proceedings of the Joint Workshop on Multiword Expressions and Universal Dependencies"
        " (MWE-UD) @ LREC-COLING 2024, pages 14\N{EN DASH}23."
        " https://aclanthology.org/2024.mwe-1.4"
    )


def test_load_bibliography_rejects_duplicate_key(tmp_path, monkeypatch):
    path = tmp_path / "references.bib"
    path.write_text("@misc{same,\n  title = {First}\n}\n@misc{same,\n  title = {Second}\n}\n")
    monkeypatch.setattr(bibliography, "REFERENCES_FILE", path)
    load_uncached_bibliography = load_bibliography.__wrapped__
    with pytest.raises(ValueError, match="Second"):
        load_uncached_bibliography()
