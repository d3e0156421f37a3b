"""The checks that precede a topic model's training."""

import pytest

from idiomscope.errors import UserError
from idiomscope.models.topics import Topic
from idiomscope.models.topics.checks import verify
from tests.support.workflow import EXAMPLE_DIR, LoadedCorpus


def test_verify_rejects_another_language_unless_allowed(tmp_path):
    german, english = (
        LoadedCorpus(
            EXAMPLE_DIR / "everyday.txt", output_dir=tmp_path / code, format="text", language=code
        ).files
        for code in ("de", "en")
    )
    with pytest.raises(UserError, match=r"is in `de`, but.*`news`, which is in `en`"):
        verify(Topic(train="news"), german, None, [english])
    assert verify(Topic(train="news", allow_other_language=True), german, None, [english]) is None
