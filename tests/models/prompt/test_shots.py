"""Drawing the candidates, and selecting each use's shots."""

from collections import Counter

import pytest

from idiomscope.errors import UserError
from idiomscope.models.prompt.shots import Question, ShotSelector, may_be_same_expression
from idiomscope.models.prompt.training import draw_candidates
from tests.models.prompt.helpers import EXPRESSIONS, generate_labeled_rows, load_rows, make_settings
from tests.support.corrections import build_edited_concordance, search_texts


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return load_rows(tmp_path_factory.mktemp("corpus"), generate_labeled_rows())


def make_selector(corpus, shots, seed=0):
    model = make_settings(shots=shots, train="c", seed=seed)
    return ShotSelector(model, draw_candidates([corpus], seed))


@pytest.mark.parametrize("expression", [*EXPRESSIONS, "To Break Ice", "hit someone's roofs"])
def test_shots_are_balanced_and_of_other_expressions(corpus, expression):
    selector = make_selector(corpus, 8)
    shots = selector.select_shots(Question("A new sentence.", expression, ""), "en")
    assert set(Counter((shot.label, shot.first_label) for shot in shots).values()) == {2}
    assert len({shot.question for shot in shots}) == 8
    noun = expression.split()[-1].lower().removesuffix("s")
    assert not any(noun in shot.question.expression for shot in shots)
    for shot, default_shot in zip(shots, selector.default_shots, strict=True):
        assert shot == default_shot or noun in default_shot.question.expression
    rows = generate_labeled_rows()
    labels = dict(zip(rows["sentence"].str.replace(r"[][]", "", regex=True), rows["label"]))  # noqa: B905
    assert [shot.label for shot in shots] == [labels[shot.question.sentence] for shot in shots]


def test_shot_with_same_sentence_is_replaced(corpus):
    selector = make_selector(corpus, 2)
    sentence = selector.default_shots[0].question.sentence
    shots = selector.select_shots(Question(sentence.upper(), "lose face", ""), "en")
    assert sentence not in [shot.question.sentence for shot in shots]


def test_shots_depend_on_seed_and_not_on_row_order(corpus, tmp_path):
    expected = make_selector(corpus, 4).default_shots
    reversed_corpus = load_rows(tmp_path, generate_labeled_rows()[::-1])
    assert make_selector(reversed_corpus, 4).default_shots == expected
    assert make_selector(corpus, 4, seed=1).default_shots != expected


def test_odd_shot_count_differs_by_one(corpus):
    label_counts = Counter(shot.label for shot in make_selector(corpus, 5).default_shots)
    assert sorted(label_counts.values()) == [2, 3]


def test_selector_rejects_too_few_candidates(corpus):
    with pytest.raises(
        UserError, match="needs idiomatic uses of 6 expressions, but finds 5 in `c`"
    ):
        make_selector(corpus, 12)


def test_candidates_have_reviewed_labels_and_no_predictions(work_dir):
    sentences = ["They hit the roof.", "We broke the ice.", "He pulled the plug."]
    corpus = search_texts({"a.txt": sentences}, EXPRESSIONS)
    concordance = build_edited_concordance(corpus, labels={0: "literal"}, confirmed=[1])
    expected = set(concordance[["expression", "label"]][:2].itertuples(index=False, name=None))
    concordance_corpus = load_rows(work_dir / "review", concordance)
    corrected_corpus = corpus.model_copy(update={"corrections": work_dir / "review/uses.csv"})
    for files in concordance_corpus, corrected_corpus:
        candidates = draw_candidates([files], 0)
        assert {(question.expression, label) for question, label in candidates} == expected


@pytest.mark.parametrize(
    ("first", "second", "language", "expected"),
    [
        ("blow top", "blow one's top", "en", True),
        ("show one's true colours", "true colors", "en", True),
        ("hand-in-hand", "Hand in hand", "en", True),
        ("nit-pick", "nitpick", "en", True),
        ("make_face", "made a face", "en", True),
        ("jeter l'éponge", "jeter l’eponge", "fr", True),
        ("make hay", "make a face", "en", False),
        ("in the black", "in the red", "en", False),
    ],
)
def test_may_be_same_expression_ignores_spelling(first, second, language, expected):
    assert may_be_same_expression(first, second, language) is expected
    assert may_be_same_expression(second, first, language) is expected
