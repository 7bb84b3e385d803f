"""The user's settings of the language profile, in a file beside the corpus."""

import secrets
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.editor.logic.settings import EditedFile
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_path, read_text
from spacy_rrg.model_files import training_facts
from spacy_rrg.starter.profile import Profile
from spacy_rrg.starter.profile.files import load_profile

_NEW_FILE = "# Your settings for this language. One that is left out is guessed from the corpus.\n"


class ProfileFile(EditedFile):
    """`CORPUS.profile.toml`, over the settings of a profile that was named, or else the model's."""

    def __init__(self, corpus: Path, named: Path | None, model: Path | str) -> None:
        self.path = Sidecar.PROFILE.of(corpus)
        self._named = named if named and named.resolve() != self.path.resolve() else None
        self._inherited = {} if named else training_facts(model).get("profile") or {}
        if named:
            load_profile(named)  # so that a wrong name is refused at once

    def load(self) -> Profile:
        """As the files are now."""
        own = load_profile(self.path).given if self.path.exists() else self._inherited
        return Profile(self._named_settings() | own)

    def set(self, name: str, value: str | None, version: str | None = None) -> None:
        """Save one setting; with None, leave it to be guessed. The rest of the file stays."""
        self._expect(version)
        name, wanted = name.casefold(), self.load().given
        if value is not None:
            wanted |= Profile({name: value}).given
        elif name in self._named_settings():
            raise RRGError(f"{self._named} sets {name}. To have it guessed, delete it there.")
        else:
            wanted.pop(name, None)
        if self.path.exists():
            text = with_setting(read_text(self.path), name, wanted.get(name))
        else:
            text = settings_text(wanted)
        with atomic_path(self.path) as draft:
            draft.write_text(text, "utf-8")
            if self._named_settings() | load_profile(draft).given != wanted:
                raise RRGError(f"{self.path}: {name} could not be saved. Change it in the file.")

    def _named_settings(self) -> dict[str, str]:
        return load_profile(self._named).given if self._named else {}


def settings_text(given: Mapping[str, str]) -> str:
    text = _NEW_FILE
    for name, value in given.items():
        text = with_setting(text, name, value)
    return text


def with_setting(text: str, name: str, value: str | None) -> str:
    """A profile with one setting changed, added or taken out, and with all its comments.

    >>> with_setting('[Order]\\nobject = "after"  # Hale 1973\\n', "order.object", None)
    '[Order]\\n# Hale 1973\\n'
    """
    document = tomlkit.parse(text)
    places = [(table, key) for table, key, each in _places(document) if each == name]
    gone = secrets.token_hex(8)  # stands for the value until its line is taken out
    for table, key in places:
        if value is None and isinstance(table, InlineTable):
            del table[key]
        else:
            table[key] = value or gone
    if value and not places:
        heading, _, key = name.partition(".")
        document.setdefault(heading, tomlkit.table())[key] = value
    lines = []
    for line in tomlkit.dumps(document).splitlines(keepends=True):
        _, found, rest = line.partition(gone)
        lines.append(rest.lstrip("\"'").lstrip() if found else line)
    return "".join(lines)


def _places(table: Any, prefix: str = "") -> Iterator[tuple[Any, str, str]]:
    """Each value's table, its key there, and the setting that it is."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _places(value, f"{prefix}{key}.")
        else:
            yield table, key, (prefix + key).casefold()
