"""The published grammar: whole supertags, which may fail to combine."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_rrg.tree import Tree, without_roles
from spacy_rrg.twg.extraction.derivation import Derivation, extract
from spacy_rrg.twg.search.grammar import Grammar
from spacy_rrg.twg.spines.inventory import IGNORED, SpineDerivation, SpineInventory, Targets
from spacy_rrg.twg.spines.parsing import Costs, SiteCosts
from spacy_rrg.twg.supertag import read_supertag


class SupertagDerivation(NamedTuple):
    whole: Derivation
    pos: list[str]
    root: str
    spines: SpineDerivation


class SupertagInventory:
    """The supertags of a treebank, and how often each went with each spine and site."""

    def __init__(
        self, labels: list[str], pos: list[str], roots: list[str], spines: dict, counts: list
    ) -> None:
        self.labels, self.pos, self.roots, self.counts = labels, pos, roots, counts
        self.spines = SpineInventory(**spines)
        self._numbers = {label: number for number, label in enumerate(labels)}

    @staticmethod
    def derive(tree: Tree) -> SupertagDerivation:
        tree = Tree.parse(without_roles(str(tree)), tree.words())  # the papers have no roles
        tree = tree if tree.children else Tree("SENTENCE", [tree])
        pos = [leaf.label for leaf in tree.preterminals()]
        return SupertagDerivation(
            extract(tree, levels=False), pos, tree.label, SpineInventory.derive(tree)
        )

    @classmethod
    def of(cls, derivations: Sequence[SupertagDerivation]) -> SupertagInventory:
        labels = _ranked(tag for derivation in derivations for tag in derivation.whole.supertags)
        numbers = {label: number for number, label in enumerate(labels)}
        spines = SpineInventory.of([derivation.spines for derivation in derivations])
        counts: Counter[tuple[int, ...]] = Counter()
        for derivation in derivations:
            targets = spines.targets(derivation.spines)
            tags = [numbers[tag] for tag in derivation.whole.supertags]
            columns = (targets[name][1:].tolist() for name in ("tags", "sites"))
            counts.update(zip(tags, *columns, strict=True))
        pos = _ranked(tag for derivation in derivations for tag in derivation.pos)
        roots = _ranked(derivation.root for derivation in derivations)
        return cls(labels, pos, roots, spines.to_json(), [[*k, n] for k, n in counts.items()])

    def to_json(self) -> dict[str, Any]:
        named = {name: getattr(self, name) for name in ("labels", "pos", "roots", "counts")}
        return {**named, "spines": self.spines.to_json()}

    def outputs(self) -> dict[str, Any]:
        return {"labels": self.labels, "pos_labels": self.pos}

    def targets(self, derivation: SupertagDerivation) -> Targets:
        tags = [self._numbers.get(tag, IGNORED) for tag in derivation.whole.supertags]
        pos = [self.pos.index(tag) if tag in self.pos else IGNORED for tag in derivation.pos]
        columns = {"tags": tags, "heads": derivation.whole.heads, "pos": pos}
        return {name: np.array([IGNORED, *column]) for name, column in columns.items()}

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar([read_supertag(label) for label in self.labels], self.roots)

    @cached_property
    def _probabilities(self) -> tuple[np.ndarray, np.ndarray]:
        """P(spine | supertag) and P(site | supertag)."""
        tags, *others, counts = np.array(self.counts).T
        tables = []
        for column, names in zip(others, (self.spines.labels, self.spines.sites), strict=True):
            table = np.full((len(self.labels), len(names)), 1e-6, np.float32)
            np.add.at(table, (tags, column), counts)
            tables.append(table / table.sum(1, keepdims=True))
        return tables[0], tables[1]

    def as_spines(self, costs: Costs) -> Costs:
        """What scores of whole supertags imply for the closed grammar."""
        spines, sites = (-np.log(np.exp(-costs.tags) @ table) for table in self._probabilities)
        spines[:, 0] = np.arange(spines.shape[2])  # the root word takes the commonest root
        by_arc: SiteCosts = lambda rows, words, _: np.tile(sites[rows, words], 2)  # noqa: E731
        return Costs(costs.words, spines, costs.arcs, by_arc)


def _ranked(labels: Iterable[str]) -> list[str]:
    return [label for label, _ in Counter(labels).most_common()]
