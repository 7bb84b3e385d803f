"""What all our components share: the way from Docs to items, and saving."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import Signature, signature
from pathlib import Path
from typing import Any, Self

import srsly
from safetensors import SafetensorError
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, raise_error

from spacy_rrg.errors import RRGError
from spacy_rrg.files import read_text
from spacy_rrg.inputs.limits import collector_paused
from spacy_rrg.pipeline.docs import doc_records
from spacy_rrg.pipeline.items import Item, forget, items_of
from spacy_rrg.record import Record

FORMAT_VERSION = 1


class Step:
    """A component. It works on items, so that records need not become Docs to be parsed."""

    starts_afresh = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.error_handler: Callable[..., Any] = raise_error

    def process(self, items: list[Item]) -> None:
        """Add the component's results to the items."""
        raise NotImplementedError

    def annotate(self, doc: Doc, items: list[Item]) -> None:
        """Put the results of one Doc's items on it."""

    def fit(self, items: list[Item]) -> None:
        """Learn from a corpus, which the earlier components have processed.

        A component may take further settings, from its `[initialize.components]` block.
        """

    def save(self, folder: Path) -> dict[str, Any]:
        """Write large data to the folder, and return the rest."""
        return {}

    def load(self, folder: Path, saved: dict[str, Any]) -> None:
        """Undo `save`."""

    def predict(self, docs: Iterable[Doc]) -> list[list[Item]]:
        """The processed items of each Doc. A Doc gets only sentence boundaries, if it has none."""
        docs = list(docs)
        for doc in docs if self.starts_afresh else ():
            forget(doc)
        sentences = {doc: items_of(doc) for doc in docs}  # a Doc may come twice
        self.process([item for items in sentences.values() for item in items if item.can_be_parsed])
        return [sentences[doc] for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[list[Item]]) -> None:
        """Put what `predict` gave on the Docs."""
        for doc, items in zip(docs, predictions, strict=True):
            self.annotate(doc, items)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """A batch that fails goes to the error handler and no further, as in spaCy."""
        for batch in minibatch(docs, batch_size):
            try:
                with collector_paused():  # a batch makes many small objects, and no cycles
                    self.set_annotations(batch, self.predict(batch))
            except Exception as error:
                self.error_handler(self.name, self, batch, error)
            else:
                yield from batch

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self.error_handler = error_handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self.error_handler

    @property
    def initialize(self) -> Callable[..., None]:
        """`fit`, as spaCy calls it. spaCy passes on only the settings that its signature names."""

        def initialize(
            get_examples: Callable[[], Iterable[Example]], *, nlp: Language, **settings: Any
        ) -> None:
            records = (record for one in get_examples() for record in doc_records(one.reference))
            self.fit(run_steps(steps_before(nlp, self), records), **settings)

        *given, _ = signature(initialize).parameters.values()
        _, *settings = signature(self.fit).parameters.values()
        named = [setting.replace(kind=setting.KEYWORD_ONLY) for setting in settings]
        initialize.__signature__ = Signature([*given, *named])  # type: ignore[attr-defined]
        return initialize

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        saved = {"format": FORMAT_VERSION, **self.save(folder)}
        (folder / "component.json").write_text(json.dumps(saved), encoding="utf-8")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path)
        try:
            saved = json.loads(read_text(folder / "component.json"))
            if saved["format"] != FORMAT_VERSION:
                raise RRGError(
                    f"{folder}: the model has format {saved['format']!r}, and this release reads "
                    f"format {FORMAT_VERSION}. Upgrade spacy-rrg."
                )
            self.load(folder, saved)
        except RRGError:
            raise
        except (ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise RRGError(f"{folder}: the model is damaged ({error!r:.200})") from None
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = sorted(file for file in Path(folder).rglob("*") if file.is_file())
            content = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
        return srsly.msgpack_dumps(content)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            for relative, content in srsly.msgpack_loads(data).items():
                file = (folder / relative).resolve()
                if not file.is_relative_to(folder):
                    raise RRGError(f"the model is damaged: it names the file {relative}")
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            return self.from_disk(folder)


def steps_of(nlp: Language) -> list[Step]:
    return [component for _, component in nlp.components if isinstance(component, Step)]


def steps_before(nlp: Language, step: Step) -> list[Step]:
    steps = steps_of(nlp)
    return steps[: steps.index(step)]


def run_steps(steps: Sequence[Step], records: Iterable[Record]) -> list[Item]:
    """An item for each record that can be parsed."""
    items = [item for item in map(Item.of, records) if item.can_be_parsed]
    for step in steps:
        step.process(items)
    return items
