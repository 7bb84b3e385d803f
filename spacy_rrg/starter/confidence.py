"""The share of a draft's brackets that can be expected to be right."""

from collections.abc import Mapping, Sequence
from math import log

from spacy_rrg.probabilities import logistic
from spacy_rrg.starter.words.word import GlossedWord

# A logistic fit across languages; `python -m benchmarks.drafts` makes it anew.
WEIGHTS = (1.9, -2.43, -0.16)


def evidence(words: Sequence[GlossedWord], doubts: Mapping[GlossedWord, float]) -> list[float]:
    """A constant, the model's mean doubt of a word, and the log of the number of words."""
    doubt = sum(doubts.get(word, 0.0) for word in words) / max(len(words), 1)
    return [1.0, doubt, log(1 + len(words))]


def confidence(words: Sequence[GlossedWord], doubts: Mapping[GlossedWord, float]) -> float:
    return logistic(WEIGHTS, evidence(words, doubts))
