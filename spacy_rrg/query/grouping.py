"""The matches of a search, counted in groups."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_rrg.errors import RRGError
from spacy_rrg.gloss.features import SPELLING
from spacy_rrg.memo import Memo
from spacy_rrg.query.analysis import Meanings
from spacy_rrg.query.block import Block, Numbers
from spacy_rrg.query.counts import TOPICS, rows
from spacy_rrg.query.estimates import Estimate, estimate_groups
from spacy_rrg.query.index import Hits, Index
from spacy_rrg.query.scanner import ALIASES, ATTRIBUTES, FEATURE, SENTENCE_ATTRIBUTES, is_feature
from spacy_rrg.query.values import Values, marker_name
from spacy_rrg.record import normalise
from spacy_rrg.scheme import split_label
from spacy_rrg.tree import category, role_of, without_features

KEYS = (*ATTRIBUTES, *TOPICS)
NO_VALUE = "(none)"
_OF_LABEL: dict[str, Callable[[str], str]] = {
    "label": without_features,
    "cat": category,
    "function": lambda label: "-".join(split_label(label)[1]),
    "role": role_of,
}


class Groups(NamedTuple):
    """A count for each combination of the keys' values, the largest first."""

    keys: tuple[str, ...]
    counts: dict[tuple[str, ...], Estimate]


def group_keys(names: Sequence[str]) -> tuple[str, ...]:
    """The keys as `grouped` spells them, or an error."""
    keys = []
    for name in re.findall(r"[^\s,]+", " ".join(names)):
        key = ALIASES.get(name.lower(), name.lower())
        if key not in KEYS or (name == "Case"):
            key = SPELLING.get(key, name)
        if key not in KEYS and not re.fullmatch(FEATURE, key):
            raise RRGError(
                f"matches cannot be grouped by {name!r}. Choose among {', '.join(KEYS)}, or a "
                "feature such as Case"
            )
        keys.append(key)
    if not 0 < len(keys) <= 2:
        raise RRGError("matches can be grouped by one key or by two")
    return tuple(keys)


def grouped(index: Index, hits: Hits, by: Sequence[str]) -> Groups:
    """Each match is in one group. A phrase has the word attributes of its head word."""
    keys = group_keys(by)
    if any(key == "role" or (key in TOPICS and TOPICS[key].about_roles) for key in keys):
        hits = index.search(replace(hits.query, about_roles=True))

    def group(found: Hits) -> dict[tuple[str, ...], Numbers]:
        values = Values(index.reading, found.query.about_roles)
        positions = defaultdict(list)
        for start, block, nodes in found.found:
            if len(nodes):
                columns = [_values(key, block, nodes, index.reading, values) for key in keys]
                places = (start + block.filled[block.sentence[nodes]]).tolist()
                for names, place in zip(zip(*columns, strict=True), places, strict=True):
                    positions[names].append(place)
        return {tuple(name or NO_VALUE for name in k): np.array(v) for k, v in positions.items()}

    by_text = ("word", "morph", "gloss", "join", *SENTENCE_ATTRIBUTES)
    by_tree = any(key not in by_text and not is_feature(key) for key in keys)
    counts = estimate_groups(index, hits, group, by_tree)
    if "status" in keys:  # the sample can correct no count but that of the automatic trees
        own = [names for names in counts if names[keys.index("status")] != "automatic"]
        counts |= {names: Estimate.exact(counts[names].matches) for names in own}
    return Groups(keys, dict(sorted(counts.items(), key=lambda row: (-row[1].matches, row[0]))))


def _values(key: str, block: Block, nodes: Numbers, reading: Meanings, values: Values) -> list[str]:
    if key in SENTENCE_ATTRIBUTES:
        texts = [values.of_sentence(record, key) for record in block.sentences]
        return [texts[i] for i in block.sentence[nodes].tolist()]
    if key in _OF_LABEL:
        texts = list(map(_OF_LABEL[key], block.labels))
        return [texts[i] for i in block.label[nodes].tolist()]
    if key in TOPICS:
        names = defaultdict(list)
        for name, found in sorted(rows(block, reading, key).items()):
            for node in found.tolist():
                names[node].append(name)
        return ["; ".join(names[node]) for node in (nodes - block.is_word[nodes]).tolist()]
    return _of_words(key, block, block.token[reading.heads(block)[nodes]], reading, values)


def _of_words(
    key: str, block: Block, tokens: Numbers, reading: Meanings, values: Values
) -> list[str]:
    items, codes = values.column(block, key)
    if key == "pos":
        pairs = zip(codes[tokens].tolist(), block.label[block.leaves[tokens]].tolist(), strict=True)
        return [items[code] or category(block.labels[label]) for code, label in pairs]
    if key not in ("operator", "marker") and not is_feature(key):
        spell = normalise if key in ("word", "head") else str
        return [spell(items[code]) for code in codes[tokens].tolist()]

    def read(code: int) -> list[str]:
        if key == "marker":
            return list(map(marker_name, reading.inflections[items[code]].markers))
        return list(values.texts(key, items[code]))[: 1 if is_feature(key) else None]

    words = {token: word for word in block.split_words for token in word}
    hosts, code_of = reading.hosts(block).tolist(), codes.tolist()
    known = Memo(read)
    return [
        "+".join(
            dict.fromkeys(
                text
                for part in (words.get(token, [token]) if hosts[token] == token else [token])
                for text in known[code_of[part]]
            )
        )
        for token in tokens.tolist()
    ]
