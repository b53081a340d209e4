"""Exported exams, and imitations of the reports that learning systems give for them."""

import csv
import io

from support import lms
from support.commands import run

ROSTER = "id,name,email\n" + "".join(f"00{n},Student {n},s{n}@example.edu\n" for n in range(1, 5))


TWO = (
    '[[question]]\nid = "q1"\nkind = "minimax"\ntraps = ["high-leaf"]\n'
    '[[question]]\nid = "q2"\npruned = 2\nask = { pruned = 4 }\n'
)


def table(records):
    out = io.StringIO()
    csv.writer(out).writerows(records)
    return "\ufeff" + out.getvalue()


def exported(made, name):
    """For each question, its variants as the system imported them."""
    run("export", made.folder, "--format", name, "--out", made.home / name, "--jobs", 1)
    groups = {}
    for entry in lms.READERS[name](made.home / name):
        groups.setdefault(entry.group, []).append(entry)
    return list(groups.values())


def right(entry):
    return [
        f"{float(gap.key):g}"
        if gap.kind == "number"
        else gap.rights
        if gap.kind == "many"
        else gap.rights[:1]
        for gap in entry.gaps
    ]


def moodle_report(attempts, words=("Question", "Response", "Right answer"), part="part"):
    """An attempt is an email, a time, and for each slot what was drawn and what was answered."""

    def summary(entry, answers):
        texts = [a if isinstance(a, str) else "; ".join(a) for a in answers]
        if ", part " in entry.text:
            return texts[0]
        return "; ".join(f"{part} {n}: {text}" for n, text in enumerate(texts, 1)).strip() or "-"

    slots = range(1, len(attempts[0][2]) + 1)
    header = ["Last name", "First name", "Email address", "Status", "Completed", "Grade/10.00"]
    records = [header + [f"{word} {n}" for n in slots for word in words]]
    for email, time, drawn in attempts:
        records.append(
            [
                "",
                "",
                email,
                "Finished" if time else "In progress",
                time or "-",
                "1.00" if time else "-",
            ]
        )
        for entry, answers in drawn:
            cells = [
                f"[{entry.alt}]   {entry.text}",
                summary(entry, answers),
                summary(entry, right(entry)),
            ]
            records[-1] += cells[: len(words)] if words[1] != "Right answer" else cells[::2]
    return table(records)


def canvas_report(attempts):
    used = list({entry.code: entry for _, _, drawn in attempts for entry, _ in drawn}.values())
    header = ["name", "id", "sis_id", "section", "submitted", "attempt"]
    header += [
        c for n, e in enumerate(used) for c in (f"90{n}: " + e.text.replace(". ", ".\n"), "2.0")
    ]
    records = [[*header, "n correct", "n incorrect", "score"]]
    for student, time, drawn in attempts:
        cells = {
            entry.code: ",".join(
                a.replace(",", "\\,") if isinstance(a, str) else ",".join(a) for a in answers
            )
            for entry, answers in drawn
        }
        pairs = [c for e in used for c in ((cells[e.code], "0.0") if e.code in cells else ("", ""))]
        records.append(["", f"7{student}", student, "A", time, "1", *pairs, "0", "0", "0.0"])
    return table(records)
