"""Speed and link quality of the aligner, beside eflomal.

python -m benchmarks.alignment --data DATA [--eflomal PATH_OF_eflomal-align] [--runs N] [--growth]

No corpus has gold links, so quality is measured in two other ways. In a glossed corpus, a word
whose gloss is one English word that stands once in the translation should be linked to that word;
the aligners see the words and not the glosses. For Polish it is the unlabelled F of dependencies
projected directly over the symmetrised links, on the last 800 PUD pairs. Times are for training and
aligning in both directions. Figures are means over the runs, since eflomal takes no seed.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.symmetrise import symmetrise
from spacy_rrg.align import Aligner
from spacy_rrg.align.aligner import Pair
from spacy_rrg.align.links import Links, best_links
from spacy_rrg.align.pharaoh import read_pharaoh
from spacy_rrg.evaluation import Counts
from spacy_rrg.formats import read_corpus
from spacy_rrg.projection.projector import project
from spacy_rrg.projection.scoring import score_dependencies
from spacy_rrg.record import Record

# Links in both directions, each as source-target.
System = Callable[[list[Pair]], tuple[list[Links], list[Links]]]
Measure = Callable[[list[Links], list[Links]], float]


def ours(pairs: list[Pair], seeds: Iterator[int]) -> tuple[list[Links], list[Links]]:
    forward = Aligner.train(pairs, next(seeds))
    backward = Aligner.train([(f, e) for e, f in pairs], next(seeds))
    return (
        [best_links(forward.soft(e, f)) for e, f in pairs],
        [{(i, j) for j, i in best_links(backward.soft(f, e))} for e, f in pairs],
    )


def eflomal(pairs: list[Pair], program: str) -> tuple[list[Links], list[Links]]:
    with tempfile.TemporaryDirectory() as folder:
        files = {flag: Path(folder, flag) for flag in ("-s", "-t", "-f", "-r")}
        for side, flag in enumerate(("-s", "-t")):
            lines = (" ".join("_".join(word.split()) for word in pair[side]) for pair in pairs)
            files[flag].write_text("\n".join(lines) + "\n", encoding="utf-8")
        subprocess.run([program, *(str(x) for item in files.items() for x in item)], check=True)
        return read_pharaoh(files["-f"]), read_pharaoh(files["-r"])


def timed(system: System, pairs: list[Pair]) -> tuple[list[Links], list[Links], float]:
    start = sum(os.times()[:4])  # child processes included
    forward, backward = system(pairs)
    return forward, backward, sum(os.times()[:4]) - start


def gloss_links(english: list[str], glosses: list[str]) -> Links:
    return {
        (english.index(gloss), j)
        for j, gloss in enumerate(glosses)
        if english.count(gloss) == 1 == glosses.count(gloss)
    }


def growth(pairs: list[Pair]) -> None:
    for times in (1, 10):
        # Each repetition has target words of its own, so that the vocabulary keeps growing.
        corpus = [(e, [f"{word}{k}" for word in f]) for k in range(times) for e, f in pairs]
        start = time.process_time()
        aligner = Aligner.train(corpus)
        training = time.process_time() - start
        for pair in corpus:
            aligner.soft(*pair)
        aligning = time.process_time() - start - training
        tracemalloc.start()
        Aligner.train(corpus, chains=1)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{len(corpus)} pairs: train {training:.1f} s, soft {aligning:.1f} s, {peak:.0f} MB")


def glossed(path: Path) -> tuple[list[Pair], Measure]:
    records = [r for r in read_corpus(path) if r.get("translation") and r.get("glosses")]
    words = [re.findall(r"\w+|[^\w\s]", record["translation"].lower()) for record in records]
    wanted = [gloss_links(e, record["glosses"]) for e, record in zip(words, records, strict=True)]

    def measure(forward: list[Links], backward: list[Links]) -> float:
        """The F of the links of those words that should have one."""
        counts = Counts()
        for links, right in zip(forward, wanted, strict=True):
            made = {j for _, j in links} & {j for _, j in right}
            counts += Counts(len(links & right), len(right), len(made))
        return counts.f1

    return [(e, record["words"]) for e, record in zip(words, records, strict=True)], measure


def polish(folder: Path) -> tuple[list[Pair], Measure]:
    english, gold = (list(read_corpus(folder / f"{code}_pud.conllu")) for code in ("en", "pl"))

    def measure(forward: list[Links], backward: list[Links]) -> float:
        links = list(map(symmetrise, forward, backward, strict=True))
        targets = [Record(words=record["words"]) for record in gold]
        trees = project(english, targets, links=links, method="direct").records
        return score_dependencies(gold[200:], trees[200:])["unlabelled_f1"]

    return [(e["words"], f["words"]) for e, f in zip(english, gold, strict=True)], measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--eflomal", default=shutil.which("eflomal-align"))
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--growth", action="store_true", help="time a corpus ten times as large")
    args = parser.parse_args()
    corpora = {
        "Daakaka": glossed(args.data / "treebanks" / "daakaka" / "raw.jsonl"),
        "Chintang": glossed(args.data / "treebanks" / "chintang" / "train.jsonl"),
        "Southern Hausa": glossed(args.data / "treebanks" / "hausa_southern" / "train.jsonl"),
        "Polish": polish(args.data / "projection"),
    }
    systems: dict[str, System] = {"ours": partial(ours, seeds=count())}
    if args.eflomal:
        systems["eflomal"] = partial(eflomal, program=args.eflomal)
    else:
        print("eflomal-align is not on the PATH, so it is left out")
    ours([(["a"], ["b"])], count())  # compile, or load what was compiled
    print("| Corpus | Pairs | Aligner | F | CPU s |\n" + "| --- " * 5 + "|")
    for corpus, (pairs, measure) in corpora.items():
        for name, system in systems.items():
            runs = (timed(system, pairs) for _ in range(args.runs))
            score, seconds = np.mean([(measure(f, b), took) for f, b, took in runs], axis=0)
            print(
                f"| {corpus} | {len(pairs):,} | {name} | {score:.1f} | {seconds:.1f} |", flush=True
            )
    if args.growth:
        growth(corpora["Daakaka"][0])


if __name__ == "__main__":
    main()
