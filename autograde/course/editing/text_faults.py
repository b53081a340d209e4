"""The first fault in a draft's text, with its line, for someone who edits the TOML itself."""

import re

from autograde.blueprint.loader import read_blueprint
from autograde.course.draft_faults import DraftFault, fault_of
from autograde.course.drafts import Draft
from autograde.course.editing.checks import SECONDS_FOR_A_QUESTION
from autograde.errors import FAILURES
from autograde.time_limit import OutOfTime, time_limit

# tomllib gives the place only in its message.
_PLACE = re.compile(r" \(at (?:line (?P<line>\d+), column \d+|end of document)\)")


def fault_in_text(draft: Draft, text: str) -> DraftFault | None:
    """Return the first fault that reading a text shows. No variant is made."""
    try:
        with draft.confined(), time_limit(SECONDS_FOR_A_QUESTION):
            read_blueprint(text, str(draft.blueprint))
    except OutOfTime:
        return None
    except FAILURES as error:
        fault = fault_of(draft, error)
        if fault.line is None and (place := _PLACE.search(fault.cause)):
            line = int(place["line"] or text.rstrip().count("\n") + 1)
            return DraftFault(_PLACE.sub("", fault.cause), line=line)
        return fault
    return None
