"""Elementary trees (supertags), in the notation of partage-twg."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy_rrg.errors import RRGError
from spacy_rrg.tree import MAX_DEPTH

ANCHOR = "<>"
EMPTY = "-NONE-"
WRAP = "#WRAP#"
_TOKEN = re.compile(r"\([^\s()]*|\)|[^\s()]+")


@dataclass(eq=False, slots=True)
class Node:
    """A node of an elementary or derived tree. With no children, it is a slot or a terminal."""

    label: str
    children: list[Node] = field(default_factory=list)
    star: bool = False  # the children go among those of the host
    wrap: bool = False  # the lower end of a split
    word: int = -1  # in a derived tree, the position of an anchor

    @property
    def is_slot(self) -> bool:
        return not self.children and self.label not in (ANCHOR, EMPTY)

    def nodes(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def spine(self) -> list[Node]:
        """The nodes from the anchor up to this one; none if the anchor is elsewhere."""
        if self.label == ANCHOR:
            return [self]
        for child in self.children:
            if below := child.spine():
                return [*below, self]
        return []

    def format(self, slot_end: str = " )") -> str:
        if not self.children:
            return f"({self.label}{slot_end}" if self.is_slot else self.label
        marks = "*" * self.star + WRAP * self.wrap
        children = [child.format(slot_end) for child in self.children]
        return f"({self.label}{marks} {' '.join(children)})"


def read_supertag(text: str) -> Node:
    top = Node("")
    stack = [top]
    anchors = 0
    for token in _TOKEN.findall(text):
        if token == ")":
            node = stack.pop()
            if not stack or ((node.star or node.wrap) and not node.children):
                raise RRGError(f"supertag {text}: a stray ')', or a mark on a leaf")
        elif token[0] == "(":
            label = token[1:].replace(WRAP, "")
            node = Node(label.rstrip("*"), star=label.endswith("*"), wrap=WRAP in token)
            if not node.label or len(stack) > MAX_DEPTH:
                raise RRGError(f"supertag {text}: a node has no label, or lies too deep")
            if node.star if len(stack) > 1 else node.wrap:
                raise RRGError(f"supertag {text}: * belongs on the root, and {WRAP} below it")
            stack[-1].children.append(node)
            stack.append(node)
        elif token in (ANCHOR, EMPTY):
            anchors += token == ANCHOR
            stack[-1].children.append(Node(token))
        else:
            raise RRGError(f"supertag {text}: {token!r} is neither {ANCHOR} nor {EMPTY}")
    if len(stack) > 1 or len(top.children) != 1 or not top.children[0].children:
        raise RRGError(f"supertag {text}: expected one tree in matching brackets")
    if anchors != 1:
        raise RRGError(f"supertag {text}: expected one anchor {ANCHOR}, found {anchors}")
    return top.children[0]
