"""The format of a file, by its extension or its content, and the corpus files of a folder."""

import os
import re
from pathlib import Path

from spacy_rrg.files import open_text
from spacy_rrg.formats.options import NotACorpus, ReadOptions
from spacy_rrg.formats.other_files import refuse_other_file
from spacy_rrg.formats.registry import BY_EXTENSION, FORMATS, Format
from spacy_rrg.inputs.encodings import text_encoding
lazy from spacy_rrg.formats.interlinear.table_header import is_table

_HEAD = 1 << 18
_XML_START = re.compile(
    r"\W{0,3}\s*<(\?xml|!--|!DOCTYPE|document|ANNOTATION_DOC|xigt-|corpus|TEXT[\s>]|basic-tr"
    r"|multicast|database)"
)
_XML_ROOTS = {
    "flex": r"<(document|interlinear-text)[\s>]",
    "elan": r"<ANNOTATION_DOCUMENT[\s>]",
    "xigt": r"<xigt-corpus[\s>]",
    "pangloss": r"<(\w+:)?(TEXT|WORDLIST|ARCHIVE)[\s>]",
    "exmaralda": r"<basic-transcription[\s>]",
    "multicast": r"<multicast[\s>]|<(corpus c|text t|file f)_name=",
    "toolboxxml": r"<(\w+:)?(database|shoebox|toolbox)[\s>]",
    "functions": r'<corpus id="functions"',
    "tiger": r"<(corpus(?! c_name)|subcorpus|graph)[\s>]",
}
# The first pattern that is found in the head of a file names its format.
_SIGNS = {
    "cldf": r'\A\s*\{(?=[\s\S]*"tables")[\s\S]*cldf\.clld\.org',
    "jsonl": r'\A\s*(\[\s*)?\{\s*"',
    "export": r"^#(BOS|FORMAT|BOT) ",
    "conllu": r"^1(\t[^\t\n]*){9}$",
    "supertags": r"^1\t[^\t\n]+\t[^\t\n]*\t\(",
    "discbracket": r"\A\s*+([^\t\n]*+\t)?\([^\n]*\([^\s()]+ \d+(=[^\s()]*)?\)",
    "bracket": r"\A\s*+([^\t\n]*+\t)?\([^\s()]*\s*(\([^\s()]+\s+)+[^\s()]+\)",
    "latex": r"\\(gll+|begingl|documentclass|digloss|trigloss|exg\.)(?![A-Za-z])",
    "toolbox": r"^[ \t]*\\(_sh|ref)\s",
    "sigmorphon": r"^\\t[ \t].*\n\\[mgpl]\b",
}
_MARKED_LINE = re.compile(r"^[ \t]*\\\w+[ \t]", re.MULTILINE)
_TEXT_EXTENSIONS = (".txt", ".text", ".db", ".xml", "")
_NOT_CORPORA = re.compile(r"(?i)(readme|licen[cs]e|copying|changelog|makefile|thumbs)\b")
_SKIPPED_FOLDERS = re.compile(r"\.|__|.*\.history$")


def _xml_format(path: Path, tags: str) -> Format:
    found = [(m.start(), name) for name, root in _XML_ROOTS.items() if (m := re.search(root, tags))]
    if not found:
        raise NotACorpus(
            f"{path}: this is not the XML of FLEx, ELAN, EXMARaLDA, Pangloss, Multi-CAST, Toolbox, "
            "Xigt or TIGER"
        )
    return FORMATS[min(found)[1]]


def recognise(path: Path, options: ReadOptions) -> Format:
    suffix = path.suffix.lower()
    known = BY_EXTENSION.get(suffix) if suffix not in (".xml", ".json", ".trees") else None
    if known and known.encoding == "binary":
        return known
    may_be_described = suffix in (".csv", ".tsv", ".zip") and any(path.parent.glob("*.json"))
    if may_be_described and FORMATS["cldf"].module.metadata_of(path):
        return FORMATS["cldf"]
    with path.open("rb") as file:
        start = file.read(_HEAD)
    if start.startswith(b"PK\3\4") and b"xl/" in start and suffix != ".zip":
        return FORMATS["xlsx"]
    refuse_other_file(path, start)
    if known:
        return known
    # The names of tags are ASCII, so they show whatever the encoding is.
    tags = start.replace(b"\0", b"").decode("ascii", "replace")
    if suffix == ".xml" or _XML_START.match(tags):
        return _xml_format(path, tags)
    with (
        text_encoding(path, options.encoding, suffix == ".json") as encoding,
        open_text(path, encoding) as text,
    ):
        return FORMATS[_by_content(text.read(_HEAD), suffix)]


def _by_content(head: str, suffix: str) -> str:
    for name, sign in _SIGNS.items():
        if re.search(sign, head, re.MULTILINE):
            return name
    if suffix in BY_EXTENSION:
        return BY_EXTENSION[suffix].name
    if 3 * len(_MARKED_LINE.findall(head)) > len(list(filter(str.strip, head.splitlines()))):
        return "toolbox"
    return "csv" if is_table(head) else "text"


def _in_natural_order(path: Path) -> list[str]:
    return [re.sub(r"\d+", lambda m: m[0].zfill(12), part.casefold()) for part in path.parts]


def corpus_files(folder: Path, options: ReadOptions) -> list[Path]:
    """The files below a folder that may be corpora. Of a CLDF dataset, that is its examples."""
    files: list[Path] = []
    others: list[Path] = []
    for root, folders, names in os.walk(folder, onerror=lambda error: options.report(str(error))):
        folders[:] = [name for name in folders if not _SKIPPED_FOLDERS.match(name)]
        if dataset := FORMATS["cldf"].module.entry_point(Path(root), names):
            files.append(dataset)
            folders.clear()  # they hold its recordings, and its texts again in other formats
            continue
        for path in (Path(root, name) for name in names if not name.startswith((".", "~$"))):
            known = path.suffix.lower() in (*BY_EXTENSION, *_TEXT_EXTENSIONS)
            wanted = known and path.is_file() and not _NOT_CORPORA.match(path.name)
            (files if wanted else others).append(path)
    if others:
        listed = ", ".join(sorted(path.name for path in others)[:5]) + ", ..." * (len(others) > 5)
        options.report(f"{folder}: skipped {len(others)} files that are not corpora: {listed}")
    return sorted(files, key=lambda path: (_in_natural_order(path), path))
