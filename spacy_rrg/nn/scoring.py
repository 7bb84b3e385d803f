"""Running the networks. An ensemble's members vote by averaging their scores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from spacy_rrg.nn.sentence import Batch, Sentence

_WORDS_PER_GROUP = 2048
_SPENT = torch.empty(0)  # in place of scores that have become costs, and would only take room


class Group:
    """Sentences of one length, and their scores as far as they are known. A cost is -ln p."""

    tag_costs: np.ndarray  # [sentence, place, label]
    arc_costs: np.ndarray  # [sentence, dependent, head]

    @torch.inference_mode()
    def __init__(self, taggers: Sequence[nn.Module], sentences: Sequence[Sentence]) -> None:
        # Copies, since callers' sentences point here, and a cycle would keep the arrays alive.
        bare = [Sentence(s.words, s.tiers, s.vectors) for s in sentences]
        self.batch = Batch(bare, next(taggers[0].parameters()).device)
        self.words = [sentence.words for sentence in sentences]
        tagged = [tagger(self.batch) for tagger in taggers]
        self.tag_costs = _costs([one.scores for one in tagged])
        self.tagged = [one._replace(scores=_SPENT) for one in tagged]
        self._taggers: Sequence[Any] = taggers
        self.attached: list[Any] = []

    @torch.inference_mode()
    def role_gains(self, rows: np.ndarray, words: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """[arc, role]: the log odds of each role against none."""
        pairs = zip(self._taggers, self.tagged, strict=True)
        scores = _mean([one.roles(x.for_roles, rows, words, heads) for one, x in pairs])
        return (scores[:, 1:] - scores[:, :1]).cpu().numpy()

    @torch.inference_mode()
    def score_arcs(self, scorers: Sequence[Any]) -> None:
        self._scorers = scorers
        self.attached = [s(self.batch, x) for s, x in zip(scorers, self.tagged, strict=True)]
        self.arc_costs = _costs([attached.scores for attached in self.attached])
        if self.attached[0].tag_scores is not _SPENT:
            self.tag_costs = _costs([attached.tag_scores for attached in self.attached])

    @torch.inference_mode()
    def site_costs(self, rows: np.ndarray, words: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """[arc, site]: the plain sites, and then the same for a branch that crosses."""
        pairs = zip(self._scorers, self.attached, strict=True)
        scores = _mean([scorer.site_scores(x.for_sites, rows, words, heads) for scorer, x in pairs])
        plain = _costs([scores[:, :-1]])
        crossing = np.logaddexp(np.float32(0), -scores[:, -1:].cpu().numpy())
        return np.concatenate([plain, plain + crossing], 1)


def _mean(tensors: list[Tensor]) -> Tensor:
    return tensors[0] if len(tensors) == 1 else torch.stack(tensors).mean(0)


def _costs(scores: list[Tensor]) -> np.ndarray:
    return _mean(scores).log_softmax(-1).neg_().cpu().numpy()


def by_length(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """The numbers of the sentences, in groups of one length."""
    lengths = defaultdict(list)
    for number, sentence in enumerate(sentences):
        lengths[len(sentence.words)].append(number)
    for length, numbers in lengths.items():
        step = max(1, _WORDS_PER_GROUP // length)
        for start in range(0, len(numbers), step):
            yield numbers[start : start + step]
