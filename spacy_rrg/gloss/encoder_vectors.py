"""Vectors for any text from the input layer of a pretrained encoder."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors import numpy as tensors
from tokenizers import Tokenizer

from spacy_rrg.errors import RRGError
from spacy_rrg.memo import Memo

_SMALL = 32_000  # a vocabulary of up to so many pieces is kept exactly
_LEVELS = 15  # four bits
_CHUNK = 8192
_MAX_CACHED = 50_000
_MAX_LETTERS = 200


class EncoderVectors:
    """The sum of the vectors of a text's word pieces, at a fixed scale.

    The encoder's upper layers made parses no better, and cost ten times as much as the parser.

    `table` has a row for each of `pieces`. Of a large vocabulary those are the corpus's pieces,
    and `codes` and `ranges` hold every piece at four bits a number (see `_quantised`), for new
    text. Models of release 0.1.0 lack the two.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        pieces: np.ndarray,
        table: np.ndarray,
        codes: np.ndarray | None = None,
        ranges: np.ndarray | None = None,
    ) -> None:
        tokenizer.no_padding()
        self.tokenizer, self.pieces, self.table = tokenizer, pieces, table
        self.codes, self.ranges = codes, ranges
        self._rows = {piece: row for row, piece in enumerate(pieces.tolist())}
        self._vectors = Memo(self._embed, _MAX_CACHED)

    @classmethod
    def from_encoder(cls, folder: Path, texts: Iterable[str]) -> EncoderVectors:
        """Keep every piece; those that `texts` need are not quantised."""
        tokenizer = _tokenizer(folder)
        tokenizer.no_padding()
        try:
            with safe_open(folder / "model.safetensors", "pt") as file:
                names = [name for name in file.keys() if name.endswith("word_embeddings.weight")]  # noqa: SIM118
                table = file.get_tensor(names[0]).float().numpy()
        except OSError, IndexError, SafetensorError:
            raise RRGError(
                f"{folder}: model.safetensors has no word embeddings, as BERT has"
            ) from None
        if len(table) <= _SMALL:
            return cls(tokenizer, np.arange(len(table)), table.astype(np.float16))
        needed = {piece for text in set(texts) for piece in _pieces(tokenizer, text)}
        pieces = np.array(sorted(needed), np.int64)
        chunks = [_quantised(table[i : i + _CHUNK]) for i in range(0, len(table), _CHUNK)]
        codes, ranges = map(np.concatenate, zip(*chunks, strict=True))
        return cls(tokenizer, pieces, table[pieces].astype(np.float16), codes, ranges)

    def covers(self, texts: Iterable[str]) -> bool:
        """Whether every piece of these texts has a vector."""
        pieces = (piece for text in texts for piece in _pieces(self.tokenizer, text))
        return self.codes is not None or all(piece in self._rows for piece in pieces)

    def _embed(self, text: str) -> bytes:
        pieces = _pieces(self.tokenizer, text)
        rows = [self._rows[piece] for piece in pieces if piece in self._rows]
        total = self.table[rows].sum(0, dtype=np.float32)
        if len(rows) < len(pieces) and self.codes is not None and self.ranges is not None:
            others = [piece for piece in pieces if piece not in self._rows]
            total += _restored(self.codes[others], self.ranges[others]).sum(0)[: len(total)]
        return (total / (2 * total.std() + 1e-6)).astype(np.float16).tobytes()

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        rows = b"".join(map(self._vectors.__getitem__, texts))
        return np.frombuffer(rows, np.float16).reshape(len(texts), -1)

    def save(self, folder: Path) -> None:
        (folder / "tokenizer.json").write_text(self.tokenizer.to_str(), encoding="utf-8")
        arrays = {"pieces": self.pieces, "table": self.table}
        if self.codes is not None and self.ranges is not None:
            arrays |= {"codes": self.codes, "ranges": self.ranges}
        (folder / "vectors.safetensors").write_bytes(tensors.save(arrays))

    @classmethod
    def load(cls, folder: Path) -> EncoderVectors:
        return cls(
            _tokenizer(folder), **tensors.load((folder / "vectors.safetensors").read_bytes())
        )


def _quantised(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Codes, two to a byte, and each row's (low, step): a number is low + code * step."""
    low = rows.min(1, keepdims=True)
    step = (rows.max(1, keepdims=True) - low) / _LEVELS
    codes = np.rint((rows - low) / np.maximum(step, 1e-12)).astype(np.uint8)
    codes = np.pad(codes, ((0, 0), (0, rows.shape[1] % 2)))
    return codes[:, ::2] << 4 | codes[:, 1::2], np.hstack([low, step]).astype(np.float16)


def _restored(codes: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Undo `_quantised`. Rows of odd width come back one number longer."""
    numbers = np.stack([codes >> 4, codes & _LEVELS], -1).reshape(len(codes), -1)
    return ranges[:, :1] + numbers.astype(np.float32) * ranges[:, 1:]


def _pieces(tokenizer: Tokenizer, text: str) -> list[int]:
    clean = text[:_MAX_LETTERS].encode("utf-8", "replace").decode()
    return tokenizer.encode(clean, add_special_tokens=False).ids


def _tokenizer(folder: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises nothing more particular
        raise RRGError(f"{folder}: tokenizer.json cannot be read ({error})") from None
