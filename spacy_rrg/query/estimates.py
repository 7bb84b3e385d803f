"""Counts corrected for the parser's errors, by prediction-powered inference.

Angelopoulos et al. (2023), "Prediction-powered inference". A person's trees are counted as they
are. The count over the N automatic trees gets N times the parser's mean error on the n sentences
of the checked random sample, whose variance is N² s² (1/n + 1/N).
"""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

import numpy as np

from spacy_rrg.query.block import Numbers, standing
from spacy_rrg.query.held_out import parser_tree
from spacy_rrg.query.index import Hits, Index
from spacy_rrg.record import CHECKED, Record
from spacy_rrg.tree import Tree

FEWEST = 30  # checked sentences, before an interval is given
# A sample may miss a rare error, and s² is then too small. So it is taken to hold this many more
# errors of size 1. With none seen, the interval is then the "rule of three".
_UNSEEN_ERRORS = 3

_NOWHERE = np.zeros(0, np.int64)


class Estimate(NamedTuple):
    """A count in the trees as they are, and what it would be if all were checked."""

    matches: int
    estimate: float | None = None  # None, with the interval, until the sample is large enough
    low: float | None = None
    high: float | None = None
    to_check: int = 0  # the random sentences that are still needed

    @classmethod
    def exact(cls, matches: int) -> Estimate:
        return cls(matches, matches, matches, matches)

    def interval(self) -> str:
        """For a table: `860 (790–930)`, or "" if there is no estimate."""
        if self.estimate is None:
            return ""
        bounds = f" ({self.low:,.0f}–{self.high:,.0f})" * (self.low != self.high)
        return f"{self.estimate:,.0f}{bounds}"

    def describe(self) -> str:
        if self.estimate is None:
            return f"{self.matches:,} found, some in automatic trees. {check_first(self.to_check)}"
        if self.low == self.high:
            return f"{self.matches:,}, which rests on no automatic tree."
        return (
            f"{self.matches:,} found. Corrected for the parser's errors: {self.estimate:,.0f} "
            f"(95% interval {self.low:,.0f} to {self.high:,.0f})."
        )


def check_first(count: int) -> str:
    return (
        f"For a corrected count, first check {count} more of the random (held-out) "
        f"sentence{'s' * (count != 1)} in the editor's queue."
    )


def corrected(known: int, automatic: int, unchecked: int, errors: Numbers) -> Estimate:
    """From the counts in a person's and in the `unchecked` automatic trees, and for each sentence
    of the sample, its true count less the parser's.

    >>> corrected(10, 200, 1000, np.array([0] * 90 + [-1] * 10)).interval()
    '110 (37–183)'
    """
    size = len(errors)
    if not unchecked:
        return Estimate.exact(known)
    if size < FEWEST:
        return Estimate(known + automatic, to_check=FEWEST - size)
    variance = (size * float(errors.var()) + _UNSEEN_ERRORS) / (size - 1)
    student = 1.96 + 2.5 / size  # Student's t at 97.5%, to two decimals from `FEWEST` on
    margin = student * unchecked * math.sqrt(variance * (1 / size + 1 / unchecked))
    centre = automatic + unchecked * float(errors.mean())
    estimate = max(centre, 0.0)
    low, high = max(math.floor(centre - margin), 0), math.ceil(estimate + margin)
    return Estimate(known + automatic, round(known + estimate, 1), known + low, known + high)


class Sample[Key: Hashable]:
    """The checked random sentences of a corpus, with a person's trees and with the parser's.

    For counts `about_roles`, proposed roles are automatic, and the sample must have roles.
    """

    def __init__(self, index: Index, about_roles: bool = False) -> None:
        standings = [standing(record, about_roles) for record in index.records]
        self._is_automatic = np.array([each == "automatic" for each in standings], bool)
        self.unchecked = int(self._is_automatic.sum())
        pairs = [
            (record, parse)
            for record, each in zip(index.records, standings, strict=True)
            if each in CHECKED and record.get("held_out") and (parse := _parse(record))
        ]
        self.size = len(pairs)
        # They stand for the automatic trees, in a query about the status too.
        self._checked = index.beside(r.updated(status="automatic") for r, _ in pairs)
        self._parsed = index.beside(r.updated(status="automatic", tree=t) for r, t in pairs)

    def correct(
        self, found: Mapping[Key, Numbers], find: Callable[[Index], Mapping[Key, Numbers]]
    ) -> dict[Key, Estimate]:
        """`find` gives, for each key, the position of each match's sentence; `found` is what it
        gave for the corpus."""
        is_needed = self.unchecked and self.size >= FEWEST
        truth, parsed = (find(self._checked), find(self._parsed)) if is_needed else ({}, {})
        estimates = {}
        for key, positions in found.items():
            errors = np.bincount(truth.get(key, _NOWHERE), minlength=self.size)
            errors -= np.bincount(parsed.get(key, _NOWHERE), minlength=self.size)
            automatic = int(self._is_automatic[positions].sum())
            estimates[key] = corrected(
                len(positions) - automatic, automatic, self.unchecked, errors
            )
        return estimates


def _parse(record: Record) -> str | None:
    """The parser's tree, unless it is of another number of words."""
    if not (brackets := parser_tree(record)):
        return None
    tree = Tree.parse(brackets)
    leaves = tree.preterminals()
    if len(leaves) != len(record["words"]):
        return None
    for leaf, word in zip(leaves, record["words"], strict=True):
        leaf.word = word
    return str(tree)


def estimate_groups[Key: Hashable](
    index: Index, hits: Hits, group: Callable[[Hits], Mapping[Key, Numbers]], by_tree: bool = False
) -> dict[Key, Estimate]:
    """An estimate for each group of the hits. `by_tree` says that the trees decide the groups."""
    query, found = hits.query, group(hits)
    if query.is_of_own_trees or not (by_tree or index.needs_trees(query)):
        return {key: Estimate.exact(len(positions)) for key, positions in found.items()}
    sample: Sample[Key] = Sample(index, query.about_roles)
    return sample.correct(found, lambda part: group(part.search(query)))


def estimate(index: Index, hits: Hits) -> Estimate:
    """How many nodes would match if every automatic tree were checked."""
    return estimate_groups(index, hits, lambda found: {"": found.match_positions()})[""]
