from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rrg.formats.interlinear.lines import line_up
from spacy_rrg.formats.interlinear.pairing import by_cost, spelling_cost


def glosses_of(text, morphs, glosses, seen=None):
    words, problems = line_up({"text": text, "morphs": morphs, "glosses": glosses}, seen)
    return [word[2] for word in words], len(problems)


@pytest.mark.parametrize(
    ("text", "morphs", "glosses", "expected"),
    [
        ("toluka mipe", "tolu -ka mipe", "heron -ERG frog", ["heron-ERG", "frog"]),
        ("toluka mipe", "tolu =ka mipe", "heron ERG frog", ["heron=ERG", "frog"]),
        ("toluka mipe", "tolu - ka mipe", "heron - ERG frog", ["heron-ERG", "frog"]),
        ("toluka mipe", "tolu -ka mipe", "heron-ERG frog", ["heron-ERG", "frog"]),
        ("toluka mipe", "tolu-ka mipe", "heron -ERG frog", ["heron-ERG", "frog"]),
        ("toluka mipe", "tolu–ka mipe", "heron–ERG frog", ["heron-ERG", "frog"]),
        ("tolu-ka mipe", "tolu ka mipe", "heron ERG frog", ["heron-ERG", "frog"]),
        ("toluka mipe", "tolu ka mipe", "heron ERG frog", ["heron-ERG", "frog"]),
        ("tolu , mipe .", "tolu mipe", "heron frog", ["heron", "", "frog", ""]),
        ("tolu - mipe", "tolu - mipe", "heron frog", ["heron", "", "frog"]),
        ("tolu - mipe", "", "heron frog", ["heron", "", "frog"]),
        ("tolu mipe a", "tolu\tmipe\ta", "grey heron\t\tthe", ["grey heron", "", "the"]),
        ("tolu mipe a", "tolu\t\tmipe\ta", "heron\tfrog\t\tthe", ["heron", "frog", "the"]),
        ("tolu mipe", "tolu ***", "heron ***", ["heron", ""]),
        # One gloss has a space and one is missing, so the counts agree and only columns tell.
        ("tolu mipe a", "tolu       mipe a", "grey heron      the", ["grey heron", "", "the"]),
        ("ʃʃ mipe a", "ʃʃ       mipe a", "grey heron      the", ["grey heron", "", "the"]),
        ("ʃʃ mipe a", "ʃʃ         mipe a", "grey heron      the", ["grey heron", "", "the"]),
    ],
)
def test_lines_that_leave_no_doubt(text, morphs, glosses, expected):
    assert glosses_of(text, morphs, glosses) == (expected, 0)


@pytest.mark.parametrize(
    ("text", "morphs", "glosses", "expected"),
    [
        ("tolu mipe sar", "tolu mipe sar", "heron frog", ["heron", "frog", ""]),
        ("tolu mipe", "", "heron green frog", ["heron", "green frog"]),
        ("a toluka mipe", "a tolu-ka mipe", "heron-ERG frog", ["", "heron-ERG", "frog"]),
        ("tolu mipe sarun", "tolu sar-un", "heron catch-PST", ["heron", "", "catch-PST"]),
        ("naar yam", "naar ya -m", "by day 3PL -REAL", ["by day", "3PL-REAL"]),
    ],
)
def test_a_doubt_is_reported(text, morphs, glosses, expected):
    assert glosses_of(text, morphs, glosses) == (expected, 1)


def test_earlier_sentences_show_which_gloss_is_missing():
    seen = set()
    glosses_of("mipe sar", "mipe sar", "frog catch", seen)
    assert glosses_of("tolu mipe sar", "", "frog catch", seen) == (["", "frog", "catch"], 1)


ITEMS = st.lists(st.sampled_from(["ka", "-m", "tolu", "mi-", "kam"]), min_size=1, max_size=3)


@given(ITEMS, ITEMS)
def test_the_pairing_is_the_cheapest_of_all(above, below):
    def total(shares):
        rest = iter(below)
        runs = ([next(rest) for _ in range(size)] for size in shares)
        return sum(map(spelling_cost, above, runs, strict=True))

    every = [s for s in product(range(4), repeat=len(above)) if sum(s) == len(below)]
    found = by_cost(above, below, spelling_cost)
    assert tuple(found) in every
    assert total(found) == pytest.approx(min(map(total, every)), abs=0.01)


LINES = st.text(st.sampled_from(list("ab-= \t,é")), max_size=14)


@given(LINES, LINES, LINES, LINES)
def test_no_word_and_no_gloss_is_lost(text, morphs, glosses, pos):
    words, _ = line_up({"text": f"w {text}", "morphs": morphs, "glosses": glosses, "pos": pos})
    assert " ".join(word[0] for word in words).split() == f"w {text}".split()
    letters = [[c for c in line if c.isalpha()] for line in ("".join(w[2] for w in words), glosses)]
    assert letters[0] == letters[1]
