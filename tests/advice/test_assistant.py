"""The real parser's offers, other parses and doubts."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import trees

from spacy_rrg.advice.assistant import Assistant
from spacy_rrg.advice.corrections import Corrections, places
from spacy_rrg.editor.logic.edits import apply_edit, flat_tree
from spacy_rrg.errors import RRGError
from spacy_rrg.evaluation import count_brackets
from spacy_rrg.formats import read_corpus
from spacy_rrg.parsing import load_model, parse_records
from spacy_rrg.record import Record
from spacy_rrg.resources import SAMPLES
from spacy_rrg.tree import Tree, category, role_of
from spacy_rrg.twg.search.decoder import MAX_TOKENS

GOLD = [record for record in read_corpus(SAMPLES / "german.jsonl") if record.has_own_tree][:30]
RECORDS = [record.without_analysis() for record in GOLD]


@pytest.fixture(scope="module")
def assistant(model):
    return Assistant(model)


def edit(tree, op, node, **more):
    return apply_edit(tree, {"op": op, "nodes": [list(tree.nodes()).index(node)], **more})[0]


def any_edit(data, tree):
    position = st.integers(0, len(tree.bottom_up()) - 1)
    label = data.draw(st.sampled_from(["NP", "CORE", "NP-PERI", "V", "NEW"]))
    op = data.draw(st.sampled_from(["attach", "relabel", "wrap", "remove"]))
    values = {"nodes": [data.draw(position)], "target": data.draw(position)}
    try:
        done, _ = apply_edit(tree, {"op": op, "label": label, "labels": [label], **values})
    except RRGError:
        assume(False)
    assume(str(done.after) != str(tree))
    return done


@given(trees(max_words=5), st.data())
def test_corrections_hold_after_the_edits_and_a_first_one_not_before(tree, data):
    edits = [any_edit(data, tree)]
    assert len(set(places(tree).values())) == len(tree.bottom_up())
    assert not Corrections.of(edits).hold_in(tree)
    for _ in range(3):
        assert Corrections.of(edits).hold_in(edits[-1].after)
        edits.append(any_edit(data, edits[-1].after))


def test_a_correction_follows_its_node_through_later_edits():
    tree = Tree.parse("(S (CORE (NP (N 0=a)) (OP 1=b)) (V 2=c))")
    first = edit(tree, "relabel", tree.children[0], label="CORE-PERI")
    second = edit(first.after, "attach", first.after.children[1], target=1)
    third = edit(second.after, "wrap", second.after.preterminals()[2], labels=["NUC"])
    corrections = Corrections.of([first, second, third])  # the CORE now has another head
    assert corrections.hold_in(Tree.parse("(S (N 0=a) (AUX 1=b) (CORE-PERI (NUC (V 2=c))))"))
    assert not corrections.hold_in(Tree.parse("(S (CORE (N 0=a) (OP 1=b) (NUC (V 2=c))))"))


@settings(max_examples=20)
@given(st.sampled_from(RECORDS), st.data())
def test_an_offer_keeps_every_correction(assistant, record, data):
    tree, edits = assistant.alternatives(record, 1)[0], []
    for _ in range(3):
        edits.append(any_edit(data, tree))
        tree = assistant.agree(record, edits)
        assert Corrections.of(edits).hold_in(tree) and str(tree) != str(edits[-1].before)
        assert Tree.parse(str(tree), record["words"]).words() == record["words"]


def nouns(assistant):
    """Each parse that has a noun, with the first."""
    for record in RECORDS:
        tree = assistant.alternatives(record, 1)[0]
        for leaf in [leaf for leaf in tree.preterminals() if leaf.label == "N"][:1]:
            yield record, tree, leaf


def test_a_new_tag_brings_its_layers_and_leaves_the_model_as_it_was(assistant):
    mothers = []
    for record, tree, leaf in nouns(assistant):
        doubts = assistant.certainty(record, tree)
        offer = assistant.agree(record, [edit(tree, "relabel", leaf, label="V")])
        verb = offer.preterminals()[leaf.index]
        assert verb.label == "V"
        mothers.append(category(offer.parents()[verb].label))
        assert assistant.certainty(record, tree) == pytest.approx(doubts, abs=1e-5)
    assert mothers.count("NUC") > 0.8 * len(mothers) > 5


def test_a_label_that_the_model_never_saw_does_not_stop_the_offer(assistant):
    record, tree, leaf = next(nouns(assistant))
    first = edit(tree, "relabel", leaf, label="NEW[F=1]")
    second = edit(first.after, "relabel", first.after.preterminals()[leaf.index - 1], label="V")
    offer = assistant.agree(record, [first, second])
    assert str(offer) != str(second.after)
    assert offer.preterminals()[leaf.index].label == "NEW[F=1]"


def test_other_parses_start_with_the_parsers_own_and_differ(assistant, model):
    for parsed in parse_records(load_model(model), RECORDS[:5]):
        found = list(map(str, assistant.alternatives(parsed.without_analysis())))
        assert found[0] == parsed["tree"]
        assert 1 < len(found) == len(set(found)) <= 5


def test_a_wrong_attachment_is_doubted(assistant):
    record, tree, leaf = next(nouns(assistant))
    moved = edit(tree, "attach", leaf, target=0).after
    position = list(moved.nodes()).index(moved.preterminals()[leaf.index])
    sure = assistant.certainty(record, tree)
    assert all(0 <= chance <= 1.001 for chance in sure.values())
    assert assistant.certainty(record, moved)[position] < 0.1 < max(sure.values())


def test_a_sentence_past_the_limit_gets_no_advice(assistant):
    record = Record(words=["a"] * (MAX_TOKENS + 1))
    tree = flat_tree(record)
    done = edit(tree, "relabel", tree.children[0], label="V")
    assert assistant.agree(record, [done]) is done.after
    assert (assistant.alternatives(record), assistant.certainty(record, tree)) == ([], {})


def with_suffix(record, position, gloss):
    """The record with one more token, which is bound to the word at this position."""
    split = Record(id="a", joins=[""] * len(record["words"]), words=list(record["words"]))
    split["glosses"] = list(record["glosses"])
    for key, value in (("words", "ki"), ("glosses", gloss), ("joins", "-")):
        split[key].insert(position + 1, value)
    return split


def verbs(assistant):
    for record in RECORDS:
        tree = assistant.alternatives(record, 1)[0]
        for leaf in [leaf for leaf in tree.preterminals() if leaf.label == "V"][:1]:
            yield record, leaf.index


def test_offers_go_on_after_an_affix_was_moved(assistant):
    offers = []
    for record, verb in verbs(assistant):
        split = with_suffix(record, verb, "PST")
        tree = assistant.alternatives(split, 1)[0]
        first = edit(tree, "attach", tree.preterminals()[verb + 1], target=0)
        for noun in [leaf for leaf in first.after.preterminals() if leaf.label == "N"][:1]:
            second = edit(first.after, "relabel", noun, label="V")
            offer = assistant.agree(split, [first, second])
            assert offer.preterminals()[verb + 1] in offer.children
            offers.append(str(offer) != str(second.after))
    assert sum(offers) > len(offers) / 2 > 2


def test_a_noun_that_doubles_a_bound_pronoun_is_not_doubted_for_that(assistant):
    chances = []
    for record, verb in verbs(assistant):
        split = with_suffix(record, verb, "3SG")
        tree = assistant.alternatives(split, 1)[0]
        sure, parents = assistant.certainty(split, tree), tree.parents()
        chances += [
            sure[position]
            for position, node in enumerate(tree.nodes())
            if role_of(node.label) and category(parents[node].label) == "CLAUSE"
        ]
    assert len(chances) > 2 and sorted(chances)[len(chances) // 2] > 0.2


def relabelled(record):
    return record.updated(tree=record["tree"].replace("(NUC ", "(NUC-MINE "), status="corrected")


def test_catching_up_learns_a_new_habit_and_keeps_the_rest(model, german):
    assistant = Assistant(model)
    fresh = [r.updated(words=[*r["words"][:-1], r["words"][-1] + "x"]) for r in german[:100]]
    fresh = [r.updated(tree=str(with_words(r))) for r in fresh]
    assert list(assistant.catch_up(list(map(relabelled, fresh))))
    gold = german[100:]
    trees = [assistant.parse(record.without_analysis()).tree() for record in gold]
    assert sum("(NUC-MINE " in str(tree) for tree in trees) > 0.9 * len(trees)
    assert sum(map(count_brackets, (record.tree() for record in gold), trees, strict=True)).f1 > 80


def with_words(record):
    tree = Tree.parse(record["tree"])
    tree.preterminals()[-1].word = record["words"][-1]
    return tree


def test_catching_up_skips_learnt_and_held_out_trees(model, german):
    held = Record(words=["neu"], tree="(SENTENCE (X 0=neu))", status="approved", held_out=True)
    assert not list(Assistant(model).catch_up([*german, held]))
