"""Constituency trees whose branches may cross, and their discbracket notation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from unicodedata import normalize

from spacy_rrg.errors import RRGError
lazy from spacy_rrg.render import tree_svg

MAX_DEPTH = 500
# The one argument of an intransitive predicate, and the actor and undergoer of a transitive one.
ROLES = ("S", "A", "P")

_SPACE = re.compile(r"\s")
_FEATURES = re.compile(r"\[[^\]]*\]")
_ROLE = re.compile(r"\[ROLE=(\w+)\]")


def escape(word: str) -> str:
    """Spell a word as it stands in a leaf.

    >>> escape("kavi(n) o")
    'kavi#LRB#n#RRB#_o'
    """
    if word.isalnum():
        return word
    return _SPACE.sub("_", word).replace("(", "#LRB#").replace(")", "#RRB#")


def unescape(leaf: str) -> str:
    return leaf.replace("#LRB#", "(").replace("#RRB#", ")") if "#" in leaf else leaf


@lru_cache(maxsize=4096)
def without_features(label: str) -> str:
    return _FEATURES.sub("", label) or label


def role_of(label: str) -> str:
    """The role in a label, or "" if it has none."""
    return found[1] if (found := _ROLE.search(label)) else ""


@lru_cache(maxsize=4096)
def with_role(label: str, role: str) -> str:
    """The label with this role in place of any other; "" takes the role away.

    >>> with_role("NP[ROLE=S][REF=1]", "A"), with_role("NP[ROLE=S]", "")
    ('NP[REF=1][ROLE=A]', 'NP')
    """
    return _ROLE.sub("", label) + f"[ROLE={role}]" * bool(role)


def without_roles(brackets: str) -> str:
    """A tree in discbracket, less its roles."""
    return _ROLE.sub("", brackets)


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """A label less its function tags and features.

    >>> category("NP-PERI[REF=1]"), category("CORE_N"), category("-LRB-")
    ('NP', 'CORE_N', '-LRB-')
    """
    bare = without_features(label)
    return bare.partition("-")[0] or bare


class Tree:
    """A node. A preterminal has the `index` and `word` of a token, and no children.

    Nodes compare by identity, so they can be dictionary keys; compare trees by `str()`.

    >>> tree = Tree.parse("(CLAUSE (OP 1=mwe) (CORE (PRO 0=nye) (V 2=vyan)))")
    >>> print(tree)
    (CLAUSE (CORE (PRO 0=nye) (V 2=vyan)) (OP 1=mwe))
    >>> tree.children[0].indices(), tree.words()
    ([0, 2], ['nye', 'mwe', 'vyan'])
    """

    __slots__ = ("children", "index", "label", "word")

    def __init__(
        self, label: str, children: Iterable[Tree] = (), index: int = -1, word: str = ""
    ) -> None:
        self.label = label
        self.children = [*children]
        self.index = index
        self.word = word

    @classmethod
    def parse(cls, text: str, words: Sequence[str] | None = None) -> Tree:
        """Read discbracket. Leaves are `index=word` or, if `words` is given, may be `index`.

        With `words`, the leaves must number them all, and take their real forms from them.
        """
        root, leaves = _read_brackets(text)
        if [leaf.index for leaf in leaves] != list(range(len(leaves))):
            root.sort()
            leaves.sort(key=lambda leaf: leaf.index)
            for expected, leaf in enumerate(leaves):
                if leaf.index != expected:
                    fault = "is missing" if leaf.index > expected else "stands twice"
                    raise RRGError(f"leaf {min(leaf.index, expected)} of the tree {fault}")
        if words is not None:
            if len(words) != len(leaves):
                raise RRGError(f"the tree has {len(leaves)} leaves for {len(words)} words")
            for leaf, word in zip(leaves, words, strict=True):
                if leaf.word != word and leaf.word and not _same_word(leaf.word, word):
                    raise RRGError(
                        f"leaf {leaf.index} of the tree is {leaf.word!r}, but the word is {word!r}"
                    )
                leaf.word = word
        return cls(root.label, root.children, root.index, root.word)

    @property
    def is_preterminal(self) -> bool:
        return self.index >= 0

    def nodes(self) -> Iterator[Tree]:
        """This node and all below it, parents before children."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def bottom_up(self) -> list[Tree]:
        """This node and all below it, children before parents."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes[::-1]

    def preterminals(self) -> list[Tree]:
        """In the order of the sentence."""
        leaves = [node for node in self.bottom_up() if node.index >= 0]
        return sorted(leaves, key=lambda node: node.index)

    def indices(self) -> list[int]:
        return [node.index for node in self.preterminals()]

    def words(self) -> list[str]:
        return [node.word for node in self.preterminals()]

    def parents(self) -> dict[Tree, Tree]:
        return {child: node for node in self.bottom_up() for child in node.children}

    def yields(self) -> dict[Tree, int]:
        """The tokens under each node, as a bit mask: bit i is token i."""
        masks: dict[Tree, int] = {}
        for node in self.bottom_up():
            mask = 1 << node.index if node.index >= 0 else 0
            for child in node.children:
                mask |= masks[child]
            masks[node] = mask
        return masks

    def sort(self) -> None:
        """Put the children of every node in the order of their first tokens."""
        first: dict[Tree, int] = {}
        for node in self.bottom_up():
            if len(node.children) > 1:
                node.children.sort(key=first.__getitem__)
            first[node] = first[node.children[0]] if node.children else node.index

    def copy(self) -> Tree:
        copies: dict[Tree, Tree] = {}
        for node in self.bottom_up():
            children = [copies[child] for child in node.children]
            copies[node] = Tree(node.label, children, node.index, node.word)
        return copies[self]

    def __str__(self) -> str:
        parts: list[str] = []
        stack: list[Tree | None] = [self]
        while stack:
            node = stack.pop()
            if node is None:
                parts.append(")")
            elif node.index >= 0:
                parts.append(f" ({node.label} {node.index}={escape(node.word)})")
            else:
                parts.append(" (" + node.label)
                stack.append(None)
                stack.extend(reversed(node.children))
        return "".join(parts)[1:]

    def __repr__(self) -> str:
        return f"Tree.parse({str(self)!r})"

    def _repr_svg_(self) -> str:
        return tree_svg(self)


def has_gap(mask: int) -> bool:
    """Whether a set of tokens is discontinuous.

    >>> has_gap(0b0110), has_gap(0b1010)
    (False, True)
    """
    return bool((mask + (mask & -mask)) & mask)


def _same_word(leaf: str, word: str) -> bool:
    return normalize("NFC", escape(leaf)) == normalize("NFC", escape(word))


def _read_brackets(text: str) -> tuple[Tree, list[Tree]]:
    """The root, and the preterminals as they are written."""
    before, *pieces = text.split("(")
    if before.strip():
        raise _stray(before, is_outside=True)
    roots: list[Tree] = []
    sisters, leaves, stack = roots, [], []
    for piece in pieces:
        if ")" not in piece and len(names := piece.split()) == 1:
            sisters.append(node := Tree(names[0]))
            stack.append(sisters)
            sisters = node.children
            if len(stack) >= MAX_DEPTH:
                raise RRGError(f"the tree is more than {MAX_DEPTH} nodes deep")
            continue
        inside, closer, rest = piece.partition(")")
        if len(names := inside.split()) != 2 or not closer:
            raise _bad_node(names, piece is pieces[-1] and not closer, len(stack))
        number, _, word = names[1].partition("=")
        if not (number.isdigit() and number.isascii() and len(number) < 7):
            raise RRGError(f"leaf {names[1]!r} of the tree is not written as index=word")
        sisters.append(node := Tree(names[0], (), int(number), unescape(word)))
        leaves.append(node)
        if rest != " ":
            closed = rest.count(")")
            if closed > len(stack) or rest.replace(")", "").strip():
                raise _stray(rest, is_outside=closed >= len(stack))
            if closed:
                sisters = stack[-closed]
                del stack[-closed:]
    if stack:
        raise _unclosed(len(stack))
    if len(roots) != 1:
        raise RRGError(f"expected one tree, found {len(roots)}")
    return roots[0], leaves


def _unclosed(missing: int) -> RRGError:
    return RRGError(f"the brackets of the tree do not close: {missing} ')' missing")


def _stray(text: str, is_outside: bool) -> RRGError:
    token = [*text.replace(")", " ").split(), ")"][0]
    if is_outside:
        return RRGError(f"{token!r} stands outside the brackets of the tree")
    return RRGError(f"leaf {token!r} needs a part-of-speech node of its own")


def _bad_node(names: list[str], is_cut_off: bool, depth: int) -> RRGError:
    """`names` follow an opening bracket, and are neither a label nor a label with its leaf."""
    if not names:
        return RRGError("a node of the tree has no label")
    if len(names) > 2:
        return _stray(names[2], is_outside=False)
    if len(names) == 1:
        return RRGError(f"node {names[0]} of the tree is empty")
    if is_cut_off:
        return _unclosed(depth + 1)
    return RRGError(f"node {names[0]} holds both a word and a node")
