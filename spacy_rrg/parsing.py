"""Parsing a corpus, in chunks and on several cores."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from itertools import chain, islice
from typing import Any

import torch
from spacy.language import Language
from spacy.util import minibatch

from spacy_rrg.evaluation import Counts, count_brackets
from spacy_rrg.pipeline.aligner import check_links_are_used
from spacy_rrg.pipeline.decoder import Decoder, analysis, too_long
from spacy_rrg.pipeline.gloss_mapper import GlossMapper
from spacy_rrg.pipeline.items import Item
from spacy_rrg.pipeline.loading import load_model
from spacy_rrg.pipeline.proposals import proposed_roles
from spacy_rrg.pipeline.step import Step, run_steps, steps_of
from spacy_rrg.processes import worker_pool
from spacy_rrg.record import Record
from spacy_rrg.tree import Tree

__all__ = ["load_model", "parse_corpus", "parse_records", "score_records"]
Analyses = list[dict[str, Any]]
Report = Callable[[str], None]
_CHUNK = 1500

_shared_model = cache(load_model)  # a forked worker finds it loaded


def _analyse(nlp: Language, records: list[Record]) -> Analyses:
    """The new keys of each record; none where it cannot be parsed."""
    *scorers, decoder = steps_of(nlp)
    items = list(map(Item.of, records))
    usable = [item for item in items if item.can_be_parsed]
    for step in scorers:
        step.process(usable)
    found: dict[Item, dict[str, Any]] = {item: {} for item in items}
    for item in usable:
        if item.record.lacks_roles and (proposal := proposed_roles(item)):
            found[item] = {"proposed_roles": proposal}
    unparsed = [item for item in usable if _needs_parse(item.record)]
    decoder.process(unparsed)
    for item in unparsed:
        keys = analysis(item)
        found[item] |= {"parser_tree": keys["tree"]} if item.record.has_own_tree else keys
    return list(found.values())


def _analyse_with(model: str, records: list[Record]) -> Analyses:
    torch.set_num_threads(1)
    return _analyse(_shared_model(model), records)


def _needs_parse(record: Record) -> bool:
    """A held-out sentence is parsed even if it has a person's tree, to score the model by."""
    return not record.has_own_tree or bool(record.get("held_out"))


def _is_wanted(record: Record) -> bool:
    return bool(record["words"]) and (_needs_parse(record) or record.lacks_roles)


def _wanted(chunk: list[Record]) -> list[Record]:
    return list(filter(_is_wanted, chunk))


def _merged(chunk: list[Record], analyses: Analyses, report: Report) -> Iterator[Record]:
    found = iter(analyses)
    for record in chunk:
        keys = next(found) if _is_wanted(record) else {}
        if not keys and record["words"] and not record.has_own_tree:
            report(too_long(Item.of(record)))
        is_stale = "tree" in keys and record.standing
        yield (
            (record.without_analysis() if is_stale else record).updated(**keys) if keys else record
        )


def _chunks(nlp: Language, records: Iterable[Record], report: Report) -> Iterator[list[Record]]:
    """The corpus in chunks. The user is told, once, if one is unlike what the model has learnt."""
    *readers, _, _, decoder = steps_of(nlp)
    mappers, is_told = [step for step in readers if isinstance(step, GlossMapper)], False
    for chunk in minibatch(records, _CHUNK):
        sample = [r for r in chunk[:: len(chunk) // 200 + 1] if not is_told]
        sentences = [item.words for item in run_steps(mappers, sample)]
        if isinstance(decoder, Decoder) and decoder.calibration.is_foreign(sentences):
            is_told = True
            report(
                f"{chunk[0].place or 'the corpus'}: this text has few of the words that the model "
                "learnt from. It may be in another language or spelling, or be split into other "
                "tokens, and then most trees will be wrong. Train a model on it with `spacy-rrg "
                "train --raw CORPUS`, and add `--init MODEL` if the language is related."
            )
        yield chunk


def parse_records(
    nlp: Language, records: Iterable[Record], report: Report = warnings.warn
) -> Iterator[Record]:
    """Each record with an automatic tree, unless it has a person's. Other keys are kept."""
    for chunk in _chunks(nlp, records, report):
        yield from _merged(chunk, _analyse(nlp, _wanted(chunk)), report)


def parse_corpus(
    model: str, records: Iterable[Record], workers: int, report: Report, has_links: bool = False
) -> Iterator[Record]:
    """The same as `parse_records`, with a process for each worker if there is enough to do."""
    nlp = _shared_model(model)
    if has_links:
        check_links_are_used(nlp)
    torch.set_num_threads(1)
    chunks = _chunks(nlp, records, report)
    first = list(islice(chunks, workers))
    if len(first) < 2:
        for chunk in chain(first, chunks):
            yield from _merged(chunk, _analyse(nlp, _wanted(chunk)), report)
        return
    _analyse(nlp, [Record(words=["a", "b"])])  # compiles the decoder once, not in every worker
    waiting: deque[tuple[list[Record], Future[Analyses]]] = deque()
    with worker_pool(len(first), fork=True) as pool:
        for chunk in chain(first, chunks):
            waiting.append((chunk, pool.submit(_analyse_with, model, _wanted(chunk))))
            if len(waiting) > len(first):
                chunk, future = waiting.popleft()
                yield from _merged(chunk, future.result(), report)
        for chunk, future in waiting:
            yield from _merged(chunk, future.result(), report)


def score_records(steps: Sequence[Step], gold: Sequence[Record]) -> list[Counts]:
    """Parse the sentences without their trees. One that gets no tree counts as nothing found."""
    items = [Item.of(record.without_analysis()) for record in gold]
    for step in steps:
        step.process([item for item in items if item.can_be_parsed])
    trees = (item.parse and Tree.parse(item.text_of(item.parse)) for item in items)
    return [count_brackets(record.tree(), tree) for record, tree in zip(gold, trees, strict=True)]
