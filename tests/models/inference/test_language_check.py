"""Detecting a tokenizer that was made for another language."""

import pytest

import idiomscope
from idiomscope.errors import UserError
from idiomscope.models.inference.checks import verify
from idiomscope.models.masked import Masked
from tests.support import checkpoints
from tests.support.workflow import EXAMPLE_DIR, LoadedCorpus

ENGLISH_MODEL = "distilbert/distilroberta-base"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"
ENGLISH_LINES = (EXAMPLE_DIR / "everyday.txt").read_text(encoding="utf-8").splitlines()
GERMAN_LINES = [
    "Er hat [[Schwein]] gehabt, weil der Zug nicht pünktlich abfuhr.",
    "Sie nahm kein [[Blatt]] vor den Mund und sagte ihre Meinung.",
    "Wir verstehen immer nur [[Bahnhof]], wenn unser Lehrer etwas erklärt.",
    "Nach dem Essen ließen alle Gäste die [[Kirche]] im Dorf.",
]


def load_corpus(directory, lines, language):
    distinct_lines = [f"{line} {index}" for index, line in enumerate(lines)]
    path = directory / "corpus.tsv"
    path.write_text("\n".join(["sentence", *distinct_lines]), encoding="utf-8")
    return LoadedCorpus(path, language=language).files


@pytest.mark.network
@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "language", "message"),
    [
        (GERMAN_LINES, "de", "seems to be made for another language"),
        (GERMAN_LINES * 2, "en", "the text's most frequent words"),
        (["Da ist [[er]] ja, wo es uns an Öl lag."] * 9, "deu", "`de` words"),
        (["他们昨天[[晚上]]在饭馆里谈论这件麻烦的事情"] * 9, "zh", "another language"),
        (["Он вчера опять [[сыграл]] против нашей команды"] * 9, "ru", "single characters"),
    ],
)
def test_verify_rejects_other_language_unless_allowed(tmp_path, lines, language, message):
    corpus = load_corpus(tmp_path, lines, language)
    checkpoint = checkpoints.download_tokenizer(ENGLISH_MODEL, tmp_path / "checkpoint")
    with pytest.raises(UserError, match=f"{message}.*allow_other_language: true"):
        verify(Masked(checkpoint=checkpoint), corpus, None, [])
    verify(Masked(checkpoint=checkpoint, allow_other_language=True), corpus, None, [])


@pytest.mark.network
@pytest.mark.slow
@pytest.mark.parametrize(
    ("model_name", "lines", "language"),
    [
        (ENGLISH_MODEL, ["[[Zyx]] " + line for line in ENGLISH_LINES[:9]], "en"),
        (MULTILINGUAL_MODEL, GERMAN_LINES, "de"),
    ],
)
def test_verify_accepts_matching_language(tmp_path, model_name, lines, language):
    checkpoint = checkpoints.download_tokenizer(model_name, tmp_path / "checkpoint")
    verify(Masked(checkpoint=checkpoint), load_corpus(tmp_path, lines, language), None, [])


@pytest.mark.network
@pytest.mark.slow
def test_score_warns_about_other_language():
    checkpoint = checkpoints.download_checkpoint(ENGLISH_MODEL)
    with pytest.warns(UserWarning, match="another language"):
        assert len(idiomscope.score(GERMAN_LINES, checkpoint, language="de")) == 4


def test_score_rejects_single_character_tokenizer(tmp_path):
    # 256 bytes and 5 special tokens leave no room for merges.
    checkpoints.build_checkpoint("roberta", tmp_path, ENGLISH_LINES, vocab_size=261)
    with pytest.raises(UserError, match="into single characters"):
        idiomscope.score(ENGLISH_LINES[:10], tmp_path)
