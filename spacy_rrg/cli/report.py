"""`spacy-rrg report`"""

import argparse
from pathlib import Path

from spacy_rrg.cli.corpus_options import add_corpus_options, add_force_option, read_options
from spacy_rrg.cli.draft_options import add_profile_option
from spacy_rrg.cli.view_options import (
    add_view_options,
    guarded_view,
    view_settings,
    whole_number,
)
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_text, is_stream
lazy from spacy_rrg.query.loading import load_index
lazy from spacy_rrg.query.report import index_report
lazy from spacy_rrg.starter.profile.files import load_profile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--output", "-o", type=Path, required=True, help="an .html file")
    parser.add_argument(
        "--examples",
        type=whole_number,
        default=10,
        metavar="N",
        help="the sentences shown for each count (default: 10)",
    )
    add_view_options(parser)
    add_profile_option(parser)
    add_force_option(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.output.suffix.lower() not in (".html", ".htm") and not is_stream(args.output):
        raise RRGError(f"{args.output}: end the name of the report in .html")
    profile = args.profile or Sidecar.PROFILE.found(args.corpus)
    given = load_profile(profile).given if profile else {}
    with guarded_view(args, *filter(None, [profile])):
        index = load_index(args.corpus, read_options(args), *view_settings(args))
        if not any(record.get("tree") for record in index.records):
            raise RRGError(
                f"{args.corpus}: no sentence has a tree. Get trees with `spacy-rrg draft` or "
                "`spacy-rrg parse`."
            )
        html = index_report(index, f"Constructions in {args.corpus.name}", args.examples, given)
        with atomic_text(args.output) as file:
            file.write(html)
    if not is_stream(args.output):
        print(f"Wrote {args.output}")
