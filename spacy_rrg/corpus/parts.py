"""The clitics or morphemes of one word, each with its share of the gloss."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.record import normalise

# A sign at the edge of a form, as in `-ka`, parts nothing.
_BOUNDARY = re.compile(r"(?<=[^-=])([-=]+)(?=[^-=])")
_CLITIC = re.compile(r"(?<=[^-=])(-*=[-=]*)(?=[^-=])")


class Part(NamedTuple):
    word: str
    morph: str
    gloss: str
    pos: str
    join: str


def _cut_like(text: str, form: str, level: str) -> list[str] | None:
    """`text` in the parts of `form`; None if they do not line up."""
    pattern = _CLITIC if level == "clitics" else _BOUNDARY
    parts = pattern.split(text)[::2]
    if len(parts) == len(pattern.split(form)[::2]):
        return parts
    signs, boundaries = _BOUNDARY.findall(form), list(_BOUNDARY.finditer(text))
    if len(signs) != len(boundaries):
        # In `white-eye=PL`, the hyphen belongs to the gloss if the form has none.
        return _cut_like(text, form, "clitics") if level != "clitics" and "-" not in form else None
    cuts = [found for found, sign in zip(boundaries, signs, strict=True) if "=" in sign]
    edges = [0, *(edge for found in cuts for edge in found.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _surface(word: str, morphs: list[str], level: str) -> list[str]:
    """The word's own letters where its morphs spell it; else the morphs."""
    if len(written := _cut_like(word, "=".join("x" * len(morphs)), level) or ()) == len(morphs):
        return list(written)
    bare = [_BOUNDARY.sub("", morph) for morph in morphs]
    edges = pairwise(accumulate(map(len, bare), initial=0))
    parts = [word[start:end] for start, end in edges]
    spelt = "".join(parts) == word and list(map(normalise, parts)) == list(map(normalise, bare))
    return parts if spelt else bare


@lru_cache(maxsize=1 << 16)
def parts_of(
    word: str, morph: str, gloss: str, pos: str, level: str, table: GlossTable
) -> tuple[Part, ...] | None:
    """The parts of one word; None if its gloss cannot be shared out."""
    form = morph or word
    if not morph and not _BOUNDARY.search(gloss):
        level = "clitics"  # nothing says that a hyphen in the spelling is a boundary
    pieces = (_CLITIC if level == "clitics" else _BOUNDARY).split(form)
    morphs, joins = pieces[::2], ["", *("=" if "=" in sign else "-" for sign in pieces[1::2])]
    if len(morphs) == 1:
        return (Part(word, morph, gloss, pos, ""),)
    glosses = _cut_like(gloss, form, level) if gloss else [""] * len(morphs)
    if glosses is None:
        return None
    tags = _cut_like(pos, form, level)
    words = _surface(word, morphs, level) if morph else morphs
    parts = list(map(Part, words, morphs, glosses, tags or [""] * len(morphs), joins, strict=True))
    if tags is None:
        host = host_of(parts, table)
        parts[host] = parts[host]._replace(pos=pos)
    return tuple(parts)


def host_of(parts: Iterable[Part], table: GlossTable) -> int:
    """The longest lexical part; failing that, the longest that is no operator."""

    def rank(part: Part) -> tuple[bool, bool, int]:
        analysis = table.analyse(part.gloss, part.morph)
        return bool(analysis.lemma), not tag_of(part, table).startswith("OP"), len(part.word)

    ranks = [rank(part) for part in parts]
    return ranks.index(max(ranks))


def tag_of(part: Part, table: GlossTable) -> str:
    hint = table.analyse(part.gloss, part.morph).hint
    return hint.role if hint else "X"
