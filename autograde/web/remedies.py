"""The wording of each remedy on the instructor's pages."""

from autograde.remedies import Remedy, worded

_WORDING = {
    Remedy.ID_COLUMN: "the option “Id column”",
    Remedy.ENCODING: "the option “Text encoding”",
    Remedy.USE_MAP: "use the option “Column map”",
    Remedy.MAP_AS_IN: "in the option “Column map”, as in",
    Remedy.ADD_STUDENT: "then give the file again",
    Remedy.KEEP_APART: "store it as a separate one",
    Remedy.GRADE_FIRST: "Upload some answers first.",
    Remedy.FINISH: "Then download the marks to finish.",
    Remedy.GIVE_REASON: "Type one under Reason.",
    Remedy.SEE_HISTORY: "See History.",
    Remedy.SEE_IDS: "The Class page lists the students.",
    Remedy.MAY_CHANGE: "under Review may change a mark",
    Remedy.OVERRIDE: "Override",
    Remedy.WITHDRAW: "Withdraw, on the student's page",
    Remedy.WITHDRAW_FILE: "Withdraw, under Uploads",
    Remedy.UNDO: "Undo, under History",
    Remedy.DROP: "“Change a part's points”, under History",
    Remedy.CHOOSE_ATTEMPT: "Choose which attempt counts under History.",
    Remedy.GIVE_ANSWER: "give the answer to accept.",
    Remedy.ACCEPT_WHERE: "Name one student, or tick “On every tree”.",
    Remedy.MEMBER: "“Member, in a pool”",
    Remedy.ACCEPT: "“Accept another answer”, under History",
    Remedy.MAP_TO_ITSELF: "name each in the option “Column map”, as in bonus=bonus",
    Remedy.QUESTION: "under “Only these questions”",
    Remedy.ADD_OFFSET: "Choose a time outside that hour.",
    Remedy.GIVE_EXTRA: "“Extra time”, on the student's page",
    Remedy.COLUMN: "Give “Column title”",
    Remedy.OUT_OF: "“Out of”",
    Remedy.ROSTER: "“Roster”",
    Remedy.KEY: "“Match by”",
    Remedy.OTHER_OUT: "Move that file out of the exam's folder.",
}


def for_page(message: str) -> str:
    """Return a message with its remedies worded as pages, forms and fields."""
    return worded(message, _WORDING)
