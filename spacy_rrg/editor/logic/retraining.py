"""Training on a person's trees, and giving the other sentences new ones."""

import shutil
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from spacy_rrg.corpus.history import History
from spacy_rrg.corpus.relabelling_log import Renaming
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.editor.logic.desk import PARSERS_KEYS
from spacy_rrg.editor.logic.jobs import Job
from spacy_rrg.editor.logic.profile_file import settings_text
from spacy_rrg.editor.logic.store import Store, unused_path
from spacy_rrg.editor.logic.wording import counted
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_folder, previous_folder
from spacy_rrg.formats import read_corpus, write_corpus
from spacy_rrg.gloss.entries import Row, write_rows
from spacy_rrg.model_files import training_facts
from spacy_rrg.query.held_out import Accuracy, accuracy, parser_tree
from spacy_rrg.record import ANALYSIS_KEYS, Record
from spacy_rrg.tree import Tree

TRAINING, PARSING = "training", "parsing"
# A quick training learns the drafts of at most QUICK_RAW other sentences before a
# person's trees, and self-trains only while those are fewer than SELF_TRAIN_BELOW.
QUICK_RAW = 3000
SELF_TRAIN_BELOW = 25


def base_model(store: Store, named: Path | None) -> Path | None:
    """`CORPUS.base-model`: a copy of a model that knows what training afresh would lose.

    That is more trees than the corpus has, or a transformer. Each training starts from the copy.
    """
    base = Sidecar.BASE_MODEL.of(store.path)
    model = named or Sidecar.MODEL.of(store.path)
    if (model / "meta.json").exists() and not base.exists():
        learnt = training_facts(model).get("trees", 0) if named else 0
        has_transformer = (model / "rrg_transformer").is_dir()
        if has_transformer or learnt > sum(record.has_own_tree for record in store.records):
            with atomic_folder(base) as draft:
                shutil.copytree(model, draft, dirs_exist_ok=True)
    return base if base.exists() else None


def train(
    job: Job,
    store: Store,
    model: Path,
    config: str,
    glosses: Sequence[Row],
    profile: Mapping[str, str],
    scheme: str,
    base: Path | str | None,
) -> None:
    """Train on a copy of the corpus without its held-out sentences, so that editing can go on.

    `scheme` is the text of a scheme file.
    """
    with store.mutex:
        records = [record for record in store.records if not record.get("held_out")]
    trees = [record for record in records if record.has_own_tree]
    with tempfile.TemporaryDirectory() as folder:
        arguments: list[str | Path] = ["train"]
        if trees:
            write_corpus(trees, Path(folder, "trees.jsonl"))
            arguments.append(Path(folder, "trees.jsonl"))
        raw = [record.without_analysis() for record in records if not record.has_own_tree]
        if config == "fast":
            raw = raw[:: len(raw) // QUICK_RAW + 1]
            arguments += ["--rounds", "0"] * (len(trees) >= SELF_TRAIN_BELOW)
        if raw:
            write_corpus(raw, Path(folder, "raw.jsonl"))
            arguments += ["--raw", Path(folder, "raw.jsonl")]
        if glosses:
            write_rows(glosses, Path(folder, "glosses.tsv"))
            arguments += ["--glosses", Path(folder, "glosses.tsv")]
        for name, text in (("profile", settings_text(profile)), ("scheme", scheme)):
            Path(folder, f"{name}.toml").write_text(text, "utf-8")
            arguments += [f"--{name}", Path(folder, f"{name}.toml")]
        arguments += ["--init", base] if base else ["--config", config]
        job.command(TRAINING, *arguments, "--output", model.resolve())


def restore_previous(model: Path) -> None:
    """Swap a model with the one that it replaced."""
    previous = previous_folder(model)
    if not previous.is_dir():
        raise RRGError("There is no previous model.")
    aside = unused_path(previous.with_suffix(".replaced"))
    model.resolve().rename(aside)
    previous.rename(model.resolve())
    aside.rename(previous)


def describe_model(model: Path | str) -> str:
    """Tell one model from another by when, and on what, it was trained."""
    meta = Path(model, "meta.json")
    if not meta.exists():
        return f"the installed model {model}"
    when = time.strftime("%d %b %Y, %H:%M:%S", time.localtime(meta.stat().st_mtime)).lstrip("0")
    if (trees := training_facts(model).get("trees")) is None:
        return f"the model of {when}"
    learnt = counted(trees, "tree") if trees else "drafts alone"
    return f"the model of {when}, which learnt {learnt}"


def reparse(job: Job, store: Store, history: History, model: Path | str, old: list[Record]) -> str:
    """Parse what the parser has a say in, and compare the trees with those of the `old` records."""
    before = _held_out_parses(store)
    asked: set[tuple[str, ...]] = set()
    parsed = set()
    # An update may bring in sentences, or change them, while a round runs.
    while wanted := [r for r in store.records.copy() if _needs_parse(r) and _key(r) not in asked]:
        asked.update(map(_key, wanted))
        parses = _parse(job, store, model, wanted)
        with store.mutex, history.keeping(PARSING):
            parsed |= _save_parses(store, parses)
    total, changed = _count_changes(store, parsed, old)
    parts = [f"In use now: {describe_model(model)}."]
    if total:
        parts.append(f"Of {counted(total, 'sentence')} parsed, {changed:,} got a new tree.")
    if left := sum(not record.standing for record in store.records):
        parts.append(f"It could not parse {counted(left, 'sentence')}.")
    if proposals := sum(bool(record.proposal) for record in store.records):
        parts.append(f"It proposes roles for {proposals:,} of your trees.")
    return " ".join([*parts, _comparison(store, before)])


def fill_with_drafts(job: Job, store: Store, drafts: list[Record]) -> None:
    """Give drafts to the sentences with no tree, so that a person need not wait for training."""
    records = store.records.copy()
    # A held-out sentence gets its draft as `parser_tree`, if all automatic trees will be drafts.
    if any(record.standing == "automatic" for record in records):
        wanted = {record["id"] for record in records if not record.standing}
        drafts = [draft for draft in drafts if draft["id"] in wanted]
    if _save_parses(store, drafts):
        job.outcome = "The drafts are saved, and there is no new model."


def replace_with_drafts(
    store: Store, history: History, drafts: list[Record], old: list[Record]
) -> str:
    """Put drafts in place of automatic trees, and compare them with those of the `old` records."""
    if not drafts:
        raise RRGError("No sentence has glosses, so there can be no drafts")
    before = _held_out_parses(store)
    with store.mutex, history.keeping("drafting"):
        total, changed = _count_changes(store, _save_parses(store, drafts), old)
    said = f"Of {counted(total, 'sentence')} drafted, {changed:,} got a new tree."
    return f"{said} {_comparison(store, before)}"


def _count_changes(store: Store, ids: set[str], old: list[Record]) -> tuple[int, int]:
    """How many of these sentences have an automatic tree, and how many another than in `old`."""
    old_trees = {record["id"]: record.get("tree") for record in old}
    automatic = [r for r in store.records if r["id"] in ids and r.standing == "automatic"]
    return len(automatic), sum(r["tree"] != old_trees.get(r["id"]) for r in automatic)


def _needs_parse(record: Record) -> bool:
    return not record.has_own_tree or record.lacks_roles or bool(record.get("held_out"))


def _key(record: Record) -> tuple[str, ...]:
    return record["id"], *record["words"]


def _renamed(record: Record, key: str, rename: Callable[[Tree], Tree]) -> Record:
    return (
        record.updated(**{key: str(rename(Tree.parse(record[key])))}) if key in record else record
    )


def _parse(job: Job, store: Store, model: Path | str, records: list[Record]) -> list[Record]:
    records = [r if r.has_own_tree else r.without_analysis() for r in records]
    if renaming := Renaming(store.path, model):
        records = [_renamed(record, "tree", renaming.for_model) for record in records]
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, store.path.name), Path(folder, "parsed", "parsed.jsonl")
        write_corpus(records, source, "jsonl")
        job.command(PARSING, "parse", model, source, "--output", target, total=len(records))
        parsed = [record for record in read_corpus(target) if record.get("tree")]
    return [_renamed(renaming.parsed(new), "proposed_roles", renaming.from_model) for new in parsed]


def _save_parses(store: Store, parsed: Sequence[Record]) -> set[str]:
    """Give each sentence, as it is after the person's work meanwhile, what the parser says."""
    with store.mutex:
        store.refresh()
        changes = {}
        for new in parsed:
            record = store.get(new["id"])
            if record is None or record["words"] != new["words"]:
                continue
            keys: Sequence[str] = PARSERS_KEYS
            if not record.has_own_tree:
                record, keys = record.without_analysis(), ANALYSIS_KEYS
                if new.has_own_tree:  # the person has taken their tree back
                    continue
            elif not new.has_own_tree:  # the person has checked it meanwhile
                new = Record(parser_tree=new["tree"]) if record.get("held_out") else Record()
            said = {key: new[key] for key in keys if key in new}
            changes[store.position(record["id"])] = record.updated(**said)
        store.save(changes)
    return {record["id"] for record in changes.values()}


def _held_out_parses(store: Store) -> dict[str, str | None]:
    records = store.records.copy()
    return {r["id"]: parser_tree(r) if r.has_own_tree else r.get("tree") for r in records}


def _comparison(store: Store, before: dict[str, str | None]) -> str:
    """The accuracy of the new parses and, on the same held-out sentences, of those `before`."""

    def score(parses: dict[str, str | None]) -> Accuracy:
        return accuracy((record, parses.get(record["id"])) for record in store.records.copy())

    new, old = score(_held_out_parses(store)), score(before)
    if not (new.scores and old.scores and new.sentences == old.sentences):
        return new.describe()
    return f"{new.describe()} The trees before had {old.scores[0]:.1f} on the same sentences."
