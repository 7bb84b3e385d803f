"""Giving records the word alignments of a Pharaoh file."""

from collections.abc import Iterable
from pathlib import Path

from spacy_rrg.record import Record
lazy from spacy_rrg.align.pharaoh import format_links, read_links


def with_alignments(records: Iterable[Record], path: Path | None) -> Iterable[Record]:
    """Line n is for record n. It counts the translation's words as they stand between spaces."""
    if path is None:
        return records
    records = list(records)
    lengths = [(len((r.get("translation") or "").split()), len(r["words"])) for r in records]
    lines = map(format_links, read_links(path, lengths))
    return [record.updated(alignment=line) for record, line in zip(records, lines, strict=True)]
