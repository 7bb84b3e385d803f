"""Drafts: trees for a glossed corpus that has none, with no training."""

from collections.abc import Sequence

from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.record import Record
from spacy_rrg.scheme import Scheme
from spacy_rrg.starter.profile import Profile
lazy from spacy_rrg.starter.drafting import Drafts

__all__ = ["can_be_drafted", "first_trees", "profile_of"]


def can_be_drafted(record: Record) -> bool:
    """Whether a record has glosses, GRAID labels or UD dependencies."""
    return bool(record["words"]) and (
        record.is_glossed or any(record.get("graid") or ()) or any(record.get("deprels") or ())
    )


def first_trees(
    records: Sequence[Record],
    table: GlossTable | None = None,
    profile: Profile | None = None,
    scheme: Scheme | None = None,
) -> list[Record]:
    """Copies of the records that can be drafted, each with an automatic tree and a confidence.

    Give the whole corpus, of one language, at once: what each word and marker does is estimated
    from it. A record whose tree is a person's comes back as it is, and the others learn from it.
    """
    usable = list(filter(can_be_drafted, records))
    return [
        record.updated()
        if record.has_own_tree and not record.get("held_out")
        else record.updated(parser_tree=str(tree))
        if record.has_own_tree
        else record.without_analysis().updated(
            tree=str(tree), status="automatic", confidence=round(confidence, 4)
        )
        for record, (tree, confidence) in zip(
            usable, Drafts(usable, table, profile).trees(scheme), strict=True
        )
    ]


def profile_of(
    records: Sequence[Record], table: GlossTable | None = None, profile: Profile | None = None
) -> Profile:
    """The settings of `profile`, and for all others what the corpus suggests."""
    return Drafts(list(filter(can_be_drafted, records)), table, profile).profile
