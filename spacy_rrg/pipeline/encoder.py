"""`rrg_encoder`: what a pretrained encoder knows of the glosses and the translation."""

import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from spacy_rrg.gloss.encoder_vectors import EncoderVectors
from spacy_rrg.gloss.metalanguage import UNKNOWN, stated_language
from spacy_rrg.languages import language_name
from spacy_rrg.pipeline.items import Item, language_of
from spacy_rrg.pipeline.step import Step
from spacy_rrg.pretrained import ENGLISH, MULTILINGUAL, EncoderUnavailable, encoder_folder

_OFFLINE = "That is `--encoder FOLDER`. To do without it, use `--encoder none` or `--config fast`."


class Encoder(Step):
    """The model keeps its own copy of the vectors, and needs no encoder afterwards."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.vectors: EncoderVectors | None = None
        self.encoder = ""

    def fit(self, items: list[Item], encoder: str | None = None) -> None:
        """`encoder` is a Hugging Face name, a folder or `none`. The default suits the corpus."""
        texts = {text for item in items for text in item.tier("english")} - {""}
        texts.update(word for item in items if item.alignment for word in item.alignment.source)
        if not texts or encoder == "none":
            self.vectors, self.encoder = None, ""
            return
        if not encoder:
            language = language_of(items)
            encoder = ENGLISH if language == "en" else MULTILINGUAL
            if self.vectors and (
                self.encoder == encoder or self.encoder not in (ENGLISH, MULTILINGUAL)
            ):
                if not self.vectors.covers(texts):
                    self._complete(texts)
                return
            if not any(stated_language(item.record) for item in items):
                name = "no known language" if language == UNKNOWN else language_name(language)
                print(
                    f"The glosses and translations seem to be in {name}; --language corrects that.",
                    file=sys.stderr,
                )
        self.vectors = EncoderVectors.from_encoder(encoder_folder(encoder, _OFFLINE), texts)
        self.encoder = Path(encoder).name if Path(encoder).is_dir() else encoder

    def _complete(self, texts: set[str]) -> None:
        """Read the encoder again, for a model of release 0.1.0, which kept only some pieces."""
        if "/" in self.encoder:  # of a folder, only the last name is known
            with suppress(EncoderUnavailable):
                self.vectors = EncoderVectors.from_encoder(encoder_folder(self.encoder), texts)
                return
        warnings.warn(
            f"The model lacks vectors for some of these glosses, and its encoder {self.encoder} "
            "is not at hand. Give it with --encoder.",
            stacklevel=2,
        )

    def process(self, items: list[Item]) -> None:
        if not self.vectors:
            return
        for item in items:
            if any(english := item.tier("english")):
                texts = [text or word for text, word in zip(english, item.words, strict=True)]
                item.vectors["glosses"] = self.vectors.embed(texts)
            if item.alignment:
                states = self.vectors.embed(item.alignment.source).astype(np.float32)
                item.vectors["translation"] = (item.alignment.links[:, 1:] @ states).astype(
                    np.float16
                )
        stated = {stated_language(item.record) or "en" for item in items}
        for language in stated - {"en"} if self.encoder == ENGLISH else ():
            warnings.warn(
                f"This model reads English glosses, and some are in {language_name(language)}. "
                "Train one on a corpus in that language.",
                stacklevel=2,
            )

    def save(self, folder: Path) -> dict[str, Any]:
        if self.vectors:
            self.vectors.save(folder)
        return {"encoder": self.encoder}

    def load(self, folder: Path, saved: dict[str, Any]) -> None:
        self.encoder = saved["encoder"]
        self.vectors = EncoderVectors.load(folder) if self.encoder else None
