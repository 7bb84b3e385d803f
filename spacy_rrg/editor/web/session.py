"""What a running editor has open, and the shape of the calls that its page can make."""

import gc
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ConfigDict, validate_call

from spacy_rrg.editor.logic.project import Project
from spacy_rrg.editor.logic.wording import for_the_page
from spacy_rrg.editor.web.uploads import Uploads
from spacy_rrg.errors import RRGError

Json = dict[str, Any]

# By name. Each takes the session and the values that the page sent, and gives JSON or a `Download`.
CALLS: dict[str, Callable[..., Any]] = {}

_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True, strict=True))


def call[Function: Callable[..., Any]](function: Function) -> Function:
    CALLS[function.__name__] = _checked(function)
    return function


class Download(NamedTuple):
    name: str
    content: bytes
    warnings: Sequence[str] = ()


class Session:
    """Corpora are opened from `folder` and imported into it; the page can write nowhere else.

    `options` are those of `Project`, and apply to the first corpus that is opened.
    """

    def __init__(self, folder: Path, **options: Any) -> None:
        self.folder = folder
        self.place = str(folder.resolve())
        self._options = options
        self._project: Project | None = None
        self.uploads = Uploads()
        self.sitting = secrets.token_hex(8)  # new whenever what the server remembers is lost

    @property
    def corpus(self) -> str | None:
        return self._project.store.path.name if self._project else None

    @property
    def project(self) -> Project:
        if self._project is None:
            raise RRGError("No corpus is open.")
        return self._project

    def worded(self, message: str) -> str:
        """A message of any part of the program, as the page should show it."""
        return for_the_page(self.uploads.without_folders(message))

    def refuse_while_busy(self) -> None:
        if self._project and self._project.is_busy:
            raise RRGError(f"The parser is at work on {self.corpus}. Wait for it, or stop it.")

    def open(self, path: Path) -> None:
        if path.name == self.corpus:
            return
        self.refuse_while_busy()
        # A corpus is millions of objects with no cycles. Searching them for garbage would double
        # the time to open it, and later hold up a save now and then.
        gc.disable()
        try:
            project = Project(path, **self._options)
            self.close_corpus()
            gc.freeze()
        finally:
            gc.enable()
        self._project, self._options = project, {}

    def close_corpus(self) -> None:
        if self._project:
            self._project.close()
            self._project, self.sitting = None, secrets.token_hex(8)

    def close(self) -> None:
        self.close_corpus()
        self.uploads.close()
