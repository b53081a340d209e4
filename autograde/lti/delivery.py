"""Sending one platform the marks that are queued for it, and reading them back."""

import math
from collections.abc import Callable

from autograde.course.store import Course
from autograde.lti import columns, score_queue
from autograde.lti.columns import Column, change_column, columns_of, lookup_of
from autograde.lti.contexts import Context, contexts_of
from autograde.lti.gradebook import (
    Gradebook,
    Result,
    Score,
    is_out_of_attempts,
    is_out_of_order,
    is_withheld,
)
from autograde.lti.marks import Mark, stands_for
from autograde.lti.outbound import PlatformError
from autograde.lti.placements import Placement, placements_of
from autograde.lti.platforms import Platform
from autograde.lti.score_queue import Entry, Place, change_entry

FIRST_WAIT = 30
LONGEST_WAIT = 3600
# A column rests after so many passing faults in a row, so that a platform that is down is spared.
_FAULTS_IN_A_ROW = 3
_REST_SECONDS = 60
# Columns take turns, so a large class holds up no other.
_MARKS_A_TURN = 200
# Up to so many marks are read back one by one, in place of the whole column.
_READ_SINGLY = 10
# Marks go only to columns that were looked up so lately, since an activity can be changed.
_FRESH_SECONDS = 60
_OUT_OF_ORDER = (
    "The gradebook's grade is dated later than this mark. If that lasts, ask its administrator to "
    "compare its clock with the studio's."
)


def deliver(course: Course, platform: Platform, clock: Callable[[], float]) -> float:
    """Do all that is due for a platform. Return when more may be, if nothing changes meanwhile."""
    while True:
        delivery = _Delivery(course, platform, clock)
        for context in contexts_of(course):
            if context.platform == platform.number:
                delivery.serve(context)
        if not delivery.has_acted:
            return delivery.next_at


class _Delivery:
    """One pass over a platform's columns."""

    def __init__(self, course: Course, platform: Platform, clock: Callable[[], float]) -> None:
        self._course, self._platform, self._clock = course, platform, clock
        self._gradebook = Gradebook(course, platform)
        self.has_acted, self.next_at = False, math.inf

    def _has_come(self, time: float) -> bool:
        """Whether a time has come. One that has not is noted, as a time to come back."""
        if time > self._clock():
            self.next_at = min(self.next_at, time)
            return False
        return True

    def serve(self, context: Context) -> None:
        """Give each of a context's columns its turn."""
        placements = [
            each for each in placements_of(self._course) if each.context == context.number
        ]
        if not placements or context.state != "connected":
            return
        lookup = lookup_of(self._course, context.number)
        if self._has_come(lookup.next_at) or lookup.placements != repr(placements):
            self._look_up(context, placements)
            return
        for column in columns_of(self._course, context.number):
            if not self._has_come(column.send_at):
                continue
            place = Place(self._platform.issuer, context.number, column.exam, column.number)
            queue = score_queue.queue_at(self._course, place)
            due = [entry.sub for entry in queue if self._has_come(entry.retry_at)]
            if due and not lookup.fault and self._clock() - lookup.made > _FRESH_SECONDS:
                self._look_up(context, placements)
                return
            try:
                if due:
                    self._send_all(column, place, due[:_MARKS_A_TURN])
                elif self._is_check_due(column):
                    self._read_back(column)
            except PlatformError as error:
                self._rest(column, error)
                return

    def _look_up(self, context: Context, placements: list[Placement]) -> None:
        self.has_acted = True
        columns.look_up(self._course, self._gradebook, context, placements, self._clock)

    def _rest(self, column: Column, error: PlatformError) -> None:
        """Leave a column alone for a while, and the whole platform if it asks for that."""
        send_at = self._clock() + _rest_after(error)
        with self._course.transaction():
            change_column(self._course, column, fault=error.message, is_check_wanted=True)
            if not error.retry_after:
                change_column(self._course, column, send_at=send_at)
                return
            values = (self._clock() + error.retry_after, self._platform.number)
            where = "WHERE context IN (SELECT number FROM lti_contexts WHERE platform = ?2)"
            for table, name in (("lti_columns", "send_at"), ("lti_lookups", "next_at")):
                self._course.db.execute(
                    f"UPDATE {table} SET {name} = max({name}, ?1) {where}", values
                )

    def _send_all(self, column: Column, place: Place, subs: list[str]) -> None:
        """Send these users' marks. Raise `PlatformError` for a fault that is the whole column's."""
        self.has_acted, faults = True, 0
        for sub in subs:
            # Sending takes a while, and meanwhile a mark may change or be held.
            entry = score_queue.entry_of(self._course, place, sub)
            if not (entry and entry.state == "queued" and self._is_connected(place)):
                continue
            try:
                self._send(column, entry)
                faults = 0
            except PlatformError as error:
                if not (error.status or error.is_temporary):
                    raise
                self._note_fault(column, entry, error)
                faults = faults + 1 if error.is_temporary else 0
                if error.retry_after or faults >= _FAULTS_IN_A_ROW:
                    raise
        if column.fault and not faults:
            change_column(self._course, column, fault="")

    def _is_connected(self, place: Place) -> bool:
        query = "SELECT 1 FROM lti_contexts WHERE number = ? AND state = 'connected'"
        return bool(self._course.db.execute(query, (place.context,)).fetchone())

    def _send(self, column: Column, entry: Entry) -> None:
        """Look at what the gradebook holds, and send a mark unless a teacher has put that there."""
        result = self._result(column, entry.sub)
        grade, sent = result.grade if result else entry.found or "", entry.sent
        if stands_for(grade, entry.tried) and not stands_for(grade, sent):
            # That try arrived, and only its reply was lost.
            if entry.tried == entry.mark:
                self._note_sent(column, entry, entry.stamp)
                return
            sent = entry.tried
            change_entry(self._course, column.number, entry.sub, sent=sent, sent_at=entry.stamp)
        is_ours = not grade or stands_for(grade, sent) or stands_for(grade, entry.mark)
        if not (is_ours or entry.is_forced):
            change_entry(
                self._course, column.number, entry.sub, stopped=entry.mark, fault="", found=grade
            )
            return
        stamp = int(self._clock())
        # This is stored first, so that no timestamp is used twice even after a crash.
        trying = {"tried": entry.mark, "stamp": stamp, "retry_at": stamp + 1, "stopped": ""}
        change_entry(self._course, column.number, entry.sub, sent_for=entry.paper, **trying)
        self._post(column, entry, stamp, result or _presumed(entry))
        self._note_sent(column, entry, stamp)

    def _result(self, column: Column, sub: str) -> Result | None:
        """Return what a column holds for a user, or None if the tool may not know."""
        try:
            return self._gradebook.result(column.url, sub)
        except PlatformError as error:
            if not is_withheld(error):
                raise
            return None

    def _post(self, column: Column, entry: Entry, stamp: int, result: Result) -> None:
        submitted = entry.saved if entry.saved != entry.sent_saved else ""
        score = Score(entry.sub, Mark.read(entry.mark), stamp, result, submitted)
        try:
            self._gradebook.post(column.url, score)
        except PlatformError as error:
            if not (submitted and is_out_of_attempts(error)):
                raise
            self._gradebook.post(column.url, score._replace(submitted=""))

    def _note_sent(self, column: Column, entry: Entry, stamp: int) -> None:
        sent = {"sent": entry.mark, "sent_at": stamp, "sent_saved": entry.saved, "found": None}
        sent["sent_for"] = entry.paper
        cleared = {"tried": "", "tries": 0, "fault": "", "stopped": "", "is_forced": False}
        change_entry(self._course, column.number, entry.sub, **sent, **cleared)

    def _note_fault(self, column: Column, entry: Entry, error: PlatformError) -> None:
        """Put off a mark for longer each time, or stop it if waiting cannot help."""
        fault = _OUT_OF_ORDER if is_out_of_order(error) else error.message
        noted: dict[str, object] = {"fault": fault, "tries": entry.tries + 1}
        if error.is_temporary or is_out_of_order(error):
            wait = error.retry_after or min(FIRST_WAIT * 2**entry.tries, LONGEST_WAIT)
            noted |= {"retry_at": self._clock() + max(wait, 1), "stopped": ""}
        else:
            noted |= {"stopped": entry.mark, "tried": entry.tried, "is_forced": False}
        change_entry(self._course, column.number, entry.sub, **noted)

    def _is_check_due(self, column: Column) -> bool:
        is_wanted = column.is_check_wanted or score_queue.not_read_back(self._course, column.number)
        return bool(is_wanted) and self._has_come(column.check_at)

    def _read_back(self, column: Column) -> None:
        """Store what the gradebook holds. A failure to read it all holds up no sending."""
        self.has_acted = True
        subs = score_queue.not_read_back(self._course, column.number)
        known = score_queue.grades_known(self._course, column.number)
        try:
            if column.is_check_wanted or len(subs) > _READ_SINGLY:
                subs, results = list(known), self._gradebook.results(column.url)
            else:
                results = {sub: self._gradebook.result(column.url, sub) for sub in subs}
        except PlatformError as error:
            if error.retry_after:
                raise
            check_at = self._clock() + _rest_after(error)
            noted: dict[str, object] = {"fault": error.message}
            if is_withheld(error):
                noted = {"fault": "", "is_unreadable": True, "is_check_wanted": False}
            change_column(self._course, column, check_at=check_at, **noted)
            return
        grades = {sub: results[sub].grade if sub in results else "" for sub in subs}
        changed = {sub: grade for sub, grade in grades.items() if grade != known[sub]}
        score_queue.keep_grades(self._course, column.number, changed)
        checked = self._clock() if len(subs) == len(known) else column.checked
        cleared = {"fault": "", "is_unreadable": False, "is_check_wanted": False}
        change_column(self._course, column, checked=checked, **cleared)


def _presumed(entry: Entry) -> Result:
    """Return what a column that cannot be read probably holds, so that a correction replaces it."""
    last = entry.found or entry.sent or entry.tried
    return Result(entry.sub, *Mark.read(last)) if last else Result(entry.sub)


def _rest_after(error: PlatformError) -> int:
    return _REST_SECONDS if error.is_temporary else LONGEST_WAIT
