"""The words of a sentence, and their classes.

A word's `kind` is one of these:

    N V A ADV       the open classes; the corpus decides between them (see classes.py)
    PRO WH SM       pronoun, question pronoun, subject marker
    DET NUM Q CASE  determiner, number word, quantifier, marker of a core case
    P OF            adposition, and the one that links a possessor
    TNS MOD NEG ASP operators; `layer` says what they modify
    COP DIR         copula, directional particle
    AND THEN SUB    linkers: of phrases or clauses, of clauses in sequence, of adverbial clauses,
    COMP REL TOP    of complements, of relative clauses, of topics
    INTJ PRT        interjection; any other particle
"""

from dataclasses import dataclass, field

from spacy_rrg.gloss.lexicon import Odds
from spacy_rrg.gloss.table import Hint, Morpheme, Participant
from spacy_rrg.projection.sentence import Word
from spacy_rrg.starter.words.translation import Translation

LINKERS = frozenset({"AND", "THEN", "SUB", "COMP", "REL", "TOP"})
OPERATORS = frozenset({"TNS", "MOD", "NEG", "ASP"})
MODIFIERS = frozenset({"DET", "NUM", "Q", "A", "CASE"})
NOMINALS = frozenset({"N", "PRO", "WH"})
VERBS = frozenset({"V", "COP"})

MAX_PART = 60  # words analysed together; this bounds both the time and the depth of a tree

_TAM = ("Tense", "Mood", "Aspect")
_LAYER = {"TNS": "CLAUSE", "MOD": "CORE", "NEG": "CORE", "ASP": "NUC"}


@dataclass(slots=True, eq=False)
class GlossedWord:
    key: str  # the gloss, or the form where there is none
    kind: str
    head: str = ""  # the lexical word of the gloss
    features: dict[str, str] = field(default_factory=dict)
    affixes: tuple[str, ...] = ()
    traits: frozenset[str] = frozenset()
    odds: Odds | None = None  # None where the class is settled
    hint: Hint | None = None  # of an operator: its label and layer
    pinned: bool = False  # the linguist gave the hint
    index: int = -1
    form: str = ""
    at: int = -1  # the position in the translation
    pause: bool = False  # punctuation or the start of the sentence comes before
    stop: bool = False  # that punctuation ends a sentence
    quoted: bool = False
    certainty: float = 1.0
    bound: bool = False  # a clitic boundary joins it to a neighbour
    enclitic: bool = False  # to the one before it
    lemma: str = ""  # all the lexical words of the gloss
    tag: str = ""  # the corpus's part of speech, of the stem
    morphemes: tuple[Morpheme, ...] = ()
    english: Word | None = None  # its counterpart in the parsed translation
    link: float = 0.0  # how firm that link is, from 0 to 1
    # The analysis. `starter/functions/__init__.py` lists the functions.
    governor: GlossedWord | None = field(default=None, repr=False)
    function: str = ""
    role: str = ""

    def attach(self, governor: GlossedWord | None, function: str) -> None:
        self.governor, self.function = governor, function

    def is_below(self, other: GlossedWord) -> bool:
        """Whether it is `other`, or depends on it through any number of words."""
        word: GlossedWord | None = self
        while word and word is not other:
            word = word.governor
        return word is other

    @property
    def lexeme(self) -> str:
        """What its other uses share. One abbreviation may gloss several particles."""
        return self.head or f"{self.key} {self.form.lower()}"

    @property
    def participants(self) -> list[Participant]:
        return [one for morpheme in self.morphemes for one in morpheme.participants]

    @property
    def person(self) -> str:
        """Of a pronoun or noun, or of a verb's subject."""
        features = self.features
        own = (features.get(f"Person{layer}") for layer in ("", "[subj]", "[erg]", "[abs]"))
        return next(filter(None, own), "")

    @property
    def is_finite(self) -> bool:
        return (self.indexes_person or self.has_tense) and "VerbForm" not in self.features

    @property
    def indexes_person(self) -> bool:
        return any(one.person and one.side != "psor" for one in self.participants)

    @property
    def has_tense(self) -> bool:
        """Or mood, which also belongs to the clause."""
        return "Tense" in self.features or self.features.get("Mood", "Prp") not in ("Prp", "Qot")

    @property
    def is_demonstrative(self) -> bool:
        pointing = "Deixis" in self.features or self.features.get("PronType") == "Dem"
        return pointing or "demonstrative" in self.traits

    @property
    def has_tam(self) -> bool:
        return any(name in self.features for name in _TAM)

    @property
    def case(self) -> str:
        return self.features.get("Case", "")

    @property
    def layer(self) -> str:
        return (self.hint and self.hint.layer) or _LAYER.get(self.kind, "")


@dataclass
class GlossedSentence:
    words: list[GlossedWord]  # without punctuation
    translation: Translation
    english: list[Word] = field(default_factory=list)  # the parsed translation

    def parts(self) -> list[list[GlossedWord]]:
        """The stretches between full stops, less interjections, in pieces of a bounded size."""
        parts: list[list[GlossedWord]] = [[]]
        pause = False
        for word in self.words:
            limit = MAX_PART * 2 // 3 if word.pause else MAX_PART
            if parts[-1] and (word.stop or len(parts[-1]) >= limit):
                parts.append([])
            pause |= word.pause
            if word.kind != "INTJ":
                word.pause, pause = pause or not parts[-1], False
                parts[-1].append(word)
        return [part for part in parts if part]

    def stretches(self) -> list[list[GlossedWord]]:
        return stretches(self.words)


def stretches(words: list[GlossedWord]) -> list[list[GlossedWord]]:
    """The runs of words between pauses, less interjections."""
    runs: list[list[GlossedWord]] = []
    for word in words:
        if word.pause:
            runs.append([])
        if word.kind != "INTJ":
            runs[-1].append(word)
    return [run for run in runs if run]
