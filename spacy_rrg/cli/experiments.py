"""`spacy-rrg experiments`."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from spacy_rrg.errors import RRGError
lazy from spacy_rrg.training.experiments.grid import Grid, Settings
lazy from spacy_rrg.training.experiments.summary import write_summary
lazy from spacy_rrg.training.setup import step_limit


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _numbers(text: str) -> list[int]:
    return list(map(int, _names(text)))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="has LANGUAGE/train.jsonl, dev.jsonl and raw.jsonl")
    add("-o", "--output", type=Path, required=True, help="the folder for results and their cache")
    add("--languages", type=_names, default=["daakaka"], metavar="A,B")
    add("--sizes", type=_numbers, default=[100, 500, 1000], metavar="N,M")
    add("--systems", type=_names, default=["all"], metavar="A,B", help="such as mono-chars,default")
    add("--seeds", type=int, default=5, metavar="N")
    add("--rounds", type=int, default=5, metavar="N")
    add("--source", metavar="PIPELINE", help="the English parser for the cross-lingual systems")
    add("--vectors", default="en_core_web_lg", metavar="NAME", help="for the lemma systems")
    add("--steps", type=int, metavar="N", help="at most so many steps in each stage")
    add("--workers", type=int, metavar="N", help="local processes (default: one for each core)")
    add(
        "--dask", metavar="ADDRESS", help="run on the Dask cluster with this scheduler, not locally"
    )


def run(args: argparse.Namespace) -> None:
    if not find_spec("matplotlib"):
        raise RRGError("the plots need matplotlib; install spacy-rrg with its extra `experiments`")
    settings = Settings(args.rounds, args.source, args.vectors, step_limit(args.steps))
    grid = Grid(args.data, args.languages, args.sizes, args.systems, args.seeds)
    dask = None if args.dask == "none" else args.dask
    table = write_summary(grid.run(settings, args.output / "jobs", dask, args.workers), args.output)
    print(f"\n{table}\nWrote table.md and plots.svg in {args.output}.")
