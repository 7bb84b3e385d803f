"""Hanging each affix or clitic on the layer of its host's clause or phrase that its gloss names."""

from collections.abc import Iterator, Mapping, Sequence

from spacy_rrg.corpus.parts import Part
from spacy_rrg.gloss.table import GlossTable, Morpheme, Participant
from spacy_rrg.scheme import load_scheme
from spacy_rrg.tree import Tree, category, role_of, with_role

# A stem's leaf, the whole word, and each of its other parts with its index.
Bound = tuple[Tree, Part, list[tuple[int, Part]]]
_CLAUSAL = ("NUC", "CORE", "CLAUSE")
_NOMINAL = ("NUC_N", "CORE_N", "NP")


def marker_roles(
    markers: Sequence[Participant | None], transitive: bool, ergative: bool
) -> list[str]:
    """The role of each person marker of one predicate. None is a marker that says nothing.

    >>> marker_roles([Participant("1"), Participant(gender="7")], False, False)
    ['A', 'P']
    >>> marker_roles([Participant(gender="IV")], True, True)
    ['P']
    """
    ones = [one or Participant("3") for one in markers]
    sides = {one.side for one in ones}
    different = {one[:3] for one in ones if one.person or one.gender}
    transitive |= bool(sides & {"obj", "erg"}) or (len(different) > 1 and not ergative)
    if not transitive:
        return ["S"] * len(ones)
    roles, has_actor = [], bool(sides & {"subj", "erg"})
    for one in ones:
        if one.side or one.role in ("A", "P"):
            is_actor = one.role == "A" or (one.side not in ("obj", "abs") and one.role != "P")
        elif one.person or (one.gender and not ergative):
            is_actor, has_actor = not has_actor, True
        else:
            is_actor = not ergative
        roles.append("A" if is_actor else "P")
    return roles


class Hanger:
    """Works on trees with RRGparbank's labels. `names` has the corpus's own, where they differ.

    `ergative` says whether a verb's gender or number is that of its P, and not of its A.
    """

    def __init__(
        self, table: GlossTable, names: Mapping[str, str] | None = None, ergative: bool = False
    ) -> None:
        self.table, self.names, self.ergative = table, dict(names or {}), ergative

    def hang(self, tree: Tree, words: Sequence[Bound]) -> None:
        layers = _Layers(tree)
        markers: dict[Tree, list[tuple[Tree, Participant]]] = {}
        for host, word, parts in words:
            phrase = layers.above(host, "NP", "PP", "AP", "ADVP", "QP", *_CLAUSAL)
            is_verb = bool(phrase and category(phrase.label) in _CLAUSAL)
            predicates = is_verb or bool(phrase and layers.mother(phrase) == "NUC")
            core = layers.own(host, "CORE") if predicates else None
            for index, part, morpheme in self._read(word, parts, "V" if is_verb else "N"):
                leaf = Tree("X", index=index, word=part.word)
                ones = morpheme.participants if morpheme and not morpheme.lexical else ()
                if morpheme and ones and core and (is_verb or ones[0].side != "psor"):
                    has_tense = any(one.role == "OP-TNS" for one in morpheme.operators)
                    leaf.label = "PRO" + "-TNS" * has_tense
                    markers.setdefault(core, []).append((leaf, ones[0]))
                elif morpheme:
                    _place(leaf, host, morpheme, bool(core), layers)
                else:
                    layers.parents[host].children.append(leaf)
        for core, found in markers.items():
            self._index(core, found, layers)

    def _read(
        self, word: Part, parts: list[tuple[int, Part]], word_class: str
    ) -> Iterator[tuple[int, Part, Morpheme | None]]:
        """Each part as the whole word has it, since its neighbours may settle what it means."""
        left = list(self.table.morphemes(word.gloss, word.morph, word_class))
        for index, part in parts:
            found = next((one for one in left if one.gloss == part.gloss.strip("-=")), None)
            if found:
                left.remove(found)
            if not (found and (found.lexical or found.participants or found.operators)):
                found = next(iter(self.table.morphemes(f"-{part.gloss}", "", word_class)), found)
            yield index, part, found

    def _index(self, core: Tree, markers: list[tuple[Tree, Participant]], layers: _Layers) -> None:
        """Bound pronouns are the arguments, and nouns that double them go out of the core."""
        clause = layers.above(core, "CLAUSE")
        inner = [node for node in core.children if role_of(node.label)]
        nouns = list(inner)
        for node in clause.children if clause and layers.parents[core] is clause else ():
            nouns += node.children if category(node.label) == "PrCS" else [node]
        found = {role_of(node.label) for node in nouns}
        roles = marker_roles([one for _, one in markers], bool(found & {"A", "P"}), self.ergative)
        for node in nouns if "S" not in roles else ():
            if role_of(node.label) == "S":
                node.label = with_role(node.label, "A")
        made = {role: Tree(with_role("NP", role)) for role in roles}
        for (leaf, _), role in zip(markers, roles, strict=True):
            made[role].children.append(leaf)
        for node in inner:
            if clause and role_of(node.label) in made:
                core.children.remove(node)
                clause.children.append(node)
                layers.parents[node] = clause
        core.children += made.values()


def put_doubles_in_core(tree: Tree, stems: set[int]) -> None:
    """Undo what `Hanger` does to a noun that an affix doubles. `stems` are the other leaves."""
    for clause in tree.bottom_up():
        for core in [node for node in clause.children if category(node.label) == "CORE"]:
            marked = (node for node in core.children if role_of(node.label))
            roles = {role_of(node.label) for node in marked if stems.isdisjoint(node.indices())}
            doubles = [node for node in clause.children if role_of(node.label) in roles]
            clause.children = [node for node in clause.children if node not in doubles]
            core.children += doubles


class _Layers:
    """Finding the layers of a word's own clause or noun phrase."""

    def __init__(self, tree: Tree) -> None:
        self.parents = tree.parents()

    def mother(self, node: Tree) -> str:
        return category(self.parents[node].label) if node in self.parents else ""

    def above(self, node: Tree, *names: str) -> Tree | None:
        while node in self.parents:
            node = self.parents[node]
            if category(node.label) in names:
                return node
        return None

    def own(self, word: Tree, name: str) -> Tree | None:
        """That layer, above the word or else beside it; failing that, the next one up."""
        stack = _CLAUSAL if name in _CLAUSAL else _NOMINAL
        wanted = stack[stack.index(name) :]
        node = self.above(word, *wanted, *(_CLAUSAL if stack is _NOMINAL else ()))
        if not node or category(node.label) not in stack:
            return None
        lower = node
        while lower.children and category(lower.label) != name:
            lower = load_scheme().head(lower)
        return lower if lower.children else node


def _place(leaf: Tree, host: Tree, morpheme: Morpheme, is_verbal: bool, layers: _Layers) -> None:
    """An operator, linker, possessor or case goes to its layer, and all else beside the host."""
    node, mother, leaf.label = leaf, None, "PRT"
    stack = _CLAUSAL if is_verbal else _NOMINAL
    operators = [operator for operator in morpheme.operators if operator.layer in stack]
    if morpheme.linker or (is_verbal and "VerbForm" in morpheme.features):
        leaf.label, core = "CLM", layers.own(host, "CORE") if is_verbal else None
        mother = core and (core if layers.mother(core) == "CORE" else layers.own(host, "CLAUSE"))
    elif morpheme.lexical and not operators:
        leaf.label = host.label
    elif not is_verbal and any(one.person or one.side == "psor" for one in morpheme.participants):
        leaf.label, mother = "PRO", layers.own(host, "CORE_N")
        node = Tree("NP", [leaf]) if mother else leaf
    elif operators:
        mother = layers.own(host, operators[0].layer)
        is_there = mother and category(mother.label) == operators[0].layer
        leaf.label = operators[0].role if is_there else leaf.label
    elif "Case" in morpheme.features and not is_verbal:
        mother = layers.own(host, "NP")
    (mother or layers.parents[host]).children.append(node)
