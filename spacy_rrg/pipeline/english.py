"""English text to UD trees, by one of spaCy's English pipelines."""

import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
lazy import pooch

from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_folder
from spacy_rrg.projection.clearnlp import to_universal
from spacy_rrg.projection.sentence import parsed_sentence, with_tree
from spacy_rrg.record import Record

# The pipelines that are tried when none is named, the most accurate first.
PIPELINES = ("en_core_web_trf", "en_core_web_lg", "en_core_web_md", "en_core_web_sm")

# The one that drafts use, since their model learnt from its parses.
SMALL, RELEASE = "en_core_web_sm", "3.8.0"
ADDRESS = f"https://github.com/explosion/spacy-models/releases/download/{SMALL}-{RELEASE}/"
SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"


def load_english(name: str | None = None) -> Language:
    """The pipeline of this name or folder, or the best English one that is installed."""
    name = name or next(filter(spacy.util.is_package, PIPELINES), PIPELINES[-1])
    try:
        nlp = spacy.load(name, exclude=["ner"])
    except OSError:
        raise RRGError(
            f"English text needs a spaCy pipeline, and {name} is not installed. Run `python -m "
            f"spacy download {name if name in PIPELINES else PIPELINES[-1]}`, or give CoNLL-U."
        ) from None
    if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise RRGError(f"{name}: this pipeline has no dependency parser")
    return nlp


def parse_english(
    sentences: Sequence[str | Sequence[str]], nlp: Language | None = None, split: bool = False
) -> list[Record]:
    """A record with one UD tree for each sentence, which is a text or a list of tokens.

    With `split`, a text may have several sentences, and so its record several roots.
    """
    nlp = nlp or load_english()
    docs = []
    for sentence in sentences:
        if isinstance(sentence, str):
            doc = nlp.make_doc(" ".join(sentence.split()))
        else:
            doc = Doc(nlp.vocab, words=list(sentence))
        for token in () if split else doc:
            token.is_sent_start = token.i == 0
        docs.append(doc)
    is_clearnlp = any("pobj" in labels for labels in nlp.pipe_labels.values())
    records = []
    for doc in nlp.pipe(docs):
        record = Record(
            words=[token.text for token in doc],
            lemmas=[token.lemma_ for token in doc],
            pos=[token.pos_ for token in doc],
            feats=[str(token.morph) for token in doc],
            ud_heads=[0 if token.head == token else token.head.i + 1 for token in doc],
            deprels=[token.dep_ for token in doc],
        )
        words = parsed_sentence(record)
        records.append(with_tree(record, to_universal(words) if is_clearnlp else words))
    return records


def _fetched(download: bool) -> Path:
    """The pinned release in the user's cache folder."""
    name, folder = f"{SMALL}-{RELEASE}-py3-none-any.whl", pooch.os_cache("spacy-rrg")
    if not (folder / name).exists():
        if not download:
            raise FileNotFoundError(name)
        message = (
            f"Downloading {SMALL} {RELEASE} (13 MB) to {folder}, once, to read the translations."
        )
        print(f"{message} Nothing of your corpus is sent.", file=sys.stderr, flush=True)
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(timeout=10)
    wheel = pooch.retrieve(ADDRESS + name, SHA256, name, folder, downloader=downloader)
    unpacked = folder / f"{SMALL}-{RELEASE}"
    if not unpacked.exists():
        with atomic_folder(unpacked) as draft:
            shutil.unpack_archive(wheel, draft, "zip")
    return unpacked / SMALL / f"{SMALL}-{RELEASE}"


@cache
def _small_pipeline(download: bool) -> Language | None:
    try:
        return load_english(SMALL if spacy.util.is_package(SMALL) else str(_fetched(download)))
    except OSError, ValueError:  # no network, or a wrong checksum
        print(
            f"warning: the English parser {SMALL} is not installed and was not downloaded, so "
            "the drafts make little use of the translations, and find arguments and roles less "
            f"well. Install it with `python -m spacy download {SMALL}`.",
            file=sys.stderr,
        )
        return None


def parse_translations(texts: Sequence[str], download: bool = True) -> list[Record]:
    """Records with UD trees; none if the English parser is not to be had."""
    nlp = _small_pipeline(download)
    return parse_english(texts, nlp, split=True) if nlp else []
