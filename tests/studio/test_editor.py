import io
import re
from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta
from PIL import Image

from autograde import kinds
from autograde.course.editing import checks
from autograde.course.editing.toml_values import parsed
from autograde.extending import Options

from support.editor import Editor, OpenForm

TWO = """\
title = "Quiz"

# The easy one.
[[question]]
kind = "minimax"
depth = 2   # shallow

[[question]]
kind = "alphabeta"
branching = 2
depth = 4
"""


def first(editor):
    return parsed(editor.text)["question"][0]


def test_an_exam_is_made_from_nothing_without_script(studio):
    editor = Editor(studio, "")
    form = editor.open().press(kind="choice")
    assert editor.open("?check=1").fault("text") == "Write the text of the question."
    typed = {
        "text": "Which?",
        "right:0:0": "A",
        "wrong:0:0": "B",
        "wrong:0:1": "No",
        "points": "0.10",
    }
    form = form.type(typed).press()
    assert form.text_of("o-total") == "Total 0.1 points"
    editor.open("?add=part").press(kind="written").type(
        {"text": "Why?", "rubric:0:0": "Says why", "rubric:0:1": "2"}
    ).press()
    editor.open("?settings=1").type({"title": "12", "print.duplex": None}).press()
    assert editor.text == (
        'title = "12"\n\n[print]\nduplex = false\n\n'
        '[[question]]\nkind = "choice"\ntext = "Which?"\nright = ["A"]\n'
        'wrong = [{ text = "B", feedback = "No" }]\npoints = 0.10\n\n'
        '[[question.part]]\nkind = "written"\ntext = "Why?"\nrubric = { "Says why" = 2 }\n'
    )


def test_a_pool_is_filled_with_the_same_forms(studio):
    editor = Editor(studio, "")
    editor.open().press(kind="(pool)")
    assert "no alternatives yet" in editor.open("?check=1").text_of("form-fault")
    editor.open("?add=pool").press(kind="minimax")
    member = editor.open("?add=pool").press(kind="alphabeta").type({"pruned": "9"}).press()
    assert "this shape prunes 0 to 4 leaves" in member.fault("pruned")
    assert member.type({"pruned": "3"}).press().text_of("o-total") == "Total 5 points"


def test_a_kind_from_a_package_gets_a_form(studio, monkeypatch):
    class Keys(Options, frozen=True, kw_only=True):
        max_depth: int = 5
        mood: Annotated[Literal["calm", "wild"], Meta(title="Temper", description="How.")] = "calm"
        weight: Annotated[float, Meta(gt=0)] = 1.5

    added = replace(kinds.find_kind("minimax"), name="my-kind", options=Keys)
    added = replace(added, description=type(added.description)())
    monkeypatch.setitem(kinds.all_kinds(), "my-kind", added)
    monkeypatch.setattr(kinds, "_built_in_kinds", lambda: {"my-kind": added})
    editor = Editor(studio, "")
    assert "From other packages My kind" in editor.open().page.text
    form = editor.open().press(kind="my-kind")
    assert (
        "Max depth" in form.page.text and "Temper Calm (default) Calm Wild How." in form.page.text
    )
    assert form.placeholder("max-depth") == "5"
    form = form.type({"max-depth": "x", "mood": "wild", "weight": "2.50"}).press()
    assert form.fault("max-depth") == "“Max depth” must be a whole number."
    assert form.type({"max-depth": "4"}).press().text_of("o-total") == "Total 5 points"
    assert editor.text.endswith('max-depth = 4\nmood = "wild"\nweight = 2.50\n')


def test_only_keys_that_apply_are_shown(studio):
    editor = Editor(studio, TWO)
    assert not {"ties", "pruned", "players", "tree", "margin"} & editor.open().shown()
    form = editor.open("?question=2&check=1")
    assert {"ties", "pruned", "branching"} <= form.shown()
    form = form.press(action="given")
    assert {"tree", "turns"} <= form.shown() and not {"depth", "pruned"} & form.shown()
    assert editor.draft.load().specs[1].given_tree.shape.leaf_count == 16
    form = form.press(action="same")
    assert parsed(editor.text)["question"][1] == {"kind": "alphabeta", "same-tree": "q1"}
    assert "uses the tree of Question 1" in form.press(action="up").page.refusal


def test_parts_and_traps_are_ticked(studio):
    ask = 'ask = { value = { points = 1, rule = "gate" }, move = 1 }'
    editor = Editor(studio, f'[[question]]\nkind = "minimax"\n{ask}\n')
    form = editor.open()
    value, move, nodes = (form.row_of("ask", name) for name in ("value", "move", "nodes"))
    trap = form.row_of("traps", "high-leaf")
    form.type({value + "number": "2", move + "tick": None, nodes + "tick": "on"})
    form.type({trap + "tick": "on"}).autosave()
    assert first(editor)["ask"] == {"value": {"points": 2, "rule": "gate"}, "nodes": 3}
    assert first(editor)["traps"] == ["high-leaf"]
    form.type({trap + "number": "2/3"}).autosave()
    assert first(editor)["traps"] == {"high-leaf": "2/3"}
    form.type({trap + "tick": None}).autosave()
    assert "traps" not in first(editor)


def test_a_recipe_shows_as_placeholders_and_its_traps_can_be_taken_off(studio):
    editor = Editor(studio, '[[question]]\nrecipe = "alphabeta-deep"\n')
    form = editor.open()
    assert form.placeholder("depth") == "4" and form.boxes["depth:0:value"] == ""
    form.type({box: None for box in form.boxes if re.fullmatch(r"traps:\d+:tick", box)}).autosave()
    assert first(editor) == {"recipe": "alphabeta-deep", "traps": []}


def test_what_a_form_cannot_show_is_edited_as_text(studio):
    editor = Editor(studio, '[[question]]\nkind = "true-false"\nright = [["A", "B"]]\ncolour = 1\n')
    form = editor.open("?check=1")
    assert "not a setting here" in form.fault("colour")
    reply = form.type({"right": '[["A"', "colour": "", "title": "T"}).autosave()
    assert list(reply["unsaved"]) == ["right"]
    assert first(editor) == {"kind": "true-false", "right": [["A", "B"]], "title": "T"}
    assert form.press().boxes["right:0:value"] == '[["A"'
    form.type({"right": '["A"]'}).autosave()
    form.type({"right": '["A", "C"]'}).autosave()
    assert first(editor)["right"] == ["A", "C"]


IMPOSSIBLE = [
    ("branching = 2\ndepth = 4\npruned = 15", "pruned", "“Leaves pruned” = 15 is impossible"),
    ('traps = ["deep-cutoff"]', "traps", "” needs depth 4, and this tree has depth 2."),
    ('tree = "[[1,2],[3"', "tree", "]"),
    ("depth = 99", "depth", "“Depth” must be from 1 to 12"),
    ('kind = "number"\ntext = "?"\nanswer = "2 +"', "answer", "“Answer” cannot be read"),
    ('kind = "choice"\ntext = "?"', "right", "A choice needs a right option."),
    ("ask = {}", "ask", "Tick at least one part."),
]


def test_an_impossible_request_is_explained_beside_its_field(studio):
    for keys, field, words in IMPOSSIBLE:
        editor = Editor(studio, f"[[question]]\n{keys}\n[[question]]\n[[question]]\ndepth = 0\n")
        form = editor.open("?check=1")
        assert words in form.fault(field)
        assert not re.search(r"\.toml|\(question|drafts|\[\[q", form.fault(field))
        form = editor.open("?check=1")
        flags = [form.text_of(f"o-question-{position}-flag") for position in range(3)]
        assert flags == ["Needs mending", "", "Needs mending"]


def test_a_check_gives_up_when_its_time_is_over(studio, monkeypatch):
    monkeypatch.setattr(checks, "SECONDS_FOR_A_QUESTION", 0)
    assert "No variant was found" in Editor(studio, TWO).open("?check=1").text_of("form-fault")


def test_two_tabs_keep_both_changes_or_ask(studio):
    editor = Editor(studio, TWO)
    one, other = editor.open(), editor.open()
    one.type({"depth": "3"}).autosave()
    other.type({"title": "Mine"}).autosave()
    assert editor.text == TWO.replace("2   # shallow\n", '3   # shallow\ntitle = "Mine"\n')
    other.type({"depth": "4"}).autosave(409)
    asking = other.press()
    assert "Depth: 3" in asking.text_of("clash") and asking.boxes["depth:0:value"] == "4"
    asking.press(prefers="theirs")
    assert first(editor)["depth"] == 3
    asking.press(prefers="mine")
    assert first(editor)["depth"] == 4


def test_a_save_that_is_sent_twice_is_no_clash(studio):
    form = Editor(studio, TWO).open().type({"depth": "3"})
    seen = form.boxes["seen"]
    answer = form.autosave()
    form.boxes["seen"] = seen
    assert form.autosave() == answer


def test_a_form_follows_its_question_and_never_reaches_another(studio):
    editor = Editor(studio, TWO)
    stale = editor.open()
    editor.open().press(action="down")
    assert stale.type({"title": "Easy"}).autosave()["reopen"].endswith("?question=2")
    assert [each.get("title") for each in parsed(editor.text)["question"]] == [None, "Easy"]
    editor.open("?question=2").press(action="delete")
    before = editor.text
    stale.type({"title": "Long thought"}).autosave(409)
    assert "Title: Long thought" in stale.press().page.text
    assert editor.text == before


def test_a_double_click_deletes_once_and_is_undone_even_after_an_edit(studio):
    editor = Editor(studio, TWO)
    form = editor.open()
    form.press(action="delete")
    after = form.press(action="delete")
    assert len(parsed(editor.text)["question"]) == 1
    after.type({"depth": "3"}).autosave()
    [undo] = after.page.root.xpath("//button[text()='Undo']/@value")
    after.press(action=undo)
    assert editor.text == TWO.replace("depth = 4", "depth = 3")


def test_a_text_that_does_not_parse_opens_at_its_line(studio):
    editor = Editor(studio, TWO.replace("depth = 4", "depth = 2..4"))
    form, other = editor.open(), editor.open()
    assert form.text_of("text-fault").startswith("Line 11: ")
    form.type({"toml": TWO.replace("\n", "\r\n")}).autosave()
    assert editor.visitor.client.get(f"{editor.path}/exam.toml").text == TWO
    asking = other.type({"toml": "# mine"}).press()
    assert editor.text == TWO and asking.boxes["toml"] == "# mine"
    asking.press(prefers="mine")
    assert editor.text == "# mine"


MISSHAPEN = [
    "question = 3\nheader = 3\nscoring = [1]\ntitle = 1979-05-27\nlanguage = 1\nbanks = 4",
    'question = [1, "x", { kind = [], ask = 1, traps = 1, part = 1, scoring = 1, id = {} }]',
    '[[question]]\nrecipe = []\nsame-tree = []\nalgorithm = {}\nmarkup = []\npool = [1, "x"]',
    '[[question]]\nkind = "gate"\nalgorithm = []\nties = []\nstyle = 2.5\nask = { x = [] }',
]


def test_any_toml_opens_and_is_left_alone(studio):
    for text in MISSHAPEN:
        editor = Editor(studio, text)
        for query in (
            "settings=1",
            "question=1",
            "question=3",
            "alternative=2",
            "question=-1&part=9",
        ):
            form = editor.open(f"?{query}&check=1")
            assert "Needs mending" in form.page.text
            form.autosave()
        assert editor.text == text


def test_a_picture_goes_under_the_text(studio):
    editor = Editor(studio, '[[question]]\nkind = "written"\ntext = "Is 2*3*4 shown?"\n')
    data = io.BytesIO()
    Image.new("RGB", (8, 8)).save(data, "PNG")
    fields = editor.open().boxes | {"picture": ("My board.png", data.getvalue())}
    refused = OpenForm(editor.visitor.post(f"{editor.path}/pictures", fields))
    assert "Say what the picture shows" in refused.page.refusal
    editor.visitor.post(f"{editor.path}/pictures", fields | {"description": "A board"})
    assert first(editor)["text"] == "Is 2\\*3\\*4 shown?\n\n![A board](my-board.png)"
    assert list(editor.draft.load().pictures) == ["my-board.png"]
