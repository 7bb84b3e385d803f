from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projecting import corpus

from benchmarks.symmetrise import symmetrise
from spacy_rrg.align import Aligner
from spacy_rrg.align.links import best_links, soft_links
from spacy_rrg.align.pharaoh import read_links, read_pharaoh, write_pharaoh
from spacy_rrg.errors import RRGError

ENGLISH, POLISH, LINKS = corpus()
PAIRS = [(e["words"], f["words"]) for e, f in zip(ENGLISH, POLISH, strict=True)]
# The same with free word order.
FREE = [(e, Random(n).sample(f, len(f))) for n, (e, f) in enumerate(PAIRS)]
link_sets = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)))


@pytest.fixture(scope="module")
def aligner():
    return Aligner.train(PAIRS)


def test_it_finds_the_links_of_its_corpus(aligner):
    found = [best_links(aligner.soft(*pair)) for pair in PAIRS]
    assert sum(map(set.__eq__, found, LINKS, strict=True)) >= 0.95 * len(PAIRS)


def test_it_aligns_a_new_sentence_in_another_order_with_a_new_name():
    soft = Aligner.train(FREE).soft(
        ["Zofia", "likes", "the", "Woman"], ["kobietę", "lubi", "Zofia"]
    )
    assert best_links(soft) == {(3, 0), (1, 1), (0, 2)}


def test_glosses_align_by_their_spelling_with_no_corpus():
    soft = Aligner.train([]).soft(["the", "dog", "saw", "a", "man"], ["big.man", "dog"])
    assert best_links(soft) == {(4, 0), (1, 1)}


def test_a_prefix_joins_inflected_forms():
    aligner = Aligner.train(FREE, prefix=4)
    assert (2, 0) in best_links(aligner.soft(["we", "help", "sisters"], ["siostrom", "pomagamy"]))


@given(*[st.lists(st.sampled_from(["the", "dog", "pies"]) | st.text(), max_size=12)] * 2)
def test_each_target_word_gets_a_distribution(aligner, source, target):
    soft = aligner.soft(source, target)
    assert soft.shape == (len(target), len(source) + 1)
    assert (soft >= 0).all() and np.allclose(soft.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(("sources", "targets"), [(300, 300), (1, 1000), (1000, 1)])
def test_long_sentences_do_not_overflow(aligner, sources, targets):
    soft = aligner.soft(["dog"] * sources, ["pies"] * targets)
    assert np.allclose(soft.sum(axis=1), 1, atol=1e-4)


def test_the_seed_decides(aligner):
    assert np.array_equal(Aligner.train(PAIRS).counts, aligner.counts)
    assert not np.array_equal(Aligner.train(PAIRS, seed=1).counts, aligner.counts)


def test_a_saved_aligner_gives_the_same(aligner, tmp_path):
    aligner.save(tmp_path)
    assert np.array_equal(Aligner.load(tmp_path).soft(*PAIRS[3]), aligner.soft(*PAIRS[3]))
    (tmp_path / "counts.safetensors").write_bytes(b"cut")
    with pytest.raises(RRGError, match="damaged"):
        Aligner.load(tmp_path)


@given(link_sets, link_sets)
def test_symmetrised_links_lie_between_intersection_and_union(forward, backward):
    links = symmetrise(forward, backward)
    assert forward & backward <= links <= forward | backward
    for i, j in (forward | backward) - links:
        assert any(i == a or j == b for a, b in links)


def test_symmetrising_grows_to_neighbours_only():
    assert symmetrise({(0, 0), (0, 1), (0, 4)}, {(0, 0)}) == {(0, 0), (0, 1)}


@given(st.lists(link_sets))
def test_pharaoh_round_trip(tmp_path_factory, sentences):
    path = tmp_path_factory.getbasetemp() / "round.links"
    write_pharaoh(sentences, path)
    assert read_pharaoh(path) == sentences


def test_pharaoh_links_as_soft_ones(tmp_path):
    (tmp_path / "links").write_bytes("\ufeff0-0  1?0,\r\n\r\n\r\n".encode())
    links = read_links(tmp_path / "links", [(2, 2), (1, 1)])
    first, second = soft_links(links[0], 2, 2), soft_links(links[1], 1, 1)
    assert (first.tolist(), second.tolist()) == ([[0, 0.5, 0.5], [1, 0, 0]], [[1, 0]])
    assert soft_links([], 0, 0).shape == (0, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n0:1\n", "line 2: '0:1' is not a link"),
        ("0-0\n2-0\n", "line 2: the link 2-0 does not fit"),
        ("0-0\n", "1 lines of links for 2 sentences"),
    ],
)
def test_faulty_links(tmp_path, text, message):
    (tmp_path / "links").write_text(text, encoding="utf-8")
    with pytest.raises(RRGError, match=message):
        read_links(tmp_path / "links", [(2, 3)] * 2)
