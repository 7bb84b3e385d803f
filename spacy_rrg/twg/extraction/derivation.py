"""From a tree to its derivation, a supertag and a head for each word, and back."""

from collections import Counter, defaultdict
from typing import NamedTuple

from spacy_rrg.errors import RRGError
from spacy_rrg.tree import Tree
from spacy_rrg.twg.extraction.crossing import decross, recross, without_marks
from spacy_rrg.twg.extraction.heads import HeadRules, SpineAnalysis, default_rules
from spacy_rrg.twg.extraction.wrapping import Wrapping, find_wrappings
from spacy_rrg.twg.supertag import ANCHOR, Node, read_supertag
lazy from spacy_rrg.twg.search.astar import PARSED
lazy from spacy_rrg.twg.search.decoder import decode, scores_from_lists  # Numba is slow to import
lazy from spacy_rrg.twg.search.derived import derived_tree, sentence_steps, to_tree
lazy from spacy_rrg.twg.search.grammar import Grammar


class Derivation(NamedTuple):
    heads: list[int]  # words count from 1, and 0 is the root
    supertags: list[str]


def extract(tree: Tree, rules: HeadRules | None = None, *, levels: bool = True) -> Derivation:
    """The derivation from which `derive` gives the tree back.

    Where a supertag has two nodes that a sister could adjoin to, the lower ones are told apart
    by a mark such as `CORE[L=2]`. The published system has no such marks: `levels=False`.
    """
    rules = rules or default_rules()
    original = SpineAnalysis.of(tree, rules)
    analysis = decross(original)
    kept: list[Wrapping] = []
    for wrapping in find_wrappings(original, analysis, rules):
        trial = _Cutter(analysis, rules, [*kept, wrapping]).derivation(levels=True)
        try:
            if str(derive(trial, tree.words())) == str(tree):
                kept.append(wrapping)
        except RRGError:
            continue  # two wrappings that get in each other's way; the mark still tells all
    return _Cutter(analysis, rules, kept).derivation(levels)


def derive(derivation: Derivation, words: list[str]) -> Tree:
    """The tree of a derivation, with its crossing branches restored."""
    grammar = Grammar([read_supertag(text) for text in derivation.supertags])
    choices = [({word: 0.0}, {head: 0.0}) for word, head in enumerate(derivation.heads)]
    if not all(0 <= head <= len(words) for head in derivation.heads):
        raise RRGError("a head is not a word of the sentence")
    parses = decode(grammar, scores_from_lists([choices]))
    if parses.sentences[0]["status"] != PARSED:
        raise RRGError("the supertags do not combine with these heads")
    derived = derived_tree(grammar, list(range(len(words))), sentence_steps(parses, 0))
    return recross(to_tree(derived, words))


class _Cutter:
    """Cuts the decrossed tree into one piece for each word."""

    def __init__(
        self, analysis: SpineAnalysis, rules: HeadRules, wrappings: list[Wrapping]
    ) -> None:
        self.heads = list(analysis.heads)
        self.columns = [self._column(word, spine) for word, spine in enumerate(analysis.spines)]
        self.tops = [column[-1] for column in self.columns]
        # For each word that is attached in the plain ways, the node that it hangs from.
        self.hosts = {
            word: self.columns[head][analysis.levels[word]]
            for word, head in enumerate(analysis.heads)
            if head >= 0
        }
        self.arguments = {
            word
            for word, host in self.hosts.items()
            if rules.is_argument(without_marks(host.label), without_marks(self.tops[word].label))
        }
        self.slots: list[tuple[Node, int, str]] = []
        for wrapping in wrappings:
            self._wrap(wrapping)

    @staticmethod
    def _column(word: int, spine: list[str]) -> list[Node]:
        column = [Node(ANCHOR, word=word)]
        for label in spine:
            column.append(Node(label, column[-1:], word=word))
        return column[1:]

    def _wrap(self, wrapping: Wrapping) -> None:
        word, target = wrapping.word, wrapping.target
        lower, node = self.tops[word], self.columns[target][wrapping.level]
        if word not in self.hosts:
            return
        self.slots.append((self.hosts.pop(word), word, lower.label))
        lower.wrap = True
        upper = self.tops[word] = Node(node.label, [lower], word=word)
        self.columns[word].append(upper)
        self.arguments.discard(word)
        for outer in wrapping.outer:
            self.hosts[outer], self.heads[outer] = upper, word
        self.arguments.add(wrapping.outer[0])
        if node is not self.tops[target]:
            self.heads[word] = target
            return
        self.heads[word], self.heads[target] = self.heads[target], word
        if target in self.hosts:
            self.hosts[word] = self.hosts.pop(target)
        if target in self.arguments:
            self.arguments.add(word)

    def derivation(self, levels: bool) -> Derivation:
        sisters = {word: host for word, host in self.hosts.items() if word not in self.arguments}
        if levels:
            self._mark_levels(sisters)
        slots = self.slots + [
            (host, word, self.tops[word].label)
            for word, host in self.hosts.items()
            if word in self.arguments
        ]
        for host, word, label in slots:
            host.children.append(Node(label, word=word))
            host.children.sort(key=lambda child: child.word)
        for word, host in sisters.items():
            self.tops[word] = Node(host.label, [self.tops[word]], star=True)
        return Derivation([head + 1 for head in self.heads], [top.format() for top in self.tops])

    def _mark_levels(self, sisters: dict[int, Node]) -> None:
        wanted = defaultdict(set)
        for host in sisters.values():
            wanted[host.word].add(host.label)
        for word, labels in wanted.items():
            seen: Counter[str] = Counter()
            for node in reversed(self.columns[word]):
                seen[node.label] += 1
                if node.label in labels and seen[node.label] > 1 and not node.wrap:
                    node.label += f"[L={seen[node.label]}]"
