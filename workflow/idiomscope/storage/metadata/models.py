"""The metadata that the fetch, train and score stages store in their manifests."""

from collections.abc import Mapping
from typing import TypedDict


class CheckpointMetadata(TypedDict):
    """The metadata of a `fetch` step."""

    revision: str | None  # the hub commit, or None for a local directory
    weights: str  # one digest of all the checkpoint's files
    megabytes: int  # the total size of these files
    parameters: int  # the number of model parameters
    sha256: dict[str, str]  # the digest of each file, by file name


# The metadata of a `train` step. Each kind of model declares its keys as a `TypedDict` in its own
# package, and narrows this type to it where it reads them.
type TrainingMetadata = Mapping[str, object]


class ScorerMetadata(TypedDict, total=False):
    """What a scorer reports about its work. A kind of model may subclass this to add keys.

    An integer is a running count, which is summed over the shards. Any other value must be a
    string. The keys below are those of the kinds that run a checkpoint.
    """

    forward_passes: int  # the number of sequences that the network computed
    answers_from_cache: int  # the number of outputs that were read from the score cache
    device: str  # a description of the CPU or GPU
    precision: str  # fp32 or bf16
    architecture: str  # the checkpoint's `model_type`
    cache: str  # the name of the score cache's directory


class ShardMetadata(ScorerMetadata):
    """The metadata of one scope in one shard of a `score` step."""

    sentences: int  # the number of sentences that were scored
    seen_in_training: int  # how many of them are in the model's training data


class ScoreMetadata(ShardMetadata):
    """The metadata of one scope, gathered over all shards."""

    job: list[str]  # the scopes that were scored in the same job, this one included
