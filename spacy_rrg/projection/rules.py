"""Correction rules: lines of `conditions -> actions` in a file that a linguist writes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from spacy_rrg.errors import RRGError, place
from spacy_rrg.files import read_text
from spacy_rrg.projection.conditions import Condition, all_hold, split_values
from spacy_rrg.projection.sentence import Sentence, Word, parse_feats
from spacy_rrg.resources import DATA

_ITEM = re.compile(r"(?:\([^()]*\)|\S)+")
_SEARCH = re.compile(r"(next|prev|nearest|up|child)(?:\((.*)\))?", re.IGNORECASE)
_LIST = re.compile(r"(@[\w-]+)\s*=(.*)", re.DOTALL)
_VALUES = {
    "pos": re.compile(r"\w+"),
    "rel": re.compile(r"(?!root$)[\w:]+", re.IGNORECASE),
    "feat": re.compile(r"[\w\[\]]+=[\w,]+(\|[\w\[\]]+=[\w,]+)*"),
    "head": _SEARCH,
}


def shipped_rules() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "rules").glob("*.rules"))}


def _candidates(word: Word, direction: str) -> list[Word]:
    """The words in a direction, nearest first."""
    if direction == "up":
        return list(word.ancestors())
    if direction == "prev":
        return word.sentence[: word.index][::-1]
    if direction == "next":
        return word.sentence[word.index + 1 :]
    others = word.children if direction == "child" else word.sentence
    return sorted(
        (w for w in others if w is not word), key=lambda w: (abs(w.index - word.index), w.index)
    )


@dataclass
class Rule:
    conditions: list[Condition]
    actions: dict[str, str] = field(default_factory=dict)
    head_conditions: list[Condition] = field(default_factory=list)

    @classmethod
    def parse(cls, text: str, lists: Mapping[str, list[str]]) -> Rule:
        text = re.sub(r"\s*(!?=|,(?!\]))\s*", r"\1", text).replace("→", "->")
        left, arrow, right = re.sub(r"\s+\(", "(", text).partition("->")
        if not (left.strip() and arrow and right.strip()):
            raise RRGError(
                "a rule is conditions, then ->, then actions, as in: word=się -> rel=expl"
            )
        rule = cls([Condition.parse(item, lists) for item in left.split()])
        for item in _ITEM.findall(right):
            name, _, value = item.partition("=")
            name = name.lower()
            if item.lower() in ("unlink", "promote"):
                rule.actions[name] = ""
            elif name in _VALUES and (match := _VALUES[name].fullmatch(value)):
                if name == "head":
                    value = match[1]
                    rule.head_conditions = [
                        Condition.parse(c, lists) for c in (match[2] or "").split()
                    ]
                rule.actions[name] = {"pos": value.upper(), "feat": value}.get(name, value.lower())
            else:
                raise RRGError(
                    f"{item!r} is not an action. The actions are unlink, promote, pos=NOUN, "
                    "rel=nmod (but not root), feat=Case=Gen, and head=next(conditions) or, in "
                    "place of next, one of prev, nearest, up and child."
                )
        if "unlink" in rule.actions and len(rule.actions) > 1:
            raise RRGError("unlink comes before projection, so it needs a rule of its own")
        return rule

    def apply(self, word: Word) -> None:
        """Do the actions; none of them if no head is found."""
        actions = self.actions
        if "head" in actions:
            candidates = _candidates(word, actions["head"])
            head = next((w for w in candidates if all_hold(self.head_conditions, w)), None)
            if head is None:
                return
            word.attach(head)
        word.pos = actions.get("pos", word.pos)
        word.feats.update(parse_feats(actions.get("feat", "")))
        if word.head:
            word.rel = actions.get("rel") or ("dep" if word.rel in ("", "root") else word.rel)
            if "promote" in actions:
                word.take_place(word.head)


@dataclass
class Rules:
    """Rules in three stages: those that cut links, those that only tag, and the others."""

    unlinking: list[Rule] = field(default_factory=list)
    tagging: list[Rule] = field(default_factory=list)
    correcting: list[Rule] = field(default_factory=list)

    @classmethod
    def load(cls, name: str | Path | None, encoding: str | None = None) -> Rules:
        """The rules of a file, of a shipped set such as `pl`, or none."""
        if name is None or str(name).lower() == "none":
            return cls()
        if shipped := shipped_rules().get(str(name).lower()):
            return cls.parse(read_text(shipped), str(shipped))
        if not Path(name).is_file():
            raise RRGError(
                f"{name}: this is no file of rules, nor one of {', '.join(shipped_rules())}, none"
            )
        rules = cls.parse(read_text(Path(name), encoding), str(name))
        if rules == cls():
            raise RRGError(f"{name}: the file has no rules. To use none, say --rules none.")
        return rules

    @classmethod
    def parse(cls, text: str, name: str = "rules") -> Rules:
        rules = cls()
        lists: dict[str, list[str]] = {}
        for number, statement in _statements(text):
            try:
                if match := _LIST.fullmatch(statement):
                    lists[match[1].lower()] = split_values(match[2], lists)
                else:
                    rules._add(Rule.parse(statement, lists))
            except RRGError as error:
                raise RRGError(f"{place(name, number)}: {error}") from None
        return rules

    def _add(self, rule: Rule) -> None:
        if "unlink" in rule.actions:
            self.unlinking.append(rule)
        else:
            (self.tagging if set(rule.actions) == {"pos"} else self.correcting).append(rule)

    def forbids(self, word: Word, english: Word) -> bool:
        """Whether a rule cuts the link between these two words."""
        word.english = english
        forbidden = any(all_hold(rule.conditions, word) for rule in self.unlinking)
        word.english = None
        return forbidden

    def tag(self, sentence: Sentence) -> None:
        _run(self.tagging, sentence)

    def correct(self, sentence: Sentence) -> None:
        _run(self.correcting, sentence)


def _run(rules: list[Rule], sentence: Sentence) -> None:
    for rule in rules:
        for word in sentence:
            if all_hold(rule.conditions, word):
                rule.apply(word)


def _statements(text: str) -> list[tuple[int, str]]:
    """The lines less their comments. An indented line goes on with a list or an unfinished rule."""
    statements: list[tuple[int, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        content = re.sub(r"(^|\s)#.*", "", line).strip()
        if not content:
            continue
        first, last = statements[-1] if statements else (0, "->")
        is_list = last.startswith("@") and "=" not in content
        unfinished = not last.startswith("@") and not re.search("->|→", last)
        if line[0].isspace() and (is_list or unfinished):
            statements[-1] = (first, f"{last} {content}")
        else:
            statements.append((number, content))
    return statements
