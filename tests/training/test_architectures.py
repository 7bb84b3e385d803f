"""Every architecture, made small, can learn a few trees by heart."""

import pytest
import spacy
from spacy.training import Example

from spacy_rrg import make_doc
from spacy_rrg.resources import CONFIGS

TAGGER, ARCS = "components.rrg_supertagger", "components.rrg_arc_scorer"
PAPER = {
    f"{TAGGER}.model.width": 32,
    f"{TAGGER}.model.tiers": 16,
    f"{TAGGER}.model.words": 16,
    f"{TAGGER}.model.depth": 1,
    f"{TAGGER}.schedule.learn_rate": 0.02,
    f"{ARCS}.model.width": 32,
    f"{ARCS}.model.depth": 1,
}
SPINES = {f"{TAGGER}.model.rarity": 0.0, f"{TAGGER}.model.width": 64}
CASES = {
    "spines": ("fast", SPINES),
    "revised spines": ("fast", SPINES | {f"{ARCS}.model.revise": True}),
    "paper": ("paper", PAPER),
    "paper with features": ("paper-struct", PAPER),
}


@pytest.mark.parametrize("case", CASES)
def test_an_architecture_can_learn(german, case):
    name, sizes = CASES[case]
    config = spacy.util.load_config(CONFIGS / f"{name}.cfg", sizes | {"training.max_steps": 80})
    spacy.util.fix_random_seed(0)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    records = german[::27]
    examples = [Example(make_doc(nlp, r.without_analysis()), make_doc(nlp, r)) for r in records]
    nlp.initialize(lambda: examples)
    assert nlp.evaluate(examples)["rrg_f"] < 0.6
    losses = [nlp.update(examples) for _ in range(80)]
    for component in ("rrg_supertagger", "rrg_arc_scorer"):
        assert losses[-1][component] < losses[0][component] / 4
    assert nlp.evaluate(examples)["rrg_f"] > 0.95
    guesses = nlp(examples[0].predicted.copy(), disable=["rrg_decoder"])
    assert guesses._.rrg_head == examples[0].reference._.rrg_head
