"""Test the notation of a list's entries."""

import pytest

from idiomscope.corpora.lexicon import (
    AMBIGUOUS_GLOSS_REASON,
    AMBIGUOUS_SLASH_REASON,
    DAMAGED_REASON,
    HEADING_REASON,
)
from idiomscope.corpora.lexicon_summary import format_lexicon_summary
from idiomscope.matching.matcher import ExpressionMatcher
from tests.corpora.test_lexicon import load_lexicon

pytestmark = pytest.mark.usefixtures("work_dir")


@pytest.mark.parametrize(
    "entry",
    [
        "face the music, to",
        "Music, face the",
        "face the music - accept the consequences",
        "face the music – to accept blame, or punishment",
        "face the music—accept blame",
        "face the music: accept blame",
        "face the music = accept blame",
        "face the music -> accept blame",
        "face the music | accept blame",
        "face the music;accept blame",
        "12.face the music",
        "(3) face the music",
        "b) face the music",
        "4 - face the music - accept blame",
        "4,face the music",
        "•face the music",
        "- **Face the music**: accept blame",
        "* [[face the music]]",
        "[face the music](https://example.org/a)",
        "face_the_music",
        "<b>face the music</b>&nbsp;",
        "‘face the music’",
        '"Face the music",',
        "face the music, etc.",
    ],
)
def test_read_lexicon_removes_list_notation(entry):
    assert load_lexicon(entry).expressions == ["face the music"]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("go bananas / nuts", ["go bananas", "go nuts"]),
        ("beat / bang the drum", ["beat the drum", "bang the drum"]),
        ("bear a grudge/hold a grudge", ["bear a grudge", "hold a grudge"]),
        ("hit the hay/the sack", ["hit the hay", "hit the sack"]),
        ("hit the hay / hit the sack", ["hit the hay", "hit the sack"]),
        ("a storm in a teacup/a teapot", ["a storm in a teacup", "a storm in a teapot"]),
        ("bury the hatchet / mend fences", ["bury the hatchet", "mend fences"]),
        ("keep a straight/poker face", ["keep a straight face", "keep a poker face"]),
        ("a bird in the/a hand", ["a bird in the hand", "a bird in a hand"]),
        ("give sb / sth a wide berth", ["give someone a wide berth"]),
        ("give s.o. a hand", ["give someone a hand"]),
        ("twist s/o's arm", ["twist someone's arm"]),
        ("take X to the cleaners", ["take [X] to the cleaners"]),
        ("twist X's arm", ["twist [X]'s arm"]),
        ("bread & butter", ["bread and butter"]),
        ("last straw, the", ["the last straw"]),
    ],
)
def test_read_lexicon_expands_variants_and_placeholders(entry, expected):
    assert load_lexicon(entry).expressions == expected


def test_read_lexicon_keeps_notation_that_belongs_to_an_expression():
    entries = [
        "15 minutes of fame",
        "X marks the spot",
        "the X factor",
        "easy come, easy go",
        "man proposes; God disposes",
        "take the mickey (BrE: informal / dated)",
        "open 24/7",
    ]
    assert load_lexicon("\n".join(entries)).expressions == entries


def test_read_lexicon_removes_bare_numbers_from_a_numbered_list():
    lexicon = load_lexicon("1 face the music\n2 15 minutes of fame\n")
    assert lexicon.expressions == ["face the music", "15 minutes of fame"]


def test_parsed_entries_match_their_uses():
    lexicon = load_lexicon("take X to the cleaners\nbread & butter\nhit the hay / sack\n")
    matcher = ExpressionMatcher(lexicon.expressions, "en")
    text = "They took my uncle to the cleaners, lost his bread and butter, and hit the sack."
    assert {match.expression for match in matcher.find_matches(text, None)} == {
        "take [X] to the cleaners",
        "bread and butter",
        "hit the sack",
    }


def test_read_lexicon_names_entries_that_cannot_match():
    expected = {
        "Money:": HEADING_REASON,
        "Animals: cash cow": AMBIGUOUS_GLOSS_REASON,
        "face - to - face": AMBIGUOUS_GLOSS_REASON,
        "keep a straight / poker face": AMBIGUOUS_SLASH_REASON,
        "bury the hatchet/make a fresh start": AMBIGUOUS_SLASH_REASON,
        "a/one/any big/huge/large deal/thing": AMBIGUOUS_SLASH_REASON,
        "d\ufffdj\ufffd vu": DAMAGED_REASON,
        "clichÃ© ridden": DAMAGED_REASON,
    }
    lexicon = load_lexicon("\n".join([*expected, "face the music"]))
    assert lexicon.rejected_entries == expected
    assert lexicon.expressions == ["face the music"]


def test_format_lexicon_summary_counts_unmatched_and_names_suspect_entries():
    lexicon = load_lexicon("face the music\nhit the hay\nbury the hatchet, make peace\nof the\n")
    rejected, unmatched, suspect = format_lexicon_summary(lexicon, {"face the music"})
    assert rejected == "Not searched for: of the (it would match nearly anything)"
    assert unmatched == (
        "2 of the list's 3 entries had no match: `hit the hay`, `bury the hatchet, make peace`."
    )
    assert "`bury the hatchet, make peace`" in suspect
    assert "hay" not in suspect
