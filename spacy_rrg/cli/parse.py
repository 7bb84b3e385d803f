"""`spacy-rrg parse`."""

import argparse
import gc
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_rrg.cli.corpus_options import add_corpus_options, add_force_option, read_options
from spacy_rrg.cli.model_options import add_model_options, limit_kernel_caches
from spacy_rrg.corpus.alignments import with_alignments
from spacy_rrg.corpus.output import corpus_output
from spacy_rrg.corpus.relabelling_log import Renaming
from spacy_rrg.corpus.source import Source
from spacy_rrg.errors import RRGError
from spacy_rrg.formats import WRITABLE, output_format, write_corpus
from spacy_rrg.processes import usable_cores
from spacy_rrg.progress import Progress
from spacy_rrg.record import Record
lazy from spacy_rrg.models.ensemble import use_device
lazy from spacy_rrg.parsing import parse_corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a folder from `train`, or an installed model")
    add("input", type=Path, metavar="IN", help="the corpus")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        required=True,
        help="it may be IN, if JSON Lines",
    )
    add("--to", metavar="FORMAT", help=f"if the extension does not say: {', '.join(WRITABLE)}")
    add("--workers", type=int, metavar="N", help="the cores to use (default: all, up to 8)")
    add_force_option(parser)
    add_model_options(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    limit_kernel_caches()
    options = read_options(args)
    source = Source(args.input, options)
    records = with_alignments(source.records(), args.alignments)
    format = output_format(args.output, args.to).name
    workers = 1 if args.gpu_id >= 0 else max(1, args.workers or min(8, usable_cores()))
    counts: Counter[str | None] = Counter()

    def counted(parsed: Iterable[Record]) -> Iterator[Record]:
        with Progress(args.progress).stage("parsing", unit=" sentences") as advance:
            for record in parsed:
                counts["own" if record.has_own_tree else record.standing] += 1
                advance()
                yield record
        if not counts:
            raise RRGError(f"{args.input}: there are no sentences to parse")

    action = f"parsing with {Path(args.model).name}"
    with corpus_output(args.output, format, source, action, args.force, others=[args.alignments]):
        gc.freeze()  # else every full collection goes through all that has been imported
        use_device(args.gpu_id)
        parsed = parse_corpus(args.model, records, workers, options.report, bool(args.alignments))
        if args.input.is_file():
            parsed = map(Renaming(args.input, args.model).parsed, parsed)
        write_corpus(counted(parsed), args.output, args.to)
    notes = [f"{counts['automatic']:,} sentences parsed"]
    notes += [f"{counts['own']:,} trees of your own kept"] * bool(counts["own"])
    notes += [f"{counts[None]:,} left without a tree"] * bool(counts[None])
    print(f"Wrote {args.output}: {', '.join(notes)}.", file=sys.stderr)
