"""Role and Reference Grammar parsing for spaCy."""

# Lazy, so that commands that need neither spaCy nor torch start at once.
lazy from spacy_rrg.api import evaluate, parse, train
lazy from spacy_rrg.errors import RRGError
lazy from spacy_rrg.formats import ReadOptions, read_corpus, write_corpus
lazy from spacy_rrg.gloss.table import GlossTable
lazy from spacy_rrg.pipeline.docs import make_doc
lazy from spacy_rrg.pipeline.hosting import add_to
lazy from spacy_rrg.query import Index, query_for
lazy from spacy_rrg.record import Record
lazy from spacy_rrg.render import tree_svg
lazy from spacy_rrg.render.export import write_figure
lazy from spacy_rrg.render.html import example_table
lazy from spacy_rrg.render.text import interlinear, tree_text
lazy from spacy_rrg.scheme import load_scheme
lazy from spacy_rrg.starter import first_trees
lazy from spacy_rrg.starter.profile.files import load_profile
lazy from spacy_rrg.tree import Tree

__all__ = [
    "GlossTable",
    "Index",
    "RRGError",
    "ReadOptions",
    "Record",
    "Tree",
    "add_to",
    "evaluate",
    "example_table",
    "first_trees",
    "interlinear",
    "load_profile",
    "load_scheme",
    "make_doc",
    "parse",
    "query_for",
    "read_corpus",
    "train",
    "tree_svg",
    "tree_text",
    "write_corpus",
    "write_figure",
]
