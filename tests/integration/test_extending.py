"""The example extensions in docs/architecture.md, run exactly as they are written."""

import math
import re

import pytest

from idiomscope import load_study
from tests.support.workflow import REPO_ROOT, copy_workflow, run_snakemake

EXTENSION_PATTERN = re.compile(r"```python\n(# (\S+), and in (\w+): ([^\n]+)\n.*?)```", re.DOTALL)


@pytest.mark.slow
def test_new_format_kind_and_analysis_each_take_one_module_and_one_line(work_dir):
    package_dir = copy_workflow(work_dir / "checkout") / "workflow/idiomscope"
    extensions = EXTENSION_PATTERN.findall((REPO_ROOT / "docs/architecture.md").read_text())
    assert [registry for _, _, registry, _ in extensions] == ["FORMATS", "KINDS", "ANALYSES"]
    for code, module_path, registry, entry in extensions:
        (package_dir / module_path).write_text(code)
        source = (package_dir / "registry.py").read_text()
        (package_dir / "registry.py").write_text(
            source.replace(f"{registry} = {{", f"{registry} = {{{entry}")
        )
    lines = ["a|cat|the cat sat", "b|cat|a cat ran", "a|dog|the dog sat", "b|emu|no bird"]
    (work_dir / "t.txt").write_text("\n".join(lines))
    config = {
        "corpora": {"c": {"format": "piped", "path": "t.txt", "language": "en"}},
        "models": {"u": {"kind": "unigram", "train": "c"}},
        "studies": [{"name": "s", "analysis": "extremes", "corpus": "c", "models": "u", "top": 1}],
    }
    run_snakemake(work_dir, config, root=work_dir / "checkout")
    (hardest,) = load_study("s", "hardest").itertuples()
    assert (hardest.word, hardest.surprisal) == ("dog", pytest.approx(math.log2(9)))
    page = (work_dir / "results/studies/s/report.html").read_text()
    for expected_text in (
        "The most surprising word is dog.",
        "counted in 9 words",
        "is not in the sentence",
    ):
        assert expected_text in page
    assert (work_dir / "results/studies/s/figures/hardest_u.pdf").exists()
