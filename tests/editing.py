"""Small corpora, and a stand-in for the parser, for the tests of the editor."""

import json
import sys
from functools import partial

from spacy_rrg.editor.logic.desk import Desk
from spacy_rrg.editor.logic.store import Store
from spacy_rrg.formats import read_corpus, write_corpus
from spacy_rrg.record import Record
from spacy_rrg.tree import Tree

FLAT = "(SENTENCE (CLAUSE (CORE (NP (PRO 0={})) (OP-TNS 1=mwe) (NUC (V 2=vyan)))))"
CROSSING = "(SENTENCE (CLAUSE (CORE (NP (PRO 0={})) (NUC (V 2=vyan))) (OP-TNS 1=mwe)))"
RAISE_OPERATOR = {"op": "attach", "nodes": [5], "target": 1}  # from FLAT to CROSSING


def sentence(name, tree=FLAT, status="automatic", **more):
    """A record whose first word is its id."""
    record = Record(id=name, words=[name, "mwe", "vyan"], glosses=["1SG", "REAL", "go"])
    if tree:
        record["tree"] = tree.format(name)
    if tree and status:
        record["status"] = status
    if record.standing == "automatic":
        record["confidence"] = 0.5
    return record.updated(**more)


def written(folder, records, name="corpus.jsonl"):
    write_corpus(records, folder / name)
    return folder / name


def on_disk(path):
    """The records by id, less the time at which each was checked."""
    records = {record["id"]: record for record in read_corpus(path)}
    for record in records.values():
        record.pop("checked_at", None)
    return records


class Person:
    """Works on sentence `a`, always on its newest version."""

    def __init__(self, folder, record):
        self.store = Store(written(folder, [record, sentence("b")]))
        self.desk = Desk(self.store)

    def __getattr__(self, step):
        return partial(getattr(self.desk, step), "a", self.store.version(0))

    @property
    def saved(self):
        return on_disk(self.store.path)["a"]

    @property
    def corrections(self):
        pairs = self.desk.history(self.store.records[0]).now.corrections
        return [(str(before), str(after)) for before, after, _ in pairs]


class FakeParser:
    """Doubts node 5, and thinks that whatever was corrected, the verb is an AUX."""

    def alternatives(self, record, count=5):
        leaves = [Tree("V", index=i, word=word) for i, word in enumerate(record["words"])]
        return [Tree("SENTENCE", [Tree(label, leaves)]).copy() for label in ("NP", "PP")]

    def certainty(self, record, tree):
        return {5: 0.3, 4: 0.99}

    def labels(self):
        return {("N-PROP", True), ("NP-WH", False)}

    def agree(self, record, edits):
        return Tree.parse(str(edits[-1].after).replace("(V ", "(AUX "))

    def catch_up(self, records):
        return iter([None] * any(record.has_own_tree for record in records))

    def parse(self, record):
        return record.updated(tree=str(self.alternatives(record)[1]), status="automatic")


# Stands in for `spacy-rrg`. `train` keeps its input in the model; `parse` gives CROSSING, and
# proposes roles if there is a file `propose`. Both wait while there is a file `hold-COMMAND`.
FAKE_COMMAND = f"""
import json, pathlib, shutil, sys, time
command, *arguments = sys.argv[1:]
output = pathlib.Path(arguments[arguments.index("--output") + 1])
print(json.dumps({{"stage": "fake " + command, "done": 1, "total": 4}}))
while pathlib.Path(__file__).with_name("hold-" + command).exists():
    time.sleep(0.01)
if pathlib.Path(__file__).with_name("fail").exists():
    sys.exit("error: the glosses are odd")
if command == "train":
    if output.exists():
        shutil.rmtree(str(output) + ".previous", ignore_errors=True)
        output.rename(str(output) + ".previous")
    output.mkdir()
    trees = len(open(arguments[0]).readlines()) if arguments[0].endswith("trees.jsonl") else 0
    (output / "meta.json").write_text(json.dumps({{"rrg": {{"trees": trees}}}}))
    (output / "arguments").write_text(" ".join(arguments), "utf-8")
    for name in arguments:
        if pathlib.Path(name).is_file():
            shutil.copy(name, output)
else:
    output.parent.mkdir(exist_ok=True)
    if pathlib.Path(__file__).with_name("warn").exists():
        print("warning:", arguments[1] + ": it is odd; see --language.", file=sys.stderr)
    with open(arguments[1], encoding="utf-8") as source, open(output, "w") as target:
        for record in map(json.loads, source):
            tree = {json.dumps(CROSSING)}.format(record["words"][0])
            if "tree" not in record:
                record.update(tree=tree, status="automatic", confidence=0.9)
            elif record.get("held_out"):
                record["parser_tree"] = tree
            elif pathlib.Path(__file__).with_name("propose").exists():
                record["proposed_roles"] = record["tree"].replace("(NP ", "(NP[ROLE=S] ")
            print(json.dumps(record), file=target)
"""


def use_fake_parser(folder, monkeypatch):
    (folder / "fake.py").write_text(FAKE_COMMAND, "utf-8")
    command = [sys.executable, "-S", str(folder / "fake.py")]
    monkeypatch.setattr("spacy_rrg.editor.logic.jobs.COMMAND", command)
    monkeypatch.setattr("spacy_rrg.editor.logic.advisor.load_parser", lambda model: FakeParser())
