"""Records to Docs and back. A record is one sentence."""

import json
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_rrg.pipeline.extensions import (
    OTHER_KEYS,
    SPAN_NAMES,
    TOKEN_NAMES,
    key,
    keys,
    leaves,
    register,
    sentence_spans,
    store,
)
from spacy_rrg.pipeline.sentences import set_starts
from spacy_rrg.record import Record

register()
_OWN_KEYS = {"words", *TOKEN_NAMES, *SPAN_NAMES}
_to_json = json.JSONEncoder(default=str).encode


def make_doc(nlp: Language, record: Mapping[str, Any]) -> Doc:
    """A Doc of one sentence with the record's words, glosses, translation, tree and other keys."""
    checked = record if isinstance(record, Record) else Record(record)
    return record_doc(nlp.vocab, checked.validate())


def spaced_doc(vocab: Vocab, words: list[str]) -> Doc:
    return Doc(vocab, words, [True] * (len(words) - 1) + [False] * bool(words))


def record_doc(vocab: Vocab, record: Record) -> Doc:
    words = record["words"]
    doc = spaced_doc(vocab, words)
    set_starts(doc, ())
    *offsets, end = accumulate((len(word) + 1 for word in words), initial=0)
    data = doc.user_data
    for tier, name in TOKEN_NAMES.items():
        if record.get(tier):
            data.update(zip(keys(name, offsets), record[tier], strict=True))
    store(doc, 0, end - 1, record)
    others = {name: value for name, value in record.items() if name not in _OWN_KEYS}
    if others or record.get("translation") or record.get("tree") or any(map(str.isspace, words)):
        data[key(OTHER_KEYS, 0, end - 1)] = _to_json(others)
    return doc


def span_record(sentence: Span) -> Record:
    data, (tokens, words) = sentence.doc.user_data, leaves(sentence)
    if not data:
        return Record(words=words)
    start, end = sentence.start_char, sentence.end_char
    record = Record(json.loads(data.get(key(OTHER_KEYS, start, end)) or "{}"), words=words)
    offsets = [token.idx for token in tokens]
    for tier, name in TOKEN_NAMES.items():
        values = list(map(data.get, keys(name, offsets)))
        if (missing := values.count(None)) < len(values):
            record[tier] = [value or "" for value in values] if missing else values
    for field, name in SPAN_NAMES.items():
        if (value := data.get(key(name, start, end))) is not None:
            record[field] = value
    return record


def doc_records(doc: Doc) -> Iterator[Record]:
    """A record for each sentence that has words."""
    return (record for record in map(span_record, sentence_spans(doc)) if record["words"])


def without_trees(doc: Doc, vocab: Vocab) -> Doc:
    """What a parser may see of a gold Doc: its tokens, sentences, glosses and translations."""
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    starts = {sentence.start for sentence in sentence_spans(doc)}
    copy = Doc(vocab, words, spaces, sent_starts=[i in starts for i in range(len(doc))])
    kept = {*TOKEN_NAMES.values(), "translation", OTHER_KEYS}
    copy.user_data.update(
        {k: v for k, v in doc.user_data.items() if isinstance(k, tuple) and kept.intersection(k)}
    )
    return copy
