"""Roles in the grammar of spines: an argument's head word is scored with its predicate."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from spacy_rrg.roles import fill_slots
from spacy_rrg.tree import ROLES, category, role_of, with_role, without_features
from spacy_rrg.twg.extraction.heads import SpineAnalysis

CLASSES = ("", *ROLES)
# The log odds [arc, role] against no role, given three arrays: sentence, argument and predicate.
RoleGains = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def role_numbers(analysis: SpineAnalysis) -> list[int]:
    """For each word, the place in `CLASSES` of the role in its spine."""
    roles = (next(filter(None, map(role_of, spine)), "") for spine in analysis.spines)
    return [CLASSES.index(role) if role in CLASSES else 0 for role in roles]


def role_places(analysis: SpineAnalysis) -> Iterable[tuple[str, str]]:
    """The label of each node that has a role, and the category of its mother."""
    for word, spine in enumerate(analysis.spines):
        for level, label in enumerate(spine):
            if role_of(label) and analysis.heads[word] >= 0:
                yield without_features(label), category(_mother(analysis, word, level))


def _mother(analysis: SpineAnalysis, word: int, level: int) -> str:
    spine = analysis.spines[word]
    if level + 1 < len(spine):
        return spine[level + 1]
    return analysis.spines[analysis.heads[word]][analysis.levels[word]]


class RoleGiver:
    """`places` are the labels and mothers of the nodes that may have a role, commonest first."""

    def __init__(self, places: Iterable[Sequence[str]]) -> None:
        self.places = [(label, mother) for label, mother in places]
        self._labels = {label for label, _ in self.places}
        self._mothers = {mother for _, mother in self.places}

    def arguments(self, analysis: SpineAnalysis) -> dict[int, list[tuple[int, int, bool]]]:
        """By predicate: the word and level of each argument, and whether it has the usual mother.

        An argument is the top of a spine, or is just below it, as in a precore slot.
        """
        found, labels = defaultdict(list), self._labels
        for word, spine in enumerate(analysis.spines):
            for level in (len(spine) - 1, len(spine) - 2) if len(spine) > 1 else ():
                if level > 0 and without_features(spine[level]) in labels:
                    head = analysis.heads[word]
                    mother = category(_mother(analysis, word, level)) if head >= 0 else ""
                    if mother in self._mothers:
                        is_usual = mother == self.places[0][1] or level + 1 < len(spine)
                        found[head].append((word, level, is_usual))
                    break
        return found

    def give(self, analyses: Mapping[int, SpineAnalysis], gains: RoleGains) -> None:
        """Put the roles that gain most into the spines of these sentences, which are by row."""
        groups = [
            (row, head, arguments)
            for row, analysis in (analyses.items() if self.places else ())
            for head, arguments in self.arguments(analysis).items()
        ]
        arcs = [(row, word, head) for row, head, group in groups for word, _, _ in group]
        found = iter(gains(*np.array(arcs).T).tolist() if arcs else ())
        for row, _, arguments in groups:
            candidates = [((word, level), tier, next(found)) for word, level, tier in arguments]
            for (word, level), role in fill_slots(candidates).items():
                spines = analyses[row].spines
                spine = spines[word] = spines[word].copy()
                spine[level] = with_role(spine[level], role)
