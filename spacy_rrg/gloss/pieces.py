"""Cutting a gloss into pieces, and telling the grammatical ones from the lexical ones."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from spacy_rrg.gloss.entries import Entry
from spacy_rrg.memo import Memo
from spacy_rrg.record import normalise

_PIECE = re.compile(r"""[^-=~<>.:;,/\\|+_\s()\[\]{}*?!"“”@]+""")
_BOUNDARY = re.compile(r"[-=~]")
_INFIX = re.compile(r"<[^<>]+>")
_CAMEL = re.compile(r"[A-Z]+(?![a-z])|[A-Z][a-z]+|12|[1-4]")
_NO_WORD = re.compile(r"[b-df-hj-np-tv-xz]{2,}\d*|[1-3][a-z]{1,5}")
_SHORT_WORD = re.compile(r"spp?|sm?th|sm?b|swh|[HMhm][hm]+|[Ss]hh?|Mrs?|Dr|St|Mt")
_ORDINAL = re.compile(r"\d+(st|nd|rd|th)")
_ROMAN = re.compile(r"(I{1,3}|IV|VI{0,3})(SG|PL|DU|sg|pl|du)")
_NUMBERED = re.compile(r"([^\W\d_]+)(\d{1,2}[ab]?)|(\d{1,2}[ab]?)([^\W\d_]+)")
_PERSON_INSIDE = re.compile(r"([^\W\d_]+)([1-4])([^\W\d_]*)")
# A meaning that was chosen for the corpus yields to the standard one in this company: where
# DIST is a tense, `DEM.DIST` is still a demonstrative.
_COMPANY = {"Deixis": "PronType", "Clusivity": "Person", "Person": "Number", "Poss": "Person"}
_STAND_IN = "lexeme"
MAX_JOINED = 6  # the most pieces that one table row can span, as in `neg.real`


@dataclass(frozen=True)
class Piece:
    """A stretch of a gloss. `before` is the punctuation between it and the previous piece."""

    text: str
    before: str
    entry: Entry | None = None
    grammatical: bool = False
    at_infix: bool = False  # whether `before` opens or closes an infix

    @property
    def starts_morpheme(self) -> bool:
        return self.at_infix or bool(_BOUNDARY.search(self.before))

    @property
    def arrow(self) -> str:
        """The `>` of `1>3` or the `<` of `3<1`, if one stands before the piece."""
        return "" if self.at_infix else next((sign for sign in "><" if sign in self.before), "")

    @property
    def name(self) -> str:
        return normalise(self.text.strip("$"))

    @property
    def row(self) -> str:
        """The name of the table's row that the piece was read by, or that it would be."""
        return self.entry.name if self.entry and self.entry.name else self.name

    def value(self, feature: str) -> str:
        return self.entry.value(feature) if self.entry else ""


def cut(gloss: str, entries: Mapping[str, Entry], bound: bool = False) -> list[Piece]:
    """The pieces of a gloss, each with its table entry if it has one.

    `bound` says that the gloss is one morpheme of several.
    """
    gloss = unicodedata.normalize("NFC", gloss)
    matches = [match for match in _PIECE.finditer(gloss) if any(map(str.isalnum, match[0]))]
    edges = [at for infix in _INFIX.finditer(gloss) for at in (infix.start(), infix.end() - 1)]
    bound = bound or bool(edges or _BOUNDARY.search(gloss))
    pieces: list[Piece] = []
    first = end = 0
    while first < len(matches):
        start = matches[first].start()
        before, at_infix = gloss[end:start], any(end <= edge < start for edge in edges)
        for last in reversed(range(first, min(first + MAX_JOINED, len(matches)))):
            end = matches[last].end()
            if normalise(gloss[start:end].strip("$")) in entries:
                break
        previous = pieces[-1] if pieces and not (at_infix or _BOUNDARY.search(before)) else None
        text = gloss[start:end]
        if _is_inclusive(text, before, previous, pieces, entries):
            found = [Piece(text, before, entries["#in"], True)]
        elif number := _other_number(text, before, pieces, entries):
            found = [Piece(text, before, number, True)]
        else:
            found = _classify(text, before, previous, entries, bound or len(matches) > 1)
        pieces += [replace(found[0], at_infix=True), *found[1:]] if at_infix else found
        first = last + 1
    if any(piece.entry and piece.entry.usual for piece in pieces):
        pieces = [_in_company(piece, pieces, index) for index, piece in enumerate(pieces)]
    return _with_pronoun_i(pieces, bound)


class Skeletons(Memo[str, str]):
    """Each gloss with one stand-in for all the plain words that no entry has to do with."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        super().__init__(self._skeleton)
        self._entries = entries
        self._named = {piece.strip("#") for name in entries for piece in _PIECE.findall(name)}
        self._words = Memo(self._word)

    def _skeleton(self, gloss: str) -> str:
        return _PIECE.sub(lambda piece: self._words[piece[0]], gloss)

    def _word(self, text: str) -> str:
        name = normalise(text)
        if not text.islower() or {name, name.rstrip("0123456789"), _STAND_IN} & self._named:
            return text
        pieces = _classify(text, "", None, self._entries, True)
        return text if any(piece.entry or piece.grammatical for piece in pieces) else _STAND_IN


def _with_pronoun_i(pieces: list[Piece], bound: bool) -> list[Piece]:
    """Where `I` is a noun class, it is still the pronoun in `I.ERG` and `I-ERG`."""
    head = pieces[0] if pieces else None
    if head is None or head.text != "I" or not head.value("NounClass"):
        return pieces
    rest = pieces[1:]
    if (rest or not bound) and all(piece.value("Case") for piece in rest):
        return [replace(head, entry=None, grammatical=False), *rest]
    return pieces


def _in_company(piece: Piece, pieces: list[Piece], index: int) -> Piece:
    usual = piece.entry.usual if piece.entry else None
    if usual is None:
        return piece
    start = max(at for at in range(index + 1) if at == 0 or pieces[at].starts_morpheme)
    end = next((at for at in range(index + 1, len(pieces)) if pieces[at].starts_morpheme), None)
    return replace(piece, entry=usual) if is_confirmed(usual, pieces[start:end]) else piece


def is_confirmed(entry: Entry, morpheme: list[Piece]) -> bool:
    """Whether the other pieces of a morpheme leave no doubt that a piece has this meaning."""
    wanted = [_COMPANY[name] for name, _ in entry.features if name in _COMPANY]
    return any(other.value(name) for other in morpheme for name in wanted)


def _is_marked(text: str, before: str, previous: Piece | None) -> bool:
    """Whether the way a piece is written says that it is grammatical."""
    if text.startswith("$") or (text.isupper() and text != "I"):
        return True
    return text[0].isupper() and previous is not None and "." in before


def _continues(previous: Piece | None) -> bool:
    """A corpus that writes grammar in small letters goes on doing so: `neg.real`, `1d.ex`."""
    return previous is not None and previous.grammatical and previous.text == previous.text.lower()


def _is_inclusive(
    text: str,
    before: str,
    previous: Piece | None,
    pieces: list[Piece],
    entries: Mapping[str, Entry],
) -> bool:
    """Whether the piece is the `in` of `1p.in` or the `2` of `1+2`."""
    if text == "2" and before == "+" and previous is not None:
        return previous.value("Person") == "1"
    if text.strip("$").lower() != "in" or previous is None or "_" in before:
        return False
    if "in" in entries and not (entries["in"].value("Place") or entries["in"].usual):
        return False
    speaker = any(piece.value("Person") == "1" for piece in pieces[-2:])
    if _continues(previous):
        return speaker or bool(previous.value("Number"))
    return speaker and _is_marked(text, before, previous)


def _other_number(
    text: str, before: str, pieces: list[Piece], entries: Mapping[str, Entry]
) -> Entry | None:
    """The entry for the `P` of `1S/P`, which is a number there as it is in `1P`."""
    if before != "/" or not (pieces and pieces[-1].value("Number")):
        return None
    entry = entries.get(f"#{normalise(text)}")
    has_person = any(piece.value("Person") for piece in pieces[-3:])
    return entry if entry and entry.value("Number") and has_person else None


def _classify(
    text: str, before: str, previous: Piece | None, entries: Mapping[str, Entry], bound: bool
) -> list[Piece]:
    bare = text.strip("$")
    name = normalise(bare)
    marked = _is_marked(text, before, previous)
    entry = entries.get(name)
    fused = [] if entry else _with_class(bare, entries) or _with_set(bare, entries)
    if entry is None and not fused and not name.isdigit():
        entry = entries.get(name.rstrip("0123456789"))  # LOC2 is one of several locatives
    if entry is not None:
        grammatical = {
            "word": False,
            "either": marked or _continues(previous),
            "capitals": marked and (text.startswith("$") or text.isupper()),
            "bound": marked or bound,
        }.get(entry.kind, True)
        meant = entry.known and (grammatical or entry.kind == "word")
        return [Piece(text, before, entry if meant else entry.as_word, grammatical)]
    if fused := fused or _fused(bare, entries):
        return [
            Piece(part, "" if index else before, entry, True)
            for index, (part, entry) in enumerate(fused)
        ]
    if text.istitle() and previous is not None and (_is_name(previous) or len(text) > 5):
        marked = False  # `Little.Eagle`, `speak.Arapaho`
    abbreviation = (marked and len(text) > 1) or bool(
        _NO_WORD.fullmatch(name) and not _SHORT_WORD.fullmatch(text)
    )
    spelled = any(map(str.isalpha, name)) and not _ORDINAL.fullmatch(name)
    return [Piece(text, before, None, abbreviation and spelled)]


def _is_name(piece: Piece) -> bool:
    return not piece.grammatical and piece.text.istitle() and piece.text != "I"


def _person(digit: str, entries: Mapping[str, Entry]) -> tuple[str, Entry]:
    return digit, entries[digit].usual or entries[digit]


def _with_class(text: str, entries: Mapping[str, Entry]) -> list[tuple[str, Entry]]:
    """A noun class written together with something else: `IISG`, `CL7`, `SM2`, `9OM`."""
    if match := _ROMAN.fullmatch(text):
        numeral = entries.get(match[1].lower())
        if numeral is None or not numeral.features:
            numeral = Entry((("NounClass", match[1]),), kind="bound")
        return [(match[1], numeral), (match[2], entries[match[2].lower()])]
    if match := _NUMBERED.fullmatch(text):
        name, number = (match[1], match[2]) if match[1] else (match[4], match[3])
        marker = entries.get(name.lower() + "#")
        if marker and marker.value("NounClass"):
            if match[3] in ("1", "2", "3") and not entries[number].value("NounClass"):
                return []
            features = dict(marker.features) | {"NounClass": number.upper()}
            return [(text, replace(marker, features=tuple(features.items())))]
    return []


def _with_set(text: str, entries: Mapping[str, Entry]) -> list[tuple[str, Entry]]:
    """A person after the name of its set: `E3S`, `B1`, `POSS1SG`. Rows such as `E#` hold here."""
    if not (match := _PERSON_INSIDE.fullmatch(text)) or len(text) > 24:
        return []
    name, digit, number = match[1].lower(), match[2], match[3]
    marker = entries.get(name + "#") if number or not text.islower() else None
    if marker is None or marker.value("NounClass"):
        marker = entries.get(name) if number else None
    rest = next(_after_person(number, entries), None)
    if marker is None or marker.kind == "word" or rest is None:
        return []
    return [(match[1], marker), _person(digit, entries), *rest]


def _fused(text: str, entries: Mapping[str, Entry]) -> list[tuple[str, Entry]]:
    """Abbreviations written without a separator, `3pc` or `PerfNeg`, if all are known."""
    if text[0] in "01234" and len(text) <= 24 and not text[1:2].isdigit():
        if _ORDINAL.fullmatch(text.lower()):
            return []
        rest = next(_after_person(text[1:], entries), None)
        person = ("0", entries["0#"]) if text[0] == "0" else _person(text[0], entries)
        return [person, *rest] if rest else []
    parts = _CAMEL.findall(text)
    if (
        len(parts) > 1
        and not text.isdigit()
        and "".join(parts) == text
        and all(p.lower() in entries for p in parts)
    ):
        return [(part, entries[part.lower()]) for part in parts]
    for size in range(3, len(text) - 2) if text.isupper() and len(text) <= 12 else ():
        halves = [(half, entries.get(half.lower())) for half in (text[:size], text[size:])]
        known = [(half, entry) for half, entry in halves if entry and entry.kind == "grammar"]
        if len(known) == 2:
            return known
    return []


def _after_person(
    text: str, entries: Mapping[str, Entry], depth: int = 3
) -> Iterator[list[tuple[str, Entry]]]:
    """The ways to read what follows a person. Rows such as `#p` hold only here."""
    if not text:
        yield []
    for size in range(len(text) if depth else 0, 0, -1):
        name = text[:size].lower()
        entry = (
            entries.get("#" + name) if size > 1 or depth == 3 or name in "iex" else None
        ) or entries.get(name)
        if entry is not None and entry.kind != "word" and entry.known:
            for rest in _after_person(text[size:], entries, depth - 1):
                yield [(text[:size], entry), *rest]
