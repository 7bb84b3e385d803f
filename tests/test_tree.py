from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import trees

from spacy_rrg.errors import RRGError
from spacy_rrg.tree import MAX_DEPTH, Tree


@given(trees(words=st.text(min_size=1, max_size=4)))
def test_a_tree_over_any_words_survives_its_notation(tree):
    again = Tree.parse(str(tree), tree.words())
    assert (str(again), again.words()) == (str(tree), tree.words())


def test_composed_and_decomposed_accents_are_one_word():
    assert Tree.parse("(S (N 0=s\u00f3))", ["so\u0301"]).words() == ["so\u0301"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("(S (N 0=a) (V 1=b)", "do not close"),
        ("(S (N 0=a) (V 1=b)))", "outside the brackets"),
        ("(S (N 0=a) (V 2=b))", "leaf 1 of the tree is missing"),
        ("(S (N 0=a) (V 0=b))", "stands twice"),
        ("(S (N 0=a) (V 1=c))", "but the word is 'b'"),
        ("(S (N 0=a))", "1 leaves for 2 words"),
        ("(S (N a) (V b))", "index=word"),
        ("(S (X) (N 0=a) (V 1=b))", "is empty"),
        ("(S " * (MAX_DEPTH + 1), "nodes deep"),
    ],
)
def test_a_broken_tree_is_explained(text, cause):
    with pytest.raises(RRGError, match=cause):
        Tree.parse(text, ["a", "b"])


@given(trees(max_words=4), st.data())
def test_a_slip_in_the_notation_is_refused_or_loses_nothing(tree, data):
    text = str(tree)
    place = data.draw(st.integers(0, len(text)))
    slip = data.draw(st.sampled_from(["", "(", ")", " ", " x ", "\n", "()"]))
    text = text[:place] + slip + text[place + data.draw(st.integers(0, 1)) :]
    with suppress(RRGError):
        kept = str(Tree.parse(text)).replace("=", "")
        assert sorted("".join(kept.split())) == sorted("".join(text.replace("=", "").split()))
