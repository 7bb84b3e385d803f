"""Finding a pretrained encoder on this machine, or else downloading it once."""

import json
import sys
from pathlib import Path

from safetensors import SafetensorError, safe_open

from spacy_rrg.errors import RRGError

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
# The encoders that we choose are pinned to the commits that were measured.
REVISIONS = {
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    XLM_ROBERTA: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}

# Seconds. Mirrors are set up with huge timeouts, and httpcore2 2.19 fails on one of over 24 days.
_LONGEST_WAIT = 24 * 3600

# Weights in safetensors alone: the other formats are pickles, which can run code.
_FILES = [
    "config.json",
    "model.safetensors",
    "model-*.safetensors",
    "model.safetensors.index.json",
    "tokenizer*.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    "sentencepiece.bpe.model",
    "spiece.model",
]
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")


class EncoderUnavailable(RRGError):
    """The encoder is not on this machine and could not be downloaded."""


def _lacking(folder: Path) -> str:
    """The first thing that an encoder needs and the folder lacks, or ""."""
    needs = {
        "config.json": ("config.json",),
        "weights in safetensors format": ("*.safetensors",),
        "tokenizer": _TOKENIZERS,
    }
    for what, patterns in needs.items():
        if not any(file.is_file() for pattern in patterns for file in folder.glob(pattern)):
            return what
    return ""


def _checked(folder: Path, name: str | Path) -> Path:
    if lacking := _lacking(folder):
        raise RRGError(f"{name}: this is not an encoder that we can load; it has no {lacking}")
    return folder


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent if isinstance(config, str) else None


def _is_whole(folder: Path) -> bool:
    """Whether a download got to its end. The files arrive one by one, in any order."""
    index = folder / "model.safetensors.index.json"
    weights = ["model.safetensors"]
    if index.is_file():
        weights = json.loads(index.read_bytes())["weight_map"].values()
    names = {"config.json", "tokenizer.json", "tokenizer_config.json", *weights}
    return all((folder / name).is_file() for name in names)


def _is_damaged(folder: Path) -> bool:
    """Whether a file is there, but cut short."""
    try:
        for file in filter(Path.is_file, folder.glob("*.safetensors")):
            safe_open(file, "numpy")
        for file in filter(Path.is_file, folder.glob("*.json")):
            json.loads(file.read_bytes())
    except SafetensorError, ValueError:
        return True
    return False


def encoder_folder(name: str | Path, offline_advice: str = "") -> Path:
    """The folder of an encoder, given as a folder or by its name on Hugging Face.

    The network is used only if the encoder is not whole in the cache. `offline_advice` is added
    to the error when it cannot be fetched, to say how the caller can do without.
    """
    if Path(name).expanduser().is_dir():
        return _checked(Path(name).expanduser(), name)
    from huggingface_hub import constants, snapshot_download
    from huggingface_hub.utils import HFValidationError, validate_repo_id

    try:
        validate_repo_id(str(name))
    except HFValidationError:
        raise RRGError(f"{name}: there is no such folder, nor is it a Hugging Face name") from None
    revision = REVISIONS.get(str(name))
    cached = _cached(str(name), revision)
    is_damaged = cached is not None and _is_damaged(cached)
    if cached and not is_damaged and _is_whole(cached):
        return cached
    print(
        f"Downloading the encoder {name} from Hugging Face. This happens once, and nothing of "
        "your corpus is sent.",
        file=sys.stderr,
    )
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    try:
        folder = snapshot_download(
            str(name), revision=revision, allow_patterns=_FILES, force_download=is_damaged
        )
        if revision and not _is_whole(Path(folder)):  # offline, the hub gives what it has
            raise OSError("an earlier download was cut short")
    except Exception as error:  # the hub's releases differ in their HTTP library and its errors
        if cached and not (revision or is_damaged or _lacking(cached)):
            return cached  # it may be all that this encoder has
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise EncoderUnavailable(
            f"the encoder {name} is not on this machine and could not be downloaded ({cause}). "
            "Check the name and run this once with an internet connection; or fetch it elsewhere "
            f"from https://huggingface.co/{name} and give the folder in place of the name. "
            f"{offline_advice}".strip()
        ) from None
    return _checked(Path(folder), name)
