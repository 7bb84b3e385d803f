"""Helpers for work on several cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from spacy_rrg.errors import RRGError


def usable_cores() -> int:
    return os.process_cpu_count() or 1


def exit_with_parent() -> None:
    """Call this in a worker, so that it outlives no killed command and leaves Ctrl-C to it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def worker_pool(workers: int, fork: bool = False) -> Iterator[ProcessPoolExecutor]:
    """Workers that end with the command. If one is killed, the block fails with a message.

    With `fork`, on Linux, they start with what is loaded. Torch must have used one thread so far.
    """
    context = multiprocessing.get_context("fork" if fork and sys.platform == "linux" else None)
    try:
        with ProcessPoolExecutor(workers, context, exit_with_parent) as pool:
            yield pool
    except BrokenExecutor:
        raise RRGError(
            "a worker process was killed, probably for lack of memory. Run the command "
            "again with fewer --workers."
        ) from None
