import time
from contextlib import closing

import pytest
from editing import CROSSING, FLAT, RAISE_OPERATOR, on_disk, sentence, use_fake_parser, written

from spacy_rrg.corpus.scheme_text import text_of
from spacy_rrg.corpus.update import plan_removal
from spacy_rrg.editor.logic.importing import editable_copy
from spacy_rrg.editor.logic.project import Project
from spacy_rrg.editor.logic.store import StaleError
from spacy_rrg.errors import RRGError
from spacy_rrg.formats import ReadOptions
from spacy_rrg.gloss.entries import read_rows

HELD = [sentence(f"h{i}", FLAT if i else CROSSING, "approved", held_out=True) for i in range(5)]
OWN = [sentence("own", FLAT, "corrected"), sentence("given", FLAT, None)]


@pytest.fixture
def project(tmp_path, monkeypatch):
    use_fake_parser(tmp_path, monkeypatch)
    path = written(tmp_path, [sentence("a"), sentence("b"), sentence("c", None), *OWN, *HELD])
    with closing(Project(path)) as project:
        yield project


def wait_for_stage(project, stage):
    for _ in range(2000):
        if project.job.describe()["stage"] == stage:
            return
        time.sleep(0.01)
    pytest.fail(f"the job never came to {stage}: {project.job.describe()}")


def test_retraining_spares_a_persons_trees_even_those_made_meanwhile(project, tmp_path):
    (tmp_path / "hold-parse").touch()
    project.glosses.save([{"gloss": "REAL", "hint": "OP-TNS"}])
    project.train("default")
    wait_for_stage(project, "fake parse")
    project.desk.approve("b", project.store.version(1))
    project.desk.note("a", project.store.version(0), "mine")
    with pytest.raises(RRGError, match="at work"):
        project.train("fast")
    (tmp_path / "hold-parse").unlink()
    project.job.wait()

    saved = on_disk(project.store.path)
    assert saved["a"] == sentence("a", CROSSING, confidence=0.9, notes="mine")
    assert saved["c"] == sentence("c", CROSSING, confidence=0.9)
    assert (saved["b"]["tree"], saved["b"]["status"]) == (FLAT.format("b"), "approved")
    held = [record.updated(parser_tree=CROSSING.format(record["id"])) for record in HELD]
    assert list(saved.values())[3:] == OWN + held
    assert list(on_disk(project.model / "trees.jsonl")) == ["own", "given"]
    assert list(on_disk(project.model / "raw.jsonl")) == ["a", "b", "c"]
    assert read_rows(project.model / "glosses.tsv") == [{"gloss": "REAL", "hint": "OP-TNS"}]
    # Four of the five trees differ from the parser's in one of five brackets.
    assert "On 5 held-out sentences, F1 is 84.0" in project.job.message
    assert "Of 2 sentences parsed, 2 got a new tree" in project.job.message
    assert "which learnt 2 trees" in project.job.message


EARLY = "(SENTENCE (PP (V 0={}) (V 1=mwe) (V 2=vyan)))"


def retrain_until_early(project, folder):
    project.train("fast")
    project.job.wait()
    seen_before, revision = project.desk.show("a")[1], project.store.revision
    (folder / "hold-train").touch()
    project.train("fast")
    deadline = time.monotonic() + 20
    while project.store.revision == revision and time.monotonic() < deadline:
        time.sleep(0.01)
    return seen_before


def test_early_parses_are_shown_during_training_and_saved_only_by_a_person(project, tmp_path):
    seen_before = retrain_until_early(project, tmp_path)
    assert project.desk.show("own")[0]["tree"] == FLAT.format("own")
    assert project.desk.show("a")[0]["tree"] == EARLY.format("a")
    shown, version = project.desk.show("b")
    assert shown["tree"] == EARLY.format("b") != on_disk(project.store.path)["b"]["tree"]
    project.desk.approve("a", seen_before)
    project.desk.approve("b", version, held_out=True)
    saved = on_disk(project.store.path)
    assert saved["a"]["tree"] == CROSSING.format("a")
    # The sample must be compared with the model that parsed the other sentences.
    assert (saved["b"]["tree"], saved["b"]["parser_tree"]) == (shown["tree"], CROSSING.format("b"))
    (tmp_path / "hold-train").unlink()
    project.job.wait()
    assert project.desk.show("c")[0]["tree"] == CROSSING.format("c")


def test_early_parses_end_with_a_stopped_training(project, tmp_path):
    retrain_until_early(project, tmp_path)
    shown, version = project.desk.show("a")
    revision = project.store.revision
    project.job.cancel()
    project.job.wait()
    assert project.store.revision > revision
    assert project.desk.show("a")[0]["tree"] == CROSSING.format("a")
    project.desk.approve("a", version)
    assert on_disk(project.store.path)["a"]["tree"] == shown["tree"] == EARLY.format("a")


def test_a_second_training_counts_what_changed_and_compares_the_models(project):
    project.train("fast")
    project.job.wait()
    project.store.save({0: sentence("a"), 5: HELD[0].updated(parser_tree=FLAT.format("h0"))})
    project.train("fast")
    project.job.wait()
    assert "Of 3 sentences parsed, 1 got a new tree" in project.job.message
    assert "The trees before had 80.0 on the same sentences" in project.job.message
    assert [state.action for state in project.changes.history.states()] == ["parsing"] * 2


def test_sentences_that_an_update_brings_during_parsing_get_trees(project, tmp_path):
    (tmp_path / "hold-parse").touch()
    project.train("fast")
    wait_for_stage(project, "fake parse")
    assert project.job.describe()["title"] == "Step 3 of 3: parsing"
    renumbered = [record.updated(id=f"{record['id']}.1") for record in project.store.records]
    project.store.save_all([*renumbered, sentence("new", None)])
    (tmp_path / "hold-parse").unlink()
    project.job.wait()
    saved = on_disk(project.store.path)
    assert [saved[key]["confidence"] for key in ("a.1", "c.1", "new")] == [0.9] * 3


def test_a_corpus_with_no_trees_gets_some_before_training_ends(tmp_path, monkeypatch):
    use_fake_parser(tmp_path, monkeypatch)
    (tmp_path / "hold-train").touch()
    with closing(Project(written(tmp_path, [sentence("a", None), *OWN]))) as project:
        project.train("fast")
        wait_for_stage(project, "fake train")
        assert project.job.describe()["title"] == "Step 2 of 3: training"
        saved = on_disk(project.store.path)
        assert "(V 2=vyan)" in saved["a"]["tree"] and list(saved.values())[1:] == OWN


def test_topics_that_were_counted_ahead_follow_an_edit(project):
    finder = project.finder
    finder.prepare_topics()
    finder._counter.join()
    with finder.index() as index:
        (row,) = (f"crossing: {name}" for name in index.blocks()[0][1].results["crossing"])
    assert finder.search(row).positions == [5]
    project.desk.edit("a", project.store.version(0), RAISE_OPERATOR)
    assert finder.search(row).positions == [0, 5]


def test_the_previous_model_can_be_taken_back(project):
    for name in ("first", "second"):
        project.train("fast")
        project.job.wait()
        (project.model / name).touch()
    project.restore_model()
    project.job.wait()
    assert (project.model / "first").exists()
    assert project.model.with_name("corpus.model.previous").joinpath("second").exists()


def test_a_failed_or_stopped_training_changes_nothing(project, tmp_path):
    project.store.save({2: sentence("c")})
    before = project.store.path.read_bytes()
    (tmp_path / "fail").touch()
    project.train("fast")
    project.job.wait()
    assert (project.job.state, project.job.message) == (
        "failed",
        "the glosses are odd. Nothing was changed.",
    )
    (tmp_path / "hold-train").touch()
    project.train("fast")
    wait_for_stage(project, "fake train")
    project.job.cancel()
    project.job.wait()
    assert project.job.state == "cancelled"
    assert project.store.path.read_bytes() == before and project.model is None


def test_relabelling_is_undone_after_a_restart_also_in_trees_edited_since(project):
    path, before = project.store.path, on_disk(project.store.path)
    assert project.changes.switch_scheme(text_of("vanvalin")).changed == 9
    assert "(NP" not in path.read_text("utf-8") and "RP" in project.schemes.scheme.phrases
    project.desk.edit("own", project.store.version(3), RAISE_OPERATOR)
    project.close()
    with closing(Project(path)) as again:
        again.changes.undo_relabelling()
        assert "RP" not in again.schemes.scheme.phrases
    assert on_disk(path) == before | {"own": sentence("own", CROSSING, "corrected")}


def test_a_page_cannot_bring_old_labels_back(project):
    _, seen = project.desk.show("a")
    project.changes.relabel({"NP": "RP"})
    with pytest.raises(StaleError):
        project.desk.approve("a", seen)


def test_a_change_is_made_only_as_it_was_previewed(project):
    def plan(records):
        return plan_removal(records, [r["id"] for r in records if r.standing == "automatic"])

    token, _ = project.changes.preview(plan)
    project.desk.approve("b", project.store.version(1))
    with pytest.raises(StaleError, match="since the preview"):
        project.changes.make(token)
    token, _ = project.changes.preview(plan)
    project.desk.note("b", project.store.version(1), "after the preview")
    project.changes.make(token)
    saved = on_disk(project.store.path)
    assert "a" not in saved and saved["b"]["notes"] == "after the preview"
    with pytest.raises(StaleError, match="out of date"):
        project.changes.make(token)


def test_an_older_model_is_made_to_speak_in_the_new_labels(project):
    project.train("fast")
    project.job.wait()
    project.changes.relabel({"NP": "RP"})
    project.reparse()
    project.job.wait()
    assert on_disk(project.store.path)["a"]["tree"] == CROSSING.format("a").replace("NP", "RP")


def test_bad_settings_are_not_saved(project):
    with pytest.raises(RRGError, match="not saved.*TOML"):
        project.schemes.save("phrases = [")
    with pytest.raises(RRGError, match="not saved. REAL: 'real' is not a feature"):
        project.glosses.save([{"gloss": "REAL", "features": "real"}])
    assert not project.schemes.path.exists() and not project.glosses.path.exists()


def test_the_gloss_table_keeps_formulas_text_and_refuses_an_old_version(project):
    rows = [{"gloss": "=REAL", "english": "=1+1"}]
    project.glosses.save(rows, "")
    assert project.glosses.table.overrides == rows
    assert "\n =REAL\t\t =1+1" in project.glosses.path.read_text("utf-8")
    with pytest.raises(StaleError):
        project.glosses.save([], "")


def test_another_format_is_imported_once_and_never_onto_another_corpus(tmp_path):
    source = tmp_path / "corpus.discbracket"
    source.write_text(FLAT.format("a") + "\n", "utf-8")
    quiet = ReadOptions(report=lambda notice: None)
    other = written(tmp_path, [sentence("z")])
    copy = editable_copy(source, quiet)
    assert copy.name == "corpus.discbracket.jsonl" and list(on_disk(other)) == ["z"]
    written(tmp_path, [sentence("a", notes="mine")], copy.name)
    assert on_disk(editable_copy(source, quiet))["a"]["notes"] == "mine"
    assert source.read_text("utf-8") == FLAT.format("a") + "\n"


@pytest.mark.parametrize("learnt", [2, 500])
def test_a_model_that_knows_more_than_the_corpus_is_built_on(tmp_path, monkeypatch, learnt):
    use_fake_parser(tmp_path, monkeypatch)
    model, base = tmp_path / "given", tmp_path / "corpus.base-model"
    model.mkdir()
    (model / "meta.json").write_text(meta := f'{{"rrg": {{"trees": {learnt}}}}}', "utf-8")
    with closing(Project(written(tmp_path, [sentence("a"), *OWN]), str(model))) as project:
        for _ in range(2):
            project.train("fast")
            project.job.wait()
    arguments = (model / "arguments").read_text("utf-8")
    if learnt > len(OWN):
        assert f"--init {base}" in arguments and (base / "meta.json").read_text("utf-8") == meta
    else:
        assert "--init" not in arguments and not base.exists()


def test_a_quick_training_keeps_the_other_sentences_once_there_are_many_trees(project, monkeypatch):
    monkeypatch.setattr("spacy_rrg.editor.logic.retraining.SELF_TRAIN_BELOW", len(OWN))
    monkeypatch.setattr("spacy_rrg.editor.logic.retraining.QUICK_RAW", 2)
    project.train("fast")
    project.job.wait()
    assert "--rounds 0" in (project.model / "arguments").read_text("utf-8")
    assert list(on_disk(project.model / "raw.jsonl")) == ["a", "c"]
