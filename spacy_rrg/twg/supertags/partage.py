"""The pruning and the output of `partage-twg astar`, around our decoder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from spacy_rrg.errors import RRGError, place
from spacy_rrg.twg.search.astar import PARSED
from spacy_rrg.twg.search.chart import WRAPPED
from spacy_rrg.twg.search.decoder import MAX_TOKENS, Parses, scores_from_lists
from spacy_rrg.twg.search.derived import derived_tree, sentence_steps, to_brackets
from spacy_rrg.twg.search.estimates import Scores
from spacy_rrg.twg.search.grammar import Grammar
from spacy_rrg.twg.supertag import Node, read_supertag


class ScoredWord(Protocol):
    @property
    def word(self) -> str: ...
    @property
    def heads(self) -> list[tuple[int, float]]: ...
    @property
    def supertags(self) -> list[tuple[str, float]]: ...
    @property
    def line(self) -> int: ...


@dataclass(frozen=True)
class Pruning:
    max_tags: int | None = None
    max_heads: int | None = None
    beta: float = 0.0
    min_probability: float = 0.0
    softmax: bool = False

    def keep[T](self, entries: list[tuple[T, float]], most: int | None) -> list[tuple[T, float]]:
        """On a tie, the later entry stays."""
        best = sorted(entries, key=lambda entry: entry[1])[::-1][:most]
        least = max(self.min_probability, self.beta * best[0][1]) if best else 0
        return [entry for entry in best if entry[1] >= least]

    def head_costs(self, token: ScoredWord, length: int) -> dict[int, float]:
        heads = self.keep(sorted(dict(token.heads).items()), self.max_heads)
        if not heads:
            return dict.fromkeys(range(length + 1), 0.0)
        if self.softmax:
            total = sum(math.exp(value) for _, value in heads)
            heads = [(head, math.exp(value) / total) for head, value in heads]
        return {head: -math.log(p) for head, p in heads if p > 0 and head <= length}


def prepare(
    sentences: Sequence[Sequence[ScoredWord]],
    pruning: Pruning,
    starts: Sequence[str] | None,
    name: str,
) -> tuple[Grammar, Scores]:
    """Prune the candidates of the file `name`, and compile the supertags that are left."""
    numbers: dict[str, int] = {}
    supertags: list[Node] = []

    def tag_costs(token: ScoredWord) -> dict[int, float]:
        costs: dict[int, float] = {}
        for text, probability in pruning.keep(token.supertags, pruning.max_tags):
            if text not in numbers:
                numbers[text] = len(supertags)
                try:
                    supertags.append(read_supertag(text))
                except RRGError as error:
                    raise RRGError(f"{place(name, token.line)}: {error}") from None
            if probability > 0:
                costs.setdefault(numbers[text], -math.log(probability))
        return costs

    for sentence in sentences:
        if len(sentence) > MAX_TOKENS:
            raise RRGError(
                f"{place(name, sentence[0].line)}: the sentence has {len(sentence)} tokens, and "
                f"the limit is {MAX_TOKENS}. Is an empty line missing?"
            )
    scores = scores_from_lists(
        [
            [(tag_costs(t), pruning.head_costs(t, len(tokens))) for t in tokens]
            for tokens in sentences
        ]
    )
    return Grammar(supertags, starts), scores


@dataclass(frozen=True)
class Printing:
    verbose: bool = False
    derivation: bool = True
    tree: bool = False

    def lines(
        self, sentences: Sequence[Sequence[ScoredWord]], grammar: Grammar, parses: Parses
    ) -> Iterator[str]:
        end = 0
        for number, tokens in enumerate(sentences):
            words, result = [token.word for token in tokens], parses.sentences[number]
            start, end = end, end + len(words)
            if self.verbose:
                yield f"# SENT: {' '.join(words)}"
                yield f"# LENGTH: {len(words)}"
                yield f"# ARCS: {result['items']}"
            if result["status"] == PARSED:
                chosen = parses.words[start:end].tolist()
                yield from self._parse(grammar, words, chosen, sentence_steps(parses, number))
                if self.verbose:
                    yield f"# WEIGHT: {float(result['weight']) + 0.0!r}"
            else:
                yield f"# NO PARSE FOR: {' '.join(words)}"
            yield ""

    def _parse(
        self, grammar: Grammar, words: list[str], chosen: list[tuple], steps: list[tuple[int, ...]]
    ) -> Iterator[str]:
        tags = [tag for tag, _, _ in chosen]
        if self.derivation:
            used = {
                (word, grammar.positions[tags[word]][state].node)
                for rule, word, state, *_ in steps
                if rule == WRAPPED
            }
            for word, (tag, head, _) in enumerate(chosen):
                supertag = grammar.supertags[tag]
                unused = {
                    n for i, n in enumerate(supertag.nodes()) if n.wrap and (word, i) not in used
                }
                text = (_without_splits(supertag, unused) if unused else supertag).format(")")
                yield f"{word + 1}\t{words[word]}\t{head}:1.0\t{text}:1.0"
        if self.tree:
            yield to_brackets(derived_tree(grammar, tags, steps), words)


def _without_splits(node: Node, splits: set[Node]) -> Node:
    children = [_without_splits(child, splits) for child in node.children]
    return replace(node, children=children, wrap=node.wrap and node not in splits)
