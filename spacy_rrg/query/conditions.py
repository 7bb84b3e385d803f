"""What both query languages are read into: conditions on numbered nodes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from spacy_rrg.query.patterns import Pattern

FAR = 1 << 30


@dataclass(frozen=True)
class Has:
    """One value of a node's attribute is this text, fits this pattern, or lies in this range."""

    node: int
    attribute: str
    value: str | Pattern | range = ""
    by_head: bool = False  # a phrase may answer for its head word, and a host for its whole word

    @property
    def nodes(self) -> frozenset[int]:
        return frozenset([self.node])


@dataclass(frozen=True)
class Link:
    """`a` stands in a relation to `b`, at a distance from `low` to `high`; see `relations`."""

    a: int
    relation: str
    b: int
    low: int = 1
    high: int = FAR

    @property
    def nodes(self) -> frozenset[int]:
        return frozenset([self.a, self.b])


@dataclass(frozen=True)
class Not:
    part: Condition

    @property
    def nodes(self) -> frozenset[int]:
        return self.part.nodes


@dataclass(frozen=True)
class Either:
    parts: tuple[Condition, ...]

    @cached_property
    def nodes(self) -> frozenset[int]:
        return frozenset().union(*(part.nodes for part in self.parts))


@dataclass(frozen=True)
class All:
    """The sentence has nodes `new` for which all the parts hold."""

    parts: tuple[Condition, ...] = ()
    new: frozenset[int] = frozenset()

    @cached_property
    def nodes(self) -> frozenset[int]:
        return frozenset().union(*(part.nodes for part in self.parts)) - self.new


Condition = Has | Link | Not | Either | All


def conjoin(*conditions: Condition, new: frozenset[int] = frozenset()) -> All:
    """One flat conjunction, in which each part can refer to the new nodes of the others."""
    parts: list[Condition] = []
    for condition in conditions:
        if isinstance(condition, All):
            parts += condition.parts
            new |= condition.new
        else:
            parts.append(condition)
    return All(tuple(parts), new)


def tests(condition: Condition, negated: bool = True) -> Iterator[Has | Link]:
    """The simple conditions within one; those under a negation only if `negated`."""
    if isinstance(condition, Has | Link):
        yield condition
    elif not isinstance(condition, Not):
        for part in condition.parts:
            yield from tests(part, negated)
    elif negated:
        yield from tests(condition.part)


def changed(condition: Condition, change: Callable[[Has], Has]) -> Condition:
    if isinstance(condition, Has):
        return change(condition)
    if isinstance(condition, Not):
        return Not(changed(condition.part, change))
    if isinstance(condition, Link):
        return condition
    return replace(condition, parts=tuple(changed(part, change) for part in condition.parts))


@dataclass(frozen=True)
class Query:
    """Finds each node that can be node 0 of the condition."""

    condition: All
    meaning: str = ""  # in words, if it was not written as conditions
    span: int = 0  # the words that a match of a plain search covers
    about_roles: bool = False  # then proposed roles make a person's tree an automatic one
    status: str = ""

    def with_status(self, status: str) -> Query:
        """The same, in the sentences of one status only."""
        condition = conjoin(Has(0, "status", status), self.condition)
        return replace(self, condition=condition, status=status)

    @property
    def is_of_own_trees(self) -> bool:
        return self.status not in ("", "automatic")
