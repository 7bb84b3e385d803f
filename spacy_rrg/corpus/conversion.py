"""From one file to another, or into a corpus that is there."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from spacy_rrg.corpus.change import Change
from spacy_rrg.corpus.conflicts import CONFLICT_KEYS
from spacy_rrg.corpus.guard import Inputs, corpus_lock, refuse_inputs
from spacy_rrg.corpus.history import History
from spacy_rrg.corpus.output import corpus_output
from spacy_rrg.corpus.source import Source
from spacy_rrg.errors import RRGError
from spacy_rrg.files import is_same_file
from spacy_rrg.formats import output_format, write_corpus
from spacy_rrg.formats.treebank.conllu_writer import features
from spacy_rrg.formats.treebank.extras import having
from spacy_rrg.record import STATUSES, Record

__all__ = ["STANDINGS", "Source", "change_corpus", "convert", "without_notes"]
STANDINGS = (*STATUSES, "supplied", "none")
# What people wrote for themselves, or for each other.
_PRIVATE = ("notes", "problems", *CONFLICT_KEYS, "checked_at", "imported", "added_from")


def without_notes(record: Record) -> Record:
    """The record for publication: with no notes, flags or conflicts."""
    return Record({k: v for k, v in record.items() if k not in _PRIVATE}).at(record.place)


def _select(records: Iterable[Record], standings: Collection[str], path: Path) -> Iterator[Record]:
    seen: Counter[str] = Counter()
    for record in records:
        seen[standing := record.standing or "none"] += 1
        if standing in standings:
            yield record
    if seen.keys().isdisjoint(standings):
        counts = ", ".join(f"{count:,} {standing}" for standing, count in seen.most_common())
        raise RRGError(f"{path}: no sentence has that status. It has: {counts or 'no sentences'}.")


def _write(records: Iterable[Record], output: Path, format: str, source: Source) -> Counter[str]:
    """Returns the number of `sentences` written, and of those with `notes`."""
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Record]:
        trees_only = format in ("discbracket", "bracket", "supertags")
        for record in having("tree", records, format) if trees_only else records:
            counts["sentences"] += 1
            counts["notes"] += bool(record.get("notes")) and format != "supertags"
            if source.glosses and format == "conllu":
                record = record.updated(feats=features(record, source.glosses))
            yield record
        if not counts:
            raise RRGError(f"{source.path}: there are no sentences to write")

    write_corpus(counted(), output, format)
    return counts


def convert(
    source: Source,
    output: Path,
    to: str | None = None,
    standings: Collection[str] = (),
    notes: bool = True,
    force: bool = False,
) -> int:
    """Write the sentences, or those with one of `STANDINGS`. Returns how many were written."""
    records = source.records()
    if standings:
        records = _select(records, standings, source.path)
    if not notes:
        records = map(without_notes, records)
    format = output_format(output, to).name
    action = f"splitting into {source.split}" if source.split else f"converting {source.path.name}"
    with corpus_output(output, format, source, action, force, keeps_all=notes and not standings):
        counts = _write(records, output, format, source)
    is_import = format == "jsonl" and not source.is_json_lines()
    if counts["notes"] and not (is_import or is_same_file(output, source.path)):
        source.options.report(
            f"{output.name} has your notes on {counts['notes']:,} of its sentences. If it is for "
            "publication, leave them out with --no-notes."
        )
    return counts["sentences"]


def change_corpus[Planned: Change](
    corpus: Source,
    plan: Callable[[list[Record]], Planned],
    output: Path | None = None,
    to: str | None = None,
    force: bool = False,
    others: Inputs = (),
) -> Planned:
    """Make a planned change to a corpus, through its history, or write the result to `output`."""
    if output and not is_same_file(output, corpus.path):
        format = output_format(output, to).name
        change = plan(list(corpus.records()))
        with corpus_output(
            output, format, corpus, change.action, force, others=others, result=change.records
        ):
            _write(change.records, output, format, corpus)
        return change
    if not corpus.path.is_file():
        raise RRGError(f"{corpus.path}: there is no such corpus file")
    is_native = corpus.is_json_lines() and output_format(corpus.path, to).name == "jsonl"
    refuse_inputs(corpus.path, [*others, None if is_native else corpus.path])
    with corpus_lock(corpus.path):
        records = list(corpus.records())
        change = plan(records)
        if change.records != records or change.scheme:
            History(corpus.path).apply(change)
    return change
