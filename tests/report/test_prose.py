"""The conversion of sentences with markup to each output format."""

from markdown_it import MarkdownIt

from idiomscope.report.bibliography import make_hub_citation_key
from idiomscope.report.prose import (
    format_citation,
    format_code,
    format_narrative_citation,
    to_html,
    to_markdown,
    to_plain_text,
)


def test_markup_is_converted_for_each_output_format():
    text = (
        f"{format_narrative_citation('liu2024')} set {format_code('a: <b>')}"
        f"{format_citation('bell2002', 'ramisch2018', 'mine')}."
    )
    citations = "(Bell and McCaffrey 2002; Ramisch et al. 2018; mine)."
    assert to_plain_text(text) == f"Liu and Lareau (2024) set `a: <b>` {citations}"
    assert to_html(text) == f"Liu and Lareau (2024) set <code>a: &lt;b&gt;</code> {citations}"
    assert to_markdown(text) == "@liu2024 set `a: <b>` [@bell2002; @ramisch2018; @mine]."


def test_checkpoint_citation_names_revision():
    citation = format_citation(make_hub_citation_key("a/b_c", "0123"))
    assert to_plain_text(citation) == " (Hugging Face Hub, revision 0123)"


def test_to_markdown_preserves_backticks_in_code():
    markdown = to_markdown(format_code("a`b``"))
    assert MarkdownIt().renderInline(markdown) == "<code>a`b``</code>"
