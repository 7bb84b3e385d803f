"""Small layers that the networks share."""

import threading
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from spacy_rrg.errors import RRGError
from spacy_rrg.nn.recurrence import FrozenLayer

_FEW_SENTENCES = 3
_thread = threading.local()


def seed_thread(seed: int) -> None:
    """Give this thread's dropout its own generator, so that threads cannot disturb one another."""
    _thread.generator = torch.Generator().manual_seed(seed)


def uniform(*shape: int, like: Tensor) -> Tensor:
    return torch.rand(shape, generator=getattr(_thread, "generator", None)).to(like.device)


class Dropout(nn.Module):
    """Dropout with one mask along the axis `shared`: by default, for all words of a sentence."""

    def __init__(self, rate: float, shared: int | None = 1, rescale: bool = True) -> None:
        super().__init__()
        if not 0 <= rate < 1:
            raise RRGError(f"a dropout rate is at least 0 and below 1, not {rate}")
        self.keep, self.shared = 1 - rate, shared
        self.scale = 1 / self.keep if rescale else 1.0

    def __call__(self, states: Tensor) -> Tensor:  # skips torch's hooks, which cost more than this
        if not self.training:
            return states
        shape = [1 if axis == self.shared else size for axis, size in enumerate(states.shape)]
        return states * ((uniform(*shape, like=states) < self.keep) * self.scale)


class BiLSTM(nn.Module):
    """Stacked bidirectional LSTMs, with dropout after each.

    Batches are not packed, which would rule out torch's fast CPU kernel. Parsing puts only
    sentences of one length together, so no result depends on padding.
    """

    def __init__(self, inputs: int, width: int, depth: int, dropout: Dropout, gain: float) -> None:
        super().__init__()
        sizes = [inputs] + [2 * width] * (depth - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, width, batch_first=True, bidirectional=True) for size in sizes
        )
        self.dropout, self.width = dropout, 2 * width
        self._frozen: list[FrozenLayer] = []  # kept while the weights cannot change
        # With torch's own small weights, the signal fades in a stack and learning starts late.
        for name, weights in self.layers.named_parameters():
            if "weight_ih" in name:
                nn.init.normal_(weights, std=gain * weights.shape[1] ** -0.5)

    def train(self, mode: bool = True) -> BiLSTM:
        self._frozen = []
        return super().train(mode)

    def forward(self, states: Tensor) -> Tensor:
        is_parsing = not self.training and not torch.is_grad_enabled()
        if is_parsing and len(states) <= _FEW_SENTENCES and states.is_cpu:
            self._frozen = self._frozen or list(map(FrozenLayer, self.layers))
            for frozen in self._frozen:
                states = frozen(states)
            return states
        for layer in self.layers:
            states = self.dropout(layer(states)[0])
        return states.contiguous()  # else each layer that reads them makes its own copy


class Rows(nn.Module):
    """Weights with a row for each name, by which a new model finds them in an old one."""

    def __init__(self, names: Sequence[str], width: int, spread: float = 0.0) -> None:
        super().__init__()
        self.numbers = {name: number for number, name in enumerate(names)}
        self.weights = nn.Parameter(torch.randn(len(names), width) * spread)


class PartScorer(nn.Module):
    """Scores a label as the sum of its parts, so that rare labels learn from common ones."""

    def __init__(self, width: int, parts: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self.rows = Rows(list(dict.fromkeys(part for label in parts for part in label)), width + 1)
        members = [self.rows.numbers[part] for label in parts for part in label]
        counts = torch.tensor([len(label) for label in parts])
        self.members: Tensor
        self.starts: Tensor
        self.register_buffer("members", torch.tensor(members), persistent=False)
        self.register_buffer("starts", counts.cumsum(0) - counts, persistent=False)
        self._summed: tuple[Tensor, Tensor] | None = None  # kept while the weights cannot change

    def train(self, mode: bool = True) -> PartScorer:
        self._summed = None
        return super().train(mode)

    def forward(self, states: Tensor) -> Tensor:
        if self.training or self._summed is None:
            table = nn.functional.embedding_bag(
                self.members, self.rows.weights, self.starts, mode="sum"
            )
            summed = table[:, 1:].contiguous(), table[:, 0].contiguous()
            self._summed = None if self.training else summed
        else:
            summed = self._summed
        return nn.functional.linear(states, *summed)


def cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return nn.functional.cross_entropy(scores.flatten(0, -2), targets.flatten(), reduction="sum")


@torch.no_grad()
def inherit(new: nn.Module, old: nn.Module) -> None:
    """Start from another model's weights: rows by their names, and the rest where shapes agree."""
    olds = dict(old.named_modules())
    for path, module in new.named_modules():
        source = olds.get(path)
        if source is None or type(source).__name__ != type(module).__name__:
            continue
        if isinstance(module, Rows) and isinstance(source, Rows):
            shared = [name for name in module.numbers if name in source.numbers]
            if module.weights.shape[1] == source.weights.shape[1]:
                rows = source.weights[[source.numbers[name] for name in shared]]
                module.weights[[module.numbers[name] for name in shared]] = rows
            continue
        given = dict(source.named_parameters(recurse=False))
        for name, weights in module.named_parameters(recurse=False):
            if name in given and given[name].shape == weights.shape:
                weights.copy_(given[name])
