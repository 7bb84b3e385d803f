"""Files that are no corpus, known for what they are."""

import codecs
import re
from pathlib import Path

lazy import filetype

from spacy_rrg.formats.options import NotACorpus

_TRANSCRIPT = "Name the file of its transcription."
_SAVE = "Save it as .xlsx, .csv or text."
_FROM_FLEX = "Export the texts from FLEx as FLExText, and name that file."
_BY_ELAN = "Import it into ELAN, and name the .eaf file."
_TEXTS = "Name the file of the texts."
_COPY = "Copy its sentences into a text file or a spreadsheet."

Kind = tuple[str, str]  # what a file is, and what to do

_RECORDING = "a recording", _TRANSCRIPT
_PICTURE = "a picture", ""
_ARCHIVE = "an archive", "Unpack it, and name the folder."
_WEB_PAGE = "a web page", f"If it only shows a corpus, download the file itself. {_COPY}"
_SUBTITLES = "a file of subtitles", _BY_ELAN
_BY_EXTENSIONS: dict[str, Kind] = {
    ".wav .mp3 .mp4 .m4a .flac .ogg .wma .aif .aiff .mov .avi .mpg .mpeg .mts .mkv": _RECORDING,
    ".jpg .jpeg .png .gif .tif .tiff .bmp .svg .heic": _PICTURE,
    ".zip .gz .tgz .tar .7z .rar .bz2 .xz": _ARCHIVE,
    ".xls .ods .numbers": ("a spreadsheet in a format that is not read", _SAVE),
    ".doc .docx .odt .rtf .pages": ("a word processor's document", _SAVE),
    ".pdf": ("a PDF document", _COPY),
    ".fwdata .fwbackup": ("a FLEx project", _FROM_FLEX),
    ".lift .lift-ranges": ("a LIFT lexicon", _FROM_FLEX),
    ".pfsx .etf .ecv": ("a file of ELAN's settings", "Name the .eaf file."),
    ".html .htm .xhtml": _WEB_PAGE,
    ".srt .vtt": _SUBTITLES,
    ".bib": ("a bibliography", ""),
    ".py .r .js .css .sh .sty .cls": ("a program's source", ""),
    ".toml .ini .cfg .yml .yaml": ("a file of settings", ""),
}
_BY_EXTENSION = {ext: kind for names, kind in _BY_EXTENSIONS.items() for ext in names.split()}
_XML = r"(<\?[^>]*>\s*|<!--[^>]*>\s*|<!DOCTYPE[^>]*>\s*)*+"
_BY_START: dict[str, Kind] = {
    rf"(?i:(<\?xml[^>]*>\s*)?<!DOCTYPE html|{_XML}<(html|head|body)[\s>])": _WEB_PAGE,
    r'File type = "ooTextFile': ("a Praat TextGrid or another file of Praat's", _BY_ELAN),
    r"\\\+(DatabaseType|LanguageEncoding|ShProjectSettings)": (
        "a file of Toolbox's settings",
        _TEXTS,
    ),
    r"file:/.*\.eaf\s": ("ELAN's export for printing", "Name the .eaf file."),
    r"@(UTF8|Begin)\s": ("a CHAT transcript", _BY_ELAN),
    rf"{_XML}<Trans[\s>]": ("a Transcriber file", _BY_ELAN),
    rf"{_XML}<lift[\s>]": _BY_EXTENSION[".lift"],
    rf"{_XML}<svg[\s>]": _PICTURE,
    r"WEBVTT|\d+\s+\d\d:\d\d:\d\d,\d+ -->": _SUBTITLES,
    r"\{\\rtf": _BY_EXTENSION[".rtf"],
    r"%PDF-": _BY_EXTENSION[".pdf"],
    r"version https://git-lfs": ("a pointer of Git LFS", "Download the file that it stands for."),
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]|\0\0\0\0")
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def _binary_kind(start: bytes) -> Kind | None:
    """Text has no control characters, but for the halves of UTF-16's letters."""
    controls = len(_CONTROL.findall(start[:4096]))
    if start.startswith(_WIDE) or not controls:
        return None
    if not (found := filetype.guess(start)):
        is_wide = 5 * start[:4096].count(b" \0") + 5 * start[:4096].count(b"\0 ") > controls
        is_binary = 20 * controls > len(start[:4096]) and not is_wide
        return ("a binary file", "") if is_binary else None
    family = {"audio": _RECORDING, "video": _RECORDING, "image": _PICTURE}
    other = f"a binary file ({found.mime})", ""
    return family.get(found.mime.split("/")[0]) or _BY_EXTENSION.get(f".{found.extension}", other)


def refuse_other_file(path: Path, start: bytes) -> None:
    """Raise an error if the name of a file, or the bytes at its start, show it to be no corpus."""
    text = start[:2000].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    by_start = (kind for sign, kind in _BY_START.items() if re.match(sign, text))
    if kind := (
        _BY_EXTENSION.get(path.suffix.lower()) or next(by_start, None) or _binary_kind(start)
    ):
        raise NotACorpus(f"{path}: this is {kind[0]}, not a corpus", kind[1])
