"""Test the `bio` format."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomscope.corpora.formats.bio import MAX_SENTENCE_TOKENS, Bio
from idiomscope.corpora.formats.prose import Auto
from idiomscope.corpora.loader import CorpusLoader
from idiomscope.errors import UserError
from idiomscope.language.span_markup import format_span_markup
from tests.corpora.helpers import write_file

SENTENCES = (
    'He/O said/O "/O do/O n\'t/O spill/B-IDIOM the/I-IDIOM beans/I-IDIOM "/O ,/O twice/O ./O',
    "#/O 1/O rested/O ./O",
    "Jo/O spilled/B-LITERAL all/O the/I-LITERAL beans/I-LITERAL ;/O sorry/O",
)
EXPECTED_USES = [
    ('He said "don\'t [[spill]] [[the]] [[beans]]", twice.', "spill the beans", "idiomatic"),
    ("# 1 rested.", None, None),
    ("Jo [[spilled]] all [[the]] [[beans]]; sorry", "spill the beans", "literal"),
]


def format_bio(*sentences, line_format="{token}\t{tag}", blank_line="", quoted=""):
    """Return a file's content from tokens written token/tag, with ~ for a space."""
    lines = []
    for sentence in sentences:
        for number, item in enumerate(sentence.split(" "), start=1):
            token, tag = item.replace("~", " ").rsplit("/", 1)
            if token in quoted:
                token = '"' + token.replace('"', '""') + '"'
            lines.append(line_format.format(token=token, tag=tag, number=number))
        lines.append(blank_line)
    return "\n".join(lines)


def load_uses(directory, content, language="en", **settings):
    path = write_file(directory / "a.bio", content)
    loader = CorpusLoader(Bio(path=str(path), language=language, **settings), [path])
    return [
        (format_span_markup(use.text, use.targets), use.expression, use.label) for use in loader
    ]


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (format_bio(*SENTENCES), {}),
        (format_bio(*SENTENCES).lower().replace("he\t", "He\t", 1).replace("jo\t", "Jo\t"), {}),
        (format_bio(*SENTENCES).replace("\n", "\r\n").encode("utf-16"), {}),
        (format_bio(*SENTENCES, blank_line="\t\n", quoted='"'), {}),
        (format_bio(*SENTENCES, line_format="{token} {tag} "), {}),
        (format_bio(*SENTENCES, line_format="7\t{number}\t{token}\tNN\t{tag}"), {}),
        (format_bio(*SENTENCES, line_format="{token};{tag}", blank_line=";", quoted='";'), {}),
        (
            "Word,Tag\n"
            + format_bio(*SENTENCES, line_format="{token},{tag}", blank_line=",", quoted='",'),
            {},
        ),
        ("-DOCSTART- -X- O\n\n# text = So do I\n# one\n" + format_bio(*SENTENCES), {}),
        (
            format_bio(*SENTENCES, line_format="x\t{tag}\t{token}\ty"),
            {"tag_column": 2, "token_column": 3},
        ),
    ],
    ids=range(10),
)
def test_reader_gives_the_same_uses_for_each_layout(tmp_path, content, settings):
    assert load_uses(tmp_path, content, **settings) == EXPECTED_USES


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B I B I O", ["a b", "c d"]),
        ("B O I O O", ["a c"]),
        ("I I O I I", ["a b", "d e"]),
        ("I I B I O", ["a b", "c d"]),
        ("B E I S O", ["a b", "c", "d"]),
        ("B I L U U", ["a b c", "d", "e"]),
        ("B b i o I", ["a e", "b c"]),
        ("B-X B-Y I-X I-Y O", ["a c", "b d"]),
    ],
)
def test_reader_groups_tokens_in_each_scheme(tmp_path, tags, expected):
    sentence = " ".join(map("{}/{}".format, "abcde", tags.split(), strict=True))
    uses = load_uses(tmp_path, format_bio(sentence), language="yo")
    assert [expression for _, expression, _ in uses] == expected


@pytest.mark.parametrize(
    ("language", "sentence", "expected_text", "expected_expression"),
    [
        ("de", "Seit~/O 3./O Mai~/O im~/B Eimer/I ./O", "Seit 3.Mai [[im]] [[Eimer]].", "im eimer"),
        (
            "fr",
            "Il/O jette/B l'/I éponge/I ./O",
            "Il [[jette]] [[l]]'[[éponge]].",
            "jette l'éponge",
        ),
        ("zh", "他/O 吃/B 醋/I 了/O 。/O", "他[[吃]][[醋]]了。", "吃醋"),
        ("en", "Goin'/O nuts/B ./O", "Goin' [[nuts]].", "nuts"),
    ],
)
def test_reader_restores_spacing(tmp_path, language, sentence, expected_text, expected_expression):
    uses = load_uses(tmp_path, format_bio(sentence), language)
    assert uses == [(expected_text, expected_expression, "idiomatic")]


def test_labels_setting_renames_the_default_category(tmp_path):
    uses = load_uses(tmp_path, format_bio(*SENTENCES), labels={"IDIOM": "figurative"})
    assert [label for _, _, label in uses] == ["figurative", None, "literal"]


@given(st.lists(st.tuples(st.text("abé", min_size=1), st.booleans()), min_size=1, max_size=9))
def test_targets_are_the_tagged_tokens(tmp_path_factory, tagged_tokens):
    sentence = " ".join(
        f"{token}/{'B' if is_tagged else 'O'}" for token, is_tagged in tagged_tokens
    )
    path = write_file(tmp_path_factory.getbasetemp() / "property.bio", format_bio(sentence))
    uses = list(CorpusLoader(Bio(path=str(path), language="yo"), [path]))
    assert {use.text for use in uses} == {" ".join(token for token, _ in tagged_tokens)}
    expected = [token for token, is_tagged in tagged_tokens if is_tagged]
    assert [form for use in uses for form in use.target_forms] == expected


def test_reader_counts_tags_on_punctuation_alone(tmp_path):
    path = write_file(tmp_path / "a.bio", format_bio("Well/O !/B"))
    loader = CorpusLoader(Bio(path=str(path), language="en"), [path])
    assert [(use.text, use.label) for use in loader] == [("Well!", None)]
    assert [row.reason for row in loader.skipped_rows] == ["the marks hold no word"]


def test_raw_text_corpus_reads_each_sentence_once(tmp_path):
    path = write_file(tmp_path / "a.bio", format_bio("Tit/B for/O tat/B ./O"))
    uses = list(CorpusLoader(Auto(path=str(tmp_path), language="en"), [path]))
    assert [(use.text, use.targets) for use in uses] == [("Tit for tat.", ())]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tO\nb\tNOUN\n", r"row 2 is not a token and a tag .* `tag_column`"),
        ("a\tO\nb\n", "row 2 is not a token and a tag"),
        ("a\tO\n" * (MAX_SENTENCE_TOKENS + 1), "an empty line after each one"),
        ("token\ttag\n", "has no usable row"),
    ],
    ids=range(4),
)
def test_reader_rejects_other_content(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        load_uses(tmp_path, content)
