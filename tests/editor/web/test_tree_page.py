"""Correcting trees in Chromium."""

from urllib.parse import urlsplit

from browsing import RAISE, expect, press, visit
from editing import CROSSING, FLAT, on_disk, sentence, written


def test_correct_a_crossing_tree_by_keyboard_then_reload_and_kill(page, annotate, tmp_path):
    wrong = "(SENTENCE (CLAUSE (CORE (N 0=a) (OP-TNS 1=mwe) (AP (V 2=vyan)))))"
    path = written(tmp_path, [sentence("a", wrong, confidence=0.1), sentence("b", confidence=0.9)])
    server, address = annotate(path)
    visit(page, address)
    expect(page.locator("#remarks")).to_contain_text("OP-TNS belongs under CLAUSE")
    press(page, "w", "l", *"pro", "Enter", "a", *"np", "Enter")
    press(page, "w", "ArrowRight", "m", "b")
    press(page, "ArrowRight", "ArrowUp", "x", "a", *"nuc", "Enter")
    press(page, "n")
    press(page, *"see 4.2", "Escape")
    expect(page.locator("#remarks li")).to_have_count(0)
    press(page, "u", "r")

    page.reload()
    expect(page.locator("#notes")).to_have_value("see 4.2")
    expect(page.locator("#chips")).to_have_text("corrected")
    press(page, "Enter")
    expect(page.locator("#sentence-id")).to_have_text("b")

    server.kill()
    server.wait()
    saved = sentence("a", CROSSING, "approved", automatic_tree=wrong, notes="see 4.2")
    assert on_disk(path)["a"] == saved
    press(page, *RAISE)
    expect(page.locator("#saved")).to_have_text("Not saved")
    annotate(path, port=urlsplit(address).port)
    press(page, *RAISE)
    expect(page.locator("#saved")).to_have_text("Saved")
    assert on_disk(path)["b"]["tree"] == CROSSING.format("b")


def test_build_a_tree_from_nothing_with_stacks_and_marks(page, serve, tmp_path):
    path = written(tmp_path, [sentence("a", None)])
    visit(page, serve(path))
    press(page, "w", "Space", "ArrowRight", "ArrowRight", "Space", "s", *"clause", "Enter")
    layers = "(CLAUSE (CORE (NUC (X 0=a) (X 2=vyan))))"
    assert on_disk(path)["a"]["tree"] == f"(SENTENCE {layers} (X 1=mwe))"
    press(page, "Shift+X")
    assert on_disk(path)["a"]["tree"] == "(SENTENCE (X 0=a) (X 1=mwe) (X 2=vyan))"
    press(page, "Control+z", "Control+z")
    assert on_disk(path)["a"] == sentence("a", None)


def test_drag_across_a_branch_in_either_style(page, serve, path):
    visit(page, serve(path))
    for _ in ("treebank", "textbook"):
        page.drag_and_drop('#canvas .word[data-token="1"]', '#canvas [data-node="1"]')
        press(page)
        assert on_disk(path)["a"]["tree"] == CROSSING.format("a")
        press(page, "u", "t")


def test_a_second_tab_is_told_and_overwrites_nothing(page, serve, path):
    address, other = serve(path), page.context.new_page()
    visit(page, address)
    visit(other, address)
    press(page, *RAISE)
    page.fill("#notes", "first")
    press(page, "Escape")
    press(other, "Enter")
    expect(other.locator("#message")).to_contain_text("changed elsewhere")
    expect(other.locator("#chips")).to_have_text("corrected")
    assert on_disk(path)["a"]["status"] == "corrected"

    other.fill("#notes", "second")
    press(other, "Escape")
    page.fill("#notes", "first, and third")
    press(page, "Escape")
    assert on_disk(path)["a"]["notes"] == page.input_value("#notes") == "second, and third"


def test_the_fifth_sentence_is_held_out_and_filters_narrow_the_list(page, serve, tmp_path):
    path = written(tmp_path, [sentence(f"s{i}", confidence=i / 200) for i in range(120)])
    visit(page, serve(path))
    for _ in range(4):
        press(page, "Enter")
    expect(page.locator("#chips")).to_contain_text("held out")
    fifth = page.inner_text("#sentence-id")
    press(page, "Enter")
    assert [key for key, record in on_disk(path).items() if record.get("held_out")] == [fifth]
    press(page, "u")
    assert on_disk(path)[fifth]["status"] == "automatic"
    press(page, "Enter")
    page.click("#list .turn")
    expect(page.locator("#rank")).to_have_text("51 of 120")
    page.select_option("[name=status]", "approved")
    expect(page.locator("#rank")).to_have_text("1 of 5")
    page.select_option("[name=status]", "all")
    page.focus("#canvas")
    press(page, "/", *"s11", "Enter")
    expect(page.locator("#rank")).to_have_text("1 of 11")


def test_retrain_then_doubts_offers_and_other_parses(page, serve, path):
    (path.parent / "hold-train").touch()
    visit(page, serve(path))
    page.click("#retrain")
    expect(page.locator("#job")).to_contain_text("fake train")
    page.focus("#canvas")
    press(page, "Enter")
    (path.parent / "hold-train").unlink()
    expect(page.locator("#message")).to_contain_text("Of 2 sentences parsed, 2 got a new tree")
    expect(page.locator("#chips")).to_contain_text("confidence 0.900")
    expect(page.locator("#sentence-id")).to_have_text("b")
    assert on_disk(path)["a"]["tree"] == FLAT.format("a")
    expect(page.locator("#canvas .node.doubtful")).to_have_attribute("data-node", "5")

    press(page, "w", "l", "n", "Enter")
    own = CROSSING.format("b").replace("PRO", "N")
    expect(page.locator("#offer .node.changed")).to_have_text("AUX")
    assert on_disk(path)["b"]["tree"] == own
    press(page, "y")
    assert on_disk(path)["b"]["tree"] == own.replace("(V", "(AUX")
    press(page, "u")
    assert on_disk(path)["b"]["tree"] == own

    expect(page.locator("#offer")).to_be_visible()
    press(page, "p")
    press(page, "ArrowRight")
    expect(page.locator("#parses-title")).to_contain_text("before your corrections (2 of 4)")
    press(page, "ArrowLeft", "ArrowLeft", "Enter")
    assert on_disk(path)["b"]["tree"] == "(SENTENCE (PP (V 0=b) (V 1=mwe) (V 2=vyan)))"


def test_a_long_translation_stays_inside_the_figure(page, serve, tmp_path):
    path = written(tmp_path, [sentence("a", translation="The name of the garden is long. " * 8)])
    visit(page, serve(path))
    figure = page.locator("#canvas svg").bounding_box()
    lines = [line.bounding_box() for line in page.locator("#canvas .translation").all()]
    assert lines and max(x["x"] + x["width"] for x in lines) <= figure["x"] + figure["width"]
