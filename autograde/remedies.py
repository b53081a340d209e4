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


GIVE_REASON = _remedy("Give one with --reason.", "Type one under Reason.")
SEE_HISTORY = _remedy("See `autograde history`.", "See History.")
MAY_CHANGE = _remedy("in review.csv may change a mark", "under Review may change a mark")
WITHDRAW_FILE = _remedy("`autograde correct withdraw DIR --file FILE`", "Withdraw, under Uploads")
UNDO = _remedy("`autograde correct undo`", "Undo, under History")
DROP = _remedy("`autograde correct drop`", "Points, under History")
ADD_OFFSET = _remedy("Add the offset that you mean.", "Choose a time outside that hour.")
GIVE_EXTRA = _remedy("--student ID --extra 15m", "Extra time, on the student's page")
