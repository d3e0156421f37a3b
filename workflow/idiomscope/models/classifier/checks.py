"""The checks of a classifier that run before it is trained."""

from idiomscope.errors import UserError
from idiomscope.language.codes import match_language_code
from idiomscope.language.identification import detect_other_language
from idiomscope.models.classifier import Classifier
from idiomscope.models.classifier.examples import load_examples
from idiomscope.models.classifier.features import FeatureExtractor
from idiomscope.models.inference import checks
from idiomscope.models.scorer import ScoringContext
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles
from idiomscope.storage.tables import read_blocks


def verify(
    model: Classifier,
    corpus: CorpusFiles,
    checkpoint_manifest: CheckpointFiles | None,
    training_corpora: list[CorpusFiles],
) -> None:
    """Raise `UserError` if the training data, a language, the checkpoint or `layer` is wrong."""
    if training_corpora:
        load_examples(model, training_corpora)
    if not model.allow_other_language:
        _validate_languages(corpus, training_corpora)
    checkpoint_settings = model
    if not model.train:
        # Its checkpoint's languages are known. The tokenizer's check would reject some of them.
        checkpoint_settings = model.model_copy(update={"allow_other_language": True})
    checks.verify(checkpoint_settings, corpus, checkpoint_manifest, training_corpora)
    if model.layer:
        # The constructor rejects a `layer` beyond the checkpoint's depth.
        # Nothing is computed here, and a fixed precision avoids importing torch.
        context = ScoringContext(checkpoint_manifest=checkpoint_manifest)
        FeatureExtractor(model.model_copy(update={"precision": "fp32"}), context)


def _validate_languages(corpus: CorpusFiles, training_corpora: list[CorpusFiles]) -> None:
    """Raise `UserError` unless `corpus` is in a language of the training data.

    The tokenizer's check is not enough, because a multilingual checkpoint passes it.
    """
    for files in (corpus, *training_corpora):
        declared_language = files.metadata["language"]
        texts = (text.as_py() for block in read_blocks(files.sentences) for text in block["text"])
        if detected_language := detect_other_language(texts, declared_language):
            raise UserError(
                f"Corpus `{files.name}` has `language: {declared_language}`, but its text seems to"
                f" be in `{detected_language}`. Correct `language`, or set the classifier's"
                " `allow_other_language: true`."
            )
    # `Classifier.get_incompatibility` has compared the language of a bundled classifier.
    training_languages = sorted({files.metadata["language"] for files in training_corpora})
    language = corpus.metadata["language"]
    if training_languages and not match_language_code(language, training_languages):
        raise UserError(
            f"Corpus `{corpus.name}` is in `{language}`, but its classifier is trained on"
            f" `{'`, `'.join(training_languages)}`. Add a labelled corpus in `{language}` to"
            " `train`, or set `allow_other_language: true`."
        )
