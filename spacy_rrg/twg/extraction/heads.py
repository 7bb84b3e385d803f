"""Head and argument rules, and a tree seen through them as a spine and a head for each word."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spacy_rrg.errors import RRGError
from spacy_rrg.files import read_text
from spacy_rrg.resources import DATA
from spacy_rrg.tree import Tree, without_features


class HeadRules:
    """See `data/extraction.toml`, which is the default."""

    def __init__(self, path: Path) -> None:
        try:
            data = tomllib.loads(read_text(path))
            self.links: list[list[str]] = data["links"]
            self._unfit = [re.compile(pattern) for pattern in data["unfit"]]
            self._heads = [
                (re.compile(rule["parent"]), [re.compile(pattern) for pattern in rule["prefer"]])
                for rule in data["heads"]
            ]
            self._arguments = [
                (re.compile(rule["parent"]), re.compile(rule["child"]))
                for rule in data["arguments"]
            ]
        except (tomllib.TOMLDecodeError, re.error, TypeError) as error:
            raise RRGError(f"{path}: {error}") from None
        except KeyError as error:
            raise RRGError(f"{path}: the rules lack {error}") from None
        self.rank = cache(self._rank)
        self.is_argument = cache(self._is_argument)

    def _rank(self, parent: str, child: str) -> tuple[int, int]:
        """The child with the lowest rank is the head."""
        parent, child = without_features(parent), without_features(child)
        unfit = max((i for i, p in enumerate(self._unfit, 1) if p.fullmatch(child)), default=0)
        prefer = next((prefer for pattern, prefer in self._heads if pattern.fullmatch(parent)), [])
        return unfit, next((i for i, p in enumerate(prefer) if p.fullmatch(child)), len(prefer))

    def _is_argument(self, parent: str, child: str) -> bool:
        parent, child = without_features(parent), without_features(child)
        return any(p.fullmatch(parent) and c.fullmatch(child) for p, c in self._arguments)


@cache
def default_rules() -> HeadRules:
    return HeadRules(DATA / "extraction.toml")


@dataclass
class SpineAnalysis:
    """Any tree, crossing or not, as three facts about each word.

    Its *spine* is the labels of the nodes that it heads, from the preterminal up. The top of the
    spine hangs from the node at `level` in the spine of the word `head`; the root's head is -1.
    """

    spines: list[list[str]]
    heads: list[int]
    levels: list[int]

    @classmethod
    def of(cls, tree: Tree, rules: HeadRules | None = None) -> SpineAnalysis:
        rank = (rules or default_rules()).rank
        nodes = tree.bottom_up()
        size = sum(node.is_preterminal for node in nodes)
        analysis = cls([[] for _ in range(size)], [-1] * size, [0] * size)
        words: dict[Tree, int] = {}
        for node in nodes:
            word = node.index
            if node.children:
                word = words[min(node.children, key=lambda c: rank(node.label, c.label))]  # noqa: B023
                for child in node.children:
                    if words[child] != word:
                        analysis.heads[words[child]] = word
                        analysis.levels[words[child]] = len(analysis.spines[word])
            words[node] = word
            analysis.spines[word].append(node.label)
        return analysis

    def nodes(self, words: list[str]) -> list[list[Tree]]:
        """The nodes of each spine, joined into one sorted tree."""
        columns = []
        for index, spine in enumerate(self.spines):
            column = [Tree(spine[0], (), index, words[index])]
            for label in spine[1:]:
                column.append(Tree(label, column[-1:]))
            columns.append(column)
        for column, head, level in zip(columns, self.heads, self.levels, strict=True):
            if head >= 0:
                columns[head][level].children.append(column[-1])
        columns[self.heads.index(-1)][-1].sort()
        return columns

    def tree(self, words: list[str]) -> Tree:
        return self.nodes(words)[self.heads.index(-1)][-1]

    def limit_depth(self, most: int) -> None:
        """Hang from the root whatever would lie deeper than so many nodes."""
        root = self.heads.index(-1)
        dependents = defaultdict(list)
        for word, head in enumerate(self.heads):
            dependents[head].append(word)
        waiting = [(root, 0)]
        for word, above in waiting:
            if above + len(self.spines[word]) > most and word != root:
                self.heads[word], self.levels[word], above = root, len(self.spines[root]) - 1, 1
            depth = above + len(self.spines[word])
            waiting += [(other, depth - self.levels[other]) for other in dependents[word]]

    def dominates(self, word: int, other: int) -> bool:
        while other not in (word, -1):
            other = self.heads[other]
        return other == word
