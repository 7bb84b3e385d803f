"""The conditions of correction rules, such as `head.pos=VERB` or `word!=*ć`."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from spacy_rrg.errors import RRGError
from spacy_rrg.projection.sentence import Word
from spacy_rrg.record import normalise

_CONDITION = re.compile(r"([\w.]+)(!?=)(.+)")


def shape(word: Word) -> str:
    if word.form[0].isdigit():
        return "number"
    return "capital" if word.form[0].isupper() else "small" if word.form[0].isalpha() else "other"


def _side(word: Word) -> str:
    return "" if not word.head else "before" if word.index < word.head.index else "after"


STEPS: dict[str, Callable[[Word], Iterable[Word]]] = {
    "head": lambda word: [word.head] if word.head else (),
    "child": lambda word: word.children,
    "sibling": lambda word: [w for w in word.head.children if w is not word] if word.head else (),
    "prev": lambda word: word.sentence[max(word.index - 1, 0) : word.index],
    "next": lambda word: word.sentence[word.index + 1 : word.index + 2],
    "en": lambda word: [word.english] if word.english else (),
}
PROPERTIES: dict[str, Callable[[Word], Iterable[str]]] = {
    "word": lambda word: (word.key,),
    "lemma": lambda word: (word.lemma,),
    "gloss": lambda word: (word.gloss,),
    "pos": lambda word: (word.pos,),
    "rel": lambda word: (word.rel, word.base),
    "feat": lambda word: map("=".join, word.feats.items()),
    "shape": lambda word: (shape(word),),
    "side": lambda word: (_side(word),),
}


class _Patterns(dict[str, bool]):
    """Whether a value matches one of some patterns; each answer is remembered."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.regex = re.compile("|".join(fnmatch.translate(normalise(p)) for p in patterns))

    def __missing__(self, value: str) -> bool:
        self[value] = bool(value and self.regex.match(normalise(value)))
        return self[value]


def split_values(text: str, lists: Mapping[str, list[str]]) -> list[str]:
    """The values of `a,b,@list`. A comma itself is written `[,]`."""
    values: list[str] = []
    for value in re.findall(r"(?:\[[^\]\s]+\]|[^,\s])+", text):
        if value.startswith("@") and len(value) > 1 and value.lower() not in lists:
            raise RRGError(f"the list {value} is not defined above this line")
        values += lists.get(value.lower(), [value])
    return values


@dataclass(frozen=True)
class Condition:
    """Some word at the end of `path` has one of the values or, if `negated`, none has."""

    path: tuple[str, ...]
    name: str
    patterns: _Patterns
    negated: bool

    @classmethod
    def parse(cls, text: str, lists: Mapping[str, list[str]]) -> Condition:
        match = _CONDITION.fullmatch(text)
        if not match or not (values := split_values(match[3], lists)):
            raise RRGError(f"{text!r} is not a condition such as pos=NOUN or head.word!=be")
        *path, name = match[1].lower().split(".")
        if name not in PROPERTIES:
            raise RRGError(f"{name!r} is not one of {', '.join(PROPERTIES)}")
        for step in path:
            if step not in STEPS:
                raise RRGError(f"{step!r} in {match[1]} is not one of {', '.join(STEPS)}")
        return cls(tuple(path), name, _Patterns(values), match[2] == "!=")

    def holds(self, word: Word) -> bool:
        words: Iterable[Word] = (word,)
        for step in self.path:
            words = {other for here in words for other in STEPS[step](here)}
        for other in words:
            for value in PROPERTIES[self.name](other):
                if self.patterns[value]:
                    return not self.negated
        return self.negated


def all_hold(conditions: Iterable[Condition], word: Word) -> bool:
    for condition in conditions:  # noqa: SIM110 (the inner loop; `all` is slower)
        if not condition.holds(word):
            return False
    return True
