"""Removing the feedback of students who no longer have marks. No other file is ever removed."""

import re
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from autograde.drawing.pdf_fonts import FontUse, show_text
from autograde.exam.records import withdrawn_students
from autograde.exam.store import Store
from autograde.language import say, speaking
from autograde.printing.print_runs import file_names, file_stem
from autograde.words import listed

# A page's compressed contents, and a text that is shown in them.
_STREAM = re.compile(rb"\nstream\n(.*?)endstream", re.DOTALL)
# Text is written in brackets. Files from earlier releases have it in hexadecimal.
_TEXT = re.compile(rb"\(((?:[^\\()]|\\.)*)\) Tj")
_HEX_TEXT = re.compile(rb"<((?:[0-9a-f]{2})+)> Tj")
# What `file_names` adds to tell apart ids that give one file name.
_COPY_NUMBER = re.compile(r"~\d+$")


def remove_stale_feedback(store: Store, folder: Path, marked: Sequence[str]) -> list[str]:
    """Remove this exam's feedback from `folder`, except that of the `marked`, and return notices.

    A file goes only if both its name and its contents are ours, so a copy that was renamed, or
    saved from another program with comments, stays.
    """
    current = {name.casefold() for name in file_names(marked)}
    others = [path for path in sorted(folder.glob("*.pdf")) if path.stem.casefold() not in current]
    if not others:
        return []
    codes = {paper.code for paper in store.papers()}
    stems = _stems_of_everyone(store)
    title_start = _title_start(store)
    removed, kept = [], []
    for path in others:
        is_our_name = _COPY_NUMBER.sub("", path.stem) in stems
        is_our_feedback = _is_feedback(path, codes, title_start)
        if is_our_name and is_our_feedback:
            path.unlink()
            removed.append(path.name)
        elif is_our_name or is_our_feedback:
            kept.append(path.name)
    notices = []
    if removed:
        notices.append(f"Removed {listed(removed, most=5)}, for those marks no longer count.")
    if kept:
        notices.append(
            f"Left {listed(kept, most=5)} in {folder}, though no student with marks has that file."
        )
    return notices


def _title_start(store: Store) -> str:
    """Return the words before the marks in the title of feedback, as a PDF of ours spells them."""
    with speaking(store.exam.language):
        words, _, _ = say("Feedback: {marks}", marks="\0").partition("\0")
    operators = FontUse().encoded(show_text(words, size=1, bold=True))
    return b"".join(_TEXT.findall(operators)).decode("latin-1")


def _stems_of_everyone(store: Store) -> set[str]:
    """Return the file names of all who have, or have had, answers or a paper."""
    students = {paper.student for paper in store.papers()}
    students |= {row.student for _, rows in store.loads() for row in rows if row.paper}
    students |= {marking.student for marking in store.markings.all() if not marking.problem}
    students |= withdrawn_students(store.corrections()).keys()
    return set(map(file_stem, students))


def _is_feedback(path: Path, codes: Collection[str], title_start: str) -> bool:
    """Whether a file is feedback on one of these papers, exactly as `write_pdf` leaves it."""
    data = path.read_bytes() if path.is_file() else b""
    is_ours = b"/Creator (autograde)" in data and b"% ReportLab generated" in data
    # A program that adds comments to a PDF appends to it, or else writes it anew.
    if not is_ours or data.count(b"\n%%EOF") != 1 or not data.endswith(b"%%EOF\n"):
        return False
    texts = _texts_in(data)
    # A title is in several runs if it has letters from several subsets of the font.
    return "".join(texts).count(title_start) == 1 and any(text in codes for text in texts)


def _texts_in(pdf: bytes) -> list[str]:
    """Return the runs of text on the pages of a PDF that we wrote."""
    texts = []
    for stream in _STREAM.findall(pdf):
        with suppress(zlib.error):
            operators = zlib.decompress(stream)
            texts += _TEXT.findall(operators)
            texts += [bytes.fromhex(digits.decode()) for digits in _HEX_TEXT.findall(operators)]
    return [text.decode("latin-1") for text in texts]
