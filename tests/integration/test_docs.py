"""Test the manual: run its code blocks, and check its links and its list of settings.

In a `console` block, a line that starts with `$ ` is run, and the lines below it are its expected
standard output. There, `...` matches any text, any run of whitespace matches any other, and a
decimal or a percentage may differ by 1 in its last digit, because rounding depends on the CPU. A
`yaml` block that starts with `# config.yaml` is saved under that name.
"""

import re
import shlex
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from idiomscope import load_study
from idiomscope.commands import check, cli, run
from idiomscope.configuration.config import load_config
from idiomscope.models.inference import cpu_info
from tests.support.generated_files import build_config_schema
from tests.support.workflow import (
    DATA_DIR,
    REPO_ROOT,
    requires_real_data,
    run_snakemake_in_process,
    run_steps,
)

MARKDOWN_FILES = sorted(
    [*REPO_ROOT.glob("*.md"), *REPO_ROOT.glob("docs/*.md"), REPO_ROOT / "config/README.md"]
)
# test_extending.py runs the code of the contributors' pages.
MANUAL_PAGES = [
    path
    for path in MARKDOWN_FILES
    if path.name == "README.md" or (path.parent.name == "docs" and path.name != "architecture.md")
]
# The local copies of the examples' data, by `dataset` or `path`.
DATA_FILES = {
    "parseme-en": "parseme/en.cupt",
    "parseme-fr": "parseme/fr.cupt",
    "magpie": "magpie/magpie.jsonl",
    "eng_news_2020_1M": "leipzig/eng_news_2020_10K-sentences.txt",
    "train_zero_shot.csv": "semeval2022/train_zero_shot.csv",
}
CONFIG_FILE_HEADER = "# config.yaml\n"
CODE_BLOCK_PATTERN = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
ROUNDED_NUMBER_PATTERN = re.compile(r"(\d+\.\d+|\d+(?=%))")


class CodeBlock(NamedTuple):
    language: str
    text: str


def read_code_blocks(page):
    return [CodeBlock(*groups) for groups in CODE_BLOCK_PATTERN.findall(page.read_text("utf-8"))]


def list_manual_blocks(language):
    """Return the text of all the manual's code blocks in `language`."""
    blocks = [block for page in MANUAL_PAGES for block in read_code_blocks(page)]
    return [block.text for block in blocks if block.language == language]


def list_console_pages():
    return [page for page in MANUAL_PAGES if "```console" in page.read_text("utf-8")]


def format_page_id(page):
    return str(page.relative_to(REPO_ROOT))


def parse_console_block(text):
    """Return a (command, expected output) pair for each prompt in a `console` block."""
    preamble, *entries = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert not preamble, "a console block must start with `$ `"
    return [tuple(entry.split("\n", 1)) for entry in entries]


def is_matching_output(actual, expected):
    """Return whether `actual` matches `expected`, under the rules in the module's docstring."""
    # The parts alternate between literal text and a number.
    parts = ROUNDED_NUMBER_PATTERN.split(" ".join(expected.split()))
    pattern = r"(\d+(?:\.\d+)?)".join(
        re.escape(text).replace(re.escape("..."), ".*?") for text in parts[::2]
    )
    match = re.fullmatch(pattern, " ".join(actual.split()))
    if match is None:
        return False
    for actual_text, expected_text in zip(match.groups(), parts[1::2], strict=True):
        expected_number = Decimal(expected_text)
        tolerance = Decimal(10) ** expected_number.as_tuple().exponent
        if abs(Decimal(actual_text) - expected_number) > tolerance:
            return False
    return True


def read_prose(page):
    return CODE_BLOCK_PATTERN.sub("", page.read_text("utf-8"))


def list_anchors(page):
    """Return the anchors that GitHub generates for the page's headings."""
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture
def substitute_tiny_checkpoints(make_tiny_checkpoint):
    """Return a function that replaces the hub names in a text by tiny random checkpoints."""

    def substitute_checkpoints(text):
        text = re.sub(r"(FacebookAI|distilbert)/[\w-]+", make_tiny_checkpoint("roberta"), text)
        return text.replace("openai-community/gpt2", make_tiny_checkpoint("gpt2"))

    return substitute_checkpoints


@pytest.fixture
def clone_dir(work_dir):
    """Change to a directory with the files that the manual reads from the root of a clone."""
    for name in ("config", "docs", "resources"):
        (work_dir / name).symlink_to(REPO_ROOT / name)
    return work_dir


@pytest.fixture
def run_console_command(clone_dir, monkeypatch, capsys):
    """Return a function that runs a command line and returns its standard output.

    Snakemake and its jobs run in this process, so that torch is imported once for all pages.
    """

    def run_workflow(snakemake_arguments):
        arguments = list(snakemake_arguments)
        # Jobs in one process share sys.stderr, so they must run one at a time.
        arguments[arguments.index("--cores") + 1] = "1"
        # Low-resolution figures save time, and change no printed text.
        run_snakemake_in_process(["--config", "figures={dpi: 50}", *arguments])
        capsys.readouterr()  # `run_with_progress` hides Snakemake's log too
        return 0

    monkeypatch.setattr(run, "run_with_progress", run_workflow)
    monkeypatch.setattr(check, "run_with_progress", run_workflow)
    # The pages show fp32 results. With `precision: auto`, bf16 could flip a borderline label.
    monkeypatch.setattr(cpu_info, "has_bf16", lambda: False)

    def run_command(command):
        program, *arguments = shlex.split(command, comments=True)
        if program == "cd":
            monkeypatch.chdir(arguments[0])
            return ""
        if program == "idiomscope":
            capsys.readouterr()
            cli.main(arguments)
            return capsys.readouterr().out
        return subprocess.check_output(command, shell=True, encoding="utf-8")

    return run_command


@pytest.mark.parametrize(
    ("actual", "expected", "is_match"),
    [
        ("a   1.23\nb 40%\n", "a 1.24\nb 41%", True),
        ("Report: /home/me/results\nmore\n", "Report: .../results\n...", True),
        ("a 1.23", "a 1.25", False),
        ("98 uses", "97 uses", False),
        ("a -1.23", "a 1.23", False),
        ("a\nb", "a", False),
        ("a", "", False),
    ],
)
def test_output_comparison_allows_only_ellipses_and_rounding(actual, expected, is_match):
    assert is_matching_output(actual, expected) == is_match


@pytest.mark.slow
@pytest.mark.network
@pytest.mark.parametrize("page", list_console_pages(), ids=format_page_id)
def test_console_blocks_print_the_documented_output(page, run_console_command):
    mismatches = []
    for language, text in read_code_blocks(page):
        if language == "yaml" and text.startswith(CONFIG_FILE_HEADER):
            Path("config.yaml").write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        elif language == "console":
            for command, expected in parse_console_block(text):
                actual = run_console_command(command)
                if not is_matching_output(actual, expected):
                    mismatches.append(f"$ {command}\n{actual}--- the page has:\n{expected}")
    if mismatches:
        pytest.fail("\n".join(mismatches), pytrace=False)


@pytest.mark.slow
def test_python_blocks_of_the_reference_pages_run(work_dir, substitute_tiny_checkpoints):
    namespace = {}
    for page in sorted(set(MANUAL_PAGES) - set(list_console_pages())):
        for language, text in read_code_blocks(page):
            if language == "python":
                exec(substitute_tiny_checkpoints(text), namespace)
    assert list(namespace["word_scores"]["word"]) == ["spilled", "beans"]
    assert len(namespace["use_scores"]) == 1


def test_yaml_blocks_are_valid_configurations(work_dir):
    papers_config = yaml.safe_load((REPO_ROOT / "config/papers.yaml").read_text())
    for text in list_manual_blocks("yaml"):
        config = yaml.safe_load(text)
        if "studies" not in config:
            # A fragment overrides papers.yaml, as a second --configfile does.
            corpora = dict(papers_config["corpora"])
            for name, overrides in config.get("corpora", {}).items():
                corpora[name] = corpora.get(name, {}) | overrides
            config = papers_config | config | {"corpora": corpora}
        load_config(config)


@pytest.mark.slow
def test_shell_blocks_are_valid_commands(clone_dir):
    """Commands that would run a study are only parsed, or planned with --dry-run."""
    make_targets = re.findall(r"^(\w+):", (REPO_ROOT / "Makefile").read_text(), re.MULTILINE)
    cli.main(["init", "."])
    for line in "".join(list_manual_blocks("sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "make":
            assert arguments[0] in make_targets
        elif program == "snakemake":
            snakefile_options = ["--snakefile", REPO_ROOT / "Snakefile"]
            command = [sys.executable, "-m", program, *arguments, *snakefile_options, "--dry-run"]
            process = subprocess.run(command, capture_output=True, text=True)
            assert process.returncode == 0, process.stderr
            assert "rule write_report" in process.stdout + process.stderr
        elif program == "idiomscope" and arguments[0] in ("find", "run"):
            assert cli._parse_arguments(arguments).handler
        elif program == "idiomscope":
            cli.main(arguments)
        elif program in ("python", "pytest"):
            assert (REPO_ROOT / arguments[0]).is_file()
        else:
            pytest.fail(f"No check is defined for `{line}`.")


@pytest.mark.slow
def test_module_example_imports_the_rules(work_dir):
    cli.main(["init", "."])
    [snakefile] = list_manual_blocks("snakemake")
    Path("Snakefile").write_text(snakefile)
    outer_config = {"idiomscope": yaml.safe_load(Path("config.yaml").read_text())}
    Path("outer.yaml").write_text(yaml.safe_dump(outer_config))
    command = [sys.executable, "-m", "snakemake", "--dry-run", "--configfile", "outer.yaml"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert "idiomscope_analyse" in process.stdout + process.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "german",
        pytest.param("semeval", marks=requires_real_data),
        pytest.param("parseme", marks=requires_real_data),
        pytest.param("magpie", marks=requires_real_data),
    ],
)
def test_example_effects_equal_differences_of_means(work_dir, substitute_tiny_checkpoints, name):
    examples_dir = REPO_ROOT / "docs/examples"
    config_text = (examples_dir / f"{name}.yaml").read_text("utf-8")
    config = yaml.safe_load(substitute_tiny_checkpoints(config_text))
    config["corpora"].pop("bg", None)  # the tiny checkpoints have no Cyrillic tokens
    config["studies"] = [study for study in config["studies"] if study["corpus"] != "bg"]
    for corpus in config["corpora"].values():
        source = corpus.get("dataset") or corpus["path"]
        path = DATA_DIR / DATA_FILES[source] if source in DATA_FILES else examples_dir / source
        corpus["path"] = str(path)

    run_steps(config, until="analyse")

    for study in config["studies"]:
        words = load_study(study["name"])
        compared_words = words[words["is_target"] | words["occurrence"].isna()]
        means = compared_words.groupby(["model", "label"])["surprisal"].mean()
        contrasts = load_study(study["name"], "tests").query(
            "family == 'uncontrolled' and comparison == 'labels' and measure == 'surprisal'"
            " and group != 'all other labels' and p.notna()"
        )
        assert len(contrasts) >= len(study["models"])
        for contrast in contrasts.itertuples():
            expected = (
                means[contrast.model, contrast.group] - means[contrast.model, contrast.against]
            )
            assert contrast.effect == pytest.approx(expected)


def test_configuration_page_lists_every_setting():
    page_text = (REPO_ROOT / "config/README.md").read_text("utf-8")
    undocumented_keys = [
        key
        for name, definition in build_config_schema()["$defs"].items()
        if name not in ("Dataset", "RemoteFile")  # documented in resources/datasets.yaml
        for key in definition.get("properties", ())
        if f"`{key}`" not in page_text
    ]
    assert undocumented_keys == []


@pytest.mark.parametrize("page", MARKDOWN_FILES, ids=format_page_id)
def test_relative_links_and_anchors_resolve(page):
    broken_links = []
    for link in re.findall(r"(?:\]\(|src=\")([^)\":]+)[)\"]", read_prose(page)):
        relative_path, _, anchor = link.partition("#")
        target = page.parent / relative_path if relative_path else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            broken_links.append(link)
    assert broken_links == []
