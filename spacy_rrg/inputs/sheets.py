"""The rows of a spreadsheet: delimited text, or the sheets of an Excel workbook."""

import csv
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

lazy import openpyxl

from spacy_rrg.errors import RRGError, place
from spacy_rrg.inputs.limits import MAX_LINE, check_size, numbered_lines
from spacy_rrg.inputs.xml import refuse_entities

DELIMITERS = "\t,;|"
MAX_ROWS = 1 << 20  # as in Excel
_LONGEST_CELL = 16  # megabytes of XML
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # how Excel stores a control character

Row = tuple[int, list[str]]  # with its line


def _as_rows(lines: list[str], delimiter: str, width: int) -> list[list[str]]:
    """The lines of a quoted cell, if each is a whole row: a quotation only runs over them."""
    between = re.escape(delimiter) + "(?! )" * (delimiter in ",;")
    rows = [re.split(between, line.rstrip("\n")) for line in lines]
    return rows if width > 1 and all(len(row) == width for row in rows) else []


def _delimited(path: Path, encoding: str | None, delimiter: str, **dialect: Any) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    taken: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        for _, text in numbered_lines(path, encoding):
            taken.append(text)
            yield text

    reader = csv.reader(lines(), delimiter=delimiter, **dialect)
    line, width = 1, 0
    while True:
        try:
            rows = [next(reader)]
        except StopIteration:
            return
        except csv.Error as error:  # in a row that is whole, a cell may start with a quotation
            if not (
                rows := _as_rows(taken, delimiter, width) * (len(taken) == 1 and delimiter in ",;")
            ):
                raise BadQuotes(
                    f"{place(path, line)}: the quotation marks of this row do not pair ({error}). "
                    "Put the whole cell in quotation marks, and double those inside it: "
                    '"he said ""no""".'
                ) from None
        if len(taken) > 1:
            rows = _as_rows(taken, delimiter, width) or rows
        yield from enumerate(rows, line)
        line, width = line + len(taken), len(rows[-1]) or width
        taken.clear()


class BadQuotes(RRGError):
    """The quotation marks do not pair, at least with this delimiter."""


def delimited_rows(path: Path, encoding: str | None, delimiter: str) -> Iterator[Row]:
    """Between tabs, quotation marks are text unless the whole file quotes as a spreadsheet does."""
    if delimiter in "\t|":
        try:
            for _ in _delimited(path, encoding, delimiter=delimiter, strict=True):
                pass
        except BadQuotes:
            return _delimited(path, encoding, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    return _delimited(path, encoding, delimiter=delimiter, strict=True, skipinitialspace=True)


def _text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPE.sub(" ", value) if "_x00" in value else value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _unreadable(path: Path, error: Exception) -> RRGError:
    if isinstance(error, RRGError):
        return error
    return RRGError(
        f"{path}: this is not a readable Excel workbook ({error}). Save it again as .xlsx, "
        "without a password."
    )


def _sheet_rows(path: Path, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state too few
    last = 0
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise RRGError(
                    f"{path}, sheet {sheet.title}: it has a row past row {MAX_ROWS:,}, the last "
                    "that a sheet can have. Copy the table into a new workbook."
                )
            if values or number == last + 1:  # of many empty rows, one will do
                yield number, list(map(_text, values))
            last = number if values else last
    except Exception as error:  # openpyxl raises whatever a damaged file leads to
        raise _unreadable(path, error) from None


def _refuse_long_cells(path: Path, part: IO[bytes]) -> None:
    """openpyxl holds a whole cell in memory, so look first for where cells and rows end."""
    length = 0
    for chunk in iter(partial(part.read, 1 << 20), b""):
        length = 0 if b"c>" in chunk or b"si>" in chunk or b'row r="' in chunk else length + 1
        if length >= _LONGEST_CELL:
            raise RRGError(
                f"{path}: a cell holds more than {_LONGEST_CELL} MB. Shorten or delete it."
            )


def workbook_sheets(
    path: Path, on_hidden: Callable[[str], None] = lambda title: None
) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and the rows of each sheet that is not hidden."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                check_size(path, sum(member.file_size for member in archive.infolist()))
                for member in archive.infolist():
                    with archive.open(member) as part:
                        refuse_entities(path, part)
                        is_long = member.file_size >> 20 >= _LONGEST_CELL
                        if is_long and re.search("(?i)sheet|strings", member.filename):
                            _refuse_long_cells(path, part)
            with warnings.catch_warnings(action="ignore"):  # of styles, which we do not read
                book = openpyxl.load_workbook(
                    file, read_only=True, data_only=True, keep_links=False
                )
        except Exception as error:
            raise _unreadable(path, error) from None
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _sheet_rows(path, sheet)
            else:
                on_hidden(sheet.title)
