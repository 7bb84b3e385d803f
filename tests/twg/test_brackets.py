from hypothesis import given
from strategies import trees

from spacy_rrg.tree import Tree
from spacy_rrg.twg.extraction.heads import SpineAnalysis
from spacy_rrg.twg.spines.brackets import discbracket
from spacy_rrg.twg.spines.inventory import analyse


@given(trees())
def test_the_text_is_that_of_the_nodes(tree):
    analysis, words = analyse(tree).analysis, tree.words()
    root = analysis.tree(["", *words])
    del root.children[0]
    for leaf in root.preterminals():
        leaf.index -= 1
    assert discbracket(analysis, words, [()] * len(analysis.spines)) == str(root)


def test_a_doubled_node_stays_only_if_it_joins_more_than_punctuation():
    def written(sister):
        spines = [["<root>", "S"], ["V", "CORE", "CORE-PERI"], sister]
        analysis = SpineAnalysis(spines, [-1, 0, 1], [0, 1, 2])
        return str(Tree.parse(discbracket(analysis, ["a", "b"], [(), [2], ()])))

    assert written([","]) == "(S (CORE-PERI (V 0=a) (, 1=b)))"
    assert written(["V", "CORE"]) == "(S (CORE-PERI (CORE (V 0=a)) (CORE (V 1=b))))"
