"""What a student meets in a learning system: nothing that shows the key, and wording that fits."""

import re
from collections import Counter
from fractions import Fraction
from pathlib import Path
from tempfile import mkdtemp

import pytest
from lxml import html
from playwright.sync_api import sync_playwright

from autograde.exports.gaps import Abilities, tasks_of
from autograde.grading.scoring import mark_question

from support import lms
from support.commands import lines
from support.exams import given, variants
from support.exported import SOLVED_KINDS
from support.paths import DATA
from support.programs import program

RECIPES = ("alphabeta-bounds", "trace-final-windows", "unknown-function", "both-backups")
BOUNDED_NODES = 'recipe = "chance-bounds"\nask = { nodes = 1 }'
EVERY_WORDING = "".join(
    f"[[question]]\n{keys}\n"
    for keys in (
        *(f'kind = "{kind}"' for kind in SOLVED_KINDS),
        *(f'recipe = "{name}"' for name in RECIPES),
        BOUNDED_NODES,
        'tree = "[[1,4],[1,9]]"\nask = { move = 1 }',
    )
)
ONE_RIGHT_OPTION = Abilities(numbers=False, tied_choices=False)


def export(made, name, *flags):
    """The questions as the system imports them, and the notices."""
    out = Path(mkdtemp(dir=made.home), name)
    [line] = lines("export", made.folder, "--format", name, "--out", out, "--jobs", 1, *flags)
    return list(lms.READERS[name](out)), " ".join(line["notices"])


@pytest.fixture(scope="module")
def every_wording(exam):
    return exam(EVERY_WORDING, 1)


def test_moodles_boxes_are_as_wide_whatever_they_hold(exam):
    for kind in ("nim", "tictactoe", "minimax", "expectiminimax"):
        imported, _ = export(exam(f'[[question]]\nkind = "{kind}"', 4), "moodle")
        entries = [gap for entry in imported for gap in entry.gaps if gap.kind == "number"]
        assert len({len(f"{float(gap.key):g}") for gap in entries}) > 1
        assert len({gap.width for gap in entries}) == 1


def test_a_very_long_key_widens_every_box(exam):
    made = exam(given("[[-123456789,5],[1,2]]", "nodes = 2", "minimax"), 1)
    [entry], _ = export(made, "moodle")
    assert [gap.width for gap in entry.gaps] == [12, 12]
    assert [gap.score("9" * 12) for gap in entry.gaps] == [0, 0]


def test_every_node_offers_the_same_values_and_bounds_even_with_no_cut():
    questions = variants('recipe = "alphabeta-bounds"', 4)
    questions += variants(
        'tree = "[[1,2],[3,4]]"\nbounds-style = "inequality"\nask = { nodes = 1 }', 1
    )
    several_right = 0
    for question in questions:
        gaps = tasks_of(question, "code", Abilities())[0].gaps
        [labels] = {tuple(option.label for option in gap.options) for gap in gaps}
        assert len(labels) == 3 * len(set(question.posed.figure.leaves)) + 1
        several_right += sum(gap.rights > 1 for gap in gaps)
    assert several_right


def test_a_missing_bound_does_not_point_to_the_key_where_one_option_is_right():
    lone, lone_and_right = 0, 0
    for number, question in enumerate(variants('recipe = "alphabeta-bounds"', 10)):
        for gap in tasks_of(question, str(number), ONE_RIGHT_OPTION)[0].gaps:
            assert gap.rights == 1
            forms = Counter(option.label.lstrip("≤≥") for option in gap.options)
            suspects = [o for o in gap.options if forms[o.label.lstrip("≤≥")] == 2]
            lone += len(suspects)
            lone_and_right += sum(option.is_right for option in suspects)
    assert lone_and_right < 0.15 * lone


@pytest.mark.parametrize(
    "keys",
    [
        'recipe = "trace-windows"',
        BOUNDED_NODES,
        'recipe = "paranoid-pruning"\nask = { nodes = 1 }',
    ],
)
def test_never_reached_is_offered_at_every_node(keys):
    for number, question in enumerate(variants(keys, 3)):
        gaps = tasks_of(question, str(number), Abilities())[0].gaps
        assert {gap.options[-1].label for gap in gaps} == {"Never reached"}
        assert len({len(gap.options) for gap in gaps}) == 1


def test_the_key_is_not_the_only_bound_in_its_list():
    bounds = []
    for number, question in enumerate(variants(BOUNDED_NODES, 12)):
        for gap in tasks_of(question, str(number), Abilities())[0].gaps:
            bounds += [option for option in gap.options if option.label[0] in "≤≥"]
    assert 0 < sum(option.is_right for option in bounds) < len(bounds) / 5


def test_the_range_most_like_the_others_is_seldom_the_right_one():
    won = 0
    questions = variants('recipe = "unknown-first"', 60)
    for number, question in enumerate(questions):
        [gap] = tasks_of(question, f"c{number}", Abilities())[0].gaps
        words = Counter(word for option in gap.options for word in option.label.split())
        likeness = {option: sum(map(words.get, option.label.split())) for option in gap.options}
        central = [option for option in gap.options if likeness[option] == max(likeness.values())]
        won += sum(option.is_right for option in central) / len(central)
    assert won < len(questions) / 4


def test_the_longest_function_is_seldom_the_right_one():
    won = 0
    questions = variants('recipe = "unknown-function"\nask = { function = 1 }', 80)
    for number, question in enumerate(questions):
        [[gap]] = (task.gaps for task in tasks_of(question, f"c{number}", Abilities()))
        length = max(len(option.label) for option in gap.options)
        longest = [option for option in gap.options if len(option.label) == length]
        won += sum(option.is_right for option in longest) / len(longest)
    assert won < len(questions) / 3


@pytest.mark.parametrize("name", lms.READERS)
def test_tied_moves_are_all_offered(exam, name):
    pages = []
    for tree in ("[[1,4],[1,9],[0,3]]", "[[1,4],[0,9],[0,3]]"):
        [entry], _ = export(exam(given(tree, "move = 1", "minimax"), 1), name)
        assert list(entry.gaps[0].shares) == ["Move 1", "Move 2", "Move 3"]
        pages.append(re.search("Which move.*?\\.", entry.text)[0])
    assert pages[0] == pages[1]


def test_gift_has_tick_boxes_for_up_to_twenty_pruned_leaves(exam):
    for pruned in (11, 17, 20):
        tree = f"[50,{list(range(pruned + 1))}]"
        [entry], _ = export(exam(given(tree, "pruned = 1"), 1), "gift")
        [gap] = entry.gaps
        assert (gap.kind, len(gap.rights), gap.score(gap.rights)) == ("many", pruned, 1)


def test_the_picture_is_as_wide_whatever_the_nodes_hold(exam):
    widths = set()
    for leaves in ((11, 11, 11, 11), (11, 12, 13, 15)):
        tree = "[{{1/64: {}, 63/64: {}}}, {{1/64: {}, 63/64: {}}}]".format(*leaves)
        [entry], _ = export(exam(given(tree, "nodes = 1", "expectiminimax"), 1), "moodle")
        widths.update(html.fromstring(entry.markup).xpath("//img/@width"))
    assert len(widths) == 1


@pytest.mark.parametrize("name", lms.READERS)
def test_nothing_is_worded_for_paper(every_wording, name):
    imported, _ = export(every_wording, name)
    for_paper = r"\b[Ww]rite\b|in its box|their labels|Name each|in cases|give one"
    for entry in imported:
        assert not re.search(for_paper, entry.text + entry.feedback)
        if all(gap.kind in ("one", "many") for gap in entry.gaps):
            assert not re.search(r"\b(Give|List|Type) ", entry.text)


def test_a_label_stays_on_the_line_of_its_box(exam):
    [entry], _ = export(exam('[[question]]\nask = { nodes = 1 }\nkind = "nim"', 1), "moodle")
    markup = re.sub("<img.*?>", "", entry.markup).replace("_____", '<input size="6">')
    offsets = """() => [...document.querySelectorAll("input")].map((box) => {
        const label = document.createRange();
        label.selectNode(box.previousSibling);
        return Math.abs(label.getClientRects()[0].bottom - box.getBoundingClientRect().bottom);
    })"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium"))
        page = browser.new_page()
        page.set_content(markup)
        for width in range(150, 400, 15):
            page.set_viewport_size({"width": width, "height": 800})
            assert max(page.evaluate(offsets)) < 10


def test_prairielearn_shows_no_tolerance(exam):
    [entry], _ = export(exam(given("[[3,5],[2,9]]", "value = 1"), 1), "prairielearn")
    [box] = html.fromstring(entry.markup).xpath("//pl-number-input")
    shown = [box.get(name) for name in ("placeholder", "show-help-text", "atol")]
    assert shown == ["number", "false", "0"]


@pytest.mark.parametrize("name", lms.READERS)
@pytest.mark.parametrize(
    ("tree", "right", "wrong"),
    [
        ("[{1/3: 6, 2/3: 8}, 1]", "7.33 7.333 7.3333 7.333333", "7 7.3 7.34 7.334 7.331"),
        ("[{1/8: -2, 7/8: -1}, -9]", "-1.125 -1.12 -1.13 -1.130", "-1.1 -1.124 1.13"),
        ("[{1/2: 1, 1/2: 3}, 1]", "2 2.00", "2.004 1.99"),
    ],
)
def test_each_system_takes_the_roundings_that_we_take(exam, name, tree, right, wrong):
    [question] = variants(f'kind = "expectiminimax"\ntree = "{tree}"\nask = {{ value = 1 }}', 1)
    for ask in ("value = 1", "value = 1, move = 1"):
        imported, notices = export(exam(given(tree, ask, "expectiminimax"), 1), name)
        assert "rounded to 2 or more places" in imported[0].text
        gap, is_loose = imported[0].gaps[0], "any other number within half a unit" in notices
        assert is_loose == (name == "prairielearn" or (name, ask) == ("canvas", "value = 1"))
        for typed in f"{right} {wrong}".split():
            mark = mark_question(question.posed, question.key, {"value": typed})["value"]
            assert (mark.status == "right") == (typed in right.split())
            is_near = abs(Fraction(typed) - gap.key) <= Fraction(1, 200)
            assert gap.score(typed) == (mark.status == "right" or (is_loose and is_near))


@pytest.mark.parametrize("name", ["moodle", "canvas", "qti21", "prairielearn"])
def test_templates_copied_from_the_first_release_still_work(every_wording, name):
    ours, _ = export(every_wording, name)
    theirs, _ = export(every_wording, name, "--templates", DATA / "released-templates")
    for new, old in zip(ours, theirs, strict=True):
        assert [gap.rights for gap in old.gaps] == [gap.rights for gap in new.gaps]
        assert [gap.key for gap in old.gaps] == [gap.key for gap in new.gaps]
