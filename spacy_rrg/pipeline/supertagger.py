"""`rrg_supertagger`: encodes sentences and scores supertags."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.training import Example as DocExample
from thinc.api import Model

from spacy_rrg.errors import RRGError
from spacy_rrg.nn.layers import inherit
from spacy_rrg.nn.learning import Dataset, Learner, Schedule
from spacy_rrg.nn.scoring import by_length
from spacy_rrg.nn.swapping import Example, Swapper
from spacy_rrg.pipeline.arc_scorer import ArcScorer, NetworkStep
from spacy_rrg.pipeline.docs import doc_records
from spacy_rrg.pipeline.extensions import TAG_GUESSES
from spacy_rrg.pipeline.items import Inventory, Item, Scored
from spacy_rrg.pipeline.step import Step, run_steps, steps_before
from spacy_rrg.tree import Tree
from spacy_rrg.twg.spines.inventory import SpineInventory
from spacy_rrg.twg.supertags.inventory import SupertagInventory

_GRAMMARS: dict[str, Any] = {"spines": SpineInventory, "supertags": SupertagInventory}
Labelled = Sequence[tuple[Item, Tree]]
Networks = list[tuple[torch.nn.Module, torch.nn.Module]]


class Supertagger(NetworkStep):
    """The arc scorer shares its states, so the two are made and trained together."""

    extension = TAG_GUESSES
    is_trainable = True

    def __init__(self, name: str, model: Model, members: int, schedule: Schedule) -> None:
        super().__init__(name, model)
        self.members, self.schedule = members, schedule
        self.grammar = _GRAMMARS[model.attrs["grammar"]]
        self.inventory: Inventory | None = None
        self.listener_map: dict[str, list[Model]] = {}
        self._arc_scorer: ArcScorer | None = None
        # For `update`: a learner for each member, the steps before, and each Doc's examples.
        self._learners: list[Learner] = []
        self._before: Sequence[Step] = ()
        self._examples: dict[tuple[str, ...], list[Example]] = {}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.inventory.labels) if self.inventory else ()

    @property
    def width(self) -> int:
        """That of the BiLSTM, or 0 if it is the config's."""
        return self.shim.members.shape.get("width", 0)

    def process(self, items: list[Item]) -> None:
        if not self.inventory:
            raise RRGError(f"{self.name} has not been trained or loaded")
        for numbers in by_length(items):
            scored = Scored(self.model.predict([items[i] for i in numbers]), self.inventory)
            for row, number in enumerate(numbers):
                items[number].scored, items[number].row = scored, row

    def best(self, scored: Scored) -> list[list[str]]:
        costs, inventory = scored.group.tag_costs[:, 1:], scored.inventory
        names = inventory.labels
        if isinstance(inventory, SpineInventory):
            names, tables = inventory.supertags, inventory.tables
            costs = np.where(tables.is_root[tables.skeleton_of], np.float32(np.inf), costs)
        return [list(map(names.__getitem__, row)) for row in costs.argmin(-1).tolist()]

    def networks(self) -> Networks:
        """The tagger and the arc scorer of each member."""
        if not self._arc_scorer:
            raise RRGError(f"{self.name} needs rrg_arc_scorer after it in the pipeline")
        return list(zip(self.shim.members, self._arc_scorer.shim.members, strict=True))

    def rebuild(
        self,
        gold: Labelled,
        silver: Labelled,
        seed: int,
        parents: Networks,
        members: int,
        *,
        width: int = 0,
        known: Mapping[str, Any] | None = None,
    ) -> Dataset:
        """Make new networks for these trees, with the weights of any parents.

        `width` is that of the BiLSTM, if it is not to be the config's. The networks keep the
        features of a `known` shape, even those that these sentences lack.
        """
        self.networks()
        assert self._arc_scorer
        items = [item for item, _ in (*gold, *silver)]
        derivations = [self.grammar.derive(tree) for _, tree in (*gold, *silver)]
        inventory = self.inventory = self.grammar.of(derivations)
        vectors = {name: rows.shape[1] for item in items for name, rows in item.vectors.items()}
        shape = {**inventory.outputs(), "vectors": vectors}
        shape |= {"width": width} if width else {}
        features = self.model.attrs["measure"](items)
        if known:
            features = {name: counts | known[name] for name, counts in features.items()}
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.shim.create(shape | features, members)
            self._arc_scorer.shim.create(shape | {"widths": self.shim.members[0].widths}, members)
        for number, member in enumerate(self.networks() if parents else ()):
            for new, old in zip(member, parents[number % len(parents)], strict=True):
                inherit(new, old)
        examples = list(map(Example, items, map(inventory.targets, derivations), strict=True))
        dataset = Dataset(examples[: len(gold)], examples[len(gold) :])
        if self.schedule.swap_rate and isinstance(inventory, SpineInventory):
            dataset.swapper = Swapper(examples, [spine[-1] for spine in inventory.spines])
        return dataset

    def save(self, folder: Path) -> dict[str, Any]:
        return {**super().save(folder), "inventory": self.inventory and self.inventory.to_json()}

    def load(self, folder: Path, saved: dict[str, Any]) -> None:
        super().load(folder, saved)
        self.inventory = saved["inventory"] and self.grammar(**saved["inventory"])

    # spaCy links the components through its protocol for listeners.

    @property
    def listening_components(self) -> list[str]:
        return list(self.listener_map)

    @property
    def listeners(self) -> list[Model]:
        return [model for models in self.listener_map.values() for model in models]

    def add_listener(self, listener: Model, component_name: str) -> None:
        self.listener_map[component_name] = [listener]

    def remove_listener(self, listener: Model, component_name: str) -> bool:
        return bool(self.listener_map.pop(component_name, None))

    def find_listeners(self, component: Any) -> None:
        if isinstance(component, ArcScorer) and not self.listener_map:
            self._arc_scorer, component.upstream = component, self
            self.add_listener(component.model, component.name)

    # Training by `spacy train` and `nlp.update`. The schedule takes the optimizer's place.

    def initialize(  # type: ignore[override]
        self, get_examples: Callable[[], Iterable[DocExample]], *, nlp: Language
    ) -> None:
        before = steps_before(nlp, self)
        if not (labelled := _labelled(before, get_examples())):
            raise RRGError("the training examples have no trees")
        dataset = self.rebuild(labelled, [], torch.initial_seed(), [], self.members)
        steps = nlp.config.interpolate()["training"]["max_steps"] or self.schedule.steps
        schedule = replace(self.schedule, steps=steps)
        self._before, self._examples = before, {}
        self._learners = [
            Learner(*pair, schedule, dataset, torch.initial_seed() + number)
            for number, pair in enumerate(self.networks())
        ]

    def _examples_of(self, example: DocExample) -> list[Example]:
        name = example.reference.text, *map(str, example.reference.user_data.values())
        if name not in self._examples:
            inventory: Any = self.inventory
            self._examples[name] = [
                Example(item, inventory.targets(inventory.derive(tree)))
                for item, tree in _labelled(self._before, [example])
            ]
        return self._examples[name]

    def update(
        self,
        examples: Iterable[DocExample],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """A model that was loaded is frozen, so that a host can go on training its own."""
        losses = {} if losses is None else losses
        if not self.inventory:
            raise RRGError(f"{self.name} cannot be updated before nlp.initialize")
        if not self._learners:
            if any(r.has_own_tree for one in examples for r in doc_records(one.reference)):
                warnings.warn(
                    f"{self.name} was loaded, and does not learn these trees. To go on from a "
                    "model, use `spacy-rrg train --init`.",
                    stacklevel=2,
                )
            return losses
        batch = [one for example in examples for one in self._examples_of(example)]
        totals = torch.zeros(2)
        for learner in self._learners if batch else ():
            totals += torch.stack(learner.learn(learner.varied(batch))).cpu()
        for name, loss in zip([self.name, *self.listener_map], totals.tolist(), strict=True):
            losses[name] = losses.get(name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Any) -> None:
        for learner in self._learners:
            learner.step()


def _labelled(steps: Sequence[Step], examples: Iterable[DocExample]) -> Labelled:
    records = (r for example in examples for r in doc_records(example.reference) if r.get("tree"))
    items = run_steps(steps, (record for record in records if not record.get("held_out")))
    return [(item, item.to_units(item.record.tree())) for item in items]
