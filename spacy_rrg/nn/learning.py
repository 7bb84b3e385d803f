"""Training one tagger and one arc scorer together."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from spacy_rrg.errors import RRGError
from spacy_rrg.nn.features import FeatureBag
from spacy_rrg.nn.layers import Dropout, seed_thread
from spacy_rrg.nn.sentence import Batch
from spacy_rrg.nn.swapping import Example, Swapper
from spacy_rrg.twg.spines.inventory import IGNORED, Targets

_USUAL_TREES = 500
_POOL = 16  # so many batches are drawn at once, and sorted by length


@dataclass(frozen=True)
class Schedule:
    steps: int  # for 500 sentences
    max_steps: int
    batch_size: int
    learn_rate: float
    weight_decay: float
    swap_rate: float
    # The share of batches that are learnt as they are, with nothing hidden or swapped.
    plain_rate: float = 0.0

    def __post_init__(self) -> None:
        if (
            min(self.max_steps, self.batch_size) < 1
            or min(self.steps, self.learn_rate, self.weight_decay) < 0
        ):
            raise RRGError(f"a size or rate of the schedule is too small: {self}")

    def for_size(self, sentences: int) -> Schedule:
        """The steps grow as the square root of the number of sentences."""
        steps = round(self.steps * (sentences / _USUAL_TREES) ** 0.5)
        return replace(self, steps=max(1, min(steps, self.max_steps)))


@dataclass
class Dataset:
    """What is learnt from. Gold examples make up `gold_share` of the batches, or their due."""

    gold: Sequence[Example]
    silver: Sequence[Example] = ()
    gold_share: float = 0.0
    swapper: Swapper | None = None

    def varied(self, example: Example, schedule: Schedule, rng: random.Random) -> Example:
        if self.swapper and rng.random() < schedule.swap_rate:
            return self.swapper.vary(example, rng)
        return example

    def batches(self, schedule: Schedule, rng: random.Random) -> Iterator[list[Example]]:
        """Endless batches of sentences of like length."""
        size, due = schedule.batch_size, len(self.gold) / (len(self.gold) + len(self.silver))
        share = max(self.gold_share, due) if self.gold else 0
        gold, silver = _dealt(self.gold, rng), _dealt(self.silver, rng)
        while True:
            drawn = (next(gold if rng.random() < share else silver) for _ in range(_POOL * size))
            pool = [self.varied(example, schedule, rng) for example in drawn]
            pool.sort(key=lambda example: len(example.sentence.words))
            cut = [pool[start : start + size] for start in range(0, len(pool), size)]
            rng.shuffle(cut)
            yield from cut


def _dealt(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    while True:
        yield from rng.sample(examples, len(examples))


class Learner:
    """Fused AdamW, with a rate that rises briefly and then falls to nothing."""

    def __init__(
        self, tagger: Any, arcs: Any, schedule: Schedule, dataset: Dataset, seed: int
    ) -> None:
        self.tagger, self.arcs, self.schedule, self.dataset = tagger, arcs, schedule, dataset
        self.seed, self.rng, self.done = seed, random.Random(seed), 0
        self.optimizer = torch.optim.AdamW(
            [*tagger.parameters(), *arcs.parameters()],
            betas=(0.9, 0.95),
            weight_decay=schedule.weight_decay,
            fused=True,
        )

    def fit(self) -> Iterator[None]:
        """Train on the dataset for the whole schedule, yielding after each step."""
        seed_thread(self.seed)
        varied, plain = (
            self.dataset.batches(schedule, self.rng)
            for schedule in (self.schedule, replace(self.schedule, swap_rate=0.0))
        )
        for _ in range(self.schedule.steps):
            is_plain = bool(rate := self.schedule.plain_rate) and self.rng.random() < rate
            self.learn(next(plain if is_plain else varied), is_plain)
            self.step()
            yield

    def varied(self, examples: Sequence[Example]) -> list[Example]:
        """A batch from another source, varied as the dataset's are."""
        return [self.dataset.varied(example, self.schedule, self.rng) for example in examples]

    def _set_training(self, on: bool) -> None:
        self.tagger.train(on)
        self.arcs.train(on)

    def learn(self, examples: Sequence[Example], is_plain: bool = False) -> tuple[Tensor, Tensor]:
        """Add to the gradients, and return the losses of the two networks."""
        batch = Batch([x.sentence for x in examples], next(self.tagger.parameters()).device)
        targets = _stacked([example.targets for example in examples], batch)
        self._set_training(True)
        for module in chain(self.tagger.modules(), self.arcs.modules()) if is_plain else ():
            module.training = not isinstance(module, Dropout | FeatureBag)
        tagged = self.tagger(batch)
        losses = (
            self.tagger.loss(tagged, targets),
            self.arcs.loss(self.arcs(batch, tagged), targets),
        )
        self._set_training(False)
        total = losses[0] + losses[1]
        if not total.isfinite():
            raise RRGError("training has diverged; lower the schedule's learn_rate")
        total.backward()
        return losses[0].detach(), losses[1].detach()

    def step(self) -> None:
        self.done += 1
        progress = self.done / (self.schedule.steps + 1)
        share = max(0.01, min(20 * progress, 1.0, 1.5 * (1 - progress)))
        self.optimizer.param_groups[0]["lr"] = self.schedule.learn_rate * share
        self.optimizer.step()
        self.optimizer.zero_grad()


def _stacked(targets: Sequence[Targets], batch: Batch) -> dict[str, Tensor]:
    table = np.full((len(targets[0]), len(targets), batch.size), IGNORED)
    for row, columns in enumerate(targets):
        table[:, row, : len(columns["tags"])] = list(columns.values())
    return dict(zip(targets[0], torch.from_numpy(table).to(batch.device), strict=True))
