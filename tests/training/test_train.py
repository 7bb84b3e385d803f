import json
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_rrg import make_doc, read_corpus, write_corpus
from spacy_rrg.editor.logic.settings import GlossFile
from spacy_rrg.record import TIERS, Record
from spacy_rrg.resources import CONFIGS
from spacy_rrg.training import stages
from spacy_rrg.training.data import divide
from spacy_rrg.training.drafts import mend_transfer
from spacy_rrg.training.experiments.treebanks import without
from spacy_rrg.tree import Tree

pytestmark = pytest.mark.usefixtures("files")
QUICK = "--config fast --steps 5"


def stage_table(folder):
    return json.loads(Path(folder, "meta.json").read_text("utf-8"))["rrg"]["stages"]


def weights(folder):
    return [path.read_bytes() for path in sorted(Path(folder).rglob("*.safetensors"))]


def score(run, folder):
    return json.loads(run(f"evaluate dev.jsonl --model {folder} --json").out)["f1"]


def test_default_learns_and_needs_no_encoder_afterwards(run):
    printed = run(
        "train trees.jsonl --raw raw.jsonl --dev dev.jsonl -o m --encoder encoder --steps 120"
    )
    table = stage_table("m")
    assert [(row["stage"], row["automatic"]) for row in table] == [("trees", 0), ("round 1", 40)]
    assert f"{table[-1]['dev_f1']:.2f}" in printed.out
    shutil.rmtree("encoder")
    assert score(run, "m") == pytest.approx(table[-1]["dev_f1"]) and score(run, "m") > 75


def networks(folder):
    return [
        tagger.encoder.width // 2
        for tagger, _ in spacy.load(folder).get_pipe("rrg_supertagger").networks()
    ]


def test_the_ensemble_teaches_one_narrow_network_which_init_inherits_whole(run):
    options = "--encoder none --steps 4 --progress json"
    run(f"train trees.jsonl -o alone {options}")
    one_round = "--raw raw.jsonl --rounds 1 --set recipe.round_limit=3"
    printed = run(f"train trees.jsonl -o m {one_round} {options}")
    assert '{"stage": "learning round 1", "done": 1, "total": 3}' in printed.out
    run(f"train dev.jsonl --init m -o next {options}")
    assert [networks(name) for name in ("alone", "m", "next")] == [[128] * 3, [80], [80] * 3]


def test_a_glossed_corpus_with_no_trees_gives_a_model(run, german):
    write_corpus(without(german, ("pos", "tree")), "glossed.jsonl")
    run("train --raw glossed.jsonl --dev dev.jsonl -o m --config fast --steps 150")
    assert [row["stage"] for row in stage_table("m")] == ["drafts"] and score(run, "m") > 70


def test_a_model_adapts_to_a_corpus_with_no_trees(run):
    run("train trees.jsonl -o old --config fast --steps 150")  # it never sees the dev sentences
    run("train --init old --raw raw.jsonl --dev dev.jsonl -o m --steps 60")
    assert [row["automatic"] for row in stage_table("m")] == [120]
    assert score(run, "m") > max(75, score(run, "old") - 5)


def test_the_seed_decides_the_model_and_the_cores_do_not(run, monkeypatch):
    command = "train trees.jsonl --encoder encoder --steps 5"
    run(f"{command} -o a")
    run(f"{command} -o c --seed 1")
    monkeypatch.setattr("spacy_rrg.training.members.usable_cores", lambda: 1)
    run(f"{command} -o b")
    assert weights("a") == weights("b") != weights("c")


@pytest.mark.parametrize(
    "config",
    ["fast", "paper --set recipe.per_round=20 --set components.rrg_decoder.never_fail=true"],
)
def test_a_stopped_training_goes_on_to_the_same_model(run, monkeypatch, config):
    command = f"train trees.jsonl --raw raw.jsonl --rounds 2 --steps 2 --config {config}"
    run(f"{command} -o whole")
    real = stages.Stages._self_train

    def stopping(self, name, seed):
        if name == "round 2":
            raise KeyboardInterrupt
        return real(self, name, seed)

    with monkeypatch.context() as patch:
        patch.setattr(stages.Stages, "_self_train", stopping)
        run(f"{command} -o m", 130)
    assert not Path("m").exists()
    assert "Going on after the stage 'round 1'" in run(f"{command} -o m").out
    assert weights("m") == weights("whole") and not Path("m.unfinished").exists()
    if config != "fast":
        assert [row["automatic"] for row in stage_table("m")] == [0, 20, 40]


def test_dev_and_held_out_sentences_are_never_learnt_from():
    def record(name, text, **more):
        return Record(id=name, words=text.split(), **more)

    tree = "(S (N 0=a))"
    given = [
        record("1", "a", tree=tree),
        record("2", "b", tree=tree, held_out=True),
        record("3", "c", tree=tree, status="automatic"),
    ]
    raw = [record(str(i), text) for i, text in enumerate(["A", "b", "D !", "e", "e"], 4)]
    data = divide(given, raw, [record("9", "d", tree=tree)])
    assert [[r["id"] for r in part] for part in (data.trees, data.raw, data.others)] == [
        ["1"],
        ["7"],
        ["3"],
    ]
    assert not data.others[0].get("tree")
    assert [r["id"] for r in divide(given, raw, []).dev] == ["2"]


def test_drafts_replace_a_neighbours_parses_only_if_it_fails_and_has_their_labels():
    draft, wrong, foreign = (
        Tree.parse(f"(S ({x} (N 0=a)) (NP (N 1=b)))") for x in ("PP", "NP", "RP")
    )
    drafts = dict.fromkeys("abcd", draft)
    for parse, at_home, kept in (
        (wrong, 60, 4),
        (wrong, 79, 2),
        (wrong, 100, 0),
        (foreign, 100, 4),
    ):
        mended = mend_transfer([(item, parse) for item in drafts], drafts, at_home)
        assert [tree for _, tree in mended] == [parse] * kept + [draft] * (4 - kept)


def test_the_gloss_table_travels_with_the_model(run):
    Path("mine.tsv").write_text("gloss\tfeatures\nXYZ\tTense=Fut\n", "utf-8")
    run(f"train trees.jsonl -o m {QUICK} --glosses mine.tsv")
    Path("mine.tsv").unlink()
    nlp = spacy.load("m")
    assert str(nlp(make_doc(nlp, {"words": ["a"], "glosses": ["go-XYZ"]}))[0].morph) == "Tense=Fut"


@pytest.mark.parametrize(
    "changes, encoder",
    [
        ({}, "all-MiniLM"),
        ({"gloss_lang": "es"}, "multilingual"),
        ({"glosses": "comer"}, "multilingual"),
        ({"glosses": "kuulla"}, "multilingual"),
    ],
)
def test_the_encoder_suits_the_language_of_the_glosses(run, german, monkeypatch, changes, encoder):
    asked = []
    monkeypatch.setattr(
        "spacy_rrg.pipeline.encoder.encoder_folder",
        lambda name, _: asked.append(name) or Path("encoder"),
    )
    records = [record.updated(**changes) for record in german[:30]]
    for record in records if "glosses" in changes else ():
        record["glosses"] = [changes["glosses"]] * len(record["words"])
    write_corpus(records, "some.jsonl")
    run("train some.jsonl -o m --steps 1")
    assert len(asked) == 1 and encoder in asked[0]


def test_translations_are_aligned_where_there_are_no_glosses(run, german):
    write_corpus(without(german, TIERS), "bare.jsonl")
    run("train bare.jsonl -o m --steps 1 --encoder encoder")
    nlp = spacy.load("m")
    record = {"words": ["Der", "Hund", "ist", "hier"], "translation": "The dog is here"}
    assert nlp(make_doc(nlp, record))[2]._.aligned == "is"
    given = nlp(make_doc(nlp, {**record, "alignment": "3-0 0-1"}))
    assert [token._.aligned for token in given] == ["here", "The", "", ""]
    assert nlp("Der Hund")._.rrg_trees[0].words() == ["Der", "Hund"]


@pytest.mark.parametrize("early", ["true", "false"])
def test_the_papers_cross_lingual_model_keeps_its_source_and_vectors(run, early):
    run("train trees.jsonl -o en --config paper-source --vectors lemmas.vec --steps 1")
    reading = f"--set components.rrg_supertagger.model.join_early={early}"
    run(
        f"train trees.jsonl --dev dev.jsonl -o m --config paper-lemma --vectors lemmas.vec "
        f"--source en --steps 2 {reading}"
    )
    shutil.rmtree("en")
    Path("lemmas.vec").unlink()
    assert score(run, "m") == pytest.approx(stage_table("m")[0]["dev_f1"])
    shape = spacy.load("m").get_pipe("rrg_supertagger").shim.members.shape
    assert shape["vectors"] == {"lemmas": 8, "source_tags": 400, "source_arcs": 400}


def test_the_papers_decoder_gives_flat_trees_and_ours_does_not(run):
    run("train trees.jsonl -o m --config paper --steps 2")
    for never_fail in (False, True):
        nlp = spacy.load(
            "m",
            config={
                "components.rrg_decoder.never_fail": never_fail,
                "components.rrg_decoder.max_tags": 1,
            },
        )
        (tree,) = nlp("Der Hund hat den Ball gefunden")._.rrg_trees
        assert any(child.children for child in tree.children) == never_fail


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("raw.jsonl", "raw.jsonl: there are no trees"),
        ("bad.jsonl", "bad.jsonl, line 1"),
        ("--raw words.txt", "neither trees nor glosses"),
        ("trees.jsonl --dev raw.jsonl", "no trees to score"),
        ("trees.jsonl --config nothing", "there is no such file"),
        ("trees.jsonl --set recipe.stpes=1", "stpes"),
        ("trees.jsonl --config fast --set components.rrg_supertagger.model.dropout=1", "below 1"),
        (
            "trees.jsonl --config fast --set components.rrg_supertagger.schedule.batch_size=0",
            "small",
        ),
        ("trees.jsonl --dev trees.jsonl", "the text of a dev sentence"),
        ("trees.jsonl --init nothing", "no such model"),
        ("trees.jsonl --config fast --vectors lemmas.vec", "has no rrg_lemma_embedder"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(run, arguments, cause):
    Path("bad.jsonl").write_text('{"words": ["a"], "tree": "(S (N 0=b))"}\n', "utf-8")
    Path("words.txt").write_text("Der Hund bellt.\n", "utf-8")
    before = set(Path().iterdir())
    assert cause in run(f"train {arguments} --output m", 1).err
    assert set(Path().iterdir()) == before


def test_an_old_model_is_kept_and_other_folders_are_refused(run):
    run(f"train trees.jsonl -o m {QUICK}")
    first = weights("m")
    run(f"train trees.jsonl -o m {QUICK} --seed 1")
    assert weights("m.previous") == first != weights("m")
    Path("m.previous/notes.txt").touch()
    for output, cause in (
        ("m", "notes.txt"),
        ("encoder", "no part of a model"),
        ("trees.jsonl", "is a file"),
    ):
        assert cause in run(f"train trees.jsonl -o {output} {QUICK}", 1).err
    assert len(list(read_corpus("trees.jsonl"))) == 80


def test_spacy_train_reports_the_score_of_our_own_command(run):
    from spacy.cli.train import train

    overrides = {
        "paths.train": "trees.jsonl",
        "paths.dev": "dev.jsonl",
        "training.max_steps": 100,
        "training.eval_frequency": 100,
    }
    train(CONFIGS / "fast.cfg", "out", overrides=overrides)
    run("convert dev.jsonl copy.jsonl")  # takes spaCy's printing out of the way
    reported = spacy.load("out/model-best").meta["performance"]["rrg_f"]
    assert 100 * reported == pytest.approx(score(run, "out/model-best")) and reported > 0.75


def test_the_demo_shows_trees(run, monkeypatch):
    limit = {"components.rrg_supertagger.schedule.max_steps": 30}
    monkeypatch.setattr("spacy_rrg.cli.demo.step_limit", lambda steps: limit)
    printed = run("demo").out
    assert "CLAUSE" in printed and "F1 on the 20 new sentences" in printed


def test_a_step_limit_is_not_saved_and_vectors_are_inherited(run):
    run("train trees.jsonl -o old --config paper-lemma --vectors lemmas.vec --steps 1")
    assert spacy.load("old").get_pipe("rrg_supertagger").schedule.max_steps > 1
    run("train dev.jsonl --init old -o m --steps 1")
    assert spacy.load("m").get_pipe("rrg_lemma_embedder").vectors.width == 8


def test_the_editor_starts_from_the_models_gloss_table(run):
    Path("mine.tsv").write_text("gloss\tfeatures\nXYZ\tTense=Fut\n", "utf-8")
    run(f"train trees.jsonl -o m {QUICK} --glosses mine.tsv")
    file = GlossFile(Path("trees.jsonl"), None, Path("m"))
    assert file.table.analyse("XYZ").features == {"Tense": "Fut"}
    file.save([])
    assert file.table.overrides == []


def test_a_hint_that_names_no_role_is_refused(run):
    Path("mine.csv").write_text("gloss,hint\nof,preposition\n", "utf-8")
    error = run(f"train trees.jsonl -o m {QUICK} --glosses mine.csv", 1).err
    assert "mine.csv, line 2" in error and "OP-TNS" in error
