"""What a line looks like, where nothing names it: glosses, categories or a respelling."""

import re
from collections.abc import Sequence

from spacy_rrg.formats.interlinear.pairing import unlikeness
from spacy_rrg.formats.word_classes import universal_tag

_GRAMMATICAL = re.compile(
    r"[^\W\dA-Z_][-=.:~\\]\d?[A-Z]{2,}\b|\b[A-Z]{2,}\d?[-=.:~][^\W\dA-Z_]"
    r"|\b[123]\.?(?:SG|PL|DU|sg|pl|du|Sg|Pl)"
)
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")
_PIECE = re.compile(r"[^\W\d_]+")


def looks_glossed(line: str) -> bool:
    """Whether a line has abbreviations as only glosses have them.

    >>> looks_glossed("heron-ERG frog"), looks_glossed("3sg go"), looks_glossed("A white-eye. OK")
    (True, True, False)
    """
    return bool(_GRAMMATICAL.search(line))


def has_capitals(line: str) -> bool:
    """Whether a line has a word in capitals, which may be an abbreviation."""
    return bool(_CAPITALS.search(line))


def lexical_pieces(line: str) -> int:
    """How many pieces of a line are neither abbreviations nor names of word classes.

    >>> lexical_pieces("heron catch-PST"), lexical_pieces("N V-TNS adv")
    (2, 0)
    """
    return sum(not p.isupper() and not universal_tag(p) for p in _PIECE.findall(line))


def spelled_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    costs = list(map(unlikeness, one, other, strict=False))
    return sum(costs) < 0.5 * len(costs)


def transliterates(one: str, other: str) -> bool:
    """Whether only the second line is in Latin letters."""
    first, second = (any(c.isalpha() and c < "\u0250" for c in line) for line in (one, other))
    return second and not first
