"""The architectures that a config can name."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model
from torch import nn

from spacy_rrg.models.ensemble import Members, ensemble
from spacy_rrg.nn import features, paper
from spacy_rrg.nn.arcs import Reviser, SiteArcScorer
from spacy_rrg.nn.scoring import Group
from spacy_rrg.nn.sentence import Sentence
from spacy_rrg.nn.tagger import Tagger


def _tag(members: Members, sentences: Sequence[Sentence]) -> Group:
    return Group(list(members), sentences)


def _attach(members: Members, group: Group) -> Group:
    group.score_arcs(list(members))
    return group


def _tagger(sizes: dict[str, Any], shape: dict[str, Any]) -> nn.Module:
    embedding = features.FeatureEmbedding(shape, sizes)
    layers = {name: sizes[name] for name in ("width", "depth", "hidden", "dropout")}
    layers["width"] = shape.get("width", layers["width"])
    return Tagger(
        embedding, sizes["embedding"], shape["parts"], roles=shape.get("roles", 0), **layers
    )


def _arc_scorer(hidden: int, dropout: float, revise: bool, shape: dict[str, Any]) -> nn.Module:
    shared, own = shape["widths"]
    reviser = Reviser(own, shape["parts"], dropout) if revise else None
    return SiteArcScorer(shared, shape["sites"], hidden, dropout, reviser)


@registry.architectures("spacy_rrg.SpineTagger.v1")
def spine_tagger(
    embedding: int = 128,
    width: int = 128,
    depth: int = 2,
    hidden: int = 128,
    dropout: float = 0.4,
    feature_dropout: float = 0.25,
    word_dropout: float = 0.1,
    rarity: float = 3.0,
) -> Model:
    sizes = {
        "embedding": embedding,
        "width": width,
        "depth": depth,
        "hidden": hidden,
        "dropout": dropout,
        "feature_dropout": feature_dropout,
        "word_dropout": word_dropout,
        "rarity": rarity,
    }
    build = partial(_tagger, sizes)
    return ensemble("spine_tagger", build, _tag, measure=features.measure, grammar="spines")


@registry.architectures("spacy_rrg.SiteArcScorer.v1")
def site_arc_scorer(hidden: int = 64, dropout: float = 0.2, revise: bool = False) -> Model:
    """`revise` adds the second scorer of spines that `default` models of release 0.1.0 have."""
    return ensemble(
        "site_arc_scorer", partial(_arc_scorer, hidden, dropout, revise), _attach, grammar="spines"
    )


@registry.architectures("spacy_rrg.PaperTagger.v1")
def paper_tagger(
    characters: int = 25,
    words: int = 300,
    tiers: int = 100,
    structured: bool = False,
    width: int = 200,
    depth: int = 2,
    dropout: float = 0.1,
    join_early: bool = True,
) -> Model:
    sizes = {
        "characters": characters,
        "words": words,
        "tiers": tiers,
        "structured": structured,
        "width": width,
        "depth": depth,
        "dropout": dropout,
        "join_early": join_early,
    }
    build = partial(paper.PaperTagger, sizes=sizes)
    return ensemble("paper_tagger", build, _tag, measure=paper.measure, grammar="supertags")


@registry.architectures("spacy_rrg.PaperArcScorer.v1")
def paper_arc_scorer(
    width: int = 200,
    depth: int = 2,
    hidden: int = 100,
    dropout: float = 0.1,
    join_early: bool = True,
) -> Model:
    sizes = {
        "width": width,
        "depth": depth,
        "hidden": hidden,
        "dropout": dropout,
        "join_early": join_early,
    }
    return ensemble(
        "paper_arc_scorer", partial(paper.PaperArcScorer, sizes=sizes), _attach, grammar="supertags"
    )
