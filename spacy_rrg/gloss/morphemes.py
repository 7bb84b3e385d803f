"""What a glossed word holds: its morphemes, with their operators, participants and linkers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from spacy_rrg.gloss.analysis import features_of, first, groups, word_class_of
from spacy_rrg.gloss.entries import Entry
from spacy_rrg.gloss.features import AGREEMENT
from spacy_rrg.gloss.operators import Hint
from spacy_rrg.gloss.pieces import Piece, cut
from spacy_rrg.record import normalise

_SIGNS = re.compile(r"([-=~]+)(?![^\[<]*\])")  # a sign in square brackets has no form of its own
_INFIX = re.compile(r"<([^<>]+)>")
_SIDE_OF_CASE = {"Erg": "erg", "Abs": "abs", "Nom": "subj", "Acc": "obj", "Gen": "psor"}
_SIDES = ("subj", "obj")
_ROLES = {"s": "S", "a": "A", "p": "P", "o": "P"}
_LINKERS = {  # the first that a morpheme has decides
    ("SwitchRef", "Same"): "same-subject",
    ("SwitchRef", "Diff"): "different-subject",
    ("Mood", "Prp"): "purpose",
    ("Mood", "Qot"): "quotative",
    ("PronType", "Rel"): "relative",
    ("Link", "Cond"): "condition",
    ("Link", "Conc"): "concession",
    ("Link", "Reason"): "reason",
    ("VerbForm", "Conv"): "converb",
    ("Link", "Seq"): "sequence",
    ("Link", "Sim"): "simultaneous",
    ("Link", "Comp"): "complement",
    ("Link", "Coord"): "coordination",
    ("Link", "Sub"): "subordination",
    ("Link", "Attr"): "attributive",
    ("Link", "Disc"): "discourse",
}


class Participant(NamedTuple):
    """Someone whom a pronoun or an agreement marker stands for. "" is unsaid."""

    person: str = ""  # "1,2" for `1/2`
    number: str = ""
    gender: str = ""  # or noun class
    side: str = ""  # subj, obj, psor, erg or abs
    role: str = ""  # S, A or P
    clusivity: str = ""


@dataclass(frozen=True)
class Morpheme:
    """One morpheme of a word. Morphemes are cached and shared, so do not change `features`."""

    gloss: str
    form: str  # "" if the morpheme line does not line up with the gloss
    sign: str  # what joins it towards the stem: "-", "=", "~" or "<>"; "" on the first stem
    position: str  # stem, prefix, suffix or infix
    lexical: bool
    features: dict[str, str] = field(hash=False)
    operators: tuple[Hint, ...]
    operator_glosses: tuple[str, ...]  # for each operator, the abbreviation that names it
    participants: tuple[Participant, ...]
    linker: str  # its kind, or ""


class Segment(NamedTuple):
    """A morpheme's stretch of a gloss, with the signs on either side of it."""

    gloss: str
    before: str
    after: str
    form: str = ""
    pieces: tuple[Piece, ...] = ()

    @property
    def lexical(self) -> bool:
        return any(not piece.grammatical for piece in self.pieces)


def _sign(run: str) -> str:
    return next((sign for sign in "=~-" if sign in run), "")


def _split(line: str) -> list[Segment]:
    """A gloss or a segmented form, with each infix beside the morpheme that holds it."""
    parts = ["", *_SIGNS.split(line), ""]
    found = []
    for before, text, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        infixes = [Segment(infix, "<>", "<>") for infix in _INFIX.findall(text)]
        rest = _INFIX.sub(".", text).strip(". ") if infixes else text.strip()
        host = [Segment(rest, _sign(before), _sign(after))] if rest else []
        found += infixes + host if text.startswith("<") else host + infixes
    return found


def _joined(segments: list[Segment], entries: Mapping[str, Entry], fewest: int) -> list[Segment]:
    """Undo the hyphens that are part of a gloss: `white-eye`, or a row of the table."""
    kept: list[Segment] = []
    for index, segment in enumerate(segments):
        if kept and segment.before == kept[-1].after == "-":
            last, text = kept[-1], f"{kept[-1].gloss}-{segment.gloss}"
            spare = len(kept) + len(segments) - index > fewest
            if spare and ((last.lexical and segment.lexical) or normalise(text) in entries):
                kept[-1] = Segment(text, last.before, segment.after, "", tuple(cut(text, entries)))
                continue
        kept.append(segment)
    return kept


def segments_of(gloss: str, morph: str, entries: Mapping[str, Entry]) -> list[Segment]:
    """A word's morphemes, each with its pieces and, if the two lines agree, its form."""
    texts = _split(gloss)
    segments = [
        text._replace(pieces=tuple(cut(text.gloss, entries, bound=len(texts) > 1)))
        for text in texts
    ]
    forms = _split(morph)
    segments = _joined(segments, entries, len(forms))
    infixes = [form.gloss for form in forms if form.before == "<>"]
    others = [form.gloss for form in forms if form.before != "<>"]
    if "<" in morph:
        others = [text.replace(".", "") for text in others]
    if len(forms) != len(segments) or len(infixes) != sum(s.before == "<>" for s in segments):
        return segments
    return [s._replace(form=(infixes if s.before == "<>" else others).pop(0)) for s in segments]


def _stem_rank(segment: Segment) -> int:
    """How fit a morpheme is to be the stem of a word that has no lexical one."""
    if segment.before == "<>" or any(piece.value("Redup") for piece in segment.pieces):
        return -1
    roles = {p.entry.hint.role for p in segment.pieces if p.entry and p.entry.hint}
    names = {name for p in segment.pieces if p.entry for name, _ in p.entry.features}
    if roles & {"V", "N", "A", "AUX", "ADV"} or "VerbType" in names:
        return 3
    if "Layer" in names:
        return 0
    return 2 if names & {"PronType", "Deixis", "Person"} else 1


def positions_of(segments: list[Segment]) -> list[str]:
    """Stem, prefix, suffix or infix. A token such as `-PST` or `3SG=` has no stem."""
    stems = [index for index, segment in enumerate(segments) if segment.lexical]
    if segments and not stems:
        if segments[0].before in ("-", "=", "~"):
            stems = [-1]
        elif segments[-1].after in ("-", "=", "~"):
            stems = [len(segments)]
        else:
            stems = [max(range(len(segments)), key=lambda index: _stem_rank(segments[index]))]

    def position(index: int) -> str:
        if segments[index].before == "<>":
            return "infix"
        return "stem" if index in stems else "prefix" if index < stems[0] else "suffix"

    return list(map(position, range(len(segments))))


def _participant(group: list[Piece], layer: str) -> Participant:
    persons = dict.fromkeys(filter(None, (piece.value("Person") for piece in group)))
    roles = {_ROLES.get(piece.name, "") for piece in group if piece.value("Layer") in _SIDES}
    gender = first(group, "NounClass") or first(group, "Gender") or first(group, "Animacy")
    number = first(group, "Number")
    is_open = any(one.before == "/" and one.value("Number") not in ("", number) for one in group)
    return Participant(
        ",".join(persons),
        "" if is_open else number,
        "" if gender == "Yes" else gender,
        layer or first(group, "Layer") or _SIDE_OF_CASE.get(first(group, "Case"), ""),
        roles.pop() if len(roles) == 1 else "",
        first(group, "Clusivity"),
    )


def _participants(segment: Segment, host: str, alone: bool) -> list[Participant]:
    """Person markers; on a verb, or as a word of its own, a marker of gender or number too."""
    found = []
    for group, layer in groups(segment.pieces):
        one = _participant(group, layer)
        described = bool(one.gender or one.number)
        marked = bool(first(group, "Layer"))
        names = {name for p in group if p.entry for name, _ in p.entry.features}
        bare = names <= AGREEMENT | {"NounClass", "Layer"} and not segment.lexical
        agrees = host == "V" and (described or (marked and one.side != "psor"))
        is_pronoun = described and (first(group, "PronType") == "Prs" or (marked and bare))
        is_clitic = one.gender and bare and alone and host != "N"
        if one.person and host == "N" and not alone and one.side == "erg":
            found.append(one._replace(side="psor"))  # Mayan's ergative set marks possessors too
        elif one.person or agrees or is_pronoun or is_clitic:
            found.append(one)
    return found


def _is_pronoun(pieces: Sequence[Piece]) -> bool:
    """Whether the pieces are a person marker or a demonstrative, whose number is no operator."""
    return first(pieces, "PronType") in ("Prs", "Dem") or any(
        first(pieces, name) for name in ("Person", "Deixis")
    )


def _operators(segment: Segment, host: str, pronominal: bool) -> dict[Hint, str]:
    found: dict[Hint, str] = {}
    for group, _ in groups(segment.pieces):
        agrees = pronominal or host in ("V", "A")
        agrees = agrees or _is_pronoun(group) or first(group, "Layer") == "psor"
        for piece in group:
            for operator in piece.entry.operators if piece.entry else ():
                if not (agrees and operator.role == "OP-NUM"):
                    found.setdefault(operator, piece.text)
    return found


def linker_of(pieces: tuple[Piece, ...]) -> str:
    """The kind of linker that a morpheme is, or ""."""
    entries = [piece.entry for piece in pieces if piece.entry]
    entries = [entry for entry in entries if not entry.hint or entry.hint.role == "CLM"]
    if sum(not piece.grammatical for piece in pieces) > 1:  # `so.that.if` is no `if`
        return ""
    features = {feature for entry in entries for feature in entry.features}
    kind = next((kind for feature, kind in _LINKERS.items() if feature in features), "")
    hinted = any(entry.hint for entry in entries)
    return kind or ("subordination" if hinted and ("Topic", "Yes") not in features else "")


def _gathered(found: list[list[Participant]], segments: list[Segment]) -> None:
    """Give a person marker the number or side that another affix states: `2-see-PL`."""
    for index, segment in enumerate(segments):
        (group, layer), *others = list(groups(segment.pieces)) or [([], "")]
        extra = _participant(group, layer)
        if others or segment.lexical or extra.person or extra.gender or first(group, "Case"):
            continue
        if extra.side:  # `1SG-POSS` names the side of the marker before it
            owners = found[index - 1 : index] if index and not extra.number else []
        else:
            owners = [row for row in found if row and not row[-1].number] if extra.number else []
        for row in owners:
            if row and row[-1].person and not (extra.side and row[-1].side):
                if extra.side:
                    row[-1] = row[-1]._replace(side=extra.side, role=extra.role)
                elif found[index]:
                    row[-1] = row[-1]._replace(number=extra.number)
                found[index] = []
                break


def morphemes_of(
    gloss: str, morph: str, word_class: str, entries: Mapping[str, Entry]
) -> tuple[Morpheme, ...]:
    segments = segments_of(gloss, morph, entries)
    positions = positions_of(segments)
    pieces = [
        piece if index else replace(piece, before="-")
        for segment in segments
        for index, piece in enumerate(segment.pieces)
    ]
    has_lemma = any(segment.lexical for segment in segments)
    host = word_class or word_class_of(pieces)
    found = [_participants(segment, host, len(segments) == 1) for segment in segments]
    _gathered(found, segments)
    stem = positions.index("stem") if "stem" in positions else None
    is_pronoun = stem is not None and not has_lemma and _is_pronoun(segments[stem].pieces)
    made = []
    for index, (segment, position) in enumerate(zip(segments, positions, strict=True)):
        operators = _operators(segment, host, is_pronoun or (bool(found[index]) and not has_lemma))
        features = features_of(segment.pieces, has_lemma or position != "stem", host)
        sign = "" if index == stem else segment.after if position == "prefix" else segment.before
        made.append(
            Morpheme(
                gloss=segment.gloss,
                form=segment.form,
                sign=sign,
                position=position,
                lexical=segment.lexical,
                features=features,
                operators=tuple(operators),
                operator_glosses=tuple(operators.values()),
                participants=tuple(found[index]),
                linker=linker_of(segment.pieces),
            )
        )
    return tuple(made)
