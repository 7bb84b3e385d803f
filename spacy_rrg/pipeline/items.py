"""A sentence on its way through the pipeline. Its arrays never go on the Doc."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc, Token

from spacy_rrg.corpus.regrouping import Regrouped
from spacy_rrg.gloss.metalanguage import metalanguage
from spacy_rrg.nn.scoring import Group
from spacy_rrg.nn.sentence import Sentence
from spacy_rrg.pipeline.docs import span_record
from spacy_rrg.pipeline.extensions import OTHER_KEYS, key, leaves
from spacy_rrg.pipeline.sentences import mark_sentences
from spacy_rrg.record import TIERS, Record
from spacy_rrg.tree import Tree
from spacy_rrg.twg.search.decoder import MAX_TOKENS
from spacy_rrg.twg.spines.inventory import SpineInventory
from spacy_rrg.twg.spines.parsing import Costs, Parse
from spacy_rrg.twg.supertags.inventory import SupertagInventory

Inventory = SpineInventory | SupertagInventory


@dataclass(eq=False)
class Scored:
    """Sentences that were scored together, and are parsed together."""

    group: Group
    inventory: Inventory
    parses: list[Parse] = field(default_factory=list)
    guesses: dict[str, list[list[Any]]] = field(default_factory=dict)  # see `NetworkStep.best`

    def costs(self) -> Costs:
        group = self.group
        return Costs(
            group.words, group.tag_costs, group.arc_costs, group.site_costs, group.role_gains
        )


class Alignment(NamedTuple):
    source: list[str]  # the words of the translation
    links: np.ndarray  # see `Aligner.soft`


@dataclass(slots=True, eq=False)
class Item(Sentence):
    record: Record = field(default_factory=Record)
    tokens: slice = field(default_factory=lambda: slice(0))  # where it stands in its Doc
    chars: tuple[int, int] = (0, 0)  # the same, in characters
    alignment: Alignment | None = None
    scored: Scored | None = None
    row: int = 0
    parse: Parse | None = None  # over `words`
    confidence: float = 0.0
    # Set where `words` are not the record's tokens, but its whole words or its words and clitics.
    regrouped: Regrouped | None = None

    @classmethod
    def of(cls, record: Record) -> Item:
        return cls(record["words"], _tiers(record), {}, record)

    def regroup(self, regrouped: Regrouped) -> None:
        if not regrouped.is_same:
            self.regrouped = regrouped
            self.words, self.tiers = regrouped.record["words"], _tiers(regrouped.record)

    def to_units(self, tree: Tree) -> Tree:
        """A tree over the record's tokens, which is used up, as one over `words`."""
        return self.regrouped.to_units(tree) if self.regrouped else tree

    def to_tokens(self, tree: Tree) -> Tree:
        """The other way."""
        return self.regrouped.to_tokens(tree) if self.regrouped else tree

    def text_of(self, parse: Parse) -> str:
        """A parse as a tree over the record's tokens."""
        return str(self.to_tokens(parse.tree)) if self.regrouped else parse.text

    def by_token[Value](self, values: Sequence[Value]) -> Sequence[Value]:
        """From a value for each of `words` to one for each of the record's tokens."""
        return [values[unit] for unit in self.regrouped.units] if self.regrouped else values

    def tokens_in(self, doc: Doc) -> Iterable[Token]:
        """The Doc's token for each of the record's."""
        sentence = doc[self.tokens]
        return sentence if len(sentence) == len(self.record["words"]) else leaves(sentence)[0]

    @property
    def can_be_parsed(self) -> bool:
        return 0 < len(self.words) <= MAX_TOKENS


def _tiers(record: Record) -> dict[str, list[str]]:
    return {name: record[name] for name in TIERS if any(record.get(name) or ())}


def language_of(items: list[Item]) -> str:
    """The language of the glosses and translations, once the gloss mapper has been at work."""
    lemmas = (lemma for item in items for lemma in item.tier("lemmas"))
    return metalanguage([item.record for item in items], lemmas)


_ITEMS: WeakKeyDictionary[Doc, list[Item]] = WeakKeyDictionary()


def items_of(doc: Doc) -> list[Item]:
    """An item for each sentence with words: the same ones for every component, until `forget`."""
    items = _ITEMS.get(doc)
    if items is None:
        if not doc.has_annotation(SENT_START):
            mark_sentences(doc)
        items = _ITEMS[doc] = []
        for sentence in doc.sents if len(doc) else ():
            item = Item.of(span_record(sentence))
            item.tokens = slice(sentence.start, sentence.end)
            item.chars = sentence.start_char, sentence.end_char
            if item.words:
                items.append(item)
        if len(items) > 1 and key(OTHER_KEYS, 0, len(doc.text)) in doc.user_data:
            warnings.warn(
                "A Doc from make_doc has been split into sentences, and they have neither its "
                "translation nor its tree. Keep other components from setting boundaries.",
                stacklevel=2,
            )
    return items


def forget(doc: Doc) -> None:
    _ITEMS.pop(doc, None)
