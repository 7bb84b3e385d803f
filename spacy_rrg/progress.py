"""Telling a person, or another program, how far long work has come."""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

_JSON_INTERVAL = 0.25


class Progress:
    """The style is `bar`, `json` (lines on standard output) or `none`."""

    def __init__(self, style: str = "none") -> None:
        self.style = style

    def say(self, message: str) -> None:
        if self.style != "none":
            print(message, file=sys.stdout if self.style == "bar" else sys.stderr, flush=True)

    @contextmanager
    def stage(
        self, name: str, total: int = 0, unit: str = " steps"
    ) -> Iterator[Callable[[], None]]:
        """Gives a function to call, from any thread, after each unit of work."""
        lock, done, shown = threading.Lock(), 0, 0.0
        # In a log file, a bar is redrawn seldom.
        interval = 0.1 if sys.stderr.isatty() else 15.0
        bar = tqdm(
            desc=name,
            total=total or None,
            unit=unit,
            leave=False,
            disable=self.style != "bar",
            mininterval=interval,
            maxinterval=2 * interval,
            delay=0 if sys.stderr.isatty() else interval,
        )

        def advance() -> None:
            nonlocal done, shown
            with lock:
                done += 1
                bar.update()
                if self.style == "json" and time.monotonic() - shown > _JSON_INTERVAL:
                    shown = time.monotonic()
                    print(json.dumps({"stage": name, "done": done, "total": total}), flush=True)

        with bar:
            yield advance
