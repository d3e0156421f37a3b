"""Running a transformers checkpoint, for the kinds of model that have one.

A scorer (scorer.py) aligns words to tokens (alignment.py) and builds requests (requests.py). The
engine (engine.py) serves them from the cache (cache.py) or in batches (batching.py) on the model
(runner.py, backends/). session.py connects these for one checkpoint. torch is imported only at the
first cache miss.
"""

from pathlib import Path
from typing import ClassVar, Literal

from pydantic import JsonValue

from idiomscope.models.kind import Model

_TOKENIZER_AND_CONFIG_PATTERNS = ["*.json", "*.txt", "*.model", "*.tiktoken", "*.jinja"]

type LanguageModelType = Literal["masked", "causal"]


class NeuralModel(Model):
    """The settings of a model that has a transformers checkpoint."""

    is_neural = True
    libraries = ("torch", "transformers", "tokenizers")
    scopes = (*Model.scopes, "expression", "layers", "states")
    # Whether its checkpoint predicts a token from the preceding tokens alone.
    is_causal: ClassVar[bool] = False
    # Whether most of each input is shared with other inputs, so that prefixes are worth caching.
    has_long_prefixes: ClassVar[bool] = False

    checkpoint: str
    """The name of a model on the Hugging Face hub, or a local directory."""
    revision: str | None = None
    """The hub commit, tag or branch to use."""
    precision: Literal["fp32", "bf16", "auto"] = "fp32"
    """The floating-point format. `auto` is bf16 if the device supports it, and otherwise fp32."""
    context: bool = True
    """Whether the model's input includes the neighbouring sentences, where the corpus has them."""
    allow_pickle: bool = False
    """Whether to load pytorch_model.bin, a pickle, if there are no safetensors files."""
    trust_remote_code: bool = False
    """Whether to run Python code that comes with the checkpoint."""
    allow_other_language: bool = False
    """Whether to score a corpus even if the checkpoint seems to be made for another language."""

    @property
    def lm_type(self) -> LanguageModelType:
        """The type of checkpoint that this kind of model needs."""
        return "causal" if self.is_causal else "masked"

    def get_bos_token(self) -> str | None:
        """Return the token that the user chose to precede each text, if any."""
        return None

    def get_download_params(self) -> dict[str, JsonValue]:
        return {
            "kind": self.kind,
            "allow_pickle": self.allow_pickle,
            "checkpoint": self.checkpoint,
            "revision": self.revision,
            "trust_remote_code": self.trust_remote_code,
        }

    def list_local_files(self) -> list[Path]:
        return self.list_checkpoint_files(Path(self.checkpoint).expanduser())

    def get_file_patterns(self) -> list[str]:
        """Return the glob patterns of the checkpoint files that these settings allow."""
        patterns = [*_TOKENIZER_AND_CONFIG_PATTERNS, "model*.safetensors"]
        if self.allow_pickle:
            patterns.append("pytorch_model*.bin")
        if self.trust_remote_code:
            patterns.append("*.py")
        return patterns

    def list_checkpoint_files(self, directory: Path) -> list[Path]:
        """Return the files in `directory` that match `get_file_patterns`."""
        patterns = self.get_file_patterns()
        return sorted({path for pattern in patterns for path in directory.glob(pattern)})
