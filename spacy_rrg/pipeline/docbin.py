"""spaCy's `DocBin`, with a Doc for each record and its keys in the extensions."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_rrg.errors import RRGError
from spacy_rrg.formats.options import ReadOptions
from spacy_rrg.pipeline.docs import doc_records, record_doc
from spacy_rrg.record import Record


def read(path: Path, options: ReadOptions) -> Iterator[Record]:
    try:
        docs = DocBin(store_user_data=True).from_disk(path).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            for record in doc_records(doc):
                yield record.at(f"{path}, document {number}")
    except ValueError, KeyError, TypeError, IndexError, zlib.error:
        raise RRGError(f"{path}: this is not a DocBin file, or it is damaged") from None


def write(records: Iterable[Record], path: Path) -> None:
    vocab = Vocab()
    docs = (record_doc(vocab, _with_words(record)) for record in records)
    DocBin(["SENT_START"], store_user_data=True, docs=docs).to_disk(path)


def _with_words(record: Record) -> Record:
    if not record["words"]:
        raise record.error("it has no words, and a DocBin cannot hold such a sentence")
    return record
