"""From the scores of sentences of one length to their trees, in the closed grammar of spines."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from spacy_rrg.eisner import best_heads
from spacy_rrg.evaluation import is_punctuation_tag
from spacy_rrg.tree import MAX_DEPTH, Tree
from spacy_rrg.twg.extraction.crossing import recross
from spacy_rrg.twg.extraction.heads import SpineAnalysis
from spacy_rrg.twg.search.astar import PARSED
from spacy_rrg.twg.search.decoder import MAX_ITEMS, decode
from spacy_rrg.twg.search.estimates import Scores
from spacy_rrg.twg.spines.beams import NEVER, Candidates, read_off, skeleton_costs, within_beam
from spacy_rrg.twg.spines.brackets import discbracket
from spacy_rrg.twg.spines.inventory import SpineInventory
from spacy_rrg.twg.spines.roles import RoleGains

_MAX_DEPTH = MAX_DEPTH // 2  # leaves room for crossings and for edits


class Parse(NamedTuple):
    text: str  # in discbracket: nodes by the thousand would keep the garbage collector busy
    words: list[str]
    probability: float  # the mean over the words, of their spines and attachments
    weight: float

    @property
    def tree(self) -> Tree:
        return Tree.parse(self.text, self.words)


@dataclass(frozen=True)
class Beam:
    """Candidates are those within `beta` of a word's best probability, up to a number."""

    beta: float = 0.02
    tags: int = 5
    heads: int = 5
    max_items: int = 60_000


# The costs [arc, site] of the arcs given by three arrays: sentence, dependent and head.
SiteCosts = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class Costs(NamedTuple):
    """Sentences of one length. In the arrays, place 0 is the root word."""

    words: list[list[str]]
    tags: np.ndarray  # [sentence, place, label]
    arcs: np.ndarray  # [sentence, dependent, head]
    sites: SiteCosts
    roles: RoleGains | None = None

    def take(self, rows: np.ndarray) -> Costs:
        """The costs of these sentences alone."""
        roles = self.roles
        return Costs(
            [self.words[row] for row in rows],
            self.tags[rows],
            self.arcs[rows],
            lambda kept, words, heads: self.sites(rows[kept], words, heads),
            roles and (lambda kept, words, heads: roles(rows[kept], words, heads)),
        )


def scores_of(tags: Candidates, arcs: Candidates, size: int, attachments: np.ndarray) -> Scores:
    sentences = np.arange(0, len(tags.starts), size, dtype=np.int32)
    return Scores(
        sentences,
        tags.starts,
        tags.choices,
        tags.costs,
        arcs.starts,
        arcs.choices,
        arcs.costs,
        attachments,
    )


def parse_spines(inventory: SpineInventory, costs: Costs, beam: Beam) -> list[Parse]:
    """The best derivation of each sentence, as a tree.

    A sentence that fills the chart is tried with a narrower beam, and at last with only the best
    spines and the best dependency tree, where there is nothing left to search but the sites.
    """
    tables, size = inventory.tables, costs.arcs.shape[1]
    is_word = np.array([[False, *map(_is_word, words)] for words in costs.words])
    spines = np.ascontiguousarray(costs.tags, np.float32)
    skeletons = skeleton_costs(spines, is_word, tables)
    heads = np.array(costs.arcs, np.float32)
    heads[:, 0] = np.inf
    heads[:, 0, 0] = 0
    bare = ~tables.can_host[skeletons.argmin(-1)]
    # These arcs go into every beam, so pruning never leaves a sentence without a parse.
    required = best_heads(heads + np.float32(NEVER) * bare[:, None, :])
    chosen, spent = np.zeros((len(heads), 3, size), np.int64), np.zeros((len(heads), size))
    rows = np.arange(len(heads))
    for beta in (beam.beta, beam.beta**0.5, beam.beta**0.15, 0):
        most_tags, most_heads = (beam.tags, beam.heads) if beta else (1, 0)
        tags = within_beam(skeletons, beta or 1.0, most_tags, np.full_like(required, -1))
        arcs = within_beam(heads, beta or 1.0, most_heads, required)
        sites = costs.sites(rows[arcs.rows], arcs.words, arcs.choices).astype(
            np.float32, copy=False
        )
        arcs.choices[:] += arcs.words > 0  # the decoder counts from 1, and its root is above ours
        scores = scores_of(tags, arcs, size, sites)
        found = decode(inventory.grammar, scores, beam.max_items if beta else MAX_ITEMS)
        chosen[rows], spent[rows] = read_off(
            found.words, arcs, sites, spines, skeletons, is_word, tables
        )
        if not (failed := found.sentences["status"] != PARSED).any():
            return _parses(inventory, costs, chosen, spent)
        rows, is_word, spines, skeletons, heads, required = (
            array[failed] for array in (rows, is_word, spines, skeletons, heads, required)
        )
    raise AssertionError("the closed grammar gives every dependency tree a derivation")


@lru_cache(maxsize=1 << 16)
def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token)) and not is_punctuation_tag(token)


def _parses(
    inventory: SpineInventory, costs: Costs, chosen: np.ndarray, spent: np.ndarray
) -> list[Parse]:
    """From each word's spine, head and level, and their cost."""
    tags, heads, levels = chosen.transpose(1, 0, 2).tolist()
    spines = (list(map(inventory.shared_spines.__getitem__, row)) for row in tags)
    analyses = list(map(SpineAnalysis, spines, heads, levels, strict=True))
    is_deep = inventory.heights[chosen[:, 0]].sum(1) > _MAX_DEPTH
    for row in np.flatnonzero(is_deep):
        analyses[row].limit_depth(_MAX_DEPTH)
    if costs.roles:
        inventory.roles.give(dict(enumerate(analyses)), costs.roles)
    texts = [
        discbracket(analysis, words, list(map(inventory.doubled.__getitem__, row)))
        for analysis, words, row in zip(analyses, costs.words, tags, strict=True)
    ]
    for row in np.flatnonzero(is_deep | inventory.is_marked[chosen[:, 0]].any(1)):
        texts[row] = str(recross(Tree.parse(texts[row])))
    probabilities = np.exp(-spent[:, 1:].clip(0)).mean(1)
    return list(
        map(Parse, texts, costs.words, probabilities.tolist(), spent.sum(1).tolist(), strict=True)
    )
