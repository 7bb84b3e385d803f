import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import trees

from spacy_rrg.corpus.splitting import split_records
from spacy_rrg.evaluation import brackets
from spacy_rrg.record import Record


def split(record, level="morphemes", report=pytest.fail):
    [result] = split_records([record], level, report)
    return result.validate()


@pytest.mark.parametrize(
    ("level", "word", "morph", "gloss", "words", "glosses"),
    [
        ("morphemes", "Nabitem", "na-bit=em", "1SG-want=3", "Na -bit =em", "1SG want 3"),
        ("clitics", "Nabitem", "na-bit=em", "1SG-want=3", "Nabit =em", "1SG-want 3"),
        ("clitics", "Nabitem", "na-bit=em", "1SG-want-3", "Nabit =em", "1SG-want 3"),
        ("morphemes", "vyovyo", "dup-vyo", "RED-grate", "dup -vyo", "RED grate"),
        ("morphemes", "Ku-am", "", "build-SS", "Ku -am", "build SS"),
        ("morphemes", "Ku-am", "ku-aam", "build-SS", "Ku -am", "build SS"),
        ("morphemes", "sisi", "sisi", "white-eye", "sisi", "white-eye"),
        ("morphemes", "sisim", "sisi=m", "white-eye=PL", "sisi =m", "white-eye PL"),
        ("morphemes", "well-known", "", "famous", "well-known", "famous"),
        ("morphemes", "-ka", "-ka", "-PL", "-ka", "-PL"),
        ("morphemes", "ka", "ka-Ø", "go-3", "ka -Ø", "go 3"),
        ("clitics", "a=b", "", "", "a =b", " "),
    ],
)
def test_words(level, word, morph, gloss, words, glosses):
    result = split(Record(id="1", words=[word], morphs=[morph], glosses=[gloss]), level)
    assert " ".join(map(str.__add__, result["joins"], result["words"], strict=True)) == words
    assert " ".join(result["glosses"]) == glosses


def test_a_gloss_that_cannot_be_shared_out_is_reported_and_not_moved():
    reports = []
    record = Record(id="7", words=["nyangu"], morphs=["nya-ngu"], glosses=["saw"])
    assert split(record, report=reports.append) == record | {"joins": [""]}
    assert "sentence 7" in reports[0] and "'nya-ngu'" in reports[0]


RECORD = Record(
    id="1",
    words=["asu", "nabitem"],
    morphs=["asu", "na-bit=em"],
    glosses=["rat", "PST-want=3SG"],
    pos=["n", "v"],
    ud_heads=[2, 0],
    deprels=["nsubj", "root"],
    tree="(CORE (NP (N 0=asu)) (NUC (V 1=nabitem)))",
    status="approved",
    heads=[2, 0],
    guessed=[1],
)


def test_the_host_keeps_the_words_place_in_both_kinds_of_tree():
    result = split(RECORD)
    assert result["tree"] == "(CORE (NP (N 0=asu)) (NUC (OP-TNS 1=na) (V 2=bit) (PRO 3=em)))"
    assert result["status"] == "approved" and result["problems"]
    assert result["previous_trees"][0]["tree"] == RECORD["tree"]
    assert (result["pos"], result["ud_heads"]) == (["n", "", "v", ""], [3, 3, 0, 3])
    assert result["guessed"] == [1, 2, 3]
    assert result["whole_words"] == RECORD["words"] and "heads" not in result


def test_splitting_again():
    assert split(split(RECORD)) == split(RECORD)
    stepwise = split(split(RECORD, "clitics"))
    assert all(stepwise[key] == split(RECORD)[key] for key in ("words", "joins", "tree", "glosses"))


@given(trees(words=st.sampled_from(["a", "a-b", "a=b-c", "-", "=a--b-", ","])))
def test_every_bracket_survives(tree):
    result = split(Record(id="1", words=tree.words(), morphs=tree.words(), tree=str(tree)))
    owners = [result["joins"][: i + 1].count("") - 1 for i in range(len(result["words"]))]
    wanted = [
        (label, sum(1 << i for i, owner in enumerate(owners) if mask >> owner & 1))
        for label, mask in brackets(tree).elements()
    ]
    assert sorted(brackets(result.tree()).elements()) == sorted(wanted)
