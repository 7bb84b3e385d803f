"""Dev F1 of every setting in docs/results.md. Trainings are cached in `--output`.

python -m benchmarks.accuracy --data DATA --output output/accuracy [PART ...]

The seeds share their trees, and differ in the weights and the batches.
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.confidence import PROFILE
from spacy_rrg import load_profile
from spacy_rrg.evaluation import Counts, permutation_test
from spacy_rrg.parsing import load_model, score_records
from spacy_rrg.pipeline.step import steps_of
from spacy_rrg.record import TIERS, Record
from spacy_rrg.training.experiments import grid
from spacy_rrg.training.experiments.jobs import Experiment, Result, counts, run_jobs
from spacy_rrg.training.experiments.treebanks import part, sample, without
from spacy_rrg.training.setup import Options

ALL = 10**6
UNUSED = 600  # training trees that are scored too, where differences are small
TAGGER = "components.rrg_supertagger"
NO_DRAFTS = {"recipe.draft_steps": 0}
ABLATIONS: dict[str, dict[str, Any]] = {
    "as shipped": {},
    "without hiding rare features": {f"{TAGGER}.model.rarity": 0.0},
    "without swapping phrases": {f"{TAGGER}.schedule.swap_rate": 0.0},
    "with the reviser": {"components.rrg_arc_scorer.model.revise": True},
}
DEFAULT_RUNS = [
    ("daakaka", 500),
    ("daakaka", 100),
    ("zaar", 500),
    ("chintang", 500),
    ("english", 500),
]
TRANSLATED = ("german", "french", "russian")


def f1(rows: list[list[int]]) -> float:
    return sum(counts(rows), Counts()).f1


def last(result: Result) -> list[list[int]]:
    return list(result["stages"].values())[-1]


def spread(scores: Iterable[float]) -> str:
    found = list(scores)
    return f"{mean(found):.1f} ({min(found):.1f} to {max(found):.1f})"


def scored(model: str, gold: Sequence[Record]) -> float:
    return sum(score_records(steps_of(load_model(model)), gold), Counts()).f1


def show(name: str, runs: Sequence[Result]) -> None:
    stages = [
        f"{stage} {spread(f1(run['stages'][stage]) for run in runs)}" for stage in runs[0]["stages"]
    ]
    if runs[0]["rescued"] != last(runs[0]):
        stages.append(f"never failing {spread(f1(run['rescued']) for run in runs)}")
    minutes = mean(run["cpu_seconds"] for run in runs) / 60
    print(f"{name}: {', '.join(stages)}; {minutes:.1f} CPU minutes", flush=True)


class Report:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.data, self.seeds = args, args.data / "treebanks", range(args.seeds)

    def run(self, job: Experiment) -> Result:
        (result,) = run_jobs([job], self.args.output, workers=1, report=lambda message: None)
        return result

    def train(
        self, language: str, size: int, raw: bool = True, unused: int = 0, **options: Any
    ) -> Result:
        data = sample(self.data / language, size, raw=raw)
        data = replace(data, dev=data.dev + part(self.data / language, "train")[size:][:unused])
        if language in ("daakaka", "vatlongos"):
            options["profile"] = load_profile(PROFILE)
        return self.run(Experiment(f"{language}-{size}", data, Options(**options)))

    def runs(self, language: str, size: int, *more: Any, **options: Any) -> list[Result]:
        return [self.train(language, size, *more, seed=seed, **options) for seed in self.seeds]

    def paper(
        self, language: str, size: int, system: str, rounds: int = 5, seed: int = 0, **changes: Any
    ) -> Result:
        vectors = {"rrg_lemma_embedder": {"vectors": self.args.vectors}}
        source = None
        if system.startswith("cross"):
            source = self.train("english", ALL, False, config="paper-source", settings=vectors)
        settings = grid.Settings(rounds, source and source["model"], self.args.vectors, changes)
        job = grid.job(self.data, grid.Cell(language, size, system), 0, settings)
        return self.run(replace(job, options=replace(job.options, seed=seed)))

    def papers(self, *cell: Any, **settings: Any) -> list[Result]:
        return [self.paper(*cell, seed=seed, **settings) for seed in self.seeds]

    def fast(self) -> None:
        for language, size in (("english", 500), ("english", ALL), ("daakaka", 500)):
            name = f"fast, {language}, {'all' if size == ALL else size}"
            show(name, self.runs(language, size, False, config="fast"))

    def default(self) -> None:
        for language, size in DEFAULT_RUNS:
            show(f"default, {language}, {size}", runs := self.runs(language, size))
            words = without(part(self.data / language, "dev"), (*TIERS, "translation"))
            print(f"  words alone {spread(scored(run['model'], words) for run in runs)}")

    def related(self) -> None:
        for source, size, target in (
            ("hausa_southern", ALL, "hausa_northern"),
            ("daakaka", 500, "vatlongos"),
        ):
            model = self.train(source, size)["model"]
            print(f"{source} on {target}: {scored(model, part(self.data / target, 'dev')):.1f}")
            show("  adapted", self.runs(target, 0, init=model))
            show("  without drafts", self.runs(target, 0, init=model, overrides=NO_DRAFTS))

    def nothing(self) -> None:
        for language in ("vatlongos", "daakaka"):
            show(f"no trees, {language}", self.runs(language, 0))

    def ablation(self) -> None:
        one = {f"{TAGGER}.members": 1}
        for language, size in (("english", 500), ("zaar", 500), ("daakaka", 100)):
            variants = {name: {"overrides": one | x} for name, x in ABLATIONS.items()}
            if part(self.data / language, "dev")[0].is_glossed:
                none = {"rrg_encoder": {"encoder": "none"}}
                variants["without encoder vectors"] = {"overrides": one, "settings": none}
                variants["without drafts"] = {"overrides": one | NO_DRAFTS}
            for name, options in variants.items():
                runs = self.runs(language, size, True, UNUSED, rounds=0, **options)
                show(f"one model, {language}, {size}, {name}", runs)

    def translated(self) -> None:
        for language in TRANSLATED:
            show(f"default, {language}, 200", self.runs(language, 200))

    def glosses(self) -> None:
        """The comparison of Eibers et al. (2023), before self-training."""
        for embedding in grid.EMBEDDINGS:
            show(f"mono-{embedding}", self.papers("daakaka", 500, f"mono-{embedding}", rounds=0))

    def published(self) -> None:
        cells = [("daakaka", 500, "cross-lemma"), *((x, 200, "cross-words") for x in TRANSLATED)]
        for cell in cells:
            show(", ".join(map(str, cell)), theirs := self.papers(*cell))
            best = max((*theirs[0]["stages"].values(), theirs[0]["rescued"]), key=f1)
            p = permutation_test(counts(last(self.train(*cell[:2]))), counts(best))
            print(f"  `default` against its best stage, with seed 0: p = {p:.4f}")

    def readings(self) -> None:
        equations = {f"{TAGGER}.model.join_early": False}
        for name, changes in (("Table 3", {}), ("equations", equations)):
            runs = self.papers("daakaka", 500, "cross-words", rounds=0, **changes)
            show(f"cross-words as in {name}", runs)

    def transformer(self) -> None:
        english = {"rrg_encoder": {"encoder": "FacebookAI/roberta-base"}}
        for size in (500, ALL):
            runs = self.runs("english", size, config="transformer", settings=english)
            show(f"transformer, english, {'all' if size == ALL else size}", runs)

    def multilingual(self) -> None:
        for language in TRANSLATED:
            show(f"transformer, {language}, 200", self.runs(language, 200, config="transformer"))


PARTS = [
    "fast",
    "default",
    "related",
    "nothing",
    "ablation",
    "translated",
    "glosses",
    "published",
    "readings",
    "transformer",
    "multilingual",
]


def arguments(about: str | None, parts: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=Path("output/accuracy"))
    parser.add_argument("--vectors", default="en_core_web_lg")
    parser.add_argument("--seeds", type=int, default=3)
    return parser


if __name__ == "__main__":
    args = arguments(__doc__, PARTS).parse_args()
    for name in args.parts:
        getattr(Report(args), name)()
