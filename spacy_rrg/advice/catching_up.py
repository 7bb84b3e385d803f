"""Teaching a loaded model a person's newest trees in seconds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from spacy.language import Language

from spacy_rrg.corpus.learnt import fingerprint, learnt_sentences
from spacy_rrg.nn.learning import Learner
from spacy_rrg.pipeline.step import run_steps, steps_before, steps_of
from spacy_rrg.pipeline.supertagger import Labelled, Supertagger
from spacy_rrg.record import Record
from spacy_rrg.twg.spines.inventory import SpineInventory

_STEPS = 250
_RATE = 0.33  # as a share of the model's own
_NEW_SHARE = 0.4  # of each batch
_MOST = 600  # sentences of each kind
_LONGEST = 60  # tokens; one longer sentence would slow its whole batch


def catch_up(nlp: Language, records: Sequence[Record]) -> Iterator[None]:
    """Learn the person's trees that the model lacks, yielding after each step.

    The other trees, a person's or else automatic, fill the batches so that nothing is forgotten.
    There is no step if no tree is new, or for a model of the papers.
    """
    (tagger,) = (step for step in steps_of(nlp) if isinstance(step, Supertagger))
    learnt = learnt_sentences(nlp.meta) or set()
    usable = [
        record
        for record in records
        if record.standing and not record.get("held_out") and len(record["words"]) <= _LONGEST
    ]
    own = [record for record in usable if record.has_own_tree]
    new = [record for record in own if fingerprint(record) not in learnt]
    if not new or not isinstance(tagger.inventory, SpineInventory):
        return
    old = _spread([record for record in own if fingerprint(record) in learnt], _MOST)
    old += _spread([record for record in usable if not record.has_own_tree], _MOST - len(old))

    def labelled(records: list[Record]) -> Labelled:
        items = run_steps(steps_before(nlp, tagger), (r.validate(tree=False) for r in records))
        return [(item, item.to_units(item.record.tree())) for item in items]

    lessons, known = (labelled(_spread(new, _MOST)), labelled(old)), tagger.shim.members.shape
    dataset = tagger.rebuild(*lessons, 0, tagger.networks(), 1, width=tagger.width, known=known)
    dataset.gold_share = _NEW_SHARE
    rate = _RATE * tagger.schedule.learn_rate
    schedule = replace(tagger.schedule, steps=_STEPS, learn_rate=rate)
    torch.set_flush_denormal(True)
    try:
        yield from Learner(*tagger.networks()[0], schedule, dataset, 0).fit()
    finally:
        torch.set_flush_denormal(False)  # the thread is the caller's


def _spread(records: list[Record], most: int) -> list[Record]:
    """At most so many, from all over the corpus."""
    return records[:: -(-len(records) // most) or 1] if most else []
