"""A person's changes to single sentences: each checked, saved and open to undoing."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from spacy_rrg.advice.corrections import Edit
from spacy_rrg.corpus import conflicts
from spacy_rrg.editor.logic.edits import apply_edit, flat_tree
from spacy_rrg.editor.logic.notes import join_notes
from spacy_rrg.editor.logic.store import StaleError, Store
from spacy_rrg.errors import RRGError
from spacy_rrg.record import CHECKED, Record
from spacy_rrg.tree import Tree, without_roles

MAX_NOTES = 100_000
_SHOWN_KEPT = 200
# What a reparse may change in a sentence that has a person's tree.
PARSERS_KEYS = ("proposed_roles", "parser_tree")

Corrections = tuple[Edit, ...]


class _Step(NamedTuple):
    record: Record
    corrections: Corrections


@dataclass
class UndoHistory:
    now: _Step
    past: list[_Step] = field(default_factory=list)
    future: list[_Step] = field(default_factory=list)


def current_tree(record: Record) -> Tree:
    """The tree that a person sees: with proposed roles, and flat if there is none."""
    if not record.validate()["words"]:
        raise record.error("it has no words")
    if proposal := record.proposal:
        return Tree.parse(proposal, record["words"])
    return record.tree() if record.get("tree") else flat_tree(record)


class Desk:
    """Every method takes the version of the sentence that the person saw, and refuses an old one.

    A reparse alone makes no version old: the step is done on the tree that the person saw.
    `held_out` says that the sentence was drawn at random, and so must never be trained on.
    `early_parse` may have a newer automatic tree for a sentence, which is shown and not saved.
    """

    def __init__(
        self, store: Store, early_parse: Callable[[Record], Record | None] = lambda record: None
    ) -> None:
        self._store, self._early_parse = store, early_parse
        self._histories: dict[str, UndoHistory] = {}
        self._shown: dict[tuple[str, str], Record] = {}

    def show(self, key: str) -> tuple[Record, str]:
        """A sentence, and the version by which later steps can name what was shown."""
        with self._store.mutex:
            position = self._store.position(key)
            record, version = self._store.records[position], self._store.version(position)
            if early := self._early_parse(record):
                record, version = early, f"{version}-{zlib.crc32(early['tree'].encode()):x}"
            self._shown.pop((key, version), None)
            self._shown[key, version] = record
            if len(self._shown) > _SHOWN_KEPT:
                del self._shown[next(iter(self._shown))]
            return record, version

    def forget_shown(self) -> None:
        """After a relabelling, no step may bring back a tree that a page still shows."""
        with self._store.mutex:
            self._shown.clear()

    def edited(self) -> list[Record]:
        """The sentences that were changed in this sitting, as they were left."""
        return [history.now.record for history in list(self._histories.values())]

    def history(self, record: Record) -> UndoHistory:
        """The steps so far. They are forgotten if something else has changed the sentence."""
        history = self._histories.get(record["id"])
        if history and _own(history.now.record) == _own(record):
            return history
        return UndoHistory(_Step(record, ()))

    def edit(self, key: str, version: str, edit: Mapping[str, Any], held_out: bool = False) -> int:
        """Apply a correction (see `apply_edit`), and return the position of the node to select.

        Proposed roles follow their nodes, and stay proposed until the person sets a role.
        """
        with self._store.mutex:
            record = self.seen(key, version)
            done, selected = apply_edit(current_tree(record), edit)
            tree = str(done.after)
            sets_role = edit.get("op") == "role" or "[ROLE=" in str(edit.get("label"))
            if tree == str(done.before) and not (sets_role and record.proposal):
                return selected
            if record.proposal and not sets_role:
                changed = _with_tree(record, without_roles(tree), held_out)
                changed["proposed_roles"] = tree
            else:
                changed = _with_tree(record, tree, held_out)
                if sets_role or (_has_roles(record) and not _has_roles(changed)):
                    changed["roles_checked"] = True
            self._step(record, changed, (*self.history(record).now.corrections, done))
            return selected

    def choose(self, key: str, version: str, tree: str, agrees: bool, held_out: bool) -> None:
        """Take a whole tree. Unless it `agrees` with the corrections so far, they lapse."""
        with self._store.mutex:
            record = self.seen(key, version)
            tree = str(Tree.parse(tree, record["words"]))
            if any(one[:2] == ("tree", tree) for one in conflicts.alternatives(record)):
                chosen = conflicts.take(_taken_over(record, held_out), "tree", tree)
            else:
                chosen = _with_tree(record, tree, held_out)
            self._step(record, chosen, self.history(record).now.corrections if agrees else ())

    def check_roles(self, key: str, version: str, accept: bool, held_out: bool = False) -> None:
        """Make the roles that are shown the person's own, or say that the tree has none."""
        with self._store.mutex:
            record = self.seen(key, version)
            if not record.get("tree"):
                raise RRGError("This sentence has no tree yet.")
            tree = str(current_tree(record))
            checked = _with_tree(record, tree if accept else without_roles(tree), held_out)
            if record.standing == "approved":
                checked["status"] = "approved"
            self._keep(record, checked.updated(roles_checked=True))

    def approve(self, key: str, version: str, held_out: bool = False) -> None:
        """Approve the tree as it is shown, with any proposed roles."""
        with self._store.mutex:
            record = self.seen(key, version)
            if not record.get("tree"):
                raise RRGError("This sentence has no tree to approve yet.")
            if proposal := record.validate().proposal:
                approved = _with_tree(record, proposal, held_out)
            else:
                approved = _taken_over(record, held_out)
            approved["status"] = "approved"
            if _has_roles(approved) or self._was_parsed_with_roles(approved):
                approved["roles_checked"] = True
            self._keep(record, conflicts.keep_mine(approved, "tree"))

    def settle(self, key: str, version: str, number: int, take: bool) -> None:
        """Take one of `conflicts.alternatives`, or keep one's own value. Both stay reachable."""
        with self._store.mutex:
            record = self.seen(key, version)
            if not 0 <= number < len(others := conflicts.alternatives(record)):
                raise RRGError("This sentence has no such conflict.")
            name, value, _ = others[number]
            if take:
                self._step(record, conflicts.take(record, name, value), ())
            else:
                self._keep(record, conflicts.keep_mine(record, name))

    def dismiss(self, key: str, version: str) -> None:
        """Clear what an import or an update has flagged."""
        with self._store.mutex:
            record = self.seen(key, version)
            self._keep(record, _without(record, "problems"))

    def note(self, key: str, version: str, notes: str, before: str | None = None) -> None:
        """Save a note. Given what it was `before`, another tab's changes to it are kept too."""
        if len(notes) > MAX_NOTES:
            raise RRGError(f"A note can have {MAX_NOTES:,} characters at most.")
        with self._store.mutex:
            record, current = self._current(key)
            if current.partition("-")[0] != version.partition("-")[0]:
                raise StaleError("The words of this sentence were changed elsewhere.")
            if before is not None:
                notes = join_notes(before, str(record.get("notes") or ""), notes)
            self._save(record.updated(notes=notes) if notes else _without(record, "notes"))

    def undo(self, key: str, version: str, redo: bool = False) -> None:
        with self._store.mutex:
            record = self.seen(key, version)
            history = self.history(record)
            source, target = history.past, history.future
            if redo:
                source, target = target, source
            if not source:
                raise RRGError(f"There is nothing to {'redo' if redo else 'undo'}.")
            self._save(_brought_up_to(record, source[-1].record))
            target.append(history.now)
            history.now = source.pop()

    def _current(self, key: str) -> tuple[Record, str]:
        self._store.refresh()
        if (record := self._store.get(key)) is None:
            raise StaleError(f"Sentence {key} is no longer in the corpus, so nothing was saved.")
        return record, self.show(key)[1]

    def seen(self, key: str, version: str) -> Record:
        """The sentence as the person saw it, unless more than a reparse has changed it since."""
        record, _ = self._current(key)
        shown = self._shown.get((key, version))
        if shown is None or _own(shown) != _own(record):
            raise StaleError(
                "This sentence was changed elsewhere, so your last step was not saved. Here it "
                "is as it is now."
            )
        shown = _brought_up_to(record, shown)
        if record.standing == "automatic" and record["tree"] != shown.get("tree"):
            shown["parser_tree"] = record["tree"]
        return shown

    def _was_parsed_with_roles(self, record: Record) -> bool:
        """Then a tree with no role has none, as where all arguments are unspoken."""
        automatic = (other for other in self._store.records if other.standing == "automatic")
        return "automatic_tree" in record and any(map(_has_roles, automatic))

    def _keep(self, old: Record, new: Record) -> None:
        """A step that leaves the corrections as they are."""
        if new != old:
            self._step(old, new, self.history(old).now.corrections)

    def _step(self, old: Record, new: Record, corrections: Corrections) -> None:
        history = self.history(old)
        self._save(new)
        past = [*history.past, history.now._replace(record=old)]
        self._histories[new["id"]] = UndoHistory(_Step(new, corrections), past)

    def _save(self, record: Record) -> None:
        self._store.save({self._store.position(record["id"]): record}, by_hand=True)


def _own(record: Record) -> Record:
    """What neither a reparse nor a note changes."""
    kept = record if record.has_own_tree else record.without_analysis()
    return _without(kept, "notes", *PARSERS_KEYS)


def _brought_up_to(now: Record, earlier: Record) -> Record:
    """An earlier state with today's notes, whose text box has its own undo, and today's parse."""
    keys = ("notes", "parser_tree") if earlier.has_own_tree else ("notes",)
    kept = {key: now[key] for key in keys if key in now}
    return _without(earlier, "notes", "parser_tree").updated(**kept)


def _has_roles(record: Record) -> bool:
    return "[ROLE=" in (record.get("tree") or "")


def _without(record: Mapping[str, Any], *keys: str) -> Record:
    return Record({key: value for key, value in record.items() if key not in keys})


def _taken_over(record: Record, held_out: bool) -> Record:
    """The record as it passes from the parser to a person."""
    taken = _without(record, "confidence")
    if record.standing == "automatic":
        taken["automatic_tree"] = record["tree"]
    if held_out and not record.has_own_tree:
        taken["held_out"] = True
    if not taken.get("held_out"):
        taken.pop("parser_tree", None)
    if record.standing not in CHECKED:
        taken.setdefault("checked_at", datetime.now(UTC).isoformat())
    return taken


def _with_tree(record: Record, tree: str, held_out: bool) -> Record:
    changed = _without(_taken_over(record, held_out), "heads", "supertags", "proposed_roles")
    if record.standing == "supplied":
        changed["supplied_tree"] = record["tree"]
    return changed.updated(tree=tree, status="corrected")
