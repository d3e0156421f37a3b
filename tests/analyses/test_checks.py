"""Validation of a study against its corpus."""

import pytest

from idiomscope.errors import UserError
from tests.support.synthetic_study import SyntheticStudy, generate_uses


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"baseline": "literl"}, r"`studies.s.baseline` names `literl`.*\(idiomatic, literal\)"),
        ({"baseline": "unlabelled"}, "not a label that can be compared"),
        ({"order": ["literal"], "baseline": "literal"}, "leaves out `idiomatic`"),
        ({"covariates": "plausible"}, "names `plausible`, which is not a column.*plausibility"),
        ({"covariates": "constant"}, "one value only"),
        ({"covariates": "mixed"}, "numbers, but also the text `unsure`"),
        ({"covariates": "note"}, "120 different texts"),
        ({"by": "plausibility"}, "can be split into at most 20 levels"),
        ({"by": "genre", "corpus": {"labels": {"literal": "idiomatic"}}}, "one group only"),
        ({"corpus": {"labels": {"literal": "all labels"}}}, "rename it"),
        (
            {"analysis": "information-flow", "constructions": ["kick bucket", "spill the bean"]},
            "names `spill the bean`.*write `spill the beans`",
        ),
        (
            {
                "analysis": "information-flow",
                "reference": "news",
                "corpus": {"labels": {"literal": "reference"}},
            },
            "has the label `reference`",
        ),
    ],
)
def test_validate_study_rejects_mistakes_before_scoring(tmp_path, settings, message):
    rows = generate_uses(0, ("idiomatic", "literal", None))
    rows = rows.assign(
        constant=1, note="no. " + rows.index.astype(str), mixed=[*range(119), "unsure"]
    )
    with pytest.raises(UserError, match=message):
        SyntheticStudy(tmp_path, rows, lambda *_: pytest.fail("the words were scored"), **settings)
