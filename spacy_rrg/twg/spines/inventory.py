"""A closed grammar of spines, in which every sentence has a parse.

Whole supertags from a few hundred trees are too sparse to combine. Here a supertag is a spine
with no slots that may adjoin anywhere, at the cost that the scorer gives to the *site*: a
category and its rank in the head's spine, such as the second CORE. A word before the sentence
carries the root node, so that clauses in sequence need not depend on one another.

A branch that crosses to a higher node of its head's spine is a site too: the word adjoins low,
where it stands, and belongs high. Other crossings keep their marks (see `crossing`).
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from spacy_rrg.evaluation import is_punctuation_tag
from spacy_rrg.tree import Tree, category, without_roles
from spacy_rrg.twg.extraction.crossing import decross, without_marks
from spacy_rrg.twg.extraction.heads import SpineAnalysis
from spacy_rrg.twg.search.grammar import Grammar
from spacy_rrg.twg.spines.beams import SpineTables
from spacy_rrg.twg.spines.roles import CLASSES, RoleGiver, role_numbers, role_places
from spacy_rrg.twg.supertag import ANCHOR, Node

ROOT_WORD = "<root>"
IGNORED = -100
_UNSEEN_FIT = 4.0  # the cost of a label at a site where no training tree has it
_FEATURE = re.compile(r"\[(?!PS=|PD=)[^\]]*\]")

Spine = tuple[str, ...]
# What the scorers should say of the root word and then of each word: tags, heads and so on.
Targets = dict[str, np.ndarray]


class SpineDerivation(NamedTuple):
    """The spines, heads and levels to learn, from the root word on, and which branches cross."""

    analysis: SpineAnalysis
    crossings: list[bool]
    roles: list[int]
    role_places: list[tuple[str, str]]


def _rehang_punctuation(tree: Tree) -> Tree:
    """Hang each mark from the lowest node that holds the words on both sides, or from the root."""
    tree = tree.copy()
    parents = tree.parents()
    leaves, marks = tree.preterminals(), []
    for leaf in leaves:
        if is_punctuation_tag(leaf.label) and leaf in parents and len(parents[leaf].children) > 1:
            parents[leaf].children.remove(leaf)
            marks.append(leaf)
    yields = tree.yields()
    for mark in marks:
        before = yields[tree] & ((1 << mark.index) - 1)
        after = yields[tree] ^ before
        node = tree
        if before and after:
            node = leaves[before.bit_length() - 1]
            while not yields[node] & after & -after:
                node = parents[node]
        node.children.append(mark)
    tree.sort()
    return tree


def analyse(tree: Tree) -> SpineDerivation:
    real = SpineAnalysis.of(
        _rehang_punctuation(tree if tree.children else Tree("SENTENCE", [tree]))
    )
    roles, places = [IGNORED, *role_numbers(real)], list(role_places(real))
    real.spines = [list(map(without_roles, spine)) for spine in real.spines]
    flat = decross(real)
    root = flat.heads.index(-1)
    top = len(flat.spines[root]) - 1
    result, crossings = SpineAnalysis([[ROOT_WORD, flat.spines[root].pop()]], [-1], [0]), [False]
    for word, spine in enumerate(flat.spines):
        head, level = flat.heads[word], flat.levels[word]
        crosses = head == real.heads[word] and level != real.levels[word]
        crosses = crosses and (head, real.levels[word]) != (root, top)
        if crosses:
            level, spine[-1] = real.levels[word], without_marks(spine[-1])
        if head == -1 or (head, level) == (root, top):
            head, level = -1, 1
        result.spines.append([_FEATURE.sub("", label) or label for label in spine])
        result.heads.append(head + 1)
        result.levels.append(level)
        crossings.append(crosses)
    return SpineDerivation(result, crossings, roles, places)


def site_names(spine: Sequence[str]) -> list[str]:
    """The site of each node above the preterminal."""
    if spine[0] == ROOT_WORD:
        return [ROOT_WORD]
    names = [category(label) for label in spine[1:]]
    return [f"{name} {names[:level].count(name) + 1}" for level, name in enumerate(names)]


def _skeleton(spine: Spine) -> Spine:
    """What the search needs of a spine. Spines that share it pool their probability."""
    if len(spine) == 1 or spine[0] == ROOT_WORD:
        return spine
    return ("X", *map(category, spine[1:]))


class SpineInventory:
    """The spines of a treebank, and the sites at which each top label was seen."""

    def __init__(
        self,
        spines: Iterable[Sequence[str]],
        seen: Iterable[Sequence[str]],
        roles: Iterable[Sequence[str]] = (),
    ) -> None:
        self.roles = RoleGiver(roles)
        self.spines: list[Spine] = [tuple(spine) for spine in spines]
        self.seen = [(label, site) for label, site in seen]
        self.labels = [" ".join(spine) for spine in self.spines]
        self.sites = list(dict.fromkeys(n for spine in self.spines for n in site_names(spine)))
        self._numbers = {spine: number for number, spine in enumerate(self.spines)}
        self._site_numbers = {name: number for number, name in enumerate(self.sites)}

    derive = staticmethod(analyse)

    @classmethod
    def of(cls, derivations: Iterable[SpineDerivation]) -> SpineInventory:
        spines: Counter[Spine] = Counter()
        seen: set[tuple[str, str]] = set()
        places: Counter[tuple[str, str]] = Counter()
        for analysis, _, _, own in derivations:
            places.update(own)
            spines.update(map(tuple, analysis.spines))
            tops = [spine[-1] for spine in analysis.spines[1:]]
            seen.update(zip(tops, _hosts(analysis), strict=True))
        return cls(
            [spine for spine, _ in spines.most_common()],
            sorted(seen),
            [place for place, _ in places.most_common()],
        )

    def to_json(self) -> dict[str, Any]:
        return {"spines": self.spines, "seen": self.seen, "roles": self.roles.places}

    def parts(self) -> list[list[str]]:
        """What each spine shares with others; its score is the sum of theirs."""
        result = []
        for spine in self.spines:
            names = [category(label) for label in spine]
            steps = [f"{a}<{b}" for a, b in zip(names, [*names[1:], ""], strict=True)]
            wholes = [f"={' '.join(spine)}", f"~{' '.join(_skeleton(spine))}"]
            result.append([*wholes, f"0{spine[0]}", f"^{spine[-1]}", *steps])
        return result

    def outputs(self) -> dict[str, Any]:
        """What the networks must score."""
        roles = len(CLASSES) if self.roles.places else 0
        return {"parts": self.parts(), "sites": self.sites, "roles": roles}

    def targets(self, derivation: SpineDerivation) -> Targets:
        analysis, crossings, roles, _ = derivation
        arguments = {one[0] for group in self.roles.arguments(analysis).values() for one in group}
        sites = [self._site_numbers.get(name, IGNORED) for name in _hosts(analysis)]
        return {
            "tags": np.array([self._numbers.get(tuple(s), IGNORED) for s in analysis.spines]),
            "heads": np.array([IGNORED, *analysis.heads[1:]]),
            "sites": np.array([IGNORED, *sites]),
            "crossings": np.array(crossings, np.int64),
            "roles": np.array(
                [role if role or word in arguments else IGNORED for word, role in enumerate(roles)]
            ),
        }

    @cached_property
    def skeletons(self) -> list[Spine]:
        return list(dict.fromkeys(map(_skeleton, self.spines)))

    @cached_property
    def doubled(self) -> list[list[int]]:
        """For each spine, the levels whose node has the category of the one below."""
        names = [[category(label) for label in spine] for spine in self.spines]
        return [[i for i in range(2, len(row)) if row[i] == row[i - 1]] for row in names]

    @cached_property
    def shared_spines(self) -> list[list[str]]:
        """The spines as lists, which parses share and so must not change."""
        return list(map(list, self.spines))

    @cached_property
    def supertags(self) -> list[str]:
        """The spines as elementary trees with no slots."""
        return [
            reduce(lambda below, label: f"({label} {below})", spine, ANCHOR)
            for spine in self.spines
        ]

    @cached_property
    def heights(self) -> np.ndarray:
        return np.array(list(map(len, self.spines)))

    @cached_property
    def is_marked(self) -> np.ndarray:
        """For each spine, whether it has a mark to undo."""
        return np.array([bool(set("[%") & set(label)) for label in self.labels])

    @cached_property
    def tables(self) -> SpineTables:
        numbers = {skeleton: number for number, skeleton in enumerate(self.skeletons)}
        levels = np.zeros((len(self.skeletons), len(self.sites)), np.int64)
        for row, skeleton in zip(levels, self.skeletons, strict=True):
            for level, name in enumerate(site_names(skeleton), 1):
                row[self._site_numbers[name]] = level
        seen = set(self.seen)
        known = [[(spine[-1], site) in seen for spine in self.spines] for site in self.sites]
        return SpineTables(
            np.array([numbers[_skeleton(spine)] for spine in self.spines]),
            np.array([is_punctuation_tag(spine[0]) for spine in self.spines]),
            np.where(known, 0, _UNSEEN_FIT).astype(np.float32),
            np.array([skeleton[0] == ROOT_WORD for skeleton in self.skeletons]),
            np.array([len(skeleton) > 1 for skeleton in self.skeletons]),
            levels,
        )

    @cached_property
    def grammar(self) -> Grammar:
        """Site s is an ordinary attachment, and site s + len(sites) one that crosses."""
        offered: dict[Node, list[int]] = {}
        supertags, count = [], len(self.sites)
        for number, skeleton in enumerate(self.skeletons):
            node = Node(skeleton[0], [Node(ANCHOR)])
            sites = [self._site_numbers[name] for name in site_names(skeleton)]
            for level, label in enumerate(skeleton[1:]):
                node = Node(label, [node])
                offered[node] = [sites[level], *(site + count for site in sites[level + 1 :])]
            supertags.append(node if skeleton[0] == ROOT_WORD else Node(f"*{number}", [node], True))

        def fit(label: str) -> np.ndarray:
            if not label.startswith("*"):
                return np.full(2 * count, np.inf)
            return np.tile(self.tables.fit[:, self.tables.skeleton_of == int(label[1:])].min(1), 2)

        return Grammar(supertags, None, lambda node: offered.get(node, ()), fit)


def _hosts(analysis: SpineAnalysis) -> list[str]:
    names = [site_names(spine) for spine in analysis.spines]
    places = zip(analysis.heads[1:], analysis.levels[1:], strict=True)
    return [names[head][level - 1] for head, level in places]
