import pytest
from playwright.sync_api import expect

from autograde.tree.notation import parse_lettered, parse_tree, parse_with_unknowns

from support.accounts import csrf_of
from support.browser import accessible

# Each form of the notation, with the kind of question that takes it.
FORMS = {
    "minimax": [
        "[[8, 6, -1], 2.5, [7/2, 0], [4], 1/1024, 0.000001]",
        "[[inf, 3], [-inf, ∞]]",
        "['A', ['B', ('D', 3), ('E', 5)], ['C', ('F', 2), ('G', 9)]]",
        "('A', [('B', [3, 5]), ('it\"s #1 😀', [2])])",
        "(A (B 3 5) (C 2 9))",
        "{'A': ['B','C'], 'B': [3,5], 'C': ['F','G'], 'F': 2, 'G': 9}",
        '{"A": {"B": {"D": 3, "E": 5}, "C": [2, 9]}}',
        "tree = [[3,5], # kept\n[2,9]];",
        "# kept\nMAX\n  - B (MIN)\n    - D: 3\n    - E: -inf\n  - x: 2, 9",
    ],
    "maxn": ["[[(7,3,0), ('D', (2,0,8))], (4,1/2,2)]"],
    "expectiminimax": [
        "[{9/10: [2,2], 0.1: 3}, {2, 6, [1, 3]}]",
        "{1/2: {3, 5}, 1/2: {2, 9}}",
        "A\n  Roll\n    1/4: 8\n    3/4: F: 0\n  Toss (chance)\n    1\n    2",
    ],
    "unknown": ["[2, [x, 1]]", "[5, {p: 3, 1-p: 9}]"],
    "unknowns": ["[[7, B], A, [x, 1]]", "[A, 3, x]"],
}
READERS = {"unknown": parse_lettered, "unknowns": parse_with_unknowns}

ADD_FORM = """async (csrf) => {
  await import("/static/tree_editor.js");
  const sheet = Object.assign(document.createElement("link"), {rel: "stylesheet"});
  sheet.href = "/static/tree_editor.css";
  document.head.append(sheet);
  document.querySelector("main").innerHTML = `<h1>Question</h1><form class="card">
    <label for="tree">Tree</label><textarea id="tree" name="tree" data-tree-editor
      data-parse="/studio/trees/parse" data-csrf="${csrf}" data-kind="expectiminimax"></textarea>
    <label>Turns <input name="turns"></label><label>Flat <input name="branching"></label></form>`;
  window.heard = [];
  document.querySelector("main form").addEventListener("input", (e) => heard.push(e.target.name));
}"""
REWRITE = """async ([kind, text]) => {
  const { read, write } = await import("/static/tree_text.js");
  const dataset = { ...document.getElementById("tree").dataset, kind };
  const { tree, fault } = await read({ dataset }, { text, turns: "", branching: "" });
  return fault ?? write(tree);
}"""


def test_the_server_says_what_can_be_drawn_and_what_is_wrong(studio):
    owner = studio.owner()
    token = csrf_of(owner)

    def parse(text, kind="minimax", **more):
        data = {"csrf": token, "text": text, "kind": kind, **more}
        return owner.client.post("/studio/trees/parse", data=data).json

    unread = parse("[[3,5],\r\n[2,?]]")
    assert unread["tree"] is None
    assert (unread["fault"]["place"]["number"], unread["fault"]["place"]["at"]) == (2, "?")
    unknown = parse("[2,[x,1]]")
    assert unknown["tree"]["root"]["children"][1]["children"][0]["value"] == "x"
    assert "unknown leaf" in unknown["fault"]["message"]
    assert len(parse("3 5 2 9", branching="2")["tree"]["root"]["children"]) == 2
    assert parse("[1,2]", turns="min,max")["tree"]["turns"] == ["min", "max"]
    assert "'nobody'" in parse("[1,2]", turns="nobody")["fault"]["message"]
    assert parse(str(list(range(1000)))) == {"tree": None, "fault": None}
    assert parse("[2,[x,1]]; [3,[y,1]]", "gate") == {"tree": None, "fault": None}
    assert "deeper" in parse("[" * 5000, "no such kind")["fault"]["message"]


@pytest.fixture
def editor(studio, page):
    with studio.in_browser(page):
        page.evaluate(ADD_FORM, page.locator("[name=csrf]").first.input_value())
        yield page


def test_a_tree_is_drawn_by_keyboard_and_every_form_survives(editor):
    page, text, keys = editor, editor.locator("#tree"), editor.keyboard
    for kind, forms in FORMS.items():
        read = READERS.get(kind, parse_tree)
        for form in forms:
            rewritten = page.evaluate(REWRITE, [kind, form])
            assert read(rewritten) == read(form), rewritten
            for kept in ("# kept", "tree = ", "(MIN)", "(chance)"):
                assert (kept in rewritten) == (kept in form)

    def press(label):
        page.get_by_role("button", name=label, exact=True).press("Enter")

    press("Draw it")
    for value in ("3", "1/2", "-2"):
        keys.type(value)
        keys.press("Tab")
    expect(text).to_have_value("[[3, 1/2], [-2, 0]]")
    for key in ("ArrowUp", "Escape", "Enter", "7", "ArrowUp"):
        keys.press(key)
    press("Chance")
    press("Move left")
    expect(text).to_have_value("[{1/3: -2, 1/3: 0, 1/3: 7}, [3, 1/2]]")
    page.get_by_label("Probability of L1").fill("1/2")
    expect(page.locator(".tree-notice")).to_contain_text("add up to 7/6")
    keys.press("Control+z")
    page.get_by_label("Leaf L2").focus()
    press("Delete")
    expect(text).to_have_value("[{1/2: -2, 1/2: 7}, [3, 1/2]]")
    press("Swap players")
    expect(page.get_by_label("Turns")).to_have_value("min,max")
    assert set(page.evaluate("heard")) == {"tree", "turns"}

    text.fill("[[3, 5], oops")
    expect(page.locator(".tree-board")).to_have_attribute("inert", "")
    page.get_by_label("Flat").fill("3")
    text.fill(" ".join(map(str, range(81))))
    page.get_by_label("Leaf L81").fill("")
    expect(page.locator(".tree-notice")).to_have_text("Type a value for L81.")
    expect(page.get_by_label("Flat")).to_have_value("")
    press("Undo")
    expect(page.get_by_label("Flat")).to_have_value("3")
    assert text.input_value().endswith("79 80")
    accessible(page)
