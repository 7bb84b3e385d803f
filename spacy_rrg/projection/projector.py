"""From English trees and target words to target trees."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_rrg.align.encoder import MULTILINGUAL_BERT, WordEncoder
from spacy_rrg.align.links import Links, soft_links
from spacy_rrg.errors import RRGError
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.projection import ALIGNERS, METHODS, linking
from spacy_rrg.projection.clearnlp import is_clearnlp, to_universal
from spacy_rrg.projection.completion import complete
from spacy_rrg.projection.direct import project_bridging, project_directly
from spacy_rrg.projection.rules import Rules
from spacy_rrg.projection.sentence import Sentence, bare_sentence, parsed_sentence, with_tree
from spacy_rrg.projection.tagging import retag, tag_probabilities
from spacy_rrg.record import Record

MAX_WORDS = 1000


@dataclass(frozen=True)
class Projection:
    """The target records with their trees, and the links that these were projected over."""

    records: list[Record]
    links: list[Links]


def _check(sources: Sequence[Record], targets: Sequence[Record]) -> None:
    if len(sources) != len(targets):
        raise RRGError(
            f"there are {len(sources)} English sentences and {len(targets)} target sentences. "
            "They pair by order, so their numbers must be the same."
        )
    for record in (*sources, *targets):
        if len(record["words"]) > MAX_WORDS:
            raise record.error(f"it has more than {MAX_WORDS} words; put one sentence on each line")
    if targets and not any(record.get("ud_heads") for record in sources):
        raise RRGError("the English sentences have no dependency trees; parse them first")


def rules_for(method: str | None, name: str | Path | None, encoding: str | None = None) -> Rules:
    """The rules that are named. The paper's method has its own two for Polish, and by default."""
    return Rules.load("pl-paper" if method == "paper" and name in (None, "pl") else name, encoding)


def _is_glossed(targets: Sequence[Record]) -> bool:
    return 2 * sum(any(record.get("glosses") or ()) for record in targets) > len(targets)


def link_scores(
    sources: Sequence[Record],
    targets: Sequence[Record],
    aligner: str = "auto",
    encoder: str = MULTILINGUAL_BERT,
    seed: int = 0,
    say: Callable[[str], None] = lambda message: None,
    table: GlossTable | None = None,
) -> list[np.ndarray]:
    """For each pair of sentences, how well each target word (row) and English word match."""
    pairs = [(e["words"], f["words"]) for e, f in zip(sources, targets, strict=True)]
    if glossed := _is_glossed(targets):
        table = table or GlossTable()
        glosses = [[table.english(w.gloss) or w.form for w in bare_sentence(f)] for f in targets]
        glossed_pairs = [(e["words"], f) for e, f in zip(sources, glosses, strict=True)]
        scores = linking.statistical_scores(glossed_pairs, seed, prefix=0)
    else:
        scores = linking.statistical_scores(pairs, seed, linking.STEM)
    model = None
    if aligner == "encoder":
        model = WordEncoder(encoder, "To do without it, use --aligner statistical.")
    elif aligner == "auto" and not glossed:
        model = linking.encoder_if_useful(encoder, pairs, say)
    if model is None:
        return scores
    say(f"Aligning with {encoder}.")
    return list(map(linking.encoder_scores, model.similarities(pairs), scores, strict=True))


def _transfer(
    source: Sentence, record: Record, scores: np.ndarray, rules: Rules, method: str, given: bool
) -> tuple[Sentence, Links]:
    words, scores = bare_sentence(record), scores.copy()
    for i, j in linking.links_above(scores):
        if rules.forbids(words[j], source[i]):
            scores[j, i] = 0
    if given:
        links = set(linking.links_above(scores))
    else:
        links = (linking.one_way if method == "paper" else linking.one_to_one)(scores)
    (project_directly if method in ("paper", "direct") else project_bridging)(source, words, links)
    for word in words:
        if word.english:
            word.confidence = float(scores[word.index, word.english.index]) ** 0.5
    rules.tag(words)
    return words, links


def _weighed_by_tags(
    english: Sequence[Sentence], sentences: Sequence[Sentence], scores: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Lower the links whose English tag is unlikely for the target word's form."""
    tags = sorted({word.pos for words in english for word in words})
    weighed = []
    for source, matrix, logs in zip(
        english, scores, tag_probabilities(sentences, tags), strict=True
    ):
        fit = np.exp(logs[:, [tags.index(word.pos) for word in source]])
        weighed.append(matrix * np.minimum(0.1 + 4 * fit, 1))
    return weighed


def project_over(
    sources: Sequence[Record],
    targets: Sequence[Record],
    scores: Sequence[np.ndarray],
    rules: Rules,
    method: str,
    given: bool = False,
) -> Projection:
    """Project over link scores. If they are `given`, each is a link, to be taken as it is."""
    kept = [number for number, record in enumerate(targets) if record["words"]]
    english = [parsed_sentence(sources[number]) for number in kept]
    if is_clearnlp(sources):
        english = list(map(to_universal, english))

    def transfer(matrices: Sequence[np.ndarray]) -> tuple[list[Sentence], list[Links]]:
        results = [
            _transfer(source, targets[number], matrix, rules, method, given)
            for number, source, matrix in zip(kept, english, matrices, strict=True)
        ]
        return [words for words, _ in results], [links for _, links in results]

    scores = [scores[number] for number in kept]
    sentences, links = transfer(scores)
    if method in ("revise", "complete"):
        if not given and any(english):
            sentences, links = transfer(_weighed_by_tags(english, sentences, scores))
        retag(sentences, revise=method == "revise")
        for words in sentences:
            rules.tag(words)
        complete(sentences, revise=method == "revise")
    result = Projection(list(targets), [set() for _ in targets])
    for number, words, found in zip(kept, sentences, links, strict=True):
        rules.correct(words)
        result.records[number], result.links[number] = with_tree(targets[number], words), found
    return result


def project(
    sources: Iterable[Record],
    targets: Iterable[Record],
    *,
    rules: str | Path | Rules | None = None,
    links: Sequence[Links] | None = None,
    method: str | None = None,
    aligner: str = "auto",
    encoder: str = MULTILINGUAL_BERT,
    glosses: GlossTable | None = None,
    seed: int = 0,
    say: Callable[[str], None] = lambda message: None,
) -> Projection:
    """Carry the dependency trees of English `sources` over to `targets`, which pair by order.

    The options are those of `spacy-rrg project`; `links` takes the place of an aligner, and `say`
    is told which aligner is chosen.
    """
    english, records = (
        [r if isinstance(r, Record) else Record(r) for r in side] for side in (sources, targets)
    )
    method = method or ("revise" if links is None else "complete")
    for name, value, choices in (("method", method, METHODS), ("aligner", aligner, ALIGNERS)):
        if value not in choices:
            raise RRGError(f"the {name} {value!r} is not one of {', '.join(choices)}")
    if seed < 0:
        raise RRGError(f"the seed is {seed}, and cannot be less than 0")
    if not isinstance(rules, Rules):
        rules = rules_for(method, rules)
    _check(english, records)
    pairs = [(e["words"], f["words"]) for e, f in zip(english, records, strict=True)]
    if links is not None:
        if len(links) != len(pairs):
            raise RRGError(f"there are links for {len(links)} sentences, not {len(pairs)}")
        softs = (
            soft_links(found, len(e), len(f)) for found, (e, f) in zip(links, pairs, strict=True)
        )
        scores = [np.sign(soft[:, 1:]) for soft in softs]
    elif method == "paper" and aligner != "encoder":
        scores = linking.one_way_scores(pairs, seed)
    else:
        scores = link_scores(english, records, aligner, encoder, seed, say, glosses)
    return project_over(english, records, scores, rules, method, given=links is not None)
