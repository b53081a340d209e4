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
FORMATS = ("moodle", "canvas")


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def drawn(store, name):
    """Return an export's contents with its pictures in memory, to time packaging by itself."""
    pictures = load_format(name).pictures
    contents = bank_of(store, store.papers(), Templates(), pictures, 1, no_progress)
    groups = [group._replace(variants=list(group.variants)) for group in contents.groups()]
    return replace(contents, groups=lambda: iter(groups))


def packaging_seconds(contents, name, out):
    """Each run starts with nothing worked out: no compiled template, and no worked solution."""
    for group in contents.groups():
        for variant in group.variants:
            vars(variant).pop("working", None)
    return cpu_seconds(load_format(name).write, replace(contents, templates=Templates()), out)


def time_ours(store, name, out):
    """Print our times for one format, and return its variants."""
    start = time.process_time()
    contents = drawn(store, name)
    drawing = time.process_time() - start
    packaging = median(packaging_seconds(contents, name, out) for _ in range(RUNS))
    [group] = contents.groups()
    pictures = [png for variant in group.variants for png in (variant.picture, *variant.solved)]
    print(
        f"{name}: drawing {drawing:.2f} CPU-s, packaging {packaging:.2f} CPU-s, "
        f"{out.stat().st_size / 1e6:.1f} MB, "
        f"largest picture {max(len(png.data) for png in pictures):,} bytes"
    )
    return group.variants


def text2qti_source(variants, folder):
    """Return the same questions in text2qti's Markdown, and put their pictures in `folder`."""
    lines = ["Quiz title: Game trees", "", "GROUP", "pick: 1", "points per question: 1", ""]
    for variant in variants:
        picture, [item] = variant.picture, variant.question.posed.items
        [answer] = variant.question.key.accepted["value"]
        (folder / picture.name).write_bytes(picture.data)
        paragraphs = [*variant.texts, f"![{picture.alt}]({folder / picture.name})", item.label]
        lines += [f"1.  Variant {variant.code}", "", *(f"    {text}\n" for text in paragraphs)]
        lines += [f"... {' '.join(variant.working)}", f"=   {answer}", ""]
    return "\n".join([*lines, "END_GROUP", ""])


def time_text2qti(variants, folder):
    source, out = text2qti_source(variants, folder), folder / "text2qti.zip"

    def package():
        QTI(Quiz(source, config=Config(), resource_path=str(folder))).save(out)

    print(f"text2qti: packaging {median(cpu_seconds(package) for _ in range(RUNS)):.2f} CPU-s")
    with ZipFile(out) as archive:
        if sum(name.endswith(".png") for name in archive.namelist()) != COUNT:
            sys.exit("text2qti did not package every picture.")


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        blueprint = folder / "bank.toml"
        blueprint.write_text(BLUEPRINT)
        with papers_of(str(blueprint), COUNT, COUNT, "benchmark", 1, no_progress) as store:
            variants = {name: time_ours(store, name, folder / name) for name in FORMATS}
        time_text2qti(variants["canvas"], folder)
        for name in FORMATS:
            options = ["--format", name, "--variants", str(COUNT), "--out", f"whole-{name}"]
            command = [*AUTOGRADE, "export", blueprint.name, *options]
            print(f"the whole command, {name}:", measure(command, folder))


if __name__ == "__main__":
    main()
