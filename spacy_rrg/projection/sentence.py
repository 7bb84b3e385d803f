"""A sentence with a dependency tree that can be changed, and can never get a cycle."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy_rrg.record import Record, is_punctuation, normalise


@dataclass(eq=False, repr=False)
class Word:
    """A word with no head is the root if its relation is `root`, and is unattached otherwise."""

    sentence: list[Word]
    index: int
    form: str
    lemma: str = ""
    pos: str = ""
    gloss: str = ""
    feats: dict[str, str] = field(default_factory=dict)
    rel: str = ""
    head: Word | None = None
    english: Word | None = None
    confidence: float = 0.0  # of the link to `english`, from 0 to 1

    def __post_init__(self) -> None:
        self.key = normalise(self.form)
        self.children: list[Word] = []

    @property
    def base(self) -> str:
        """The relation without its subtype."""
        return self.rel.partition(":")[0]

    def ancestors(self) -> Iterator[Word]:
        word = self.head
        while word:
            yield word
            word = word.head

    def dominates(self, other: Word) -> bool:
        return other is self or self in other.ancestors()

    def set_head(self, head: Word | None) -> None:
        """Hang the word from one that it does not dominate."""
        if self.head:
            self.head.children.remove(self)
        self.head = head
        if head:
            head.children.append(self)

    def attach(self, head: Word) -> None:
        """Hang the word from `head`. If that lies below it, `head` takes its place first."""
        if self.dominates(head):
            head.take_place(self)
        else:
            self.set_head(head)

    def take_place(self, other: Word) -> None:
        """Take over the head, relation and dependents of an ancestor, and hang it from here."""
        self.set_head(other.head)
        self.rel, other.rel = other.rel, self.rel
        for child in list(other.children):
            child.set_head(self)
        other.set_head(self)


Sentence = list[Word]


def parse_feats(cell: str) -> dict[str, str]:
    pairs = (item.partition("=") for item in cell.split("|"))
    return {name: value for name, _, value in pairs if value}


def _tier(record: Record, key: str) -> list:
    size = len(record["words"])
    values = record.get(key) or [""] * size
    if not isinstance(values, list) or len(values) != size:
        raise record.error(f'"{key}" must be a list with one item for each word')
    return values


def bare_sentence(record: Record) -> Sentence:
    """The words of a record, with none of its syntax."""
    words: Sentence = []
    for index, (form, gloss) in enumerate(
        zip(record["words"], _tier(record, "glosses"), strict=True)
    ):
        words.append(Word(words, index, form, gloss=gloss, pos="PUNCT" * is_punctuation(form)))
    return words


def parsed_sentence(record: Record) -> Sentence:
    """The words of a record with their dependency tree, which may be partial."""
    words = bare_sentence(record)
    tiers = (_tier(record, key) for key in ("lemmas", "pos", "feats", "deprels", "ud_heads"))
    for word, lemma, pos, feats, rel, head in zip(words, *tiers, strict=True):
        word.lemma, word.pos, word.feats = lemma, pos or word.pos, parse_feats(feats)
        word.rel = "root" if head == 0 else rel or "dep" * bool(head)
        if not head:
            continue
        if not isinstance(head, int) or not 0 < head <= len(words):
            raise record.error(f"the head of word {word.index + 1} is not one of its words")
        if word.dominates(words[head - 1]):
            raise record.error(f"word {word.index + 1} ({word.form}) depends on itself")
        word.set_head(words[head - 1])
    return words


def with_tree(record: Record, words: Sentence) -> Record:
    """The record with this dependency tree. Its own tags and features are kept."""
    feats = [sorted(word.feats.items(), key=lambda item: item[0].lower()) for word in words]
    result = record.updated(
        ud_heads=[w.head.index + 1 if w.head else 0 if w.rel == "root" else None for w in words],
        deprels=[word.rel for word in words],
    )
    result.pop("deps", None)  # an enhanced graph belongs to the tree that this one replaces
    if not any(record.get("pos") or ()):
        result["pos"] = [word.pos for word in words]
    if any(feats) and not any(record.get("feats") or ()):
        result["feats"] = ["|".join(map("=".join, items)) for items in feats]
    return result
