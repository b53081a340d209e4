"""Writing a class's marks for a learning system's gradebook."""

import re
from fractions import Fraction
from pathlib import Path

from autograde.errors import ExamError, quote, suggest
from autograde.exam.folder import refuse_own_file
from autograde.exam.store import open_store
from autograde.files import AnyPath
from autograde.grading.marker import Marker
from autograde.grading.marks import mark_text
from autograde.search.rules import read_exact
from autograde.tables.gradebooks import SYSTEMS, Entry, keys_for
from autograde.tables.model import header_key
from autograde.tables.roster import Roster, read_roster
from autograde.tables.writing import write_csv
from autograde.words import counted, listed

Identifiers = dict[str, str]


def write_gradebook(
    folder: AnyPath,
    format: str,
    *,
    out: AnyPath | None = None,
    column: str | None = None,
    roster: AnyPath | None = None,
    key: str | None = None,
    out_of: object = None,
) -> tuple[Path, int, list[str]]:
    """Returns the file, how many students it has, and notices. A student with no mark is left out.

    `roster` is the system's own download, which adds its ids and its header for the column.
    `key` names the roster's column that holds what the system knows students by.
    """
    if format not in SYSTEMS:
        raise ExamError(f"there is no gradebook {quote(format)}. {suggest(format, SYSTEMS)}")
    system = SYSTEMS[format]
    path = Path(folder, f"gradebook-{format}.csv") if out is None else Path(out)
    refuse_own_file(path)
    if roster is not None and path.resolve() == Path(roster).resolve():
        raise ExamError(f"{path} is the roster. Give --out another name.")
    listing = Roster([], []) if roster is None else read_roster(Path(roster))
    with open_store(Path(folder)) as store, store.transaction(writes=False):
        marker, title = Marker(store), " ".join((column or store.exam.cover.title).split())
        marks = [(m.student, m.name, m.score, m.max) for m in marker.students()]
    if not marks or not (most := max(mark[3] for mark in marks)):
        raise ExamError(f"{folder} has no marks yet. Run `autograde grade` first.")
    scaled = most if out_of is None else read_exact("--out-of", out_of)
    if scaled <= 0:
        raise ExamError("--out-of must be above 0.")
    own = {paper.student: paper.identifiers for paper in marker.papers if not paper.is_open}
    known = _identifiers([mark[0] for mark in marks], own, listing)
    entries, notices = {}, list[str]()
    for student, name, score, _ in marks:
        keys = keys_for(system, known[student])
        if key is not None:
            columns = {"student": student} | {header_key(t): v for t, v in known[student].items()}
            text = columns.get(header_key(key))
            header = next(
                (h for h, titles in system.keys.items() if header_key(key) in titles), None
            )
            keys = {header or next(iter(system.keys)): text} if text else {}
        entries[student] = Entry(name, keys, mark_text(Fraction(score * scaled, most)))
    if format != "canvas":
        # These match every row by one column, so the fullest is chosen.
        best = max(system.keys, key=lambda header: sum(header in e.keys for e in entries.values()))
        entries = {
            s: e._replace(keys={h: t for h, t in e.keys.items() if h == best})
            for s, e in entries.items()
        }
    usable = [entry for entry in entries.values() if entry.keys]
    wanted = listed(list(system.keys), "or")
    if not usable:
        raise ExamError(
            f"{format.title()} matches students by {wanted}, which the roster does not give. Give "
            f"--roster its own download, or --key the roster's column that holds it."
        )
    if lacking := [student for student, entry in entries.items() if not entry.keys]:
        notices.append(f"Left out for want of their {wanted}: {listed(lacking, most=10)}.")
    headers = [header for header in system.keys if any(header in entry.keys for entry in usable)]
    notices.append(f"Students are matched by {listed(headers, 'or')}.")
    found = [
        header
        for header in listing.header
        if (named := re.fullmatch(system.existing, header))
        and header_key(named[1]) == header_key(title)
    ]
    if len(found) > 1:
        raise ExamError(f"{roster} has two columns called {title}. Give --column a whole header.")
    if format == "blackboard" and not found and not re.search(r"\|\d+$", title):
        notices.append(
            "Blackboard will make a new text column worth 0 points. To fill one of your own, "
            "create it, download the Grade Center, and give that as --roster."
        )
    if marker.findings:
        open_cases = counted(len(marker.findings), "entry", "entries")
        notices.append(f"{open_cases} in review.csv may change a mark.")
    rows = system.rows(usable, found[0] if found else title, mark_text(scaled), bool(found))
    write_csv(path, rows, quote_all=system.quotes_all)
    return path, len(usable), notices


def _identifiers(
    students: list[str], own: dict[str, Identifiers], listing: Roster
) -> dict[str, Identifiers]:
    """Each student's ids, with those of the one row of `listing` that shares any of them."""
    holders: dict[str, dict[str, Identifiers]] = {}
    for listed_student in listing.students:
        for text in listed_student.identifiers.values():
            holders.setdefault(text.casefold(), {})[listed_student.id] = listed_student.identifiers
    known = {}
    for student in students:
        given = own.get(student) or ({"email": student} if "@" in student else {})
        if student in own and not given:
            given = _like_the_others(student, own)
        texts = (text.casefold() for text in (student, *given.values()))
        rows = {row: ids for text in texts for row, ids in holders.get(text, {}).items()}
        known[student] = next(iter(rows.values())) if len(rows) == 1 else given
    return known


def _like_the_others(student: str, own: dict[str, Identifiers]) -> Identifiers:
    """A student who was added by id alone has the kind of id that the roster went by."""
    for other, identifiers in own.items():
        for title, text in identifiers.items():
            if text == other:
                # Without its companion, Canvas's own number would be taken for a student number.
                return {title: student} | {t: "" for t in identifiers if t != title}
    return {}
