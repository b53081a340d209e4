"""An edit changes what it was asked to, and nothing else that an exam asks or a draft holds."""

import pytest

from autograde.course.drafts import new_draft
from autograde.course.editing import actions
from autograde.course.editing.contents import Contents
from autograde.course.editing.pictures import with_picture
from autograde.course.editing.toml_edits import with_value
from autograde.course.editing.toml_values import parsed
from autograde.errors import BlueprintError, CourseError

from support.editor import Editor

FIRST = ("question", 0)


def contents_of(folder, keys):
    text = f"[[question]]\n{keys}\n"
    return Contents(new_draft(folder, text), text)


def first(text):
    return parsed(text)["question"][0]


@pytest.mark.parametrize("other", ['right = ["__init__"]', 'part = [{ text = "$5 or 6$" }]'])
def test_a_picture_is_refused_if_markdown_would_alter_other_words(tmp_path, other):
    contents = contents_of(tmp_path, f'kind = "choice"\ntext = "Which?"\n{other}')
    with pytest.raises(CourseError, match="would read differently"):
        actions.add_picture("a.png", b"", "A", contents, FIRST)


def test_a_picture_leaves_variables_alone(tmp_path):
    contents = contents_of(tmp_path, 'kind = "number"\ntext = "2*{{a_b}}"')
    assert first(with_picture(contents, FIRST, "a.png", "A"))["text"].startswith("2\\*{{a_b}}")


def test_a_members_new_part_joins_those_of_its_pool(tmp_path):
    contents = contents_of(tmp_path, 'pool = [{}, {}]\npart = [{ kind = "written" }]')
    text = actions.add("part", "number", contents, (*FIRST, "pool", 0)).text
    assert first(text)["pool"][0]["part"] == [{"kind": "written"}, {"kind": "number"}]


def test_clearing_a_table_or_a_list_keeps_its_comments():
    text = 'a = [\n  "#1", # one\n]\n\n# two\n[b]\nc = 1 # three\n'
    assert with_value(with_value(text, ("b",), None), ("a",), None) == "# one\n# two\n# three\n"


def test_ticked_parts_are_asked_where_the_search_implies_others(studio):
    keys = 'kind = "unknown"\nalgorithm = "expectiminimax"\n'
    keys += "ask = { when-pruned = 9, when-best = 1, function = 1 }"
    editor = Editor(studio, f"[[question]]\n{keys}\n")
    form = editor.open()
    form.type({form.row_of("ask", "when-pruned") + "number": ""}).autosave()
    assert list(first(editor.text)["ask"]) == ["when-pruned", "when-best", "function"]


def test_a_recipes_margin_outlasts_a_change_to_its_traps(studio):
    editor = Editor(studio, '[[question]]\nrecipe = "minimax-wide"\n')
    form = editor.open()
    form.type({form.row_of("traps", "high-leaf") + "number": "1/2"}).autosave()
    assert first(editor.text)["margin"] == 8


def test_another_kind_keeps_the_settings_that_suit_it(studio):
    text = '[[question]]\nkind = "alphabeta" # mine\ntext = "Go"\ndepth = 2\nties = "keep"\n'
    editor = Editor(studio, text)
    form = editor.open("?add=kind").press(kind="minimax")
    assert "Changed Question 1 to “Minimax”, and removed “Ties”." in form.page.text
    assert editor.text == '[[question]]\nkind = "minimax" # mine\ntext = "Go"\ndepth = 2\n'
    [undo] = form.page.root.xpath("//button[text()='Undo']/@value")
    form.press(action=undo)
    assert editor.text == text
    editor.open("?add=kind").press(kind="written")
    assert first(editor.text) == {"kind": "written", "text": "Go"}


def test_a_draft_that_another_program_saved_is_read_as_a_command_would(tmp_path):
    draft = new_draft(tmp_path, "")
    for encoding in ("utf-8-sig", "utf-16"):
        draft.blueprint.write_bytes('title = "é"\r\n'.encode(encoding))
        assert draft.text() == 'title = "é"\n'
    draft.blueprint.write_bytes('title = "é"'.encode("cp1252"))
    with pytest.raises(BlueprintError, match="Save it again"):
        draft.text()
