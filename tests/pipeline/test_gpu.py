"""Models learn on a CUDA device, and parse there as they do on the CPU."""

import subprocess
import sys

import pytest
import torch
from projecting import tiny_encoder

import spacy_rrg
from spacy_rrg.formats import read_corpus
from spacy_rrg.models.ensemble import MembersShim, shim_of
from spacy_rrg.parsing import load_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no CUDA device")

OPTIONS = {
    "fast": "",
    "default": "--raw raw.jsonl --encoder encoder",
    "transformer": "--raw raw.jsonl --encoder bert",
    "paper-struct": "",
}


def trees(path):
    return [record.get("tree") for record in read_corpus(path)]


@pytest.mark.parametrize("config", OPTIONS)
def test_a_model_from_the_gpu_works_on_both_devices(
    files, run, german, tmp_path, monkeypatch, config
):
    monkeypatch.setattr(MembersShim, "preferred", None)
    (tmp_path / "bert").mkdir()
    tiny_encoder(tmp_path / "bert", [[w] for w in sorted({w for r in german for w in r["words"]})])
    run(f"train trees.jsonl --config {config} {OPTIONS[config]} --steps 300 --gpu-id 0 -o model")
    run("parse model raw.jsonl --gpu-id 0 -o gpu.jsonl")
    nlp = load_model("model")
    assert all(
        w.is_cuda for w in shim_of(nlp.get_pipe("rrg_supertagger").model).members.parameters()
    )
    MembersShim.preferred = None
    run("parse model raw.jsonl --workers 1 -o cpu.jsonl")
    same = [a == b for a, b in zip(trees("gpu.jsonl"), trees("cpu.jsonl"), strict=True)]
    assert sum(same) > 0.97 * len(same)  # the devices round differently
    assert spacy_rrg.evaluate("trees.jsonl", model="model", force=True)["f1"] > 85


def test_require_gpu_moves_a_loaded_model(model, nlp):
    pytest.importorskip("cupy")
    text = "Der Hund hat den Ball gefunden."
    script = f"""
import spacy, torch
spacy.require_gpu()
print(spacy.load({str(model)!r})({text!r})._.rrg_trees[0])
assert torch.cuda.max_memory_allocated()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == str(nlp(text)._.rrg_trees[0])
