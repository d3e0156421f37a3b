"""The checks of a topic model that run before it is trained."""

from idiomscope.errors import UserError
from idiomscope.language.codes import match_language_code
from idiomscope.models.topics import Topic
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles


def verify(
    model: Topic,
    corpus: CorpusFiles,
    checkpoint_manifest: CheckpointFiles | None,
    training_corpora: list[CorpusFiles],
) -> None:
    """Raise `UserError` if `corpus` and the training corpus are in different languages."""
    language = corpus.metadata["language"]
    training_language = training_corpora[0].metadata["language"]
    if language == training_language or match_language_code(language, [training_language]):
        return
    if not model.allow_other_language:
        raise UserError(
            f"Corpus `{corpus.name}` is in `{language}`, but its topic model is trained on"
            f" `{model.train}`, which is in `{training_language}`. Set `train` to a corpus in"
            f" `{language}`, or set `allow_other_language: true`."
        )
