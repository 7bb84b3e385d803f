"""The example table of a CLDF dataset, read as its metadata describes it."""

import csv
import io
import json
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

lazy from csvw import TableGroup
lazy from csvw.dsv import UnicodeReaderWithLineNumber
lazy from csvw.dsv_dialects import Dialect

from spacy_rrg.errors import RRGError, place
from spacy_rrg.files import read_text
from spacy_rrg.formats.interlinear import table
from spacy_rrg.formats.interlinear.layout import LINE_ROLES, UNUSED, Meaning, meaning
from spacy_rrg.formats.options import NotACorpus, ReadOptions
from spacy_rrg.inputs.encodings import encoding_of
from spacy_rrg.inputs.limits import MAX_LINE, check_size
from spacy_rrg.inputs.sheets import Row
from spacy_rrg.languages import language_code
from spacy_rrg.record import Record

_ROLES = {
    "id": "id",
    "primaryText": "text",
    "analyzedWord": "morphs",
    "gloss": "glosses",
    "translatedText": "translation",
    "comment": "notes",
    "contributionReference": "title",
    "mediaReference": "media",
}
_LARGEST_METADATA = 1 << 22  # bytes
_DAMAGED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, AssertionError)


def _metadata_files(folder: Path, names: Sequence[str]) -> Iterator[tuple[Path, bytes]]:
    for path in (folder / name for name in sorted(names) if name.lower().endswith(".json")):
        if path.is_file() and path.stat().st_size < _LARGEST_METADATA:
            content = path.read_bytes()
            if b"cldf.clld.org" in content and b'"tables"' in content:
                yield path, content


def entry_point(folder: Path, names: Sequence[str]) -> Path | None:
    """The file by which a folder is read, if it is a CLDF dataset."""
    if found := list(_metadata_files(folder, names)):
        return max(found, key=lambda pair: b"#ExampleTable" in pair[1])[0]
    return folder / "examples.csv" if {"examples.csv", "languages.csv"} <= set(names) else None


def metadata_of(path: Path) -> Path | None:
    """The metadata beside a file that has it as its table of examples."""
    names = [one.name for one in path.parent.glob("*.json")]
    for metadata, content in _metadata_files(path.parent, names):
        with suppress(*_DAMAGED):
            for entry in json.loads(content)["tables"]:
                is_named = entry["url"] in (path.name, path.name.removesuffix(".zip"))
                if is_named and entry.get("dc:conformsTo", "").endswith("#ExampleTable"):
                    return metadata
    return None


def _term(column: Any) -> str:
    return str(column.propertyUrl.uri).rpartition("#")[2] if column.propertyUrl else ""


class _Dataset:
    def __init__(self, path: Path) -> None:
        self.path = path
        encoding_of(path, None, only_utf8=True)
        try:
            data = json.loads(read_text(path))
            for entry in (data, *data["tables"]):
                for key in ("dialect", "tableSchema"):  # csvw would fetch these from anywhere
                    if isinstance(entry.get(key), str):
                        entry[key] = json.loads(read_text(self.file(entry[key])))
            with warnings.catch_warnings(action="ignore"):
                self.group = TableGroup.from_file(path, data)
        except RRGError:
            raise
        except _DAMAGED as error:
            raise RRGError(
                f"{path}: this is not CLDF metadata that can be read: {error!r}"
            ) from None

    def file(self, name: str) -> Path:
        """A file of the dataset, which may be zipped."""
        for path in (self.path.parent / name, self.path.parent / f"{name}.zip"):
            if path.resolve().is_relative_to(self.path.parent.resolve()) and path.is_file():
                check_size(path, path.stat().st_size)
                return path
        raise RRGError(f"{self.path}: its file {name} is not in its folder")

    def component(self, name: str) -> Any:
        for one in self.group.tables:
            if str(one.common_props.get("dc:conformsTo")).endswith(f"#{name}"):
                return one
        return None

    def rows(self, one: Any) -> Iterator[Row]:
        """The rows of a table, under a header that has the names of its columns."""
        dialect = one.dialect or self.group.dialect or Dialect(commentPrefix=None)
        columns = [column for column in one.tableSchema.columns if not column.virtual]
        path, line = self.file(str(one.url)), 1
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        try:
            with ExitStack() as stack:
                if path.suffix == ".zip":
                    archive = stack.enter_context(zipfile.ZipFile(path))
                    member = min(
                        archive.infolist(), key=lambda m: Path(m.filename).name != path.stem
                    )
                    check_size(path, member.file_size)
                    data = archive.open(member)
                else:
                    if dialect.python_encoding.lower().startswith("utf-8"):
                        encoding_of(path, None, only_utf8=True)
                    data = path.open("rb")
                text = stack.enter_context(
                    io.TextIOWrapper(data, dialect.python_encoding, newline="")
                )
                rows = stack.enter_context(UnicodeReaderWithLineNumber(text, dialect=dialect))
                header = next(rows)[1] if dialect.header else [column.header for column in columns]
                names = [name.lstrip("\ufeff") for name in header]
                yield line, [next((c.header for c in columns if c.has_title(n)), n) for n in names]
                for line, cells in rows:
                    yield line, cells
        except StopIteration:
            return
        except (csv.Error, zipfile.BadZipFile, UnicodeError, LookupError) as error:
            raise RRGError(f"{place(path, line)}: the table cannot be read: {error}") from None

    def by_id(self, name: str) -> Iterator[tuple[str, dict[str, str]]]:
        """The rows of a further table, by the terms of its columns. It may be missing."""
        if one := self.component(name):
            terms = {column.header: _term(column) for column in one.tableSchema.columns}
            with suppress(RRGError):
                rows = self.rows(one)
                header = [terms.get(name, "") for name in next(rows, (0, []))[1]]
                for _, cells in rows:
                    values = dict(zip(header, cells, strict=False))
                    yield values.get("id", ""), values

    def languages(self) -> dict[str, str]:
        return {
            name: code
            for name, row in self.by_id("LanguageTable")
            for term in ("glottocode", "iso639P3code")
            if (code := language_code(row.get(term, "")))
        }

    def recordings(self) -> dict[str, str]:
        return {
            name: row.get("downloadUrl") or row.get("name", "")
            for name, row in self.by_id("MediaTable")
            if row.get("mediaType", "").startswith(("audio", "video"))
        }

    def examples(self, one: Any, meanings: dict[str, Meaning]) -> Iterator[Row]:
        """Lists of words come with tabs between them, and references as what they refer to."""
        rows = self.rows(one)
        line, header = next(rows, (1, []))
        columns = {column.header: column for column in one.tableSchema.columns}
        terms = [_term(columns[name]) if name in columns else "" for name in header]
        lists = [
            (index, separator, columns[name].inherit_null())
            for index, name in enumerate(header)
            if name in columns and (separator := columns[name].inherit("separator"))
            if (said := meanings.get(name) or meaning(name)) and said.role in (*LINE_ROLES, "graid")
        ]
        media = self.recordings() if "mediaReference" in terms else {}
        languages = self.languages() if "metaLanguageReference" in terms else {}
        named = {"metaLanguageReference": table.META_LANGUAGE, "languageReference": table.LANGUAGE}
        yield line, [named.get(term, name) for term, name in zip(terms, header, strict=True)]
        for line, cells in rows:
            cells += [""] * (len(header) - len(cells))
            for index, separator, null in lists:
                items = cells[index].split(separator)
                cells[index] = "\t".join(["" if item in null else item for item in items]) + "\t"
            if "mediaReference" in terms:
                index = terms.index("mediaReference")
                names = cells[index].split(columns[header[index]].inherit("separator"))
                cells[index] = next(filter(None, map(media.get, names)), "")
            if languages:
                index = terms.index("metaLanguageReference")
                cells[index] = languages.get(cells[index], cells[index])
            yield line, cells


def read(path: Path, options: ReadOptions) -> Iterator[Record]:
    metadata = path if path.suffix.lower() not in (".csv", ".tsv", ".zip") else metadata_of(path)
    if not metadata:
        encoding_of(path, None, only_utf8=True)
        return table.read(path, options)
    dataset = _Dataset(metadata)
    if not (examples := dataset.component("ExampleTable")):
        raise NotACorpus(f"{path}: this CLDF dataset has no table of examples")
    terms = {column.header: _term(column) for column in examples.tableSchema.columns}
    meanings = {
        name: Meaning(_ROLES[term], -1) if term in _ROLES else UNUSED
        for name, term in terms.items()
        if term in _ROLES or (term and not term.startswith("speaker"))
    }
    rows = dataset.examples(examples, meanings)
    return table.records(dataset.file(str(examples.url)), rows, options, meanings)
