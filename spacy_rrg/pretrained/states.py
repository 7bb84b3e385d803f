"""The states that a pretrained encoder gives to the words of a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
lazy from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from spacy_rrg.errors import RRGError

_BATCH_PIECES = 1024
_CHUNK_SENTENCES = 1000
_LONGEST_WINDOW = 512
_MAX_LETTERS = 100


@contextmanager
def _quietly() -> Iterator[None]:
    """Transformers would draw bars, and list the layers that we leave out."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


class WordStates:
    """The lower layers of a frozen encoder of BERT's kind.

    depth: The share of the layers that is kept.
    name: What errors call the encoder, if not by its folder.
    """

    def __init__(self, folder: Path, depth: float = 1.0, name: str | Path = "") -> None:
        try:
            with _quietly(), torch.random.fork_rng(devices=[]):
                self.model, self.tokenizer = _load(folder, depth)
        except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
            cause = " ".join(str(error).split())[:300]
            raise RRGError(f"{name or folder}: the encoder cannot be loaded ({cause})") from None
        config = self.model.config
        self.width: int = config.hidden_size
        self.layers: int = config.num_hidden_layers
        places = getattr(config, "max_position_embeddings", _LONGEST_WINDOW) - 2  # as in RoBERTa
        self.window = min(self.tokenizer.model_max_length, places, _LONGEST_WINDOW)

    def of(self, sentences: Sequence[Sequence[str]], layers: int = 1) -> Iterator[np.ndarray]:
        """For each sentence, a row per word: the mean over its pieces and the top `layers`.

        A long sentence is read in windows that overlap. A word with no pieces gets zeros.
        """
        for start in range(0, len(sentences), _CHUNK_SENTENCES):
            chunk = sentences[start : start + _CHUNK_SENTENCES]
            sums = [np.zeros((len(words), self.width), np.float32) for words in chunk]
            counts = [np.zeros((len(words), 1), np.float32) for words in chunk]
            for number, words, rows in self._windows(chunk, layers):
                for word, row in zip(words, rows, strict=True):
                    if word is not None:
                        sums[number][word] += row
                        counts[number][word] += 1
            for total, count in zip(sums, counts, strict=True):
                yield total / np.maximum(count, 1)

    def _windows(
        self, sentences: Sequence[Sequence[str]], layers: int
    ) -> Iterator[tuple[int, list[int | None], np.ndarray]]:
        """For each window: its sentence's number, and each piece's word and state.

        Only windows of one length share a batch, so no time goes on padding.
        """
        present = [number for number, words in enumerate(sentences) if words]
        if not present:
            return
        windows = self.tokenizer(
            [list(map(_readable, sentences[number])) for number in present],
            is_split_into_words=True,
            truncation=True,
            max_length=self.window,
            stride=self.window // 4,
            return_overflowing_tokens=True,
        )
        pieces, owners = windows["input_ids"], windows["overflow_to_sample_mapping"]
        by_length = defaultdict(list)
        for window, ids in enumerate(pieces):
            if ids:
                by_length[len(ids)].append(window)
        for length, alike in by_length.items():
            size = _BATCH_PIECES // length
            for start in range(0, len(alike), size):
                batch = alike[start : start + size]
                states = self._run([pieces[window] for window in batch], layers)
                for window, rows in zip(batch, states, strict=True):
                    yield present[owners[window]], windows.word_ids(window), rows

    @torch.inference_mode()
    def _run(self, pieces: list[list[int]], layers: int) -> np.ndarray:
        ids = torch.tensor(pieces, device=self.model.device)
        output = self.model(ids, attention_mask=torch.ones_like(ids), output_hidden_states=True)
        return torch.stack(output.hidden_states[-layers:]).mean(0).cpu().numpy()

    def move_to(self, device: torch.device) -> None:
        if self.model.device != device:
            self.model.to(device)

    def halve_precision(self) -> None:
        """Round the weights as `save` does, so that the saved encoder gives the same states."""
        for weights in self.model.parameters():
            weights.copy_(weights.half())

    def save(self, folder: Path) -> None:
        """Write an encoder's folder, with 16 bits for each weight."""
        weights = {
            name: (tensor.half() if tensor.is_floating_point() else tensor).cpu().contiguous()
            for name, tensor in self.model.state_dict().items()
        }
        self.tokenizer.backend_tokenizer.no_truncation()  # which its last call has left set
        with _quietly():
            self.model.save_pretrained(folder, state_dict=weights)
            self.tokenizer.save_pretrained(folder)


def _load(folder: Path, depth: float) -> tuple[Any, Any]:
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(folder, **safely)
    if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
        raise ValueError(f"a model of the type {config.model_type} is not of BERT's kind")
    config.num_hidden_layers = max(1, round(config.num_hidden_layers * depth))
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[: config.num_hidden_layers]
    model, report = AutoModel.from_pretrained(
        folder, config=config, use_safetensors=True, output_loading_info=True, **safely
    )
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler")):
        raise ValueError(f"it lacks the weights {missing[0]}")
    if hasattr(model, "pooler"):  # unused, and random where the folder has none
        model.pooler = None
    tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True, **safely)
    return model.float().eval().requires_grad_(False), tokenizer


def _readable(word: str) -> str:
    return word[:_MAX_LETTERS].encode("utf-8", "replace").decode()
