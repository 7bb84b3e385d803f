"""Which torch the Makefile asks for. Python and pip are stand-ins that install nothing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    os.name != "posix" or not shutil.which("make"), reason="it needs make and a POSIX shell"
)


@pytest.mark.parametrize(
    "machine, pip_succeeds_with, installs",
    [
        ("Linux x86_64", "*show*", [".[figures]"]),
        ("Linux aarch64", "*/whl/cpu*", ["torch", ".[figures]"]),
        ("Linux x86_64", "nothing", [".[figures]"]),
        ("Darwin arm64", "nothing", [".[figures]"]),
        ("Darwin x86_64", "*", []),
    ],
)
def test_linux_gets_a_cpu_build_if_it_can(tmp_path, machine, pip_succeeds_with, installs):
    scripts = {
        "python3": f"echo {machine}",
        "uname": f"echo {machine.split()[0]}",
        "pip": f'case "$*" in *editable*|{pip_succeeds_with}) echo "$*" >> log;; *) exit 1;; esac',
    }
    folder = tmp_path / ".venv" / "bin"
    folder.mkdir(parents=True)
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n", "utf-8")
        (folder / name).chmod(0o755)
    for name in ("pyproject.toml", "log"):
        (tmp_path / name).touch()
    command = ["make", "-f", Path(__file__).parents[1] / "Makefile", ".venv/product"]
    env = {"PATH": f"{folder}:{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
    calls = [line.split() for line in (tmp_path / "log").read_text("utf-8").splitlines()]
    assert [call[-1] for call in calls if call[0] == "install"] == installs
    assert (done.returncode == 0) == bool(installs)
    falls_back = machine.startswith("Linux") and pip_succeeds_with == "nothing"
    assert ("several GB" in done.stderr) == falls_back
    assert ("Intel Macs" in done.stderr) == (machine == "Darwin x86_64")
