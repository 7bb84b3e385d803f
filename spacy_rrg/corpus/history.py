"""The earlier states of a corpus, each in a numbered folder under `CORPUS.history`.

A state holds the corpus and what gives its labels their meaning: the scheme and the log of
relabellings. Once a change is made, the state before it is never written or removed.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from spacy_rrg.corpus.change import Change
from spacy_rrg.corpus.relabelling_log import in_force, read_log, rewound, write_log
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_folder, atomic_text, previous_folder, read_text
from spacy_rrg.formats import ReadOptions, read_corpus, write_corpus
from spacy_rrg.record import Record

Save = Callable[[list[Record]], None]
_CORPUS = Path("corpus.jsonl")


class State(NamedTuple):
    """The corpus as it was just before `action`."""

    number: int
    time: str  # in ISO 8601, with the time zone
    action: str
    sentences: int
    trees: int  # a person's
    notes: int
    details: list[str]  # what the action then did, sentence by sentence

    def describe(self) -> str:
        return (
            f"{self.time[:16].replace('T', ' ')}, before {self.action}. Sentences: "
            f"{self.sentences:,}. A person's trees: {self.trees:,}. Notes: {self.notes:,}."
        )


class History:
    """Hold `corpus_lock` while changing the corpus. `scheme` is its scheme file, if named."""

    def __init__(self, corpus: Path, scheme: Path | None = None) -> None:
        self._corpus, self._scheme = corpus, scheme or Sidecar.SCHEME.of(corpus)
        self.folder = Path(f"{corpus.resolve()}.history")
        self._files = {
            _CORPUS: corpus,
            Sidecar.SCHEME.of(_CORPUS): self._scheme,
            Sidecar.RELABELLINGS.of(_CORPUS): Sidecar.RELABELLINGS.of(corpus),
        }

    def states(self) -> list[State]:
        """The oldest comes first."""
        return [self.state(number) for number in self._numbers()]

    def state(self, number: int) -> State:
        path = self.path(number).with_name("state.json")
        try:
            return State(number, **json.loads(read_text(path)))
        except OSError, ValueError, TypeError:  # the corpus beside it may still be whole
            return _state_of(self.path(number), number, "a change that is not recorded")

    def path(self, number: int) -> Path:
        """The corpus of a state, which any command can read."""
        if not (path := self.folder / str(number) / _CORPUS).is_file():
            raise RRGError(f"{self._corpus}: its history has no state {number}")
        return path

    @contextmanager
    def keeping(self, action: str, details: Iterable[str] = ()) -> Iterator[None]:
        """Keep the present state, unless the block leaves everything as it is."""
        if not self._corpus.is_file():
            yield
            return
        folder = None
        try:
            if not self.folder.exists() and (previous := previous_folder(self._corpus)).is_file():
                self._keep({_CORPUS: previous}, "an earlier update or merge")  # from release 0.1.0
            folder = self._keep(self._files, action, details)
            yield
        finally:
            if folder and all(
                _content(folder / name) == _content(path) for name, path in self._files.items()
            ):
                shutil.rmtree(folder)
            with suppress(OSError):
                self.folder.rmdir()  # if it is empty

    def apply(self, change: Change, save: Save | None = None) -> None:
        """Make a change. `save` writes the records, where the corpus is open in the editor."""
        before = self._numbers()
        with self.keeping(change.action, change.details()):
            if save:
                save(change.records)
            else:
                write_corpus(change.records, self._corpus, "jsonl")
            if change.relabellings is not None:
                write_log(self._corpus, change.relabellings)
            if change.scheme:
                with atomic_text(self._scheme) as file:
                    file.write(change.scheme)
            elif change.scheme == "" and self._scheme == Sidecar.SCHEME.of(self._corpus):
                self._scheme.unlink(missing_ok=True)
        change.state_before = max(set(self._numbers()).difference(before), default=None)

    def restore(self, number: int, save: Save | None = None) -> int | None:
        """Bring a state back. Returns the number under which the present one is kept.

        The scheme comes back too only if the labels have been renamed since.
        """
        kept = self.path(number)
        change = Change(f"restoring state {number}", list(read_corpus(kept, ReadOptions().quiet())))
        log = read_log(self._corpus)
        if (new_log := rewound(log, in_force(read_log(kept)))) != log:
            change.relabellings = new_log
            scheme = Sidecar.SCHEME.found(kept)
            change.scheme = read_text(scheme) if scheme else ""
        self.apply(change, save)
        return change.state_before

    def _numbers(self) -> list[int]:
        names = (path.parent.name for path in self.folder.glob(f"*/{_CORPUS}"))
        return sorted(map(int, filter(str.isdecimal, names)))

    def _keep(self, files: dict[Path, Path], action: str, details: Iterable[str] = ()) -> Path:
        number = max(self._numbers(), default=0) + 1
        while (folder := self.folder / str(number)).exists():
            number += 1
        try:
            with atomic_folder(folder) as draft:
                for name, path in files.items():
                    if path.exists():
                        shutil.copy(path, draft / name)
                state = _state_of(draft / _CORPUS, number, action, details)._asdict()
                del state["number"]
                (draft / "state.json").write_text(json.dumps(state), "utf-8")
        except OSError as error:
            error.filename = str(self._corpus)
            raise
        return folder


def _state_of(path: Path, number: int, action: str, details: Iterable[str] = ()) -> State:
    sentences = trees = notes = 0
    with suppress(RRGError):  # a damaged corpus is kept too
        for record in read_corpus(path, ReadOptions(check_trees=False).quiet()):
            sentences += 1
            trees += record.has_own_tree
            notes += bool(record.get("notes"))
    time = datetime.fromtimestamp(path.stat().st_mtime).astimezone().isoformat(timespec="seconds")
    return State(number, time, action, sentences, trees, notes, list(details))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None
