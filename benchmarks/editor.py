"""How long a person waits in the editor: python -m benchmarks.editor --data DATA [--model DIR].

A real server is driven by Chromium, which must be on PATH. These are waits, so they are wall time:
from the key to the frame that shows its result. The corpus is the Daakaka trees, repeated with one
word changed, as automatic trees.
"""

import argparse
import math
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from spacy_rrg.formats import read_corpus, write_corpus
from spacy_rrg.record import Record

QUERIES = ["CORE < (NUC . NP)", "CORE[discontinuous]", "CLAUSE << V[gloss=go]", "NP .. OP-TNS"]
REPEATS = 30
# Presses a key, and gives the milliseconds until the page is idle and drawn.
PRESS = """async (key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await (await import("/turns.js")).inTurn(() => {});
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return performance.now() - start;
}"""
ADVISE = """async () => {
  const [{ call }, { desk }] = await Promise.all([import("/server.js"), import("/sentence.js")]);
  const { id, version } = desk.view;
  const node = desk.view.nodes.findIndex(({ token }) => token === 0);
  const label = desk.view.nodes[node].label === "V" ? "N" : "V";
  await call("edit", { id, version, edit: { op: "relabel", nodes: [node], label } });
  const start = performance.now();
  await call("advice", { id });
  return performance.now() - start;
}"""


def corpus(data: Path, size: int) -> Iterator[Record]:
    rng = random.Random(0)
    records = list(read_corpus(data / "treebanks" / "daakaka" / "train.jsonl"))
    for number, record in enumerate(islice(cycle(records), size)):
        tree = record.tree()
        tree.preterminals()[0].word += str(number // len(records))
        changes = {"id": str(number), "words": tree.words(), "tree": str(tree)}
        yield record.updated(**changes, status="automatic", confidence=round(rng.random(), 3))


class Table:
    """Prints waits, and the mean CPU time that the server has used for them, where Linux tells."""

    def __init__(self, pid: int) -> None:
        self.stat, self.used = Path(f"/proc/{pid}/stat"), 0.0

    def lap(self) -> float:
        if not self.stat.exists():
            return math.nan
        ticks = self.stat.read_text("ascii").rpartition(")")[2].split()[11:13]
        before, self.used = self.used, 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        return self.used - before

    def show(self, name: str, waits: list[float]) -> None:
        cells = statistics.median(waits), max(waits), self.lap() / len(waits)
        print(f"| {name} |", *(f"{cell:.0f} |" for cell in cells))


def search(page: Page, query: str) -> float:
    page.fill("#search-query", query)
    start = time.perf_counter()
    page.press("#search-query", "Enter")
    page.wait_for_selector("#search-summary b")
    return 1000 * (time.perf_counter() - start)


def retrain(page: Page) -> float:
    page.click("text=Trees")
    page.evaluate(PRESS, "j")
    start = time.perf_counter()
    page.click("#retrain")
    page.wait_for_selector("#chips >> text=early parse")
    return 1000 * (time.perf_counter() - start)


def measure(page: Page, path: Path, model: Path | None) -> None:
    command = [sys.executable, "-m", "spacy_rrg", "annotate", str(path), "--port", "0"]
    command.append("--no-browser")
    if model:  # a copy, which the editor takes for its own
        shutil.copytree(model, path.with_suffix(".model"))
    start = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as server:
        table = Table(server.pid)
        show = table.show
        try:
            page.goto(server.stdout.readline().split()[-1])
            page.wait_for_selector("#canvas svg")
            show("From the command to the first tree", [1000 * (time.perf_counter() - start)])
            page.click("text=Search")
            show("A search at once, before the index is built", [search(page, QUERIES[0])])
            while page.evaluate("import('/server.js').then((s) => s.state.parser == 'loading')"):
                page.wait_for_timeout(200)
            table.lap()
            show("A search", [search(page, query) for query in QUERIES])
            page.click("text=Trees")
            page.evaluate(PRESS, "w")
            table.lap()
            show("Next sentence", [page.evaluate(PRESS, "j") for _ in range(REPEATS)])
            page.evaluate(PRESS, "ArrowDown")
            show("An edit, saved", [page.evaluate(PRESS, key) for key in "xu" * (REPEATS // 2)])
            show("Approve, save and next", [page.evaluate(PRESS, "Enter") for _ in range(REPEATS)])
            if model:
                waits = [(page.evaluate(PRESS, "j"), page.evaluate(ADVISE)) for _ in range(REPEATS)]
                show("The parser's offer and doubts", [wait for _, wait in waits])
            page.click("text=Search")
            page.wait_for_selector("#search-summary b")
            table.lap()
            show("A search after these edits", [search(page, QUERIES[0])])
            if model:
                show("From Retrain to the sentence's new tree", [retrain(page)])
            status = Path(f"/proc/{server.pid}/status")
            if status.exists():
                peak = int(status.read_text("ascii").split("VmHWM:")[1].split()[0])
                print(f"The server's peak memory: {peak // 1024} MB")
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path, help="a Daakaka model, to time the parser's offers")
    parser.add_argument("--sizes", type=int, nargs="+", default=[7000, 70000])
    args = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in args.sizes:
            path = Path(folder, f"{size}.jsonl")
            write_corpus(corpus(args.data, size), path)
            title = f"{size:,} sentences, {path.stat().st_size >> 20} MB"
            print(f"\n| {title} | Median, ms | Worst | Server CPU |")
            page = browser.new_page(bypass_csp=True)
            page.set_default_timeout(120_000)
            measure(page, path, args.model)
            page.close()


if __name__ == "__main__":
    main()
