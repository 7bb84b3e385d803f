"""What the treebank formats share: the virtual root, loose punctuation, and tables of nodes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from spacy_rrg.evaluation import ROOT_LABELS, is_punctuation_tag
from spacy_rrg.record import Record, is_punctuation
from spacy_rrg.tree import MAX_DEPTH, Tree
lazy from spacy_rrg.twg.extraction.derivation import Derivation, extract

EMPTY = "--"
MAX_DERIVED_DEPTH = 200
_NO_FUNCTION = ("", EMPTY, "-", "HD")
_NOT_IN_A_LABEL = re.compile(r"[\s()]")


def attach_loose(tree: Tree, leaves: Iterable[Tree]) -> None:
    """Hang each leaf from the lowest node that holds both of its neighbours, or from the root."""
    parents = tree.parents()
    attached = {leaf.index: leaf for leaf in tree.preterminals()}
    order = sorted(attached)
    following = 0
    for leaf in sorted(leaves, key=lambda leaf: leaf.index):
        while following < len(order) and order[following] < leaf.index:
            following += 1
        node = tree
        if 0 < following < len(order):
            above, node = set(), attached[order[following - 1]]
            while node in parents:
                above.add(node := parents[node])
            node = attached[order[following]]
            while node not in above:
                node = parents[node]
        node.children.append(leaf)
    tree.sort()


def without_root(tree: Tree) -> Tree:
    """Take a `ROOT` node off, unless it joins several parts that are not punctuation."""
    if tree.label not in ROOT_LABELS:
        return tree
    loose = [n for n in tree.children if is_punctuation(n.word) or is_punctuation_tag(n.label)]
    loose = [node for node in loose if node.is_preterminal]
    parts = [node for node in tree.children if node not in loose]
    if len(parts) != 1 or parts[0].is_preterminal:
        tree.label = "ROOT"
        return tree
    if loose:
        attach_loose(parts[0], loose)
    return parts[0]


@lru_cache(maxsize=1 << 12)
def node_label(name: str, edge: str = "") -> str:
    """A label that brackets can hold, with an edge label as its function tag.

    >>> node_label("$("), node_label("NP", "PERI"), node_label("NP-PERI", "PERI")
    ('$[', 'NP-PERI', 'NP-PERI')
    """
    if edge not in _NO_FUNCTION and f"-{edge}" not in name and not is_punctuation_tag(name):
        name = f"{name}-{edge}"
    return _NOT_IN_A_LABEL.sub(lambda m: {"(": "[", ")": "]"}.get(m[0], "_"), name) or EMPTY


def assemble(
    record: Record, leaves: Sequence[Tree], phrases: Mapping[str, Tree], parents: Mapping[Tree, str]
) -> None:
    """Give a record the words and the tree of a table. A node with no parent hangs from the root.

    A table with no phrase is a sentence that has no tree yet.
    """
    record["words"] = [leaf.word for leaf in leaves]
    if not phrases:
        set_column(record, "pos", [leaf.label for leaf in leaves])
        return
    root = Tree("ROOT")
    for node in (*leaves, *phrases.values()):
        name = parents.get(node)
        if name is not None and name not in phrases:
            raise record.error(f"{node.word or node.label!r} hangs from {name}, which is no phrase")
        (root if name is None else phrases[name]).children.append(node)
    for name, node in phrases.items():
        if not node.children:
            raise record.error(f"the phrase {name} ({node.label}) has no daughter")
    level, reached = root.children, 0
    for _ in range(MAX_DEPTH):
        reached += len(level)
        if not (level := [child for node in level for child in node.children]):
            break
    if level:
        raise record.error(f"the tree is more than {MAX_DEPTH} nodes deep")
    if reached < len(leaves) + len(phrases):
        raise record.error("some phrases hang from each other in a circle")
    root.sort()
    record["tree"] = str(without_root(root))


def derivation_of(record: Record) -> Derivation:
    tree = record.tree()
    level = [tree]
    for _ in range(MAX_DERIVED_DEPTH):
        if not (level := [child for node in level for child in node.children]):
            return extract(tree)
    raise record.error(
        f"the tree is more than {MAX_DERIVED_DEPTH} nodes deep, too deep to be written as "
        "supertags. Write discbracket or JSON Lines."
    )


def set_column(record: Record, key: str, cells: Sequence[str]) -> None:
    values = ["" if cell == EMPTY else cell for cell in cells]
    if any(values):
        record[key] = values


def column(record: Record, key: str, spell: Callable[[str], str]) -> list[str]:
    """A value for each token, as the format spells it; `--` where there is none."""
    values = record.get(key)
    if not isinstance(values, list) or len(values) != len(record["words"]):
        values = [""] * len(record["words"])
    return [spell(str(value)) if value else EMPTY for value in values]


def take_apart(
    record: Record, spell: Callable[[str], str]
) -> tuple[list[Tree], list[Tree], dict[Tree, Tree]]:
    """The leaves, the phrases from the bottom up, and their parents, less any `ROOT` node."""
    if not record.get("tree"):
        pairs = enumerate(zip(record["words"], column(record, "pos", spell), strict=True))
        return (
            [Tree(node_label(tag), index=i, word=spell(word)) for i, (word, tag) in pairs],
            [],
            {},
        )
    tree = record.tree()
    nodes, parents = tree.bottom_up(), tree.parents()
    for node in nodes:
        node.label, node.word = spell(node.label), node.word and spell(node.word)
    phrases = [node for node in nodes if node.children]
    if tree.label in ROOT_LABELS and len(phrases) > 1:
        phrases.remove(tree)
        parents = {node: parent for node, parent in parents.items() if parent is not tree}
    return tree.preterminals(), phrases, parents


def as_read(
    leaves: Sequence[Tree], phrases: Sequence[Tree], parents: Mapping[Tree, Tree]
) -> Record:
    """The keys that a reader makes of what `take_apart` gave. This uses up the nodes."""
    names = {node: str(number) for number, node in enumerate(phrases)}
    for node in phrases:
        node.children = []
    shown = Record()
    by_name = {name: node for node, name in names.items()}
    assemble(shown, leaves, by_name, {node: names[parent] for node, parent in parents.items()})
    return shown
