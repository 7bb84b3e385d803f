"""`spacy-rrg draw`"""

import argparse
from dataclasses import replace
from pathlib import Path

from spacy_rrg.cli.corpus_options import add_corpus_options, add_force_option, read_options
from spacy_rrg.cli.view_options import add_view_options, guarded_view, view_settings
from spacy_rrg.formats import read_corpus
from spacy_rrg.render import STYLES
lazy from spacy_rrg.render.export import drawable, write_figure
lazy from spacy_rrg.render.labels import in_scheme
lazy from spacy_rrg.render.text import interlinear, tree_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--id", required=True, help="the sentence to draw")
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        help="a .svg, .pdf, .png, .html or .tex file; without it, the tree is printed as text",
    )
    parser.add_argument(
        "--style",
        choices=STYLES,
        default="treebank",
        help="textbook puts the periphery on arrows and the operators beneath the words",
    )
    add_view_options(parser)
    add_force_option(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    glosses, scheme = view_settings(args)
    with guarded_view(args):
        records = list(read_corpus(args.corpus, replace(read_options(args), check_trees=False)))
        record, glosses = drawable(records, args.id, args.corpus), glosses.fitted(records)
        if scheme:
            (record,) = in_scheme([record], scheme)
        if args.output:
            write_figure(record, args.output, args.style, scheme, glosses)
            print(f"Wrote {args.output}")
        else:
            tree = tree_text(record.tree(), record, glosses)
            print(tree, interlinear(record, glosses=glosses), sep="\n\n")
