"""A sentence as the networks see it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor


@dataclass(slots=True, eq=False)
class Sentence:
    words: list[str]
    # One string for each token, by name: glosses, morphs, pos, and what the gloss mapper adds.
    tiers: dict[str, list[str]] = field(default_factory=dict)
    # One row for each token, by name: lemma vectors, and the states of frozen models.
    vectors: dict[str, np.ndarray] = field(default_factory=dict)

    def tier(self, name: str) -> list[str]:
        return self.tiers.get(name) or [""] * len(self.words)


@lru_cache(maxsize=64)
@torch.inference_mode(False)
def _masks(lengths: tuple[int, ...], device: torch.device) -> tuple[Tensor, Tensor]:
    """Which places hold words, and which arcs are impossible. One row serves for equal lengths."""
    places = torch.arange(max(lengths) + 1, device=device)
    absent = places > torch.tensor(lengths, device=device)[:, None]
    return ~absent & (places > 0), absent[:, None, :] | (places == places[:, None])


class Batch:
    """Sentences side by side. Place 0 is the root word, and the words follow."""

    def __init__(self, sentences: Sequence[Sentence], device: torch.device) -> None:
        self.sentences, self.device = sentences, device
        lengths = [len(sentence.words) for sentence in sentences]
        self.size, self._is_even = max(lengths) + 1, min(lengths) == max(lengths)
        masks = _masks(tuple(lengths[:1] if self._is_even else lengths), device)
        self.is_word, self._impossible = masks

    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    def tier(self, name: str) -> list[str]:
        return [value for sentence in self.sentences for value in sentence.tier(name)]

    def vectors(self, name: str, width: int) -> Tensor:
        """One row for each word; zeros for a sentence that has no such vectors."""
        rows = [
            s.vectors[name] if name in s.vectors else np.zeros((len(s.words), width), np.float16)
            for s in self.sentences
        ]
        return torch.from_numpy(np.concatenate(rows)).to(self.device).float()

    def pad(self, rows: Tensor, root: Tensor | None = None) -> Tensor:
        """From one row for each word to [sentence, place, width]."""
        count, width = len(self.sentences), rows.shape[1]
        first = rows.new_zeros(width) if root is None else root
        if self._is_even:
            words = rows.view(count, -1, width)
        else:
            words = rows.new_zeros(count, self.size - 1, width)
            words[self.is_word[:, 1:]] = rows
        return torch.cat([first.expand(count, 1, width), words], 1)

    def possible(self, scores: Tensor) -> Tensor:
        """Scores [sentence, dependent, head] that rule out padding, and a word as its own head."""
        return scores.masked_fill(self._impossible, -1e4)
