"""From a parse's probabilities to the share of its brackets that can be expected to be right."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log
from typing import Any

from spacy_rrg.probabilities import logistic
from spacy_rrg.record import is_punctuation, normalise

# A logistic fit across treebanks; `python -m benchmarks.confidence` makes it anew.
WEIGHTS = (0.29, 0.62, 0.22, 0.04, -1.68)
_USUAL_TREES = 500
_REPEATED = 0.85  # what the fit gives a usual sentence where drafts alone were learnt
_COMMON = 100  # word forms by which a language is known
_ENOUGH_WORDS = 60  # to tell that a text is not in that language
_FOREIGN = 0.3  # a text is foreign if it has the common forms this much less often


def _key(words: Sequence[str]) -> str:
    return f"{zlib.crc32(' '.join(words).encode('utf-8', 'replace')):x}"


def _logit(share: float) -> float:
    return log((share + 0.002) / (1.002 - share))


class Calibration:
    """A model is too sure of the automatic trees that it has learnt. So `remembered` has, by a
    hash of the words, what could be expected of those trees before it learnt them.
    """

    def __init__(
        self,
        trees: int = _USUAL_TREES,
        remembered: Mapping[str, float] | None = None,
        counts: Mapping[str, int] | None = None,
    ) -> None:
        self.trees, self.remembered = trees, dict(remembered or {})
        self.counts = dict(counts or {})  # of the word forms that were learnt from
        ranked = sorted(self.counts.items(), key=lambda item: -item[1])
        total = sum(self.counts.values()) or 1
        self._common = {form for form, _ in ranked[:_COMMON]}
        self._coverage = sum(count for _, count in ranked[:_COMMON]) / total
        self._new = sum(count == 1 for _, count in ranked) / total  # Good-Turing
        self._total = sum(self.remembered.values())

    def to_json(self) -> dict[str, Any]:
        return {"trees": self.trees, "remembered": self.remembered, "counts": self.counts}

    def remember(self, words: Sequence[str], confidence: float) -> None:
        if (name := _key(words)) not in self.remembered:
            self.remembered[name] = round(confidence, 3)
            self._total += self.remembered[name]

    def evidence(self, words: Sequence[str], probability: float) -> list[float]:
        """A constant, the log odds of the mean probability, the logs of the words and of the
        training trees, and how far the share of unknown words exceeds that of the same language.
        """
        forms = _forms(words) if self.counts else ()
        unknown = sum(form not in self.counts for form in forms)
        strange = max(0.0, (unknown - 1) / max(len(forms), 1) - self._new) / (1.05 - self._new)
        trees = log(max(self.trees, 10) / _USUAL_TREES)
        return [1.0, _logit(probability), log(len(words) / 10), trees, strange**2]

    def expected(self, words: Sequence[str], probability: float) -> float:
        if self.remembered and (known := self.remembered.get(_key(words))) is not None:
            return known
        share = logistic(WEIGHTS, self.evidence(words, probability))
        # With no trees, the fit says how well the drafts are repeated, and they are no better.
        if self.trees or not self.remembered:
            return share
        return min(1.0, share / _REPEATED) * self._total / len(self.remembered)

    def is_foreign(self, sentences: Sequence[Sequence[str]]) -> bool:
        """Whether these seem to be in another language, or to be split into other tokens."""
        forms = [form for words in sentences for form in _forms(words)]
        seen = sum(form in self._common for form in forms)
        # The commonest forms of a small corpus are partly so by chance.
        expected = (self._coverage - self._new * self._coverage) * len(forms)
        return len(forms) >= _ENOUGH_WORDS and seen < _FOREIGN * expected


def _forms(words: Sequence[str]) -> list[str]:
    return list(filter(None, map(_form, words)))


@lru_cache(maxsize=1 << 16)
def _form(token: str) -> str:
    return "" if is_punctuation(token) else normalise(token)


def form_counts(sentences: Sequence[Sequence[str]]) -> dict[str, int]:
    return Counter(form for words in sentences for form in _forms(words))
