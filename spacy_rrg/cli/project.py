"""spacy-rrg project: carry grammatical functions from English to its translation."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from spacy_rrg.cli.corpus_options import add_corpus_options, add_force_option, read_options
from spacy_rrg.projection import ALIGNERS, METHODS, OUTPUTS
from spacy_rrg.record import Record
lazy from spacy_rrg.align.encoder import MULTILINGUAL_BERT
lazy from spacy_rrg.corpus import guard
lazy from spacy_rrg.corpus.output import corpus_output
lazy from spacy_rrg.corpus.source import Source
lazy from spacy_rrg.formats.parallel import read_parallel
lazy from spacy_rrg.formats.projected import check_replaceable, output_name, write_trees
lazy from spacy_rrg.gloss.table import GlossTable
lazy from spacy_rrg.inputs.encodings import is_utf8
lazy from spacy_rrg.projection.projector import project, rules_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=Path,
        help="English: CoNLL-U, text with a sentence a line, or TARGET again for its translations",
    )
    add("target", type=Path, help="the same sentences in the other language, in the same order")
    add(
        "--output",
        "-o",
        type=Path,
        required=True,
        help=".conllu, .xml (TIGER), .fs (f-structures) or .jsonl",
    )
    add("--to", choices=OUTPUTS, help="the output format, if the file's name does not say")
    add(
        "--rules",
        metavar="pl|none|FILE",
        help="correction rules (default: none; the paper's two with --method paper)",
    )
    add(
        "--method",
        choices=METHODS,
        help="revise: full trees, with doubtful arcs overruled (default); complete: full trees "
        "that keep every projected arc (default with --alignments); direct: projected arcs only; "
        "paper: one-directional links, the paper's two rules, no completion",
    )
    add("--aligner", choices=ALIGNERS, default="auto", help="default: the best that is available")
    add("--encoder", metavar="NAME", help="a multilingual encoder: a Hugging Face name or a folder")
    add(
        "--alignments",
        type=Path,
        metavar="FILE",
        help="take source-target links from a Pharaoh file",
    )
    add(
        "--save-alignments", type=Path, metavar="FILE", help="write the links used, to correct them"
    )
    add("--pipeline", metavar="NAME", help="the spaCy pipeline that parses English text")
    add("--glosses", type=Path, metavar="FILE", help="your gloss table, for aligning to glosses")
    add("--seed", type=int, default=0)
    add_force_option(parser)
    add_corpus_options(parser)


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    def parse(sentences: Sequence[str | Sequence[str]]) -> list[Record]:
        from spacy_rrg.pipeline.english import load_english, parse_english

        return parse_english(sentences, load_english(args.pipeline))

    def encoding(name: Path | str | None) -> str | None:
        """`--encoding` is not for those of the files that are UTF-8."""
        return args.encoding if name and Path(name).is_file() and not is_utf8(Path(name)) else None

    inputs = [args.source, args.target, args.alignments, args.rules, args.glosses]
    if args.save_alignments:
        guard.refuse_inputs(args.save_alignments, [*inputs, args.output])
        guard.refuse_worked_on(args.save_alignments, "corrected")
    guard.refuse_inputs(args.output, inputs, args.force)
    check_replaceable(args.output, args.to)
    if (name := output_name(args.output, args.to)) in ("conllu", "jsonl"):
        target = Source(args.target, read_options(args))
        guarded = corpus_output(args.output, name, target, "projecting", args.force)
    else:  # TIGER's phrases would pass for RRG trees
        guarded = guard.guarded_output(args.output, force=args.force)
    with guarded:
        rules = rules_for(args.method, args.rules, encoding(args.rules))
        glosses = GlossTable.load(args.glosses, encoding(args.glosses), _say)
        pairs = read_parallel(args.source, args.target, read_options(args), parse)
        result = project(
            pairs.source.records,
            pairs.target.records,
            rules=rules,
            links=pairs.read_links(args.alignments, encoding(args.alignments))
            if args.alignments
            else None,
            method=args.method,
            aligner="encoder" if args.encoder and args.aligner == "auto" else args.aligner,
            encoder=args.encoder or MULTILINGUAL_BERT,
            glosses=glosses,
            seed=args.seed,
            say=_say,
        )
        write_trees(result.records, args.output, args.to)
        if args.save_alignments:
            pairs.write_links(result.links, args.save_alignments)
    count = len(result.records)
    _say(f"Wrote {count:,} sentence{'s' * (count != 1)} to {args.output}")
