"""Plain text: a sentence a line, running prose, or typed examples."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from spacy_rrg.errors import place
from spacy_rrg.formats.interlinear import typed
from spacy_rrg.formats.interlinear.assembly import annotate, squeeze
from spacy_rrg.formats.interlinear.table_header import is_by_lines
from spacy_rrg.formats.interlinear.typed_rows import Line, are_examples
from spacy_rrg.formats.options import ReadOptions
from spacy_rrg.formats.tokens import tokenise
from spacy_rrg.inputs.limits import numbered_lines
from spacy_rrg.inputs.sheets import Row
from spacy_rrg.record import Record
lazy from spacy_rrg.formats.interlinear import table
lazy from spacy_rrg.gloss.metalanguage import UNKNOWN, metalanguage

_HEAD = 500  # lines that show how the file is laid out
_WRAPPED_WIDTH = 40  # lines that are shorter than this on average were not wrapped
_STOP = r"""(?:(?<!\.)(?<!\b[A-Z])\.|[!?؟।։።。！？])["'”’»)\]]*"""
_SENTENCE_END = re.compile(rf"{_STOP}(?=\s|$)|[。！？][」”]?")
_LINE_END = re.compile(rf"{_STOP}\s*$")
_WORD = re.compile(r"[^\W\d]+")
_MARKER = re.compile(r"^\s*(\\\w+|\(?\d+[.)])\s")
_NUMBERED = re.compile(r"\s*+\(?(\d+)(?:[.)]\s|\t)")
_LABEL_END = re.compile(r"\s*[:\t]\s*")


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    return (
        list(run) for filled, run in groupby(lines, lambda line: bool(line[1].strip())) if filled
    )


def _are_translated(blocks: list[list[Line]]) -> bool:
    """Whether blocks are a sentence and its translation into a language whose words we know."""
    pairs = [block for block in blocks if len(block) == 2]
    if len(pairs) < max(2, 0.6 * len(blocks)):
        return False
    first, second = (
        metalanguage([], (word for pair in pairs for word in _WORD.findall(pair[i][1].lower())))
        for i in (0, 1)
    )
    return second not in (UNKNOWN, first)


def _translated(path: Path, lines: Iterable[Line], options: ReadOptions) -> Iterator[Record]:
    """The first line of a block is the sentence, and the last its translation."""
    for block in _blocks(lines):
        texts = [_MARKER.sub("", text) for _, text in block]
        if len(block) > 4 or texts[0].startswith(("---", "#")):
            options.report(
                f"{place(path, block[0][0])}: this block is no sentence, and is left out"
            )
            continue
        said = {"translation": "".join(texts[1:][-1:]), "notes": " ".join(texts[1:-1])}
        yield annotate(Record(words=tokenise(texts[0])), said).at(place(path, block[0][0]))


def _numbered(path: Path, lines: Iterable[Line]) -> Iterator[Record]:
    for line, text in lines:
        number = _NUMBERED.match(text)
        if words := tokenise(text[number.end() if number else 0 :]):
            yield annotate(Record(words=words), {"id": number and number[1]}).at(place(path, line))


def _labelled(lines: Iterable[Line]) -> Iterator[Row]:
    """Lines such as `Gloss: frog jump` as the rows of a table."""
    return ((number, _LABEL_END.split(text.strip(), 1)) for number, text in lines if text.strip())


def _lines(lines: Iterable[Line]) -> Iterator[tuple[int, Record]]:
    return ((number, Record(words=tokenise(text))) for number, text in lines if text.strip())


def _prose(lines: Iterable[Line], wrapped: bool) -> Iterator[Line]:
    """Sentences, which run on to the next line if the text is wrapped."""
    start = 0
    pending: list[str] = []
    for number, text in lines:
        position = 0
        for stop in _SENTENCE_END.finditer(text):
            yield start if pending else number, " ".join([*pending, text[position : stop.end()]])
            pending, position = [], stop.end()
        if rest := squeeze(text[position:]):
            start = start if pending else number
            pending.append(rest)
        if pending and not (wrapped and text.strip()):
            yield start, " ".join(pending)
            pending = []
    yield start, " ".join(pending)


def read(path: Path, options: ReadOptions) -> Iterator[Record]:
    head = list(islice(numbered_lines(path, options.encoding), _HEAD))
    lines = numbered_lines(path, options.encoding)
    if is_by_lines(list(_labelled((number, text[:100]) for number, text in head))):
        return table.records(path, _labelled(lines), options)
    if are_examples(head):
        return typed.records(path, lines, options)
    blocks = list(_blocks(head))
    if _are_translated(blocks):
        return _translated(path, lines, options)
    filled = [text for _, text in head if text.strip()]
    if 10 * sum(bool(_NUMBERED.match(text)) for text in filled) > 8 * len(filled):
        return _numbered(path, lines)
    ended = sum(bool(_LINE_END.search(text[-20:])) for text in filled)
    within = sum(len(_SENTENCE_END.findall(text)) for text in filled) - ended
    inner = [text for block in blocks for _, text in block[:-1]]
    run_on = sum(not _LINE_END.search(text[-20:]) for text in inner)
    is_full = sum(map(len, inner)) > _WRAPPED_WIDTH * len(inner)
    wrapped = (
        is_full
        and 2 * run_on > len(inner)
        and (5 * within >= len(inner) or ended >= len(blocks) > 1)
    )
    found = _lines(_prose(lines, wrapped) if wrapped or 2 * within > len(filled) else lines)
    return (record.at(place(path, number)) for number, record in found)
