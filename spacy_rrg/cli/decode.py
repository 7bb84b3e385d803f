"""`spacy-rrg decode`: a drop-in for `partage-twg astar`."""

import argparse
import io
import sys
from pathlib import Path

from spacy_rrg.errors import RRGError, place
from spacy_rrg.files import atomic_text, decoded, read_text
lazy from spacy_rrg.formats.treebank.scorefile import read_scores
lazy from spacy_rrg.twg.search.astar import OUT_OF_ROOM
lazy from spacy_rrg.twg.search.decoder import MAX_ITEMS, decode
lazy from spacy_rrg.twg.supertags.partage import Printing, Pruning, prepare


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("astar", nargs="?", choices=["astar"], help="optional, as in partage-twg")
    add("-i", "--input", type=Path, help="the score file (default: standard input)")
    add("-o", "--output", type=Path, help="(default: standard output)")
    add("-t", "--max-tags", type=int, help="keep this many supertags for each word")
    add("-d", "--max-deps", type=int, help="keep this many heads for each word")
    add("--beta", type=float, default=0.0, help="keep what has this share of the best probability")
    add("--min-prob", type=float, default=0.0, help="keep what has this probability")
    add("--softmax", action="store_true", help="softmax each word's head numbers, after pruning")
    add("-s", "--start", action="append", help="labels that the root may have (default: any)")
    add("-p", "--show-parse", action="store_true", help="print the derived tree")
    add("--hide-deriv", action="store_true", help="leave out the token lines")
    add("-v", "--verbosity", type=int, default=0, help="1 adds lengths and weights")
    add("--max-len", type=int, help="skip longer sentences")
    add("--max-chart-size", type=int, help="give a sentence up beyond this many chart items")
    add("--print-parses", type=int, default=1, help="accepted; one best parse is printed")
    for flag in ("--best-arcs-only", "--full-hype"):
        add(flag, action="store_true", help="accepted; changes no result")
    add("--encoding", help="the encoding of the score file, if it is not UTF-8")


def run(args: argparse.Namespace) -> None:
    name = str(args.input or "standard input")
    if args.input:
        lines = io.StringIO(read_text(args.input, args.encoding))
    else:
        lines = io.StringIO(decoded(sys.stdin.buffer.read(), name, args.encoding), newline=None)
    sentences = [s for s in read_scores(lines, name) if len(s) <= (args.max_len or len(s))]
    pruning = Pruning(args.max_tags, args.max_deps, args.beta, args.min_prob, args.softmax)
    starts = " ".join(args.start).split() if args.start else None
    grammar, scores = prepare(sentences, pruning, starts or None, name)
    parses = decode(grammar, scores, max(1, min(args.max_chart_size or MAX_ITEMS, MAX_ITEMS)))
    printing = Printing(args.verbosity > 0, not args.hide_deriv, args.show_parse)
    text = "".join(line + "\n" for line in printing.lines(sentences, grammar, parses))
    if args.output:
        with atomic_text(args.output) as file:
            file.write(text)
    else:
        sys.stdout.write(text)
    for sentence, status in zip(sentences, parses.sentences["status"], strict=True):
        if status == OUT_OF_ROOM and not args.max_chart_size:
            raise RRGError(
                f"{place(name, sentence[0].line)}: the search passed {MAX_ITEMS} chart items, so "
                "the sentence is printed as having no parse. Prune with --beta, -t or -d."
            )
