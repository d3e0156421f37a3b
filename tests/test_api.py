"""`idiomscope.score`. tests/integration/test_upgrade.py covers `load_study`."""

import numpy as np
import pandas as pd
import pytest

import idiomscope
from idiomscope.errors import UserError
from idiomscope.models.inference.scorer import NeuralScorer
from idiomscope.models.kind import WordScore
from idiomscope.models.masked import Masked
from tests.support.reference_scores import compute_masked_score, find_word_tokens

ITEMS = pd.DataFrame(
    {
        "sentence": ["She [[spilled]] the [[water]].", None, "The old team", "A [[cook]] left."],
        "condition": pd.Categorical(["idiom", "none", "filler", "control"]),
        "rank": [4, 3, 2, 1],
    },
    index=pd.MultiIndex.from_tuples(
        [(7, "a"), (2, "a"), (7, "a"), (1, "b")], names=["item", "list"]
    ),
)


def test_score_keeps_the_index_and_columns_of_a_dataframe(make_tiny_checkpoint):
    frame = ITEMS.copy()
    words = idiomscope.score(frame, make_tiny_checkpoint("roberta"))
    pd.testing.assert_frame_equal(frame, ITEMS)
    pd.testing.assert_frame_equal(words[ITEMS.columns], ITEMS.iloc[[0, 0, 1, 2, 2, 2, 3]])
    expected = idiomscope.score(list(ITEMS["sentence"].dropna()), make_tiny_checkpoint("roberta"))
    scored = words[words["unscored"].isna()]
    assert list(scored["word"]) == ["spilled", "water", "The", "old", "team", "cook"]
    assert list(scored["surprisal"]) == pytest.approx(list(expected["surprisal"]), abs=1e-4)
    assert list(scored["rank_idiomscope"]) == list(expected["rank"])
    assert words["unscored"].iloc[2] == "the sentence has no word"


def test_score_numbers_the_sentences_of_a_series(make_tiny_checkpoint):
    words = idiomscope.score(ITEMS["sentence"].dropna(), make_tiny_checkpoint("roberta"))
    assert list(words["sentence"]) == [0, 0, 1, 1, 1, 2]


def test_score_returns_expression_scores(make_tiny_checkpoint):
    checkpoint = make_tiny_checkpoint("roberta")
    frame = ITEMS.rename(columns={"sentence": "text"})
    uses = idiomscope.score(frame, checkpoint, column="text", expressions=True)
    assert uses.index.equals(ITEMS.index)

    input_ids, spilled_tokens = find_word_tokens(checkpoint, "She spilled the water.", 4, 11)
    _, water_tokens = find_word_tokens(checkpoint, "She spilled the water.", 16, 21)

    def compute_surprisal(tokens, also_masked=()):
        return compute_masked_score(checkpoint, input_ids, tokens, "left-to-right", also_masked)[0]

    visible_surprisal = np.mean(
        [compute_surprisal(spilled_tokens), compute_surprisal(water_tokens)]
    )
    hidden_surprisal = np.mean(
        [
            compute_surprisal(spilled_tokens, also_masked=water_tokens),
            compute_surprisal(water_tokens, also_masked=spilled_tokens),
        ]
    )
    use = uses.iloc[0]
    assert use["words"] == "spilled water"
    assert use["surprisal"] == pytest.approx(visible_surprisal, abs=1e-3)
    assert use["total_surprisal"] == pytest.approx(2 * visible_surprisal, abs=1e-3)
    assert use["cohesion"] == pytest.approx(hidden_surprisal - visible_surprisal, abs=1e-3)
    reason = "the sentence has no [[marked]] word"
    assert list(uses["unscored"].fillna("")) == ["", reason, reason, ""]
    assert list(uses["cohesion"].isna()) == [False, True, True, True]


def test_score_includes_a_declared_word_score_and_its_mean(make_tiny_checkpoint, monkeypatch):
    def add_length_column(self, block, word_mask, score_words=NeuralScorer.words):
        with monkeypatch.context() as patch:
            patch.setattr(Masked, "word_scores", ())
            table = score_words(self, block, word_mask)
        lengths = [float(len(word)) for word in block.words["word"].to_pylist()]
        return table.append_column("letters", [lengths])

    monkeypatch.setattr(Masked, "word_scores", (WordScore("letters", "The word's length."),))
    monkeypatch.setattr(NeuralScorer, "words", add_length_column)
    arguments = ("She [[spilled]] the [[water]].", make_tiny_checkpoint("roberta"))
    assert list(idiomscope.score(*arguments)["letters"]) == [7, 5]
    assert list(idiomscope.score(*arguments, expressions=True)["letters"]) == [6]


def test_score_gives_no_mean_for_an_expression_with_an_unscored_word(make_tiny_checkpoint):
    use = idiomscope.score(
        "[[ᚠᚢᚦ]] [[water]]", make_tiny_checkpoint("llama"), expressions=True
    ).iloc[0]
    assert np.isnan(use["surprisal"])
    assert np.isnan(use["total_surprisal"])
    assert use["unscored"] == "unknown to the model"


@pytest.mark.parametrize("architecture", ["roberta", "gpt2"])
def test_score_conditions_on_context_without_scoring_it(make_tiny_checkpoint, architecture):
    checkpoint = make_tiny_checkpoint(architecture)
    joined, alone = idiomscope.score(
        ["It was late. She [[left]]. We ate.", "She [[left]]."], checkpoint
    )["surprisal"]
    frame = pd.DataFrame(
        {"sentence": ["She [[left]]."], "before": ["It was late."], "next": ["We ate."]}
    )
    for words in (
        idiomscope.score("She [[left]].", checkpoint, before="It  was late.", after=["We ate."]),
        idiomscope.score(frame, checkpoint, after="next"),
    ):
        assert (words["surprisal"][0], words["start"][0]) == (pytest.approx(joined, abs=1e-4), 4)
    without_context = idiomscope.score(frame, checkpoint, context=False)["surprisal"][0]
    assert without_context == pytest.approx(alone, abs=1e-4) != joined


@pytest.mark.parametrize(
    ("sentences", "options", "message"),
    [
        (ITEMS, {"column": "text"}, "one column `text`; name one of sentence, condition, rank"),
        (ITEMS, {"column": "rank"}, "Entry 1 of `rank` is of type int"),
        (["a", "b"], {"before": ["c"]}, "`before` has 1 texts for 2 sentences"),
        ("a", {"context": "It was late."}, "give texts as `before` and `after`"),
        ("a", {"expressions": True}, r"put \[\[ \]\] around"),
        ("a", {"language": "English!"}, "ISO 639"),
        ("a", {"kind": "topic"}, "`kind` is not valid"),
    ],
)
def test_score_rejects_invalid_arguments(make_tiny_checkpoint, sentences, options, message):
    with pytest.raises(UserError, match=message):
        idiomscope.score(sentences, make_tiny_checkpoint("roberta"), **options)
