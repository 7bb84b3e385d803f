"""What the model sees of a word, and of the boundary between two words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from spacy_rrg.gloss.lexicon import OPEN
from spacy_rrg.projection.sentence import Word
from spacy_rrg.starter.functions import known
from spacy_rrg.starter.functions.phrases import cases_clash
from spacy_rrg.starter.functions.units import Unit
from spacy_rrg.starter.learnt.facts import numbered, paired, shares, sums, table
from spacy_rrg.starter.words import english
from spacy_rrg.starter.words.order import Order
from spacy_rrg.starter.words.word import GlossedSentence, GlossedWord

_KINDS = "PRO,WH SM DET NUM,Q CASE,OF P TNS,MOD,ASP,NEG COP AND,THEN SUB,COMP,REL PRT,TOP,DIR"
_FINER_KINDS = "WH NUM OF NEG MOD REL COMP TOP DIR AND"
_TRAITS = (
    "name time speech control intransitive transitive goal light human location relational place"
)
_CASES = {"Nom": 0, "Abs": 1, "Erg": 2, "Acc": 3, "Dat": 4, "Gen": 5}
_INFLECTIONS = 18  # the columns before the cases
CASE_COLUMNS = len(_CASES) + 1
# Coarser uses of English words: predicate, auxiliary, subject, object, oblique, in a noun phrase.
_COARSE = np.array(
    [
        [use in group.split() for group in ("verb infinitive", "auxiliary", "S A", "P")]
        + [use in group.split() for group in ("oblique", "possessor modifier")]
        for use in english.USES
    ],
    np.float32,
)
_RULE_FUNCTIONS = ("", "determiner", "modifier", "possessor", "compound", "case", "conjunct")


def case_flags(case: str) -> list[bool]:
    """A flag for each grammatical case, and one for any other."""
    found = {_CASES.get(name, len(_CASES)) for name in case.split(",") if name}
    return [column in found for column in range(CASE_COLUMNS)]


def _inflection(word: GlossedWord) -> list[float]:
    features = word.features
    sides = {one.side for one in word.participants}
    return [
        bool(word.person),
        word.has_tam,
        "Poss" in features,
        bool(word.case),
        "VerbForm" in features,
        bool(word.head),
        word.person in ("1", "2") or english.person_of(word)[:1] in ("1", "2"),
        "obj" in sides or features.get("Case") == "Acc",
        "subj" in sides,
        features.get("VerbForm") in ("Part", "Vnoun") or "Derivation" in features,
        "Trans" in features or features.get("Voice") == "Cau",
        "Valency" in features or features.get("Voice") in ("Pass", "Antip", "Mid", "Rcp"),
        "Pivot" in features,
        features.get("Mood") in ("Imp", "Jus"),
        features.get("VerbType") == "Aux",
        "Deixis" in features or features.get("PronType") == "Dem",
        any(morpheme.linker for morpheme in word.morphemes),
        len(word.affixes) * bool(word.head),
        *case_flags(word.case),
    ]


class Words:
    """The words of a corpus in one row. A *part* is a stretch that is analysed together."""

    def __init__(self, sentences: Sequence[GlossedSentence], order: Order) -> None:
        self.order = order
        self.parts = [(sentence, part) for sentence in sentences for part in sentence.parts()]
        self.words = [word for _, part in self.parts for word in part]
        self.numbers = {word: number for number, word in enumerate(self.words)}
        sizes = np.array([len(part) for _, part in self.parts], np.int64)
        self.part = np.repeat(np.arange(len(sizes)), sizes)
        self.place = np.arange(len(self.words)) - (sizes.cumsum() - sizes)[self.part]
        self.left = sizes[self.part] - 1 - self.place  # words after it
        self.lexeme = numbered(word.lexeme for word in self.words)
        # A lexical word's affixes, and a grammatical word itself.
        self.marking = numbered(w.affixes if w.head else w.lexeme for w in self.words)
        self.ending = numbered(w.affixes[-1:] if w.head else w.lexeme for w in self.words)
        self.onset = numbered(w.affixes[:1] if w.head else w.lexeme for w in self.words)
        self.pause = np.array([word.pause for word in self.words], bool) & (self.place > 0)

    def near(self, values: np.ndarray, offset: int, absent: float = -1) -> np.ndarray:
        """For each word, the row of the word so far away in its part."""
        there = self.left >= offset if offset > 0 else self.place >= -offset
        moved = np.roll(values, -offset, 0)
        return np.where(there.reshape(-1, *[1] * (values.ndim - 1)), moved, absent).astype(
            values.dtype
        )

    def distances(self, marked: np.ndarray) -> np.ndarray:
        """How near the nearest other marked word of the part is, on either side, from 0 to 1."""
        columns = []
        for step, room in ((1, self.place), (-1, self.left)):
            places = np.arange(len(marked))
            last = np.maximum.accumulate(np.where(marked[::step], places, -99))
            gap = (places - np.append(-99, last[:-1]))[::step]
            columns.append(np.where(gap <= room, gap.clip(1) ** -0.7, 0))
        return table(*columns)

    @cached_property
    def classes(self) -> np.ndarray:
        """The odds of N, V, A and ADV, and flags for the closed classes."""
        closed = [group.split(",") for group in _KINDS.split()]
        rows: dict[str, list[bool]] = {}
        for word in self.words:
            if word.kind not in rows:
                rows[word.kind] = [word.kind in group for group in (*zip(OPEN), *closed)]
        result = np.array([rows[word.kind] for word in self.words], np.float32)
        for number, word in enumerate(self.words):
            if word.odds and word.kind in OPEN:
                result[number, :4] = 0.3 * result[number, :4] + [0.7 * word.odds[n] for n in OPEN]
        return result

    @cached_property
    def glosses(self) -> np.ndarray:
        """What each gloss says; the first six columns are the most telling."""
        rows: dict[tuple, int] = {}
        found: list[list[float]] = []
        numbers = []
        for word in self.words:
            key = word.key, word.kind, word.traits
            if key not in rows:
                rows[key] = len(found)
                traits = [trait in word.traits for trait in _TRAITS.split()]
                kinds = [word.kind == kind for kind in _FINER_KINDS.split()]
                found.append([*_inflection(word), *traits, *kinds])
            numbers.append(rows[key])
        return table(np.array(found, np.float32)[numbers], [word.bound for word in self.words])

    @property
    def cases(self) -> np.ndarray:
        return self.glosses[:, _INFLECTIONS : _INFLECTIONS + CASE_COLUMNS]

    @property
    def valency_columns(self) -> list[int]:
        """Of `glosses`: whether the lexicon has the verb as intransitive, or as transitive."""
        start, traits = _INFLECTIONS + CASE_COLUMNS, _TRAITS.split()
        return [start + traits.index(name) for name in ("intransitive", "transitive")]

    @cached_property
    def firmness(self) -> np.ndarray:
        return np.array([word.link for word in self.words], np.float32)

    @cached_property
    def uses(self) -> np.ndarray:
        """A flag for each of `english.USES`."""
        uses = np.zeros((len(self.words), len(english.USES)), np.float32)
        for number, word in enumerate(self.words):
            if word.english:
                uses[number, english.USES.index(english.use_of(word.english))] = 1
        return uses

    @cached_property
    def linked(self) -> np.ndarray:
        """Weights for counting uses: links that do not rest on the word's class."""
        return self.firmness * (self.firmness > english.WEAK)

    @cached_property
    def coarse_uses(self) -> np.ndarray:
        return self.uses @ _COARSE

    @cached_property
    def english_predicates(self) -> np.ndarray:
        """How many the translation has for each part's share of the words; -1 if it is unparsed."""
        counts = [
            sum(map(english.is_predicate, s.english)) * len(part) / len(s.words)
            if s.english
            else -1
            for s, part in self.parts
        ]
        return np.array(counts)[self.part]

    @cached_property
    def habits(self) -> np.ndarray:
        """Where a lexeme stands, how frequent it is, and what it is linked to."""
        nouns, verbs = self.classes[:, 0] + self.classes[:, 4], self.classes[:, 1]
        markers = self.classes[:, 5] + self.classes[:, 10]
        sides = (
            self.near(column, side, 0) for column in (verbs, nouns, markers) for side in (-1, 1)
        )
        company = shares(self.lexeme, table(self.place == 0, self.left == 0, *sides))
        company[:, -1] = np.log((np.exp(company[:, -1]) + 1) / (len(self.words) + 1000))
        parsed = (self.english_predicates >= 0).astype(np.float32)
        is_linked = shares(self.lexeme, table(self.linked > 0), parsed)[:, 0]
        return table(company, is_linked, shares(self.lexeme, self.coarse_uses, self.linked)[:, :-1])

    def _spare(self, count: np.ndarray) -> np.ndarray:
        """Whether the translation is parsed, and how many more predicates than it the part has."""
        is_parsed = self.english_predicates >= 0
        return table(is_parsed, (count - self.english_predicates).clip(-3, 3) * is_parsed)

    def first_rows(self, units: Sequence[Unit]) -> np.ndarray:
        """`units` are the rules' phrases."""
        unit = np.repeat(np.arange(len(units)), [len(unit.words) for unit in units])
        self.rule_joins = self.near(unit, 1) == unit
        functions = np.array([word.function for word in self.words])
        rules = table(
            *(functions == name for name in _RULE_FUNCTIONS),
            self.rule_joins,
            self.near(self.rule_joins, -1, 0),
        )
        verbs = self.classes[:, 1]
        count = sums(self.part, verbs[:, None])[:, 0]
        spare = self.spare = self._spare(count)
        same = [self.near(self.lexeme, offset) == self.lexeme for offset in (-1, 1)]
        self.setting = table(
            1 / (1 + self.place),
            1 / (1 + self.left),
            self.pause,
            self.near(self.pause, 1, 0),
            self.distances(verbs > 0.5),
            self.distances(self.classes[:, 11] > 0),
            1 / (1 + count),
            spare,
            *same,
            self.near(self.classes[:, 0], 1, 0) * (self.order.possessor_first - 0.5),
            self.near(self.classes[:, 0], -1, 0) * (self.order.possessor_first - 0.5),
            np.full(len(verbs), self.order.verb_final - self.order.verb_initial),
        )
        self.own = table(
            self.classes, self.glosses[:, :6], self.glosses[:, -1], self.coarse_uses, self.habits
        )
        contexts = (
            self.marking,
            self.ending,
            self.onset,
            *(self.near(self.lexeme, n) + 1 for n in (-1, 1)),
        )
        return table(
            self.classes,
            self.glosses,
            self.uses,
            self.firmness,
            self.habits,
            self.setting,
            rules,
            shares(self.lexeme, self.uses, self.linked),
            shares(self.lexeme, table(self.classes[:, :2], self.glosses[:, :4])),
            *(shares(keys, self.coarse_uses, self.linked) for keys in contexts),
            *(shares(keys, self.classes[:, :2])[:, :-1] for keys in contexts),
            *(self.near(self.own, offset, 0) for offset in (-1, 1)),
            *(self.near(self.classes[:, [0, 1, 4, 6, 10]], offset, 0) for offset in (-2, 2)),
        )

    def second_rows(self, uses: np.ndarray) -> np.ndarray:
        """`uses` are the first probabilities of `known.USES`. The facts are counted from them."""
        predicates = uses[:, known.VERB] + uses[:, known.PREDICATIVE]
        others = sums(self.part, predicates[:, None])[:, 0] - predicates
        spare = self._spare(others)
        by_lexeme = shares(self.lexeme, uses)
        before, after = (self.near(self.lexeme, offset) + 1 for offset in (-1, 1))
        return table(
            uses,
            by_lexeme,
            1 / (1 + others),
            spare,
            self.distances(predicates > 0.5),
            self.setting,
            self.classes,
            self.glosses,
            self.coarse_uses,
            self.firmness,
            self.habits,
            *(shares(keys, uses) for keys in (self.marking, before, after)),
            *(self.near(uses, offset, 0) for offset in (-2, -1, 1, 2)),
            *(self.near(by_lexeme[:, :-1], offset, 0) for offset in (-1, 1)),
            *(self.near(self.coarse_uses, offset, 0) for offset in (-1, 1)),
        )

    def join_rows(self, uses: np.ndarray) -> np.ndarray:
        """Of each word and the next."""
        after = self.near(self.lexeme, 1) + 1
        pairs = paired(self.lexeme, after)
        following = [*self.words[1:], self.words[0]]
        related = table(list(map(_relation, self.words, following, strict=True)))
        shown = (related[:, 0] + related[:, 1] + related[:, 2]).clip(max=1) * (self.left > 0)
        together = table(related[:, 0] + related[:, 1])
        kinds = numbered(word.kind for word in self.words)
        seen = [np.bincount(keys)[keys] for keys in (pairs, self.lexeme, after)]
        own = table(uses, self.own, self.cases)
        return table(
            own,
            self.near(own, 1, 0),
            self.near(uses, -1, 0),
            self.near(uses, 2, 0),
            related,
            self.rule_joins,
            self.near(self.pause, 1, 0),
            self.setting[:, -3:],
            (seen[0] - 1) / seen[1],
            (seen[0] - 1) / seen[2],
            *(
                shares(keys, together, shown)
                for keys in (self.lexeme, after, paired(kinds, self.near(kinds, 1) + 1))
            ),
            *(shares(keys, table(self.rule_joins))[:, 0] for keys in (self.lexeme, after)),
            shares(self.lexeme, self.near(uses, 1, 0))[:, :-1],
            shares(after, uses)[:, :-1],
        )


def _phrase_head(word: Word) -> Word:
    while word.head and english.use_of(word) in ("modifier", "possessor"):
        word = word.head
    return english.first_conjunct(word)


def _relation(word: GlossedWord, after: GlossedWord) -> tuple[bool, ...]:
    """In the translation: one phrase with the first or second as head, or two. Then their cases."""
    ours, theirs = word.english, after.english
    is_one = bool(ours and theirs and _phrase_head(ours) is _phrase_head(theirs))
    leads = bool(is_one and ours and theirs and ours.dominates(theirs))
    cases = bool(word.case) and word.case == after.case, cases_clash(word.case, after.case)
    return leads, is_one and not leads, bool(ours and theirs) and not is_one, *cases
