"""`CORPUS.relabelled.json`: which labels were renamed when, for undoing and for older models."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_text, read_text
from spacy_rrg.record import Record
from spacy_rrg.scheme import relabel
from spacy_rrg.tree import Tree


@dataclass(frozen=True)
class Relabelling:
    time: float
    mapping: dict[str, str]
    scheme: str | None  # the text of the scheme before, if it changed
    old: dict[str, dict[str, str]]  # the trees that changed, as they were, by id and key
    merged: list[str] = field(default_factory=list)  # new labels that were in use already
    new_scheme: str | None = None
    undone: float | None = None  # when

    @property
    def inverse(self) -> dict[str, str]:
        """The old name of each new label that has only one."""
        news = [*self.mapping.values(), *self.merged]
        return {new: old for old, new in self.mapping.items() if news.count(new) == 1}


def read_log(corpus: Path) -> list[Relabelling]:
    path = Sidecar.RELABELLINGS.of(corpus)
    try:
        return [Relabelling(**one) for one in json.loads(read_text(path))] if path.exists() else []
    except json.JSONDecodeError, TypeError:
        raise RRGError(f"{path}: this log of relabellings is damaged; delete it") from None


def write_log(corpus: Path, log: Iterable[Relabelling]) -> None:
    with atomic_text(Sidecar.RELABELLINGS.of(corpus)) as file:
        file.write(json.dumps(list(map(vars, log))))


def in_force(log: Iterable[Relabelling], when: float = float("inf")) -> list[Relabelling]:
    """The relabellings that had been made, and not undone, at that time."""
    return [one for one in log if one.time <= when and not (one.undone and one.undone <= when)]


def _differences(
    start: Sequence[Relabelling], end: Sequence[Relabelling]
) -> tuple[Sequence[Relabelling], Sequence[Relabelling]]:
    """The relabellings to undo, and those to make, to get from one set of labels to another."""
    same = 0
    while same < min(len(start), len(end)) and start[same].mapping == end[same].mapping:
        same += 1
    return start[same:], end[same:]


def rewound(log: Sequence[Relabelling], wanted: Sequence[Relabelling]) -> list[Relabelling]:
    """The log as it goes on when, from now, just the `wanted` relabellings are in force."""
    undone, made = _differences(in_force(log), wanted)
    now = time.time()
    kept = [replace(one, undone=now) if one in undone else one for one in log]
    return kept + [replace(one, time=now) for one in made]


class Renaming:
    """Turns the labels that a model was trained on into those that the corpus has now."""

    def __init__(self, corpus: Path, model: Path | str | None) -> None:
        meta = Path(model or "", "meta.json")
        trained = meta.stat().st_mtime if model and meta.exists() else 0
        log = read_log(corpus)
        undone, made = _differences(in_force(log, trained), in_force(log))
        self._steps = [(one.inverse, one.mapping) for one in reversed(undone)]
        self._steps += [(one.mapping, one.inverse) for one in made]

    def __bool__(self) -> bool:
        return bool(self._steps)

    def from_model(self, tree: Tree) -> Tree:
        return _relabelled(tree, (forward for forward, _ in self._steps))

    def parsed(self, record: Record) -> Record:
        """A record that the model has just parsed, with that parse in the corpus's labels."""
        key = "parser_tree" if record.has_own_tree else "tree"
        if not (self and record.get(key)):
            return record
        renamed = record.updated(**{key: str(self.from_model(Tree.parse(record[key])))})
        for stale in ("heads", "supertags") if key == "tree" else ():
            renamed.pop(stale, None)
        return renamed

    def for_model(self, tree: Tree) -> Tree:
        return _relabelled(tree, (backward for _, backward in reversed(self._steps)))


def _relabelled(tree: Tree, mappings: Iterable[Mapping[str, str]]) -> Tree:
    for mapping in mappings:
        tree = relabel(tree, mapping)
    return tree
