"""The scheme, the gloss table and the places of the recordings, in files beside the corpus."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from spacy_rrg.corpus.scheme_text import text_of
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.editor.logic.store import StaleError
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_path, atomic_text, read_text
from spacy_rrg.gloss.entries import COLUMNS, Entry, Row, read_rows, write_rows
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.model_files import gloss_rows
from spacy_rrg.record import Record
from spacy_rrg.scheme import SCHEMES, Scheme, best_scheme, load_scheme


def shipped_scheme_text(name: str) -> str:
    if name not in SCHEMES:
        raise RRGError(f"{name!r} is not one of the schemes {', '.join(SCHEMES)}.")
    return text_of(name)


class EditedFile:
    """A file that a person may also edit with another program."""

    path: Path

    def version(self) -> str:
        return hashlib.blake2s(self.path.read_bytes()).hexdigest() if self.path.exists() else ""

    def _expect(self, version: str | None) -> None:
        if version not in (None, self.version()):
            raise StaleError(
                f"{self.path.name} was changed elsewhere, so this version was not saved. "
                "Reload the page to see it."
            )


class SchemeFile(EditedFile):
    """The scheme that was named, or `CORPUS.scheme.toml`, or the shipped one that fits best."""

    def __init__(self, corpus: Path, records: Sequence[Record], named: str | None) -> None:
        own_file = named and named not in SCHEMES
        self.path = Path(named) if named and own_file else Sidecar.SCHEME.of(corpus)
        self._source: str | Path = named or self._fitting(records)
        self.refresh()

    def follow_file(self, records: Sequence[Record]) -> None:
        """A change to the whole corpus has written the file, or removed it."""
        self._source = self._fitting(records)
        self.refresh()

    def _fitting(self, records: Sequence[Record]) -> str | Path:
        if self.path.exists():
            return self.path
        labels: list[str] = []
        for record in islice(filter(lambda record: record.standing, records), 100):
            with suppress(RRGError):
                labels += [node.label for node in record.tree().nodes()]
        return best_scheme(labels).name

    def text(self) -> str:
        return text_of(self._source)

    def refresh(self) -> None:
        self.scheme: Scheme = load_scheme(self._source)

    def save(self, text: str, version: str | None = None) -> None:
        self._expect(version)
        with atomic_path(self.path) as draft:
            draft.write_bytes(text.encode("utf-8", "replace"))
            try:
                load_scheme(draft)
            except RRGError as error:
                raise RRGError(str(error).replace(str(draft), "The scheme was not saved")) from None
        self._source, self.scheme = self.path, load_scheme(self.path)


class GlossFile(EditedFile):
    """`CORPUS.glosses.tsv`, over the rows of a table that was named, or else the model's."""

    def __init__(self, corpus: Path, named: Path | None, model: Path | str | None = None) -> None:
        self.path = Sidecar.GLOSSES.of(corpus)
        # Once there is a file, it has them all, and a row that was deleted must not come back.
        self._inherited = gloss_rows(model) if model and not named else []
        self._named = named
        self.refresh()

    def refresh(self) -> None:
        paths = filter(None, [self._named, self.path if self.path.exists() else None])
        rows = {row["gloss"]: row for path in paths for row in read_rows(path)}
        self.table = GlossTable(
            list(rows.values()) if self.path.exists() or rows else self._inherited
        )

    def save(self, rows: Sequence[Row], version: str | None = None) -> None:
        self._expect(version)
        cells = [{name: row.get(name, "").strip() for name in COLUMNS} for row in rows]
        filled = [row for row in cells if any(row[name] for name in COLUMNS[1:])]
        for row in filled:
            try:
                Entry.from_row(row)
            except RRGError as error:
                raise RRGError(f"The table was not saved. {row['gloss']}: {error}") from None
        with atomic_path(self.path) as draft:
            write_rows(filled, draft)
            try:
                read_rows(draft)
            except RRGError as error:
                raise RRGError(str(error).replace(str(draft), "The table was not saved")) from None
        self.refresh()


class RecordingFolders:
    """`CORPUS.recordings.txt`: where the user has said that recordings are, a folder a line."""

    def __init__(self, corpus: Path) -> None:
        self.path = Sidecar.RECORDINGS.of(corpus)

    def folders(self) -> list[Path]:
        return [self._located(line) for line in self._lines() if line.strip()]

    def typed(self, text: str) -> Path:
        """The folder that a person means by its path, or by the path of a file in it."""
        place = self._located(text)
        if not (text.strip() and os.path.exists(place)):
            raise RRGError(f"There is no folder “{text.strip()}” on this computer.")
        return place.absolute() if place.is_dir() else place.absolute().parent

    def add(self, folder: Path) -> None:
        lines = dict.fromkeys([*self._lines(), str(folder)])
        with atomic_text(self.path) as file:
            file.writelines(f"{line}\n" for line in lines)

    def _lines(self) -> list[str]:
        return read_text(self.path).splitlines() if self.path.exists() else []

    def _located(self, text: str) -> Path:
        """Windows puts quotes round a path that is copied."""
        return self.path.parent / os.path.expanduser(text.strip().strip("\"'"))
