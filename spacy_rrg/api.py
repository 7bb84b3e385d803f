"""Training, parsing and scoring from Python. Each does what the command of its name does."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

lazy from spacy.language import Language

from spacy_rrg.corpus.comparison import Gold, difference
from spacy_rrg.corpus.relabelling_log import Renaming
from spacy_rrg.errors import RRGError
from spacy_rrg.evaluation import Counts
from spacy_rrg.formats import Corpus, ReadOptions, records_of
from spacy_rrg.progress import Progress
from spacy_rrg.record import Record
from spacy_rrg.scheme import load_scheme
from spacy_rrg.starter.profile.files import load_profile
from spacy_rrg.training.data import read_data
from spacy_rrg.training.output import claimed_output
lazy from spacy_rrg.models.ensemble import use_device
lazy from spacy_rrg.parsing import load_model, parse_records
lazy from spacy_rrg.training import run
lazy from spacy_rrg.training.setup import Options, step_limit

# The component that each of these settings of `train` is for.
COMPONENT_SETTINGS = {
    "glosses": "rrg_gloss_mapper",
    "encoder": "rrg_encoder",
    "vectors": "rrg_lemma_embedder",
    "source": "rrg_source",
}


def train(
    trees: Corpus | list[Path] = (),
    *,
    output: str | Path,
    raw: Corpus | list[Path] = (),
    dev: Corpus | None = None,
    config: str | None = None,
    init: str | Path | None = None,
    rounds: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    profile: str | Path | None = None,
    scheme: str | Path | None = None,
    alignments: Path | None = None,
    gpu_id: int = -1,
    options: ReadOptions | None = None,
    progress: str = "none",
    **settings: str | Path | None,
) -> Language:
    """Train a model, write it to the folder `output`, and return it.

    `trees` and `raw` are records, a path or a list of paths. `settings` are `glosses`, `encoder`,
    `vectors` and `source`. `overrides` change the config, by dotted name.
    """
    if unknown := settings.keys() - COMPONENT_SETTINGS.keys():
        raise TypeError(f"train() has no setting {unknown.pop()!r}")
    language = load_profile(profile) if profile else None
    labels = load_scheme(scheme) if scheme else None
    data = read_data(trees, raw, dev, options or ReadOptions(), alignments)
    by_factory: dict[str, dict[str, Any]] = {}
    for name, value in settings.items():
        if value:
            by_factory.setdefault(COMPONENT_SETTINGS[name], {})[name] = value
    with claimed_output(Path(output)):
        use_device(gpu_id)
        changes = {**(overrides or {}), **step_limit(steps)}
        parent = str(init) if init else None
        chosen = Options(
            config, seed % 2**32, rounds, parent, changes, by_factory, language, labels
        )
        return run.train(data, Path(output), chosen, Progress(progress), bool(alignments))[0]


def parse(model: str | Path | Language, corpus: Corpus) -> list[Record]:
    """Copies of the records with automatic trees. A record with a person's tree stays as it is."""
    nlp = load_model(model) if isinstance(model, str | Path) else model
    return list(parse_records(nlp, records_of(corpus)))


def evaluate(
    gold: Corpus,
    predicted: Corpus | None = None,
    *,
    model: str | Path | Language | None = None,
    against: Corpus | None = None,
    options: ReadOptions | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """The scores of the `predicted` trees, or of a model's parses, as `evaluate --json` has them.

    With `against`, the key `against` has the difference from those trees, and its p-value.
    Unless `force` is given, a model is not scored on its training trees, and predictions that are
    the gold trees themselves are refused.
    """
    if (predicted is None) == (model is None):
        raise RRGError("name the trees to score, or a model with --model, but not both")
    options = options or ReadOptions()

    def read(corpus: Corpus, name: str) -> tuple[list[Record], str]:
        # A format that was named is for the gold file, and for the files that are named like it.
        alike = _suffix(corpus) == _suffix(gold)
        records = list(records_of(corpus, options if alike else replace(options, format=None)))
        return records, str(corpus) if isinstance(corpus, str | Path) else name

    records, name = read(gold, "the gold corpus")
    right = Gold(records, name, options.report)

    def score(corpus: Corpus, name: str) -> tuple[dict[str, Any], list[Counts]]:
        found, name = read(corpus, name)
        if not force:
            right.refuse_copies(found, name)
        return right.score(found, name)

    if model is None:
        scores, counts = score(predicted or (), "the predicted corpus")
    elif right.has_trees:
        scores, counts = _score_model(right, gold, model, force)
    else:
        raise RRGError(f"{name}: it has dependency trees alone, and a model gives RRG trees")
    if against is not None:
        other = score(against, "the other corpus")
        scores["against"] = {"f1": other[0]["f1"], **difference(counts, other[1])}
    return scores


def _score_model(
    right: Gold, gold: Corpus, model: str | Path | Language, force: bool
) -> tuple[dict[str, Any], list[Counts]]:
    nlp = load_model(model) if isinstance(model, str | Path) else model
    name = str(model) if nlp is not model else "the model"
    learnt = 0 if force else right.leave_out_learnt(nlp.meta, name)
    parsed = parse(nlp, [record.without_analysis() for record in right.records])
    if isinstance(gold, str | Path) and Path(gold).is_file():
        parsed = list(map(Renaming(Path(gold), nlp.path).parsed, parsed))
    scores, counts = right.score(parsed, name)
    return scores | {"training_trees_left_out": learnt}, counts


def _suffix(corpus: Corpus) -> str:
    return Path(corpus).suffix if isinstance(corpus, str | Path) else ""
