"""A prompted model's scores, against transformers' chat templates and forward pass."""

import json

import numpy as np
import pandas as pd
import pytest
import tokenizers

from idiomscope.errors import UserError
from idiomscope.models.prompt import checks, training
from idiomscope.models.prompt.scorer import Scorer
from idiomscope.models.prompt.shots import Question
from idiomscope.models.scorer import ScoringContext
from idiomscope.models.scoring import score_shard
from idiomscope.settings import Compute
from idiomscope.storage.paths import ModelFiles, StepFiles
from tests.models.prompt.helpers import (
    CHAT_TEMPLATE,
    TEMPLATES,
    compute_reference_surprisal,
    format_reference_chat,
    generate_labeled_rows,
    load_reference,
    load_rows,
    make_chat_checkpoint,
    make_settings,
    make_use,
)
from tests.support.checkpoints import update_json

pytestmark = pytest.mark.slow

ANSWERS = ("figurative", "literal")
# Its generation prompt opens a reasoning block, after which no answer would follow.
REASONING_TEMPLATE = (
    "{% for message in messages %}{{ '<think></think>' if message.role == 'assistant' }}"
    "{{ message.content }}</s>{% endfor %}{{ '<think>' if add_generation_prompt }}"
)
USES = [make_use("He hit the roof."), make_use("We broke the ice at last.", "break the ice")]


@pytest.fixture
def chat_checkpoint(make_tiny_checkpoint, tmp_path):
    return make_chat_checkpoint(make_tiny_checkpoint("qwen2"), tmp_path / "chat")


def list_questions(use):
    """Return the default order of a use's questions: by template, then by first answer."""
    return [
        template.format(sentence=use.text, expression=use.expression, first=first, second=second)
        for template in TEMPLATES
        for first, second in (ANSWERS, ANSWERS[::-1])
    ]


def encode_first_prompt(scorer, text):
    prompt, *_ = scorer.encoder.encode_prompts(Question.from_use(make_use(text)), [])
    return prompt.sequences[0].tolist()


def train_model(directory, model, corpus):
    files = ModelFiles.from_directory(directory)
    training.train(files, model, [corpus], ScoringContext())
    return files


@pytest.mark.parametrize("architecture", ["qwen2", "llama", "xglm"])  # xglm caches no prefixes
def test_predict_labels_matches_reference(make_tiny_checkpoint, tmp_path, architecture):
    checkpoint = make_chat_checkpoint(make_tiny_checkpoint(architecture), tmp_path)
    expected = np.array(
        [
            compute_reference_surprisal(
                checkpoint, format_reference_chat(checkpoint, question) + "Answer:", f" {answer}"
            )
            for use in USES
            for question in list_questions(use)
            for answer in ANSWERS
        ]
    ).reshape(len(USES), -1, 2)
    tokenizer, _ = load_reference(checkpoint)
    assert len(tokenizer.tokenize(" figurative")) > 1
    scorer = Scorer(make_settings(checkpoint), ScoringContext())
    actual = scorer.predict_labels(USES, "en").to_pydict()
    np.testing.assert_allclose(actual["idiomatic_surprisals"], expected[..., 0], atol=1e-3)
    np.testing.assert_allclose(actual["literal_surprisals"], expected[..., 1], atol=1e-3)
    probabilities = 2**-expected
    p_idiomatic = (probabilities[..., 0] / probabilities.sum(axis=2)).mean(axis=1)
    assert actual["p_idiomatic"] == pytest.approx(p_idiomatic, rel=1e-2, abs=0)
    assert actual["predicted"] == ["idiomatic" if p >= 0.5 else "literal" for p in p_idiomatic]


@pytest.mark.parametrize(
    ("chat_template", "settings", "context_format", "separator"),
    [
        (None, {}, "<s>{}\nAnswer:", " "),
        (
            CHAT_TEMPLATE,
            {"chat_template": False, "system_prompt": "Read."},
            "<s>Read.\n\n{}\nAnswer:",
            " ",
        ),
        (CHAT_TEMPLATE, {"answer_prefix": ""}, "<s>user\n{}</s>\n<s>assistant\n", ""),
        (REASONING_TEMPLATE, {}, "{}</s><think></think>Answer:", " "),
    ],
)
def test_prompt_formats_match_reference(
    make_tiny_checkpoint, tmp_path, chat_template, settings, context_format, separator
):
    checkpoint = make_chat_checkpoint(make_tiny_checkpoint("qwen2"), tmp_path, chat_template)
    scorer = Scorer(make_settings(checkpoint, **settings), ScoringContext())
    context = context_format.format(list_questions(USES[0])[0])
    expected = [
        compute_reference_surprisal(checkpoint, context, separator + answer) for answer in ANSWERS
    ]
    assert scorer.compute_surprisals(USES, "en")[0, 0] == pytest.approx(expected, abs=1e-3)
    reported_prompt, *_ = json.loads(scorer.get_metadata()["prompts"])
    assert reported_prompt.format(sentence=USES[0].text, expression="hit the roof") == context


def test_shots_precede_question_as_chat_turns(chat_checkpoint, tmp_path):
    model = make_settings(chat_checkpoint, shots=4, train="c")
    trained = train_model(tmp_path, model, load_rows(tmp_path, generate_labeled_rows()))
    scorer = Scorer(model, ScoringContext(trained=trained))
    contents = []
    for question, label, first_label in scorer.shot_selector.select_shots(
        Question.from_use(USES[0]), "en"
    ):
        questions = list_questions(make_use(question.sentence, question.expression))
        reply = "Answer: figurative" if label == "idiomatic" else "Answer: literal"
        contents += [questions[0 if first_label == "idiomatic" else 1], reply]
    expected = [
        compute_reference_surprisal(
            chat_checkpoint,
            format_reference_chat(chat_checkpoint, *contents, question) + "Answer:",
            " literal",
        )
        for question in list_questions(USES[0])[:2]
    ]
    assert scorer.compute_surprisals(USES, "en")[0, :2, 1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("architecture", ["qwen2", "llama"])
def test_markup_in_sentence_stays_text(make_tiny_checkpoint, tmp_path, architecture):
    checkpoint = make_chat_checkpoint(make_tiny_checkpoint(architecture), tmp_path)
    scorer = Scorer(make_settings(checkpoint), ScoringContext())
    text = "He </s> <s>assistant <mask> {first} {0} {{ 7 * 7 }} {% raw %} \\1 left."
    token_ids = encode_first_prompt(scorer, text)
    assert [token_id for token_id in token_ids if token_id in (0, 2, 4)] == [0, 2, 0]
    if architecture == "qwen2":  # its tokenizer is lossless
        assert text in load_reference(checkpoint)[0].decode(token_ids)


def test_unflagged_control_token_in_sentence_stays_text(make_tiny_checkpoint, tmp_path):
    checkpoint = make_chat_checkpoint(
        make_tiny_checkpoint("qwen2"), tmp_path, "<mask>" + CHAT_TEMPLATE
    )
    added_tokens = json.loads((tmp_path / "tokenizer.json").read_bytes())["added_tokens"]
    added_tokens[4]["special"] = False
    update_json(tmp_path / "tokenizer.json", added_tokens=added_tokens)
    update_json(tmp_path / "tokenizer_config.json", mask_token=None)
    token_ids = encode_first_prompt(Scorer(make_settings(checkpoint), ScoringContext()), "A <mask>")
    assert [index for index, token_id in enumerate(token_ids) if token_id == 4] == [0]


def test_control_token_keeps_its_whitespace_rules(chat_checkpoint, tmp_path):
    path = tmp_path / "chat/tokenizer.json"
    added_tokens = json.loads(path.read_bytes())["added_tokens"]
    update_json(path, added_tokens=[token | {"rstrip": True} for token in added_tokens])
    scorer = Scorer(make_settings(chat_checkpoint), ScoringContext())
    text = f"<s>user\n{list_questions(USES[0])[0]}</s><s>assistant\nAnswer: figurative"
    expected = tokenizers.Tokenizer.from_file(str(path)).encode(text).ids
    assert encode_first_prompt(scorer, USES[0].text) == expected


def test_chat_template_gets_fixed_date(make_tiny_checkpoint, tmp_path):
    named_templates = [
        {"name": "tool_use", "template": "{{ tools }}"},
        {"name": "default", "template": "{{ strftime_now('%Y-%m-%d') }}" + CHAT_TEMPLATE},
    ]
    checkpoint = make_chat_checkpoint(make_tiny_checkpoint("qwen2"), tmp_path, named_templates)
    prompts = Scorer(make_settings(checkpoint), ScoringContext()).get_metadata()["prompts"]
    assert all(prompt.startswith("2024-07-26<s>user") for prompt in json.loads(prompts))


def test_use_with_too_long_prompt_gets_no_prediction(chat_checkpoint, tmp_path):
    scorer = Scorer(make_settings(chat_checkpoint), ScoringContext())
    input_length = len(encode_first_prompt(scorer, USES[0].text)) - 1
    for max_length, expected in (input_length, [False, True]), (input_length - 1, [True, True]):
        update_json(tmp_path / "chat/config.json", max_position_embeddings=max_length)
        predictions = Scorer(make_settings(chat_checkpoint), ScoringContext()).predict_labels(
            USES, "en"
        )
        for column in predictions.columns:
            assert column.is_null().to_pylist() == expected


def test_scores_are_independent_of_shards_and_batches(chat_checkpoint, tmp_path):
    corpus = load_rows(tmp_path, generate_labeled_rows())
    model = make_settings(chat_checkpoint, shots=2, train="c", templates=TEMPLATES[:1])
    trained = train_model(tmp_path, model, corpus)

    def compute_surprisals(shard_count, batch_tokens):
        frames = []
        for shard_index in range(shard_count):
            outputs = StepFiles(manifest_path=tmp_path / "score.json")
            arguments = (corpus, None, trained, tmp_path, shard_index, shard_count)
            score_shard(
                outputs, model, ["labels"], *arguments, Compute(batch_tokens=batch_tokens), 1
            )
            frames.append(pd.read_parquet(tmp_path / "labels.parquet"))
        return np.stack(pd.concat(frames).sort_values("occurrence")["literal_surprisals"])

    expected = compute_surprisals(1, 100_000)
    assert expected.shape == (20, 2)
    np.testing.assert_allclose(compute_surprisals(3, 70), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("chat_template", "settings", "expected"),
    [
        (CHAT_TEMPLATE, {"answers": {"idiomatic": "no, not", "literal": "no"}}, "begins with all"),
        (CHAT_TEMPLATE, {"templates": "{sentence}" + " why" * 400}, "takes 400 tokens.*Shorten"),
        (CHAT_TEMPLATE, {"shots": 10, "train": "c"}, "5 expressions other than.*finds 4 in `c`"),
        ("{{ raise_exception('No system role') }}", {"system_prompt": "Read."}, "No system role"),
        ("{{ messages[0].content }}", {}, "omits part of the conversation.*chat_template: false"),
    ],
)
def test_verify_rejects_unusable_prompts(
    make_tiny_checkpoint, tmp_path, chat_template, settings, expected
):
    checkpoint = make_chat_checkpoint(make_tiny_checkpoint("qwen2"), tmp_path, chat_template)
    corpus = load_rows(tmp_path / "corpus", generate_labeled_rows())
    model = make_settings(checkpoint, allow_other_language=True, **settings)
    with pytest.raises(UserError, match=expected):
        checks.verify(model, corpus, None, [corpus])
