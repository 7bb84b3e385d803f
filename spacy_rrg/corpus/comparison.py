"""Pairing the sentences of a gold and a predicted corpus, and scoring them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from spacy_rrg.corpus.learnt import fingerprint, learnt_sentences
from spacy_rrg.errors import RRGError
from spacy_rrg.evaluation import Counts, count_brackets, evaluate, f1_interval, permutation_test
from spacy_rrg.projection.scoring import count_arcs, score_dependencies
from spacy_rrg.record import CHECKED, Record, normalise
from spacy_rrg.tree import escape

_COPIES = 5


def _words(record: Record) -> list[str]:
    return [normalise(escape(word)) for word in record["words"]]


def _same_words(one: Record, other: Record) -> bool:
    return one["words"] == other["words"] or _words(one) == _words(other)


def _mismatch(gold: Record, predicted: Record) -> RRGError:
    wanted, found = _words(gold), _words(predicted)
    for i, (one, other) in enumerate(zip(wanted, found, strict=False)):
        if one != other:
            return predicted.error(
                f"word {i + 1} is {predicted['words'][i]!r}, but in {gold.describe()} it is "
                f"{gold['words'][i]!r}. Both files must have the same words."
            )
    return predicted.error(f"it has {len(found)} words, but {gold.describe()} has {len(wanted)}")


class Gold:
    """The sentences of a corpus that can be scored, by RRG trees or else by dependencies."""

    def __init__(self, records: Sequence[Record], name: str, report: Callable[[str], None]) -> None:
        self._all, self._name, self._report = records, name, report
        with_tree = [record for record in records if record.get("tree")]
        self.has_trees = bool(with_tree)
        own = [record for record in with_tree if record.has_own_tree]
        self.records = own or with_tree or [record for record in records if record.get("ud_heads")]
        if not self.records:
            raise RRGError(f"{name}: there are no trees to score against")
        if with_tree and not own:
            report(f"{name}: its trees are automatic, so the score is agreement, not accuracy")
        if left_out := len(records) - len(self.records):
            kind = "no tree or an automatic one" if len(own) < len(with_tree) and own else "no tree"
            report(f"{name}: {left_out:,} of {len(records):,} sentences have {kind}: not scored")

    def leave_out_learnt(self, meta: Mapping[str, Any], model: str) -> int:
        """Do not score a model, with this `meta.json`, on its training trees. Returns how many."""
        if (learnt := learnt_sentences(meta)) is None:
            self._report(
                f"{model}: this model does not record what it was trained on. If {self._name} has "
                "any of its training trees, the score is too high; train it again to be sure."
            )
            return 0
        unseen = [record for record in self.records if fingerprint(record) not in learnt]
        if not unseen:
            raise RRGError(
                f"{self._name}: {model} was trained on all {len(self.records):,} of these trees, "
                "so they cannot measure it. Score it on other trees, such as those of "
                "`train --dev` or the sentences that the editor holds out."
            )
        if left_out := len(self.records) - len(unseen):
            self._report(f"{self._name}: {model} was trained on {left_out:,} trees: not scored")
        self.records = unseen
        return left_out

    def refuse_copies(self, predicted: Sequence[Record], name: str) -> None:
        """Refuse the gold trees themselves, as `parse` and `convert` pass them on.

        They are known by a person's status or by the parser's trees beside them. Failing both, no
        parser gives `_COPIES` trees with nearly all just as a person wrote them.
        """
        pairs = zip(self.records, self.pair(predicted, name), strict=True)
        own = [(gold, one) for gold, one in pairs if one and one.has_own_tree]
        copies = [one for gold, one in own if str(gold.tree()) == str(one.tree())]
        is_parsed = any(record.standing == "automatic" for record in predicted)
        is_sure = len(copies) >= _COPIES or any(one.standing in CHECKED for one in copies)
        if copies and (is_parsed or (is_sure and len(copies) >= 0.9 * len(own))):
            raise RRGError(
                f"{name}: {len(copies):,} of its trees are the gold trees themselves, and no "
                "predictions: `parse` and `convert` keep a person's trees. To score a parser, run: "
                f"spacy-rrg evaluate {self._name} --model MODEL. To score them anyway, add --force."
            )

    def pair(self, predicted: Sequence[Record], name: str) -> list[Record | None]:
        """The prediction for each of `records`: by id where ids correspond, else by order."""
        by_id = {record["id"]: record for record in predicted}
        shared = [(one, by_id[one["id"]]) for one in self.records if one["id"] in by_id]
        clash = next((pair for pair in shared if not _same_words(*pair)), None)
        if clash or len(shared) < len(self.records):
            for gold in (self._all, self.records):
                if len(gold) == len(predicted) and all(
                    map(_same_words, gold, predicted, strict=True)
                ):
                    by_place = dict(zip(map(id, gold), predicted, strict=True))
                    return [by_place[id(record)] for record in self.records]
            if not shared and predicted:
                if len(predicted) != len(self._all):
                    raise RRGError(
                        f"{name} has {len(predicted):,} sentences and {self._name} has "
                        f"{len(self._all):,}, and they have no id in common"
                    )
                clash = next(
                    p for p in zip(self._all, predicted, strict=True) if not _same_words(*p)
                )
        if clash:
            raise _mismatch(*clash)
        return [by_id.get(record["id"]) for record in self.records]

    def score(self, predicted: Sequence[Record], name: str) -> tuple[dict[str, Any], list[Counts]]:
        """The scores with the interval of F1, and the counts of each sentence."""
        key = "tree" if self.has_trees else "ud_heads"
        found = [one if one and one.get(key) else None for one in self.pair(predicted, name)]
        pairs = list(zip(self.records, found, strict=True))
        if missing := found.count(None):
            self._report(
                f"{name}: {missing:,} of {len(found):,} sentences have no "
                f"{'RRG' if self.has_trees else 'dependency'} tree here, and count as nothing found"
            )
        if self.has_trees:
            trees = [(gold.tree(), other.tree() if other else None) for gold, other in pairs]
            scores, counts = evaluate(trees), [count_brackets(*pair) for pair in trees]
            if not (scores["crossing"]["gold"] or scores["crossing"]["predicted"]):
                scores["crossing_f1"] = None
        else:
            filled = [other or Record(words=gold["words"]) for gold, other in pairs]
            scores = score_dependencies(self.records, filled)
            counts = list(map(count_arcs, self.records, filled, strict=True))
        return scores | {"f1_interval": f1_interval(counts), "missing": missing}, counts


def difference(ours: Sequence[Counts], theirs: Sequence[Counts]) -> dict[str, float]:
    """How far our F1 is above theirs, and how often chance would give a gap as wide."""
    gap = sum(ours, Counts()).f1 - sum(theirs, Counts()).f1
    return {"difference": gap, "p_value": permutation_test(ours, theirs)}
