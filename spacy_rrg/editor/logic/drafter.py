"""Drafts for an open corpus, and what the corpus shows of its language."""

import io
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from typing import NamedTuple

from spacy_rrg.editor.logic.jobs import Job
from spacy_rrg.editor.logic.store import Store
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.record import Record
from spacy_rrg.scheme import Scheme
from spacy_rrg.starter import can_be_drafted
from spacy_rrg.starter.profile import Profile
lazy from spacy_rrg.starter.drafting import Drafts

DRAFTING = "making drafts"
MOST_FOR_GUESSES = 5000  # sentences that are read only to show the profile
_TRANSLATIONS_AT_ONCE = 500


class Guesses(NamedTuple):
    profile: Profile
    sentences: int  # in which the evidence was counted


class Drafter:
    """Each translation is parsed once, so that later drafts come sooner."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._parses: dict[str, Record] = {}
        self._guesses: tuple[object, Guesses] | None = None
        self._mutex = threading.RLock()

    def drafts(self, job: Job, table: GlossTable, profile: Profile, scheme: Scheme) -> list[Record]:
        """Every sentence that can be drafted, with its draft, even if it has a person's tree."""
        job.progress(DRAFTING)
        records = self._usable()
        if not records:
            return []
        drafts = self._analyse(records, table, profile, lambda: job.progress(DRAFTING))
        trees = list(drafts.trees(scheme))
        job.progress(DRAFTING)  # it may have been stopped
        return [
            record.without_analysis().updated(
                tree=str(tree), status="automatic", confidence=round(confidence, 4)
            )
            for record, (tree, confidence) in zip(records, trees, strict=True)
        ]

    def known_guesses(self, table: GlossTable) -> Guesses | None:
        """Those of the last analysis, unless the sentences or the gloss table have changed."""
        known = self._guesses
        return known[1] if known and known[0] == self._state(table) else None

    def guesses(self, table: GlossTable, profile: Profile) -> Guesses:
        with self._mutex:
            if (known := self.known_guesses(table)) and known.profile.given == profile.given:
                return known
            records = self._usable()
            records = records[:: (len(records) - 1) // MOST_FOR_GUESSES + 1 or 1]
            found = self._analyse(records, table, profile).profile if records else Profile()
            return Guesses(found, len(records))

    def _usable(self) -> list[Record]:
        return list(filter(can_be_drafted, self._store.records.copy()))

    def _state(self, table: GlossTable) -> object:
        return self._store.loads, table.overrides

    def _analyse(
        self,
        records: list[Record],
        table: GlossTable,
        profile: Profile,
        go_on: Callable[[], None] = lambda: None,
    ) -> Drafts:
        with self._mutex:
            state = self._state(table)
            drafts = Drafts(records, table, profile, lambda texts: self._parsed(texts, go_on))
            self._guesses = state, Guesses(drafts.profile, len(records))
            return drafts

    def _parsed(self, texts: Sequence[str], go_on: Callable[[], None]) -> list[Record]:
        """No records, if there is no English parser."""
        from spacy_rrg.pipeline.english import parse_translations

        if new := [text for text in texts if text not in self._parses]:
            with redirect_stderr(_Announcer(self._store)):
                parse_translations([])  # which loads the parser, and says if it must be fetched
        for start in range(0, len(new), _TRANSLATIONS_AT_ONCE):
            go_on()
            part = new[start : start + _TRANSLATIONS_AT_ONCE]
            if not (parses := parse_translations(part)):
                return []
            self._parses.update(zip(part, parses, strict=True))
        return [self._parses[text] for text in texts]


class _Announcer(io.TextIOBase):
    """Shows on the page too what is written to the terminal."""

    def __init__(self, store: Store) -> None:
        self._store, self._terminal = store, sys.stderr

    def write(self, text: str) -> int:
        if text.strip():
            self._store.notices.append(text.strip().removeprefix("warning: "))
        return self._terminal.write(text)
