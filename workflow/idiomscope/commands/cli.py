"""The `idiomscope` command. Each handler imports its module itself, to keep start-up fast."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from idiomscope import __version__
from idiomscope.commands import run
from idiomscope.errors import ERROR_PREFIX, exit_on_user_error

_FULL_LOG_OPTION = "--full-log"


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("idiomscope", description="How language models treat idioms.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, purpose, add_arguments in (
        ("init", "start a study with a configuration and a table to edit", _add_init_arguments),
        ("check", "read and validate each corpus, and estimate the time", _add_check_arguments),
        ("run", "run the studies in config.yaml", _add_run_arguments),
        ("clean", "remove the scores, models and caches that no study needs", _add_clean_arguments),
        (
            "find",
            "find idioms in a text, and tell idiomatic from literal uses",
            _add_find_arguments,
        ),
        ("score", "print each word's surprisal and the model's predictions", _add_score_arguments),
    ):
        # `run` takes no abbreviations, which could capture options that are meant for Snakemake.
        add_arguments(
            subparsers.add_parser(
                name, help=purpose, description=purpose, allow_abbrev=name != "run"
            )
        )
    return parser


def _add_init_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=Path)
    parser.set_defaults(handler=_handle_init)


def _handle_init(arguments: argparse.Namespace) -> None:
    from idiomscope.commands.init import init_study

    init_study(arguments.directory)


def _add_check_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--configfile", type=Path, default=run.DEFAULT_CONFIG_PATH)
    parser.set_defaults(handler=_handle_check)


def _handle_check(arguments: argparse.Namespace) -> int:
    from idiomscope.commands.check import check_config

    return check_config(arguments.configfile)


def _add_run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "A report's path runs that study alone. Any other option is Snakemake's, such as --dry-run"
        " or --unlock, and shows its full log; `snakemake --help` lists them."
    )
    parser.add_argument(
        "--configfile", "--configfiles", nargs="+", type=Path, help="default: config.yaml"
    )
    parser.add_argument("--cores", "-c", nargs="?", const="all", help="default: all")
    parser.add_argument("--profile", help="a cluster's profile, such as profiles/slurm")
    parser.add_argument("--keep-going", "-k", action="store_true", help="go on if a study fails")
    parser.add_argument(_FULL_LOG_OPTION, action="store_true", help="show Snakemake's whole log")
    # Snakemake's options that make one of the defaults above unnecessary.
    parser.add_argument(
        "--jobs", "-j", "--executor", dest="scheduling", nargs="?", const="", help=argparse.SUPPRESS
    )
    parser.add_argument("--version", action="store_true", help=argparse.SUPPRESS)
    parser.set_defaults(handler=_handle_run)


def _handle_run(arguments: argparse.Namespace) -> int:
    run.validate_config_syntax(arguments.configfile)
    has_scheduling = arguments.scheduling is not None
    # The user's arguments go on in their order: an option may take several values, and a target
    # that was moved behind it would become one of them.
    snakemake_arguments = run.build_snakemake_arguments(
        [argument for argument in arguments.raw_arguments if argument != _FULL_LOG_OPTION],
        add_configfile=not (arguments.configfile or arguments.version),
        add_cores=not (arguments.cores or arguments.profile or has_scheduling),
    )
    unparsed = [argument for argument in arguments.unparsed_arguments if argument != "--"]
    has_unparsed_option = any(argument.startswith("-") for argument in unparsed)
    if arguments.full_log or arguments.version or has_scheduling or has_unparsed_option:
        run.run_with_full_log(snakemake_arguments)
    exit_status = run.run_with_progress(snakemake_arguments)
    if exit_status == 0:
        run.print_findings(targets=unparsed)
    return exit_status


def _add_clean_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", "-n", action="store_true", help="only list them")
    parser.add_argument("--configfile", type=Path, default=run.DEFAULT_CONFIG_PATH)
    parser.set_defaults(handler=_handle_clean)


def _handle_clean(arguments: argparse.Namespace) -> None:
    from idiomscope.commands.clean import clean_results

    clean_results(arguments.configfile, dry_run=arguments.dry_run)


def _add_find_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="path", help="texts: files or directories"
    )
    parser.add_argument(
        "--idioms",
        type=Path,
        help="a file of citation forms, one a line, or a list in the registry (default: the"
        " language's list, for de, en, es, fr and zh)",
    )
    parser.add_argument("--output", type=Path, default=Path("found.csv"), help="default: found.csv")
    parser.add_argument("--language", help="an ISO 639 code (default: en)")
    parser.add_argument(
        "--format",
        dest="format_name",
        metavar="FORMAT",
        help="a corpus format, such as text for one sentence a line (default: by file suffix)",
    )
    parser.add_argument(
        "--sentence-column",
        metavar="COLUMN",
        help="the header or position (from 1) of the text in a table, or its field in JSON Lines",
    )
    parser.add_argument("--encoding", help="of a text that is not in Unicode, such as cp1252")
    parser.add_argument(
        "--force", action="store_true", help="replace the output without keeping its reviews"
    )
    parser.set_defaults(handler=_handle_find)


def _handle_find(arguments: argparse.Namespace) -> None:
    from idiomscope.commands.find import find_idioms

    find_idioms(
        arguments.paths,
        arguments.idioms,
        arguments.output,
        arguments.language,
        arguments.encoding,
        format_name=arguments.format_name,
        sentence_column=arguments.sentence_column,
        force=arguments.force,
    )


def _add_score_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sentences", nargs="+", help="with [[marked]] words, or none to score all")
    parser.add_argument(
        "--model", help="a hub name or a directory (default: FacebookAI/roberta-base)"
    )
    parser.add_argument("--kind", choices=["masked", "causal"], help="default: the checkpoint's")
    parser.add_argument("--masking", choices=["piece", "left-to-right", "word"])
    parser.add_argument(
        "--verbatim", action="store_true", help="do not complete an unpunctuated text as a sentence"
    )
    parser.add_argument("--json", action="store_true", dest="as_json", help="print JSON")
    parser.add_argument("--language", default="en", help="an ISO 639 code (default: en)")
    parser.set_defaults(handler=_handle_score)


def _handle_score(arguments: argparse.Namespace) -> None:
    from idiomscope.commands.score import print_scores

    print_scores(
        arguments.sentences,
        as_json=arguments.as_json,
        model=arguments.model,
        kind=arguments.kind,
        masking=arguments.masking,
        verbatim=arguments.verbatim,
        language=arguments.language,
    )


def _parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Parse the command line. Only `run` accepts unknown arguments, which are Snakemake's."""
    parser = _build_parser()
    arguments, unparsed_arguments = parser.parse_known_args(argv)
    if unparsed_arguments and argv[0] != "run":
        parser.error(f"unrecognized arguments: {' '.join(unparsed_arguments)}")
    arguments.raw_arguments = argv[1:]
    arguments.unparsed_arguments = unparsed_arguments
    return arguments


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command in `argv`, by default the process's, and exit if its status is not 0."""
    try:
        with exit_on_user_error():
            arguments = _parse_arguments(sys.argv[1:] if argv is None else argv)
            exit_status = arguments.handler(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `idiomscope check | head`
        # Python flushes standard output again on exit, which would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        exit_status = 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        print(f"\n{ERROR_PREFIX}Interrupted.", file=sys.stderr)
        exit_status = 128 + signal.SIGINT
    if exit_status:
        sys.exit(exit_status)
