"""Matching of multiword expressions in sentences, despite inflection, gaps and reordering.

A citation form is compiled to a pattern: its required tokens, the articles and slots before them,
and which token may be the verb (pattern.py). A candidate assigns each of these tokens to a nearby
token of the sentence with a common lemma (candidate_search.py). Its cost is a sum of penalties
(costs.py), for variations from the citation form and for evidence that the words belong to other
phrases. A candidate is a match if its cost is at most a threshold, which is higher for rarer words,
because these seldom co-occur by chance.

`match_expression` looks up an expression in a sentence that is said to contain it.
`matcher.ExpressionMatcher` searches running text for many expressions, with a lower threshold.
"""

from idiomscope.matching.candidates import Match
from idiomscope.matching.lookup import MatchFailure, match_expression

__all__ = ["Match", "MatchFailure", "match_expression"]
