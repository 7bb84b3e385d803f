"""Regular expressions in queries, with limits on their size and time."""

import math
import re
import time
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

lazy import regex

from spacy_rrg.errors import RRGError

_MOST_REPEATS = 100_000  # counted repeats are written out in memory
_SECONDS_A_TEXT = 0.5
_SECONDS_AT_FIRST = 2.0
_SECONDS_MORE_A_TEXT = 1e-4
_CASED_CLASS = re.compile(r"\\[pP]\{(?:L[ult]|Upper|Lower)|\[:(?:upper|lower):\]")
_ESCAPE = re.compile(r"\\[pPN]\{[^}]*\}|\\[xuU][0-9A-Fa-f]+|\\.|\(\?P")


class Pattern(NamedTuple):
    """What stands between the slashes. `whole` makes it span the text."""

    source: str
    whole: bool = False
    ignores_case: bool = False

    @property
    def asks_for_case(self) -> bool:
        """Whether it has a capital letter, or a class of capital or of small letters."""
        letters = _ESCAPE.sub("", self.source)
        return letters != letters.lower() or bool(_CASED_CLASS.search(self.source))


class Tester:
    """Tries a pattern on texts, and refuses one that backtracks without end.

    Unless `exact`, letter case counts only if the pattern asks for it.

    >>> Tester(Pattern("[A-Z].*", whole=True)).fits(["ka"]), Tester(Pattern("k")).fits(["Ka"])
    (False, True)
    """

    def __init__(self, pattern: Pattern, exact: bool = False) -> None:
        self._source = pattern.source
        counts = re.findall(r"(?<!\\)\{\s*0*([1-9]\d{0,11})", pattern.source)
        if math.prod(map(int, counts)) > _MOST_REPEATS:
            raise RRGError(f"its counted repeats multiply to more than {_MOST_REPEATS:,}")
        any_case = pattern.ignores_case or not (exact or pattern.asks_for_case)
        try:
            compiled = regex.compile(pattern.source, regex.IGNORECASE if any_case else 0)
        except (regex.error, OverflowError, RecursionError, ValueError) as error:
            raise RRGError(f"not a regular expression: {error}") from None
        self._find = compiled.fullmatch if pattern.whole else compiled.search
        self._seconds_left = _SECONDS_AT_FIRST

    def fits(self, texts: Iterable[str]) -> bool:
        start = time.thread_time()
        try:
            found = any(self._find(normalize("NFC", t), timeout=_SECONDS_A_TEXT) for t in texts)
        except TimeoutError, MemoryError:
            found, self._seconds_left = False, -math.inf
        self._seconds_left += _SECONDS_MORE_A_TEXT - (time.thread_time() - start)
        if self._seconds_left < 0:
            raise RRGError(
                f"the query's expression /{self._source}/ takes too long. A repeat inside a "
                r"repeat does that: for (\w+ ?)+ write [\w ]+"
            )
        return found
