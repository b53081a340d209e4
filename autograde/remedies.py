"""Advice that names a command or a flag, each with its wording for the instructor's pages.

Messages, and the review entries stored with an exam, hold the command line's wording. The pages
show them through `on_a_page`.
"""

_ON_A_PAGE: dict[str, str] = {}


def _remedy(for_command: str, for_page: str) -> str:
    _ON_A_PAGE[for_command] = for_page
    return for_command


def on_a_page(message: str) -> str:
    """The message, with each remedy worded for someone who is using the instructor's pages."""
    for wording in sorted(_ON_A_PAGE, key=len, reverse=True):
        message = message.replace(wording, _ON_A_PAGE[wording])
    return message


# Reading a table.
ID_COLUMN = _remedy("--id-column", "the option “Id column”")
ENCODING = _remedy("--encoding", "the option “Text encoding”")
USE_MAP = _remedy("use --map", "use the option “Column map”")
MAP_AS_IN = _remedy("as in --map", "in the option “Column map”, as in")
ADD_STUDENT = _remedy("then use `autograde add`", "then give the file again")
KEEP_APART = _remedy(
    "grade a copy of the earlier file, under another name", "store it as a separate one"
)
GRADE_FIRST = _remedy("Run `autograde grade` first.", "Upload some answers first.")

# Corrections.
FINISH = _remedy("Then run `autograde grade DIR` to finish.", "Then download the marks to finish.")
GIVE_REASON = _remedy("Give one with --reason.", "Type one under Reason.")
SEE_HISTORY = _remedy("See `autograde history`.", "See History.")
SEE_IDS = _remedy("See key.csv for both.", "The Class page lists the students.")
MAY_CHANGE = _remedy("in review.csv may change a mark", "under Review may change a mark")
OVERRIDE = _remedy("`autograde correct override`", "Override")
WITHDRAW = _remedy("`autograde correct withdraw`", "Withdraw, on the student's page")
WITHDRAW_FILE = _remedy("`autograde correct withdraw DIR --file FILE`", "Withdraw, under Uploads")
UNDO = _remedy("`autograde correct undo`", "Undo, under History")
DROP = _remedy("`autograde correct drop`", "“Change a part's points”, under History")
CHOOSE_ATTEMPT = _remedy(
    "Choose with `autograde correct attempts DIR highest`, `latest` or `first`.",
    "Choose which attempt counts under History.",
)
GIVE_ANSWER = _remedy("give either an answer or --mistake.", "give the answer to accept.")
ACCEPT_WHERE = _remedy(
    "Give --student for one paper, --mistake for each tree's own answer, or --everyone.",
    "Name one student, or tick “On every tree”.",
)
QUESTION = _remedy("with --question", "under “Only these questions”")

# The schedule.
ADD_OFFSET = _remedy("Add the offset that you mean.", "Choose a time outside that hour.")
GIVE_EXTRA = _remedy("--student ID --extra 15m", "“Extra time”, on the student's page")

# Gradebooks.
COLUMN = _remedy("Give --column", "Give “Column title”")
OUT_OF = _remedy("--out-of", "“Out of”")
ROSTER = _remedy("--roster", "“Roster”")
KEY = _remedy("--key", "“Match by”")
OTHER_OUT = _remedy("Give --out another name.", "Move that file out of the exam's folder.")
