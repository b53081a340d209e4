"""A blueprint's header, its Markdown, and the pictures that are stored with its exam."""

from io import BytesIO

import pytest
from PIL import Image

from autograde.blueprint.loader import load_blueprint
from autograde.errors import BlueprintError
from autograde.exam.store import open_store

from support.commands import run

CHOICE = '[[question]]\nkind = "choice"\ntext = "Which?"\nright = ["This"]\n'


def loaded(folder, text):
    (folder / "exam.toml").write_text(text, encoding="utf-8")
    return load_blueprint(folder / "exam.toml")


def picture(path, width):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", (width, 10), "red").save(path)


def widths(pictures):
    return {name: Image.open(BytesIO(data)).width for name, data in pictures.items()}


def test_pictures_are_stored_so_that_papers_can_be_added_without_their_files(tmp_path):
    names = {"logo.png": 11, "figures/option.jpg": 12, "part.png": 13}
    for name, width in names.items():
        picture(tmp_path / name, width)
    loaded(
        tmp_path,
        f'markup = "markdown"\n[header]\nlogo = "logo.png"\n{CHOICE}'
        'wrong = [{ text = "![That](figures/option.jpg)" }]\n'
        '[[question.part]]\nkind = "written"\ntext = "Why?"\nreason = "![So](part.png)"',
    )
    run("build", tmp_path / "exam.toml", "--papers", 1, "--out", tmp_path / "exam")
    for name in names:
        (tmp_path / name).unlink()
    run("add", tmp_path / "exam", "--spares", 1)
    with open_store(tmp_path / "exam") as store:
        assert (store.paper_count(), widths(store.pictures)) == (2, names)


def test_a_recipe_keeps_its_banks_markup_and_finds_pictures_beside_it(tmp_path):
    picture(tmp_path / "bank/tree.png", 14)
    recipe = '[[question]]\nname = "{}"\nkind = "written"\ntext = "![A tree](tree.png)"\n'
    (tmp_path / "bank/rich.toml").write_text('markup = "markdown"\n' + recipe.format("rich"))
    (tmp_path / "bank/plain.toml").write_text(recipe.format("plain"))
    for markup in ("plain", "markdown"):
        plan = loaded(
            tmp_path,
            f'markup = "{markup}"\nbanks = "bank"\n'
            '[[question]]\nrecipe = "rich"\n[[question]]\nrecipe = "plain"',
        )
        assert [spec.is_markdown for spec in plan.specs] == [True, False]
        assert widths(plan.pictures) == {"tree.png": 14}


def test_plain_text_is_never_searched_for_pictures_or_formulas(tmp_path):
    plan = loaded(tmp_path, f"{CHOICE}wrong = [\"![x](gone.png)\", '$\\nonsense$']")
    assert plan.pictures == {}


def test_a_date_and_a_number_of_minutes_need_no_quotes(tmp_path):
    header = loaded(tmp_path, "[header]\ndate = 2030-01-31\ntime-allowed = 90\n[[question]]").header
    assert (header.date, header.time_allowed) == ("2030-01-31", "90 minutes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{CHOICE}wrong = ["![x](gone.png)"]', r"line 6 \(question 1\).*gone\.png"),
        (f"{CHOICE}wrong = ['$\\nonsense$']", r"line 6 \(question 1\).*nonsense"),
        ('instructions = "![x](https://example.org/x.png)"\n[[question]]', "line 2: "),
        ('[header]\nlogo = "exam.toml"\n[[question]]', "line 3: "),
        ('[header]\nlines = ["a", "b", "c", "d", "e", "f", "g"]\n[[question]]', "limit of 6"),
        ("[header]\ntime-allowed = 0\n[[question]]", "a number of minutes"),
    ],
)
def test_a_fault_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(BlueprintError, match=message):
        loaded(tmp_path, f'markup = "markdown"\n{text}')
