"""From a config and the user's options to a pipeline that has been fitted to the corpus."""

import inspect
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import spacy
from confection import Config, ConfigValidationError
from spacy.language import Language

from spacy_rrg.errors import RRGError
from spacy_rrg.files import read_text
from spacy_rrg.pipeline.aligner import WordAligner
from spacy_rrg.pipeline.arc_scorer import ArcScorer
from spacy_rrg.pipeline.decoder import Decoder
from spacy_rrg.pipeline.items import Item
from spacy_rrg.pipeline.loading import load_model
from spacy_rrg.pipeline.step import Step, steps_before, steps_of
from spacy_rrg.pipeline.supertagger import Supertagger
from spacy_rrg.record import Record
from spacy_rrg.resources import CONFIGS
from spacy_rrg.scheme import Scheme
from spacy_rrg.starter.profile import Profile

_STEP_LIMIT = "components.rrg_supertagger.schedule.max_steps"


@dataclass(frozen=True)
class Recipe:
    """The `[recipe]` block of a config. Steps are shares of the supertagger's schedule."""

    draft_steps: float = 0.0  # for learning the drafts before the trees
    download: bool = False  # whether the drafts may fetch the English parser
    rounds: int = 1  # of self-training
    round_steps: float = 1.0
    round_limit: int = 0  # the most steps in a round; 0 leaves it to the schedule
    students: int = 1  # networks that learn from automatic trees
    student_width: int = 0  # of their BiLSTM; 0 means the config's
    per_round: int = 0  # so many parses of least weight join in each round; 0 means all, afresh
    warm: bool = True  # each model starts from the weights of the one before
    sure_share: float = 0.0  # the least share of a person's trees in a batch


@dataclass
class Options:
    config: str | None = None
    seed: int = 0
    rounds: int | None = None
    init: str | None = None
    overrides: dict[str, Any] = field(default_factory=dict)  # of the config, by dotted name
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # for `fit`, by factory
    profile: Profile | None = None
    scheme: Scheme | None = None


def step_limit(steps: int | None) -> dict[str, Any]:
    """The override that allows at most so many steps in each stage."""
    return {_STEP_LIMIT: steps} if steps else {}


def config_path(name: str) -> Path:
    shipped = {path.stem: path for path in CONFIGS.glob("*.cfg")}
    if name not in shipped and not Path(name).is_file():
        raise RRGError(
            f"--config {name}: there is no such file. Ours are: {', '.join(sorted(shipped))}."
        )
    return shipped.get(name, Path(name))


class Setup:
    """The pipeline to train. With `--init`, what that model knows is carried over."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.init = load_model(options.init) if options.init else None
        name = options.config or "default"
        inherited = self.init.config.to_str() if self.init and not options.config else None
        text = inherited or read_text(config_path(name))
        overrides = dict(options.overrides)
        limit = overrides.pop(_STEP_LIMIT, None)  # for this run alone, so it is not saved
        try:
            config = Config().from_str(text, overrides=overrides, interpolate=False)
            config["system"] = {**config.get("system", {}), "seed": options.seed}
            self.nlp = spacy.util.load_model_from_config(config, auto_fill=True)
            self.recipe = _recipe(self.nlp.config.interpolate().get("recipe", {}))
        except (ValueError, KeyError, TypeError, ConfigValidationError) as error:
            cause = " ".join(str(error).split())[:400]
            raise RRGError(f"{name}: the config cannot be used: {cause}") from None
        self.tagger: Supertagger = only(self.nlp, Supertagger)
        if limit:
            self.tagger.schedule = replace(self.tagger.schedule, max_steps=int(limit))
        _check_components(self.nlp, options.init if inherited else name)
        factories = set(self.nlp.pipe_factories.values())
        has_source = self.init and "rrg_source" in self.init.pipe_factories.values()
        if has_source or options.settings.get("rrg_source"):
            for factory in ("rrg_aligner", "rrg_source"):
                if factory not in factories:
                    self.nlp.add_pipe(factory, before=self.tagger.name)
            only(self.nlp, WordAligner).always = True
        self.settings = dict(options.settings)
        if "rrg_transformer" in factories and "rrg_encoder" in self.settings:
            self.settings["rrg_transformer"] = self.settings.pop("rrg_encoder")  # `--encoder`
        for factory, settings in self.settings.items():
            if settings and factory not in self.nlp.pipe_factories.values():
                raise RRGError(
                    f"--{next(iter(settings))}: the config {name} has no {factory} to use it"
                )

    def fit(self, records: list[Record]) -> list[Item]:
        """Let the components before the networks learn the corpus, and compute its features."""
        items = list(map(Item.of, records))
        blocks = self.nlp.config.interpolate()["initialize"]["components"]
        olds = {type(step): step for step in steps_of(self.init)} if self.init else {}
        for step in steps_before(self.nlp, self.tagger):
            if old := olds.get(type(step)):
                step.from_bytes(old.to_bytes())
            given = self.settings.get(self.nlp.pipe_factories[step.name], {})
            settings = {**blocks.get(step.name, {}), **given}
            if unknown := settings.keys() - inspect.signature(step.fit).parameters.keys():
                raise RRGError(
                    f"[initialize.components.{step.name}] has no setting {unknown.pop()}"
                )
            step.fit(items, **settings)
            step.process(items)
        return items


def _check_components(nlp: Language, origin: object) -> None:
    only(nlp, Decoder)
    if len({only(nlp, kind).model.attrs["grammar"] for kind in (Supertagger, ArcScorer)}) > 1:
        raise RRGError(f"{origin}: the supertagger and the arc scorer are of different models")
    for name, component in nlp.components:
        if not isinstance(component, Step) and hasattr(component, "model"):
            raise RRGError(
                f"{origin}: `train` cannot train its component {name}. Train a model of our "
                "components alone (see --config), and join it to others with spacy_rrg.add_to."
            )


def _recipe(block: dict[str, Any]) -> Recipe:
    known = {name: type(default) for name, default in asdict(Recipe()).items()}
    for name, value in block.items():
        if name not in known or not isinstance(value, int | float) or value < 0:
            raise ValueError(
                f"[recipe] {name} = {value!r}; it takes numbers for {', '.join(known)}"
            )
    return Recipe(**{name: known[name](value) for name, value in block.items()})


def only(nlp: Language, kind: type[Step]) -> Any:
    found = [step for step in steps_of(nlp) if isinstance(step, kind)]
    if len(found) != 1:
        raise RRGError(f"the pipeline must have one {kind.__name__}, and it has {len(found)}")
    return found[0]
