"""The labels of a figure, before they have places.

Every node stands in the column of its head word, so a spine is one vertical line, and no other
label shares its column.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from spacy_rrg.render.tiers import printable
from spacy_rrg.scheme import Scheme
from spacy_rrg.tree import Tree, role_of, with_role, without_features


@dataclass(eq=False)
class Vertex:
    """A label to draw. `sides` stand on its row and point at it with arrows."""

    label: str
    column: int
    children: list[Vertex] = field(default_factory=list)
    sides: list[Vertex] = field(default_factory=list)
    number: int | None = None
    subscript: str = ""
    is_side: bool = False
    role: str = ""
    tie: str = "stem"  # the kind of line to its word, if it has no children; "" for none
    origin: int | None = None  # the column of that word or morpheme, if it is another


def treebank(tree: Tree, scheme: Scheme, column_of: Callable[[Tree], int]) -> dict[Tree, Vertex]:
    """Every node as it is, children before parents."""
    numbers = {node: i for i, node in enumerate(tree.nodes())}
    made: dict[Tree, Vertex] = {}
    for node in tree.bottom_up():
        column = made[scheme.head(node)].column if node.children else column_of(node)
        children = [made[child] for child in node.children]
        label, role = printable(with_role(node.label, "")), shown_role(role_of(node.label))
        made[node] = Vertex(label, column, children, number=numbers[node], role=role)
    return made


def shown_role(role: str) -> str:
    return role and f":{role}"


def subscripted(label: str) -> tuple[str, str]:
    label = printable(without_features(label))
    main, _, subscript = label.partition("_")
    return (main, subscript) if main and subscript.isalpha() else (label, "")
