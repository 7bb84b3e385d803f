"""CoNLL-U, with glosses in MISC.

A dependency tree is kept as `ud_heads` (0 for the root, None for `_`) and `deprels`. Other columns
are `lemmas`, `pos`, `xpos`, `feats`, `deps` and `misc`, with "" for `_`; an empty one has no key.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

from spacy_rrg.errors import RRGError, place
from spacy_rrg.formats.ids import free_id
from spacy_rrg.formats.options import ReadOptions
from spacy_rrg.formats.treebank.extras import apply_extras, dump_extras, having
from spacy_rrg.inputs.limits import numbered_lines
from spacy_rrg.languages import language_code
from spacy_rrg.record import Record, is_punctuation
lazy from spacy_rrg.formats.treebank.conllu_writer import sentence_rows
lazy from spacy_rrg.gloss.metalanguage import UNKNOWN, metalanguage

COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,6})([-.])[0-9]{1,6}")
_OTHER_TRANSLATION = re.compile(r"text[_\[]([a-z]{2,3})\]?")
_NOT_IN_AN_ID = re.compile(r"[\s/\0]")
_TIMECODE = re.compile(r"sent_timecode *= *(\d{1,12}), *(\d{1,12})")
_SAMPLE = 200  # sentences that show the language of the translations
_COMMENT_KEYS = {
    **dict.fromkeys(("sent_id", "sent-id", "sentid"), "id"),
    **dict.fromkeys(("text_en", "text_eng", "text[en]", "text[eng]"), "translation"),
    **dict.fromkeys(("translation", "english", "english_text"), "translation"),
    **dict.fromkeys(("speaker", "speaker_id"), "speaker"),
    "text": "text",
    "rrg_tree": "tree",
    "rrg_extras": "_extras",
}


@dataclass
class _Sentence:
    place: str = ""
    comments: list[str] = field(default_factory=list)
    tokens: list[list[str]] = field(default_factory=list)
    # Multiword tokens and empty nodes, whole, in the order of the file.
    other_rows: list[list[str]] = field(default_factory=list)


def read(path: Path, options: ReadOptions) -> Iterator[Record]:
    for sentence in _sentences(path, options):
        record = _record(sentence, options)
        if "_extras" in record:
            apply_extras(record, record.pop("_extras"), options)
        if record.get("tree"):
            record.tree()
        yield record


def _language(records: list[Record]) -> str:
    """The language of the translations that state none. A few words are taken for English."""
    texts = [r.get("translation") or "" for r in records if not r.get("translation_lang")]
    words = [word for text in texts for word in re.findall(r"[^\W\d]+", text.lower())]
    found = metalanguage([], words) if words else UNKNOWN
    return "en" if found == UNKNOWN and len(words) < 10 and "".join(words).isascii() else found


def write(records: Iterable[Record], path: Path) -> None:
    silent = ReadOptions().quiet()
    rest = having("words", records, "CoNLL-U")
    first = list(islice(rest, _SAMPLE))
    language = _language(first)
    names: dict[str, int] = {}
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, record in enumerate(chain(first, rest), 1):
            name = _NOT_IN_AN_ID.sub("_", normalize("NFC", str(record.get("id") or number)))
            comments, rows = sentence_rows(record, free_id(name, names), language)
            sentence = _Sentence(record.place, comments)
            for row in rows:
                (sentence.tokens if row[0].isdigit() else sentence.other_rows).append(row)
            shown = _record(sentence, silent)
            if extras := dump_extras(record, shown):
                comments.append(f"rrg_extras = {extras}")
            lines = [f"# {comment}" for comment in comments] + ["\t".join(row) for row in rows]
            file.write("\n".join(lines) + "\n\n")


def _sentences(path: Path, options: ReadOptions) -> Iterator[_Sentence]:
    """A sentence starts where the ids start again, so empty lines need not be in order."""
    sentence, following = _Sentence(), _Sentence()
    columns = COLUMNS
    for number, line in numbered_lines(path, options.encoding):
        line = line.strip()
        if not line:
            continue
        if line[0] == "#":
            comment = line[1:].strip()
            if comment.startswith("global.columns"):
                columns = comment.partition("=")[2].upper().split()
                continue
            following.place = following.place or place(path, number)
            following.comments.append(comment)
            continue
        row = line.split("\t")
        if len(row) == 1 and not (line[0].isdigit() and len(line.split()) == len(columns)):
            if sentence.tokens and not following.comments and line[0].isdigit():
                raise RRGError(f"{place(path, number)}: the columns must be separated by tabs")
            _stray_line(line, following, place(path, number), options)
            continue
        if len(row) != 10 or columns is not COLUMNS or "" in row or " " in line:
            row = _standard_row(row, columns, place(path, number))
        if sentence.tokens and (row[0] == "1" or row[0].startswith(("1-", "0."))):
            yield sentence
            sentence = _Sentence()
        sentence.place = sentence.place or following.place or place(path, number)
        if following.comments:
            sentence.comments += following.comments
            following = _Sentence()
        if row[0] == str(len(sentence.tokens) + 1):
            sentence.tokens.append(row)
        elif _RANGE_OR_EMPTY_NODE.fullmatch(row[0]):
            sentence.other_rows.append(row)
        elif row[0].upper() != "ID":
            raise RRGError(
                f"{place(path, number)}: expected word {len(sentence.tokens) + 1} of the "
                f"sentence, but the line starts with {row[0][:40]!r}"
            )
    if sentence.tokens:
        yield sentence
    if any(comment.startswith(("sent_id", "text")) for comment in following.comments):
        options.report(f"{following.place}: the last sentence has no word lines, and is left out")


def _stray_line(line: str, sentence: _Sentence, where: str, options: ReadOptions) -> None:
    if sentence.comments and not line[0].isdigit():
        sentence.comments[-1] += " " + line
        options.report(f"{where}: this line has no #, and is read as part of the comment above")
    elif line[0].isdigit() and line.count("_") > 1:
        raise RRGError(f"{where}: the columns must be separated by tabs")
    else:
        options.report(f"{where}: this line is neither a comment nor a word, and is left out")


def _standard_row(row: list[str], columns: list[str], where: str) -> list[str]:
    row = [cell.strip() or "_" for cell in (row if len(row) > 1 else row[0].split())]
    if len(row) == 2 or len(row) == len(columns) - 1 and row[-1] == "_":  # the rest is empty
        row += ["_"] * (len(columns) - len(row))
    if len(row) != len(columns):
        raise RRGError(f"{where}: expected {len(columns)} columns, and found {len(row)}")
    if columns is COLUMNS:
        return row
    cells = dict(zip(columns, row, strict=True))
    return [cells.get(name, "_") for name in COLUMNS]


def _record(sentence: _Sentence, options: ReadOptions) -> Record:
    record = Record().at(sentence.place)
    _read_comments(sentence.comments, record, options)
    _, words, lemmas, upos, xpos, feats, heads, deprels, deps, misc = zip(
        *sentence.tokens, strict=True
    )
    record["words"] = list(words)
    if set(upos) == {"_"}:
        upos, xpos = xpos, upos
    columns = {"lemmas": lemmas, "pos": upos, "xpos": xpos, "feats": feats, "deps": deps}
    for key, cells in (columns | {"deprels": deprels}).items():
        _set_tier(record, key, ["" if cell == "_" else cell for cell in cells])
    if set(heads) != {"_"}:
        record["ud_heads"] = [_head(head, record) for head in heads]
    _read_misc(misc, record)
    if "glosses" not in record:
        _read_gloss_comment(record, options)
    if sentence.other_rows:
        record["conllu_rows"] = sentence.other_rows
    return record


def _set_tier(record: Record, key: str, cells: list[str]) -> None:
    if any(cells):
        record[key] = cells


def _head(cell: str, record: Record) -> int | None:
    if cell == "_":
        return None
    if not (cell.isdecimal() and len(cell) < 7 and int(cell) <= len(record["words"])):
        raise record.error(f"the head {cell[:40]!r} is not 0, _ or the number of one of its words")
    return int(cell)


def _read_comments(comments: list[str], record: Record, options: ReadOptions) -> None:
    others: list[str] = []
    for comment in comments:
        name, _, value = comment.partition("=")
        key = _COMMENT_KEYS.get(name.strip().lower())
        if key == "id" and key in record:
            options.report(f"{record.describe()}: it has no word lines, and is left out")
            record.clear()
            others.clear()
        if key and key not in record and value.strip():
            record[key] = value.strip()
        else:
            others.append(comment)
    for comment in others if "translation" not in record else ():
        name, _, value = comment.partition("=")
        if (named := _OTHER_TRANSLATION.fullmatch(name.strip())) and value.strip():
            record.update(
                translation=value.strip(), translation_lang=language_code(named[1]) or named[1]
            )
            others.remove(comment)
            break
    for comment in others:
        if comment.startswith("sound_url") and (url := comment.partition("=")[2].strip()):
            record["media"] = [url]
        elif times := _TIMECODE.fullmatch(comment):
            record.update(start=int(times[1]) / 1000, end=int(times[2]) / 1000)
    if others:
        record["comments"] = others


def _read_misc(cells: tuple[str, ...], record: Record) -> None:
    found = {name: [""] * len(cells) for name in ("gloss", "mgloss", "mseg", "supertag", "rrghead")}
    rest = [""] * len(cells)
    for i, cell in enumerate(cells):
        if cell == "_":
            continue
        kept = []
        has_morpheme_gloss = "mgloss=" in cell.lower()
        for item in cell.split("|"):
            name, _, value = item.partition("=")
            name = name.lower()
            if name in found and not (name == "gloss" and has_morpheme_gloss):
                found[name][i] = value
            else:
                kept.append(item)
        rest[i] = "|".join(kept)
    glosses = zip(found["mgloss"], found["gloss"], record["words"], strict=True)
    _set_tier(
        record,
        "glosses",
        [a or ("" if b == "_" or b == word and is_punctuation(b) else b) for a, b, word in glosses],
    )
    _set_tier(record, "morphs", found["mseg"])
    _set_tier(record, "misc", rest)
    if "tree" in record and all(found["supertag"]):
        record["supertags"] = found["supertag"]
        if all(found["rrghead"]):
            record["heads"] = [_head(head, record) for head in found["rrghead"]]
        elif set(record.get("deprels", ())) <= {"root", "dep"} and "ud_heads" in record:
            record["heads"] = record.pop("ud_heads")
            record.pop("deprels", None)


def _read_gloss_comment(record: Record, options: ReadOptions) -> None:
    """Take `# gloss = ...` where no word has a gloss of its own."""
    pairs = (comment.partition("=") for comment in record.get("comments", ()))
    glosses = next((v.split() for k, _, v in pairs if k.strip().lower() == "gloss"), None)
    if not glosses:
        return
    words = record["words"]
    if len(glosses) == len(words):
        record["glosses"] = ["" if is_punctuation(gloss) else gloss for gloss in glosses]
    elif len(glosses) == sum(not is_punctuation(word) for word in words):
        remaining = iter(glosses)
        record["glosses"] = ["" if is_punctuation(word) else next(remaining) for word in words]
    else:
        options.report(f"{record.describe()}: the gloss comment does not line up with the words")
