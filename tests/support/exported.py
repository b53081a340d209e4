"""An exam with every sort of text and question, and readers of its exports."""

import re
from fractions import Fraction
from html import unescape
from typing import NamedTuple

from lxml import etree, html
from PIL import Image

import autograde
from autograde.exam.store import open_store
from autograde.kinds import all_kinds

from support import lms
from support.paths import DATA

# The kinds that need no keys, since their questions are not the instructor's own.
SOLVED_KINDS = [name for name, kind in all_kinds().items() if not kind.is_own]
WHOLE_EXAM = (DATA / "whole-exam.toml").read_text(encoding="utf-8")
PICTURES = {"logo.png": "navy", "fig.png": "green", "opt.jpg": "red", "why.png": "orange"}
PAPERS = 4
# Enough of a language to tell whether its words are used, with the letters of three.
CATALOGUE = """
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

msgid "Variant {code}"
msgstr "„Größe“ « œuvre » ¿año? {code}"

msgid "Move {number}"
msgstr "Zet {number}"

msgid "Never reached"
msgstr "Nooit bereikt"

msgid "Game tree."
msgstr "Spelboom."

msgctxt "tick box"
msgid "None"
msgstr "Geen"

msgctxt "of a statement"
msgid "True"
msgstr "Juist"

msgctxt "of a statement"
msgid "False"
msgstr "Onjuist"
"""


class Built:
    """An exam that was built beside its pictures and a catalogue, and is exported on demand."""

    def __init__(self, home, blueprint):
        self.home, self.folder, self.notices = home, home / "exam", {}
        for name, colour in PICTURES.items():
            Image.new("RGB", (60, 30), colour).save(home / name)
        (home / "nl.po").write_text(CATALOGUE, encoding="utf-8")
        (home / "exam.toml").write_text(blueprint, encoding="utf-8")
        autograde.build(home / "exam.toml", out=self.folder, papers=PAPERS, seed="s")
        with open_store(self.folder) as store:
            self._questions = {
                (paper.code, position + 1): store.question(paper.number, position)
                for paper in store.papers()
                for position in range(len(store.issued(1)))
            }

    def question(self, code):
        return self._questions[code[:6], int(code[10:])]

    def export(self, name):
        out = self.home / f"out.{name}"
        if name not in self.notices:
            notices = self.notices[name] = []
            autograde.export(self.folder, out, format=name, notify=notices.extend)
        return out


class Entry(NamedTuple):
    """A question in a learning system. A gap is a number, or each choice's HTML with its share."""

    group: str
    kind: str
    markup: str
    gaps: list
    points: Fraction
    element: object

    @property
    def code(self):
        return re.search(lms.CODE, self.markup)[0]

    @property
    def text(self):
        return text_of(self.markup)


def text_of(markup):
    return html.fromstring(f"<div>{markup}</div>").text_content()


# A sign after & or a backslash ends nothing, and a gap's text is decoded once.
_ALTERNATIVE = re.compile(
    r"(=|%(-?[\d.]+)%)?(.+?(?<![\\&])(?<!&amp;))(?:#(.*?(?<!\\)))?(?:~|$)", re.DOTALL
)


def cloze_alternatives(body):
    """The HTML, the share and the feedback of each alternative in a gap."""
    for sign, percentage, *texts in _ALTERNATIVE.findall(body):
        label, feedback = (unescape(t).replace("\\}", "}").replace("\\#", "#") for t in texts)
        yield label, Fraction(100 if sign == "=" else percentage or 0) / 100, feedback


def moodle_entries(path):
    for element in etree.parse(path).getroot():
        kind, markup = element.get("type"), element.findtext("questiontext/text")
        if kind == "category":
            group = element.findtext("category/text").rpartition("/")[2]
            continue
        points, gaps = Fraction(element.findtext("defaultgrade", "0")), []
        if kind == "cloze":
            for weight, sort, body in lms.CLOZE.findall(markup):
                shares = {label: share for label, share, _ in cloze_alternatives(body)}
                gaps.append(next(iter(shares)).split(":")[0] if sort == "NUMERICAL" else shares)
                points += int(weight)
            markup = lms.CLOZE.sub("_____", markup)
        elif kind == "numerical":
            gaps = [element.findtext("answer/text")]
        elif kind != "essay":
            answers = element.findall("answer")
            gaps = [{a.findtext("text"): Fraction(a.get("fraction")) / 100 for a in answers}]
        yield Entry(group, kind, markup, gaps, points, element)


def canvas_entries(path):
    manifest, files = lms.package(path)
    [quiz] = manifest.xpath("//resource[@type='imsqti_xmlv1p2']/file/@href")
    for item in lms.bare(files[quiz]).iter("item"):
        kind, points = item.xpath(".//fieldentry/text()")
        rights = item.xpath(".//respcondition[setvar]//varequal[not(parent::not)]/text()")
        gaps = [rights[0]] if kind == "numerical_question" else []
        for response in item.iter("response_lid"):
            shares = {}
            for label in response.iter("response_label"):
                text = label.find(".//mattext")
                is_html = text.get("texttype") == "text/html"
                markup = text.text if is_html else text.text.replace("&", "&amp;")
                shares[markup] = int(label.get("ident") in rights)
            gaps.append(shares)
        markup = item.findtext("presentation/material/mattext")
        yield Entry(item.getparent().get("title"), kind, markup, gaps, Fraction(points), item)


def by_group(entries):
    groups = {}
    for entry in entries:
        groups.setdefault(entry.group.strip(), []).append(entry)
    return groups
