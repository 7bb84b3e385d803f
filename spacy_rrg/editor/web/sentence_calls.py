"""The calls of the Trees view."""

from typing import Any, Literal

from spacy_rrg.corpus.recordings import recording_names
from spacy_rrg.corpus.update import is_missing
from spacy_rrg.editor.logic.advisor import changed_nodes
from spacy_rrg.editor.logic.desk import current_tree
from spacy_rrg.editor.logic.disputes import disputes, kept_trees
from spacy_rrg.editor.logic.finder import Filter
from spacy_rrg.editor.web.session import Json, Session, call
from spacy_rrg.errors import RRGError
from spacy_rrg.gloss.table import GlossTable
from spacy_rrg.record import Record
from spacy_rrg.render import tree_svg
from spacy_rrg.render.capitals import gloss_runs
from spacy_rrg.render.html import example_table
from spacy_rrg.render.text import interlinear
from spacy_rrg.render.tiers import is_right_to_left, token_tiers, word_tiers
from spacy_rrg.tree import Tree

Style = Literal["treebank", "textbook"]


def record_named(session: Session, id: str) -> Record:
    return session.project.desk.show(id)[0]


def lines_of(record: Record, glosses: GlossTable) -> Json:
    """A sentence as an example: affixes have their hyphens, and glosses their small capitals."""
    lines: Json = token_tiers(record, glosses)
    lines["glosses"] = [gloss_runs(gloss, glosses) for gloss in lines.get("glosses", ())]
    said = {key: record.get(key) for key in ("id", "translation")}
    return {**lines, **said, "is_recorded": bool(recording_names(record))}


@call
def listing(session: Session, status: str = "queue", text: str = "", query: str = "") -> Json:
    """The ids of a whole list. The page keeps them, so no other tab can reorder its list."""
    store = session.project.store
    with store.mutex:
        store.refresh()
        positions, drawn = session.project.finder.listing(Filter(status, text, query))
        ids = [record["id"] for record in store.records]
    return {"ids": [ids[i] for i in positions], "drawn": [ids[i] for i in drawn]}


@call
def rows(session: Session, ids: list[str]) -> list[Json]:
    """What a list shows of these sentences."""
    records = (session.project.store.get(id) or Record(words=["(removed)"]) for id in ids)
    return [
        {
            "id": id,
            "text": " ".join(word_tiers(record)["words"][:20]),
            "translation": (record.get("translation") or "")[:120],
            "standing": record.standing,
        }
        for id, record in zip(ids, records, strict=True)
    ]


@call
def labels(session: Session) -> Json:
    return {**session.project.labels(), "stacks": session.project.schemes.scheme.stacks}


@call
def sentence(session: Session, id: str, style: Style = "treebank") -> Json | None:
    """All that the page shows of a sentence; None if it is no longer in the corpus."""
    project = session.project
    with project.store.mutex:
        project.store.refresh()
        if project.store.get(id) is None:
            return None
        record, version = project.desk.show(id)
        history = project.desk.history(record)
        view = {
            "id": id,
            "version": version,
            "standing": record.standing,
            "confidence": record.get("confidence"),
            "held_out": bool(record.get("held_out")),
            "is_early": record is not project.store.get(id),
            "notes": str(record.get("notes") or ""),
            "problems": [session.worded(problem) for problem in record.get("problems") or ()],
            "is_recorded": bool(recording_names(record)),
            "is_missing": is_missing(record),
            "disputes": disputes(record),
            "steps": len(history.past),
            "can_redo": bool(history.future),
            "revision": project.store.revision,
            "right_to_left": is_right_to_left(" ".join(record["words"])),
        }
    try:
        tree = current_tree(record)
    except RRGError as error:
        return {**view, "error": str(error)}
    scheme = project.schemes.scheme
    positions = {node: position for position, node in enumerate(tree.nodes())}
    parents = {child: positions[parent] for child, parent in tree.parents().items()}
    view["tree"] = str(tree)
    view["proposed_roles"] = bool(record.proposal)
    view["svg"] = tree_svg(tree, record, style, scheme, project.finder.fitted_glosses())
    view["nodes"] = [
        {"label": n.label, "parent": parents.get(n), "token": n.index if n.index >= 0 else None}
        for n in positions
    ]
    view["violations"] = [
        {"node": positions[node], "message": message} for node, message in scheme.violations(tree)
    ]
    return view


def _saved(session: Session, id: str, style: Style, **more: Any) -> Json:
    return {**(sentence(session, id, style) or {}), **more}


@call
def edit(
    session: Session,
    id: str,
    version: str,
    edit: Json,
    held_out: bool = False,
    style: Style = "treebank",
) -> Json:
    scheme = session.project.schemes.scheme
    edit = {**edit, "stacks": list(scheme.stacks), "arguments": scheme.arguments}
    with session.project.store.mutex:
        selected = session.project.desk.edit(id, version, edit, held_out)
        return _saved(session, id, style, selected=selected)


@call
def choose(
    session: Session,
    id: str,
    version: str,
    tree: str,
    agrees: bool = False,
    held_out: bool = False,
    style: Style = "treebank",
) -> Json:
    session.project.desk.choose(id, version, tree, agrees, held_out)
    return _saved(session, id, style, selected=0)


@call
def approve(
    session: Session, id: str, version: str, held_out: bool = False, style: Style = "treebank"
) -> Json:
    session.project.desk.approve(id, version, held_out)
    return _saved(session, id, style)


@call
def undo(
    session: Session, id: str, version: str, redo: bool = False, style: Style = "treebank"
) -> Json:
    session.project.desk.undo(id, version, redo)
    return _saved(session, id, style)


@call
def check_roles(
    session: Session,
    id: str,
    version: str,
    accept: bool,
    held_out: bool = False,
    style: Style = "treebank",
) -> Json:
    session.project.desk.check_roles(id, version, accept, held_out)
    return _saved(session, id, style)


@call
def note(session: Session, id: str, version: str, notes: str, before: str) -> str:
    """Gives the note as it was saved, with whatever another tab has written meanwhile."""
    with session.project.store.mutex:
        session.project.desk.note(id, version, notes, before)
        return record_named(session, id).get("notes", "")


@call
def settle(
    session: Session, id: str, version: str, number: int, take: bool, style: Style = "treebank"
) -> Json:
    session.project.desk.settle(id, version, number, take)
    return _saved(session, id, style)


@call
def dismiss(session: Session, id: str, version: str, style: Style = "treebank") -> Json:
    session.project.desk.dismiss(id, version)
    return _saved(session, id, style)


def _proposal(session: Session, record: Record, tree: Tree, style: str) -> Json:
    project = session.project
    return {
        "tree": str(tree),
        "svg": tree_svg(
            tree, record, style, project.schemes.scheme, project.finder.fitted_glosses()
        ),
        "changed": changed_nodes(current_tree(record), tree),
        "replaced": changed_nodes(tree, current_tree(record)),
    }


@call
def advice(session: Session, id: str, style: Style = "treebank") -> Json | None:
    """The parser's doubts about a tree that is still in the making, and what it offers."""
    project = session.project
    with project.store.mutex:
        if project.store.get(id) is None:
            return None
        record, version = project.desk.show(id)
        corrections = project.desk.history(record).now.corrections
    if record.standing not in ("automatic", "corrected") or record.get("supplied_tree"):
        return {"version": version, "certainty": {}, "offer": None}
    offer = project.advisor.offer(record, corrections)
    return {
        "version": version,
        "certainty": project.advisor.certainty(record, record.tree()),
        "offer": offer and _proposal(session, record, offer, style),
    }


@call
def alternatives(session: Session, id: str, style: Style = "treebank") -> list[Json]:
    """Every other tree that is known for a sentence."""
    record = record_named(session, id)
    parses = enumerate(session.project.advisor.alternatives(record), 1)
    seen = {str(current_tree(record))}
    found = []
    for title, tree in [*kept_trees(record), *((f"Parse {n}", tree) for n, tree in parses)]:
        if str(tree) not in seen:
            seen.add(str(tree))
            found.append({"title": title, **_proposal(session, record, tree, style)})
    return found


@call
def example(session: Session, id: str) -> Json:
    record, glosses = record_named(session, id), session.project.finder.fitted_glosses()
    return {
        "html": example_table(record, (), glosses),
        "text": interlinear(record, glosses=glosses),
    }
