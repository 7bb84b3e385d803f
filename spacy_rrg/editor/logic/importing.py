"""From files in any format to a corpus that can be edited. The files are never changed."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from spacy_rrg.corpus.guard import corpus_lock
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.corpus.source import Source
from spacy_rrg.editor.logic.store import unused_path
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_text, read_text
from spacy_rrg.formats import ReadOptions, read_corpus, write_corpus
from spacy_rrg.record import Record

_COMPARED = 200  # sentences of a file, to see whether it was imported before


class EarlierImport(NamedTuple):
    name: str
    sentences: int
    trees: int  # of a person's
    notes: int


def read_source(source: Source) -> list[Record]:
    records = list(source.records())
    if not records:
        raise RRGError(f"{source.path}: no sentences were found")
    return records


def write_import(records: Sequence[Record], target: Path, warnings: Sequence[str] = ()) -> Path:
    """Write a new JSON Lines file: `target` or, if that is taken, one with a number."""
    target = unused_path(target)
    write_corpus(records, target)
    keep_warnings(target, warnings)
    return target


def keep_warnings(corpus: Path, warnings: Sequence[str]) -> None:
    """Keep what a reader noticed beside the corpus, in place of what was there."""
    if not warnings:
        return Sidecar.WARNINGS.of(corpus).unlink(missing_ok=True)
    with atomic_text(Sidecar.WARNINGS.of(corpus)) as file:
        file.writelines(f"{' '.join(line.splitlines())}\n" for line in dict.fromkeys(warnings))


def kept_warnings(corpus: Path) -> list[str]:
    path = Sidecar.WARNINGS.of(corpus)
    return read_text(path).splitlines() if path.exists() else []


@contextmanager
def logged_warnings() -> Iterator[list[str]]:
    """Gives a list that gathers what the writers log in this thread."""
    found: list[str] = []
    thread = threading.get_ident()

    class Gatherer(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                found.append(record.getMessage().removeprefix("warning: "))

    logger, handler = logging.getLogger("spacy_rrg"), Gatherer(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield found
    finally:
        logger.removeHandler(handler)


def set_aside(corpus: Path) -> Path:
    """Move a corpus, with the files that belong to it, to a folder of its own under `removed`."""
    suffixes = [sidecar.value for sidecar in Sidecar]
    suffixes += [f"{corpus.suffix}.history", f"{corpus.suffix}.previous"]
    with corpus_lock(corpus):
        folder = unused_path(corpus.parent / "removed" / corpus.name)
        folder.mkdir(parents=True)
        for path in filter(Path.exists, [corpus, *map(corpus.with_suffix, suffixes)]):
            path.rename(folder / path.name)
    return folder


def earlier_imports(records: Sequence[Record], corpora: Sequence[Path]) -> list[EarlierImport]:
    """The corpora that have most of the first of these sentences, with the work done on each."""
    texts = set(map(_text, records[:_COMPARED]))
    found = []
    for path in corpora:
        with suppress(RRGError, OSError):  # it is no corpus, so it holds no earlier work
            corpus = list(read_corpus(path, ReadOptions(check_trees=False).quiet()))
            if 2 * len(texts.intersection(map(_text, corpus))) >= len(texts):
                trees = sum(record.has_own_tree for record in corpus)
                notes = sum(bool(record.get("notes")) for record in corpus)
                found.append(EarlierImport(path.name, len(corpus), trees, notes))
    return sorted(found, key=lambda one: -one.trees - one.notes)


def _text(record: Record) -> str:
    """The same, however the words are split."""
    return "".join(filter(str.isalnum, "".join(record["words"])))


def editable_copy(source: Path, options: ReadOptions) -> Path:
    """`source` if it is JSON Lines; else its import beside it, which is made the first time."""
    if not source.exists():
        raise RRGError(f"{source}: there is no such file or folder")
    native = options.format in (None, "jsonl") and options.encoding in (None, "utf-8", "UTF-8")
    if native and source.suffix.lower() in (".jsonl", ".ndjson") and source.is_file():
        return source
    source = source if source.name not in ("", "..") else source.resolve()
    target = source.with_suffix(".jsonl")
    if target == source or (target.exists() and not _is_import(target, source, options)):
        target = source.with_name(f"{source.name}.jsonl")
    if not target.exists():
        warnings: list[str] = []
        records = read_source(Source(source, replace(options, report=warnings.append)))
        write_import(records, target, warnings)
        for warning in warnings:
            options.report(warning)
        options.report(f"{source} is imported as {target}, where your edits are saved")
    else:
        options.report(
            f"{source} was imported before, so {target} is opened. To bring in later changes, "
            "choose 'Update from a new export' under Corpus."
        )
    return target


def _is_import(target: Path, source: Path, options: ReadOptions) -> bool:
    """Whether the two start with some of the same sentences."""

    def start(path: Path, options: ReadOptions) -> set[str]:
        records = read_corpus(path, options.quiet())
        return {_text(record) for record in islice(records, _COMPARED)}

    return bool(start(source, options) & start(target, ReadOptions()))
