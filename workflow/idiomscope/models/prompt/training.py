"""The `train` step of a prompted model, which puts the candidates for its shots in random order."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import pyarrow as pa

from idiomscope.corpora.corrections import load_corrections
from idiomscope.corpora.sampling import hash_text
from idiomscope.models.classifier.uses import iter_corpus_uses
from idiomscope.models.prompt import ANSWER_LABELS, Prompt, PromptTrainingMetadata
from idiomscope.models.prompt.shots import Candidate, Question, ShotSelector
from idiomscope.models.scorer import ScoringContext
from idiomscope.storage.paths import CorpusFiles, ModelFiles
from idiomscope.storage.tables import STRING, make_schema, read_table, write_table

CANDIDATES_SCHEMA = make_schema(**dict.fromkeys((*Question._fields, "label"), STRING))
_FINGERPRINTS_SCHEMA = make_schema(fingerprint=pa.uint64())


def train(
    outputs: ModelFiles, model: Prompt, corpora: list[CorpusFiles], context: ScoringContext
) -> PromptTrainingMetadata:
    """Write the candidates as the parameters, and the default shots as the summary."""
    candidates = draw_candidates(corpora, model.seed)
    shots = ShotSelector(model, candidates).default_shots
    for path, examples in (outputs.parameters, candidates), (outputs.summary, shots):
        rows = [example.question._asdict() | {"label": example.label} for example in examples]
        write_table(path, CANDIDATES_SCHEMA, pa.Table.from_pylist(rows, CANDIDATES_SCHEMA))
    fingerprints = [hash_text(candidate.question.sentence) for candidate in candidates]
    sentences = pa.table([fingerprints], schema=_FINGERPRINTS_SCHEMA)
    write_table(outputs.training, _FINGERPRINTS_SCHEMA, sentences)
    return {"candidates": dict(Counter(candidate.label for candidate in candidates))}


def draw_candidates(corpora: Sequence[CorpusFiles], seed: int) -> list[Candidate]:
    """Return one random use of each expression and label, in random order.

    A corpus's corrections replace its labels. A prediction is never a label, and a use with two
    labels is skipped. The result is independent of the order of the corpora and of their rows.
    """
    labels_by_question = defaultdict[Question, set[str]](set)
    for corpus in corpora:
        for use in iter_corpus_uses(corpus, load_corrections(corpus).labels):
            if use.label and use.targets:
                labels_by_question[Question.from_use(use)].add(use.label.casefold())
    candidates: dict[tuple[str, str], Candidate] = {}
    for question in sorted(labels_by_question, key=lambda key: hash_text(f"{seed} {tuple(key)}")):
        label, *other_labels = labels_by_question[question]
        if label in ANSWER_LABELS and not other_labels:
            candidates.setdefault((question.expression, label), Candidate(question, label))
    return list(candidates.values())


def read_candidates(files: ModelFiles) -> list[Candidate]:
    """Return the candidates that `train` wrote."""
    return [
        Candidate(Question(*(row[field] for field in Question._fields)), row["label"])
        for row in read_table(files.parameters).to_pylist()
    ]
