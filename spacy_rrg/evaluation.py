"""The score: labelled brackets as in EVALB, with a bracket as a set of tokens.

Function tags, features, preterminals, a `ROOT` node and the tokens that the gold tree tags as
punctuation are ignored. A bracket left with no token is dropped. Every sentence counts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

lazy import numpy as np

from spacy_rrg.errors import RRGError
from spacy_rrg.record import is_punctuation
from spacy_rrg.tree import Tree, category, without_features

ROOT_LABELS = frozenset({"ROOT", "TOP", "VROOT"})
SAMPLES = 10_000
# Beside these, a tag that is made of punctuation marks is one: `.`, `,`, `:` and the quotes.
_PUNCTUATION_TAGS = frozenset(
    {"-LRB-", "-RRB-", "#LRB#", "#RRB#", "$,", "$.", "$[", "$#LRB#", "PUNCT", "PUNC", "PONCT"}
)

_category = lru_cache(maxsize=1 << 12)(category)


@dataclass(frozen=True, slots=True)
class Counts:
    """How many items were right, wanted and given. Scores run from 0 to 100.

    >>> (Counts(1, 2, 1) + Counts(2, 4, 3)).f1
    60.0
    """

    matched: int = 0
    gold: int = 0
    predicted: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.matched + other.matched, self.gold + other.gold, self.predicted + other.predicted
        )

    def __radd__(self, zero: int) -> Counts:
        """Lets `sum` start from its default."""
        return self if zero == 0 else NotImplemented

    @property
    def precision(self) -> float:
        return 100 * self.matched / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.matched / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.matched / max(self.gold + self.predicted, 1)

    def scores(self) -> dict[str, Any]:
        return {"f1": self.f1, "precision": self.precision, "recall": self.recall, **asdict(self)}


@lru_cache(maxsize=1 << 12)
def is_punctuation_tag(label: str) -> bool:
    tag = without_features(label)
    return tag in _PUNCTUATION_TAGS or (is_punctuation(tag) and tag not in ("#", "_", "--"))


def punctuation_mask(gold: Tree) -> int:
    """The tokens that the score ignores, as a bit mask."""
    leaves = (node for node in gold.bottom_up() if node.index >= 0)
    return sum(1 << leaf.index for leaf in leaves if is_punctuation_tag(leaf.label))


def brackets(tree: Tree, ignored_mask: int = 0) -> Counter[tuple[str, int]]:
    """The category and the tokens of each node that is scored.

    >>> brackets(Tree.parse("(ROOT (NP-PERI (N 0=a) (X (, 1=,)) (N 2=b)))"), 0b010)
    Counter({('NP', 5): 1})
    """
    kept = ~ignored_mask
    return Counter(
        (_category(node.label), mask & kept)
        for node, mask in tree.yields().items()
        if node.children and mask & kept and not (node is tree and node.label in ROOT_LABELS)
    )


def _both_brackets(gold: Tree, predicted: Tree | None, ignored: int) -> tuple[Counter, Counter]:
    found = Counter() if predicted is None else brackets(predicted, ignored)
    return brackets(gold, ignored), found


def count_brackets(gold: Tree, predicted: Tree | None) -> Counts:
    """Compare two trees over the same tokens. None is a parse that found nothing."""
    wanted, found = _both_brackets(gold, predicted, punctuation_mask(gold))
    return Counts((wanted & found).total(), wanted.total(), found.total())


def _crosses(mask: int, ignored: int) -> bool:
    """Whether a scored token lies in a gap of the bracket."""
    stretch = (1 << mask.bit_length()) - (mask & -mask)
    return bool(stretch & ~(mask | ignored))


def label_scores(matched: Counter[str], gold: Counter[str], predicted: Counter[str]) -> dict:
    """The scores and counts of each label, commonest first."""
    labels = sorted(gold | predicted, key=lambda label: (-gold[label], label))
    return {name: Counts(matched[name], gold[name], predicted[name]).scores() for name in labels}


def evaluate(pairs: Iterable[tuple[Tree, Tree | None]]) -> dict[str, Any]:
    """Score (gold, predicted) pairs.

    `labels` maps each category, commonest first, to its scores and counts. `crossing` has those
    of the discontinuous nodes.
    """
    # Each tally is of the matched, the gold and the predicted brackets.
    by_label: tuple[Counter[str], ...] = (Counter(), Counter(), Counter())
    crossing = [0, 0, 0]
    sentences = exact = 0
    for gold, predicted in pairs:
        ignored = punctuation_mask(gold)
        wanted, found = _both_brackets(gold, predicted, ignored)
        sentences += 1
        exact += predicted is not None and wanted == found
        for kind, group in enumerate((wanted & found, wanted, found)):
            for (label, mask), count in group.items():
                by_label[kind][label] += count
                if _crosses(mask, ignored):
                    crossing[kind] += count
    return {
        **Counts(*(tally.total() for tally in by_label)).scores(),
        "exact_match": 100 * exact / max(sentences, 1),
        "crossing_f1": Counts(*crossing).f1,
        "crossing": Counts(*crossing).scores(),
        "labels": label_scores(*by_label),
        "sentences": sentences,
    }


def _table(counts: Sequence[Counts]) -> np.ndarray:
    """A row per sentence: the numerator and the denominator of its F1."""
    rows = [(200 * one.matched, one.gold + one.predicted) for one in counts]
    return np.array(rows, dtype=float).reshape(-1, 2)


def _f1(sums: np.ndarray) -> np.ndarray:
    return sums[..., 0] / sums[..., 1].clip(min=1)


def _batches(rows: int) -> list[int]:
    """Share out the samples so that a batch holds about a million numbers."""
    size = max(1, 1_000_000 // max(rows, 1))
    return [min(size, SAMPLES - start) for start in range(0, SAMPLES, size)]


def permutation_test(a: Sequence[Counts], b: Sequence[Counts]) -> float:
    """The two-sided p-value of the difference in F1 between two systems on the same sentences.

    Each sample swaps the two systems' results on a random half of the sentences. The seed is fixed.
    """
    if len(a) != len(b):
        raise RRGError(f"a paired test needs the same sentences, and got {len(a)} and {len(b)}")
    first, second = _table(a), _table(b)
    sum_a, sum_b = first.sum(0), second.sum(0)
    observed = abs(_f1(sum_a) - _f1(sum_b))
    changes = (second - first)[(second != first).any(1)]
    random = np.random.default_rng(0)
    as_large = 0
    for size in _batches(len(changes)):
        moved = random.integers(0, 2, (size, len(changes)), dtype=bool) @ changes
        as_large += int((abs(_f1(sum_a + moved) - _f1(sum_b - moved)) >= observed - 1e-9).sum())
    return (as_large + 1) / (SAMPLES + 1)


def f1_interval(counts: Sequence[Counts]) -> tuple[float, float]:
    """The 95% interval of F1, by a Bayesian bootstrap over sentences. The seed is fixed.

    A small sample may lack the worst and the best sentences. So one more of average size is added,
    all wrong for the lower bound and all right for the upper. Where every sentence is either, this
    is the Clopper-Pearson interval.

    >>> [round(bound, -1) for bound in f1_interval([Counts(8, 8, 8)] * 5)]
    [50.0, 100.0]
    """
    table = _table(counts)
    if not table[:, 1].any():
        return 0.0, 100.0
    # Sentences with the same counts are weighed together, so a large corpus costs little more.
    rows, times = np.unique(table, axis=0, return_counts=True)
    random = np.random.default_rng(0)
    right, total = np.concatenate(
        [random.gamma(times, size=(size, len(rows))) @ rows for size in _batches(len(rows))]
    ).T
    added = random.exponential(table[:, 1].mean(), SAMPLES)
    low = np.percentile(right / (total + added), 2.5)
    high = np.percentile((right + 100 * added) / (total + added), 97.5)
    f1 = _f1(table.sum(0))
    return float(min(low, f1)), float(min(max(high, f1), 100))
