"""Starting drafts, and the files that a draft may name."""

import io
import json
import shutil

import pytest
from PIL import Image

import autograde
from autograde.blueprint.loader import load_blueprint
from autograde.course.draft_faults import worded_fault
from autograde.course.drafts import drafts_of, new_draft
from autograde.course.starting.files import GivenFile, from_files
from autograde.errors import AutogradeError
from autograde.exam.store import open_store
from autograde.markup.pictures import pixel_size

from support.paths import DATA
from support.staff import Page

OWN_BANK = """markup = "markdown"
[[question]]
name = "mine"
kind = "written"
text = "See ![a board](figures/Board.gif)."
points = 2.5
"""
ITALIAN = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

msgid "Your answer"
msgstr "La tua risposta è"

msgid "{count} minute"
msgid_plural "{count} minutes"
msgstr[0] "{count} minuto"
msgstr[1] "{count} minuti"
"""
WITH_FILES = """# Keep me.
title = "Prova"
language = "it"
markup = "markdown"
banks = ["../my-recipes"]
instructions = "![again](<my logo.png>){width=2cm}"

[header]
logo = 'my logo.png'
time-allowed = 5

[[question]]
recipe = "mine"
"""


def picture(width=4, form="PNG"):
    Image.new("L", (width, 3)).save(file := io.BytesIO(), form)
    return file.getvalue()


def only_draft(studio):
    [draft] = drafts_of(studio.folder)
    return draft


def fault_in(draft):
    with pytest.raises(AutogradeError) as raised:
        draft.load()
    return worded_fault(draft, raised.value)


def test_a_preset_is_described_and_starts_one_draft_however_often_it_is_sent(studio):
    page = studio.owner().open("/studio/new")
    assert "A first quiz on minimax, on one side of a sheet." in page.text
    assert "A careless opponent 3 points" in page.text
    page.press("Use this", preset="final")
    editor = page.press("Use this", preset="final")
    draft = only_draft(studio)
    assert editor.path.startswith(f"/studio/drafts/{draft.name}")
    assert set(draft.load().pictures) == set(draft.pictures()) != set()
    assert draft.text().startswith("title")


def test_deleting_asks_first(studio):
    owner = studio.owner()
    owner.open("/studio/new").press("Start an empty draft")
    asking = owner.open(f"/studio/drafts/{only_draft(studio).name}/delete")
    assert "Untitled exam, with 0 questions" in asking.text
    asking.press("Delete it")
    assert "Deleted the draft “Untitled exam”" in asking.press("Delete it").text
    assert list((studio.folder / "drafts").iterdir()) == []


def upload(owner, blueprint, further):
    action, fields = owner.open("/studio/new").form("Upload")
    fields["blueprint"] = (io.BytesIO(blueprint), "../Prova 1.toml")
    fields["further"] = [(io.BytesIO(data), name) for name, data in further.items()]
    return Page(owner, owner.client.post(action, data=fields, follow_redirects=True))


def test_a_blueprint_brings_its_files_and_its_exam_hands_them_on(studio):
    further = {
        "own.toml": OWN_BANK.encode(),
        "it.po": ITALIAN.encode(),
        "my logo.png": picture(5),
        "board.gif": picture(7, "GIF"),
        "notes.docx": b"PK",
    }
    owner = studio.owner()
    page = upload(owner, WITH_FILES.replace("\n", "\r\n").encode("utf-16"), further)
    assert "'notes.docx' is damaged, or is no picture" in page.warnings[0]
    first = only_draft(studio)
    with first.confined():
        autograde.build(first.blueprint, studio.folder / "prova", papers=1)
    uploaded = first.load()
    first.delete()
    owner.open("/studio/new").press("Make a copy", {"original": "exam:prova", "title": "Two"})
    copied = only_draft(studio).load()
    for plan in (uploaded, copied):
        assert plan.text.startswith("# Keep me.\n")
        assert {name: pixel_size(data)[0] for name, data in plan.pictures.items()} == {
            "my-logo.png": 5,
            "board.png": 7,
        }
        assert plan.header.time_allowed == "5 minuti"
    assert copied.title == "Two" and "La tua risposta è" in copied.language.messages
    assert json.loads(copied.recipes) == json.loads(uploaded.recipes)


def test_a_faulty_blueprint_becomes_a_draft_but_what_is_not_text_does_not(studio):
    owner = studio.owner()
    assert "not UTF-8" in upload(owner, 'title = "Prüfung"'.encode("cp1252"), {}).refusal
    assert upload(owner, picture(), {}).refusal
    upload(owner, b"title = Quiz\n", {})
    assert only_draft(studio).text() == "title = Quiz\n"
    assert fault_in(only_draft(studio)).startswith("The draft is not valid TOML")


def test_a_picture_that_two_paths_could_mean_is_not_guessed(tmp_path):
    text = 'markup = "markdown"\n[[question]]\ntext = "![a](a/x.png) ![b](b/x.png)"'
    from_files(tmp_path, GivenFile("e.toml", text.encode()), [GivenFile("x.png", picture())])
    [draft] = drafts_of(tmp_path)
    assert fault_in(draft).startswith("Question 1: the picture a/x.png does not exist.")


def test_a_picture_never_replaces_another(tmp_path):
    draft = new_draft(tmp_path, "")
    names = [draft.add_picture("..\\Tree 1.JPG", picture(width)) for width in (4, 5, 4)]
    assert names[0] == names[2] == "tree-1.png" != names[1]
    assert set(draft.pictures()) == set(names)


@pytest.mark.parametrize("release", ["format-1", "format-2", "format-5", "scoring-2"])
def test_an_exam_of_an_earlier_release_starts_a_draft(studio, release):
    shutil.copytree(DATA / release, studio.folder / "old")
    studio.owner().open("/studio/new").press("Make a copy", {"original": "exam:old"})
    plan = only_draft(studio).load()
    with open_store(studio.folder / "old") as store:
        assert (plan.cover, plan.language.code) == (store.exam.cover, store.exam.language.code)
        assert [spec.id for spec in plan.specs] == [posed.id for posed in store.issued(1)]
        assert json.loads(plan.recipes or "{}") == json.loads(store.exam.recipes or "{}")
        assert set(plan.pictures) == set(store.pictures)


def test_a_copy_of_a_draft_has_its_files(studio):
    original = new_draft(studio.folder, "title = 'One' # ours\n", "a")
    original.add_picture("x.png", picture())
    typed = {"original": f"draft:{original.name}", "title": 'B "2"'}
    studio.owner().open("/studio/new").press("Make a copy", typed)
    _, copy = drafts_of(studio.folder)
    assert (copy.heading(), list(copy.pictures())) == ('B "2"', ["x.png"])
    assert "# ours" in copy.text()


def test_the_bank_filters_and_adds_to_a_draft(studio):
    draft = new_draft(studio.folder, '# Ours.\n[[question]]\nid = "q2"\n\n[print]\nduplex = false')
    owner = studio.owner()
    page = owner.open(f"/studio/bank?draft={draft.name}&kind=alphabeta&words=DEEP+cutoff")
    shown = page.root.xpath("//li[not(@hidden)]/@data-recipe")
    assert "alphabeta-deep" in shown
    assert {each.name for each in autograde.recipes(kind="alphabeta")} > set(shown)
    assert page.press("Add to the draft").refusal == "Tick at least one question first."
    page.press("Add to the draft", {"recipe": ["minimax-ragged", "alphabeta-deep"]})
    plan = draft.load()
    assert [spec.kind for spec in plan.specs] == ["alphabeta", "minimax", "alphabeta"]
    assert plan.text.startswith("# Ours.\n") and not plan.printing.duplex
    draft.save("title = ")
    assert "is mended" in page.press("Add to the draft", {"recipe": "maxn-first"}).refusal

    [address] = page.root.xpath("//li[@data-recipe='alphabeta-deep']/img/@src")
    reply = owner.client.get(address)
    assert reply.text.startswith("<svg") and reply.cache_control.max_age
    assert owner.client.get("/studio/bank/none.svg").status_code == 404


NAMING = {
    "absolute bank": 'banks = "{outside}"\n[[question]]\nrecipe = "mine"',
    "bank above": 'banks = "../../outside"\n[[question]]\nrecipe = "mine"',
    "bank at home": 'banks = "~/outside"\n[[question]]\nrecipe = "mine"',
    "linked folder": 'banks = "link"\n[[question]]\nrecipe = "mine"',
    "linked bank": 'banks = "banks"\n[[question]]\nrecipe = "mine"',
    "logo above": '[header]\nlogo = "../../outside/x.png"\n[[question]]',
    "linked logo": '[header]\nlogo = "link/x.png"\n[[question]]',
    "linked picture": 'markup = "markdown"\n[[question]]\ntext = "![x](link/x.png)"',
    "linked catalogue": 'language = "it"\n[[question]]',
    "path as a language": 'language = "de./../../../outside/it"\n[[question]]',
}


@pytest.mark.parametrize("way", NAMING)
def test_a_draft_names_no_file_outside_it_and_cannot_tell_what_is_there(tmp_path, way):
    outside = tmp_path / "outside"
    draft = new_draft(tmp_path, NAMING[way].format(outside=outside))
    (draft.folder / "banks").mkdir()
    for link, target in {"link": "", "banks/own.toml": "own.toml", "it.po": "it.po"}.items():
        (draft.folder / link).symlink_to(outside / target)
    without_files = fault_in(draft)
    outside.mkdir()
    (outside / "own.toml").write_text('[[question]]\nname = "mine"')
    (outside / "it.po").write_text(ITALIAN, encoding="utf-8")
    (outside / "x.png").write_bytes(picture())
    assert fault_in(draft) == without_files
    assert "own files" in without_files or "within the blueprint's folder" in without_files
    assert str(draft.folder) not in without_files
    if "linked" in way or way in ("absolute bank", "bank above"):
        assert load_blueprint(draft.blueprint).specs
