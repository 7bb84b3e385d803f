"""Units: the words and finished phrases that clauses are put together from."""

from dataclasses import dataclass

from spacy_rrg.starter.words.word import GlossedWord

PHRASES = frozenset({"NP", "PP", "AP", "QP", "ADVP"})
_PHRASE_OF = {"N": "NP", "PRO": "NP", "WH": "NP", "A": "AP", "Q": "QP", "ADV": "ADVP"}


@dataclass(eq=False)
class Unit:
    """`kind` is one of `PHRASES`, NUC for a predicate, and else the kind of the one word."""

    kind: str
    head: GlossedWord
    words: list[GlossedWord]
    noun: GlossedWord | None = None  # the one that a following modifier would join
    case: str = ""
    copula: GlossedWord | None = None

    @classmethod
    def of(cls, word: GlossedWord) -> Unit:
        word.attach(None, "")
        noun = word if word.kind == "N" else None
        return cls(_PHRASE_OF.get(word.kind, word.kind), word, [word], noun, word.case)

    @property
    def first(self) -> GlossedWord:
        return self.words[0]

    @property
    def last(self) -> GlossedWord:
        return self.words[-1]

    @property
    def pause(self) -> bool:
        return self.first.pause

    def take(self, other: Unit, function: str, governor: GlossedWord | None = None) -> Unit:
        """Make another unit a dependent of the head, or of another of this one's words."""
        other.head.attach(governor or self.head, function)
        self.words = sorted(self.words + other.words, key=lambda word: word.index)
        return self

    @property
    def verb(self) -> GlossedWord:
        """The word of a predicate that is inflected."""
        return self.copula or self.head
