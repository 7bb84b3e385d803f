"""An ELAN file as tiers whose annotations know their parents, in order."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from spacy_rrg.errors import RRGError, place
from spacy_rrg.formats.interlinear.assembly import seconds
from spacy_rrg.inputs.xml import MAX_DEPTH, feed, safe_parser, too_deep

MAX_TIER_DEPTH = 50
_SAMPLE = 100  # annotations that show which tier is the parent


@dataclass(eq=False, slots=True)
class Annotation:
    id: str
    line: int
    parent: str | None  # of a reference annotation, and the one that comes before it
    previous: str | None
    first_slot: str | None  # of an aligned annotation
    last_slot: str | None
    value: str = ""


@dataclass(eq=False)
class Tier:
    name: str
    type: str
    parent_name: str | None
    participant: str
    language: str
    annotations: list[Annotation] = field(default_factory=list)
    parent: Tier | None = None
    children: list[Tier] = field(default_factory=list)
    # The annotations under each of the parent tier's, by its id.
    under: dict[str, list[Annotation]] = field(default_factory=dict)

    def family(self) -> list[Tier]:
        """This tier and all below it, parents first."""
        tiers = [self]
        for tier in tiers:
            tiers.extend(tier.children)
        return tiers

    def below(self, top: Tier, annotation: Annotation) -> list[Annotation]:
        """The annotations of this tier that descend from one of the tier `top`."""
        if self.parent is top:
            return self.under.get(annotation.id, [])
        if self is top or not self.parent:
            return [annotation]
        return [a for up in self.parent.below(top, annotation) for a in self.under.get(up.id, ())]


@dataclass
class Document:
    path: Path
    tiers: list[Tier] = field(default_factory=list)
    times: dict[str | None, float] = field(default_factory=dict)  # seconds, by slot
    media: list[str] = field(default_factory=list)
    time_origin: float = 0  # the time in the recording at which the file's own times start

    def span(self, annotation: Annotation) -> tuple[float | None, float | None]:
        return self.times.get(annotation.first_slot), self.times.get(annotation.last_slot)

    def add_media(self, descriptor: dict[str, str]) -> None:
        """Times are given in the first recording, and hold for those that start with it."""
        origin = (seconds(descriptor.get("TIME_ORIGIN", "")) or 0) / 1000
        if not self.media:
            self.time_origin = origin
        if origin == self.time_origin:
            names = (descriptor.get(key) for key in ("RELATIVE_MEDIA_URL", "MEDIA_URL"))
            self.media += filter(None, names)

    def attach(self, tier: Tier, parent: Tier, loose: list[Annotation]) -> None:
        """Put each of these aligned annotations under the one that it overlaps most."""
        spans = [(*self.span(a), a.id) for a in parent.annotations]
        timed = sorted((s, e, name) for s, e, name in spans if s is not None and e is not None)
        starts = [start for start, _, _ in timed]
        following = {a.first_slot: a for a in loose if a.first_slot not in self.times}
        begun = [a for a in loose if a.first_slot in self.times]
        for annotation in sorted(begun, key=lambda a: self.times[a.first_slot]):
            start = self.times[annotation.first_slot]
            end = max(self.times.get(annotation.last_slot, start), start + 1e-4)
            near = timed[max(0, bisect_left(starts, start) - 1) : bisect_left(starts, end)][:9]
            overlap, name = max(
                ((min(e, end) - max(s, start), n) for s, e, n in near), default=(0, "")
            )
            link = annotation if overlap > 0 else None
            while link:
                tier.under.setdefault(name, []).append(link)
                link = following.pop(link.last_slot, None)


def _parse(path: Path, encoding: str | None) -> Document:
    parser = safe_parser(path)
    document = Document(path)
    annotations: list[Annotation] = []
    pieces: list[str] = []
    add_piece = pieces.append
    strings: dict[str, str] = {}
    once = strings.setdefault  # values recur, and one copy of each will do
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, annotations
        depth += 1
        if depth > MAX_DEPTH:
            raise too_deep(path, parser.CurrentLineNumber)
        if tag == "ANNOTATION":
            return
        if tag == "ANNOTATION_VALUE":
            parser.CharacterDataHandler = add_piece
        elif tag == "REF_ANNOTATION" or tag == "ALIGNABLE_ANNOTATION":
            get = attributes.get
            annotations.append(
                Annotation(
                    get("ANNOTATION_ID", ""),
                    parser.CurrentLineNumber,
                    get("ANNOTATION_REF"),
                    get("PREVIOUS_ANNOTATION"),
                    get("TIME_SLOT_REF1"),
                    get("TIME_SLOT_REF2"),
                )
            )
        elif tag == "TIME_SLOT":
            if (time := seconds(attributes.get("TIME_VALUE", ""))) is not None:
                document.times[attributes.get("TIME_SLOT_ID", "")] = time / 1000
        elif tag == "MEDIA_DESCRIPTOR":
            document.add_media(attributes)
        elif tag == "TIER":
            keys = ("TIER_ID", "LINGUISTIC_TYPE_REF", "PARENT_REF", "PARTICIPANT", "LANG_REF")
            name, kind, above, participant, language = (attributes.get(key, "") for key in keys)
            document.tiers.append(Tier(name, kind, above, participant, language))
            annotations = document.tiers[-1].annotations

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if tag == "ANNOTATION_VALUE":
            parser.CharacterDataHandler = None
            if annotations:
                annotations[-1].value = once(value := "".join(pieces), value)
            pieces.clear()

    parser.StartElementHandler, parser.EndElementHandler = start, end
    for _ in feed(parser, path, encoding):
        pass
    strings.clear()
    return document


def _in_order(siblings: list[Annotation]) -> list[Annotation]:
    """Follow the links between references. If they are broken, the order is that of the file."""
    following = {annotation.previous: annotation for annotation in siblings}
    chain = []
    link = following.pop(None, None)
    while link:
        chain.append(link)
        link = following.pop(link.id, None)
    return chain if len(chain) == len(siblings) else siblings


def _link(document: Document, tier: Tier, parent: Tier) -> None:
    under = tier.under
    aligned = []
    for annotation in tier.annotations:
        if annotation.parent is None:
            aligned.append(annotation)
        elif annotation.parent in under:
            under[annotation.parent].append(annotation)
        else:
            under[annotation.parent] = [annotation]
    for name, siblings in under.items():
        if len(siblings) > 1:
            under[name] = _in_order(siblings)
    if not aligned:
        return
    # A subdivision of time shares its slots, which may have no time, with its parent.
    following = {annotation.first_slot: annotation for annotation in aligned}
    placed = set()
    for above in parent.annotations:
        chain, slot = [], above.first_slot
        while slot != above.last_slot and (link := following.pop(slot, None)):
            chain.append(link)
            slot = link.last_slot
        if chain and slot == above.last_slot:
            under[above.id] = chain
            placed.update(chain)
    document.attach(tier, parent, [a for a in aligned if a not in placed])


def load(path: Path, encoding: str | None) -> Document:
    """The tiers that have annotations, less our own. A tier's parent is the one they point at."""
    document = _parse(path, encoding)
    document.tiers = [t for t in document.tiers if t.annotations and not t.type.startswith("rrg-")]
    by_name: dict[str | None, Tier] = {tier.name: tier for tier in document.tiers}
    wanted = {a.parent for tier in document.tiers for a in tier.annotations[:_SAMPLE]}
    homes = {a.id: tier for tier in document.tiers for a in tier.annotations if a.id in wanted}
    for tier in document.tiers:
        targets = Counter(homes.get(a.parent or "") for a in tier.annotations[:_SAMPLE])
        tier.parent = targets.most_common(1)[0][0] or by_name.get(tier.parent_name or None)
    for tier in document.tiers:
        above, depth = tier.parent, 0
        while above:
            above, depth = above.parent, depth + 1
            if depth > MAX_TIER_DEPTH:
                raise RRGError(
                    f'{place(path, tier.annotations[0].line)}: the tier "{tier.name}" descends '
                    f"from itself, or is more than {MAX_TIER_DEPTH} tiers deep"
                )
        if tier.parent:
            tier.parent.children.append(tier)
            _link(document, tier, tier.parent)
    return document
