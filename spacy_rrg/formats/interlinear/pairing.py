"""Which items of a line stand under which items of the line above, when counting does not say."""

import re
import unicodedata
from collections.abc import Callable, Container, Sequence
from functools import lru_cache
from itertools import filterfalse

from spacy_rrg.formats.interlinear.assembly import BOUNDARIES

_ITEM = re.compile(r"\S+")
_ITEM_BYTES = re.compile(rb"\S+")
_LONGEST_RUN = 12
_MOST_STEPS = 20_000

# For each item above, how many items below are its own.
Shares = list[int]
Spans = list[tuple[int, int]]


def _in_bytes(line: str) -> Spans:
    return list(map(re.Match.span, _ITEM_BYTES.finditer(line.encode("utf-8", "replace"))))


def _in_letters(line: str) -> Spans:
    return list(map(re.Match.span, _ITEM.finditer(line)))


def _on_screen(line: str) -> Spans:
    return _in_letters("".join(filterfalse(unicodedata.combining, line.expandtabs())))


def is_padded(*lines: str) -> bool:
    return any("  " in line or "\t" in line for line in lines)


def empty_columns(upper: str, lower: str) -> int:
    """Under how many items nothing starts, in columns of bytes."""
    above = upper.encode("utf-8", "replace")
    below = lower.encode("utf-8", "replace").ljust(len(above))
    return bytes(map(below.__getitem__, map(re.Match.start, _ITEM_BYTES.finditer(above)))).count(32)


def by_columns(upper: str, lower: str, spill: bool = False) -> Shares | None:
    """The shares, if the lines are in exact columns of bytes (as Toolbox pads) or of letters.

    A column holds nothing, or items of which the first starts it. Unless they may `spill`
    as the morphemes of a word do, they are one phrase, with single spaces.
    """
    sizes = len(upper.split()), len(lower.split())
    plain = upper.isascii() and lower.isascii() and "\t" not in upper + lower
    for measure in (_in_letters,) if plain else (_in_bytes, _in_letters, _on_screen):
        above, below = measure(upper), measure(lower)
        if (len(above), len(below)) == sizes and (shares := _columns(above, below, spill)):
            return shares
    return None


def _columns(above: Spans, below: Spans, spill: bool) -> Shares | None:
    shares = [0] * len(above)
    column, previous_end = 0, 0
    for start, end in below:
        while column + 1 < len(above) and above[column + 1][0] <= start:
            column += 1
        if not above or (column + 1 < len(above) and end >= above[column + 1][0]):
            return None
        if not shares[column] and start != above[column][0]:
            return None
        if shares[column] and not spill and start != previous_end + 1:
            return None
        shares[column] += 1
        previous_end = end
    return shares


@lru_cache(maxsize=1 << 14)
def _letter_pairs(text: str) -> frozenset[str]:
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))
    return frozenset([*letters, *map(str.__add__, letters, letters[1:], strict=False)])


@lru_cache(maxsize=1 << 14)
def unlikeness(one: str, other: str) -> float:
    """0 for the same letters, whatever their accents, and 1 for none in common."""
    a, b = _letter_pairs(one), _letter_pairs(other)
    return 1 - 2 * len(a & b) / (len(a) + len(b)) if a or b else 0.0


def spelling_cost(word: str, morphs: Sequence[str]) -> float:
    """How badly these morphemes make up the word."""
    if not morphs:
        return 2.0 if _letter_pairs(word) else 0.0
    pairs = zip(morphs, morphs[1:], strict=False)
    unbound = sum(a[-1] not in BOUNDARIES and b[0] not in BOUNDARIES for a, b in pairs)
    torn = (morphs[0][0] in BOUNDARIES) + (morphs[-1][-1] in BOUNDARIES)
    return 3 * unlikeness(word, "".join(morphs)) + 0.7 * (unbound + torn)


def gloss_cost(seen: Container[tuple[str, str]], form: str, glosses: Sequence[str]) -> float:
    """How badly a gloss mirrors the boundaries of its form, and whether it is new to the form."""
    if not glosses:
        return 1.0 if _letter_pairs(form) else 0.0
    gloss = " ".join(glosses)
    if (form, gloss) in seen:
        return -1.0
    edges = sum((form[i] in BOUNDARIES) != (gloss[i] in BOUNDARIES) for i in (0, -1))
    inner = any(form[1:-1].count(mark) != gloss[1:-1].count(mark) for mark in BOUNDARIES)
    phrase = (len(glosses) - 1) * (1 if gloss.islower() else 1.3)
    return phrase + edges + 0.8 * inner


def by_cost(
    above: Sequence[str],
    below: Sequence[str],
    cost: Callable[[str, Sequence[str]], float],
    lines: tuple[str, str] = ("", ""),
) -> Shares:
    """The shares of least cost. In padded `lines`, items that drifted from a column cost too.

    Among equals, items pair from the left, so that it is the last ones that go without.
    """
    n, m = len(above), len(below)
    low, high = min(0, m - n) - 2, max(0, m - n) + 2
    if n * (high - low) > _MOST_STEPS or m > n * _LONGEST_RUN:
        return [int(i < m) for i in range(n - 1)] + [max(0, m - n + 1)]
    drift = _drift(lines, n, m)
    longest = min(_LONGEST_RUN, high + 1)
    best: list[dict[int, tuple[float, int]]] = [{0: (0.0, 0)}]
    for i, item in enumerate(above):
        best.append({})
        for j, (so_far, _) in best[i].items():
            for size in range(max(0, i + 1 + low - j), min(longest, m - j, i + 1 + high - j) + 1):
                total = so_far + cost(item, below[j : j + size]) + 1e-4 * (size != 1) * (n - i)
                total += drift(i, j, size) if size else 0
                if total < best[-1].get(j + size, (float("inf"),))[0]:
                    best[-1][j + size] = total, size
    shares = []
    for row in reversed(best[1:]):
        shares.append(row[m][1])
        m -= shares[-1]
    return shares[::-1]


def _drift(lines: tuple[str, str], n: int, m: int) -> Callable[[int, int, int], float]:
    """The cost of items that neither start where their column does, nor are as wide as it."""
    tops, bottoms = ([start for start, _ in _in_bytes(line)] for line in lines)
    if not is_padded(*lines) or (len(tops), len(bottoms)) != (n, m):
        return lambda i, j, size: 0.0

    def cost(i: int, j: int, size: int) -> float:
        offset = tops[i] - bottoms[j]
        if i + 1 < n and j + size < m:
            return 0.1 * min(abs(offset), 1 + abs(tops[i + 1] - bottoms[j + size] - offset), 6)
        return 0.1 * min(abs(offset), 6)

    return cost
