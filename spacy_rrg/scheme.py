"""Annotation schemes: the labels that trees may have, and how layers fit together."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from spacy_rrg.errors import RRGError
from spacy_rrg.evaluation import is_punctuation_tag
from spacy_rrg.files import read_text
from spacy_rrg.record import is_punctuation
from spacy_rrg.resources import DATA
from spacy_rrg.tree import Tree, category, role_of, without_features

SCHEMES = ("rrgparbank", "vanvalin")


class Violation(NamedTuple):
    node: Tree
    message: str


class LabelEntry(NamedTuple):
    """What a scheme says of one category or function tag."""

    about: str = ""
    under: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    head: tuple[str, ...] = ()


@lru_cache(maxsize=1 << 12)
def split_label(label: str) -> tuple[str, tuple[str, ...]]:
    """The category and the function tags of a label.

    >>> split_label("NP-WH-PERI[REF=1]"), split_label("-LRB-")
    (('NP', ('WH', 'PERI')), ('-LRB-', ()))
    """
    name = category(label)
    return name, tuple(filter(None, without_features(label)[len(name) :].split("-")))


@dataclass(frozen=True)
class Scheme:
    """The contents of a scheme file; `data/schemes/rrgparbank.toml` explains each key."""

    name: str
    phrases: dict[str, LabelEntry]
    words: dict[str, LabelEntry]
    stacks: tuple[tuple[str, ...], ...]
    functions: dict[str, LabelEntry] = field(default_factory=dict)
    operators: dict[str, LabelEntry] = field(default_factory=dict)
    renames: dict[str, str] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()
    adpositional: tuple[str, ...] = ()
    sentence: str = "SENTENCE"
    periphery: str = "PERI"
    operator: str = "OP"
    linker: str = "CLM"

    @property
    def phrase_labels(self) -> dict[str, str]:
        """The labels to offer for a phrase, each with its meaning."""
        labels = {name: entry.about for name, entry in self.phrases.items()}
        for *_, top in self.stacks:
            labels[f"{top}-{self.periphery}"] = f"{labels[top]} in the periphery"
        return labels

    @property
    def word_labels(self) -> dict[str, str]:
        """The labels to offer for a word, each with its meaning."""
        operators = {f"{self.operator}-{name}": entry for name, entry in self.operators.items()}
        return {name: entry.about for name, entry in (self.words | operators).items()}

    @property
    def labels(self) -> dict[str, str]:
        return self.phrase_labels | self.word_labels

    def is_periphery(self, node: Tree) -> bool:
        return self.periphery in split_label(node.label)[1]

    def is_operator(self, node: Tree) -> bool:
        return node.index >= 0 and split_label(node.label)[0] == self.operator

    def head(self, node: Tree) -> Tree:
        """The daughter that continues the spine of a phrase."""
        if len(node.children) == 1:
            return node.children[0]
        entry = self.phrases.get(split_label(node.label)[0], LabelEntry())
        wanted = entry.needs + entry.head

        def rank(child: Tree) -> tuple[bool, bool, bool, int]:
            name = split_label(child.label)[0]
            return (
                is_punctuation(child.word),
                name in (self.operator, self.linker),
                self.is_periphery(child),
                wanted.index(name) if name in wanted else len(wanted),
            )

        return min(node.children, key=rank)

    def violations(self, tree: Tree) -> list[Violation]:
        """The nodes with unknown labels or in the wrong layer, parents before children."""
        parents = tree.parents()
        return [
            Violation(node, message)
            for node in tree.nodes()
            if not (is_punctuation(node.word) or (node.word and is_punctuation_tag(node.label)))
            for message in self._faults(node, parents.get(node))
        ]

    def _faults(self, node: Tree, parent: Tree | None) -> Iterable[str]:
        name, tags = split_label(node.label)
        entry = (self.words if node.is_preterminal else self.phrases).get(name)
        if entry is None:
            kind = "word" if node.is_preterminal else "phrase"
            yield f"{name} is not a {kind} label of the scheme {self.name}"
            return
        for tag in tags:
            if tag != self.periphery and tag not in self.functions and tag not in self.operators:
                yield f"{tag} is not a function tag of the scheme {self.name}"
        if name == self.operator and tags:
            entry = self.operators.get(tags[0], entry)
        if parent and entry.under and self.periphery not in tags:
            mother = split_label(parent.label)[0]
            if mother not in entry.under:
                yield f"{node.label} belongs under {_either(entry.under)}, not under {mother}"
        roles = [role for child in node.children if (role := role_of(child.label))]
        if name == self.stacks[0][1] and sorted(roles) not in ([], ["S"], ["A"], ["P"], ["A", "P"]):
            yield f"{node.label} has the roles {', '.join(roles)}, not one S, or one A and one P"
        if entry.needs and not any(split_label(c.label)[0] in entry.needs for c in node.children):
            yield f"{node.label} needs a daughter {_either(entry.needs)}"

    def mapping_to(self, other: Scheme) -> dict[str, str]:
        """The categories that `other` names otherwise, for `relabel`."""
        theirs = {common: name for name, common in other.renames.items()}
        ours = {name: self.renames.get(name, name) for name in (*self.phrases, *self.words)}
        pairs = ((name, theirs.get(common, common)) for name, common in ours.items())
        return {old: new for old, new in pairs if old != new}


def relabel(tree: Tree, mapping: Mapping[str, str]) -> Tree:
    """A copy with new labels. A key is a whole label or a category, whose tags are kept.

    >>> print(relabel(Tree.parse("(NP-PERI (N 0=day))"), {"NP": "RP"}))
    (RP-PERI (N 0=day))
    """
    for label in mapping.values():
        if not label or any(c.isspace() or c in "()" for c in label):
            raise RRGError(f"{label!r} is no label: it is empty, or has a space or a parenthesis")
    copy = tree.copy()
    rename(copy, mapping)
    return copy


def rename(tree: Tree, mapping: Mapping[str, str]) -> None:
    """`relabel`, in place."""
    for node in tree.nodes() if mapping else ():
        for old in (node.label, without_features(node.label), category(node.label)):
            if old in mapping and node.label.startswith(old):
                node.label = mapping[old] + node.label[len(old) :]
                break


def load_scheme(name_or_path: str | Path = "rrgparbank") -> Scheme:
    """A shipped scheme (see `SCHEMES`), or the user's own file."""
    if name_or_path in SCHEMES:
        return _shipped(name_or_path)
    path = Path(name_or_path)
    if not path.is_file():
        raise RRGError(f"{path}: no such scheme; name {_either((*SCHEMES, 'a .toml file'))}")
    try:
        return _checked(path, tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise RRGError(f"{path}: the scheme is not valid TOML: {error}") from None


def best_scheme(labels: Iterable[str]) -> Scheme:
    """The shipped scheme that knows the most of these labels."""
    names = [split_label(label)[0] for label in labels]
    return max(map(_shipped, SCHEMES), key=lambda s: sum(name in s.phrases for name in names))


@lru_cache
def _shipped(name: str) -> Scheme:
    return load_scheme(DATA / "schemes" / f"{name}.toml")


def _either(names: tuple[str, ...]) -> str:
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _checked(path: Path, data: dict[str, Any]) -> Scheme:
    def expect(value: Any, kind: type, key: str) -> Any:
        if not isinstance(value, kind):
            wanted = {"str": "text in quotes", "list": "a list", "dict": "a table"}[kind.__name__]
            raise RRGError(f"{path}: {key} must be {wanted}")
        return value

    def only(table: dict[str, Any], keys: tuple[str, ...], prefix: str = "") -> None:
        for key in table.keys() - keys:
            raise RRGError(f"{path}: the key {prefix}{key} is not one of {_either(keys)}")

    def categories(value: Any, key: str) -> tuple[str, ...]:
        for name in expect(value, list, key):
            if expect(name, str, f"each item of {key}") not in known:
                raise RRGError(f"{path}: {key} names {name}, which [phrases] and [words] lack")
        return tuple(value)

    def entry(value: Any, key: str) -> LabelEntry:
        table = {"about": value} if isinstance(value, str) else dict(expect(value, dict, key))
        only(table, LabelEntry._fields, f"{key}.")
        about = expect(table.pop("about", ""), str, f"{key}.about")
        return LabelEntry(about, **{k: categories(v, f"{key}.{k}") for k, v in table.items()})

    only(data, tuple(f.name for f in fields(Scheme)))
    known = expect(data.get("phrases"), dict, "[phrases]") | expect(
        data.get("words"), dict, "[words]"
    )
    values: dict[str, Any] = {"name": path.stem, "stacks": ()}
    for key, value in data.items():
        if key in ("phrases", "words", "functions", "operators"):
            values[key] = {k: entry(v, f"{key}.{k}") for k, v in expect(value, dict, key).items()}
        elif key == "renames":
            table = expect(value, dict, key)
            values[key] = {k: expect(v, str, f"{key}.{k}") for k, v in table.items()}
        elif key == "stacks":
            values[key] = tuple(categories(v, "a stack") for v in expect(value, list, key))
        elif key in ("arguments", "slots", "adpositional"):
            values[key] = categories(value, key)
        else:
            values[key] = expect(value, str, key)
    stacks = values["stacks"]
    if not stacks or len(stacks[0]) < 3 or not all(stacks):
        raise RRGError(f"{path}: stacks must start with the nucleus, core and clause labels")
    for name in {name for stack in stacks for name in stack} - data["phrases"].keys():
        raise RRGError(f"{path}: a stack names {name}, which [phrases] lacks")
    return Scheme(**values)
