"""Records: one sentence each, with whatever the corpus says of it."""

import unicodedata
from collections.abc import Set as AbstractSet
from functools import lru_cache
from typing import Any

from spacy_rrg.errors import RRGError
from spacy_rrg.tree import Tree, without_roles

FORMAT_VERSION = 1
TIERS = ("morphs", "glosses", "pos")
CHECKED = ("corrected", "approved")  # by a person
STATUSES = ("automatic", *CHECKED)
# What a parser says of a sentence; it goes when the tree goes.
ANALYSIS_KEYS = ("tree", "status", "confidence", "heads", "supertags", "proposed_roles")
_JOINS = frozenset(("", "-", "="))
_STRING, _STRINGS = (str, type(None)), {str}
_TEXTS = (
    "id",
    "translation",
    "tree",
    "status",
    "automatic_tree",
    "supplied_tree",
    "proposed_roles",
)
_LISTS: dict[str, tuple[set[type], str]] = {
    "problems": ({str}, "strings"),
    "previous_trees": ({dict}, "objects"),
    "ud_heads": ({int, type(None)}, "numbers"),
}


class Record(dict[str, Any]):
    """The keys of one line of JSON Lines. `place` says where it was read, for messages."""

    place = ""
    line = ""  # see `ReadOptions.keep_lines`

    def at(self, place: str) -> Record:
        self.place = place
        return self

    def updated(self, **changes: Any) -> Record:
        return Record(self, **changes).at(self.place)

    def without_analysis(self) -> Record:
        return Record({k: v for k, v in self.items() if k not in ANALYSIS_KEYS}).at(self.place)

    def describe(self) -> str:
        name = f"sentence {self['id']}" if "id" in self else "a sentence"
        return f"{self.place} ({name})" if self.place else name

    def error(self, cause: str) -> RRGError:
        return RRGError(f"{self.describe()}: {cause}")

    def tree(self) -> Tree:
        try:
            return Tree.parse(self["tree"], self["words"])
        except RRGError as error:
            raise self.error(str(error)) from None

    @property
    def standing(self) -> str | None:
        """The status of the tree; `supplied` if it has none, and None if there is no tree."""
        return (self.get("status") or "supplied") if self.get("tree") else None

    @property
    def is_glossed(self) -> bool:
        return any(self.get("glosses") or ())

    @property
    def has_own_tree(self) -> bool:
        """Whether the tree is a person's, and so must never be overwritten."""
        return self.standing not in (None, "automatic")

    @property
    def lacks_roles(self) -> bool:
        """Whether the tree is a person's, and was made without regard to roles.

        `roles_checked` says that a person has seen to the roles, even if the tree has none.
        """
        return self.has_own_tree and "[ROLE=" not in self["tree"] and not self.get("roles_checked")

    @property
    def proposal(self) -> str | None:
        """The person's tree with automatic roles, unless they have changed or accepted it since."""
        proposed = self.get("proposed_roles")
        if proposed and self.lacks_roles and without_roles(proposed) == str(self.tree()):
            return proposed
        return None

    def validate(self, tree: bool = True) -> Record:
        """Raise an error that names the place if a known key has a wrong value.

        Parsing the tree is most of the work, and `tree=False` leaves it out.
        """
        version = self.get("rrg_format", FORMAT_VERSION)
        if version != FORMAT_VERSION:
            raise self.error(
                f"the corpus has format {version!r}, and this release reads format "
                f"{FORMAT_VERSION}. Upgrade spacy-rrg."
            )
        words = self.get("words")
        if not _is_list_of(words, _STRINGS):
            raise self.error('"words" must be a list of strings')
        if "" in self["words"]:
            raise self.error(f'word {self["words"].index("") + 1} of "words" is empty')
        for tier in (*TIERS, "joins"):
            values = self.get(tier)
            if values is None:
                continue
            if not _is_list_of(values, _STRINGS):
                raise self.error(f'"{tier}" must be a list of strings, with "" for none')
            if len(values) != len(self["words"]):
                raise self.error(f'"{tier}" has {len(values)} items for {len(self["words"])} words')
        if not _JOINS.issuperset(self.get("joins") or ()):
            raise self.error('each item of "joins" must be "" where a word starts, else "-" or "="')
        for key, (types, name) in _LISTS.items():
            if key in self and not _is_list_of(self[key], types):
                raise self.error(f'"{key}" must be a list of {name}')
        confidence = self.get("confidence")
        if confidence is not None and not (
            isinstance(confidence, int | float) and 0 <= confidence <= 1
        ):
            raise self.error('"confidence" must be a number from 0 to 1')
        for key in _TEXTS:
            if not isinstance(self.get(key), _STRING):
                raise self.error(f'"{key}" must be a string')
        if self.get("status") and self["status"] not in STATUSES:
            raise self.error(f'"status" is {self["status"]!r}, not one of {", ".join(STATUSES)}')
        if tree and self.get("tree"):
            self.tree()
        return self


def _is_list_of(value: object, types: AbstractSet[type]) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= types


def normalise(text: str) -> str:
    """The form in which text is compared: composed accents, no letter case."""
    return unicodedata.normalize("NFC", text.casefold())


@lru_cache(maxsize=1 << 16)
def is_punctuation(word: str) -> bool:
    """Whether a token has punctuation marks alone. The grave accent is a quotation mark."""
    return bool(word) and all(c == "`" or unicodedata.category(c)[0] == "P" for c in word)
