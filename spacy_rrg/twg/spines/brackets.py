"""Writing a parse as discbracket. Making its nodes first would take as long as the search."""

from collections.abc import Container, Sequence

from spacy_rrg.evaluation import is_punctuation_tag
from spacy_rrg.tree import escape
from spacy_rrg.twg.extraction.heads import SpineAnalysis


def discbracket(
    analysis: SpineAnalysis, words: Sequence[str], doubled: Sequence[Container[int]]
) -> str:
    """The tree of an analysis that starts with the root word, which is left out.

    `doubled` has each word's levels whose node has the category of the one below. Such a node is
    there to join something, so the two become one if it has no more than punctuation.

    >>> spines = [["<root>", "S"], ["N", "NP", "NP"], ["V", "VP"], ["ADV"]]
    >>> analysis = SpineAnalysis(spines, [-1, 2, 0, 0], [0, 1, 1, 1])
    >>> discbracket(analysis, ["cats", "sleep", "now"], [(), [2], (), ()])
    '(S (VP (NP (N 0=cats)) (V 1=sleep)) (ADV 2=now))'
    """
    spines, levels = analysis.spines, analysis.levels
    dependents: list[list[int]] = [[] for _ in spines]
    for word, head in enumerate(analysis.heads[1:], 1):
        dependents[head].append(word)
    order = [*dependents[0]]
    for word in order:
        order += dependents[word]
    texts = [""] * len(spines)
    for word in reversed(order):
        spine, own, first = spines[word], dependents[word], word
        inside = f"{word - 1}={escape(words[word - 1])}"
        for level in range(1, len(spine)):
            sisters = own and [other for other in own if levels[other] == level]
            if level not in doubled[word] or not _are_marks(sisters, spines):
                inside = f"({spine[level - 1]} {inside})"
            if sisters:
                before = ""
                for other in sisters:
                    if other < first:
                        before = f"{before}{texts[other]} "
                    else:
                        inside = f"{inside} {texts[other]}"
                inside, first = before + inside, min(first, sisters[0])
        texts[word] = f"({spine[-1]} {inside})"
    return f"({spines[0][-1]} {' '.join([texts[word] for word in dependents[0]])})"


def _are_marks(words: list[int], spines: list[list[str]]) -> bool:
    return all(is_punctuation_tag(spines[word][-1]) for word in words)
