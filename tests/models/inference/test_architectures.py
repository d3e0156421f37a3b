"""The table of architectures."""

import pytest
import transformers

from idiomscope.models.inference import architectures
from idiomscope.models.inference.architectures import ARCHITECTURES, Backend

OPTIMIZED_ROWS = [row for row in ARCHITECTURES if row.backend is not Backend.PADDED]


@pytest.mark.slow
@pytest.mark.parametrize("row", OPTIMIZED_ROWS, ids=lambda row: row.model_type)
def test_optimized_architecture_has_test_checkpoint(make_tiny_checkpoint, row):
    """The scorers' tests compare each tiny checkpoint with transformers' own forward pass."""
    model_class = getattr(transformers, row.model_class)
    model = model_class.from_pretrained(make_tiny_checkpoint(row.model_type.replace("_", "-")))
    assert (model.config.model_type, model.config.architectures) == (
        row.model_type,
        [row.model_class],
    )
    assert architectures.get_backend(model_class) is row.backend
    layouts = {architectures.get_mlp_layout(type(module)) for module in model.modules()}
    assert layouts == {None, row.mlp_layout}


def test_remote_code_class_gets_no_optimization():
    assert architectures.get_backend(type("LlamaForCausalLM", (), {})) is Backend.PADDED
    assert architectures.get_mlp_layout(type("LlamaMLP", (), {})) is None


@pytest.mark.parametrize(
    ("model_type", "expected"),
    [
        ("roberta", True),
        ("xlm-roberta-xl", True),
        ("data2vec-text", True),
        ("bert", False),
        ("distilbert", False),
        ("gpt2", False),
    ],
)
def test_has_position_offset_includes_derived_model_types(model_type, expected):
    assert architectures.has_position_offset(model_type) is expected
