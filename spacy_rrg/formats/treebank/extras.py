"""What a treebank format has no place for, as one line of JSON in a comment.

The extras make a round trip exact, yet never undo an edit made in another tool: where they
replace something that the file shows, they hold its checksum and apply only while that matches.
"""

import json
import logging
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from unicodedata import is_normalized

from spacy_rrg.errors import RRGError
from spacy_rrg.formats.options import ReadOptions
from spacy_rrg.record import ANALYSIS_KEYS, TIERS, Record
from spacy_rrg.tree import Tree

# The keys that hold one value for each token.
TOKEN_KEYS = (
    *TIERS,
    "lemmas",
    "xpos",
    "feats",
    "ud_heads",
    "deprels",
    "deps",
    "misc",
    "morphology",
    "joins",
    "graid",
)

_REPLACES, _TREE = "_replaces", "_tree"
# What would end a comment or pass for part of a tree, and what XML forbids.
_UNSAFE = re.compile(r"[()\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]|%(?=%)")


def _checksum(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


def dump_extras(record: Record, shown: Mapping[str, Any]) -> str:
    """What must be added to `shown`, the keys that a reader finds, to give `record`; or ""."""
    extras = {key: value for key, value in record.items() if (key, value) not in shown.items()}
    replaced = {key: _checksum(shown[key]) for key in shown if key in extras or key not in record}
    if "tree" in shown and any(key in record for key in ANALYSIS_KEYS if key != "tree"):
        extras[_TREE] = _checksum(shown["tree"])
    if replaced:
        extras[_REPLACES] = replaced
    if not extras:
        return ""
    text = json.dumps(extras, ensure_ascii=False)
    if not is_normalized("NFC", text):  # CoNLL-U has composed accents only
        text = json.dumps(extras)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def is_extras(comment: str) -> bool:
    return comment.startswith('{"')


def apply_extras(record: Record, text: str, options: ReadOptions) -> None:
    """Complete a record. A tree that was edited in the file becomes one supplied by the user."""
    try:
        extras = json.loads(text)
    except ValueError, RecursionError:
        extras = None
    if not isinstance(extras, dict) or not isinstance(extras.get(_REPLACES, {}), dict):
        raise record.error("the comment that holds the rest of the record is not a JSON object")
    checksums = extras.pop(_REPLACES, {})
    edited = {key for key, old in checksums.items() if _checksum(record.get(key)) != old}
    tree = extras.pop(_TREE, None)
    if tree is not None and tree != _checksum(record.get("tree")):
        edited.update(ANALYSIS_KEYS)
        record.pop("heads", None)
        record.pop("supertags", None)
    size = len(record["words"])
    for key in checksums.keys() - edited - {"words"}:
        record.pop(key, None)
    lost = [k for k in TOKEN_KEYS if isinstance(extras.get(k), list) and len(extras[k]) != size]
    if lost:
        edited.add("guessed")  # positions of glosses
    extras = {key: value for key, value in extras.items() if key not in (*edited, *lost)}
    record.update(extras)
    record.validate(tree=False)
    if "words" in extras and "tree" not in extras and record.get("tree"):
        record["tree"] = _respelt(record)
    if "words" in extras or "tree" in extras:
        record.validate()
    if lost:
        options.report(
            f"{record.describe()}: words were added or removed in this file, so its "
            f"{', '.join(lost)} no longer line up and are left out"
        )


def _respelt(record: Record) -> str:
    """The tree with the real words, where the file had to spell them otherwise."""
    try:
        tree = Tree.parse(record["tree"])
    except RRGError as error:
        raise record.error(str(error)) from None
    for leaf, word in zip(tree.preterminals(), record["words"], strict=False):
        leaf.word = word
    return str(tree)


def having(key: str, records: Iterable[Record], format_name: str) -> Iterator[Record]:
    """The records with `words`, or with a `tree`; says how many the format cannot hold."""
    written, left_out = 0, []
    for record in records:
        if record.get(key):
            written += 1
            yield record
        else:
            left_out.append(str(record.get("id", "?")))
    if left_out and not written:
        raise RRGError(f"{format_name} holds only sentences with {_A[key]}, and there are none")
    if left_out:
        logging.getLogger("spacy_rrg").warning(
            f"warning: {format_name} holds only sentences with {_A[key]}. Left out: "
            f"{len(left_out):,} ({', '.join(left_out[:5])}{', ...' * (len(left_out) > 5)})"
        )


_A = {"words": "words", "tree": "a tree"}
