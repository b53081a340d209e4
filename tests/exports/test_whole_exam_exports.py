"""Instructors' own questions, Markdown, pictures and the header, in every format."""

import base64
import io
import json
import re
import subprocess
from fractions import Fraction

import jsonschema
import pytest
from lxml import etree, html
from PIL import Image

import autograde
from autograde.exports import formats
from autograde.exports.gaps import Abilities, tasks_of
from autograde.extending import Format

from support import lms
from support.exams import variants
from support.exported import (
    PAPERS,
    WHOLE_EXAM,
    Built,
    by_group,
    canvas_entries,
    cloze_alternatives,
    moodle_entries,
    text_of,
)
from support.paths import DATA
from support.pdfs import words_of
from support.programs import program

POINTS = Fraction("20.5")
UNEVEN_POOL = """
[[question]]
id = "q"
[[question.pool]]
kind = "minimax"
ask = { value = 3 }
[[question.pool]]
kind = "minimax"
ask = { value = 1 }
[[question.pool.part]]
id = "why"
kind = "written"
text = "Why?"
points = 2
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return Built(tmp_path_factory.mktemp("whole"), WHOLE_EXAM)


def kinds_by_group(entries):
    return {name: {e.kind for e in group} for name, group in by_group(entries).items()}


def test_moodle_gets_its_own_types(whole):
    assert kinds_by_group(moodle_entries(whole.export("moodle"))) == {
        "tree Alpha-beta pruning": {"cloze"},
        "tree answer box 1": {"essay"},
        "one": {"multichoice"},
        "many": {"multichoice"},
        "fact": {"truefalse"},
        "facts": {"cloze"},
        "count": {"numerical"},
        "essay": {"essay"},
        "pool": {"cloze", "essay"},
    }


def test_canvas_gets_its_own_types(whole):
    assert kinds_by_group(canvas_entries(whole.export("canvas"))) == {
        "tree Alpha-beta pruning": {"multiple_dropdowns_question"},
        "tree answer box 1": {"essay_question"},
        "one": {"multiple_choice_question"},
        "many": {"multiple_answers_question"},
        "fact": {"true_false_question"},
        "facts": {"multiple_dropdowns_question"},
        "count": {"numerical_question"},
        "essay": {"essay_question"},
        "pool": {"numerical_question", "essay_question"},
    }


@pytest.mark.parametrize(("name", "read"), [("moodle", moodle_entries), ("canvas", canvas_entries)])
def test_points_add_up_and_only_a_pool_repeats_itself(whole, name, read):
    groups = by_group(read(whole.export(name)))
    points = [{entry.points for entry in group} for group in groups.values()]
    assert sum(each for [each] in points) == POINTS
    assert [len(groups[name]) for name in ("essay", "count", "pool")] == [1, 2, PAPERS]


@pytest.mark.parametrize(("name", "read"), [("moodle", moodle_entries), ("canvas", canvas_entries)])
def test_the_right_options_are_the_instructors(whole, name, read):
    groups = by_group(read(whole.export(name)))
    rights = {"one": {r"P(b), so (C); and \(P ( A )\)"}}
    rights["many"] = {r"\(\alpha < \beta\), always", "x˂y; (A) and (b)"}
    for group, texts in rights.items():
        for entry in groups[group]:
            [shares] = entry.gaps
            assert {text_of(label)[4:] for label in shares if shares[label] > 0} == texts
    for entry in groups["fact"]:
        [right] = [label.lower() for label, share in entry.gaps[0].items() if share]
        assert right == ("false" if "Rivals" in entry.text else "true")


def test_moodle_attaches_each_picture_where_it_is_shown(whole):
    root, formats_met = etree.parse(whole.export("moodle")), {}
    for element in root.xpath("//*[text]"):
        used = set(re.findall(r'@@PLUGINFILE@@/([^"]+)', element.findtext("text")))
        assert used == {file.get("name") for file in element.findall("file")}
        for file in element.xpath("file[starts-with(@name, 'picture')]"):
            picture = Image.open(io.BytesIO(base64.b64decode(file.text)))
            formats_met[element.tag] = picture.format
    assert formats_met["answer"] == "JPEG"
    assert set(formats_met) == {
        "questiontext",
        "generalfeedback",
        "answer",
        "feedback",
        "graderinfo",
    }


def test_moodle_has_the_rubric_and_each_options_feedback(whole):
    groups = by_group(moodle_entries(whole.export("moodle")))
    guide = text_of(groups["essay"][0].element.findtext("graderinfo/text"))
    assert "A model answer." in guide and "(2 points) Clear" in guide
    one = groups["one"][0].element
    assert text_of(one.findtext("answer[@fraction='100']/feedback/text")) == "Right = {yes}"
    assert "It is so." in text_of(one.findtext("generalfeedback/text"))
    assert "give that question 5 of the 8 points" in whole.notices["moodle"][0]


def test_cloze_syntax_in_an_option_and_its_feedback_stays_text(whole):
    entry = next(moodle_entries(whole.export("moodle")))
    *_, (_, _, body) = lms.CLOZE.findall(entry.element.findtext("questiontext/text"))
    found = {
        text_of(a)[4:].replace(" ", ""): (s, text_of(f)) for a, s, f in cloze_alternatives(body)
    }
    assert found[r"\(\{a\}=\frac{{1}}{2}\),~#1:C:" + "\\"] == (1, r"Yes: \(x^{2}\) ~ #} ")
    assert found["costs$5or$6&[more]"] == (Fraction(-1, 2), "") and len(found) == 4


def test_gift_gets_its_own_types(whole):
    blocks = whole.export("gift").read_text(encoding="utf-8").split("\n\n")
    answers = {}
    for block in (block for block in blocks if block.startswith("//")):
        bare = re.sub(r"\\.", "", block)
        assert bare.count("{") == bare.count("}") == 1
        answers[re.search(r"::(\S+)", bare)[1]] = re.search(r"\{(.*?) ####", bare)[1]
    assert answers["essay.answer"] == answers["tree.why"] == ""
    assert {answers[f"facts.S{n}"] for n in (1, 2, 3)} == {"TRUE", "FALSE"}
    assert re.match(r"#=1\.\d+:", answers["count.answer"])
    assert answers["one.answer"].count("=") == 1 and answers["one.answer"].count("~") == 2
    assert sorted(re.findall(r"~%(-?\d+)%", answers["many.answer"])) == ["-50", "-50", "50", "50"]


def test_canvas_packs_its_pictures_and_links_feedback(whole, schemas):
    _, files = lms.package(whole.export("canvas"))
    quiz = lms.bare(next(data for name, data in files.items() if "/quiz-" in name))
    used = set(re.findall(r'FILEBASE%24/([^"]+)', "".join(quiz.itertext())))
    assert used == {name for name in files if name.startswith("images/")}
    item = by_group(canvas_entries(whole.export("canvas")))["one"][0].element
    [right] = item.xpath(".//respcondition[setvar]//varequal/text()")
    [link] = item.xpath(".//respcondition[.//varequal=$n]/displayfeedback/@linkrefid", n=right)
    assert text_of(item.findtext(f"itemfeedback[@ident='{link}']//mattext")) == "Right = {yes}"
    etree.strip_elements(quiz, "selection_extension")
    etree.DTD(str(schemas / "qti12/ims_qtiasiv1p2p1.dtd")).assertValid(quiz)


def test_qti21_has_essays_feedback_and_mathml(whole):
    manifest, files = lms.package(whole.export("qti21"))
    items = {name: lms.bare(data) for name, data in files.items() if name.startswith("item-")}
    for name, item in items.items():
        listed = manifest.xpath("//resource[@href=$n]/file/@href", n=name)
        assert {name, *item.xpath("//img/@src")} == set(listed)
    tree = next(iter(items.values()))
    assert tree.xpath("//extendedTextInteraction/prompt/math")
    assert "Names the bound" in "".join(tree.find(".//rubricBlock[@view='scorer']").itertext())
    assert not tree.xpath("responseDeclaration[@identifier='R-why']/*")
    [feedback] = tree.xpath("modalFeedback[@outcomeIdentifier='F-which']")
    choice = tree.find(f".//simpleChoice[@identifier='{feedback.get('identifier')}']")
    assert "~ #1" in "".join(choice.itertext())


def test_qti21_is_valid(whole, schemas):
    schema = etree.XMLSchema(file=str(schemas / "qti21/qtiv2p1/imsqti_v2p1.xsd"))
    for name, data in lms.package(whole.export("qti21"))[1].items():
        if name.endswith(".xml"):
            schema.assertValid(etree.fromstring(data))


def test_prairielearn_has_its_elements_and_its_files(whole):
    out, elements = whole.export("prairielearn"), {}
    for path in out.rglob("question.html"):
        source = path.read_text(encoding="utf-8")
        assert "{{" not in source and "<img" not in source
        shown = set(re.findall(r"picture-\w+\.\w+|tree-[\w-]+\.png", source))
        assert shown == {file.name for file in path.parent.glob("clientFilesQuestion/*")}
        elements[path.parent.parent.name] = html.fromstring(f"<div>{source}</div>")
    assert elements["one"].xpath("//pl-multiple-choice/pl-answer[@correct='true']/@feedback") == [
        "Right = &#123;yes&#125;"
    ]
    assert len(elements["many"].xpath("//pl-checkbox/pl-answer")) == 4
    assert elements["count"].xpath("//pl-number-input")
    assert elements["essay"].xpath("//pl-rich-text-editor")
    assert "Clear" in elements["essay"].find(".//pl-manual-grading-only").text_content()


def test_prairielearn_leaves_written_points_to_a_person(whole, schemas):
    out = whole.export("prairielearn")
    [assessment] = [json.loads(path.read_bytes()) for path in out.rglob("infoAssessment.json")]
    [essay] = [json.loads(path.read_bytes()) for path in out.glob("questions/*/essay/*/info.json")]
    for info, name in ((assessment, "infoAssessment"), (essay, "infoQuestion")):
        jsonschema.validate(info, json.loads((schemas / f"prairielearn/{name}.json").read_bytes()))
    tree = assessment["zones"][0]["questions"][0]["alternatives"][0]
    assert (tree["autoPoints"], tree["manualPoints"], essay["gradingMethod"]) == (5, 3, "Manual")


def test_the_page_has_its_header_and_letters_only_several_parts(whole):
    page = html.parse(whole.export("html"))
    header = page.find(".//header").text_content()
    for words in ("Example University", "Signature", "4 May", "90 minutes", "Total", "20.5"):
        assert words in header
    assert all(source.startswith("data:image/") for source in page.xpath("//img/@src"))
    lettered = {section.get("id") for section in page.xpath("//section[.//ol[@type='a']]")}
    assert lettered == {"q1", "q5"} and page.xpath("//h1//math")


def test_json_names_its_pictures_files(whole):
    line = json.loads(whole.export("json").read_text().splitlines()[0])
    assert Image.open(whole.home / line["pictures"]["opt.jpg"]).format == "JPEG"


def test_latex_compiles_in_another_language_with_its_pictures(tmp_path):
    built, out = Built(tmp_path, f'language = "nl"\n{WHOLE_EXAM}'), tmp_path / "paper.tex"
    autograde.export(built.folder, out, format="latex", variants=1)
    source, latex = out.read_text(encoding="utf-8"), program("pdflatex", "texlive-latex-extra")
    for is_solved in (False, True):
        out.write_text(source.replace("%\\printanswers", "\\printanswers" * is_solved), "utf-8")
        command = [latex, "-interaction=nonstopmode", "-halt-on-error", out.name]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert result.returncode == 0, result.stdout[-1500:]
        words = words_of(tmp_path / "paper.pdf")
        assert "Example University" in words and "Onjuist" in words and words.count("(a)") == 2
        assert ("A model answer." in words) == is_solved


@pytest.mark.parametrize("name", ["moodle", "canvas", "qti21", "prairielearn", "latex", "html"])
def test_a_released_template_gives_way_or_is_warned_of(whole, tmp_path, name):
    notices, out = [], tmp_path / "out"
    own = DATA / "released-templates"
    autograde.export(whole.folder, out, format=name, templates=own, notify=notices.extend)
    assert any("earlier release" in notice for notice in notices) == (name != "canvas")
    if name == "moodle":
        ours = moodle_entries(whole.export(name))
        assert [(e.kind, e.gaps) for e in moodle_entries(out)] == [(e.kind, e.gaps) for e in ours]


def test_a_format_that_knows_no_essays_gets_a_notice_and_no_key(whole, tmp_path, monkeypatch):
    def write(contents, path):
        tree, *_ = next(contents.papers())
        names = [task.name for task in contents.tasks(tree, Abilities())]
        path.write_text(f"{names} {tree.answer(tree.question.posed.item_of['why'])}")

    monkeypatch.setattr(formats, "added_names", lambda group: ["old"])
    monkeypatch.setattr(formats, "load_added", lambda *given: Format(write, ".txt"))
    notices = []
    autograde.export(whole.folder, tmp_path / "o.txt", format="old", notify=notices.extend)
    assert (tmp_path / "o.txt").read_text() == (
        "['value', 'move', 'pruned', 'which'] Answers will vary."
    )
    said = " ".join(notices)
    assert "tree.why, essay.answer and pool.answer: is a written answer" in said
    assert "Markdown" in said


def test_a_pool_whose_written_parts_differ_is_never_mixed(tmp_path):
    built = Built(tmp_path, UNEVEN_POOL)
    moodle = by_group(moodle_entries(built.export("moodle")))
    assert sorted(point for g in moodle.values() for point in {e.points for e in g}) == [1, 2, 3]
    assert "use only one set" in " ".join(built.notices["moodle"])
    canvas = by_group(canvas_entries(built.export("canvas")))
    assert sum(group[0].points for group in canvas.values()) == 3
    assert "is left out" in " ".join(built.notices["canvas"])


@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        ('answer = "1/2"', "0.5", "0.51"),
        ('answer = "sqrt(2)"\nplaces = 7', "1.4142136", "1.4142135"),
        ('answer = "1/3000"\ntolerance = "0.00000001"', "0.00033333", "0.000333"),
        ('answer = "2^40"', "1099511627776", "1099511627777"),
    ],
)
def test_an_own_number_is_an_entry_that_is_as_strict_as_its_question(keys, right, wrong):
    [question] = variants(f'kind = "number"\ntext = "How much?"\n{keys}', 1)
    [gap] = tasks_of(question, "code", Abilities())[0].gaps
    entry = lms.number_gap(1, gap.targets)
    assert (entry.score(right), entry.score(wrong)) == (1, 0)
