"""Finding the words of a sentence in a newer version of it."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import NamedTuple

from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.record import Record, is_punctuation

_standard_table = cache(GlossTable)


@lru_cache(maxsize=1 << 16)
def bare_letters(word: str) -> str:
    """A word less its case and accents."""
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if c.isalnum()) or word


class Token(NamedTuple):
    position: int
    word: str
    letters: str
    gloss: str


def _tokens(record: Record) -> list[Token]:
    glosses = record.get("glosses") or [""] * len(record["words"])
    pairs = enumerate(zip(record["words"], glosses, strict=True))
    return [Token(i, word, bare_letters(word), gloss) for i, (word, gloss) in pairs]


def _is_respelling(old: Token, new: Token) -> bool:
    if old.letters == new.letters or (is_punctuation(old.word) and is_punctuation(new.word)):
        return True
    if old.gloss and new.gloss:
        return old.gloss == new.gloss
    return SequenceMatcher(None, old.letters, new.letters).ratio() >= 0.5


def _respelt(old: list[Token], new: list[Token]) -> bool:
    """Whether these are the same words, with no boundary moved."""
    if len(old) != len(new) or not all(map(_is_respelling, old, new, strict=True)):
        return False
    before, after = [token.letters for token in old], [token.letters for token in new]
    return before == after or "".join(before) != "".join(after)


def is_respelt(old: Record, new: Record) -> bool:
    return len(old["words"]) == len(new["words"]) and _respelt(_tokens(old), _tokens(new))


def match_words(old: Record, new: Record) -> tuple[list[int | None], list[str]]:
    """The old token that each new one comes from, and the changes that a person should look at."""
    before, after = _tokens(old), _tokens(new)
    if _respelt(before, after):
        return list(range(len(after))), []
    sources: list[int | None] = [None] * len(after)
    changes = []
    ours, theirs = ([token.letters for token in tokens] for tokens in (before, after))
    for _, i, i_end, j, j_end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        lost, gained = before[i:i_end], after[j:j_end]
        if not _respelt(lost, gained):
            lost, gained = ([t for t in ts if not is_punctuation(t.word)] for ts in (lost, gained))
        if _respelt(lost, gained):
            links = {b.position: a.position for a, b in zip(lost, gained, strict=True)}
        else:
            links = _by_shared_letters(lost, gained)
            was, now = (repr(" ".join(t.word for t in ts)) for ts in (lost, gained))
            wording = "{} became {}" if lost and gained else "{0} went" if lost else "{1} is new"
            changes.append(wording.format(was, now))
        for index, source in links.items():
            sources[index] = source
    return sources, changes


def _by_shared_letters(old: list[Token], new: list[Token]) -> dict[int, int]:
    """Link each new word to the old one that gave it most letters, else to the one in its place."""
    owners = [[token for token in tokens for _ in token.letters] for tokens in (old, new)]
    before, after = ("".join(token.letters for token in tokens) for tokens in (old, new))
    shared = Counter(
        (owners[0][i + k], owners[1][j + k])
        for i, j, size in SequenceMatcher(None, before, after).get_matching_blocks()
        for k in range(size)
    )
    links: dict[int, int] = {}
    for (source, token), letters in shared.most_common():
        if 2 * letters > min(len(source.letters), len(token.letters)):
            links.setdefault(token.position, source.position)
    in_place = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {token.position: source.position for source, token in in_place} | links


def changed_meanings(old: Record, new: Record, sources: Sequence[int | None]) -> list[str]:
    """The words that keep their form, but whose new gloss or part of speech may need a new tree."""
    changes = []
    for key, name in (("glosses", "gloss"), ("pos", "part of speech")):
        before, after = old.get(key), new.get(key)
        for index, source in enumerate(sources if before and after and before != after else ()):
            if source is None or sources.count(source) > 1:  # a new or a split word
                continue
            was, now = old[key][source], new[key][index]
            if was and now and _meaning(was, key) != _meaning(now, key):
                changes.append(f"the {name} of {new['words'][index]!r} was {was!r}, and is {now!r}")
    translations = {one.get("translation") for one in (old, new)}
    is_unsure = old["id"] != new["id"] and not (old.get("guid") or new.is_glossed)
    if is_unsure and all(translations) and len(translations) > 1:
        changes.append(f"it was sentence {old['id']}, translated {old['translation']!r}")
    return changes


def _meaning(value: str, key: str) -> object:
    """What a tree can depend on: PST for PAST, or PL for SG, makes no difference."""
    if key == "pos":
        return bare_letters(value)
    analysis = _standard_table().analyse(value)
    return analysis.lemma.casefold(), set(analysis.features), analysis.features.get("Case")
