"""The checks of a prompted model that run before any scoring."""

import numpy as np

from idiomscope.errors import UserError
from idiomscope.models.classifier.uses import iter_corpus_uses
from idiomscope.models.inference import checks
from idiomscope.models.inference.checkpoint_config import load_checkpoint_config
from idiomscope.models.inference.checkpoints import resolve_checkpoint_dir
from idiomscope.models.inference.tokenizer import Tokenizer
from idiomscope.models.prompt import Prompt
from idiomscope.models.prompt.encoding import EncodedPrompt, PromptEncoder
from idiomscope.models.prompt.shots import PLACEHOLDER_QUESTION, Question, ShotSelector
from idiomscope.models.prompt.training import draw_candidates
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles


def verify(
    model: Prompt,
    corpus: CorpusFiles,
    checkpoint_manifest: CheckpointFiles | None,
    training_corpora: list[CorpusFiles],
) -> None:
    """Raise `UserError` if the checkpoint, the shots, the prompts or the answers are unusable."""
    checks.verify(model, corpus, checkpoint_manifest, training_corpora)
    shot_selector = ShotSelector(model, draw_candidates(training_corpora, model.seed))
    if model.shots:
        for use in iter_corpus_uses(corpus, {}):
            shot_selector.select_shots(Question.from_use(use), corpus.metadata["language"])
    revision = checkpoint_manifest.metadata["revision"] if checkpoint_manifest else None
    checkpoint = load_checkpoint_config(resolve_checkpoint_dir(model, revision), model)
    tokenizer = Tokenizer(checkpoint, model)
    encoder = PromptEncoder(model, checkpoint, tokenizer)
    for prompt in encoder.encode_prompts(PLACEHOLDER_QUESTION, shot_selector.default_shots):
        _validate_answers(prompt, tokenizer, model)
        if prompt.input_length > checkpoint.max_length:
            hint = "Lower `shots`" if model.shots else "Shorten `templates`"
            raise UserError(
                f"Checkpoint `{model.checkpoint}` takes {checkpoint.max_length:,} tokens, but a"
                f" prompt has about {prompt.input_length:,} without the use's sentence. {hint}."
            )


def _validate_answers(prompt: EncodedPrompt, tokenizer: Tokenizer, model: Prompt) -> None:
    """Raise `UserError` unless the answers are distinct events that the vocabulary can express."""
    subject = (
        f"Checkpoint `{model.checkpoint}`: of the `answers` `{model.answers.idiomatic}` and"
        f" `{model.answers.literal}`,"
    )
    shorter_ids, longer_ids = sorted(
        (token_ids[prompt.answer_start :] for token_ids in prompt.sequences), key=len
    )
    if not tokenizer.unk_token_ids.isdisjoint([*shorter_ids, *longer_ids]):
        raise UserError(f"{subject} one has text that is not in the vocabulary. Change it.")
    if np.array_equal(shorter_ids, longer_ids[: len(shorter_ids)]):
        raise UserError(
            f"{subject} one begins with all tokens of the other, and so can never be more probable."
            " Change one."
        )
