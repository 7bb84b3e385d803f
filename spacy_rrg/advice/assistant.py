"""A model's answers to someone who is correcting one sentence."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from spacy_rrg.advice import rivals
from spacy_rrg.advice.agreement import best_within, limits_of
from spacy_rrg.advice.catching_up import catch_up
from spacy_rrg.advice.corrections import Corrections, Edit
from spacy_rrg.advice.nudging import nudged
from spacy_rrg.parsing import parse_records
from spacy_rrg.pipeline.items import Item
from spacy_rrg.pipeline.loading import load_model
from spacy_rrg.pipeline.step import run_steps, steps_of
from spacy_rrg.pipeline.supertagger import Supertagger
from spacy_rrg.record import Record
from spacy_rrg.tree import Tree
from spacy_rrg.twg.spines.inventory import ROOT_WORD, SpineInventory
from spacy_rrg.twg.spines.parsing import Beam, Costs


class Assistant:
    """It answers one question at a time."""

    def __init__(self, model: str | Path) -> None:
        torch.set_num_threads(1)  # one sentence is too little to share out
        self._nlp = load_model(model)
        *self._readers, tagger, self._arc_scorer, _ = steps_of(self._nlp)
        assert isinstance(tagger, Supertagger)
        self._tagger = tagger

    @property
    def _spines(self) -> SpineInventory:
        known = self._tagger.inventory
        assert known
        return known if isinstance(known, SpineInventory) else known.spines

    def catch_up(self, records: Sequence[Record]) -> Iterator[None]:
        """Learn the newest trees among these, yielding after each step."""
        return catch_up(self._nlp, records)

    def parse(self, record: Record) -> Record:
        return next(parse_records(self._nlp, [record], report=lambda message: None))

    def alternatives(self, record: Record, count: int = 5) -> list[Tree]:
        """The best trees, best first."""
        for item in run_steps(self._readers, [record]):
            trees = rivals.alternatives(self._spines, self._costs(item), Beam(), count)
            return list(map(item.to_tokens, trees))
        return []

    def certainty(self, record: Record, tree: Tree) -> dict[int, float]:
        """The probability of what is decided at a node, by its position in `tree.nodes()`."""
        for item in run_steps(self._readers, [record]):
            units, positions = _over_units(item, tree)
            found = rivals.certainty(self._spines, self._costs(item), units)
            return {positions[place]: p for place, p in found.items() if positions[place] >= 0}
        return {}

    def agree(self, record: Record, edits: Sequence[Edit]) -> Tree:
        """The best tree that keeps what each edit did; failing that, the last edit's tree."""
        for item in run_steps(self._readers, [record]):
            corrections = Corrections.of([_edit_over_units(item, edit) for edit in edits])
            limits = limits_of(corrections, self._spines, len(item.words))
            # A model of whole supertags has no scores of spines to nudge.
            networks = self._tagger.networks() if self._tagger.inventory is self._spines else []
            with nudged(networks, item, limits):
                tree = best_within(self._spines, self._costs(item), limits)
            corrections.relabel(tree)
            tree = item.to_tokens(tree)
            over_tokens = Corrections.of(edits)
            if item.regrouped:
                over_tokens.reattach(tree)
                over_tokens.relabel(tree)
            if over_tokens.hold_in(tree):
                return tree
        return edits[-1].after

    def labels(self) -> set[tuple[str, bool]]:
        """Every label that the model can give, with whether it is that of a word."""
        spines = self._spines.spines
        found = {(label, level == 0) for spine in spines for level, label in enumerate(spine)}
        return found - {(ROOT_WORD, True)}

    def _costs(self, item: Item) -> Costs:
        self._tagger.process([item])
        self._arc_scorer.process([item])
        assert item.scored
        known, costs = item.scored.inventory, item.scored.costs()
        return costs if isinstance(known, SpineInventory) else known.as_spines(costs)


def _over_units(item: Item, tree: Tree) -> tuple[Tree, list[int]]:
    """The tree over what the parser sees, with each node's position in `tree.nodes()`, or -1."""
    copy = tree.copy()
    positions = {node: position for position, node in enumerate(copy.nodes())}
    units = item.to_units(copy)
    return units, [positions.get(node, -1) for node in units.nodes()]


def _edit_over_units(item: Item, edit: Edit) -> Edit:
    (before, old), (after, new) = (_over_units(item, tree) for tree in edit[:2])
    places: dict[int | None, int] = {position: place for place, position in enumerate(old)}
    return Edit(before, after, [places.get(edit.origins[p]) if p >= 0 else None for p in new])
