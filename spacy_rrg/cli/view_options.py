"""What the commands that show a corpus share."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from spacy_rrg.cli.corpus_options import read_options
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.scheme import SCHEMES, Scheme, load_scheme
lazy from spacy_rrg.corpus.guard import guarded_output


def add_scheme_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheme",
        help=f"{', '.join(SCHEMES)} or a .toml file (default: the one that fits the labels)",
    )


def add_view_options(parser: argparse.ArgumentParser) -> None:
    """The scheme and the gloss table, by default those that the editor keeps beside the corpus."""
    add_scheme_option(parser)
    parser.add_argument(
        "--glosses",
        type=Path,
        metavar="TABLE",
        help="your own gloss table (default: CORPUS.glosses.tsv, if there is one)",
    )


def chosen_scheme(args: argparse.Namespace, corpus: Path) -> Scheme | None:
    named = args.scheme or Sidecar.SCHEME.found(corpus)
    return load_scheme(named) if named else None


def view_settings(args: argparse.Namespace) -> tuple[GlossTable, Scheme | None]:
    glosses = args.glosses or Sidecar.GLOSSES.found(args.corpus)
    table = GlossTable.load(glosses, report=read_options(args).report)
    return table, chosen_scheme(args, args.corpus)


def guarded_view(args: argparse.Namespace, *inputs: Path) -> AbstractContextManager[None]:
    """Keep `--output`, if there is one, from replacing an input or somebody's file."""
    if not args.output:
        return nullcontext()
    scheme = None if args.scheme in SCHEMES else args.scheme
    return guarded_output(args.output, [args.corpus, args.glosses, scheme, *inputs], args.force)


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)
