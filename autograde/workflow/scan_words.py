"""Saying what became of the pages that were scanned."""

from collections import Counter

from autograde.exam.scans import BLANK
from autograde.responses.scan_stack import pages_text
from autograde.words import counted
from autograde.workflow.scan import Scanned


def tally(scanned: Scanned) -> str:
    """Return a sentence that counts the pages by their status."""
    counts = Counter("blank" if page.cause == BLANK else page.status for page in scanned.pages)
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    pages = counted(len(scanned.pages), "page")
    return f"{pages}: {statuses}." if statuses else f"{pages}."


def handwriting_tally(scanned: Scanned) -> str:
    """Return a sentence that counts the exam's boxes of handwriting, or nothing if it has none."""
    if not (scanned.accepted or scanned.to_check):
        return ""
    accepted = counted(scanned.accepted, "box", "boxes")
    return f"Handwriting: {accepted} accepted, {scanned.to_check:,} to check."


def problems_of(scanned: Scanned) -> list[str]:
    """Return a line for each page that needs a person, and for each student who lacks pages."""
    lines = []
    for page in scanned.pages:
        if page.status != "read" and page.cause != BLANK and not page.was_stored:
            whose = f", page {page.sheet_page} of {page.student}" if page.student else ""
            place = f"{page.file}, page {page.page} (scan {page.scan}{whose})"
            lines.append(f"{place}: {page.status}; {page.cause}.")
    for student, pages in scanned.missing.items():
        lines.append(f"{student}: no scan of {pages_text(pages)}.")
    return lines
