"""`spacy-rrg tiers`"""

import argparse
from pathlib import Path

from spacy_rrg.cli.corpus_options import add_corpus_options, add_force_option, read_options
from spacy_rrg.cli.view_options import add_view_options, guarded_view, view_settings
from spacy_rrg.files import atomic_path
lazy from spacy_rrg.corpus.annotations import elan_annotations
lazy from spacy_rrg.corpus.source import Source
lazy from spacy_rrg.formats import read_corpus
lazy from spacy_rrg.query import Index
lazy from spacy_rrg.query.clause_tiers import copy_with_clauses


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="the corpus with the trees")
    parser.add_argument("elan", type=Path, metavar="EAF", help="an ELAN file that it came from")
    parser.add_argument("--output", "-o", type=Path, required=True, help="the copy to write")
    add_view_options(parser)
    add_force_option(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    with guarded_view(args, args.elan):
        index = Index(read_corpus(args.corpus), *view_settings(args))
        ids, sentences = elan_annotations(index.records, Source(args.elan, read_options(args)))
        copy, said = copy_with_clauses(index, ids, sentences, args.elan, args.encoding)
        with atomic_path(args.output) as draft:
            draft.write_bytes(copy)
    print(f"Wrote {args.output}, with {said}")
