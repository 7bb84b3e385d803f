"""An open corpus, with its model, its settings and the job that runs on it."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from spacy_rrg.corpus.checking import Findings, check
from spacy_rrg.corpus.guard import corpus_lock
from spacy_rrg.corpus.relabelling_log import Renaming
from spacy_rrg.corpus.sidecars import Sidecar
from spacy_rrg.editor.logic import retraining
from spacy_rrg.editor.logic.advisor import Advisor
from spacy_rrg.editor.logic.changes import Changes
from spacy_rrg.editor.logic.desk import Desk
from spacy_rrg.editor.logic.drafter import DRAFTING, Drafter
from spacy_rrg.editor.logic.finder import Finder
from spacy_rrg.editor.logic.jobs import Job
from spacy_rrg.editor.logic.labels import Used, offered_labels, used_labels
from spacy_rrg.editor.logic.profile_file import ProfileFile
from spacy_rrg.editor.logic.retraining import PARSING, TRAINING
from spacy_rrg.editor.logic.settings import GlossFile, RecordingFolders, SchemeFile
from spacy_rrg.editor.logic.store import Store
from spacy_rrg.errors import RRGError
from spacy_rrg.files import previous_folder
from spacy_rrg.model_files import package_folder, training_facts
from spacy_rrg.record import Record

_UNPARSED = "The model was changed, but the trees are still those of the one before."


class Project:
    """`model` is a folder or an installed package. The default is `CORPUS.model`, once trained."""

    def __init__(
        self,
        path: Path,
        model: str | None = None,
        scheme: str | None = None,
        glosses: Path | None = None,
        profile: Path | None = None,
    ) -> None:
        with ExitStack() as stack:
            stack.enter_context(corpus_lock(path))
            self.store = Store(path)
            self.schemes = SchemeFile(path, self.store.records, scheme)
            self._package = model if model and package_folder(model) else None
            self._base = self._package
            self._named = Path(model) if model and not self._package else None
            self.model_folder = self._named or Sidecar.MODEL.of(path)
            self.glosses = GlossFile(path, glosses, self._package or self.model_folder)
            self.profile = ProfileFile(path, profile, self._package or self.model_folder)
            self._load_advisor()
            self._lock = stack.pop_all()
        self.recordings = RecordingFolders(path)
        self.drafter = Drafter(self.store)
        self._is_redrafting = False  # whether the running job will see a change of the profile
        self.desk = Desk(self.store, lambda record: self.advisor.early_parse(record))
        self.changes = Changes(self.store, self.schemes, self._follow_labels)
        self.finder = Finder(self.store, lambda: (self.glosses.table, self.schemes.scheme))
        self.job: Job | None = None
        self.jobs = 0
        self._before_job: list[Record] = []
        self._warm = False
        self._counts: tuple[object, Counter[str]] = (None, Counter())
        self._used: tuple[object, Used] = (None, Counter())
        self._findings: tuple[object, Findings] = (None, Findings())

    def close(self) -> None:
        if self.job:
            self.job.cancel()
            self.job.wait(10)
        with self.store.mutex:
            self._lock.close()

    @property
    def model(self) -> Path | str | None:
        trained = (self.model_folder / "meta.json").exists()
        return self._package or (self.model_folder if trained else None)

    @property
    def previous_model(self) -> Path | None:
        previous = previous_folder(self.model_folder)
        return previous if previous.is_dir() else None

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.state == "running"

    @property
    def follows_profile(self) -> bool:
        """Whether the automatic trees rest on drafts alone, and on no learnt trees."""
        if not self.model:
            return True
        has_base = self._base or Sidecar.BASE_MODEL.of(self.store.path).exists()
        return not has_base and training_facts(self.model).get("trees") == 0

    def warm_up(self) -> None:
        """Start the slow preparations. They compete with the first page, so they come after it."""
        if not self._warm:
            self._warm = True
            threading.Thread(target=self._prepare, daemon=True).start()

    def counts(self) -> Counter[str]:
        """The number of sentences of each standing, and of those that are `unparsed`."""
        if self._counts[0] != (state := (self.store.loads, self.store.saves)):
            standings = (record.standing or "unparsed" for record in self.store.records)
            self._counts = state, Counter(standings)
        return self._counts[1]

    def labels(self) -> dict[str, dict[str, str]]:
        """The labels to offer. Automatic trees are read once after each change to them all."""
        revision, records = self.store.revision, self.store.records.copy()
        if self._used[0] != revision:
            self._used = revision, used_labels(records)
        used = self._used[1] + used_labels(self.desk.edited()) + Counter(self.advisor.labels())
        return offered_labels(self.schemes.scheme, used)

    def findings(self) -> Findings:
        state = (self.store.loads, self.store.saves, self.glosses.table, self.schemes.scheme)
        if self._findings[0] != state:
            records = self.store.records.copy()
            self._findings = state, check(records, self.glosses.table, self.schemes.scheme)
        return self._findings[1]

    def train(self, config: str) -> None:
        """Train, keeping the last model, and give new trees to the sentences that no person did."""

        drafts = not self.model and "unparsed" in self.counts()

        def work(job: Job) -> str:
            self.glosses.refresh()
            table, profile = self.glosses.table, self.profile.load()
            if drafts:
                made = self.drafter.drafts(job, table, profile, self.schemes.scheme)
                retraining.fill_with_drafts(job, self.store, made)
            settings = table.overrides, self.profile.load().given, self.schemes.text()
            base = self._base or retraining.base_model(self.store, self._named)
            with self.advisor.catching_up(self.store.records.copy(), self._show_anew):
                retraining.train(job, self.store, self.model_folder, config, *settings, base)
                self._package = None
                job.outcome = _UNPARSED
                return self._use_model(job)

        self._start("training", [DRAFTING] * drafts + [TRAINING, PARSING], work)

    def redraft(self) -> None:
        """Put drafts in place of all automatic trees."""

        def work(job: Job) -> str:
            job.outcome = "The trees are as they were."
            try:
                while True:  # the profile may be changed again meanwhile
                    self.glosses.refresh()
                    table, profile = self.glosses.table, self.profile.load()
                    drafts = self.drafter.drafts(job, table, profile, self.schemes.scheme)
                    with self.store.mutex:
                        if self.profile.load().given == profile.given:
                            self._is_redrafting = False
                            break
            finally:
                self._is_redrafting = False
            history = self.changes.history
            return retraining.replace_with_drafts(self.store, history, drafts, self._before_job)

        with self.store.mutex:
            self.refuse_while_busy()
            self._is_redrafting = True
            self._start("drafting", [DRAFTING], work)

    def redraft_if_wanted(self) -> bool:
        """After a change of the profile. Gives whether the drafts will follow it."""
        with self.store.mutex:
            if self.follows_profile and not self.is_busy:
                self.redraft()
                return True
            return self._is_redrafting

    def reparse(self) -> None:
        if not self.model:
            raise RRGError("There is no model yet. Train one first.")
        self._start("parsing", [PARSING], self._use_model)

    def restore_model(self) -> None:
        def work(job: Job) -> str:
            retraining.restore_previous(self.model_folder)
            job.outcome = _UNPARSED
            return self._use_model(job)

        self._start("parsing", [PARSING], work)

    def refuse_while_busy(self) -> None:
        if self.is_busy:
            raise RRGError("The parser is at work. Wait for it, or stop it.")

    def _start(self, name: str, steps: Sequence[str], work: Callable[[Job], str]) -> None:
        with self.store.mutex:
            self.refuse_while_busy()
            self._before_job = self.store.records.copy()
            self.job = Job(name, steps, work)
            self.jobs += 1

    def _show_anew(self) -> None:
        with self.store.mutex:
            self.store.revision += 1

    def _load_advisor(self) -> None:
        self.advisor = Advisor(self.model, Renaming(self.store.path, self.model))

    def _follow_labels(self) -> None:
        self.desk.forget_shown()
        self.advisor.renaming = Renaming(self.store.path, self.model)

    def _use_model(self, job: Job) -> str:
        try:
            return retraining.reparse(
                job, self.store, self.changes.history, self.model or "", self._before_job
            )
        finally:
            self._load_advisor()
            self.advisor.start()

    def _prepare(self) -> None:
        try:
            self.finder.prepare()
        except RRGError as error:
            self.store.notices.append(f"{error}. Search and training need this mended.")
        finally:
            self.advisor.start()  # last, since loading it would hold an early search up
