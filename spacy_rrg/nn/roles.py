"""The scores of an argument's role."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn


class RoleScorer(nn.Module):
    """roles(i, j) = W gelu(U [x_i; h_i] + V [x_j; h_j] + e[i < j]) for argument i and predicate j.

    x is a word's embedding and h its state. Case and valency are in the embeddings, and little of
    them comes through the BiLSTM, which has spines and heads to serve.
    """

    def __init__(self, inputs: int, classes: int, hidden: int = 48) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 2 * hidden)
        self.sides = nn.Parameter(torch.zeros(2, hidden))
        self.output = nn.Linear(hidden, classes)

    def forward(
        self, inputs: Sequence[Tensor], rows: np.ndarray, words: np.ndarray, heads: np.ndarray
    ) -> Tensor:
        """[arc, class], from the embeddings and the states, which are [sentence, place, width]."""
        places = torch.from_numpy(inputs[0].shape[1] * rows + np.stack([words, heads]))
        places = places.flatten().to(self.sides.device)
        read = torch.cat([part.flatten(0, 1).index_select(0, places) for part in inputs], 1)
        arguments, predicates = self.project(read).unflatten(1, (2, -1)).chunk(2)
        side = self.sides[(words < heads).astype(np.int64)]
        return self.output(nn.functional.gelu(arguments[:, 0] + predicates[:, 1] + side))
