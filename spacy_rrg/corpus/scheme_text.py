"""Changing the text of a scheme file so that the user's entries and comments stay."""

import tempfile
import tomllib
from collections.abc import Collection, Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from spacy_rrg.files import read_text
from spacy_rrg.resources import DATA
from spacy_rrg.scheme import SCHEMES, Scheme, load_scheme, split_label

_CATEGORIES, _TAGS = ("phrases", "words"), ("functions", "operators")
_NOT_CATEGORIES = ("name", "about", "periphery", "renames", "stacks")


def text_of(name_or_path: str | Path) -> str:
    """The text of a shipped scheme or of the user's, which must be valid."""
    load_scheme(name_or_path)
    is_shipped = name_or_path in SCHEMES
    return read_text(
        DATA / "schemes" / f"{name_or_path}.toml" if is_shipped else Path(name_or_path)
    )


def _loaded(text: str) -> Scheme:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "scheme.toml")).write_text(text, "utf-8")
        return load_scheme(path)


def mapping_between(text: str, target: str) -> dict[str, str]:
    """The categories that `target` names otherwise."""
    return _loaded(text).mapping_to(_loaded(target))


def renamed(text: str, mapping: Mapping[str, str], in_use: Collection[str] = ()) -> str:
    """The scheme for trees that were relabelled with `mapping`.

    A category takes its new name. If the scheme has that name too, both stay, and the new one may
    stand wherever the old one does, unless it was `in_use` with a meaning of its own.
    """
    document: Any = tomlkit.parse(text)
    names: dict[str, str] = {}
    doubles: dict[str, str] = {}
    for old, new in mapping.items():
        (before, old_tags), (after, new_tags) = split_label(old), split_label(new)
        if table := _table_with(document, _CATEGORIES, before):
            is_known = _table_with(document, _CATEGORIES, after) and after not in mapping
            if old == before and not is_known and after not in names.values():
                names[before] = after
            elif not is_known:
                table[after] = _inline(table.unwrap()[before])
            if before != after and before not in names and after not in in_use:
                doubles[before] = after
        for tag in new_tags:
            if not _table_with(document, _TAGS, tag):
                model = old_tags[-1] if old_tags else ""
                table = _table_with(document, _TAGS, model) or document.setdefault("functions", {})
                table[tag] = _inline(table.unwrap().get(model, ""))
    _rename_values(document, names, doubles)
    _rename_values({"layers": document["stacks"]}, names, {})
    common = document.unwrap().get("renames", {})
    for table in (document[key] for key in (*_CATEGORIES, "renames") if key in document):
        moved = {new: table.item(old) for old, new in names.items() if old in table}
        for old in names:
            table.pop(old, None)
        table.update(moved)
    for old, new in names.items():
        if common.get(old) == new:
            del document["renames"][new]
        elif old not in common:
            document.setdefault("renames", {})[new] = old
    _loaded(result := tomlkit.dumps(document))
    return result


def joined(text: str, target: str) -> str:
    """The scheme in the names of `target`, with the entries that only `target` has."""
    if text in map(text_of, SCHEMES):
        return target
    document: Any = tomlkit.parse(renamed(text, mapping_between(text, target)))
    for key, value in tomllib.loads(target).items():
        if isinstance(value, dict):
            table = document.setdefault(key, {})
            table.update({name: _inline(one) for name, one in value.items() if name not in table})
        elif isinstance(value, list):
            ours = document.setdefault(key, [])
            ours.extend([one for one in value if one not in ours])
    _loaded(result := tomlkit.dumps(document))
    return result


def _table_with(document: Any, keys: tuple[str, ...], name: str) -> Any:
    return next((document[key] for key in keys if name in document.get(key, ())), None)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _rename_values(item: Any, names: Mapping[str, str], doubles: Mapping[str, str]) -> None:
    """Rename the categories that a table or list refers to, at any depth."""
    is_table = isinstance(item, MutableMapping)
    for key, value in list(item.items() if is_table else enumerate(item)):
        if isinstance(value, MutableMapping | list):
            if key not in _NOT_CATEGORIES:
                _rename_values(value, names, doubles)
        elif key in _NOT_CATEGORIES or (is_table and not str(key).islower()):
            continue  # prose, as in `V = "verb"`
        elif value in names:
            item[key] = names[value]
        elif value in doubles and not is_table and doubles[value] not in item:
            item.append(doubles[value])
