"""The aligner: counts from a corpus, and soft links for any sentence."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as tensors

from spacy_rrg.align import model
from spacy_rrg.align.posterior import posterior
from spacy_rrg.align.sampler import Bitext, sample
from spacy_rrg.align.spelling import likeness, likeness_matrix
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_path, atomic_text, read_text
from spacy_rrg.record import normalise

Pair = tuple[Sequence[str], Sequence[str]]
MAX_TRAINING_LENGTH = 1024  # longer sentences are aligned, but not learnt from
SPELLING_PRIOR = 2.0  # words that are spelled the same count as seen together this often
_ARRAYS = ("keys", "counts", "jumps", "fertilities")


def _numbered(words: Iterable[str]) -> dict[str, int]:
    """Numbers from 1 up; 0 is the null word."""
    return {word: number for number, word in enumerate(dict.fromkeys(words), 1)}


def _stems(words: Sequence[str], prefix: int) -> list[str]:
    return [normalise(word)[: prefix or None] for word in words]


def _key(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """One number for each pair of types, with a row per target word."""
    return source[None, :] << 32 | target[:, None]


def _bitext(pairs: Sequence[Pair]) -> tuple[Bitext, np.ndarray, dict[str, int], dict[str, int]]:
    """The pairs as arrays, the key of each pair of types, and the two vocabularies."""
    sources = _numbered(word for source, _ in pairs for word in source)
    targets = _numbered(word for _, target in pairs for word in target)
    source = [np.array([0, *map(sources.__getitem__, words)], np.int64) for words, _ in pairs]
    target = [np.array([*map(targets.__getitem__, words)], np.int64) for _, words in pairs]
    blocks = [_key(e, f).ravel() for e, f in zip(source, target, strict=True)]
    keys, cells = np.unique(np.concatenate(blocks), return_inverse=True)
    starts = [np.cumsum([0, *map(len, arrays)]) for arrays in (source, target, blocks)]
    text = Bitext(np.concatenate(source), starts[0], starts[1], cells.astype(np.int32), starts[2])
    return text, keys, sources, targets


def _schedule(size: int, chains: int | None) -> tuple[int, int]:
    """The sweeps of each chain, and the chains. Many short chains beat a few long ones."""
    samples = min(max(int(12_000 / math.sqrt(size)), 24), 600)
    usual = min(max(samples // 14, 3), 10)
    return samples // usual, chains or usual


@dataclass(eq=False)
class Aligner:
    """LinkCounts of efmaral's model (see `model.py`), averaged over the samples of training."""

    sources: dict[str, int]
    targets: dict[str, int]
    prefix: int
    spelling: bool
    keys: np.ndarray  # sorted; `counts` says how often each of these pairs was linked
    counts: np.ndarray
    jumps: np.ndarray
    fertilities: np.ndarray

    def __post_init__(self) -> None:
        # The last row, which stays empty, is that of unseen source words.
        size = len(self.sources) + 2
        smoothing = model.LEXICAL_PRIOR * (len(self.targets) + 1)
        self._totals = np.bincount(self.keys >> 32, self.counts, size) + smoothing
        seen = np.vstack([self.fertilities, np.zeros(model.MAX_FERTILITY + 1)])
        self._fertilities = seen + model.FERTILITY_PRIOR
        self._weights = self.counts**2 / (self.counts + model.DISCOUNT)

    @classmethod
    def train(
        cls,
        pairs: Sequence[Pair],
        seed: int = 0,
        *,
        prefix: int = 0,
        spelling: bool = True,
        chains: int | None = None,
    ) -> Aligner:
        """Learn from pairs of (source words, target words or glosses).

        With `prefix`, words count as one if they begin with the same so many letters. With
        `spelling` off, the lexical prior is flat, as efmaral's is.
        """
        usable = [p for p in pairs if all(0 < len(words) <= MAX_TRAINING_LENGTH for words in p)]
        if not usable:
            jumps = np.full(2 * model.MAX_JUMP + 1, model.JUMP_PRIOR)
            none = np.zeros((1, model.MAX_FERTILITY + 1))
            return cls({}, {}, prefix, spelling, np.zeros(1, np.int64), np.zeros(1), jumps, none)
        stems = [(_stems(source, prefix), _stems(target, prefix)) for source, target in usable]
        text, keys, sources, targets = _bitext(stems)
        pair_prior = np.full(len(keys), model.LEXICAL_PRIOR)
        if spelling:
            alike = np.zeros(len(keys))
            if prefix:  # stems are alike if any of their words are
                cells = [
                    np.pad(likeness_matrix(*pair), ((0, 0), (1, 0))).ravel() for pair in usable
                ]
                np.maximum.at(alike, text.cells, np.concatenate(cells))
            else:
                alike = likeness(["", *sources], ["", *targets], keys >> 32, keys & 0xFFFFFFFF)
            pair_prior += SPELLING_PRIOR * alike
        source_prior = np.full(len(sources) + 1, model.LEXICAL_PRIOR * (len(targets) + 1))
        sweeps, chains = _schedule(len(usable), chains)
        counts, jumps, fertilities = sample(text, pair_prior, source_prior, sweeps, chains, seed)
        kept = (counts > model.LEXICAL_PRIOR / 10) | (keys >> 32 == 0)
        return cls(sources, targets, prefix, spelling, keys[kept], counts[kept], jumps, fertilities)

    def soft(self, source: Sequence[str], target: Sequence[str]) -> np.ndarray:
        """P(target word j aligns to source word i) at `[j, i + 1]`; column 0 is for none."""
        if not len(source) or not len(target):
            return np.ones((len(target), len(source) + 1), np.float32)
        unseen = len(self.sources) + 1
        e = np.array(
            [0] + [self.sources.get(w, unseen) for w in _stems(source, self.prefix)], np.int64
        )
        f = np.array([self.targets.get(w, 0) for w in _stems(target, self.prefix)], np.int64)
        keys = _key(e, f)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        weights = self._weights[places] * (self.keys[places] == keys) + model.LEXICAL_PRIOR
        if self.spelling:
            weights[:, 1:] += SPELLING_PRIOR * likeness_matrix(source, target)
        weights /= self._totals[e]
        weights[:, 0] *= model.NULL_PRIOR / (1 - model.NULL_PRIOR)
        return posterior(weights, self.jumps, self._fertilities[e]).astype(np.float32)

    def save(self, folder: Path) -> None:
        with atomic_path(folder / "counts.safetensors") as draft:
            draft.write_bytes(tensors.save({name: getattr(self, name) for name in _ARRAYS}))
        with atomic_text(folder / "aligner.json") as file:
            json.dump(
                {k: getattr(self, k) for k in ("sources", "targets", "prefix", "spelling")}, file
            )

    @classmethod
    def load(cls, folder: Path) -> Aligner:
        try:
            settings = json.loads(read_text(folder / "aligner.json"))
            arrays = tensors.load((folder / "counts.safetensors").read_bytes())
            aligner = cls(**settings | {name: arrays[name].copy() for name in _ARRAYS})
            shapes = (2 * model.MAX_JUMP + 1,), (len(aligner.sources) + 1, model.MAX_FERTILITY + 1)
            if (aligner.jumps.shape, aligner.fertilities.shape) != shapes:
                raise ValueError("its two files do not belong together")
        except (ValueError, TypeError, KeyError, SafetensorError) as error:
            raise RRGError(f"{folder}: the saved aligner is damaged ({error})") from None
        return aligner
