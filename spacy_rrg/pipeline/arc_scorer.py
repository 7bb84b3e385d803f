"""`rrg_arc_scorer`: scores for heads and attachment sites, from the supertagger's states."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from spacy_rrg.errors import RRGError
from spacy_rrg.models.ensemble import shim_of
from spacy_rrg.pipeline.extensions import HEAD_GUESSES, key
from spacy_rrg.pipeline.items import Item, Scored
from spacy_rrg.pipeline.step import Step


class NetworkStep(Step):
    """A component whose model is an ensemble of torch networks."""

    extension: str  # the span extension that holds its best guesses

    def __init__(self, name: str, model: Model) -> None:
        super().__init__(name)
        self.model, self.shim = model, shim_of(model)
        model.attrs["guess"] = self.guess

    def best(self, scored: Scored) -> list[list[Any]]:
        """The best guess for each word of each sentence."""
        raise NotImplementedError

    def guess(self, docs: list[Doc]) -> list[list[list[Any]]]:
        """The best guesses by Doc, sentence and word: what `model.predict(docs)` gives."""
        return [[self._best_of(i) for i in items if i.scored] for items in self.predict(docs)]

    def _best_of(self, item: Item) -> list[Any]:
        assert item.scored
        if self.extension not in item.scored.guesses:
            item.scored.guesses[self.extension] = self.best(item.scored)
        return self.for_tokens(item, item.scored.guesses[self.extension][item.row])

    def for_tokens(self, item: Item, guesses: list[Any]) -> list[Any]:
        return list(item.by_token(guesses))

    def annotate(self, doc: Doc, items: list[Item]) -> None:
        for item in items:
            if item.scored:
                guesses = "\t".join(map(str, self._best_of(item)))
                doc.user_data[key(self.extension, *item.chars)] = guesses

    def save(self, folder: Path) -> dict[str, Any]:
        self.shim.save(folder / "weights.safetensors")
        return {}

    def load(self, folder: Path, saved: dict[str, Any]) -> None:
        self.shim.load(folder / "weights.safetensors")


class ArcScorer(NetworkStep):
    """It listens to the supertagger before it, which also trains it."""

    extension = HEAD_GUESSES
    upstream: Step | None = None

    def process(self, items: list[Item]) -> None:
        for item in items:
            if not item.scored:
                raise RRGError(f"{self.name} needs rrg_supertagger before it in the pipeline")
            if not item.scored.group.attached:
                self.model.predict(item.scored.group)

    def best(self, scored: Scored) -> list[list[int]]:
        rows = scored.group.arc_costs[:, 1:].argmin(-1).tolist()
        return list(map(_with_one_root, rows)) if self.model.attrs["grammar"] == "spines" else rows

    def for_tokens(self, item: Item, guesses: list[int]) -> list[int]:
        """An affix depends on its stem."""
        if not (regrouped := item.regrouped):
            return guesses
        hosts = [0, *(token + 1 for token in regrouped.hosts)]
        heads = (
            hosts[guesses[unit]] if hosts[unit + 1] == token else hosts[unit + 1]
            for token, unit in enumerate(regrouped.units, 1)
        )
        return [head * (head != token) for token, head in enumerate(heads, 1)]

    def guess(self, docs: list[Doc]) -> list[list[list[Any]]]:
        if self.upstream:
            self.upstream.predict(docs)
        return super().guess(docs)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        """Nothing is left to do: the supertagger's `update` trains both, and gives both losses."""
        return {} if losses is None else losses


def _with_one_root(heads: list[int]) -> list[int]:
    """With spines, all that hangs from the top node has head 0. The most depended on keeps it."""
    roots = [word for word, head in enumerate(heads, 1) if not head]
    root = max(roots, key=heads.count, default=0)
    return [0 if word == root else head or root for word, head in enumerate(heads, 1)]
