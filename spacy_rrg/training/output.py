"""Making sure, before training starts, that the model can be written and nothing is lost."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_rrg.corpus.guard import corpus_lock
from spacy_rrg.errors import RRGError
from spacy_rrg.files import previous_folder, read_text

_SPACY_FILES = {"config.cfg", "meta.json", "vocab", "tokenizer"}
# What file managers leave in any folder that they show or copy.
_LITTER = re.compile(r"(?i)\._.*|\.DS_Store|\.directory|desktop\.ini|(eh)?thumbs\.db|Icon\r")


def _strangers(folder: Path) -> list[str]:
    """What the folder holds that is no part of an RRG model."""
    try:
        ours = {*_SPACY_FILES, *json.loads(read_text(folder / "meta.json"))["components"]}
        ours = ours if '"rrg_decoder"' in read_text(folder / "config.cfg") else set()
    except OSError, ValueError, KeyError, TypeError:
        ours = set()
    names = (path.name for path in folder.iterdir())
    return sorted(name for name in names if name not in ours and not _LITTER.fullmatch(name))


@contextmanager
def claimed_output(output: Path) -> Iterator[None]:
    """The output must be new, empty or a model, which is then kept as `NAME.previous`."""
    target = output.resolve()
    for folder in (target, previous_folder(target)) if target.exists() else ():
        if folder.is_file():
            raise RRGError(f"{folder}: this is a file, and a model is a folder. Name another.")
        if folder.exists() and (strangers := _strangers(folder)):
            raise RRGError(
                f"{folder}: this folder holds {strangers[0]}, which is no part of a model. Name "
                "another output, or move it."
            )
    nearest = next(folder for folder in target.parents if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise RRGError(f"{output}: a model cannot be written into {nearest}")
    with corpus_lock(target):
        yield
