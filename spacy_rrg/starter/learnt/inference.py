"""The model's stages on one corpus. Each sees what the earlier ones found in the whole corpus."""

from collections.abc import Generator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_rrg.files import atomic_path
from spacy_rrg.probabilities import softmax
from spacy_rrg.resources import DATA
from spacy_rrg.starter.functions import known
from spacy_rrg.starter.functions.known import Annotation
from spacy_rrg.starter.functions.nuclei import Grouper, settle_kind
from spacy_rrg.starter.functions.phrases import noun_phrases
from spacy_rrg.starter.functions.units import Unit
from spacy_rrg.starter.learnt.adaptation import adapted
from spacy_rrg.starter.learnt.facts import numbered, paired
from spacy_rrg.starter.learnt.network import Network
from spacy_rrg.starter.learnt.pair_features import Pairs
from spacy_rrg.starter.learnt.verb_features import Verbs
from spacy_rrg.starter.learnt.word_features import Words
from spacy_rrg.starter.profile import Profile
from spacy_rrg.starter.words.order import Order
from spacy_rrg.starter.words.word import GlossedSentence, GlossedWord, stretches

# The number of classes of each stage.
STAGES = {
    "uses": len(known.USES),
    "uses again": len(known.USES),
    "joins": 2,
    "series": 2,
    "valency": 2,
    "relations": len(known.RELATIONS),
    "relations again": len(known.RELATIONS),
}
# The rules vote too, since they fail in other places than the model.
_VOTE = 0.3  # how far they move the probability from which two words are joined
_CLASS_VOTE = 2.0  # how much likelier they make the uses that fit a word's class
_FITTING = {
    "V": (known.VERB, known.VERBAL),
    "N": (known.CORE, known.OBLIQUE, known.DEPENDENT, known.PREDICATIVE),
    "A": (known.DEPENDENT, known.PREDICATIVE),
    "P": (known.ADPOSITION, known.DEPENDENT),
}
WEIGHTS = DATA / "functions.npz"
Model = dict[str, Network]


class Task(NamedTuple):
    stage: str
    rows: np.ndarray
    labels: np.ndarray  # -1 where the class is not known
    keys: Sequence[np.ndarray]  # groups of rows in which the model may err alike


@cache
def load_model(path: Path = WEIGHTS) -> Model:
    with np.load(path) as arrays:
        return {s: Network(*(arrays[f"{s}.{name}"] for name in Network._fields)) for s in STAGES}


def save_model(model: Model, path: Path) -> None:
    arrays = {f"{s}.{k}": v for s, network in model.items() for k, v in network._asdict().items()}
    with atomic_path(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)  # type: ignore[arg-type]


class Inference:
    """After the stages, `parts` has the units of each of `words.parts`.

    `uses` has the probabilities of each word's use, and `relations` those of each phrase's relation
    to the predicates near it.
    """

    def __init__(
        self,
        sentences: Sequence[GlossedSentence],
        order: Order,
        profile: Profile,
        annotation: Annotation,
    ) -> None:
        self.words, self.profile, self.annotation = Words(sentences, order), profile, annotation
        self.uses: dict[GlossedWord, list[float]] = {}
        self.transitive: dict[GlossedWord, float] = {}
        self.parts: list[list[Unit]] = []
        self.relations: dict[Unit, dict[Unit, list[float]]] = {}

    def run(self, model: Model) -> None:
        """What is known overrides the model, and corrects it where other words are alike."""
        stages = self.stages()
        task = next(stages, None)
        while task:
            logits = adapted(model[task.stage].logits(task.rows), task.labels, task.keys)
            found, is_known = softmax(logits), task.labels >= 0
            found[is_known] = np.eye(found.shape[1])[task.labels[is_known]]
            task = advance(stages, found)

    def stages(self) -> Generator[Task, np.ndarray]:
        """Yields each stage's task, and is sent the probabilities of its classes."""
        words, order = self.words, self.words.order
        if not words.words:
            return
        by_rule = [
            unit
            for sentence, part in words.parts
            for run in stretches(part)
            for unit in noun_phrases(run, order, sentence.translation)
        ]
        ones = [self.annotation.get(word) for word in words.words]
        labels = np.array([one.use if one else -1 for one in ones])
        before, after = (words.near(words.lexeme, offset) + 1 for offset in (-1, 1))
        kinds = numbered(word.kind for word in words.words)
        keys = [words.lexeme, words.marking, words.ending, words.onset, kinds, before, after]
        uses = yield Task("uses", words.first_rows(by_rule), labels, keys)
        uses = yield Task("uses again", words.second_rows(uses), labels, keys)
        for row, word in zip(uses, words.words, strict=True):
            row[list(_FITTING.get(word.kind, ()))] *= _CLASS_VOTE
        uses /= uses.sum(1, keepdims=True)

        phrases = np.array([-1 if not one or one.phrase is None else one.phrase for one in ones])
        same = (phrases >= 0) & (words.near(phrases, 1) == phrases)
        is_known = (labels >= 0) & (words.near(labels, 1) >= 0)
        keys = [words.lexeme, after, paired(kinds, words.near(kinds, 1) + 1), words.marking]
        joins = yield Task("joins", words.join_rows(uses), np.where(is_known, same, -1), keys)

        self.uses = dict(zip(words.words, uses.tolist(), strict=True))
        for word, use in self.uses.items():
            settle_kind(word, use)
        series: dict[GlossedWord, float] = {}
        verbs = Verbs(words, uses)
        if len(verbs.first):
            pairs_of_verbs = [
                (words.words[i], words.words[j])
                for i, j in zip(verbs.first, verbs.second, strict=True)
            ]
            labels = np.array([self._is_series(*pair) for pair in pairs_of_verbs])
            found = yield Task("series", verbs.series_rows(), labels, verbs.series_keys())
            series = {
                second: p
                for (_, second), p in zip(pairs_of_verbs, found[:, 1].tolist(), strict=True)
            }
        transitive = np.zeros(len(words.words))
        if len(verbs.places):
            labels = np.array([one.transitive if (one := ones[i]) else -1 for i in verbs.places])
            keys = [
                keys[verbs.places]
                for keys in (words.lexeme, words.marking, words.ending, words.onset)
            ]
            found = yield Task("valency", verbs.valency_rows(), labels, keys)
            transitive[verbs.places] = found[:, 1]
        self.transitive = dict(zip(words.words, transitive.tolist(), strict=True))

        grouper, joined = (
            Grouper(self.uses, series, order, self.profile),
            (joins[:, 1] > np.where(words.rule_joins, 0.5 - _VOTE, 0.5 + _VOTE)).tolist(),
        )
        for sentence, part in words.parts:
            start = words.numbers[part[0]]
            own = joined[start : start + len(part)]
            self.parts.append(grouper.units(part, own, sentence.translation))

        pairs = Pairs(words, self.parts, uses)
        if not pairs.pairs:
            return
        labels = np.array([self._relation(*pair) for pair in pairs.pairs])
        relations = yield Task("relations", pairs.first_rows(transitive), labels, pairs.groups)
        relations = yield Task(
            "relations again", pairs.second_rows(relations), labels, pairs.groups
        )
        for (unit, nucleus), row in zip(pairs.pairs, relations.tolist(), strict=True):
            self.relations.setdefault(unit, {})[nucleus] = row

    def doubts(self) -> dict[GlossedWord, float]:
        """For each word, the probability that its use or its phrase's relation is another."""
        doubts = {word: 1 - max(use) for word, use in self.uses.items()}
        for unit, choices in self.relations.items():
            best = max(p for row in choices.values() for p in row[1:])
            doubts[unit.head] = (doubts[unit.head] + 1 - best) / 2
        return doubts

    def _is_series(self, first: GlossedWord, second: GlossedWord) -> int:
        ones = [self.annotation.get(word) for word in (first, second)]
        if not (ones[0] and ones[1]) or None in (ones[0].clause, ones[1].clause):
            return -1
        verbal = {ones[0].use, ones[1].use} <= {known.VERB, known.VERBAL, known.PREDICATIVE}
        return int(verbal and ones[0].clause == ones[1].clause)

    def _relation(self, phrase: Unit, nucleus: Unit) -> int:
        ours = [one for word in phrase.words if (one := self.annotation.get(word))]
        theirs = [one for word in nucleus.words if (one := self.annotation.get(word))]
        if not ours or not theirs or any(one.clause is None for one in (*ours, *theirs)):
            return -1
        if len(ours) == 1 and ours[0].use == known.VERBAL and phrase.head.person:
            return -1  # an index, which is an argument in RRG and agreement in GRAID
        clauses = {one.clause for one in theirs if one.use in (known.VERB, known.PREDICATIVE)}
        found = [one.relation or "adjunct" for one in ours if one.clause in clauses]
        if "?" in found:
            return -1
        return max(map(known.RELATIONS.index, found), default=0)


def advance(stages: Generator[Task, np.ndarray], found: np.ndarray) -> Task | None:
    try:
        return stages.send(found)
    except StopIteration:
        return None
