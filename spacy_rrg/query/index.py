"""A corpus held ready for searching."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from spacy_rrg.errors import RRGError
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.query.analysis import Meanings
from spacy_rrg.query.block import Block, Numbers
from spacy_rrg.query.conditions import Condition, Has, Query, tests
from spacy_rrg.query.matcher import Matcher
from spacy_rrg.query.named import named_query
from spacy_rrg.query.plain import covered, plain_query
from spacy_rrg.query.scanner import SENTENCE_ATTRIBUTES
from spacy_rrg.query.syntax import parse_query
from spacy_rrg.query.values import Values, is_about_text
from spacy_rrg.query.wording import in_words
from spacy_rrg.record import Record
from spacy_rrg.scheme import Scheme, best_scheme

BLOCK_SIZE = 2000


class Match(NamedTuple):
    """A node that fits the first node of a query. The label of a word is that of its mother."""

    label: str
    tokens: tuple[int, ...]


class Hit(NamedTuple):
    """A sentence, its place in the corpus, and its matches from left to right."""

    position: int
    record: Record
    matches: list[Match]

    @property
    def tokens(self) -> set[int]:
        return {token for match in self.matches for token in match.tokens}


class Hits:
    """The sentences that a search found, in corpus order. Each `Hit` is made when it is needed."""

    def __init__(self, query: Query, found: Iterable[tuple[int, Block, Numbers]]) -> None:
        self.query = query
        self.found = list(found)  # each block, with its first position and its matching nodes
        self.match_count = sum(len(nodes) for _, _, nodes in self.found)
        self.positions: list[int] = [
            position
            for start, block, nodes in self.found
            for position in (start + block.filled[np.unique(block.sentence[nodes])]).tolist()
        ]

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[Hit]:
        return self.page(0, len(self))

    @property
    def meaning(self) -> str:
        """The query, said back in words."""
        return in_words(self.query)

    def match_positions(self) -> Numbers:
        """The position of each match's sentence."""
        parts = [start + block.filled[block.sentence[nodes]] for start, block, nodes in self.found]
        return np.concatenate([np.zeros(0, np.int64), *parts])

    def page(self, start: int, size: int) -> Iterator[Hit]:
        """Up to `size` hits, after the first `start`."""
        runs = (
            (offset, block, nodes, run)
            for offset, block, nodes in self.found
            for run in _runs(block.sentence[nodes])
        )
        for offset, block, nodes, run in islice(runs, start, start + size):
            yield _hit(offset, block, nodes[run], self.query.span)


def _runs(sentences: Numbers) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(sentences, prepend=-1)).tolist()
    return map(slice, starts, [*starts[1:], len(sentences)], strict=False)


def _hit(offset: int, block: Block, nodes: Numbers, span: int) -> Hit:
    place = int(block.filled[block.sentence[nodes[0]]])
    record, matches = block.records[place], []
    for node in nodes.tolist():
        tokens = block.tokens_of(node)
        tokens = covered(record, tokens[0], span) if span else tokens
        matches.append(Match(block.labels[block.label[node]], tuple(tokens)))
    matches.sort(key=lambda match: match.tokens[0])
    return Hit(offset + place, record, matches)


class Index:
    """Records held for searching. Changing one costs nothing until the next search.

    A search raises an error that names the sentence if a tree is ill-formed.

    >>> record = Record(words=["nye", "vyan"], tree="(CORE (PRO 0=nye) (V 1=vyan))")
    >>> [hit.matches for hit in Index([record]).search("V , PRO")]
    [[Match(label='V', tokens=(1,))]]
    """

    def __init__(
        self,
        records: Iterable[Record] = (),
        glosses: GlossTable | None = None,
        scheme: Scheme | None = None,
    ) -> None:
        self.records = list(records)
        self.glosses = glosses or GlossTable.load()
        self.reading = Meanings(
            lambda: self.glosses.fitted(self.records), lambda: scheme or best_scheme(self._labels())
        )
        self._blocks: dict[int, Block] = {}

    def __len__(self) -> int:
        return len(self.records)

    def update(self, position: int, record: Record) -> None:
        """Replace a record, or add one at position `len(index)`."""
        self.records[position : position + 1] = [record]
        self._blocks.pop(position - position % BLOCK_SIZE, None)

    def beside(self, records: Iterable[Record]) -> Index:
        """An index of other records, whose labels and glosses are read as this one's."""
        other = Index(records, self.glosses)
        other.reading = self.reading
        return other

    def prepare(self) -> None:
        """Do now what the first search would have to do."""
        self.blocks()

    def blocks(self) -> list[tuple[int, Block]]:
        """Each with the position of its first record."""
        blocks = ((start, self._block(start)) for start in range(0, len(self), BLOCK_SIZE))
        return [(start, block) for start, block in blocks if block.size]

    def search(self, query: str | Query) -> Hits:
        """Text is read as the name of a search, as a query or, if that finds nothing, as words."""
        if not isinstance(query, str):
            values = Values(self.reading, query.about_roles)
            found = (
                (i, block, Matcher(block, values).matches(query)) for i, block in self.blocks()
            )
            return Hits(query, found)
        if named := named_query(query, self.reading):
            return self.search(named)
        plain = plain_query(query)
        try:
            parsed = parse_query(query)
        except RRGError:
            if plain and ((hits := self.search(plain)) or query.split()[0] not in self._labels()):
                return hits
            raise
        hits = self.search(parsed)
        return hits or (plain and self.search(plain)) or hits

    def needs_trees(self, query: Query) -> bool:
        """Whether other trees over the same words might give other matches."""
        parts, labels = query.condition.parts, self._labels()

        def is_of_word(test: Condition) -> bool:
            if isinstance(test, Has) and test.attribute == "name":
                return (
                    isinstance(test.value, str)
                    and test.value.islower()
                    and test.value not in labels
                )
            return isinstance(test, Has) and is_about_text(test.attribute)

        words = {node for part in parts if is_of_word(part) for node in part.nodes}
        return 0 not in words or not all(
            test.nodes <= words
            and (
                is_of_word(test) or test.attribute in ("node", *SENTENCE_ATTRIBUTES)
                if isinstance(test, Has)
                else test.relation in ("precedes", "starts_before")
            )
            for test in tests(query.condition)
        )

    def _labels(self) -> set[str]:
        return {label for _, block in self.blocks() for label in block.labels}

    def _block(self, start: int) -> Block:
        block = self._blocks.get(start)
        if block is None:
            block = self._blocks[start] = Block(self.records[start : start + BLOCK_SIZE])
        return block
