"""A small log-linear model that picks one of several candidates, from hashed features."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

_BITS = 21
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# The features of each candidate of each item [item, candidate, feature]; the right candidate of
# each item; and how much each item counts, 0 if its right candidate is unknown.
Batch = tuple[np.ndarray, np.ndarray, np.ndarray]


@lru_cache(maxsize=1 << 17)
def _code(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def codes(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(_code, texts), np.uint64)


def conjoin(templates: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    """A feature for each template, which is a list of codes; they broadcast, and stack last."""
    hashes = []
    for number, parts in enumerate(templates, 1):
        mixed = np.full(1, number << 40, np.uint64)
        for part in parts:
            mixed = (mixed ^ part ^ mixed >> np.uint64(29)) * _MULTIPLIER
        hashes.append((mixed >> np.uint64(64 - _BITS)).astype(np.int32))
    return np.stack(np.broadcast_arrays(*hashes), axis=-1)


def with_classes(features: np.ndarray, count: int) -> np.ndarray:
    """Features [item, feature] as those of `count` classes to choose among."""
    return features[:, None, :] + np.arange(count, dtype=np.int32)[:, None] & (1 << _BITS) - 1


class Chooser:
    """Trained briefly and with small steps, so that it learns tendencies and not the noise."""

    def __init__(self) -> None:
        self._weights = np.zeros(1 << _BITS, np.float32)

    def log_probabilities(self, features: np.ndarray) -> np.ndarray:
        scores = self._weights[features].sum(axis=-1)
        scores -= scores.max(axis=-1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))

    def train(self, batch: Callable[[int], Batch], size: int, epochs: int, rate: float) -> Chooser:
        """AdaGrad over `size` batches, which are made as they are needed."""
        squares = np.ones_like(self._weights)
        random = np.random.default_rng(0)
        for _ in range(epochs):
            for number in random.permutation(size):
                features, right, counts = batch(number)
                known = counts > 0
                features = features[known]
                errors = -np.exp(self.log_probabilities(features))
                errors[np.arange(len(errors)), right[known]] += 1
                errors *= counts[known, None]
                large = np.abs(errors) > 0.003
                touched = features[large].ravel()
                steps = np.repeat(errors[large], features.shape[-1])
                np.add.at(squares, touched, steps * steps)
                np.add.at(self._weights, touched, rate * steps / np.sqrt(squares[touched]))
        return self
