"""What a person's edits say of a tree. Only that is held fast, so that the rest can follow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from spacy_rrg.tree import Tree, category, with_role
from spacy_rrg.twg.extraction.heads import SpineAnalysis


class Edit(NamedTuple):
    before: Tree
    after: Tree
    origins: Sequence[int | None]  # for each of `after.nodes()`, its position in `before.nodes()`


class Place(NamedTuple):
    """A name for a node that holds across trees: such as the second CORE that word 3 heads.

    Words count from 1. A preterminal has no category and rank 0, and the root is word 0's.
    """

    word: int
    category: str = ""
    rank: int = 0


ROOT = Place(0)


def spine_places(word: int, spine: Sequence[str]) -> list[Place]:
    """
    >>> [tuple(place) for place in spine_places(3, ["V", "CORE", "CORE-PERI"])]
    [(3, '', 0), (3, 'CORE', 1), (3, 'CORE', 2)]
    """
    names = [category(label) for label in spine[1:]]
    above = (Place(word, name, names[: i + 1].count(name)) for i, name in enumerate(names))
    return [Place(word), *above]


def places(tree: Tree) -> dict[Tree, Place]:
    parents, result = tree.parents(), {}
    for node, spine in zip(tree.preterminals(), SpineAnalysis.of(tree).spines, strict=True):
        for place in spine_places(node.index + 1, spine):
            result[node] = place
            node = parents.get(node, node)
    return {**result, tree: ROOT}


def _facts(tree: Tree) -> tuple[dict[Place, str], dict[Place, Place]]:
    """The label and the mother of each node. Roles are kept apart: see `roles.py`."""
    at = places(tree)
    mothers = {at[node]: at[mother] for node, mother in tree.parents().items()}
    return {place: with_role(node.label, "") for node, place in at.items()}, mothers


@dataclass
class Corrections:
    labels: dict[Place, str]  # of the nodes that were added or relabelled
    mothers: dict[Place, Place]  # of the nodes that were moved, or got a new node above them
    absent: set[Place]  # where nodes were removed

    @classmethod
    def of(cls, edits: Sequence[Edit]) -> Corrections:
        """Between two edits, the tree may have given way to one in which the corrections hold."""
        result = cls({}, {}, set())
        for edit in edits:
            result = result._after(edit)
        return result

    def _after(self, edit: Edit) -> Corrections:
        old_nodes, old_mothers = list(edit.before.nodes()), edit.before.parents()
        pairs = zip(edit.after.nodes(), edit.origins, strict=True)
        was = {node: old_nodes[origin] for node, origin in pairs if origin is not None}
        old, new = places(edit.before), places(edit.after)
        labels = {
            place: with_role(node.label, "")
            for node, place in new.items()
            if node not in was or was[node].label != node.label or old[was[node]] in self.labels
        }
        mothers = {
            new[node]: new[mother]
            for node, mother in edit.after.parents().items()
            if node in was
            and (
                mother not in was
                or was[mother] is not old_mothers.get(was[node])
                or old[was[node]] in self.mothers
            )
        }
        kept = set(was.values())
        gone = self.absent | {old[node] for node in old_nodes[1:] if node not in kept}
        left = Counter(place[:2] for place in new.values())
        result = Corrections(labels, mothers, {p._replace(rank=left[p[:2]] + 1) for p in gone})
        if result.hold_in(edit.before):  # like nodes have changed places: hold all that differs
            before, after = _facts(edit.before), _facts(edit.after)
            result.labels |= after[0].items() - before[0].items()
            result.mothers |= after[1].items() - before[1].items()
            result.absent |= before[0].keys() - after[0].keys()
        return result

    def relabel(self, tree: Tree) -> None:
        """Give the person's labels, which a model may never have seen, to the nodes of a parse."""
        for node, place in places(tree).items():
            if self.labels.get(place) not in (None, with_role(node.label, "")):
                node.label = self.labels[place]

    def reattach(self, tree: Tree) -> None:
        """Put nodes under the mothers that the person gave them, where the tree allows it.

        This is for what the parser does not place itself, such as the affixes of a split word.
        """
        nodes = {place: node for node, place in places(tree).items()}
        for place, above in self.mothers.items():
            node, mother = nodes.get(place), nodes.get(above)
            old = tree.parents().get(node) if node else None
            if not (node and mother and old) or mother in set(node.nodes()):
                continue
            if len(old.children) > 1 and mother.children:
                old.children.remove(node)
                mother.children.append(node)
        tree.sort()

    def hold_in(self, tree: Tree) -> bool:
        labels, mothers = _facts(tree)
        return (
            self.labels.items() <= labels.items()
            and self.mothers.items() <= mothers.items()
            and self.absent.isdisjoint(labels)
        )
