"""Sentence boundaries for a Doc that has none."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

# A line break, or a final mark that touches a word, with the closers that touch it. A quotation
# that goes on with a small letter, as in `"Go!" she said`, is settled below.
_BREAK = re.compile(r"\S[^\S\n]*\n\s*|[^\s.][.!?؟।]([\"'”’»)\]]*)\s+|[。！？][”’」]*\s*")
# Far quicker to look for, and most sentences have none inside.
_MARK = re.compile(r"[\n.!?؟।。！？]")


def mark_sentences(doc: Doc) -> None:
    """Running text is split. Tokens with spaces between all of them are one sentence a line."""
    text = doc.text
    offsets = {
        found.end()
        for found in (_BREAK.finditer(text) if _MARK.search(text, 0, len(text) - 1) else ())
        if not (found[1] and text[found.end() : found.end() + 1].islower())
    }
    set_starts(doc, [token.i for token in doc if token.idx in offsets] if offsets else ())


def set_starts(doc: Doc, tokens: Iterable[int]) -> None:
    """Start a sentence at the first token and at these, and nowhere else."""
    starts = [1, *[-1] * len(doc)][: len(doc)]
    for token in tokens:
        starts[token] = 1
    array: Any = np.array(starts, np.int64).view(np.uint64)
    doc.from_array([SENT_START], array)
