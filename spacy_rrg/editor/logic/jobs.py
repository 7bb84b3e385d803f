"""Long work in the background, with progress."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy_rrg.errors import RRGError, explain

COMMAND = [sys.executable, "-m", "spacy_rrg.editor.logic.worker"]
_SCRATCH = re.compile(re.escape(tempfile.gettempdir()) + r"[/\\]tmp\w{8}[/\\]")  # of our copies
_WARNING = re.compile(
    r"^(?:(?:.*W|w)arning: |(?=Downloading |The English parser ))(.*)", re.MULTILINE
)


class _Cancelled(Exception):
    pass


class Job:
    """Runs `work(job)` in a thread. What that returns is the message for the person.

    `steps` names what the work will pass to `progress` or `command`, in order.
    """

    def __init__(self, name: str, steps: Sequence[str], work: Callable[[Job], str]) -> None:
        self.name = name
        self.steps = steps
        self.state = "running"  # then done, failed or cancelled
        self.message = ""
        self.warnings: list[str] = []
        self.outcome = "Nothing was changed."  # what holds if the job ends here
        self._step = steps[0]
        self._progress = {"stage": "", "done": 0, "total": 0}
        self._cancelled = False
        self._process: subprocess.Popen[str] | None = None
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def describe(self) -> dict[str, Any]:
        number = f"Step {self.steps.index(self._step) + 1} of {len(self.steps)}: "
        title = number + self._step if len(self.steps) > 1 else self._step.capitalize()
        said = {"message": self.message, "warnings": self.warnings}
        return {"name": self.name, "state": self.state, "title": title, **said, **self._progress}

    def progress(self, step: str) -> None:
        if self._cancelled:
            raise _Cancelled
        self._step, self._progress = step, {"stage": "", "done": 0, "total": 0}

    def command(self, step: str, *arguments: str | Path, total: int = 0) -> None:
        """Run `spacy-rrg` in a process of its own, so that the editor stays quick."""
        self.progress(step)
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
            with subprocess.Popen(
                [*COMMAND, *arguments, "--progress", "json"],
                stdin=subprocess.PIPE,  # closes when the editor ends, however it ends
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
                errors="replace",
                env={**os.environ, "PYTHONUNBUFFERED": "1"},
            ) as process:
                self._process = process
                if self._cancelled:
                    process.terminate()
                for line in process.stdout or ():
                    with suppress(ValueError, KeyError, TypeError):
                        report = json.loads(line)
                        report["total"] = report["total"] or total
                        self._progress = {key: report[key] for key in self._progress}
                process.wait()
            errors.seek(0)
            output = _SCRATCH.sub("", errors.read()).strip()
            self.warnings += [w for w in _WARNING.findall(output) if w not in self.warnings]
            if process.returncode:
                self.progress(step)  # it may have been stopped
                if "error: " in output:
                    raise RRGError(output.rpartition("error: ")[2])
                print(output, file=sys.stderr)
                raise RRGError(
                    f"The {step} broke off with status {process.returncode}. The terminal says "
                    f"more. {''.join(output.splitlines()[-1:])}"
                )

    def cancel(self) -> None:
        self._cancelled = True
        if self._process:
            self._process.terminate()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _run(self, work: Callable[[Job], str]) -> None:
        try:
            self.message, self.state = work(self), "done"
        except _Cancelled:
            self.message, self.state = f"Stopped. {self.outcome}", "cancelled"
        except (RRGError, OSError) as error:
            self.message, self.state = f"{explain(error).rstrip('.')}. {self.outcome}", "failed"
        except Exception as error:  # a job must never seem to run for ever
            traceback.print_exc()
            self.message, self.state = f"An unexpected fault: {error!r}. {self.outcome}", "failed"
