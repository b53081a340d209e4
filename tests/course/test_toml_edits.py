import re
from pathlib import Path
from random import Random

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.blueprint.recipes import load_recipes
from autograde.course.drafts import Draft
from autograde.course.editing.arranging import appended, deleted, duplicated, moved
from autograde.course.editing.contents import Contents
from autograde.course.editing.controls import AsText
from autograde.course.editing.fields import fields_in
from autograde.course.editing.reshaping import without_recipe
from autograde.course.editing.saving import Sent, applied, form_at, seen_in
from autograde.course.editing.toml_edits import listed_at, with_value
from autograde.course.editing.toml_layout import layout_of
from autograde.course.editing.toml_values import Decimal, parsed, value_at
from autograde.errors import CourseError
from autograde.kinds import built_in_names

BANK = Path(__file__).parents[2] / "question_bank"
SHIPPED = sorted(BANK.rglob("*.toml"))
Q1, Q2 = ("question", 0), ("question", 1)
ODD = """\
# The top.

title = 'A # B'   # its title
print.large_print = true

# About the first.
[[question]]  # on its heading
depth = 3   # deep enough
text = '''
[[question]]
# no comment'''
wrong = [
    "a",  # on a
    # above b
    "b",
]
# After the first.

[scoring]
tolerance = 0.10

# About the second.
[[ "question" ]]
kind = "written"

[question.rubric]
"One" = 1  # on one
Two = 0.50

# The end.
"""


def comments(text):
    return sorted(re.findall(r"#.*", text))


def entries(contents, location=("question",)):
    for entry in contents.entries_in(location):
        yield entry
        for key in ("pool", "part"):
            yield from entries(contents, (*entry.location, key))


def assert_forms_change_nothing(contents):
    for location in [(), *(entry.location for entry in entries(contents))]:
        groups = form_at(contents, location)
        fields = fields_in(groups)
        assert len(fields) == sum(len(group.fields) for group in groups)
        typed = {name: field.rows for name, field in fields.items()}
        sent = Sent(location, seen_in(contents, "", location, groups), typed)
        assert applied(contents, "", sent).text == contents.text
        for field in fields.values():
            if isinstance(field.control, AsText):
                assert field.read(field.rows) == field.value


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_an_untouched_form_changes_no_byte(path, tmp_path):
    text = path.read_text(encoding="utf-8")
    assert str(layout_of(text)) == text
    assert_forms_change_nothing(Contents(Draft("", tmp_path), text))


def test_a_form_writes_nothing_that_a_recipe_gives(tmp_path):
    text = "".join(f'[[question]]\nrecipe = "{name}"\n' for name in load_recipes())
    assert_forms_change_nothing(Contents(Draft("", tmp_path), text))


def test_every_kind_has_a_form_with_labels_and_help(tmp_path):
    for name in built_in_names():
        contents = Contents(Draft("", tmp_path), f'[[question]]\nkind = "{name}"\n')
        assert all(contents.entry(Q1).kind.description[:2])
        for field in fields_in(form_at(contents, Q1)).values():
            assert field.help and not isinstance(field.control, AsText), (name, field.name)


def meanings(text):
    """Each question without its id, and with the question whose tree it has in place of that id."""
    by_id, found = {}, []
    for number, keys in enumerate(parsed(text)["question"], 1):
        meaning = repr(keys | {"id": None, "same-tree": by_id.get(keys.get("same-tree"))})
        by_id[keys.get("id", keys.get("name", f"q{number}"))] = meaning
        found.append(meaning)
    assert len(by_id) == len(found)
    return sorted(found)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_reordering_keeps_every_comment_and_meaning(path):
    text, random = path.read_text(encoding="utf-8"), Random(path.name)
    questions = parsed(text)["question"]
    free = [n for n in range(1, len(questions)) if "same-tree" not in questions[n]]
    location = ("question", random.choice(free))
    changed = moved(text, location, -1)
    assert changed != text
    assert comments(changed) == comments(text)
    assert meanings(changed) == meanings(text)
    assert moved(changed, location, -1) == text


def test_comments_move_with_their_question():
    first, second = (entry.text for entry in listed_at(ODD, ("question",)))
    assert first.startswith("# About the first.") and first.endswith("# After the first.\n")
    changed = moved(ODD, Q2, -1)
    assert changed.startswith("# The top.\n") and changed.endswith("\n# The end.\n")
    assert f"{second}\n{first}" in changed
    assert deleted(ODD, Q1).count("#") == ODD.count("#") - first.count("#")
    assert duplicated(ODD, Q2).count(second) == 2


@pytest.mark.parametrize(
    ("location", "value", "old", "new"),
    [
        ((*Q1, "depth"), "2..3", "depth = 3 ", 'depth = "2..3" '),
        (("print", "large-print"), False, "print = true", "print = false"),
        (("print", "duplex"), False, "true\n", "true\nprint.duplex = false\n"),
        (("header", "date"), "May", "true\n", 'true\n\n[header]\ndate = "May"\n'),
        (("scoring", "tolerance"), Decimal("0.30"), "0.10", "0.30"),
        ((*Q1, "wrong"), ["a", "c"], '"b"', '"c"'),
        ((*Q1, "wrong"), ["a", "b", "$\\b$"], '"b",\n', "\"b\",\n    '$\\b$',\n"),
        ((*Q2, "rubric"), {"One": 2, "Two": Decimal("0.50")}, '"One" = 1', '"One" = 2'),
        (
            (*Q2, "scoring", "rule"),
            "gate",
            '"written"\n',
            '"written"\nscoring = { rule = "gate" }\n',
        ),
    ],
)
def test_an_edit_changes_only_its_key(location, value, old, new):
    assert with_value(ODD, location, value) == ODD.replace(old, new)


def test_a_comment_waits_while_its_key_is_retyped():
    cleared = with_value(ODD, (*Q1, "depth"), None)
    assert "depth" not in parsed(cleared)["question"][0]
    assert with_value(cleared, (*Q1, "depth"), 3) == ODD


def test_any_text_stays_text():
    random = Random(1)
    pieces = ["'", "'''", '"', '"""', "\\", "\n", "\r", "#", "\x1b", "\x7f", "\0", "é", "]", " "]
    text = ODD
    for _ in range(60):
        words = "".join(random.choices(pieces, k=4))
        for location, value in (((*Q1, "text"), words), ((*Q1, "wrong"), ["a", {words: words}])):
            text = with_value(text, location, value)
            assert value_at(parsed(text), location) == value
    assert "# on a" in text


def test_ids_follow_the_numbers_and_shared_trees_follow_them():
    text = '[[question]]\nid = "q1"\n[[question]]\n[[question]]\nsame_tree = "q2"\n'
    assert parsed(moved(text, Q2, -1))["question"] == [{}, {"id": "q2"}, {"same_tree": "q1"}]
    assert parsed(duplicated(text, Q1))["question"][3] == {"same_tree": "q3"}
    for refused in (lambda: deleted(text, Q2), lambda: moved(text, Q2, 1)):
        with pytest.raises(CourseError, match="Question 3 uses the tree of Question 2"):
            refused()


def test_ids_that_are_out_of_step_are_kept():
    added = appended('[[question]]\nid = "q2"\n', {"kind": "minimax"})
    assert [spec.id for spec in read_blueprint(added, "").specs] == ["q2", "q1"]


def test_questions_that_are_written_on_one_line_can_be_rearranged():
    text = 'question = [{ depth = 2, pool = ["a", "b"] }, { depth = 3 }]  # all\n'
    assert moved(text, (*Q1, "pool", 0), 1) == text.replace('"a", "b"', '"b", "a"')
    assert parsed(deleted(text, Q1)) == {"question": [{"depth": 3}]}


@pytest.mark.parametrize("name", ["alphabeta-deep", "concept-paranoid-rival-node"])
def test_a_recipe_that_is_copied_in_means_the_same(name, tmp_path):
    text = f'markup = "markdown"\n[[question]]\nrecipe = "{name}"\n'
    copied = without_recipe(Contents(Draft("", tmp_path), text), Q1)
    assert "recipe" not in copied
    assert repr(read_blueprint(copied, "").specs) == repr(read_blueprint(text, "").specs)
