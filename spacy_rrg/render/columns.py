"""The columns of a figure: one for each token or morpheme, and spare ones for labels."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from spacy_rrg.gloss.table import GlossTable, Morpheme
from spacy_rrg.record import is_punctuation
from spacy_rrg.render.inflection import Inflection, Inflections
from spacy_rrg.render.projections import Vertex
from spacy_rrg.render.tiers import (
    Sentence,
    host_of,
    printable,
    surface_words,
    token_tiers,
    word_ranges,
)
from spacy_rrg.tree import Tree

_TIERS = ("glosses", "morphs")
_APART = 1 << 16  # the keys of the columns with text; those between them are spare


class Column(NamedTuple):
    token: int | None = None  # None in a spare column
    word: str = ""  # it may reach over the other columns of its word
    morph: str = ""
    gloss: str = ""
    is_bound: bool = True  # to the column before


class Columns:
    """With `inflections`, a word whose affixes are drawn has a column for each morpheme."""

    def __init__(
        self,
        tree: Tree,
        record: Sentence | None,
        glosses: GlossTable,
        inflections: Inflections | None = None,
    ) -> None:
        leaves = tree.preterminals()
        if record is None:
            forms = {leaf.index: leaf.word for leaf in leaves}
            record = {"words": [forms.get(i, "") for i in range(max(forms) + 1)]}
        tokens = _token_columns(record, glosses)
        self.inflections: dict[Tree, Inflection] = {}
        self._keys: dict[Tree, list[int]] = {}
        self._stems: dict[Tree, int] = {}
        self._columns: dict[int, Column] = {}
        for leaf in leaves:
            parts, stem = [tokens[leaf.index]], 0
            if inflections is not None:
                gloss, morph = ((record.get(t) or [""] * len(tokens))[leaf.index] for t in _TIERS)
                found = self.inflections[leaf] = inflections[leaf.label, gloss, morph or leaf.word]
                if (found.operators or found.markers or found.linkers) and _lines_up(
                    found.morphemes
                ):
                    parts, stem = _morpheme_columns(parts[0], found.morphemes)
            keys = [_APART * (len(self._columns) + i) for i in range(len(parts))]
            self._columns |= zip(keys, parts, strict=True)
            self._keys[leaf], self._stems[leaf] = keys, keys[stem]
        self.title = " ".join(column.word for column in self._columns.values() if column.word)

    def stem(self, leaf: Tree) -> int:
        return self._stems[leaf]

    def morpheme(self, leaf: Tree, number: int) -> int:
        keys = self._keys[leaf]
        return keys[number] if len(keys) > 1 else keys[0]

    def free(self, key: int, taken: Container[int], away_from: int) -> int:
        """This column or, if it is taken, a spare one beside it."""
        step = -1 if key < away_from else 1
        while key in taken:
            key += step
        return key

    def beside(self, key: int, taken: Container[int]) -> int:
        """A neighbouring column that is not taken, for a label with no line to a word."""
        text = key - key % _APART
        near = (other for other in (text - _APART, text + _APART) if other in self._columns)
        return next((k for k in near if k not in taken), self.free(key, taken, key + 1))

    def numbered(self, vertices: Iterable[Vertex]) -> list[Column]:
        """The columns that are in use. The vertices get their numbers in place of their keys."""
        vertices = list(vertices)
        keys = sorted({*self._columns, *(vertex.column for vertex in vertices)})
        numbers = {key: i for i, key in enumerate(keys)}
        for vertex in vertices:
            vertex.column = numbers[vertex.column]
            vertex.origin = None if vertex.origin is None else numbers[vertex.origin]
        return [self._columns.get(key, Column()) for key in keys]


def _token_columns(record: Sentence, glosses: GlossTable) -> list[Column]:
    tiers, size = token_tiers(record, glosses), len(record["words"])
    words, morphs = tiers["words"], tiers.get("morphs", [""] * size)
    if surface := surface_words(record):
        morphs = [m or w * (not is_punctuation(w)) for m, w in zip(morphs, words, strict=True)]
        words = [""] * size
        for word, form in zip(word_ranges(record), surface, strict=True):
            words[host_of(record, word, glosses)] = form
    bound = map(bool, record.get("joins") or [""] * size)
    cells = tiers.get("glosses", [""] * size)
    return list(map(Column, range(size), words, morphs, cells, bound, strict=False))


def _lines_up(morphemes: tuple[Morpheme, ...]) -> bool:
    """An infix has no column of its own, so its word stays whole."""
    return len(morphemes) > 1 and all(m.form and m.position != "infix" for m in morphemes)


def _morpheme_columns(whole: Column, morphemes: tuple[Morpheme, ...]) -> tuple[list[Column], int]:
    """The columns, and which of them is the stem's."""
    positions = [morpheme.position for morpheme in morphemes]
    stem = positions.index("stem") if "stem" in positions else 0
    parts = []
    for i, morpheme in enumerate(morphemes):
        form, gloss = (
            printable(
                text + morpheme.sign if morpheme.position == "prefix" else morpheme.sign + text
            )
            for text in (morpheme.form, morpheme.gloss)
        )
        word = (whole.word if i == stem else "") if whole.morph else form
        parts.append(
            Column(whole.token, word, form * bool(whole.morph), gloss, i > 0 or whole.is_bound)
        )
    return parts, stem
