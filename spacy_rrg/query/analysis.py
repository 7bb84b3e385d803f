"""A block of trees read through a scheme and a gloss table."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.query.block import Block, Numbers, encode
from spacy_rrg.query.heads import head_words
from spacy_rrg.render.inflection import Inflection, Inflections
from spacy_rrg.render.tiers import host_rank
from spacy_rrg.scheme import Scheme, split_label
from spacy_rrg.tree import role_of

# The name of each construction found, and its node.
Findings = Iterator[tuple[str, int]]


class Meanings:
    """What the labels and glosses of a corpus mean. Each is worked out when first needed."""

    def __init__(self, glosses: Callable[[], GlossTable], scheme: Callable[[], Scheme]) -> None:
        self._glosses, self._scheme = glosses, scheme

    @cached_property
    def glosses(self) -> GlossTable:
        return self._glosses()

    @cached_property
    def scheme(self) -> Scheme:
        return self._scheme()

    @cached_property
    def inflections(self) -> Inflections:
        return Inflections(self.glosses, self.scheme)

    def heads(self, block: Block) -> Numbers:
        if "heads" not in block.results:
            block.results["heads"] = head_words(block, self.scheme)
        return block.results["heads"]

    def skeletons(self, block: Block) -> tuple[list[str], Numbers]:
        """The distinct glosses less their plain words, and the place of each token's."""
        if "skeletons" not in block.columns:
            glosses, codes = block.column("glosses")
            skeletons, places = encode(map(self.glosses.skeleton, glosses))
            block.columns["skeletons"] = skeletons, places[codes]
        return block.columns["skeletons"]

    def inflected(self, block: Block) -> tuple[list[tuple[str, str, str]], Numbers]:
        """The distinct keys of `inflections`, and the place of each token's."""
        skeletons, codes = self.skeletons(block)
        size = len(skeletons)
        pairs = block.label[block.leaves].astype(np.int64) * size + codes
        distinct, places = np.unique(pairs, return_inverse=True)
        return [
            (block.labels[p // size], skeletons[p % size], "") for p in distinct.tolist()
        ], places

    def hosts(self, block: Block) -> Numbers:
        """For each token, the token of its word that the others are bound to."""
        if len(block.word_starts) == len(block.word_of):
            return block.word_starts
        if "hosts" not in block.results:
            tokens, codes = encode(zip(block.tier("words"), block.tier("glosses"), strict=True))
            ranks = np.array([host_rank(*token, self.glosses) for token in tokens])
            best_first = np.lexsort((-ranks[codes], block.word_of))
            block.results["hosts"] = best_first[block.word_starts][block.word_of]
        return block.results["hosts"]


class LayeredBlock:
    """Lists with an item for each node of a block, for counts that walk the trees in Python.

    They are large, so keep the results and not this.
    """

    def __init__(self, block: Block, reading: Meanings) -> None:
        self.block, self.reading, self.scheme = block, reading, reading.scheme
        self.layers = self.scheme.stacks[0][:3]
        self.nucleus, self.core, self.clause = self.layers
        self._results: dict[Callable[..., Any], Any] = {}

    def once[Result](self, function: Callable[[LayeredBlock], Result]) -> Result:
        """The result of an analysis that several counts share."""
        if function not in self._results:
            self._results[function] = function(self)
        return self._results[function]

    def _by_label(self, function: Callable[[str], Any]) -> list[Any]:
        return np.array(list(map(function, self.block.labels)), object)[self.block.label].tolist()

    @cached_property
    def label(self) -> list[str]:
        return self._by_label(str)

    @cached_property
    def category(self) -> list[str]:
        return self._by_label(lambda label: split_label(label)[0])

    @cached_property
    def role(self) -> list[str]:
        return self._by_label(role_of)

    @cached_property
    def is_periphery(self) -> list[bool]:
        return self._by_label(lambda label: self.scheme.periphery in split_label(label)[1])

    @cached_property
    def parent(self) -> list[int]:
        """-1 for a root."""
        return self.block.parent.tolist()

    @cached_property
    def head_word(self) -> list[int]:
        """The preterminal at the foot of the node's spine."""
        return self.reading.heads(self.block).tolist()

    @cached_property
    def anchor(self) -> list[int]:
        """The token of the head word."""
        return self.block.token[self.reading.heads(self.block)].tolist()

    @cached_property
    def _links(self) -> tuple[list[int], list[int]]:
        block = self.block
        nodes = np.flatnonzero((block.parent >= 0) & ~block.is_word)
        nodes = nodes[np.argsort(block.parent[nodes], kind="stable")]
        starts = np.searchsorted(block.parent[nodes], np.arange(block.size + 1))
        return nodes.tolist(), starts.tolist()

    def children(self, node: int) -> list[int]:
        nodes, starts = self._links
        return nodes[starts[node] : starts[node + 1]]

    def daughters(self, node: int, *categories: str) -> list[int]:
        """Those of these categories that are not peripheries."""
        category, is_periphery = self.category, self.is_periphery
        return [c for c in self.children(node) if category[c] in categories and not is_periphery[c]]

    def phrases(self, *categories: str) -> list[int]:
        wanted = np.array([split_label(label)[0] in categories for label in self.block.labels])
        return np.flatnonzero(wanted[self.block.label] & (self.block.token < 0)).tolist()

    @cached_property
    def leaves(self) -> list[int]:
        """The preterminal of each token."""
        return self.block.leaves.tolist()

    @cached_property
    def words(self) -> list[str]:
        return self.block.tier("words")

    @cached_property
    def glosses(self) -> list[str]:
        return self.block.tier("glosses")

    @cached_property
    def inflections(self) -> list[Inflection]:
        """Of each token."""
        words, places = self.reading.inflected(self.block)
        distinct = [self.reading.inflections[word] for word in words]
        return list(map(distinct.__getitem__, places.tolist()))

    @cached_property
    def split_words(self) -> dict[int, range]:
        """For each token of a word that has several, the word's tokens."""
        return {token: word for word in self.block.split_words for token in word}

    @cached_property
    def hosts(self) -> list[int]:
        return self.reading.hosts(self.block).tolist()

    def affix_position(self, token: int) -> str:
        """`prefix` or `suffix` if the token is bound to a host, else ""."""
        host = self.hosts[token]
        return "" if token == host else "prefix" if token < host else "suffix"

    def side(self, node: int, other: int) -> str:
        return "before" if self.anchor[node] < self.anchor[other] else "after"
