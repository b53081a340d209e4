"""The wording of each remedy on the command line."""

from autograde.remedies import Remedy, worded

_WORDING = {
    Remedy.ID_COLUMN: "--id-column",
    Remedy.ENCODING: "--encoding",
    Remedy.USE_MAP: "use --map",
    Remedy.MAP_AS_IN: "as in --map",
    Remedy.MAP_TO_ITSELF: "name each as in --map bonus=bonus",
    Remedy.ADD_STUDENT: "then use `autograde add`",
    Remedy.KEEP_APART: "grade a copy of the earlier file, under another name",
    Remedy.GRADE_FIRST: "Run `autograde grade` first.",
    Remedy.FINISH: "Then run `autograde grade DIR` to finish.",
    Remedy.GIVE_REASON: "Give one with --reason.",
    Remedy.SEE_HISTORY: "See `autograde history`.",
    Remedy.FEEDBACK_AGAIN: "Run `autograde feedback` again.",
    Remedy.OVERRIDE: "`autograde correct override`",
    Remedy.WITHDRAW: "`autograde correct withdraw`",
    Remedy.WITHDRAW_FILE: "`autograde correct withdraw DIR --file FILE`",
    Remedy.UNDO: "`autograde correct undo`",
    Remedy.ACCEPT: "`autograde correct accept`",
    Remedy.DROP: "`autograde correct drop`",
    Remedy.CHOOSE_ATTEMPT: (
        "Choose with `autograde correct attempts DIR highest`, `latest` or `first`."
    ),
    Remedy.GIVE_ANSWER: "give either an answer or --mistake.",
    Remedy.ACCEPT_WHERE: (
        "Give --student for one paper, --mistake for each tree's own answer, or --everyone."
    ),
    Remedy.MEMBER: "--member",
    Remedy.QUESTION: "with --question",
    Remedy.GIVE_EXTRA: "--student ID --extra 15m",
    Remedy.COLUMN: "Give --column",
    Remedy.OUT_OF: "--out-of",
    Remedy.ROSTER: "--roster",
    Remedy.KEY: "--key",
    Remedy.OTHER_OUT: "Give --out another name.",
    Remedy.GIVE_BUILT_FOLDER: "Give a folder that `autograde build` made.",
    Remedy.OUT: "--out",
    Remedy.ANOTHER_OUT: "another --out",
    Remedy.ADD_PAPERS: "use `autograde add` for more papers",
    Remedy.REPRINT: "`autograde print`",
    Remedy.FONT: "--font",
    Remedy.INSTALL_FONT: "Install such a font, or give one with --font",
    Remedy.PRINT_AGAIN: "run `autograde print`",
    Remedy.ONE_JOB: "Run again with --jobs 1.",
    Remedy.LIST_RECIPES: "`autograde bank` lists them.",
    Remedy.MAKE_CATALOGUE: (
        "Run `autograde language` with its code, and translate the file that it writes."
    ),
    Remedy.ASK_RANGE: "ask `solve --when-pruned` for its range",
    Remedy.KEEP: "--keep",
    Remedy.FEWER_VARIANTS: "Lower --variants.",
    Remedy.KEEP_THE_EXAM: (
        "`autograde grade` can read the responses only with an exam folder. If you will want "
        "that, export again with --keep DIR, or from a folder that `build` made."
    ),
    Remedy.COPY_TEMPLATES: "`autograde templates DIR` makes one to edit.",
    Remedy.MARKING: "`grade`",
    Remedy.ANOTHER_ADDRESS: "Give another --host or --port.",
}


def for_terminal(message: str) -> str:
    """Return a message with its remedies worded as commands and flags."""
    return worded(message, _WORDING)
