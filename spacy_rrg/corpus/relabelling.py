"""Renaming labels in every tree of a corpus and in its scheme, and taking that back."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from spacy_rrg.corpus import scheme_text
from spacy_rrg.corpus.change import Change
from spacy_rrg.corpus.conflicts import versions, with_versions
from spacy_rrg.corpus.relabelling_log import Relabelling, in_force, read_log, rewound
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.errors import RRGError
from spacy_rrg.record import Record
from spacy_rrg.scheme import best_scheme, relabel
from spacy_rrg.tree import Tree, category, without_features

# The trees that are kept beside the current one are renamed too, or they would be scored as wrong.
_TREE_KEYS = ("tree", "automatic_tree", "supplied_tree", "proposed_roles", "parser_tree")
_LABEL = re.compile(r"(?<=\()[^\s()]+")


@dataclass
class Relabelled(Change):
    changed: int = 0  # sentences
    # After undoing: the sentences, edited since, whose label may stand for either of two old ones.
    left: list[str] = field(default_factory=list)

    def describe(self) -> str:
        text = f"Labels changed in {self.changed:,} sentence{'s' * (self.changed != 1)}."
        if self.left:
            text += (
                f" Two labels had been made one, and cannot be told apart in {len(self.left):,} "
                f"trees that have changed since: {', '.join(self.left[:10])}."
            )
        return text


def trees_of(record: Record) -> Iterator[tuple[str, str]]:
    """Every tree that a record holds, with a name for its place."""
    places = [(key, record.get(key)) for key in _TREE_KEYS]
    earlier = record.get("previous_trees") or ()
    places += [(f"previous {i}", one.get("tree")) for i, one in enumerate(earlier)]
    places += [(f"other {i}", v.value) for i, v in enumerate(versions(record)) if v.key == "tree"]
    return ((name, tree) for name, tree in places if tree and isinstance(tree, str))


def _with_trees(record: Record, rename: Callable[[str], str]) -> Record:
    """The record with each of `trees_of` renamed."""
    new = {name: renamed for name, tree in trees_of(record) if (renamed := rename(tree)) != tree}
    if not new:
        return record
    result = record.updated(**{key: new[key] for key in _TREE_KEYS if key in new})
    if "tree" in new:
        result.pop("heads", None)  # a derivation holds the old labels
        result.pop("supertags", None)
    if earlier := record.get("previous_trees"):
        result["previous_trees"] = [
            {**one, "tree": new[name]} if (name := f"previous {i}") in new else one
            for i, one in enumerate(earlier)
        ]
    others = enumerate(versions(record))
    return with_versions(
        result, (v._replace(value=new.get(f"other {i}", v.value)) for i, v in others)
    )


def labels_in(tree: str) -> list[str]:
    """The labels of a tree in discbracket, in their order."""
    return _LABEL.findall(tree)


def names_in(records: Iterable[Record]) -> set[str]:
    """Every name by which a mapping could reach a label of these records."""
    labels = {x for record in records for _, tree in trees_of(record) for x in labels_in(tree)}
    return {name for x in labels for name in (x, without_features(x), category(x))}


def renamer(mapping: Mapping[str, str]) -> Callable[[str], str]:
    """A function that applies `scheme.relabel` to a tree in discbracket, without parsing it."""
    relabel(Tree("X", index=0, word="x"), mapping)  # refuses what is no label
    known: dict[str, str] = {}

    def renamed(found: re.Match[str]) -> str:
        if (label := found[0]) not in known:
            known[label] = relabel(Tree(label, index=0, word="x"), mapping).label
        return known[label]

    return partial(_LABEL.sub, renamed)


def relabelled(records: Iterable[Record], mapping: Mapping[str, str]) -> Iterator[Record]:
    rename = renamer(mapping)
    return (_with_trees(record, rename) if mapping else record for record in records)


def plan_relabelling(
    corpus: Path,
    records: Sequence[Record],
    mapping: Mapping[str, str],
    scheme: str,
    new_scheme: str | None = None,
) -> Relabelled:
    """Rename labels in the trees, and in the text of the `scheme` unless a new one is given."""
    mapping = {old: new for old, new in mapping.items() if old != new}
    names = ", ".join(f"{old} as {new}" for old, new in mapping.items())
    change = Relabelled(f"relabelling {names or 'nothing'}", list(relabelled(records, mapping)))
    old = {
        before["id"]: dict(trees_of(before))
        for before, after in zip(records, change.records, strict=True)
        if before is not after
    }
    change.changed = len(old)
    merged = sorted(names_in(records).intersection(mapping.values()).difference(mapping))
    new_scheme = new_scheme or scheme_text.renamed(scheme, mapping, merged)
    if new_scheme != scheme:
        change.scheme = new_scheme
    if old or change.scheme:
        entry = Relabelling(
            time.time(), mapping, scheme if change.scheme else None, old, merged, change.scheme
        )
        change.relabellings = [*read_log(corpus), entry]
    return change


def plan_switch(corpus: Path, records: Sequence[Record], scheme: str, target: str) -> Relabelled:
    """Go over from one scheme to another, both given as text. The user's own entries stay."""
    mapping = scheme_text.mapping_between(scheme, target)
    return plan_relabelling(corpus, records, mapping, scheme, scheme_text.joined(scheme, target))


def scheme_of(corpus: Path, records: Iterable[Record]) -> str:
    """The text of the corpus's own scheme, or else of the shipped one that fits best."""
    path = Sidecar.SCHEME.of(corpus)
    labels = (label for record in records for label in labels_in(record.get("tree") or ""))
    return scheme_text.text_of(path if path.is_file() else best_scheme(labels).name)


def can_undo(corpus: Path) -> bool:
    return bool(in_force(read_log(corpus)))


def plan_undoing(corpus: Path, records: Sequence[Record], scheme: str) -> Relabelled:
    """Take back the last relabelling, also in the trees and the scheme as edited since."""
    log = read_log(corpus)
    if not (made := in_force(log)):
        raise RRGError("There is no relabelling to undo.")
    last = made[-1]
    forward, backward = renamer(last.mapping), renamer(last.inverse)
    originals = {forward(tree): tree for trees in last.old.values() for tree in trees.values()}
    ambiguous = set(last.mapping.values()).difference(last.inverse)
    change = Relabelled("undoing a relabelling", relabellings=rewound(log, made[:-1]))
    for record in records:
        change.records.append(_with_trees(record, lambda t: originals.get(t) or backward(t)))
        change.changed += change.records[-1] is not record
        tree = record.get("tree") or ""
        is_unsure = ambiguous and record["id"] in last.old and tree not in originals
        if is_unsure and tree != last.old[record["id"]].get("tree"):
            change.left += [record["id"]] * bool(ambiguous & names_in([Record(tree=tree)]))
    if last.scheme:
        is_edited = scheme != last.new_scheme
        change.scheme = scheme_text.renamed(scheme, last.inverse) if is_edited else last.scheme
    return change
