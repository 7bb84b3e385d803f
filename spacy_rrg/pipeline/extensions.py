"""The extension attributes, and where their values are kept.

Only strings and numbers are stored, under spaCy's own keys in `doc.user_data`, so a Doc survives
`DocBin`, `Span.as_doc` and other processes. Trees and derivations are made when asked for.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from spacy.tokens import Doc, Span, Token

from spacy_rrg.errors import RRGError
from spacy_rrg.tree import Tree, without_roles
from spacy_rrg.twg.extraction.derivation import Derivation, extract

# The extension that holds each key of a record.
TOKEN_NAMES = {"glosses": "gloss", "morphs": "morphs", "pos": "gloss_pos"}
SPAN_NAMES = {
    "translation": "translation",
    "tree": "rrg_brackets",
    "status": "rrg_status",
    "confidence": "rrg_confidence",
}
OTHER_KEYS = "rrg_record"  # the remaining keys, as JSON
# The best guesses of the supertagger and of the arc scorer: for each sentence, parted by tabs.
TAG_GUESSES, HEAD_GUESSES = "rrg_tag_guesses", "rrg_head_guesses"


def key(name: str, start: int, end: int | None = None) -> Any:
    """The key of an extension's value; `start` and `end` count characters."""
    return "._.", name, start, end


def keys(name: str, starts: Iterable[int]) -> Iterator[Any]:
    """The keys of the tokens that start at these characters."""
    return zip(repeat("._."), repeat(name), starts, repeat(None), strict=False)


def sentence_spans(doc: Doc) -> list[Span]:
    """A Doc without boundaries is one sentence. White space at the end is no sentence."""
    if not len(doc):
        return []
    spans = list(doc.sents) if doc.has_annotation("SENT_START") else [doc[:]]
    while spans and doc[spans[-1].start].text.isspace() and not leaves(spans[-1])[0]:
        spans.pop()
    return spans


def leaves(sentence: Span) -> tuple[list[Token], list[str]]:
    """The tokens that are leaves, and their texts.

    White space is no leaf, unless a record or a stored tree has it as one.
    """
    tokens = list(sentence)
    words = [token.text for token in tokens]
    if not any(map(str.isspace, words)) or sentence._.get(OTHER_KEYS):
        return tokens, words
    text = sentence._.rrg_brackets
    if not text or len(Tree.parse(text).preterminals()) != len(tokens):
        tokens = [token for token in tokens if not token.text.isspace()]
    return tokens, [token.text for token in tokens]


def store(doc: Doc, start: int, end: int, fields: dict[str, Any]) -> None:
    """Put those keys of a record that have a span extension on the sentence at these characters."""
    # `Doc.to_json` calls no getter of a span, and looks here. `from_json` must set it before the
    # status, which setting a tree clears.
    if fields.get("tree"):
        doc.user_data[key("rrg_tree", start, end)] = fields["tree"]
    for field, name in SPAN_NAMES.items():
        if fields.get(field) is not None:
            doc.user_data[key(name, start, end)] = fields[field]


class _JsonTree(Tree):
    """A tree that spaCy's JSON writer takes for its discbracket."""

    __slots__ = ()

    def __json__(self) -> str:
        return json.dumps(str(self))


def _tree(sentence: Span) -> Tree | None:
    text = sentence.doc.user_data.get(key("rrg_brackets", sentence.start_char, sentence.end_char))
    return _JsonTree.parse(text, leaves(sentence)[1]) if text else None


def _set_tree(sentence: Span, tree: Tree | str | None) -> None:
    """A tree that a person sets is theirs, and no parser overwrites it."""
    words = leaves(sentence)[1]
    text = str(Tree.parse(str(tree), words)) if tree else None
    doc, start, end = sentence.doc, sentence.start_char, sentence.end_char
    for name in ("rrg_tree", "rrg_brackets", "rrg_status", "rrg_confidence"):
        doc.user_data.pop(key(name, start, end), None)
    store(doc, start, end, {"tree": text})


def _trees(doc: Doc) -> list[Tree | None]:
    return [_tree(sentence) for sentence in sentence_spans(doc)]


def _set_trees(doc: Doc, trees: list[Tree | str | None]) -> None:
    sentences = sentence_spans(doc)
    if len(trees) != len(sentences):
        raise RRGError(f"there are {len(trees)} trees for {len(sentences)} sentences")
    for sentence, tree in zip(sentences, trees, strict=True):
        _set_tree(sentence, tree)


@lru_cache(maxsize=256)
def _derivation(text: str) -> Derivation:
    return extract(Tree.parse(without_roles(text)))


def _steps(sentence: Span) -> dict[int, tuple[str | None, int | None]]:
    """Each word's supertag and head, by token number: the tree's, or else the best guesses."""
    places = [token.i for token in leaves(sentence)[0]]
    heads: Sequence[int | None]
    supertags: Sequence[str | None]
    if text := sentence._.rrg_brackets:
        heads, supertags = _derivation(text)
    else:
        numbers, tags = (sentence._.get(name) for name in (HEAD_GUESSES, TAG_GUESSES))
        heads = list(map(int, numbers.split("\t"))) if numbers else [None] * len(places)
        supertags = tags.split("\t") if tags else [None] * len(places)
    if not len(heads) == len(supertags) == len(places):
        raise RRGError("the sentence's tokens have changed since it was parsed")
    return {
        place: (supertag, None if head is None else places[head - 1] if head else place)
        for place, supertag, head in zip(places, supertags, heads, strict=True)
    }


def _step(token: Token) -> tuple[str | None, int | None]:
    sentence = token.sent if token.doc.has_annotation("SENT_START") else token.doc[:]
    return _steps(sentence).get(token.i, (None, None))


def _supertag(token: Token) -> str | None:
    return _step(token)[0]


def _head(token: Token) -> Token | None:
    head = _step(token)[1]
    return None if head is None else token.doc[head]


def _column(column: int, doc: Doc) -> list[Any]:
    """All tokens' supertags or head numbers. `Doc.to_json` calls getters of the Doc alone."""
    steps = {i: step[column] for span in sentence_spans(doc) for i, step in _steps(span).items()}
    return [steps.get(i) for i in range(len(doc))]


def register() -> None:
    """An extension of the same name that the user has already set up is left as it is."""
    stored = (*SPAN_NAMES.values(), OTHER_KEYS, TAG_GUESSES, HEAD_GUESSES)
    wanted: list[tuple[Any, str, dict[str, Any]]] = [
        *(
            (Token, name, {"default": ""})
            for name in (*TOKEN_NAMES.values(), "gloss_lemma", "aligned")
        ),
        *((Span, name, {"default": None}) for name in stored),
        (Span, "rrg_tree", {"getter": _tree, "setter": _set_tree}),
        (Doc, "rrg_trees", {"getter": _trees, "setter": _set_trees}),
        (Token, "supertag", {"getter": _supertag}),
        (Token, "rrg_head", {"getter": _head}),
        (Doc, "supertag", {"getter": partial(_column, 0)}),
        (Doc, "rrg_head", {"getter": partial(_column, 1)}),
    ]
    for owner, name, settings in wanted:
        if not owner.has_extension(name):
            owner.set_extension(name, **settings)
