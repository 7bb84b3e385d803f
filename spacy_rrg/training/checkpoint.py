"""What lets a killed training go on from its last finished stage."""

import json
import shutil
from pathlib import Path
from typing import Any

from spacy_rrg.files import atomic_text, read_text
from spacy_rrg.pipeline.step import Step


class Checkpoint:
    """The folder `OUTPUT.unfinished`. It counts only for the same data and settings."""

    def __init__(self, output: Path, fingerprint: str, steps: list[Step]) -> None:
        self.folder = output.resolve().with_name(output.resolve().name + ".unfinished")
        self.fingerprint, self.steps = fingerprint, steps
        self._note = self.folder / "state.json"
        self._slot = 0

    def restore(self) -> dict[str, Any] | None:
        try:
            note = json.loads(read_text(self._note))
            if note["fingerprint"] != self.fingerprint:
                return None
            for step in self.steps:
                step.from_disk(self.folder / str(note["slot"]) / step.name)
        except OSError, ValueError, KeyError:
            return None
        self._slot = note["slot"]
        return note["state"]

    def save(self, state: dict[str, Any]) -> None:
        """Weights go to the slot that the note does not name, and then the note is replaced."""
        self._slot = 1 - self._slot
        for step in self.steps:
            step.to_disk(self.folder / str(self._slot) / step.name)
        with atomic_text(self._note) as file:
            json.dump({"fingerprint": self.fingerprint, "slot": self._slot, "state": state}, file)

    def remove(self) -> None:
        if self._note.exists():
            shutil.rmtree(self.folder)
