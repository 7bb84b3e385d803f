"""The parser at a person's side: its doubts, its other parses, and what follows from an edit."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from spacy_rrg.advice.corrections import Edit
from spacy_rrg.advice.roles import structural, with_roles_of
from spacy_rrg.corpus.relabelling_log import Renaming
from spacy_rrg.errors import RRGError
from spacy_rrg.record import Record
from spacy_rrg.tree import Tree
lazy from spacy_rrg.advice.assistant import Assistant


class Parser(Protocol):
    def alternatives(self, record: Record, count: int = 5) -> list[Tree]: ...

    def certainty(self, record: Record, tree: Tree) -> dict[int, float]: ...

    def agree(self, record: Record, edits: Sequence[Edit]) -> Tree: ...

    def labels(self) -> set[tuple[str, bool]]: ...

    def catch_up(self, records: Sequence[Record]) -> Iterator[None]: ...

    def parse(self, record: Record) -> Record: ...


def load_parser(model: Path | str) -> Parser:
    return Assistant(model)


class Advisor:
    """Loads a model in the background, and has nothing to say until then."""

    def __init__(self, model: Path | str | None, renaming: Renaming) -> None:
        self.renaming = renaming
        self.state = "loading" if model else "none"  # or ready, or failed
        self.error = ""
        self._model = model
        self._labels: set[tuple[str, bool]] = set()
        self._parser: Parser | None = None
        self._early: Parser | None = None  # takes its place while a training runs
        self._mutex = threading.Lock()
        self._start = threading.Lock()

    def start(self) -> None:
        if self._model and self._start.acquire(blocking=False):
            threading.Thread(target=self._load, args=[self._model], daemon=True).start()

    def alternatives(self, record: Record) -> list[Tree]:
        trees: list[Tree] = self._ask(lambda parser: parser.alternatives(record), [])
        return [_keeping_roles(record, self.renaming.from_model(tree)) for tree in trees]

    def labels(self) -> list[tuple[str, bool]]:
        """The model's labels, each with whether it is that of a word."""
        renamed = self.renaming.from_model
        return [(renamed(Tree(label)).label, is_word) for label, is_word in sorted(self._labels)]

    def certainty(self, record: Record, tree: Tree) -> dict[int, float]:
        return self._ask(lambda parser: parser.certainty(record, self.renaming.for_model(tree)), {})

    def offer(self, record: Record, corrections: Sequence[Edit]) -> Tree | None:
        """The best tree that agrees with the corrections, unless the person has it already."""
        known = self.renaming.for_model
        edits = [
            Edit(known(before), known(after), origins)
            for before, after, origins in filter(None, map(structural, corrections))
        ]
        tree = self._ask(lambda parser: parser.agree(record, edits), None) if edits else None
        if tree is None or str(tree) == str(edits[-1].after):
            return None
        tree = _keeping_roles(record, self.renaming.from_model(tree))
        return None if str(tree) in (str(record.tree()), record.proposal) else tree

    @contextmanager
    def catching_up(self, records: Sequence[Record], changed: Callable[[], None]) -> Iterator[None]:
        """Within this, a copy of the model learns the newest trees, and then gives early parses.

        `changed` is called when they begin and when they end.
        """
        stop = threading.Event()
        thread = threading.Thread(target=self._catch_up, args=[records, stop, changed], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            if self._early:
                self._early = None
                changed()

    def early_parse(self, record: Record) -> Record | None:
        """What the copy makes of a sentence that has no person's tree, once it has caught up."""
        if not (parser := self._early) or record.has_own_tree:
            return None
        with self._mutex, suppress(RRGError):  # the page says what is wrong with the sentence
            if (parsed := parser.parse(record.without_analysis().validate())).standing:
                return self.renaming.parsed(parsed)
        return None

    def _catch_up(
        self, records: Sequence[Record], stop: threading.Event, changed: Callable[[], None]
    ) -> None:
        if not self._model or self.state == "failed":
            return
        with suppress(RRGError):  # the training reads the same trees, and will name the fault
            parser, steps = load_parser(self._model), 0
            for _ in parser.catch_up(list(map(self._as_lesson, records))):
                steps += 1
                if stop.is_set():
                    return
            if steps:
                parser.parse(Record(id="", words=["a", "b"]))  # compiles the new grammar
                self._early = parser
                changed()

    def _as_lesson(self, record: Record) -> Record:
        """With the model's labels, and with any proposed roles, which it would else unlearn."""
        proposal = record.proposal
        if not record.standing or not (proposal or self.renaming):
            return record
        tree = Tree.parse(proposal or record["tree"])
        return record.updated(tree=str(self.renaming.for_model(tree)))

    def _ask[Answer](self, question: Callable[[Parser], Answer], silence: Answer) -> Answer:
        with self._mutex:
            parser = self._early or self._parser
            return question(parser) if parser else silence

    def _load(self, model: Path | str) -> None:
        try:
            parser = load_parser(model)
            # The first parse compiles the decoder; a person should not wait for that.
            parser.alternatives(Record(id="", words=["a", "b"]))
            self._labels = parser.labels()
            self._parser, self.state = parser, "ready"
        except Exception as error:  # editing goes on without a parser, whatever its fault
            self.error, self.state = f"The model {model} could not be loaded: {error}", "failed"


def _keeping_roles(record: Record, tree: Tree) -> Tree:
    if not record.has_own_tree:
        return tree
    return with_roles_of(record.tree(), tree, bool(record.get("roles_checked")))


def changed_nodes(old: Tree, new: Tree) -> list[int]:
    """The positions in `new` of the nodes that `old` lacks, or has under another mother."""

    def places(tree: Tree) -> list[tuple[object, ...]]:
        masks, parents = tree.yields(), tree.parents()
        return [(n.label, masks[n], n in parents and parents[n].label) for n in tree.nodes()]

    known = set(places(old))
    return [position for position, place in enumerate(places(new)) if place not in known]
