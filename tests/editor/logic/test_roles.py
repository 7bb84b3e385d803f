"""Roles stay on their nodes, and count as a person's only once a person has seen to them."""

import pytest
from editing import CROSSING, FLAT, RAISE_OPERATOR, Person, sentence
from hypothesis import given
from hypothesis import strategies as st

from spacy_rrg.advice.roles import with_roles_of
from spacy_rrg.editor.logic.edits import apply_edit
from spacy_rrg.errors import RRGError
from spacy_rrg.scheme import load_scheme
from spacy_rrg.tree import Tree, role_of, without_roles

SCHEME = load_scheme()
TRANSITIVE = "(CLAUSE (CORE (NP{} (N 0=a)) (NUC (V 1=b)) (NP{} (N 2=c))))"


def marked(tree, role="S"):
    return tree.replace("(NP ", f"(NP[ROLE={role}] ")


def role(name, node):
    known = {"stacks": list(SCHEME.stacks), "arguments": SCHEME.arguments}
    return {"op": "role", "role": name, "nodes": [node], **known}


def proposed():
    return sentence("a", FLAT, "approved", proposed_roles=marked(FLAT).format("a"))


@pytest.mark.parametrize("node", [3, 4])
def test_a_role_goes_on_the_argument_around_the_selection(node):
    done, selected = apply_edit(Tree.parse(FLAT.format("a")), role("A", node))
    assert (str(done.after), selected) == (marked(FLAT, "A").format("a"), 3)


@pytest.mark.parametrize("node", [0, 5, 6, 7])
def test_the_root_an_operator_and_the_predicate_take_no_role(node):
    with pytest.raises(RRGError, match="belongs to an argument"):
        apply_edit(Tree.parse(FLAT.format("a")), role("A", node))


def test_a_role_outlasts_relabelling_and_moving_and_its_removal_is_a_check(tmp_path):
    person = Person(tmp_path, sentence("a", marked(FLAT)))
    person.edit({"op": "relabel", "nodes": [3], "label": "PP"})
    person.edit({"op": "attach", "nodes": [3], "target": 1})
    assert "(CLAUSE (PP[ROLE=S] (PRO" in person.saved["tree"]
    person.edit(role("", 2))
    assert "ROLE" not in person.saved["tree"] and not person.saved.lacks_roles


def test_approving_a_tree_with_no_roles_does_not_say_that_it_has_none(tmp_path):
    person = Person(tmp_path, sentence("a"))
    person.approve()
    assert person.saved.lacks_roles


def test_proposed_roles_follow_an_edit_and_stay_proposed(tmp_path):
    person = Person(tmp_path, proposed())
    person.edit(RAISE_OPERATOR)
    assert person.saved["tree"] == CROSSING.format("a")
    assert person.saved.proposal == marked(CROSSING).format("a")


@pytest.mark.parametrize(
    ("step", "tree", "status"),
    [
        (lambda person: person.check_roles(True), marked(FLAT), "approved"),
        (lambda person: person.check_roles(False), FLAT, "approved"),
        (lambda person: person.approve(), marked(FLAT), "approved"),
        (lambda person: person.edit(role("S", 3)), marked(FLAT), "corrected"),
        (lambda person: person.edit(role("", 3)), FLAT, "corrected"),
    ],
)
def test_seeing_to_proposed_roles_and_undoing_that(tmp_path, step, tree, status):
    person = Person(tmp_path, proposed())
    step(person)
    assert person.saved == sentence("a", tree, status, roles_checked=True)
    person.undo()
    assert person.saved == proposed()


ROLES = st.sampled_from([("", ""), ("S", ""), ("", "S"), ("A", "P"), ("P", "A"), ("A", "")])


@given(ROLES, ROLES, st.booleans())
def test_an_offer_keeps_checked_roles_and_no_core_gets_two_of_a_kind(mine, offered, checked):
    old, new = (
        Tree.parse(TRANSITIVE.format(*(f"[ROLE={r}]" * bool(r) for r in roles)))
        for roles in (mine, offered)
    )
    kept = with_roles_of(old, new, checked)
    found = tuple(role_of(node.label) for node in kept.nodes() if node.label.startswith("NP"))
    assert without_roles(str(kept)) == TRANSITIVE.format("", "")
    assert sorted(filter(None, found)) in ([], ["S"], ["A"], ["P"], ["A", "P"])
    if checked or not any(offered):
        assert found == mine
    else:
        assert all(now == theirs for now, theirs in zip(found, offered, strict=True) if theirs)


@pytest.mark.parametrize("other, is_checked", [(marked(FLAT), True), (FLAT, False)])
def test_approving_a_tree_with_no_role_checks_that_if_the_parser_gives_roles(
    tmp_path, other, is_checked
):
    person = Person(tmp_path, sentence("a"))
    person.store.save({1: sentence("b", other)})
    person.approve()
    assert person.saved.lacks_roles != is_checked
