"""The encoder's download, and its vectors for glosses that training never saw."""

import json
import shutil

import huggingface_hub.constants
import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models

from spacy_rrg.gloss.encoder_vectors import EncoderVectors
from spacy_rrg.pipeline.encoder import Encoder
from spacy_rrg.pipeline.items import Item
from spacy_rrg.pretrained import MULTILINGUAL, REVISIONS, EncoderUnavailable, encoder_folder
from spacy_rrg.record import Record

LATE = ["madre", "mère", "мать"]
FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An encoder with a large vocabulary, which ends with the words of `LATE`."""
    path = tmp_path_factory.mktemp("encoder")
    words = ["[UNK]", *map(str, range(33_000)), *LATE]
    vocabulary = {word: number for number, word in enumerate(words)}
    Tokenizer(models.WordLevel(vocabulary, "[UNK]")).save(str(path / "tokenizer.json"))
    table = np.random.default_rng(0).normal(size=(len(words), 33)).astype(np.float32)
    save_file({"word_embeddings.weight": table}, path / "model.safetensors")
    for name in ("config.json", "tokenizer_config.json", "vocab.txt"):
        (path / name).write_text("{}", "utf-8")
    return path


@pytest.fixture
def snapshot(folder, tmp_path, monkeypatch):
    """The encoder in a cache of its own, and a hub that fills in what the cache lacks."""
    repository = tmp_path / f"models--{MULTILINGUAL.replace('/', '--')}"
    path = shutil.copytree(folder, repository / "snapshots" / REVISIONS[MULTILINGUAL])

    def download(name, revision, allow_patterns, force_download):
        assert (name, revision) == (MULTILINGUAL, path.name)
        for file in folder.iterdir():
            if force_download or not (path / file.name).exists():
                shutil.copy(file, path)
        return str(path)

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return path


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("is_cut", [False, True])
def test_an_interrupted_download_mends_itself(folder, snapshot, name, is_cut, capsys):
    whole = (folder / name).read_bytes()
    (snapshot / name).unlink()
    if is_cut:
        (snapshot / name).write_bytes(whole[:-1])
    assert (encoder_folder(MULTILINGUAL) / name).read_bytes() == whole
    assert encoder_folder(MULTILINGUAL) == snapshot
    assert capsys.readouterr().err.count("Downloading") == 1


@pytest.mark.parametrize("given, used", [(30, 30), (10**9, 86_400)])
def test_a_timeout_stays_within_what_the_system_can_wait(snapshot, monkeypatch, given, used):
    (snapshot / "tokenizer.json").unlink()
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_ETAG_TIMEOUT", given)
    assert encoder_folder(MULTILINGUAL) == snapshot
    assert used == huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT


def test_offline_half_an_encoder_is_refused(snapshot, monkeypatch):
    (snapshot / "tokenizer.json").unlink()
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: str(snapshot))
    with pytest.raises(EncoderUnavailable, match="cut short.*internet"):
        encoder_folder(MULTILINGUAL)


def test_a_saved_model_has_vectors_for_all_pieces_in_little_room(folder, tmp_path):
    EncoderVectors.from_encoder(folder, ["1"]).save(tmp_path)
    found = EncoderVectors.load(tmp_path).embed(LATE).astype(float)
    exact = EncoderVectors.from_encoder(folder, LATE).embed(LATE).astype(float)
    assert all(np.corrcoef(pair)[0, 1] > 0.99 for pair in zip(found, exact, strict=True))
    size = (tmp_path / "vectors.safetensors").stat().st_size
    assert size < (folder / "model.safetensors").stat().st_size / 5


@pytest.mark.parametrize("name", [MULTILINGUAL, "a-folder"])
def test_a_model_that_kept_only_some_pieces_gets_those_of_a_new_corpus(snapshot, tmp_path, name):
    full = EncoderVectors.from_encoder(snapshot, ["1"])
    EncoderVectors(full.tokenizer, full.pieces, full.table).save(tmp_path)
    (tmp_path / "component.json").write_text(json.dumps({"format": 1, "encoder": name}), "utf-8")
    encoder = Encoder("rrg_encoder").from_disk(tmp_path)
    assert not encoder.vectors.embed(LATE).any()
    items = [Item(["x"], {"english": ["madre"]}, {}, Record(words=["x"], gloss_lang="es"))]
    if name == MULTILINGUAL:
        encoder.fit(items)
        assert encoder.vectors.embed(LATE).any(1).all()
    else:
        with pytest.warns(UserWarning, match="a-folder.*--encoder"):
            encoder.fit(items)
