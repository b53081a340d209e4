"""Corrections after marking. Each is stored with the marks that it changed, and can be undone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from autograde.blueprint.loader import MAX_POINTS
from autograde.errors import ExamError, RequestError, after, quote, suggest
from autograde.exam import records
from autograde.exam.codes import find_paper
from autograde.exam.marks import PartMark, StudentMarks, mark_text
from autograde.exam.records import Change, Correction, MarkChange, in_force
from autograde.exam.store import Store, now, open_store, pack
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.files import AnyPath
from autograde.grading.marker import Marker, parts_named
from autograde.grading.scoring import GATE_PENALTY
from autograde.issuing.papers import blueprint_of
from autograde.issuing.variant_maker import reworked
from autograde.kinds import all_habits
from autograde.question.model import Posed
from autograde.question.prompts import as_on_paper
from autograde.remedies import Message, Remedy
from autograde.responses.attempt_choice import choice_of
from autograde.responses.collation import Finding
from autograde.search.rules import Ties, read_exact
from autograde.tree.numbers import Number
from autograde.words import listed
from autograde.workflow.answer_files import source_of
from autograde.workflow.grade import write_results

MAX_REASON = 2000


@dataclass(frozen=True)
class Corrected:
    """One correction. `marks` has a row with the column `total` for each student affected.

    `keys` lists the keys that a new tie rule changed, and is filled only when it is applied.
    """

    number: int
    made: str
    change: str
    reason: str
    undone: bool
    marks: list[MarkChange]
    keys: Sequence[MarkChange] = ()
    notices: Sequence[str] = ()

    @property
    def students(self) -> int:
        """How many students' marks it changed."""
        return len({row.student for row in self.marks})

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "students": self.students,
            "marks": list(map(asdict, self.marks)),
            "keys": list(map(asdict, self.keys)),
        }


class Corrections:
    """The corrections of one exam. With `dry_run`, each only shows what it would change."""

    def __init__(self, folder: AnyPath, *, dry_run: bool = False, jobs: int = 1) -> None:
        self._folder, self._dry_run, self._jobs = Path(folder), dry_run, jobs

    def history(self) -> list[Corrected]:
        with open_store(self._folder) as store, store.transaction(writes=False):
            return describe_history(store)

    def override(
        self, student: str, column: str, points: object, *, reason: str, penalty: bool = True
    ) -> Corrected:
        """Give one student this many points for one column.

        A mark below the least that an answer could earn is a penalty, which `penalty` allows.
        """
        if not reason.strip():
            raise ExamError(Message("an override needs a reason. ", Remedy.GIVE_REASON))

        def change(store: Store, marker: Marker) -> Change:
            marks = marker.mark(_known_student(student, marker))
            name = _known(column, list(marks.parts))
            most = marks.parts[name].max
            least = most * _least_share(name, marks.variants(store.issued))
            score = read_exact("the mark", points)
            # A part that is worth a third of a point shows as 0.3333, and may be typed so.
            score = next(
                (end for end in (most, least) if mark_text(end) == mark_text(score)), score
            )
            lowest = -most if penalty else least
            if not most or not lowest <= score <= most:
                raise ExamError(
                    f"{name} is worth {mark_text(most)}. Give a mark within that, from "
                    f"{mark_text(least)} to {mark_text(most)}."
                )
            if score < least:
                notices.append(
                    f"{mark_text(score)} is a penalty: no answer to {name} earns less than "
                    f"{mark_text(least)}."
                )
            share = str(Fraction(score, most))
            return records.Override(marks.student, name, share, marks.parts[name].answer)

        notices: list[str] = []
        done = self._apply(change, reason)
        return replace(done, notices=[*notices[:1], *done.notices])

    def settle(
        self,
        *,
        student: str | None = None,
        column: str | None = None,
        file: str | None = None,
        line: str | None = None,
        fingerprint: str | None = None,
        reason: str = "",
    ) -> Corrected:
        """Take the entries that match all that is given off the review list. No mark changes."""
        wanted = (student, column, file, line, fingerprint)
        if all(text is None for text in wanted):
            raise ExamError("say which entries to settle: by student, column, file or line.")

        def matches(entry: Finding) -> bool:
            own = (entry.student, entry.column, entry.file, entry.line, entry.fingerprint)
            return all(text in (None, value) for text, value in zip(wanted, own, strict=True))

        def change(store: Store, marker: Marker) -> Change:
            if not (found := list(filter(matches, marker.all_findings()))):
                raise ExamError("no such entry is in review. It may be settled already.")
            summary = listed([entry.place for entry in found], most=3)
            return records.Settle(tuple(entry.fingerprint for entry in found), summary)

        return self._apply(change, reason)

    def withdraw(self, student: str, *, reason: str = "") -> Corrected:
        """Set aside every answer that is stored so far for a student."""
        return self._apply(
            lambda store, marker: records.Withdraw(
                _known_student(student, marker),
                store.load_count(),
                "",
                store.sittings.save_count(),
                store.scans.count(),
            ),
            reason,
        )

    def withdraw_file(self, path: AnyPath, *, reason: str = "") -> Corrected:
        """Set aside every answer that has been loaded so far from one file.

        An uploaded file can be given by its name alone.
        """

        def change(store: Store, marker: Marker) -> Change:
            sources = store.sources()
            named = (
                [s.name for s in sources if s.name == source_of(Path(path), store)]
                or [s.name for s in sources if s.name == str(path)]
                or [s.name for s in sources if s.file_name == str(path) and not Path(path).exists()]
            )
            return _withdrawal(store, named[0] if len(named) == 1 else str(path))

        return self._apply(change, reason)

    def withdraw_source(self, source: str, *, reason: str = "") -> Corrected:
        """The same, by the name under which the file is stored."""
        return self._apply(lambda store, _: _withdrawal(store, source), reason)

    def accept(
        self,
        column: str,
        answer: str = "",
        *,
        mistake: str = "",
        student: str | None = None,
        everyone: bool = False,
        reason: str = "",
    ) -> Corrected:
        """Count another answer as right: `answer`, or on each tree what `mistake` gives."""
        if bool(answer) == bool(mistake):
            raise ExamError(Message(Remedy.GIVE_ANSWER))

        def change(store: Store, marker: Marker) -> Change:
            name = _known(column, correctable(store) if mistake else store.columns())
            question, paper = name.partition(".")[0], None
            if student is not None:
                paper = marker.mark(_known_student(student, marker)).papers[question]
            if mistake:
                return records.Accept(
                    name, mistake=_known(mistake, list(all_habits())), paper=paper
                )
            numbers = [paper] if paper else range(1, len(marker.papers) + 1)
            questions = ((n, q) for k in numbers for n, q in enumerate(store.issued(k)))
            position, posed = next(
                ((n, q) for n, q in questions if parts_named(name, q)), (0, None)
            )
            if posed is None:
                raise ExamError(f"that student's tree has no part {name}.")
            others = (store.issued(number)[position] for number in numbers)
            if not everyone and any(as_on_paper(other) != as_on_paper(posed) for other in others):
                raise ExamError(
                    Message(f"students have different trees for {question}. ", Remedy.ACCEPT_WHERE)
                )
            field = next(item.field for item in posed.items if name.partition(".")[2] in item.parts)
            read = read_answer(answer, field, posed.figure)
            if read is None or isinstance(read, Unreadable):
                raise ExamError(f"{quote(answer)} {read.cause if read else 'is empty'}.")
            return records.Accept(name, field.spelling(read), paper=paper)

        return self._apply(change, reason)

    def reweight(self, column: str, points: object, *, reason: str = "") -> Corrected:
        """Give a column, or all of `q1.nodes`, new points. With 0 it is dropped."""
        worth = read_exact("the points", points)
        if not 0 <= worth <= MAX_POINTS:
            raise ExamError(f"the points must be from 0 to {MAX_POINTS:,}.")
        return self._apply(
            lambda store, _: records.Reweight(_known(column, correctable(store)), str(worth)),
            reason,
        )

    def ties(self, rule: Ties, *, questions: Sequence[str] = (), reason: str = "") -> Corrected:
        """Rework the keys, on the same trees, under the other rule for ties."""
        if rule not in ("prune", "keep"):
            raise ExamError(f"ties cannot be {quote(rule)}. Choose prune or keep.")

        def change(store: Store, marker: Marker) -> Change:
            specs = blueprint_of(store.exam, str(store.path)).specs
            pruning = [spec.id for spec in specs if spec.rules.prunes]
            if not pruning:
                raise ExamError("no question of this exam prunes, so the tie rule changes nothing.")
            return records.TieRule(rule, tuple(_known(q, pruning) for q in questions or pruning))

        return self._apply(change, reason)

    def attempts(self, rule: records.AttemptRule, *, reason: str = "") -> Corrected:
        """Count each student's highest, latest or first attempt in a learning system."""
        return self._apply(lambda store, marker: choice_of(rule), reason)

    def undo(self, number: int | None = None, *, reason: str = "") -> Corrected:
        """Undo a correction: by default, the latest that is in force."""

        def change(store: Store, marker: Marker) -> Change:
            history = store.corrections()
            standing = [entry.number for entry in in_force(history)]
            unfinished = _unfinished_undo(store, history)
            if unfinished and number in (None, unfinished.number):
                return unfinished
            if number is None and standing:
                return records.Undo(standing[-1])
            if number is None or not 1 <= number <= len(history):
                raise ExamError(
                    Message("there is no such correction to undo. ", Remedy.SEE_HISTORY)
                )
            if number in records.undone(history):
                raise ExamError(f"correction {number} is already undone.")
            return records.Undo(number)

        return self._apply(change, reason)

    def _apply(self, make: Callable[[Store, Marker], Change], reason: str) -> Corrected:
        if len(reason) > MAX_REASON:
            raise ExamError(f"the reason is over the limit of {MAX_REASON:,} characters.")
        reason = reason.encode(errors="replace").decode()
        with open_store(self._folder) as store:
            try:
                while (done := self._attempt(store, make, reason)) is None:
                    pass
            except ExamError:
                # It may be refused as a repeat of one that was stored and not finished.
                if not self._dry_run and (unwritten := store.receipts.unwritten_corrections()):
                    self._finish(store, f"correction {unwritten[-1]} is stored")
                raise
            if not self._dry_run:
                self._finish(store, f"correction {done.number} ({done.change}) is stored")
        return done

    def _finish(self, store: Store, stored: str) -> None:
        with after(stored, Message(Remedy.FINISH)):
            write_results(store, jobs=self._jobs)

    def _attempt(
        self, store: Store, make: Callable[[Store, Marker], Change], reason: str
    ) -> Corrected | None:
        """Work a correction out, and store it. Returns None if the exam changed meanwhile.

        The slow part only reads, so students who are saving answers never wait for it.
        """
        store.end_drafts(keep=False)
        with store.transaction(writes=False):
            extent, before, history = _extent(store), Marker(store), store.corrections()
            entry = Correction(len(history) + 1, now(), make(store, before), reason)
            if history and (history[-1].change, history[-1].reason) == (entry.change, reason):
                notice = f"this is already correction {len(history)}, so nothing was added."
                return replace(_described(history[-1], store, False), notices=[notice])
            keys = _rework(store, entry) if isinstance(entry.change, records.TieRule) else []
            marks = _differences(before, Marker(store, history=[*history, entry]), entry.change)
            text, notices = describe(entry.change, store), _overrides_in_the_way(entry, history)
        if not self._dry_run:
            with store.transaction():
                if _extent(store) != extent:
                    return None
                store.end_drafts(keep=True)
                store.add_correction(entry, marks)
                store.receipts.add("correction stored", str(entry.number))
        return Corrected(entry.number, entry.made, text, reason, False, marks, keys, notices)


def _overrides_in_the_way(entry: Correction, history: list[Correction]) -> list[str]:
    """A notice if the new correction bears on marks that are overridden, and so do not move."""
    change = entry.change
    if isinstance(change, records.Accept):
        prefixes: tuple[str, ...] = (f"{change.column.partition('.')[0]}.",)
    elif isinstance(change, records.TieRule):
        prefixes = tuple(f"{question}." for question in change.questions)
    else:
        return []
    overridden = [
        f"{c.change.column} of {c.change.student}"
        for c in in_force(history)
        if isinstance(c.change, records.Override) and c.change.column.startswith(prefixes)
    ]
    if not overridden:
        return []
    return [f"these marks are overridden, and stay as they are: {listed(overridden, most=5)}."]


def _unfinished_undo(store: Store, history: list[Correction]) -> records.Undo | None:
    """The latest correction, if it is an undo whose files could not be written."""
    if len(history) in store.receipts.unwritten_corrections():
        change = history[-1].change
        return change if isinstance(change, records.Undo) else None
    return None


def _extent(store: Store) -> tuple[int, int, int]:
    """How many corrections, loads and papers there are. A correction depends on all three."""
    return len(store.corrections()), store.load_count(), store.paper_count()


def _least_share(column: str, questions: Sequence[Posed]) -> Number:
    """The least share of a part's points that any answer earns."""
    for posed in questions:
        for item in posed.items:
            if item.is_penalised and column == f"{posed.id}.{item.name}":
                return -GATE_PENALTY
    return 0


def _known(name: str, known: Sequence[str]) -> str:
    found = next((option for option in known if option.lower() == name.strip().lower()), None)
    if found is None:
        raise ExamError(f"there is no {quote(name)} here. {suggest(name, known[:60])}")
    return found


def _withdrawal(store: Store, source: str) -> records.Withdraw:
    if source not in (sources := list(store.latest_digests())):
        loaded = listed(sources, most=10) or "none"
        raise ExamError(f"{source} has not been loaded. These have: {loaded}.")
    return records.Withdraw("", store.load_count(), source)


def correctable(store: Store) -> list[str]:
    """Every column, and every item such as `q1.nodes`, that a correction can name."""
    items = [f"{posed.id}.{item.name}" for posed in store.issued(1) for item in posed.items]
    return list(dict.fromkeys(items + store.columns()))


def _known_student(student: str, marker: Marker) -> str:
    return student if student in marker.marked_ids() else find_paper(marker.papers, student).student


def _rework(store: Store, entry: Correction) -> list[MarkChange]:
    """Draft each paper's questions again under the new rule, and list the keys that change."""
    change, changed = entry.change, []
    assert isinstance(change, records.TieRule)
    specs = {
        position: spec
        for position, spec in enumerate(blueprint_of(store.exam, str(store.path)).specs)
        if spec.id in change.questions
    }
    store.start_drafts(entry.number)
    for paper in store.papers():
        questions = store.questions(paper.number)
        for position, spec in specs.items():
            old = questions[position]
            try:
                new = reworked(spec, old, change.ties)
            except RequestError as error:
                raise ExamError(
                    Message(
                        f"{spec.id} cannot be reworked on paper {paper.code}: {error}. Name the "
                        f"other "
                        f"questions ",
                        Remedy.QUESTION,
                        f", and drop or override {spec.id}.",
                    )
                ) from None
            store.add_draft(paper.number, position, pack(new))
            changed += [
                MarkChange(paper.student, f"{spec.id}.{part}", was[0], new.key.accepted[part][0])
                for part, was in old.key.accepted.items()
                if was[0] != new.key.accepted[part][0]
            ]
    return changed


def _differences(before: Marker, after: Marker, change: Change) -> list[MarkChange]:
    def shown(mark: PartMark | StudentMarks | None) -> str:
        return "no mark" if mark is None else f"{mark_text(mark.score)} of {mark_text(mark.max)}"

    if isinstance(change, records.Settle):
        return []
    was, now_marked = dict.fromkeys(before.marked_ids()), dict.fromkeys(after.marked_ids())
    only = change.student if isinstance(change, records.Override | records.Withdraw) else ""
    rows = []
    for student in [only] if only else was | now_marked:
        old = before.mark(student) if student in was else None
        new = after.mark(student) if student in now_marked else None
        changed = [
            MarkChange(student, column, shown(old.parts.get(column)), shown(part))
            for column, part in (new.parts if old and new else {}).items()
            if old and shown(old.parts.get(column)) != shown(part)
        ]
        if changed or shown(old) != shown(new):
            rows += [*changed, MarkChange(student, "total", shown(old), shown(new))]
    return rows


def describe(change: Change, store: Store) -> str:
    match change:
        case records.Override(student, column, share, _):
            per_cent = mark_text(100 * Fraction(share))
            return f"Override {column} for {student} to {per_cent}% of its points"
        case records.Withdraw(student, _, source):
            return (
                f"Withdraw the answers {f'in {Path(source).name}' if source else f'of {student}'}"
            )
        case records.Accept(column, answer, mistake, paper):
            where = "every paper" if paper is None else f"paper {store.papers()[paper - 1].code}"
            return f"Accept {answer or f'the {mistake} answer'} for {column} on {where}"
        case records.Reweight(column, points):
            worth: Number = Fraction(points)
            return f"Make {column} worth {mark_text(worth)}" if worth else f"Drop {column}"
        case records.TieRule(ties, questions):
            return f"Mark {listed(questions)} under ties = {ties}"
        case records.AttemptChoice(rule):
            return f"Count each student's {rule} attempt"
        case records.Settle(_, summary):
            return f"Settle the review of {summary}"
        case records.Undo(number):
            return f"Undo correction {number}"
    raise AssertionError(change)


def describe_history(store: Store) -> list[Corrected]:
    history = store.corrections()
    undone = records.undone(history)
    return [_described(entry, store, entry.number in undone) for entry in history]


def _described(entry: Correction, store: Store, is_undone: bool) -> Corrected:
    text, marks = describe(entry.change, store), store.mark_changes(entry.number)
    return Corrected(entry.number, entry.made, text, entry.reason, is_undone, marks)
