"""Adding tiers to a copy of an ELAN file. All that the file has is kept."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from spacy_rrg.inputs.xml import chunks

# The children of the root, in the order that ELAN's schema wants.
_ORDER = (
    "LICENSE",
    "HEADER",
    "TIME_ORDER",
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
)
_TYPES = {
    True: ("rrg-parts", "Symbolic_Subdivision", "Symbolic subdivision of a parent annotation"),
    False: ("rrg-label", "Symbolic_Association", "1-1 association with a parent annotation"),
}


class Note(NamedTuple):
    """An annotation to add, with those that depend on it."""

    tier: str
    value: str
    is_part: bool = False  # one of several under its parent, and not its one label
    below: Sequence[Note] = ()


def with_tiers(path: Path, encoding: str | None, notes: Mapping[str, Sequence[Note]]) -> bytes:
    """The file, with notes under the annotations that have these ids.

    The file must have been read before, since that refuses entities and deep nesting.
    """
    builder = ElementTree.TreeBuilder(insert_comments=True, insert_pis=True)
    parser = ElementTree.XMLParser(target=builder)
    for chunk in chunks(path, encoding):
        parser.feed(chunk)
    document = _Document(parser.close())
    for tier in document.root.findall("TIER"):
        for annotation in tier.iterfind("ANNOTATION/*[@ANNOTATION_ID]"):
            name = annotation.attrib["ANNOTATION_ID"]
            document.add(tier, name, notes.get(name, ()))
    return document.finished()


class _Document:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._tiers: dict[tuple[Element, str], Element] = {}
        self._types: dict[bool, str] = {}
        self._counter = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
        ids = [each.attrib["ANNOTATION_ID"] for each in root.iterfind(".//*[@ANNOTATION_ID]")]
        ids += [f"a{(self._counter.text or '').strip()}"] if self._counter is not None else []
        self._last = max((int(id[1:]) for id in ids if re.fullmatch(r"a\d{1,18}", id)), default=0)

    def add(self, parent: Element, reference: str, notes: Iterable[Note]) -> None:
        previous: dict[str, str] = {}
        for note in notes:
            tier = self._tier(parent, note)
            self._last += 1
            attributes = {"ANNOTATION_ID": f"a{self._last}", "ANNOTATION_REF": reference}
            if note.tier in previous:
                attributes["PREVIOUS_ANNOTATION"] = previous[note.tier]
            previous[note.tier] = attributes["ANNOTATION_ID"]
            annotation = SubElement(SubElement(tier, "ANNOTATION"), "REF_ANNOTATION", attributes)
            SubElement(annotation, "ANNOTATION_VALUE").text = note.value
            self.add(tier, previous[note.tier], note.below)

    def finished(self) -> bytes:
        if self._counter is not None:
            self._counter.text = str(self._last)
        for tier in self._tiers.values():
            ElementTree.indent(tier, "    ", 1)
        return ElementTree.tostring(self.root, "UTF-8", xml_declaration=True) + b"\n"

    def _tier(self, parent: Element, note: Note) -> Element:
        if (parent, note.tier) not in self._tiers:
            above, participant = parent.get("TIER_ID", ""), parent.get("PARTICIPANT", "")
            speaker = above.partition("@")[2] or participant
            attributes = {
                "TIER_ID": self._free("TIER", note.tier, f"@{speaker}" * bool(speaker)),
                "LINGUISTIC_TYPE_REF": self._type(note.is_part),
                "PARENT_REF": above,
            }
            attributes |= {"PARTICIPANT": participant} if participant else {}
            self._tiers[parent, note.tier] = self._insert(Element("TIER", attributes))
        return self._tiers[parent, note.tier]

    def _type(self, is_part: bool) -> str:
        if is_part not in self._types:
            name, stereotype, about = _TYPES[is_part]
            name = self._types[is_part] = self._free("LINGUISTIC_TYPE", name)
            attributes = {"CONSTRAINTS": stereotype, "GRAPHIC_REFERENCES": "false"}
            attributes |= {"LINGUISTIC_TYPE_ID": name, "TIME_ALIGNABLE": "false"}
            self._insert(Element("LINGUISTIC_TYPE", attributes))
            if self.root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is None:
                self._insert(Element("CONSTRAINT", DESCRIPTION=about, STEREOTYPE=stereotype))
        return self._types[is_part]

    def _free(self, tag: str, name: str, ending: str = "") -> str:
        taken = {element.get(f"{tag}_ID") for element in self.root.iterfind(tag)}
        names = (f"{name}{f'-{n}' * (n > 1)}{ending}" for n in count(1))
        return next(name for name in names if name not in taken)

    def _insert(self, element: Element) -> Element:
        before = _ORDER[: _ORDER.index(element.tag) + 1]
        place = max((i for i, other in enumerate(self.root) if other.tag in before), default=-1)
        element.tail = "\n    "
        self.root.insert(place + 1, element)
        return element
