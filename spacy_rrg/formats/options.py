"""What a user can say about how a corpus is to be read."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from spacy_rrg.inputs.refusal import Refusal

# What a marker, a tier or a column can hold.
ROLES = (
    "id",
    "text",
    "words",
    "morphs",
    "glosses",
    "pos",
    "translation",
    "speaker",
    "notes",
    "start",
    "end",
    "title",
    "media",
    "graid",
)


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    # Told of each record that was kept in spite of a fault, by file, line and id.
    report: Callable[[str], None] = warnings.warn
    # The language of glosses and translations; it is chosen where a file has several.
    language: str | None = None
    # The marker, tier or column for a role, where the user names it; "" leaves the role out.
    fields: Mapping[str, str] = field(default_factory=dict)
    # Parsing the trees is most of the work. A caller that checks them itself can leave it out.
    check_trees: bool = True
    # Whether a record that is just as its line of JSON Lines has it keeps that line, as `line`.
    keep_lines: bool = False
    # Whether a record from ELAN has its `annotation_id` even if the file names no recording.
    annotation_ids: bool = False

    def quiet(self) -> ReadOptions:
        """For a reading whose problems the user has been told of, or did not ask about."""
        return replace(self, report=lambda problem: None)


class NotACorpus(Refusal):
    """The file holds something else. In a folder it is skipped, and the user is told."""
