"""The stages of training: drafts, a person's trees, and rounds of self-training."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from spacy.util import minibatch

from spacy_rrg.errors import RRGError
from spacy_rrg.nn.learning import Schedule
from spacy_rrg.pipeline.confidence import Calibration, form_counts
from spacy_rrg.pipeline.decoder import Decoder
from spacy_rrg.pipeline.gloss_mapper import GlossMapper
from spacy_rrg.pipeline.items import Item
from spacy_rrg.pipeline.step import Step, steps_before, steps_of
from spacy_rrg.pipeline.supertagger import Labelled, Networks, Supertagger
from spacy_rrg.progress import Progress
from spacy_rrg.scheme import best_scheme
from spacy_rrg.starter import can_be_drafted
from spacy_rrg.training.data import TrainingData
from spacy_rrg.training.drafts import agreement, drafts_of, mend_transfer, same_scheme
from spacy_rrg.training.members import train_members
from spacy_rrg.training.roles import with_proposed_roles
from spacy_rrg.training.setup import Setup, only
from spacy_rrg.tree import Tree
from spacy_rrg.twg.spines.inventory import SpineInventory

# With fewer trees than this, automatic ones fill the batches up.
FEW_TREES = 50
# With fewer trees than this, and drafts that score this F1 on them, there is no self-training.
_MANY_TREES, _GOOD_DRAFTS = 100, 86
_PLAIN_RATE = 0.75
Stage = Callable[[int], Labelled]  # trains with a seed, and returns the automatic trees it used


class _Size(NamedTuple):
    members: int
    width: int  # see `Supertagger.rebuild`


class Stages:
    def __init__(self, setup: Setup, data: TrainingData, progress: Progress) -> None:
        self.setup, self.progress = setup, progress
        self.recipe, self.tagger = setup.recipe, setup.tagger
        self._students = _Size(self.recipe.students, self.recipe.student_width)
        if not data.trees and not setup.init:
            _check_start(data, self.recipe.draft_steps)
        items = setup.fit(data.everything)
        self.raw = items[len(data.trees) :][: len(data.raw)]
        before = steps_before(setup.nlp, self.tagger)
        self.parsers = steps_of(setup.nlp)[len(before) :]
        mapper = next((s for s in before if isinstance(s, GlossMapper)), GlossMapper("", False))
        self.drafts: dict[Item, Tree] = {}
        self._draft_confidences: dict[Item, float] = {}
        if self.recipe.draft_steps:
            with progress.stage("making drafts"):
                found = drafts_of(items, mapper, setup.options, self.recipe.download)
            self.drafts, self._draft_confidences = found
        self.gold = self._with_roles(items[: len(data.trees)])
        self._starts_from_drafts = not setup.init and len(self.drafts) > 1.5 * len(self.gold)
        # Whether the drafts are still better than what so few trees could teach.
        self._keeps_drafts = (
            self._starts_from_drafts
            and len(self.gold) < _MANY_TREES
            and (agreement(self.gold, self.drafts) or 0) >= _GOOD_DRAFTS
        )
        self.decoder: Decoder = only(setup.nlp, Decoder)
        counts = form_counts([item.words for item in items])
        self.decoder.calibration = Calibration(len(self.gold), {}, counts)
        # With `per_round`: the trees that have joined, by the sentence's number in `raw`.
        self.joined: dict[str, str] = {}

    def _with_roles(self, items: list[Item]) -> Labelled:
        trees = {item: item.to_units(item.record.tree()) for item in items}
        if self.tagger.grammar is SpineInventory:
            lacking = [item for item in items if item.record.lacks_roles]
            labels = (node.label for item in lacking[:100] for node in trees[item].nodes())
            proposed = with_proposed_roles(
                [trees[item] for item in lacking],
                [self.drafts.get(item) for item in lacking],
                self.setup.options.scheme or best_scheme(labels),
            )
            trees.update(zip(lacking, proposed, strict=True))
        return list(trees.items())

    def plan(self) -> Iterator[tuple[str, Stage]]:
        init, rounds = self.setup.init, self.setup.options.rounds
        if self._starts_from_drafts and not self._keeps_drafts:
            yield "drafts", self._learn_drafts
        if self.gold:
            yield "trees", self._learn_trees
        if rounds is None:
            # The drafts have seen the translations, so a parse of the same sentence is no better.
            rounds = self.recipe.rounds if init or (self.gold and not self._keeps_drafts) else 0
        if self.recipe.per_round:
            rounds = min(rounds, math.ceil(len(self.raw) / self.recipe.per_round))
        if init and not self.gold:
            rounds = max(1, rounds)
        for number in range(1, rounds + 1) if self.raw else ():
            yield f"round {number}", partial(self._self_train, f"round {number}")

    def _learn_drafts(self, seed: int) -> Labelled:
        drafts = list(self.drafts.items())
        schedule = self._schedule(self.recipe.draft_steps, len(drafts))
        size = self._students._replace(width=0)  # that of the teachers, who start from it
        if not self.gold:
            schedule, size = self._to_repeat(len(drafts)), self._students
            self._remember(self._draft_confidences)
        self._fit("drafts", [], drafts, schedule, size, seed)
        return drafts

    def _learn_trees(self, seed: int) -> Labelled:
        if self._keeps_drafts:
            drafts = [(item, t) for item, t in self.drafts.items() if not item.record.has_own_tree]
            self._remember(self._draft_confidences)
            schedule, share = self._to_repeat(len(self.drafts)), self._gold_share()
            self._fit("trees", self.gold, drafts, schedule, self._students, seed, share)
            return drafts
        filling = self._filling() if len(self.gold) < FEW_TREES else []
        share = len(self.gold) / FEW_TREES
        schedule = self._schedule(1.0, max(FEW_TREES, len(self.gold)))
        # The BiLSTM of `--init` can be inherited only at its own width.
        init = None if self.setup.options.config else self.setup.init
        width = only(init, Supertagger).width if init else 0
        size = _Size(self.tagger.members, width)
        self._fit("trees", self.gold, filling, schedule, size, seed, share)
        return filling

    def _filling(self) -> Labelled:
        """Automatic trees that keep alive what the model knew before."""
        if self.setup.init:
            return self._transferred(self.raw)
        if not same_scheme((tree for _, tree in self.gold), self.drafts.values()):
            return []
        return [(item, tree) for item, tree in self.drafts.items() if not item.record.has_own_tree]

    def _self_train(self, name: str, seed: int) -> Labelled:
        waiting = [item for i, item in enumerate(self.raw) if str(i) not in self.joined]
        init = self.setup.init
        if init and not self.tagger.inventory:
            parsed = self._transferred(waiting)
        else:
            parsed = self._parse(waiting, self.parsers)
        confidences = {item: item.confidence for item, _ in parsed}
        self._remember(confidences if self.gold else confidences | self._draft_confidences)
        if self.recipe.per_round:
            numbers = {item: str(number) for number, item in enumerate(self.raw)}
            self.joined |= {numbers[item]: str(t) for item, t in parsed[: self.recipe.per_round]}
            pairs = ((self.raw[int(number)], text) for number, text in self.joined.items())
            parsed = [(item, Tree.parse(text, item.words)) for item, text in pairs]
        if not parsed and not self.gold:
            raise RRGError(
                "the model finds no parse for any raw sentence, so nothing can be learnt"
            )
        recipe = self.recipe
        share = self._gold_share()
        schedule = self._schedule(recipe.round_steps, len(self.gold) + len(parsed))
        if recipe.round_limit:
            schedule = replace(schedule, steps=min(schedule.steps, recipe.round_limit))
        self._fit(name, self.gold, parsed, schedule, self._students, seed, share)
        return parsed

    def _transferred(self, items: list[Item]) -> Labelled:
        init = self.setup.init
        assert init
        own = {Item.of(item.record): item for item in items}
        parsed = []
        for theirs, tree in self._parse(list(own), steps_of(init)):
            item = own[theirs]
            parsed.append((item, item.to_units(theirs.to_tokens(tree))))
            item.confidence = theirs.confidence
        return mend_transfer(parsed, self.drafts, init.meta.get("rrg", {}).get("rule_agreement"))

    def _parse(self, items: list[Item], steps: list[Step]) -> Labelled:
        """The parses that did not fail: those of least weight, or else most confident, first."""
        parses = []
        with self.progress.stage("parsing", len(items), " sentences") as advance:
            for batch in minibatch(items, 1000):
                for step in steps:
                    step.process(batch)
                for item in batch:
                    parses.append((item, item.parse))
                    item.parse = None
                    advance()
        parses.sort(key=lambda x: x[1].weight if self.recipe.per_round else -x[1].probability)
        return [(item, parse.tree) for item, parse in parses if parse.weight < math.inf]

    def _remember(self, confidences: dict[Item, float]) -> None:
        """What can be expected of automatic trees is what could be before they were learnt."""
        known = self.decoder.calibration
        for item, confidence in confidences.items():
            known.remember(item.words, confidence)

    def _parents(self) -> Networks:
        if self.recipe.warm and self.tagger.inventory:
            return self.tagger.networks()
        return only(self.setup.init, Supertagger).networks() if self.setup.init else []

    def _gold_share(self) -> float:
        """The least share of a person's trees in a batch that also has automatic ones."""
        return self.recipe.sure_share * min(1.0, len(self.gold) / FEW_TREES)

    def _schedule(self, share: float, sentences: int) -> Schedule:
        schedule = self.tagger.schedule
        return replace(schedule, steps=round(share * schedule.steps)).for_size(sentences)

    def _to_repeat(self, sentences: int) -> Schedule:
        """The drafts rest on translations, which the parser does not see, so it must learn the
        sentences themselves and not only what they have in common.
        """
        schedule = self._schedule(1 + self.recipe.round_steps, sentences)
        return replace(schedule, plain_rate=_PLAIN_RATE)

    def _fit(
        self,
        name: str,
        gold: Labelled,
        silver: Labelled,
        schedule: Schedule,
        size: _Size,
        seed: int,
        gold_share: float = 0.0,
    ) -> None:
        members, parents = max(1, size.members), self._parents()
        dataset = self.tagger.rebuild(gold, silver, seed, parents, members, width=size.width)
        dataset.gold_share = gold_share
        networks = self.tagger.networks()
        with self.progress.stage(f"learning {name}", schedule.steps * len(networks)) as advance:
            train_members(networks, dataset, schedule, seed, advance)

    def facts(self) -> dict[str, Any]:
        """What the model's `meta.json` says of its training."""
        return {
            "trees": len(self.gold),
            "raw_sentences": len(self.raw),
            "rule_agreement": agreement(self.gold, self.drafts),
            "profile": self.setup.options.profile.given if self.setup.options.profile else {},
        }


def _check_start(data: TrainingData, uses_drafts: float) -> None:
    if not uses_drafts:
        raise RRGError("there are no trees, and this config cannot start without; use `default`")
    if not any(map(can_be_drafted, data.everything)):
        raise RRGError(
            f"{data.everything[0].place}: there are neither trees nor glosses to learn from. Give "
            "some trees, or a model of a related language with --init. `spacy-rrg check` shows "
            "what was read."
        )
