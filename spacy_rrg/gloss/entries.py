"""The rows of a gloss table, and the files that hold them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

lazy from openpyxl import Workbook

from spacy_rrg.errors import RRGError, place
from spacy_rrg.files import atomic_path, atomic_text
from spacy_rrg.gloss.features import SPELLING
from spacy_rrg.gloss.operators import OPERATORS, Hint, among, named_by
from spacy_rrg.inputs import sheets
from spacy_rrg.inputs.limits import check_size

COLUMNS = ("gloss", "features", "english", "hint", "kind")
_FOR_THE_READER = ("count", "read as", "why", "example", "other meanings")  # `check` writes them
KINDS = ("grammar", "word", "either", "capitals", "bound")
NONE = "none"  # in a cell, it takes away what the standard table says
CLASSES = ("N", "V", "A", "ADV", "P", "PRO", "AUX", "QNT", "POS", "CLM", "CDP", "UH", "PRT", "OP")
ROLES = (*CLASSES, *OPERATORS)
LAYERS = ("NUC", "CORE", "CLAUSE", "SENTENCE", "NUC_N", "CORE_N", "NP")
_FEATURE = re.compile(r"([A-Za-z]\w*)(\[\w+\])?=(\w+(?:,\w+)*)")

Row = dict[str, str]


@dataclass(frozen=True)
class Entry:
    """What a table says of one gloss."""

    features: tuple[tuple[str, str], ...] = ()
    english: str = ""
    hint: Hint | None = None
    kind: str = ""
    operators: tuple[Hint, ...] = ()
    known: bool = True  # False for what is taken to be an abbreviation, of unknown meaning
    usual: Entry | None = None  # the standard meaning, where the corpus has shown another
    as_word: Entry | None = None  # what holds where an `either` is not marked as grammar
    name: str = ""  # its key in the table

    @classmethod
    def from_row(cls, row: Row) -> Entry:
        """The operators are those among the hints or, with no hint, those of the features."""
        kind = row.get("kind", "").lower()
        if kind and kind not in KINDS:
            raise RRGError(f"the kind is {kind!r}, not one of {', '.join(KINDS)}")
        features, hints = _features(row.get("features", "")), read_hints(row.get("hint", ""))
        operators = among(hints) if row.get("hint") else named_by(features)
        return cls(features, row.get("english", ""), hints[0] if hints else None, kind, operators)

    def value(self, feature: str) -> str:
        return self._values.get(feature, "")

    @cached_property
    def _values(self) -> dict[str, str]:
        return dict(reversed(self.features))


def _capital(text: str) -> str:
    return text.capitalize() if text.islower() or text.isupper() else text


def _features(cell: str) -> tuple[tuple[str, str], ...]:
    cell = re.sub(r"\s*([=,])\s*", r"\1", cell)
    pairs = []
    for item in re.split(r"[|;\s]+|,(?=[\w\[\]]+=)", cell):
        if item in ("", "_", "-") or item.lower() == NONE:
            continue
        if not (match := _FEATURE.fullmatch(item)):
            raise RRGError(f"{item!r} is not a feature. Write features as Tense=Past|Mood=Ind.")
        name = SPELLING.get(match[1].lower(), _capital(match[1])) + (match[2] or "").lower()
        spell = str.upper if name == "NounClass" and match[3].lower() != "yes" else _capital
        values = ",".join(map(spell, match[3].split(",")))
        pairs.append((name, values.lower() if name == "Layer" else values))
    return tuple(pairs)


def read_hints(cell: str) -> list[Hint]:
    """The hints in a cell, such as `OP-TNS CLAUSE + OP-ASP`."""
    hints: list[Hint] = []
    for word in re.findall(r"[^\s,;:/@()+&|]+", cell.upper()):
        if word in ROLES:
            hints.append(Hint(word))
        elif word in LAYERS and hints and not hints[-1].layer:
            hints[-1] = Hint(hints[-1].role, word)
        elif word.lower() not in (NONE, "and"):
            raise RRGError(
                f"{cell!r} is not a hint. Write one of the roles {', '.join(ROLES)} and, if you "
                f"like, one of the layers {', '.join(LAYERS)}, as in OP-TNS CLAUSE. "
                "Join two hints with +."
            )
    return hints


def _candidates(path: Path, encoding: str | None) -> Iterator[tuple[str, Iterator[sheets.Row]]]:
    """Each sheet of a file with its name, or its rows once for each delimiter that it may have."""
    if path.suffix.lower() == ".xlsx":
        return sheets.workbook_sheets(path)
    check_size(path, path.stat().st_size)
    return (("", sheets.delimited_rows(path, encoding, mark)) for mark in sheets.DELIMITERS)


def _header(lines: Iterator[sheets.Row]) -> list[str] | None:
    with suppress(sheets.BadQuotes):  # the file has another delimiter
        for _, line in lines:
            header = [cell.strip().lower() for cell in line]
            if "gloss" in header and set(header) & set(COLUMNS[1:]):
                return header
    return None


def read_rows(
    path: Path, encoding: str | None = None, report: Callable[[str], None] | None = None
) -> list[Row]:
    """The rows of a gloss table that say something, checked.

    `report` is told of the columns and sheets that hold something and are not read.
    """
    rows: list[Row] | None = None
    columns: list[str] = []
    unread = []
    for sheet, source in _candidates(path, encoding):
        lines = list(source) if sheet else source
        if rows is None and (header := _header(body := iter(lines))):
            cells = list(body)
            rows, columns = list(_rows(path, header, cells)), _unread_columns(header, cells)
            if not sheet:
                break
        elif sheet and any(cell.strip() for _, line in lines for cell in line):
            unread.append(repr(sheet))
    if rows is None:
        raise RRGError(
            f"{path}: no row names the columns. A gloss table has the column 'gloss' and at least "
            f"one of {', '.join(COLUMNS[1:])}."
        )
    if report and columns:
        report(
            f"{path}: these columns were not read: {', '.join(columns)}. "
            f"Those of a gloss table are {', '.join(COLUMNS)}."
        )
    if report and unread:
        report(f"{path}: these sheets were not read: {', '.join(unread)}. A table is one sheet.")
    return rows


def _unread_columns(header: list[str], lines: Sequence[sheets.Row]) -> list[str]:
    filled = {at for _, line in lines for at, cell in enumerate(line) if cell.strip()}
    return [
        repr(name) if name else f"number {at + 1}"
        for at, name in enumerate(header)
        if at in filled and name not in (*COLUMNS, *_FOR_THE_READER)
    ]


def _rows(path: Path, header: list[str], lines: Iterable[sheets.Row]) -> Iterator[Row]:
    seen: dict[str, tuple[int, Entry]] = {}
    for number, line in lines:
        cells = zip(header, (" ".join(cell.split()) for cell in line), strict=False)
        row = {name: cell for name, cell in cells if name in COLUMNS and cell}
        if not set(row) - {"gloss"} or [cell.strip().lower() for cell in line] == header:
            continue
        try:
            if any(cell.strip() for cell in line[len(header) :]):
                raise RRGError("the row has more cells than the header; put quotes round commas")
            if "gloss" not in row:
                raise RRGError("the row has no gloss")
            entry = Entry.from_row(row)
            earlier, other = seen.setdefault(row["gloss"], (number, entry))
            if other != entry:
                raise RRGError(f"line {earlier} gives {row['gloss']} another meaning")
        except RRGError as error:
            raise RRGError(f"{place(path, number)}: {error}") from None
        yield row


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f]", "_", text)  # a workbook cannot hold control characters


def write_to_fill_in(rows: Iterable[Mapping[str, str | int]], path: Path) -> None:
    """Write a table with the columns that say how each gloss was read, which are never read."""
    header = ("gloss", "count", *COLUMNS[1:], *_FOR_THE_READER[1:])
    cells = ([row.get(name, "") for name in header] for row in rows)
    lines = ([_printable(c) if isinstance(c, str) else c for c in line] for line in cells)
    _write([header, *lines], path)


def write_rows(rows: Iterable[Row], path: Path) -> None:
    _write([COLUMNS, *([row.get(name, "") for name in COLUMNS] for row in rows)], path)


def _inert(cell: str | int) -> str | int:
    """A space keeps a spreadsheet from computing a cell, and the reader strips it."""
    return f" {cell}" if str(cell).startswith(tuple("=+-@")) else cell


def _write(lines: Iterable[Sequence[str | int]], path: Path) -> None:
    """As .xlsx, .csv, or else tab-separated."""
    rows = (list(map(_inert, line)) for line in lines)
    if path.suffix.lower() == ".xlsx":
        book = Workbook()
        for row in rows:
            book.worksheets[0].append(row)
        with atomic_path(path) as draft:
            book.save(draft)
        return
    with atomic_text(path) as file:
        file.write("\ufeff")  # without this mark, Excel does not read the file as UTF-8
        csv.writer(file, delimiter="," if path.suffix.lower() == ".csv" else "\t").writerows(rows)
