"""The files and folders that lie beside a corpus and belong to it."""

from enum import Enum
from pathlib import Path


class Sidecar(Enum):
    """
    >>> Sidecar.SCHEME.of(Path("texts.jsonl")).name
    'texts.scheme.toml'
    """

    MODEL = ".model"
    PREVIOUS_MODEL = ".model.previous"
    BASE_MODEL = ".base-model"
    GLOSSES = ".glosses.tsv"
    SCHEME = ".scheme.toml"
    PROFILE = ".profile.toml"
    RELABELLINGS = ".relabelled.json"
    RECORDINGS = ".recordings.txt"
    WARNINGS = ".warnings.log"

    def of(self, corpus: Path) -> Path:
        return (corpus if corpus.name else corpus.resolve()).with_suffix(self.value)

    def found(self, corpus: Path) -> Path | None:
        """The file, if it is there and the corpus is one file."""
        return self.of(corpus) if corpus.is_file() and self.of(corpus).is_file() else None
