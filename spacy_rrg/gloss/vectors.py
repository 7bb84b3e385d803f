"""Pretrained word vectors for the lemmas of glosses."""

import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from spacy_rrg.errors import RRGError, place
from spacy_rrg.files import atomic_path, atomic_text, read_text
from spacy_rrg.record import normalise

FREQUENT = 20_000
_FASTTEXT_BINARY = (793712314).to_bytes(4, "little")


def _chunks(lemma: str) -> list[str]:
    return [chunk for chunk in re.split(r"[._\s]+", normalise(lemma)) if chunk]


def _spellings(lemmas: Iterable[str]) -> set[str]:
    """Every word that embedding these lemmas may look up."""
    chunks = {chunk for lemma in set(lemmas) for chunk in _chunks(lemma)}
    return chunks | {word for chunk in chunks for word in chunk.split("-")}


class LemmaVectors:
    """Word vectors, looked up without regard to letter case.

    Word `keys[k]` has the vector `array[rows[k]]`, or `array[k]` without `rows`. The array lists
    frequent words first, as fastText's and spaCy's do.
    """

    def __init__(
        self, keys: Sequence[str], array: np.ndarray, rows: Sequence[int] | None = None
    ) -> None:
        self.array = np.asarray(array)
        self._rows: dict[str, int] = {}
        numbers = range(len(self.array)) if rows is None else rows
        for key, row in zip(keys, numbers, strict=True):
            word = normalise(key)
            if word == key or word not in self._rows:  # `turkey` wins over `Turkey`
                self._rows[word] = int(row)

    @classmethod
    def from_file(
        cls, path: Path, lemmas: Iterable[str] | None = None, frequent: int = FREQUENT
    ) -> LemmaVectors:
        """Read a fastText .vec file, plain, .gz or .zip.

        Given `lemmas`, only their vectors and those of the first `frequent` words are kept, so a
        file of several gigabytes needs little memory.
        """
        wanted = None if lemmas is None else _spellings(lemmas)
        keys: list[str] = []
        vectors: list[np.ndarray] = []
        for rank, (number, key, numbers) in enumerate(_lines(Path(path))):
            if wanted is None or rank < frequent or normalise(key) in wanted:
                width = len(vectors[0]) if vectors else len(numbers.split())
                vectors.append(_vector(numbers, width, place(path, number)))
                keys.append(key)
        if not vectors:
            raise RRGError(f"{path}: the file holds no vectors that we can use")
        return cls(keys, np.stack(vectors))

    @property
    def width(self) -> int:
        return self.array.shape[1]

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, lemma: str) -> bool:
        return bool(self._find(lemma))

    def _find(self, lemma: str) -> list[int]:
        rows = []
        for chunk in _chunks(lemma):
            words = [chunk] if chunk in self._rows else chunk.split("-")
            rows += [self._rows[word] for word in words if word in self._rows]
        return rows

    def embed(self, lemmas: Sequence[str]) -> np.ndarray:
        """A row for each lemma: the mean over the known words of `big.man`, or zeros if none."""
        result = np.zeros((len(lemmas), self.width), np.float32)
        for index, lemma in enumerate(lemmas):
            if rows := self._find(lemma):
                result[index] = self.array[rows].mean(axis=0, dtype=np.float32)
        return result

    def restricted(self, lemmas: Iterable[str], frequent: int = FREQUENT) -> LemmaVectors:
        """The vectors that `lemmas` need, and those of the most frequent words for new glosses."""
        by_frequency = sorted(self._rows, key=self._rows.__getitem__)
        wanted = _spellings(lemmas) | set(by_frequency[:frequent])
        words = [word for word in by_frequency if word in wanted]
        return LemmaVectors(words, self.array[[self._rows[word] for word in words]])

    def save(self, folder: Path) -> None:
        with atomic_path(folder / "vectors.npy") as draft, draft.open("wb") as binary:
            np.save(binary, self.array, allow_pickle=False)
        with atomic_text(folder / "words.json") as file:
            json.dump(self._rows, file)

    @classmethod
    def load(cls, folder: Path) -> LemmaVectors:
        try:
            rows = json.loads(read_text(folder / "words.json"))
            array = np.load(folder / "vectors.npy", allow_pickle=False)
        except (ValueError, EOFError) as error:
            raise RRGError(f"{folder}: the saved lemma vectors are damaged ({error})") from None
        return cls(list(rows), array, list(rows.values()))


@contextmanager
def _open(path: Path) -> Iterator[BufferedIOBase]:
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                if not archive.infolist():
                    raise RRGError(f"{path}: the archive is empty")
                largest = max(archive.infolist(), key=lambda member: member.file_size)
                with archive.open(largest) as member:
                    assert isinstance(member, BufferedIOBase)
                    yield member
        else:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
                yield file
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise RRGError(f"{path}: the archive is damaged or incomplete ({error})") from None


def _lines(path: Path) -> Iterator[tuple[int, str, bytes]]:
    """Each line's number, word and unparsed vector. Only ASCII white space separates them."""
    with _open(path) as file:
        if file.read(4) == _FASTTEXT_BINARY:
            raise RRGError(
                f"{path}: this is fastText's binary format. Give the text file (.vec or .vec.gz) "
                "that is published beside it."
            )
        file.seek(0)
        for number, line in enumerate(file, 1):
            fields = line.removeprefix(b"\xef\xbb\xbf").split(None, 1)
            is_header = number == 1 and all(field.strip().isdigit() for field in fields)
            if fields and not is_header:
                yield number, fields[0].decode("utf-8", "replace"), b"".join(fields[1:])


def _vector(numbers: bytes, width: int, where: str) -> np.ndarray:
    try:
        vector = np.array(numbers.split(), np.float32)
    except ValueError:
        vector = np.zeros(0, np.float32)
    if not 0 < len(vector) == width or not np.isfinite(vector).all():
        raise RRGError(f"{where}: expected a word and then {width or 'its'} numbers")
    return vector
