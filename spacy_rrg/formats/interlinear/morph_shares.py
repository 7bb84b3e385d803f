"""Which morphemes are whose: by their boundary marks, their columns and their spelling."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress, pairwise

from spacy_rrg.formats.interlinear.assembly import (
    BOUNDARIES,
    is_affix,
    join,
)
from spacy_rrg.formats.interlinear.pairing import (
    Shares,
    by_columns,
    by_cost,
    empty_columns,
    is_padded,
    spelling_cost,
    unlikeness,
)
from spacy_rrg.formats.tokens import peel
from spacy_rrg.languages import fold

_CLEARLY_BETTER = 2.5  # in the cost of spelling


def bound_groups(items: Sequence[str]) -> Shares:
    """The sizes of the groups that boundary marks hold together.

    >>> bound_groups(["m-", "esi", "-yan", "pe"])
    [3, 1]
    """
    sizes: Shares = []
    held = False
    for item in items:
        if held or (sizes and item[0] in BOUNDARIES):
            sizes[-1] += 1
        else:
            sizes.append(1)
        held = item[-1] in BOUNDARIES
    return sizes


def runs_of[Item](items: Sequence[Item], shares: Shares) -> list[Sequence[Item]]:
    return [items[start:end] for start, end in pairwise(accumulate(shares, initial=0))]


def skipping_marks(above: Sequence[str], sizes: Shares) -> Shares | None:
    """A group for each item above, or for each that is not punctuation."""
    if len(sizes) == len(above):
        return sizes
    is_word = [bool(peel(item)[1]) for item in above]
    if sum(is_word) != len(sizes):
        return None
    rest = iter(sizes)
    return [next(rest) if word else 0 for word in is_word]


def _share_morphs(words: Sequence[str], morphs: Sequence[str]) -> Shares | None:
    sizes = bound_groups(morphs)
    if shares := skipping_marks(words, sizes):
        return shares
    if len(words) == len(morphs) and list(map(is_affix, words)) == list(map(is_affix, morphs)):
        return [1] * len(words)
    # The morphemes may have no marks where the words themselves have them.
    parts = [1 + sum(map(peel(word)[1][1:-1].count, "-=")) for word in words]
    if sum(parts) != len(sizes) or any("-" in m[1:-1] or "=" in m[1:-1] for m in morphs):
        return None
    return [sum(sizes[start:end]) for start, end in pairwise(accumulate(parts, initial=0))]


def joined_runs(items: Sequence[str], shares: Shares) -> list[str]:
    return [join(tuple((item, "", "") for item in run))[0] for run in runs_of(items, shares)]


def is_exact(columns: Shares) -> bool:
    """Whether columns are more than a short line that happens to fit under the first item."""
    return bool(columns[-1]) or sum(map(bool, columns)) > 1


def share_out(text: str, items: Sequence[str], line: str = "") -> tuple[list[str], Shares, bool]:
    """The words of a text, how many morphemes each has, and whether that is certain.

    `line` is the morphemes as they were laid out.
    """
    words = text.split() or [word or "-" for word in joined_runs(items, bound_groups(items))]
    if len(words) != len(items) and (spaces := "".join(items).count(" ")):
        words = _with_phrases(words, items, spaces)
    counted = _share_morphs(words, items)
    if counted and is_padded(text, line) and _are_spelt(words, items, counted):
        return words, counted, True
    may_have_gaps = is_padded(text, line) and not _fill_columns(text, line, items, counted)
    columns = by_columns(text, line, spill=True) if may_have_gaps else None
    if columns and len(columns) == len(words) and items == line.split():
        if columns == counted or (not counted and is_exact(columns)):
            return words, columns, True
        if counted and _cost(words, items, columns) <= _cost(words, items, counted):
            return words, columns, True
    if counted and (
        _start_alike(words, items, counted) or not _has_slipped(words, runs_of(items, counted))
    ):
        return words, counted, True
    shares = by_cost(words, items, spelling_cost, (text, line))
    if counted and _cost(words, items, counted) < _cost(words, items, shares) + _CLEARLY_BETTER:
        return words, counted, True
    return words, shares, _spells(words, runs_of(items, shares))


def _with_phrases(words: list[str], items: Sequence[str], spaces: int) -> list[str]:
    """The words of a text, with those together that are one item below."""
    for sizes in ([1] * len(items), bound_groups(items)):
        if len(sizes) + spaces == len(words):
            shares = [1 + "".join(run).count(" ") for run in runs_of(items, sizes)]
            return [" ".join(run) for run in runs_of(words, shares)]
    return words


def _fill_columns(text: str, line: str, items: Sequence[str], shares: Shares | None) -> bool:
    """Whether the columns have room for no other shares than these."""
    if not shares or len(shares) - shares.count(0) != len(bound_groups(items)):
        return False
    return empty_columns(text, line) == shares.count(0)


def _are_spelt(words: Sequence[str], items: Sequence[str], shares: Shares) -> bool:
    """Whether each word is much like its morphemes."""
    ends = list(accumulate(shares))
    runs = map(tuple(items).__getitem__, map(slice, [0, *ends], ends, strict=False))
    return all(map(_is_spelt, words, runs, strict=True))


@lru_cache(maxsize=1 << 16)
def _is_spelt(word: str, morphs: tuple[str, ...]) -> bool:
    return morphs == (word,) or unlikeness(word, "".join(morphs)) < 0.3


def _start_alike(words: Sequence[str], items: Sequence[str], shares: Shares) -> bool:
    """Whether each word starts as its first morpheme does. After a slip, some would not."""
    firsts = map(items.__getitem__, compress(accumulate(shares, initial=0), shares))
    return list(map(initial, compress(words, shares))) == list(map(initial, firsts))


@lru_cache(maxsize=1 << 14)
def initial(text: str) -> str:
    return next(filter(str.isalnum, fold(text)), "")


def _has_slipped(words: Sequence[str], runs: Sequence[Sequence[str]]) -> bool:
    """Whether a word is much more like the morphemes of its neighbours than like its own."""
    spelt = ["".join(run) for run in runs]
    return any(
        unlikeness(word, other) + 0.3 < own
        for i, word in enumerate(words)
        if word != spelt[i] and (own := unlikeness(word, spelt[i])) > 0.3
        for other in (
            *spelt[max(0, i - 2) : i + 3],
            "".join(spelt[i : i + 2]),
            "".join(spelt[i - 1 : i + 1]),
        )
    )


def _cost(words: Sequence[str], items: Sequence[str], shares: Shares) -> float:
    return sum(map(spelling_cost, words, runs_of(items, shares), strict=True))


def _spells(words: Sequence[str], runs: Sequence[Sequence[str]]) -> bool:
    """Whether the morphemes have the very letters of their words, which leaves no doubt."""
    return not any(unlikeness(word, "".join(run)) for word, run in zip(words, runs, strict=True))
