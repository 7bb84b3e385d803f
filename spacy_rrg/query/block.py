"""The nodes of a few thousand sentences as arrays, built from the brackets without `Tree`s."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_rrg.errors import RRGError
from spacy_rrg.record import Record, is_punctuation
from spacy_rrg.tree import MAX_DEPTH

Numbers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

NO_LABEL = "_"
_OPENING = re.compile(r"\(\s*([^\s()]*\s*[0-9]{0,7})")  # a label, and the number of its leaf
_LEAF = re.compile(r"=([^\s()]*+)\s*\)")


def encode[Item: Hashable](items: Iterable[Item]) -> tuple[list[Item], Numbers]:
    """The distinct items, and the place of each item among them."""
    items = items if isinstance(items, list) else list(items)
    places = {item: i for i, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), np.int32, len(items))


def standing(record: Record, about_roles: bool = False) -> str | None:
    """The status of the tree or, for a count about roles, of its roles."""
    if about_roles and record.lacks_roles:
        return "automatic" if record.proposal else None
    return record.standing


def _brackets(record: Record) -> str:
    """With any proposed roles. A sentence without a tree gets a flat one, for its words."""
    if record.get("tree"):
        return ("proposed_roles" in record and record.proposal) or record["tree"]
    leaves = "".join(f"({NO_LABEL} {i}=)" for i in range(len(record["words"])))
    return f"({NO_LABEL}{leaves})" if leaves else ""


class Block:
    """Nodes are in preorder, and each word is a node under its preterminal, as in TGrep.

    A node's descendants run up to its `end`. Tokens are numbered through the whole block.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        self.records = records
        self.columns: dict[str, tuple[list[Any], Numbers]] = {}  # filled as queries need them
        self.results: dict[str, Any] = {}  # of analyses, kept for the next search
        trees = list(map(_brackets, records))
        self.filled = np.flatnonzero([bool(tree) for tree in trees])  # the record of each root
        self.lengths = np.array([len(records[i]["words"]) for i in self.filled.tolist()], np.int32)
        self.starts = np.cumsum(self.lengths, dtype=np.int32) - self.lengths
        text = "".join(trees)
        if not self._read(text):
            for record in records:
                record.validate()  # names the sentence and the cause
            raise RRGError("the trees cannot be indexed")
        self._check_words(text)
        self._link()

    def _read(self, text: str) -> bool:
        """Fill the arrays that the brackets spell out. False if they are not valid trees."""
        openings, codes = encode(_OPENING.findall(text))
        parts = [opening.split() for opening in openings]
        signs = np.frombuffer(text.encode("utf-8", "replace"), np.uint8)
        opens = signs[(signs | 1) == ord(")")] == ord("(")
        depths = np.cumsum(opens * 2 - 1, dtype=np.int32)
        if not all(parts) or 2 * len(codes) != len(opens) or depths.max(initial=0) > MAX_DEPTH:
            return False
        self.labels, labels = encode(part[0] for part in parts)
        leaf = np.array([int(part[1]) if part[1:] else -1 for part in parts], np.int32)[codes]
        childless = ~np.roll(opens, -1)[opens]
        if depths.min(initial=0) < 0 or not np.array_equal(childless, leaf >= 0):
            return False

        copies = 1 + childless
        self.size = int(copies.sum())
        self.is_word = np.zeros(self.size, bool)
        self.is_word[(np.cumsum(copies) - 1)[childless]] = True
        self.depth = np.repeat(depths[opens].astype(np.int16) - 1, copies) + self.is_word
        self.label = np.repeat(labels[codes], copies)
        self.roots = np.flatnonzero(self.depth == 0)
        self.sentence = np.cumsum(self.depth == 0, dtype=np.int32) - 1
        if len(self.roots) != len(self.filled):
            return False
        leaf = np.repeat(leaf, copies)
        self.token = np.where(leaf >= 0, leaf + self.starts[self.sentence], -1)
        in_range = bool((leaf < self.lengths[self.sentence]).all())
        return in_range and np.array_equal(
            np.sort(self.token[self.is_word]), np.arange(self.lengths.sum())
        )

    def _check_words(self, text: str) -> None:
        """Read the tree in full wherever a leaf is not spelt exactly as its word."""
        leaves = _LEAF.findall(text)
        words = np.array(self.tier("words"), object)[self.token[self.is_word]]
        sentences = self.sentence[self.is_word]
        if len(leaves) == len(words):
            sentences = sentences[words != np.array(leaves, object)]
        for place in self.filled[np.unique(sentences)]:
            if self.records[place].get("tree"):
                self.records[place].tree()

    def _link(self) -> None:
        """Find parents, then ends and first and last tokens, from the deepest nodes up."""
        order = np.argsort(self.depth, kind="stable")
        levels = np.split(order, np.cumsum(np.bincount(self.depth))[:-1])
        self.parent = np.full(self.size, -1, np.int32)
        self.end = np.arange(1, self.size + 1, dtype=np.int32)
        self.first, self.last = self.token.copy(), self.token.copy()
        for above, nodes in zip(levels[-2::-1], levels[:0:-1], strict=True):
            parents = self.parent[nodes] = above[np.searchsorted(above, nodes) - 1]
            groups = np.flatnonzero(np.diff(parents, prepend=-1))
            mothers = parents[groups]
            self.end[mothers] = np.maximum.reduceat(self.end[nodes], groups)
            self.first[mothers] = np.minimum.reduceat(self.first[nodes], groups)
            self.last[mothers] = np.maximum.reduceat(self.last[nodes], groups)

    @cached_property
    def arity(self) -> Numbers:
        return np.bincount(self.parent + 1, minlength=self.size + 1)[1:].astype(np.int32)

    @cached_property
    def token_count(self) -> Numbers:
        before = running_total(self.is_word)
        return before[self.end] - before[:-1]

    @cached_property
    def rank(self) -> Numbers:
        """The place of each node among its sisters, from 1, by their first tokens."""
        order = np.argsort(self.parent.astype(np.int64) << 32 | self.first, kind="stable")
        parents = self.parent[order]
        rank = np.empty(self.size, np.int32)
        rank[order] = np.arange(1, self.size + 1) - np.searchsorted(parents, parents)
        return rank

    @cached_property
    def forks_before(self) -> Numbers:
        return running_total(self.arity != 1)

    @cached_property
    def leaves(self) -> Numbers:
        """The preterminal of each token."""
        words = np.flatnonzero(self.is_word)
        return words[np.argsort(self.token[words])] - 1

    @cached_property
    def is_punctuation(self) -> Mask:
        """True of a punctuation mark and of its preterminal."""
        words, codes = self.column("words")
        return np.array(list(map(is_punctuation, words)), bool)[codes][self.token] & (
            self.token >= 0
        )

    @cached_property
    def word_starts(self) -> Numbers:
        """The first token of each word, which may be split into several."""
        if not any(record.get("joins") for record in self.records):
            return np.arange(self.lengths.sum())
        joins, codes = self.column("joins")
        is_first = np.array([not join for join in joins], bool)[codes]
        is_first[self.starts] = True
        return np.flatnonzero(is_first)

    @cached_property
    def word_of(self) -> Numbers:
        """The word of each token."""
        sizes = np.diff(self.word_starts, append=self.lengths.sum())
        return np.repeat(np.arange(len(sizes)), sizes)

    @property
    def split_words(self) -> list[range]:
        """The tokens of each word that has several."""
        stops = np.append(self.word_starts[1:], self.lengths.sum())
        is_split = stops - self.word_starts > 1
        return list(
            map(range, self.word_starts[is_split].tolist(), stops[is_split].tolist(), strict=True)
        )

    @property
    def sentences(self) -> list[Record]:
        """The record of each root."""
        return [self.records[i] for i in self.filled.tolist()]

    def tokens_of(self, node: int) -> list[int]:
        """In order, numbered within the sentence."""
        start = int(self.starts[self.sentence[node]])
        return sorted({t - start for t in self.token[node : self.end[node]].tolist() if t >= 0})

    def column(self, tier: str) -> tuple[list[str], Numbers]:
        """The distinct cells of a tier, and the place of each token's."""
        if tier not in self.columns:
            self.columns[tier] = encode(self.tier(tier))
        return self.columns[tier]

    def tier(self, name: str) -> list[str]:
        """One string for each token of the block."""
        lines = (record.get(name) or [""] * len(record["words"]) for record in self.records)
        cells = list(chain.from_iterable(lines))
        if len(cells) != self.lengths.sum():
            for record in self.records:
                record.validate()
        return cells


def running_total(values: Mask | Numbers) -> Numbers:
    """The sum of the values before each place, the place after the last included."""
    totals: Numbers = np.zeros(len(values) + 1, np.int32 if values.dtype == bool else np.int64)
    np.cumsum(values, out=totals[1:])
    return totals
