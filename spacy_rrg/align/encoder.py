"""Links from a pretrained multilingual encoder: words align where their states are alike."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
lazy from tqdm import tqdm

from spacy_rrg.pretrained import encoder_folder
lazy from spacy_rrg.pretrained.states import WordStates

MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
_CHUNK_PAIRS = 500


class WordEncoder:
    """An encoder's states two thirds of the way up, where languages are most alike."""

    def __init__(self, name: str | Path = MULTILINGUAL_BERT, offline_advice: str = "") -> None:
        folder = encoder_folder(name, offline_advice)
        self._states = WordStates(folder, 2 / 3, name)

    def states(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """For each sentence, a row per word: the mean state of its pieces, scaled to length 1."""
        return list(map(_unit, self._states.of(sentences)))

    def similarities(
        self, pairs: Sequence[tuple[Sequence[str], Sequence[str]]]
    ) -> list[np.ndarray]:
        """For each (source, target), the cosines of target words (rows) and source words."""
        results = []
        with tqdm(
            total=len(pairs), desc="Encoding", unit=" pairs", disable=None, leave=False
        ) as bar:
            for start in range(0, len(pairs), _CHUNK_PAIRS):
                part = pairs[start : start + _CHUNK_PAIRS]
                states = self.states([words for pair in part for words in pair])
                results += [f @ e.T for e, f in zip(states[::2], states[1::2], strict=True)]
                bar.update(len(part))
        return results


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
