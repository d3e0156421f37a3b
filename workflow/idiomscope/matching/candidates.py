"""A candidate match while its cost is accumulated, and the match that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from idiomscope.language.offsets import Span
from idiomscope.language.words import tokenize_words
from idiomscope.matching import costs
from idiomscope.matching.pattern import Parse, Pattern
from idiomscope.matching.sentence import TokenizedSentence

# The values of `Match.match_type`, which are stored in results.
EXACT_MATCH = "exact"
INFLECTED = "inflected"
PASSIVE = "passive"
REORDERED = "reordered"
INTERRUPTED = "interrupted"
CHANGED_ARTICLE = "article"
VARIATIONS = (INFLECTED, PASSIVE, REORDERED, INTERRUPTED, CHANGED_ARTICLE)


@dataclass(frozen=True, slots=True)
class Match:
    """An occurrence of an expression in a sentence.

    Attributes:
        expression: The citation form.
        spans: The character spans of the matched words, in text order.
        cost: The sum of the penalties; 0 for a verbatim match with no evidence against it.
        match_type: `exact`, or the variations from the citation form, joined by `+`.
        citation_words: For each span, its word in the citation form.
        citation_indices: For each span, the index of that word in `tokenize_words(expression)`.
        token_positions: The positions of the matched tokens in the `TokenizedSentence`.
        is_loose: Whether a search accepted it only with `include_loose`.
    """

    expression: str
    spans: tuple[Span, ...]
    cost: float
    match_type: str
    citation_words: tuple[str, ...]
    citation_indices: tuple[int, ...]
    token_positions: frozenset[int]
    is_loose: bool


@dataclass(slots=True)
class MatchCandidate:
    """An assignment of a pattern's tokens to a sentence's tokens.

    Throughout this package, an `index` refers to a token of the pattern, and a `position` to a
    token of the sentence.

    Attributes:
        pattern: The compiled expression.
        parse: The analysis of the pattern that this candidate assumes.
        sentence: The sentence.
        positions: The position of each pattern token.
        particle_position: The position of the verb's particle, if it is separated.
        cost: The sum of the penalties so far.
        noun_phrase_cost: The part of `cost` that is for determiners, modifiers and number. These
            leave the words in the syntactic relation that they have in the citation form.
        variations: The members of `VARIATIONS` detected so far.
        article_positions: The position of each matched article, by the index of its noun.
    """

    pattern: Pattern
    parse: Parse
    sentence: TokenizedSentence
    positions: Sequence[int]
    particle_position: int | None
    cost: float = 0.0
    noun_phrase_cost: float = 0.0
    variations: set[str] = field(default_factory=set)
    article_positions: dict[int, int] = field(default_factory=dict)

    def add_cost(self, cost: float, variation: str | None = None) -> None:
        """Add a penalty, and record the variation that it is for, if any."""
        self.cost += cost
        if variation:
            self.variations.add(variation)

    def add_noun_phrase_cost(self, cost: float, variation: str) -> None:
        """Add the penalty for a noun's determiner or number."""
        self.add_cost(cost, variation)
        self.noun_phrase_cost += cost

    def add_article_insertion_cost(self, position: int) -> None:
        """Add the cost of the determiner at `position`, before a noun that is cited without one."""
        grammar = self.sentence.grammar
        word = self.sentence.analyses[position].normalized
        # An annotated corpus is usually searched for lists of lemmas, which omit articles.
        changes_meaning = (
            grammar.has_fixed_bare_nouns
            and self.parse.verb_index is not None
            and word in grammar.articles - grammar.negative_articles
            and not self.sentence.is_annotated
        )
        cost = costs.BARE_NOUN_ARTICLE_COST if changes_meaning else costs.ADDED_ARTICLE_COST
        self.add_noun_phrase_cost(cost, CHANGED_ARTICLE)

    def add_modifier_cost(self, positions: Sequence[int]) -> None:
        """Add the cost of the words that are inserted before a noun."""
        previous_cost = self.cost
        self.add_insertion_cost(positions, costs.BEFORE_NOUN_COSTS)
        self.noun_phrase_cost += self.cost - previous_cost

    def add_insertion_cost(
        self, positions: Sequence[int], cost_table: costs.CostTable, *, is_variation: bool = True
    ) -> None:
        """Add the cost of inserted words, each as its possible part of speech of lowest cost."""
        light_words = self.sentence.grammar.light_words if self.parse.verb_index is not None else ()
        for position in positions:
            if self.sentence.analyses[position].normalized in light_words:
                self.cost += costs.LIGHT_WORD_COST
                continue
            tags = self.sentence.get_pos_distribution(position).possible_tags
            self.cost += min(cost_table.get(tag, costs.DEFAULT_INSERTION_COST) for tag in tags)
        if positions and is_variation:
            self.variations.add(INTERRUPTED)
        if len(positions) > costs.LONG_GAP_LENGTH:
            self.cost += costs.LONG_GAP_COST * (len(positions) - costs.LONG_GAP_LENGTH)

    def build_match(self, *, is_loose: bool) -> Match:
        """Return the match, with one span for each matched word of the sentence."""
        word_index_by_position = self._map_positions_to_words()
        variations = self.variations
        if verb_ending := self.pattern.verb_ending:
            ending_position = self.positions[-1] + 1
            if self._is_attached_token(ending_position, verb_ending.text):
                word_index_by_position[ending_position] = verb_ending.word_index
            else:
                variations = variations | {INFLECTED}
        spans, word_indices = self._merge_token_spans(word_index_by_position)
        return Match(
            expression=self.pattern.expression,
            spans=tuple(spans),
            cost=self.cost,
            match_type="+".join([name for name in VARIATIONS if name in variations]) or EXACT_MATCH,
            citation_words=tuple([self.pattern.words[word_index] for word_index in word_indices]),
            citation_indices=tuple(word_indices),
            token_positions=frozenset(word_index_by_position),
            is_loose=is_loose,
        )

    def _map_positions_to_words(self) -> dict[int, int]:
        """Return the index of the citation word at each matched position."""
        tokens = self.pattern.tokens
        word_index_by_position = {
            position: token.word_index
            for token, position in zip(tokens, self.positions, strict=True)
        }
        for index, position in self.article_positions.items():
            if article := tokens[index].article:
                word_index_by_position[position] = article.word_index
        if self.particle_position is not None:
            word_index_by_position[self.particle_position] = tokens[-1].word_index
        return word_index_by_position

    def _is_attached_token(self, position: int, text: str) -> bool:
        """Return whether the sentence has `text` at `position`, with no separator before it."""
        sentence = self.sentence
        return (
            position < len(sentence.tokens)
            and sentence.tokens[position] == text
            and not sentence.separators[position]
        )

    def _merge_token_spans(
        self, word_index_by_position: dict[int, int]
    ) -> tuple[list[Span], list[int]]:
        """Return the matched spans in text order, and the index of each one's citation word.

        The tokens of one citation word share a span if the sentence also writes them as one word.
        """
        sentence = self.sentence
        spans: list[Span] = []
        word_indices = []
        for position, word_index in sorted(word_index_by_position.items()):
            start, end = sentence.get_word_span(position)
            if spans and start < spans[-1][1]:  # The second token of `can't` or `cannot`.
                spans[-1] = (spans[-1][0], end)
                continue
            if word_index_by_position.get(position - 1) == word_index:
                merged_span = (spans[-1][0], end)
                if len(tokenize_words(sentence.text, sentence.language, merged_span)) == 1:
                    spans[-1] = merged_span
                    continue
            spans.append((start, end))
            word_indices.append(word_index)
        return spans, word_indices
