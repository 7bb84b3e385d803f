"""Writing a corpus where a file may be already."""

import shutil
from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from spacy_rrg.corpus.conflicts import versions
from spacy_rrg.corpus.guard import (
    Inputs,
    corpus_lock,
    is_ours,
    not_ours,
    refuse_inputs,
    remembering,
)
from spacy_rrg.corpus.history import History
from spacy_rrg.corpus.sentence_matching import match_sentences
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.corpus.source import Source
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_path, is_same_file, is_stream
from spacy_rrg.formats import ReadOptions, read_corpus
from spacy_rrg.record import ANALYSIS_KEYS, CHECKED, Record

_REMADE = ("id", "imported", "problems", "parser_tree")


@contextmanager
def corpus_output(
    output: Path,
    format: str,
    source: Source,
    action: str,
    force: bool = False,
    *,
    keeps_all: bool = True,
    others: Inputs = (),
    result: Iterable[Record] = (),
) -> Iterator[None]:
    """Guard and lock `output` for a block that writes there what it makes of `source`.

    The output may be the source, if that is JSON Lines and the block `keeps_all` that it holds. It
    is never one of the `others` that are read. Unless `force` is given, no other file is replaced
    if that would lose somebody's work. JSON Lines that a person may have worked on is kept in its
    history, as the state before `action`. Give the `result` if it is known already.
    """
    is_native = format == "jsonl"
    in_place = is_native and keeps_all and is_same_file(output, source.path)
    in_place = in_place and source.is_json_lines()
    refuse_inputs(output, [None if in_place else source.path, source.trees, *others], force)
    with ExitStack() as stack:
        if not is_stream(output):
            stack.enter_context(corpus_lock(output))
            ours = is_ours(output)
            if output.is_file() and output.stat().st_size and not (in_place or force):
                _refuse_to_lose_work(output, source, result, ours, is_native)
            if is_native and (in_place or force or not ours):
                stack.enter_context(History(output).keeping(action))
            if ours or not in_place:
                stack.enter_context(remembering(output))
        yield
    if is_native and source.is_json_lines() and not (source.labels or is_stream(output)):
        _copy_scheme(source.path, output)


def _copy_scheme(corpus: Path, copy: Path) -> None:
    """Without the corpus's own scheme, nothing says which of a copy's labels are arguments."""
    scheme, target = Sidecar.SCHEME.of(corpus), Sidecar.SCHEME.of(copy)
    if scheme.is_file() and is_ours(target) and not is_same_file(scheme, target):
        with remembering(target), atomic_path(target) as draft:
            shutil.copyfile(scheme, draft)


def _refuse_to_lose_work(
    output: Path, source: Source, result: Iterable[Record], ours: bool, is_native: bool
) -> None:
    """Raise an error if `output` holds what neither `source` nor the `result` has.

    In a file of ours, only a person's trees and notes count. Of other files, only JSON Lines can be
    known to hold nothing else.
    """
    if not ours and not (is_native and Source(output).is_json_lines()):
        raise not_ours(output)
    try:
        old = list(read_corpus(output, ReadOptions(check_trees=False).quiet()))
    except RRGError as error:
        if ours:
            return  # it is a figure or a table
        raise RRGError(f"{not_ours(output)} It cannot be read as a corpus: {error}") from None

    def new() -> Iterator[Record]:
        plain = Source(source.path, source.options.quiet())
        yield from result
        yield from plain.records()
        if source.trees or source.split or source.labels:
            yield from replace(source, options=plain.options).records()

    if lost := _lost_work(old, new(), ours) if is_native else _lost_trees(old, new()):
        raise RRGError(
            f"{output}: writing here would lose trees, notes or text that are a person's "
            f"({len(lost):,}, such as that of sentence {lost[0]}). Name another output, or replace "
            "it with --force."
            + is_native
            * (
                " To parse that corpus, name it as the input too; to bring a new export in, run: "
                f"spacy-rrg convert NEW --update {output}"
            )
        )


def _lost_trees(old: list[Record], new: Iterable[Record]) -> list[str]:
    """The ids of an export's sentences whose person's tree has no later version in `new`."""
    old = [record for record in old if record.has_own_tree]
    later = [record for record in new if record.has_own_tree] if old else []
    kept = set(match_sentences(old, later).values())
    return [record["id"] for i, record in enumerate(old) if i not in kept]


def _lost_work(old: list[Record], new: Iterable[Record], ours: bool) -> list[str]:
    """The ids of the sentences with something of a person's that `new` lacks."""
    left: dict[Hashable, str] = {}
    for record in old:
        if record.standing or not ours:  # else it is an import that nobody has touched
            left |= dict.fromkeys(_work(record, ours), record["id"])
    for record in new if left else ():
        for item, is_checked in _work(record, ours):
            left.pop((item, is_checked), None)
            left.pop((item, False), None)
        if not left:
            break
    return list(dict.fromkeys(left.values()))


def _work(record: Record, ours: bool) -> Iterator[tuple[str, bool]]:
    """Each thing that a person may have put into a record, and whether it is a checked tree."""
    trees = [record] * record.has_own_tree + list(record.get("previous_trees") or ())
    yield from ((str(one.get("tree")), one.get("status") in CHECKED) for one in trees)
    yield from ((str(one.value), False) for one in versions(record))
    keys = {"notes"} if ours else record.keys() - {*ANALYSIS_KEYS, *_REMADE}
    yield from ((f"{key} {record[key]}", False) for key in keys if record.get(key))
