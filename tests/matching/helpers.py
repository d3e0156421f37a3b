"""Tables of test cases for the matcher."""

import pytest

from idiomscope.language.span_markup import format_span_markup
from idiomscope.matching import MatchFailure
from idiomscope.matching.matcher import ExpressionMatcher

# Any other language loads dictionaries of its own, which takes seconds.
FAST_LANGUAGES = ("en", "xx")


def parse_cases(table):
    cases = []
    for line in table.strip().splitlines():
        language, *fields = (field.strip() for field in line.split("|"))
        marks = () if language in FAST_LANGUAGES else pytest.mark.slow
        cases.append(pytest.param(language, *fields, marks=marks))
    return cases


def search_text(expression, text, language):
    return ExpressionMatcher([expression], language).find_matches(text)


def format_matches(text, matches):
    assert not isinstance(matches, MatchFailure), matches
    return [format_span_markup(text, match.spans) for match in matches]
