"""The wording of each remedy, and of each of the program's own files, on the staff's pages."""

import re
from pathlib import Path

from autograde.exam.folder import FILE_NAME
from autograde.online.uploads import UPLOADS
from autograde.remedies import Remedy, worded

_WORDING = {
    Remedy.CHECK_PATH: "It may have been moved or deleted.",
    Remedy.MAKE_SCANNABLE: "Upload a table of its answers.",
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
    Remedy.COLUMN: "Give the field “Column title”",
    Remedy.OUT_OF: "the field “Out of”",
    Remedy.ROSTER: "the field “Roster”",
    Remedy.KEY: "the field “Match by”",
    Remedy.OTHER_OUT: "Move that file out of the exam's folder.",
    Remedy.MARKS_FILE: "the downloaded marks",
    Remedy.ANSWERS_FILE: "table of answers",
    Remedy.FEEDBACK_AGAIN: "Make the feedback PDFs again before you hand them out.",
    Remedy.GIVE_BUILT_FOLDER: "The exam may have been moved or deleted.",
    Remedy.OUT: "it",
    Remedy.ANOTHER_OUT: "another name",
    Remedy.ADD_PAPERS: "add students to that exam",
    Remedy.REPRINT: "“Print again”, under Files,",
    Remedy.FONT: "the exam",
    Remedy.INSTALL_FONT: "Have such a font installed on the computer that serves these pages",
    Remedy.CLASS_FILE: "the class's worksheets",
    Remedy.FINISH_ADDING: "Then run the job again: that only finishes it.",
    Remedy.PRINT_AGAIN: "print the papers again",
    Remedy.ONE_JOB: "Run the job again when the computer is less busy.",
    Remedy.LIST_RECIPES: "Choose a question from the bank.",
    Remedy.MAKE_CATALOGUE: "Choose one of those languages.",
    Remedy.ASK_RANGE: "ask for the range in which a leaf is pruned",
    Remedy.KEEP: "an export that can be marked",
    Remedy.FEWER_VARIANTS: "Give a smaller number under “Variants of each question”.",
    Remedy.KEEP_THE_EXAM: "To mark the responses here, issue the exam first, and export that.",
    Remedy.COPY_TEMPLATES: "Export without your own templates.",
    Remedy.MARKING: "marking",
    Remedy.ANOTHER_ADDRESS: "Serve the pages at another address.",
}
# What a page calls each file that only the program handles, by its path within a served folder.
_OWN_FILES = {
    r"(?:[^/\\\n]+[/\\])?exam\.db(?:-\w+)?": "the exam's database",
    r"course\.db": "the course's database",
    r"drafts[/\\][^/\\\n]+[/\\]exam\.toml": "the draft",
    r"grades\.csv": "the table of marks",
    r"review\.csv": "the list for review",
    r"key\.csv": "the table of keys",
    # An upload, or any other file, goes by its own name.
    rf"(?:{UPLOADS}[/\\]\w+[/\\])?": "",
}


def for_page(message: str, *folders: Path) -> str:
    """Return a message with its remedies worded as pages, forms and fields.

    It shows no path into the `folders`, of which any exam's must come before its course's.
    """
    text = worded(message, _WORDING)
    for folder in folders:
        start = rf"(?<![\w.-]){re.escape(str(folder))}"
        for path, name in _OWN_FILES.items():
            text = re.sub(rf"{start}[/\\]{path}", name, text)
        # A folder that was given by a bare name could be any word of a sentence but its first.
        anchor = "" if folder.is_absolute() else "^"
        whole = "this exam" if (folder / FILE_NAME).exists() else "this course"
        text = re.sub(rf"{anchor}{start}(?=[ :])", whole, text)
    return text
