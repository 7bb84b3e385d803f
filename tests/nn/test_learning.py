import random
import threading
from itertools import islice

import pytest
import torch

from spacy_rrg.nn.features import FeatureBag, form_features
from spacy_rrg.nn.layers import PartScorer, inherit, seed_thread
from spacy_rrg.nn.learning import Dataset, Schedule
from spacy_rrg.nn.recurrence import FrozenLayer
from spacy_rrg.nn.sentence import Sentence
from spacy_rrg.nn.swapping import Example, Swapper
from spacy_rrg.twg.extraction.heads import SpineAnalysis
from spacy_rrg.twg.spines.inventory import SpineInventory, analyse, site_names


@pytest.fixture(scope="module")
def examples(german):
    derivations = [analyse(record.tree()) for record in german]
    inventory = SpineInventory.of(derivations)
    sentences = [Sentence(r["words"], {"glosses": r["glosses"]}) for r in german]
    return inventory, list(
        map(Example, sentences, map(inventory.targets, derivations), strict=True)
    )


def test_a_swapped_sentence_is_still_a_tree_whose_words_keep_their_glosses(examples, german):
    inventory, found = examples
    pairs = {pair for r in german for pair in zip(r["words"], r["glosses"], strict=True)}
    swapper, rng = Swapper(found, [spine[-1] for spine in inventory.spines]), random.Random(0)
    varied = [swapper.vary(example, rng) for example in found * 3]
    for sentence, targets in varied:
        spines = [inventory.spines[tag] for tag in targets["tags"]]
        heads = [-1, *targets["heads"][1:]]
        places = zip(heads[1:], targets["sites"][1:], strict=True)
        levels = [0, *(site_names(spines[h]).index(inventory.sites[s]) + 1 for h, s in places)]
        tree = SpineAnalysis(spines, heads, levels).tree(["", *sentence.words])
        assert tree.words()[1:] == sentence.words
        assert set(zip(sentence.words, sentence.tiers["glosses"], strict=True)) <= pairs
    known = [record["words"] for record in german]
    assert sum(example.sentence.words not in known for example in varied) > 200


def test_sure_examples_get_their_share(examples):
    _, found = examples
    dataset = Dataset(found[:5], found[5:], gold_share=0.5)
    batches = islice(dataset.batches(Schedule(1, 1, 20, 0.1, 0, 0), random.Random(0)), 64)
    gold = [any(example is one for one in found[:5]) for batch in batches for example in batch]
    assert sum(gold) / len(gold) == pytest.approx(0.5, abs=0.05)


def test_a_new_model_finds_its_labels_in_an_old_one():
    old, new = PartScorer(3, [["a"], ["a", "b"]]), PartScorer(3, [["c"], ["b", "a"], ["a"]])
    torch.nn.init.normal_(old.rows.weights)
    inherit(new, old)
    states = torch.randn(4, 3)
    assert torch.allclose(new(states)[:, [2, 1]], old(states)) and not new(states)[:, 0].any()


def test_training_hides_rare_features_and_parsing_does_not(monkeypatch):
    monkeypatch.setattr("spacy_rrg.nn.layers._thread", threading.local())  # for this test alone
    bag = FeatureBag(str.split, {"rare": 1, "common": 10_000}, 4, 0.0, rarity=3.0)
    seed_thread(0)
    shown = bag(["rare", "common"] * 1000).any(1).reshape(-1, 2).float().mean(0)
    assert shown.tolist() == pytest.approx([0.25, 1], abs=0.05)
    assert bag.eval()(["rare", "new", ""]).any(1).tolist() == [True, False, False]


def test_composed_and_decomposed_accents_have_the_same_features():
    assert form_features("S\u00f3r\u00f3") == form_features("So\u0301ro\u0301")


@pytest.mark.parametrize("scale", [0.1, 1, 30])
def test_the_kernel_for_few_sentences_agrees_with_torch(scale):
    torch.manual_seed(0)
    layer, states = (
        torch.nn.LSTM(7, 5, batch_first=True, bidirectional=True),
        scale * torch.randn(2, 9, 7),
    )
    assert torch.allclose(FrozenLayer(layer)(states), layer(states)[0], atol=1e-5)
