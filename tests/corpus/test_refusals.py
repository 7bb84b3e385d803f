"""What once ended in a traceback is refused quickly, within a cap on memory and time."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_rrg.errors import RRGError
from spacy_rrg.formats import write_corpus
from spacy_rrg.training.output import claimed_output

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits and names")
NAME = os.fsdecode(b"caf\xe9")


def capped(*arguments, before="pass"):
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))\n"
        f"{before}\nfrom spacy_rrg.cli import main; sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, timeout=120
    )
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stderr.decode()


@pytest.mark.parametrize(
    "command", ["convert texts out.jsonl", f"convert texts/{NAME}.txt --add c.jsonl"]
)
def test_a_file_name_that_is_not_utf_8(run, german, command):
    write_corpus(german[:2], "c.jsonl")
    before = Path("c.jsonl").read_bytes()
    Path("texts").mkdir()
    Path(f"texts/{NAME}.txt").write_text("asu mwe vyan\n", "utf-8")
    status, message = capped(*command.split())
    assert status == 1 and "caf?" in message and "Rename" in message
    assert Path("c.jsonl").read_bytes() == before
    assert {path.name for path in Path().iterdir()} == {"c.jsonl", "texts"}


def test_a_killed_worker(run, model, german):
    write_corpus((record.without_analysis() for record in german), "c.jsonl")
    before = Path("c.jsonl").read_bytes()
    kill = (
        "import os, spacy_rrg.parsing; spacy_rrg.parsing._CHUNK = 20\n"
        "os.register_at_fork(after_in_child=lambda: os.kill(os.getpid(), 9))"
    )
    arguments = f"parse {model} c.jsonl -o c.jsonl --workers 2".split()
    status, message = capped(*arguments, before=kill)
    assert status == 1 and "was killed" in message
    assert Path("c.jsonl").read_bytes() == before


def test_what_a_file_manager_leaves_does_not_block_training(run, model):
    shutil.copytree(model, "model")
    for name in ("desktop.ini", "._config.cfg", "Thumbs.db"):
        Path("model", name).write_bytes(b"\0\5")
    with claimed_output(Path("model")):
        Path("model/thesis.tex").touch()
    with pytest.raises(RRGError, match="thesis.tex"), claimed_output(Path("model")):
        pass
