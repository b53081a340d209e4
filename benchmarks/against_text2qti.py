"""A bank of 1,000 questions with pictures, beside text2qti packaging the same ones.

text2qti has no item with several parts, so each question asks for one number.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from measure import AUTOGRADE, measure
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from autograde.exports.formats import load_format
from autograde.exports.stored_variants import bank_of
from autograde.exports.templates import Templates
from autograde.parallel import no_progress
from autograde.workflow.sources import papers_of

COUNT = 1000
RUNS = 3
# text2qti refuses an answer of 0, so the leaves start at 1.
BLUEPRINT = '[[question]]\nbranching = 2\ndepth = 4\nvalues = "1..40"\nask = { value = 1 }\n'


def cpu(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def drawn(store, name):
    """The bank with its pictures in memory, so that packaging can be timed alone."""
    bank = bank_of(store, store.papers(), Templates(), load_format(name).pictures, 1, no_progress)
    groups = [group._replace(variants=list(group.variants)) for group in bank.groups()]
    return replace(bank, groups=lambda: iter(groups))


def packaged(bank, name, out):
    """Each run starts with nothing worked out: no compiled template, and no worked solution."""
    for group in bank.groups():
        for variant in group.variants:
            vars(variant).pop("working", None)
    return cpu(lambda: load_format(name).write(replace(bank, templates=Templates()), out))[0]


def text2qti_source(bank, folder):
    lines = ["Quiz title: Game trees", "", "GROUP", "pick: 1", "points per question: 1", ""]
    for variant in next(bank.groups()).variants:
        picture, [item] = variant.picture, variant.question.posed.items
        (folder / picture.name).write_bytes(picture.data)
        paragraphs = [*variant.texts, f"![{picture.alt}]({folder / picture.name})", item.label]
        lines += [f"1.  Variant {variant.code}", "", *(f"    {text}\n" for text in paragraphs)]
        lines += [
            f"... {' '.join(variant.working)}",
            f"=   {variant.question.key.accepted['value'][0]}",
            "",
        ]
    return "\n".join([*lines, "END_GROUP", ""])


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "bank.toml").write_text(BLUEPRINT)
        with papers_of(
            str(folder / "bank.toml"), COUNT, COUNT, "benchmark", 1, no_progress
        ) as store:
            for name in ("moodle", "canvas"):
                drawing, bank = cpu(lambda name=name: drawn(store, name))
                packaging = median(packaged(bank, name, folder / name) for _ in range(RUNS))
                variants = next(bank.groups()).variants
                largest = max(len(p.data) for v in variants for p in (v.picture, *v.solved))
                print(
                    f"{name}: drawing {drawing:.2f} CPU-s, packaging {packaging:.2f} CPU-s, "
                    f"{(folder / name).stat().st_size / 1e6:.1f} MB, "
                    f"largest picture {largest:,} bytes"
                )
        source, out = text2qti_source(bank, folder), folder / "text2qti.zip"

        def theirs():
            QTI(Quiz(source, config=Config(), resource_path=scratch)).save(out)

        print(f"text2qti: packaging {median(cpu(theirs)[0] for _ in range(RUNS)):.2f} CPU-s")
        if sum(name.endswith(".png") for name in ZipFile(out).namelist()) != COUNT:
            sys.exit("text2qti did not package every picture.")
        for name in ("moodle", "canvas"):
            options = ["--format", name, "--variants", str(COUNT), "--out", f"whole-{name}"]
            print(
                f"the whole command, {name}:",
                measure([*AUTOGRADE, "export", "bank.toml", *options], folder),
            )


if __name__ == "__main__":
    main()
