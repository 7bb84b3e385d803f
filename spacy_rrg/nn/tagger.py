"""The sentence encoder, and the first scores of supertags."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor, nn

from spacy_rrg.nn.layers import BiLSTM, Dropout, PartScorer, cross_entropy
from spacy_rrg.nn.roles import RoleScorer
from spacy_rrg.nn.sentence import Batch


class Tagged(NamedTuple):
    """What a tagger hands on. All are [sentence, place, ...]."""

    shared: Tensor  # the states that the arc scorer starts from
    own: Tensor  # the states from which supertags are scored
    scores: Tensor
    for_roles: tuple[Tensor, ...] = ()


class Tagger(nn.Module):
    """An embedding, a BiLSTM whose states the arc scorer shares, and a score for each spine."""

    def __init__(
        self,
        embedding: nn.Module,
        inputs: int,
        parts: Sequence[Sequence[str]],
        width: int,
        depth: int,
        hidden: int,
        dropout: float,
        roles: int = 0,
    ) -> None:
        super().__init__()
        self.embedding = embedding
        self.encoder = BiLSTM(inputs, width, depth, Dropout(dropout), gain=1.5)
        self.hidden = nn.Sequential(nn.Linear(2 * width, hidden), nn.GELU(), Dropout(dropout / 2))
        self.scorer = PartScorer(hidden, parts)
        self.roles = RoleScorer(inputs + 2 * width, roles) if roles else None
        self.widths = 2 * width, hidden

    def forward(self, batch: Batch) -> Tagged:
        embedded = self.embedding(batch)
        shared = self.encoder(embedded)
        own = self.hidden(shared)
        return Tagged(shared, own, self.scorer(own), (embedded, shared))

    def loss(self, tagged: Tagged, targets: dict[str, Tensor]) -> Tensor:
        loss = cross_entropy(tagged.scores, targets["tags"])
        if not self.roles:
            return loss
        at = (targets["roles"] >= 0).nonzero(as_tuple=True)
        arcs = (x.cpu().numpy() for x in (*at, targets["heads"][at]))
        scores = self.roles(tagged.for_roles, *arcs)
        return loss + cross_entropy(scores, targets["roles"][at])
