"""Text to words and punctuation marks.

Marks come off the edges of a word. What orthographies use as letters or as boundaries stays:
apostrophes, hyphens, `=`, a leading `!` or `?`, and brackets that pair within the word.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

APOSTROPHES = "'’"
BRACKETS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {closer: opener for opener, closer in BRACKETS.items()}
_LETTERS = frozenset(APOSTROPHES + "-‐‑–_@&%\\·׳־")
# Marks of writing direction, and others that take no room and belong to no word.
_INVISIBLE = re.compile("[\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x1a]")
# In Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese, a zero-width space parts words.
_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]"
_HIDDEN_SPACE = f"(?<={_UNSPACED})\u200b+(?={_UNSPACED})"
_MARKS = re.compile(r"\(\.{1,3}\)|([-./*|?!=_])\1+|.")  # the first is a pause
_EDGE_APOSTROPHE = re.compile(r"\w['’]+(?!\w)|(?<![\w'])['’]\w")
_INNER_BREAK = re.compile(r"(\(\.{3}\)|\.{3,}|[…—，。、！？；]|(?<=[^\W\d])[,;](?=[^\W\d]))")

# The marks before a word, the word ("" if there are only marks), and the marks after it.
Pieces = tuple[tuple[str, ...], str, tuple[str, ...]]


def is_unspaced(text: str) -> bool:
    """Whether a text starts in a script that sets no spaces between words."""
    return text[:1] >= "\u0e00" and bool(re.search(f"{_UNSPACED}{{2}}", text))


def visible(text: str) -> str:
    if text.isascii() or not _INVISIBLE.search(text):
        return text
    return _INVISIBLE.sub("", re.sub(_HIDDEN_SPACE, " ", text) if "\u200b" in text else text)


def _is_mark(char: str) -> bool:
    kind = unicodedata.category(char)
    return kind[0] == "P" or kind == "Sc" or char == "`"


def _is_edge(char: str) -> bool:
    return char not in _LETTERS and _is_mark(char)


def _marks(text: str) -> tuple[str, ...]:
    return tuple(match[0] for match in _MARKS.finditer(text))


@lru_cache(maxsize=1 << 16)
def peel(chunk: str) -> Pieces:
    """Take the punctuation off something that stood between spaces.

    >>> peel('"kavi(n)...?')
    (('"',), 'kavi(n)', ('...', '?'))
    """
    letters = [i for i, char in enumerate(chunk) if not _is_mark(char) and char != "|"]
    if not letters:
        return _marks(chunk), "", ()
    start, end = letters[0], letters[-1] + 1
    while start and not _is_edge(chunk[start - 1]):
        start -= 1
    while end < len(chunk) and not _is_edge(chunk[end]):
        end += 1
    end += chunk[end : end + 1] == "$" and not chunk[end - 1].isdigit()  # a mark of tone
    word = chunk[start:end]
    if start and (closer := BRACKETS.get(chunk[start - 1])):
        start -= word.count(closer) > word.count(chunk[start - 1]) or _closes_first(word, closer)
    elif start and chunk[start - 1] in "!?" and word[0].isalpha():
        start -= 1
    if opener := _OPENERS.get(chunk[end : end + 1]):
        end += word.rfind(opener) > word.rfind(chunk[end])
    return _marks(chunk[:start]), chunk[start:end], _marks(chunk[end:])


@lru_cache(maxsize=1 << 16)
def is_plain_word(chunk: str) -> bool:
    """Whether this is one word as it stands, whatever is around it."""
    is_bare = peel(chunk)[1] == chunk == chunk.strip(APOSTROPHES) == visible(chunk)
    return is_bare and bool(chunk) and not _INNER_BREAK.search(chunk)


def _closes_first(word: str, closer: str) -> bool:
    return 0 <= word.find(closer) < word.find(_OPENERS[closer])


def uses_apostrophes_as_quotes(lines: Iterable[str]) -> bool:
    """Whether a text opens so many quotations that they explain its apostrophes at word edges."""
    openers = apostrophes = 0
    for line in lines:
        openers += line.count("`") + line.count("‘")
        apostrophes += len(_EDGE_APOSTROPHE.findall(line)) if "'" in line or "’" in line else 0
    return openers >= max(20, 2 * apostrophes)


def _unquoted(pieces: Pieces) -> Pieces:
    before, word, after = pieces
    rest = word.lstrip(APOSTROPHES)
    bare = rest.rstrip(APOSTROPHES)
    return (*before, *word[: len(word) - len(rest)]), bare, (*rest[len(bare) :], *after)


def peel_all(chunks: Sequence[str], quotes: bool = False) -> list[Pieces]:
    """Peel a sentence. An apostrophe is a letter unless it pairs as a quotation mark.

    With `quotes`, every apostrophe at the edge of a word is a quotation mark.
    """
    pieces = list(map(peel, chunks))
    joined = "".join(chunks)
    if "'" not in joined and "’" not in joined:
        return pieces
    if quotes:
        return list(map(_unquoted, pieces))
    opened = None
    last = None
    for index, (before, word, after) in enumerate(pieces):
        if before and ("`" in before or "‘" in before):
            _close(pieces, last)
            opened, last = index, None
        elif word[:1] == "'" and opened is None and _is_quoted(pieces, index):
            pieces[index] = ((*before, "'"), word[1:], after)
            opened = index
        if opened is None:
            continue
        if word.endswith("''") and "`" in pieces[opened][0]:
            pieces[index] = (before, word[:-2], ("'", "'", *after))
            opened = last = None
        elif any(mark in APOSTROPHES for mark in (after if word else before)):
            opened = last = None
        elif word[1:] and word[-1] in APOSTROPHES:
            last = index
    _close(pieces, last)
    return pieces


def _is_quoted(pieces: list[Pieces], index: int) -> bool:
    """Whether the apostrophe that starts this word is the last before an unmistakable `.'`."""
    for later in range(index, len(pieces)):
        if later > index and pieces[later][1][:1] == "'":
            break
        if "'" in pieces[later][2]:
            return True
    return False


def _close(pieces: list[Pieces], index: int | None) -> None:
    if index is not None:
        before, word, after = pieces[index]
        pieces[index] = (before, word[:-1], (word[-1], *after))


def tokenise(text: str) -> list[str]:
    """The words and punctuation marks of a text.

    >>> tokenise("ka: ‘na=m k' bat-om’, yes...no")
    ['ka', ':', '‘', 'na=m', "k'", 'bat-om', '’', ',', 'yes', '...', 'no']
    """
    if all(map(is_plain_word, chunks := text.split())):
        return chunks
    tokens: list[str] = []
    for before, word, after in peel_all(list(chain.from_iterable(map(_broken, chunks)))):
        if before:
            tokens += before
        if word:
            tokens.append(word)
        if after:
            tokens += after
    return tokens


@lru_cache(maxsize=1 << 16)
def _broken(chunk: str) -> list[str]:
    return _INNER_BREAK.sub(r"\1 ", visible(chunk)).split()
