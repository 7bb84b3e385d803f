"""The comments and columns of one sentence in CoNLL-U."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from typing import Any
from unicodedata import normalize

from spacy_rrg.formats.treebank.common import derivation_of
from spacy_rrg.formats.word_classes import UPOS, universal_tag
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.record import Record, is_punctuation
from spacy_rrg.tree import without_features

_ID = re.compile(r"([0-9]+)([-.]?)([0-9]*)")
_gloss_table = cache(GlossTable)


def sentence_rows(record: Record, sent_id: str, language: str) -> tuple[list[str], list[list[str]]]:
    """The comments, less their `#`, and the rows.

    `language` is that of a translation that does not state its own.
    """
    words = record["words"]
    pos, xpos = _column(record, "pos"), _column(record, "xpos")
    if not UPOS.issuperset(filter(None, pos)):
        pos, xpos = [universal_tag(tag) for tag in pos], pos
    if not all(pos) and (record.get("tree") or "ud_heads" in record):
        pos = [tag or other for tag, other in zip(pos, _tags_of_tree(record), strict=True)]
    heads, deprels = _column(record, "ud_heads"), _column(record, "deprels")
    misc = [list(filter(None, cell.split("|"))) for cell in _column(record, "misc")]
    tiers = zip(misc, _column(record, "glosses"), _column(record, "morphs"), strict=True)
    for items, gloss, morph in tiers:
        name = "MGloss" if any(item.lower().startswith("gloss=") for item in items) else "Gloss"
        pairs = ((name, gloss), ("MSeg", morph))
        items += [
            f"{key}={value.strip().replace('|', '¦')}" for key, value in pairs if value.strip()
        ]
    if record.get("tree"):
        rrg_heads, supertags = _derivation(record)
        for items, head, supertag in zip(misc, rrg_heads, supertags, strict=True):
            items += [f"RRGHead={head}"] * ("ud_heads" in record)
            items.append(f"Supertag={supertag.replace('|', '¦')}")
        if "ud_heads" not in record:
            heads = [str(head) for head in rrg_heads]
            deprels = ["dep" if head else "root" for head in rrg_heads]
    tags = [
        [_one_line(cell).replace(" ", "_") for cell in column]
        for column in (
            pos,
            xpos,
            features(record, _gloss_table()),
            heads,
            deprels,
            _column(record, "deps"),
        )
    ]
    columns = [words, _column(record, "lemmas"), *tags, ["|".join(items) for items in misc]]
    rows = [
        [str(i), *(_one_line(cell) or "_" for cell in cells)]
        for i, cells in enumerate(zip(*columns, strict=True), 1)
    ]
    if others := _other_rows(record, rows):
        rows = sorted(rows + others, key=_position)
    return [_one_line(one) for one in _comments(record, sent_id, language, rows)], rows


def _one_line(text: str) -> str:
    return " ".join(normalize("NFC", text).replace("\0", "_").split())


def _tags_of_tree(record: Record) -> list[str]:
    """UD requires a part of speech of every word in a dependency tree."""
    words = record["words"]
    labels = [leaf.label for leaf in record.tree().preterminals()] if record.get("tree") else []
    return [
        "PUNCT" if is_punctuation(word) else universal_tag(without_features(label)) or "X"
        for word, label in zip_longest(words, labels, fillvalue="")
    ]


def _column(record: Record, key: str) -> list[str]:
    cells, size = record.get(key), len(record["words"])
    if cells is None:
        return [""] * size
    if not isinstance(cells, list) or len(cells) != size:
        raise record.error(f'"{key}" must be a list with one item for each word')
    return ["" if cell is None else str(cell) for cell in cells]


def _derivation(record: Record) -> tuple[list[int], list[str]]:
    if record.get("heads") and record.get("supertags"):
        heads = _column(record, "heads")
        if all(map(str.isdecimal, heads)):
            return list(map(int, heads)), _column(record, "supertags")
    derivation = derivation_of(record)
    return list(derivation.heads), list(derivation.supertags)


def features(record: Record, table: GlossTable) -> list[str]:
    """The record's own features or, if it has none, those that its glosses stand for."""
    if "feats" in record or not record.get("glosses"):
        return _column(record, "feats")
    analyses = map(table.analyse, record["glosses"], _column(record, "morphs"), strict=True)
    return [
        "|".join(f"{name}={value}" for name, value in sorted(a.ud_features.items(), key=_lower))
        for a in analyses
    ]


def _lower(item: tuple[str, str]) -> str:
    return item[0].lower()


def _other_rows(record: Record, rows: list[list[str]]) -> list[list[str]]:
    """The multiword tokens and empty nodes that were read, or the words that were split."""
    if kept := record.get("conllu_rows"):
        if not (isinstance(kept, list) and all(map(_is_row, kept))):
            raise record.error('"conllu_rows" must be a list of rows of ten strings')
        return [[_one_line(cell) or "_" for cell in row] for row in kept]
    if "joins" not in record:
        return []
    starts = [i for i, join in enumerate(_column(record, "joins")) if not (i and join)]
    return [
        [f"{start + 1}-{end}", "".join(row[1] for row in rows[start:end]), *"_" * 8]
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)
        if end - start > 1 and not any(" " in row[1] for row in rows[start:end])
    ]


def _is_row(row: Any) -> bool:
    is_strings = isinstance(row, list) and len(row) == 10 and set(map(type, row)) == {str}
    return is_strings and bool(_ID.fullmatch(row[0])) and not row[0].isdigit()


def _position(row: list[str]) -> tuple[int, int]:
    """A range stands before its first word, and an empty node after the word that it names."""
    first, _, node = row[0].partition("-")[0].partition(".")
    return int(first), -1 if "-" in row[0] else int(node or 0)


def _surface(rows: list[list[str]]) -> str:
    parts, covered = [], 0
    for row in rows:
        last = row[0].rpartition("-")[2]
        if last.isdigit() and int(last) > covered:
            covered = int(last)
            parts.append(row[1] + " " * ("SpaceAfter=No" not in row[9]))
    return "".join(parts)


def _comments(record: Record, sent_id: str, language: str, rows: list[list[str]]) -> Iterator[str]:
    kept = record.get("comments")
    others = [_one_line(str(comment)) for comment in kept] if isinstance(kept, list) else []
    breaks = [comment for comment in others if comment.startswith(("newdoc", "newpar"))]
    yield from breaks
    yield f"sent_id = {sent_id}"
    language = str(record.get("translation_lang") or language)
    translated = (
        f"text_{language}" if re.fullmatch("(?!und)[a-z]{2,3}", language) else "translation"
    )
    values = {
        "text": _surface(rows),
        translated: record.get("translation"),
        "speaker": record.get("speaker"),
        "rrg_tree": record.get("tree"),
    }
    translation = _one_line(values[translated] or "")
    if any(c.startswith("text") and c.partition("=")[2].strip() == translation for c in others):
        del values[translated]  # it was read from a comment that names another language
    texts = {name: _one_line(str(value or "")) for name, value in values.items()}
    yield from (f"{name} = {text}" for name, text in texts.items() if text)
    yield from (comment for comment in others if comment not in breaks)
