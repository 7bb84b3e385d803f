"""What spaCy finds by entry points.

Every spaCy program on the machine imports this module, so it imports the rest only on use.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

lazy from spacy_rrg.formats import read_corpus
lazy from spacy_rrg.pipeline.aligner import WordAligner
lazy from spacy_rrg.pipeline.arc_scorer import ArcScorer
lazy from spacy_rrg.pipeline.decoder import Decoder
lazy from spacy_rrg.pipeline.docs import record_doc, without_trees
lazy from spacy_rrg.pipeline.encoder import Encoder
lazy from spacy_rrg.pipeline.gloss_mapper import GlossMapper
lazy from spacy_rrg.pipeline.lemma_embedder import LemmaEmbedder
lazy from spacy_rrg.pipeline.scorer import bracket_score
lazy from spacy_rrg.pipeline.source import SourceProjector
lazy from spacy_rrg.pipeline.supertagger import Supertagger
lazy from spacy_rrg.pipeline.transformer import Transformer
lazy from spacy_rrg.twg.spines.parsing import Beam

# Glosses and translations are optional input, so no component requires them. `gloss_lemma` stands
# for all that the gloss mapper hands on, and the best guesses for the scores behind them.
_GLOSSES, _LINKS = "token._.gloss_lemma", "token._.aligned"
_TAGS, _HEADS = "token._.supertag", "token._.rrg_head"


@Language.factory(
    "rrg_gloss_mapper",
    requires=[],
    assigns=["token.morph", _GLOSSES, "token.is_sent_start", "doc.sents"],
    default_config={"fill": True},
)
def make_gloss_mapper(nlp: Language, name: str, fill: bool) -> Any:
    """Reads each gloss as features and a lemma, and sets `token.morph`.

    fill: Whether a word with no gloss gets its commonest one in the training corpus.
    glosses (at initialisation): The user's gloss table, which the model then keeps.
    """
    return GlossMapper(name, fill)


@Language.factory(
    "rrg_lemma_embedder", requires=[_GLOSSES], assigns=[], default_config={"tier": "lemmas"}
)
def make_lemma_embedder(nlp: Language, name: str, tier: str) -> Any:
    """Gives each word a pretrained vector.

    tier: What is looked up: the glosses' `lemmas`, or the `words` themselves.
    vectors (at initialisation): A spaCy pipeline with vectors, or a fastText file.
    """
    return LemmaEmbedder(name, tier)


@Language.factory(
    "rrg_aligner", requires=[_GLOSSES], assigns=[_LINKS], default_config={"seed": 0, "always": True}
)
def make_aligner(nlp: Language, name: str, seed: int, always: bool) -> Any:
    """Links each word to the words of the translation, with probabilities.

    seed: For the Gibbs sampler.
    always: If false, it is skipped where most translated sentences have glosses.
    """
    return WordAligner(name, seed, always)


@Language.factory("rrg_encoder", requires=[_GLOSSES], assigns=[])
def make_encoder(nlp: Language, name: str) -> Any:
    """Gives each gloss, or each aligned translation, a pretrained encoder's word piece vectors.

    encoder (at initialisation): A Hugging Face name, a folder or `none`. The default suits the
        language of the glosses.
    """
    return Encoder(name)


@Language.factory(
    "rrg_transformer", requires=[], assigns=[], default_config={"depth": 0.67, "averaged": 0.5}
)
def make_transformer(nlp: Language, name: str, depth: float, averaged: float) -> Any:
    """Gives each word its state in a pretrained encoder that reads the sentence.

    depth: The share of the encoder's layers that is kept, from the bottom.
    averaged: The share of those, from the top, whose states are averaged.
    encoder (at initialisation): A Hugging Face name or a folder. The default is multilingual.
    """
    return Transformer(name, depth, averaged)


@Language.factory("rrg_source", requires=[_LINKS], assigns=[])
def make_source(nlp: Language, name: str) -> Any:
    """Projects the states of a parser of the translation onto the words, over the aligner's links.

    source (at initialisation): An RRG model, or a spaCy pipeline with a tok2vec.
    """
    return SourceProjector(name)


@Language.factory(
    "rrg_supertagger",
    requires=[_GLOSSES],
    assigns=[_TAGS],
    default_config={
        "model": {"@architectures": "spacy_rrg.SpineTagger.v1"},
        "members": 1,
        "schedule": {"@misc": "spacy_rrg.Schedule.v1"},
    },
)
def make_supertagger(nlp: Language, name: str, model: Model, members: int, schedule: Any) -> Any:
    """Encodes the sentence and scores each word's supertags. It also trains the arc scorer.

    model: The architecture, which also decides the grammar: spines or whole supertags.
    members: The number of networks whose scores are averaged.
    schedule: The steps, batch size and rates of training. It takes the optimizer's place.
    """
    return Supertagger(name, model, members, schedule)


@Language.factory(
    "rrg_arc_scorer",
    requires=[_TAGS],
    assigns=[_HEADS],
    default_config={"model": {"@architectures": "spacy_rrg.SiteArcScorer.v1"}},
)
def make_arc_scorer(nlp: Language, name: str, model: Model) -> Any:
    """Scores each word's head, and the node of the head to which it attaches.

    model: The architecture, of the same grammar as the supertagger's.
    """
    return ArcScorer(name, model)


@Language.factory(
    "rrg_decoder",
    requires=[_TAGS, _HEADS],
    assigns=[
        "span._.rrg_tree",
        "span._.rrg_status",
        "span._.rrg_confidence",
        "doc._.rrg_trees",
        _TAGS,
        _HEADS,
    ],
    default_config={
        "beta": 0.05,
        "max_tags": 5,
        "max_heads": 5,
        "max_items": 60_000,
        "never_fail": True,
        "scorer": {"@scorers": "spacy_rrg.bracket_scorer.v1"},
    },
    default_score_weights={"rrg_f": 1.0, "rrg_p": 0.0, "rrg_r": 0.0, "rrg_per_type": None},
)
def make_decoder(
    nlp: Language,
    name: str,
    beta: float,
    max_tags: int,
    max_heads: int,
    max_items: int,
    never_fail: bool,
    scorer: Callable | None,
) -> Any:
    """Finds the best derivation by A* search, and makes the tree.

    beta: A supertag or head is a candidate if it has this share of the best one's probability.
    max_tags, max_heads: The most candidates for a word.
    max_items: The size of the chart. A sentence that fills it is tried with a narrower beam.
    never_fail: Where whole supertags do not combine, parse with spines; else the tree is flat.
    scorer: What `nlp.evaluate` scores with.
    """
    return Decoder(name, Beam(beta, max_tags, max_heads, max_items), never_fail, scorer)


@registry.scorers("spacy_rrg.bracket_scorer.v1")
def make_bracket_scorer() -> Callable:
    return bracket_score


@registry.readers("spacy_rrg.Corpus.v1")
def make_reader(path: Path | None) -> Callable[[Language], Iterable[Example]]:
    """The sentences of a corpus, in any format that we read, that have a person's tree."""

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("name the corpora with --paths.train and --paths.dev")
        for record in read_corpus(path):
            if record.has_own_tree:
                gold = record_doc(nlp.vocab, record)
                yield Example(without_trees(gold, nlp.vocab), gold)

    return read
