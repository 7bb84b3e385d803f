"""The gloss table: from a gloss such as `3pl=real` to features, a lemma and a hint."""

import csv
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from spacy_rrg.gloss.analysis import GlossAnalysis, combine
from spacy_rrg.gloss.entries import Entry, Row, read_hints, read_rows
from spacy_rrg.gloss.features import PAPER_FEATURES
from spacy_rrg.gloss.fitting import choose
from spacy_rrg.gloss.morphemes import Morpheme, Participant, morphemes_of
from spacy_rrg.gloss.operators import Hint, among, named_by
from spacy_rrg.gloss.pieces import Piece, Skeletons, cut
from spacy_rrg.memo import Memo
from spacy_rrg.record import normalise
from spacy_rrg.resources import DATA

__all__ = [
    "PAPER_FEATURES",
    "GlossAnalysis",
    "GlossTable",
    "Hint",
    "Morpheme",
    "Participant",
]


def _standard_entry(row: Row) -> Entry:
    """The standard hints are RRGparbank's few labels, so the operators come from elsewhere."""
    entry = Entry.from_row(row)
    if row["operators"]:
        return replace(entry, operators=among(read_hints(row["operators"])))
    return replace(entry, operators=named_by(entry.features)) if entry.features else entry


@cache
def standard_entries() -> dict[str, Entry]:
    with (DATA / "glosses.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", restval=""))
    return {
        normalise(spelling): replace(entry, name=normalise(spelling))
        for row, entry in zip(rows, map(_standard_entry, rows), strict=True)
        for spelling in row["gloss"].split()
    }


def _override(spelling: str, row: Row, old: Entry | None) -> Entry:
    """A user's entry. New features replace the old meaning; a hint alone adds to it."""
    new = Entry.from_row(row)
    marked = spelling.startswith("$") or spelling != spelling.lower()
    if new.kind:
        kind = new.kind
    elif old and old.kind in ("grammar", "bound"):
        kind = old.kind
    elif spelling == "I" and new.value("NounClass"):
        kind = "bound"
    elif marked:
        kind = "either"
    else:
        kind = "grammar" if new.features else old.kind if old else "word"
    replaces = new.features or row.get("features", "").strip().lower() == "none"
    if old and old.known and not replaces and (kind != "word" or old.kind == "word"):
        hinted = new if row.get("hint") else old
        english = new.english or old.english
        as_word = None if marked or new.kind else replace(new, kind="word")
        return Entry(old.features, english, hinted.hint, kind, hinted.operators, as_word=as_word)
    unsaid = normalise(spelling.strip("$")) if kind != "word" else ""
    return replace(new, kind=kind, english=new.english or unsaid)


def _choice(row: Row, old: Entry | None) -> Entry:
    """An entry that was chosen for a corpus. A row with only a kind keeps the standard meaning."""
    new = Entry.from_row(row)
    if new.features or new.english or new.hint:
        return replace(new, usual=old)
    return replace(old, kind=new.kind) if old else replace(new, known=False)


class GlossTable:
    """The standard abbreviations, the meanings `chosen` for a corpus, and the user's rows on top.

    >>> table = GlossTable()
    >>> table.analyse("2s").features
    {'Number': 'Sing', 'Person': '2', 'PronType': 'Prs'}
    >>> table.english("house-1SG.POSS")
    'house my'
    """

    def __init__(
        self, overrides: Sequence[Row] | None = None, chosen: Sequence[Row] | None = None
    ) -> None:
        self.overrides: list[Row] = [dict(row) for row in overrides or ()]
        self.chosen: list[Row] = [dict(row) for row in chosen or ()]
        self._entries = dict(standard_entries())
        for row in self.chosen:
            name = normalise(row["gloss"])
            self._entries[name] = replace(_choice(row, self._entries.get(name)), name=name)
        self._own: set[str] = set()
        for row in self.overrides:
            for spelling in row["gloss"].split():
                name = normalise(spelling.strip("$"))
                entry = _override(spelling, row, self._entries.get(name))
                # Where `1` is a noun class, `1SG` is still a person.
                is_class = name.isdigit() and entry.value("NounClass")
                usual = standard_entries().get(name) if is_class else None
                self._entries[name] = replace(entry, name=name, usual=usual)
                self._own.add(name)
        for name in self._own & {"a", "b", "e"}:  # the user's `E` holds in `E3S` too
            if f"{name}#" not in self._own and self._entries[name].features:
                self._entries[f"{name}#"] = self._entries[name]
        self._pieces = Memo(self._cut)
        self._analyses = Memo(self._analyse)
        self._morphemes = Memo(self._split)

    @classmethod
    def load(
        cls,
        overrides: Path | None = None,
        encoding: str | None = None,
        report: Callable[[str], None] = warnings.warn,
    ) -> GlossTable:
        """`report` is told of the file's columns and sheets that are not read."""
        return cls(read_rows(Path(overrides), encoding, report) if overrides else None)

    def analyse(self, gloss: str, morph: str = "") -> GlossAnalysis:
        """Analyse a word's gloss. `morph`, its segmented form, tells which hyphens split it."""
        return self._analyses[gloss, morph if "-" in morph else ""]

    def _analyse(self, key: tuple[str, str]) -> GlossAnalysis:
        return combine(self._pieces[key[0]], key[1])

    def pieces(self, gloss: str) -> Sequence[Piece]:
        """The words and abbreviations of a gloss, in order and as they are written."""
        return self._pieces[gloss]

    def _cut(self, gloss: str) -> list[Piece]:
        return cut(gloss, self._entries)

    def skeleton(self, gloss: str) -> str:
        """A gloss with the same grammar and a stand-in for its plain words, so that few differ.

        >>> GlossTable().skeleton("3SG-go.fishing-PST")
        '3SG-lexeme.lexeme-PST'
        """
        return self._skeletons[gloss]

    @cached_property
    def _skeletons(self) -> Skeletons:
        return Skeletons(self._entries)

    def is_own(self, name: str) -> bool:
        """Whether the user has a row of this name."""
        return normalise(name) in self._own

    def morphemes(self, gloss: str, morph: str = "", word_class: str = "") -> tuple[Morpheme, ...]:
        """What a glossed word holds, in the order of the gloss.

        `word_class` is V, N or A, if the caller knows it. It settles whether a bare `PL` or `OBJ`
        is agreement; otherwise the word's other affixes do.

        >>> [(m.form, m.position) for m in GlossTable().morphemes("3SG-go-PST", "a-end-a")]
        [('a', 'prefix'), ('end', 'stem'), ('a', 'suffix')]
        """
        return self._morphemes[gloss, morph, word_class]

    def _split(self, key: tuple[str, str, str]) -> tuple[Morpheme, ...]:
        return morphemes_of(*key, self._entries)

    def fitted(self, records: Iterable[Mapping[str, Any]]) -> GlossTable:
        """A table with the same user's rows, and the meanings that these records show."""
        return GlossTable(self.overrides, choose(records, standard_entries()))

    def english(self, gloss: str) -> str:
        """The gloss in plain words, for an encoder that has never seen an abbreviation."""
        return self.analyse(gloss).english

    def unknown_counts(self, records: Iterable[Mapping[str, Any]]) -> Counter[str]:
        """How often each abbreviation that is not in the table occurs, as it is written."""
        glosses = (gloss for record in records for gloss in record.get("glosses") or ())
        return Counter(name for gloss in glosses for name in self.analyse(gloss).unknown)
