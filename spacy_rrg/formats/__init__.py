"""Records to and from files.

A format is a module with `read(path, options)`, `write(records, path)` or both, and a row in
`registry.FORMATS`. A writer gets a temporary path; `write_corpus` makes the write atomic.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_path
from spacy_rrg.formats.ids import free_id
from spacy_rrg.formats.options import NotACorpus, ReadOptions
from spacy_rrg.formats.recognise import corpus_files, recognise
from spacy_rrg.formats.registry import FORMATS, WRITABLE, Format, format_named, output_format
from spacy_rrg.inputs.encodings import text_encoding
from spacy_rrg.inputs.limits import check_size
from spacy_rrg.record import Record
lazy from spacy_rrg.formats.plausibility import plausible_records

__all__ = [
    "FORMATS",
    "WRITABLE",
    "Corpus",
    "ReadOptions",
    "input_format",
    "output_format",
    "read_corpus",
    "records_of",
    "write_corpus",
]
Corpus = str | Path | Iterable[Mapping[str, Any]]  # a file, a folder, or records
_MOST_NAMED = 20  # of the ids that a file repeats, and of its records with no text


def input_format(path: Path, options: ReadOptions) -> Format:
    """The format in which a file is read."""
    return format_named(options.format) if options.format else recognise(path, options)


def read_corpus(path: Path | str, options: ReadOptions | None = None) -> Iterator[Record]:
    """The valid records of a file or folder, each with a place and an id of its own."""
    path, options = Path(path), options or ReadOptions()
    if not path.exists():
        raise RRGError(f"{path}: there is no such file or folder")
    if path.is_dir():
        return _read_folder(path, corpus_files(path, options), options)
    if not path.is_file():
        raise RRGError(f"{path}: this is not an ordinary file. Save its content in one.")
    return _read_file(path, options, {}, "")


def records_of(corpus: Corpus, options: ReadOptions | None = None) -> Iterator[Record]:
    """The valid records of a path, or of dictionaries. One with no id gets its number."""
    if isinstance(corpus, str | Path):
        return read_corpus(corpus, options)
    return (
        Record({"id": str(number), **one}).at(getattr(one, "place", "")).validate()
        for number, one in enumerate(corpus, 1)
    )


def write_corpus(records: Iterable[Record], path: Path | str, format: str | None = None) -> None:
    """Write in the format named, or in that of the extension. `records` may come from `path`."""
    module = output_format(path, format).module
    with atomic_path(Path(path)) as draft:
        module.write(records, draft)


def _read_folder(folder: Path, files: list[Path], options: ReadOptions) -> Iterator[Record]:
    ids: dict[str, int] = {}
    for path in files:
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            yield from _read_file(path, options, ids, f"{name}.")
        except NotACorpus as error:
            options.report(f"skipped {error}")
    if not ids:
        raise RRGError(f"{folder}: no sentences were found in this folder")


def _as_read(path: Path, format: Format, options: ReadOptions) -> Iterator[Record]:
    """What the format's reader makes of a file. A user who names the format is not doubted."""
    if format.encoding == "xml" and not path.stat().st_size:
        raise NotACorpus(f"{path}: the file is empty")
    settled = replace(options, format=format.name, encoding=None)
    with ExitStack() as stack:
        if format.encoding in ("any", "utf-8") or (format.encoding == "xml" and options.encoding):
            encoding = text_encoding(path, options.encoding, format.encoding == "utf-8")
            settled = replace(settled, encoding=stack.enter_context(encoding))
        if format.interlinear and not options.format:
            yield from plausible_records(path, format, settled)
        else:
            yield from format.module.read(path, settled)


def _read_file(
    path: Path, options: ReadOptions, ids: dict[str, int], prefix: str
) -> Iterator[Record]:
    check_size(path, path.stat().st_size)
    format = input_format(path, options)
    count = renamed = repeated = empty = 0
    own: set[str] = set()
    for number, record in enumerate(_as_read(path, format, options), 1):
        record.place = record.place or str(path)
        if format.interlinear and not record["words"]:
            if (empty := empty + 1) <= _MOST_NAMED:
                options.report(f"{record.describe()}: there is no text, so the record is left out")
            continue
        if not format.interlinear:  # which are valid by their making
            record.validate(tree=options.check_trees and not format.checks_trees)
        given = record.get("id")
        name = free_id(given if given and given not in ids else f"{prefix}{given or number}", ids)
        if given in own and (repeated := repeated + 1) <= _MOST_NAMED:
            options.report(
                f"{record.place} (sentence {name}): the id {given} is taken, so it is renamed"
            )
        elif given and given not in own:
            own.add(given)
            renamed += name != given
        if name != given or next(iter(record)) != "id":
            line = record.line if name == given else ""
            record = Record({"id": name, **record}, id=name).at(record.place)
            record.line = line
        if options.language:
            for key, tier in (("gloss_lang", "glosses"), ("translation_lang", "translation")):
                if any(record.get(tier) or ()):
                    record[key] = options.language
        if format.interlinear:
            if "media" in record:  # which may be named from the file's folder
                record["source"] = str(path)
            for problem in record.get("problems", ()):
                options.report(f"{record.describe()}: {problem}")
        count += 1
        yield record
    if empty > _MOST_NAMED:
        options.report(f"{path}: {empty - _MOST_NAMED:,} more records have no text")
    if repeated > _MOST_NAMED:
        options.report(f"{path}: {repeated - _MOST_NAMED:,} more ids were taken, and are renamed")
    if renamed:
        how = f"start with {prefix!r}" if prefix else "end in ~ and a number"
        options.report(f"{path}: ids that were taken now {how} ({renamed:,})")
    if format.interlinear and not count:
        raise NotACorpus(f"{path}: no sentences were found, reading it as {format.name}")
