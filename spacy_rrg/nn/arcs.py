"""The scores of heads, and of the sites at which words attach to them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from spacy_rrg.nn.layers import Dropout, PartScorer, cross_entropy
from spacy_rrg.nn.sentence import Batch
from spacy_rrg.nn.tagger import Tagged

_DISTANCES = (-15, -9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 5, 8, 14)
_BUCKETS = len(_DISTANCES) + 2


class Attached(NamedTuple):
    """What an arc scorer hands on."""

    own: Tensor  # [sentence, place, width]: the states from which arcs are scored
    scores: Tensor  # [sentence, dependent, head]
    tag_scores: Tensor  # the tagger's, or better ones
    for_sites: Tensor


@lru_cache(maxsize=64)
@torch.inference_mode(False)
def _distance_buckets(size: int, device: torch.device) -> Tensor:
    """[dependent, head]: how far the head is, and on which side. The root has its own bucket."""
    places = torch.arange(size, device=device)
    buckets = torch.bucketize(places - places[:, None], torch.tensor(_DISTANCES, device=device))
    buckets[:, 0] = _BUCKETS - 1
    return buckets


class Reviser(nn.Module):
    """Scores a word's spine anew, seeing its likely head and its dependents on either side.

    It gains nothing, and no config has it. Stored models need it to give their trees.
    """

    def __init__(self, width: int, parts: Sequence[Sequence[str]], dropout: float) -> None:
        super().__init__()
        self.messages = nn.Linear(width, 4 * width)
        self.dropout = Dropout(dropout)
        self.scorer = PartScorer(width, parts)

    def forward(self, batch: Batch, states: Tensor, arcs: Tensor) -> Tensor:
        heads = arcs.detach().softmax(-1) * batch.is_word[:, :, None]
        dependents = heads.transpose(1, 2)
        own, as_head, as_left, as_right = self.messages(states).chunk(4, -1)
        seen = own + heads @ as_head + dependents.tril() @ as_left + dependents.triu() @ as_right
        return self.scorer(self.dropout(states + nn.functional.gelu(seen)))


class SiteArcScorer(nn.Module):
    """Biaffine arcs (Dozat and Manning 2017), with distances and sites.

    score(i, j) = dep_i' M head_j + b' head_j + (D dep_i)[distance(i, j)]
    sites(i, j) = W gelu(u_i + v_j + e[distance(i, j)]), whose last row says if the branch crosses
    """

    def __init__(
        self,
        inputs: int,
        sites: Sequence[str],
        hidden: int,
        dropout: float,
        reviser: Reviser | None,
    ) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 4 * hidden)
        self.dropout = Dropout(dropout)
        self.biaffine = nn.Linear(hidden, hidden + _BUCKETS)
        nn.init.zeros_(self.biaffine.weight)
        self.distances = nn.Embedding(_BUCKETS, hidden)
        nn.init.normal_(self.distances.weight, std=0.1)
        self.sites = PartScorer(hidden, [[name] for name in (*sites, "crossing")])
        self.reviser = reviser

    def forward(self, batch: Batch, tagged: Tagged) -> Attached:
        for_arcs, for_sites = self.project(tagged.shared).chunk(2, -1)
        dependents, heads = self.dropout(nn.functional.gelu(for_arcs)).chunk(2, -1)
        queries, by_distance = self.biaffine(dependents).split([heads.shape[2], _BUCKETS], -1)
        buckets = _distance_buckets(batch.size, batch.device).expand(len(heads), -1, -1)
        scores = batch.possible(queries @ heads.transpose(1, 2) + by_distance.gather(2, buckets))
        tags = self.reviser(batch, tagged.own, scores) if self.reviser else tagged.scores
        return Attached(tagged.shared, scores, tags, for_sites)

    def site_scores(
        self, for_sites: Tensor, rows: np.ndarray, words: np.ndarray, heads: np.ndarray
    ) -> Tensor:
        _, size, width = for_sites.shape
        halves = for_sites.reshape(-1, width // 2)  # a word as a dependent, and then as a head
        places = 2 * size * rows + np.stack([2 * words, 2 * heads + 1])
        pairs = halves.index_select(0, torch.from_numpy(places.ravel()).to(halves.device))
        buckets = _distance_buckets(size, halves.device)[words, heads]
        pairs = pairs[: len(rows)] + pairs[len(rows) :] + self.distances(buckets)
        return self.sites(nn.functional.gelu(pairs))

    def loss(self, attached: Attached, targets: dict[str, Tensor]) -> Tensor:
        heads = targets["heads"]
        at = (heads >= 0).nonzero(as_tuple=True)
        sites = self.site_scores(attached.for_sites, *(x.cpu().numpy() for x in (*at, heads[at])))
        loss = cross_entropy(attached.scores, heads)
        loss += cross_entropy(sites[:, :-1], targets["sites"][at])
        loss += nn.functional.binary_cross_entropy_with_logits(
            sites[:, -1], targets["crossings"][at].float(), reduction="sum"
        )
        return loss + cross_entropy(attached.tag_scores, targets["tags"]) if self.reviser else loss
