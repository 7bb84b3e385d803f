"""Finding the recording of a sentence on this machine. Nothing is ever fetched."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import unquote

from spacy_rrg.record import Record, normalise

# A corpus may come from somebody else, so it can name no file but a recording.
MEDIA_TYPES = {
    **{".wav": "audio/wav", ".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".flac": "audio/flac"},
    **{".ogg": "audio/ogg", ".opus": "audio/ogg", ".aac": "audio/aac"},
    **{".mp4": "video/mp4", ".m4v": "video/mp4", ".mov": "video/quicktime", ".webm": "video/webm"},
}
_SUBFOLDERS = ("media", "audio", "sound", "recordings", "wav", "video")


class Clip(NamedTuple):
    path: Path
    media_type: str
    start: float  # seconds
    end: float | None  # None for the end of the file


def recording_names(record: Record) -> list[str]:
    """The paths or addresses under which the source file names the recording."""
    media = record.get("media")
    return [n for n in (media if isinstance(media, list) else [media]) if n and isinstance(n, str)]


def find_recording(record: Record, corpus: Path, places: Sequence[Path] = ()) -> Clip | None:
    """Where the source file says or, by its name, beside that file, beside the corpus or in one of
    the `places`. Sound first."""
    source = Path(str(record.get("source") or corpus))
    inner = (each for place in (corpus.parent, *places) for each in (place / source.parent, place))
    folders = [*dict.fromkeys([source.parent, *inner])]
    found = [
        path
        for name in recording_names(record)
        if (path := next(filter(_is_recording, _candidates(name, folders)), None))
    ]
    if not found:
        return None
    path = min(found, key=lambda path: MEDIA_TYPES[path.suffix.lower()].startswith("video"))
    start, end = (
        t if isinstance(t, int | float) else None for t in map(record.get, ("start", "end"))
    )
    return Clip(path.absolute(), MEDIA_TYPES[path.suffix.lower()], start or 0.0, end)


def _candidates(name: str, folders: list[Path]) -> Iterator[Path]:
    names = [
        re.sub(r"(?i)^file:(//(localhost)?(?=/))?(/(?=[a-z]:))?", "", n)
        for n in (name, unquote(name))
    ]
    for local in dict.fromkeys(each.replace("\\", "/") for each in names):
        if "://" not in local and not local.startswith("//"):  # another machine's is not opened
            yield from (folder / local for folder in folders)
    wanted = {normalise(PureWindowsPath(each).name) for each in names}
    for folder in folders:
        inner = [path for path in _listed(folder) if path.name.lower() in _SUBFOLDERS]
        for place in (folder, *inner):
            yield from (path for path in _listed(place) if normalise(path.name) in wanted)


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError, ValueError:
        return []


def _is_recording(path: Path) -> bool:
    try:
        return path.suffix.lower() in MEDIA_TYPES and path.is_file()
    except OSError, ValueError:
        return False
