"""Speed through every interface, beside peers measured in the same run.

python -m benchmarks.speed --data DATA [--partage PATH] [PART ...]

Models come from the cache of `benchmarks.accuracy`, and are trained if they are not there. Work on
one core is timed in CPU seconds; `parse` on two cores needs an idle machine.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import chain, cycle, islice
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc

from benchmarks import alignment
from benchmarks.accuracy import Report, arguments, f1, last
from benchmarks.formats import repeated
from spacy_rrg import make_doc, write_corpus
from spacy_rrg.formats.treebank.scorefile import read_scores
from spacy_rrg.parsing import parse_records
from spacy_rrg.pipeline.step import run_steps, steps_of
from spacy_rrg.record import Record
from spacy_rrg.training.experiments.treebanks import part
from spacy_rrg.training.setup import step_limit
from spacy_rrg.twg.search.decoder import decode
from spacy_rrg.twg.supertags.partage import Pruning, prepare

RRG = [sys.executable, "-m", "spacy_rrg"]
FLAGS = ["-t", "15", "-d", "15", "--beta", "0.01", "-s", "SENTENCE"]
RECORDED = {"dev": 63.1, "dev_long": 104.7}  # partage-twg b00ad96, CPU seconds on an AMD EPYC core


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # of the largest process


def command(*arguments: object, **environment: str) -> Usage:
    """Started by a small process, since Linux lets a child inherit its parent's peak memory."""
    meter = (
        "import resource, subprocess, sys, time; start = time.monotonic(); "
        "subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "use = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(time.monotonic() - start, use.ru_utime + use.ru_stime, use.ru_maxrss / 1024)"
    )
    line = [sys.executable, "-c", meter, *map(str, arguments)]
    return Usage(*map(float, subprocess.check_output(line, env=os.environ | environment).split()))


def seconds(*jobs: Callable[[], object], repeats: int = 3) -> list[float]:
    """The least CPU time of each job, in turns, after a turn to warm up."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats + 1):
        for job, own in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            own.append(time.process_time() - start)
    return [min(own[1:]) for own in times]


def row(work: str, ours: str, beside: str = "", ratio: float | None = None) -> None:
    times = "" if ratio is None else f"{ratio:,.{2 * (ratio < 10)}f}"
    print(f"| {work} | {ours} | {beside} | {times} |", flush=True)


def words_of(records: list[Record]) -> int:
    return sum(len(record["words"]) for record in records)


def read_trees(docs: Iterable[Doc]) -> int:
    return sum(len(doc._.rrg_trees) for doc in docs)


class Speed:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args, self.folder, self.models = args, folder, Report(args)
        self.treebanks = args.data / "treebanks"

    def fast(self, language: str) -> str:
        return self.models.train(language, 500, False, config="fast")["model"]

    def partage(self, name: str) -> tuple[float, str]:
        if not self.args.partage:
            return RECORDED[name], f"partage-twg {RECORDED[name]} s (recorded)"
        path = self.args.data / "decoder" / f"{name}.tsv"
        took = command(self.args.partage, "astar", "-i", path, *FLAGS).cpu
        return took, f"partage-twg {took:.1f} s"

    def decoding(self) -> None:
        for name in RECORDED:
            path = self.args.data / "decoder" / f"{name}.tsv"
            sentences = list(read_scores(path.read_text("utf-8").splitlines(), name))
            grammar, scores = prepare(sentences, Pruning(15, 15, 0.01), ["SENTENCE"], name)
            (search,) = seconds(lambda: decode(grammar, scores))  # noqa: B023
            whole = min(command(*RRG, "decode", "-i", path, *FLAGS).cpu for _ in range(3))
            peer, beside = self.partage(name)
            row(f"Search alone, `{name}.tsv`", f"{1000 * search:.0f} ms", beside, peer / search)
            row(f"`decode`, whole process, `{name}.tsv`", f"{whole:.2f} s", beside, peer / whole)

    def piping(self) -> None:
        """The peer parses English. For `default`, the time includes making the Docs."""
        nlp = spacy.load(self.fast("english"))
        default = spacy.load(self.models.train("daakaka", 500)["model"])
        peer = spacy.load("en_core_web_sm", enable=["tok2vec", "parser"])
        records = part(self.treebanks / "english", "train")[500:]
        glossed = [r.without_analysis() for r in part(self.treebanks / "daakaka", "raw")[:4000]]
        texts = [" ".join(record["words"]) for record in records]
        jobs = {
            "`nlp.pipe`, `fast`, trees read": lambda: read_trees(nlp.pipe(texts)),
            "The same, trees unread": lambda: list(nlp.pipe(texts)),
            "`nlp.pipe`, `default`, glossed, trees read": lambda: read_trees(
                default.pipe(make_doc(default, record) for record in glossed)
            ),
        }
        *times, theirs = seconds(*jobs.values(), lambda: list(peer.pipe(texts)))
        usual = words_of(records) / theirs
        for work, corpus, took in zip(jobs, (records, records, glossed), times, strict=True):
            rate = words_of(corpus) / took
            row(work, f"{rate:,.0f} words/s", f"en_core_web_sm {usual:,.0f}", rate / usual)

        def singly(pipeline: Language) -> None:
            for text in texts[:500]:
                pipeline(text)

        def with_torch() -> None:
            with mock.patch("spacy_rrg.nn.layers._FEW_SENTENCES", 0):
                singly(nlp)

        ours, *others = seconds(lambda: singly(nlp), lambda: singly(peer), with_torch)
        for name, took in zip(("en_core_web_sm", "torch's LSTM"), others, strict=True):
            beside = f"{name} {2 * took:.2f} ms"
            row("`nlp(one sentence)`, `fast`", f"{2 * ours:.2f} ms", beside, took / ours)
        running = list(chain.from_iterable(record["words"] for record in records))
        for size in (100, 200, 1000):
            pieces = [[Record(words=running[n * size :][:size])] for n in range(1000 // size)]
            worst = max(
                seconds(*(lambda p=p: list(parse_records(nlp, p)) for p in pieces), repeats=2)
            )
            row(f"A sentence of {size:,} tokens, worst of {len(pieces)}", f"{worst:.2f} s")

    def stack(self) -> None:
        """partage-twg's time is that for as many words of `dev.tsv`."""
        records = [r.without_analysis() for r in part(self.treebanks / "daakaka", "raw")[:1000]]
        words = words_of(records)
        nlp = spacy.load(self.models.train("daakaka", 500)["model"])
        scorers = steps_of(spacy.load(self.models.paper("daakaka", 500, "cross-lemma")["model"]))[
            :-1
        ]
        ours, scoring = seconds(
            lambda: list(nlp.pipe(make_doc(nlp, record) for record in records)),
            lambda: run_steps(scorers, records),
            repeats=1,
        )
        peer, _ = self.partage("dev")
        theirs = scoring + peer * words / words_of(part(self.treebanks / "english", "dev"))
        mark = "" if self.args.partage else " (recorded)"
        beside = f"`paper` scores and partage-twg{mark} {words / theirs:,.0f}"
        row("`nlp.pipe`, `default`, glossed", f"{words / ours:,.0f} words/s", beside, theirs / ours)

    def parsing(self) -> None:
        model = self.models.train("daakaka", 500)["model"]
        runs = {}
        for size, workers in ((7000, 2), (70_000, 2), (70_000, 1)):
            path = self.folder / f"{size}.jsonl"
            write_corpus(repeated(part(self.treebanks / "daakaka", "raw"), size), path)
            output = self.folder / f"{size}-{workers}.jsonl"
            runs[size, workers] = command(
                *RRG, "parse", model, path, "-o", output, "--workers", workers
            )
        small, large, one = runs.values()
        row(
            "`parse` of 70,000, two cores",
            f"{large.wall:.0f} s",
            f"one core {one.wall:.0f} s",
            one.wall / large.wall,
        )
        row(
            "The same, time",
            f"{large.wall:.0f} s",
            f"7,000 sentences {small.wall:.1f} s",
            large.wall / small.wall,
        )
        row(
            "The same, memory",
            f"{large.megabytes:.0f} MB",
            f"7,000 sentences {small.megabytes:.0f} MB",
            large.megabytes / small.megabytes,
        )

    def aligning(self) -> None:
        pairs, _ = alignment.glossed(self.treebanks / "daakaka" / "raw.jsonl")
        alignment.ours(pairs[:50], cycle([0]))
        ours = alignment.timed(lambda pairs: alignment.ours(pairs, cycle([0])), pairs)[2]
        if not self.args.eflomal:
            return row("Aligning Daakaka", f"{ours:.1f} s", "eflomal is not installed")
        theirs = alignment.timed(lambda pairs: alignment.eflomal(pairs, self.args.eflomal), pairs)[
            2
        ]
        row("Aligning Daakaka", f"{ours:.1f} s", f"eflomal {theirs:.1f} s", theirs / ours)

    def training(self) -> None:
        paper = self.models.paper("daakaka", 500, "mono-chars", rounds=0)
        for steps in (25, 50, 75, 100, 150, 200, 400, 800):
            ours = self.models.train(
                "daakaka", 500, False, config="fast", overrides=step_limit(steps)
            )
            if f1(last(ours)) >= f1(last(paper)):
                beside = f"`paper` {paper['cpu_seconds']} s for F1 {f1(last(paper)):.1f}"
                mine = f"{ours['cpu_seconds']} s for F1 {f1(last(ours)):.1f}"
                return row(
                    "Training `fast` to that F1",
                    mine,
                    beside,
                    paper["cpu_seconds"] / ours["cpu_seconds"],
                )

    def starting(self) -> None:
        helps = (command(*RRG, *name, "--help").wall for name in ([], ["train"], ["parse"]))
        row("`--help`, slowest of three commands", f"{max(helps):.2f} s")
        path, model = self.folder / "one.jsonl", self.models.train("daakaka", 500)["model"]
        write_corpus(islice(part(self.treebanks / "daakaka", "raw"), 1), path)
        parse = [*RRG, "parse", model, path, "-o", self.folder / "out.jsonl"]
        row("`spacy.load`, after the imports", f"{seconds(lambda: spacy.load(model))[0]:.2f} s")
        row("`parse` of one sentence", f"{command(*parse).cpu:.1f} s")
        cold = command(*parse, NUMBA_CACHE_DIR=str(self.folder / "numba"))
        row("The same, with a cold Numba cache", f"{cold.cpu:.1f} s")

    def selftraining(self) -> None:
        """Copies of a sentence count once, so the large corpus has its words respelt."""
        daakaka, runs = self.treebanks / "daakaka", []
        for copies in (1, 10):
            path = self.folder / "raw.jsonl"
            respelt = (
                record.updated(
                    id=f"{n}.{record['id']}",
                    words=[record["words"][0] + "h" * n, *record["words"][1:]],
                )
                for n in range(copies)
                for record in part(daakaka, "raw")
            )
            write_corpus(respelt, path)
            train = [
                *RRG,
                "train",
                daakaka / "train.jsonl",
                "--raw",
                path,
                "--config",
                self.args.config,
            ]
            runs.append(command(*train, "-o", self.folder / f"model{copies}"))
        small, large = runs
        work = f"Self-training `{self.args.config}`, ten times the corpus"
        row(work, f"{large.cpu:.0f} s", f"once {small.cpu:.0f} s", large.cpu / small.cpu)
        row(
            "The same, memory",
            f"{large.megabytes:.0f} MB",
            f"once {small.megabytes:.0f} MB",
            large.megabytes / small.megabytes,
        )


PARTS = [
    "decoding",
    "piping",
    "stack",
    "parsing",
    "aligning",
    "training",
    "starting",
    "selftraining",
]


def main() -> None:
    parser = arguments(__doc__, PARTS)
    parser.add_argument("--partage", default=shutil.which("partage-twg"))
    parser.add_argument("--eflomal", default=shutil.which("eflomal-align"))
    parser.add_argument("--config", default="default", help="for self-training")
    args = parser.parse_args()
    torch.set_num_threads(1)
    print("| Work | Ours | Beside | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        speed = Speed(args, Path(folder))
        for name in args.parts:
            getattr(speed, name)()


if __name__ == "__main__":
    main()
