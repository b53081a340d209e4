"""A draft's preview and its audit."""

import io

import pdfplumber
from lxml import html
from playwright.sync_api import expect

import autograde
from autograde.course import audits, samples
from autograde.course.drafts import drafts_of, new_draft
from autograde.course.editing.contents import Contents
from autograde.course.editing.fields import fields_in
from autograde.course.editing.form_words import advice_with_labels
from autograde.course.editing.saving import form_at
from autograde.course.starting.presets import from_preset

from support.browser import accessible

THREE = """title = "Three"
[[question]]
kind = "minimax"
[[question]]
kind = "alphabeta"
depth = 2
pruned = 2
[[question]]
kind = "minimax"
same-tree = "q2"
"""


def sample(owner, draft, **query):
    return owner.client.get(f"/studio/drafts/{draft.name}/sample", query_string=query).json


def cards(page):
    return [card.text_content() for card in html.fromstring(page).xpath("//section")]


def test_a_variant_stays_through_other_edits_and_faults(studio):
    draft, owner = new_draft(studio.folder, THREE), studio.owner()
    first, whole = sample(owner, draft, position=0), cards(sample(owner, draft)["page"])
    assert cards(first["page"]) + cards(sample(owner, draft, position=1)["page"]) == whole[:2]
    assert sample(owner, draft, position=0, variant=2) != first
    for faulty in ("pruned = 99", "prunes = 2"):
        draft.save(THREE.replace("pruned = 2", faulty))
        assert sample(owner, draft, position=0) == first
        assert sample(owner, draft, position=1)["fault"].startswith("Question 2: ")
        assert "pruned = " not in sample(owner, draft, position=1)["fault"]
        assert "on the tree of Question 2" in sample(owner, draft, position=2)["fault"]
        good, bad, _ = cards(sample(owner, draft)["page"])
        assert good == whole[0] and "Question 2 cannot be shown yet" in bad
    draft.save("question = [1, {}]")
    assert "Question 2: Alpha-beta" in cards(sample(owner, draft)["page"])[1]
    draft.save("title = 3\n[[question]]")
    assert sample(owner, draft) == {"fault": "“Title” must be text."}


def test_a_preview_has_the_drafts_language_maths_and_pictures(studio):
    from_preset(studio.folder, "final")
    [draft], owner = drafts_of(studio.folder), studio.owner()
    draft.save(draft.text().replace('language = "en"', 'language = "de"'))
    made = sample(owner, draft)
    page, key = html.fromstring(made["page"]), html.fromstring(made["key"])
    assert page.get("lang") == "de"
    assert {each.get("tabindex") for each in page.xpath("//math[@display='block']")} == {"0"}
    pictures = [owner.client.get(address) for address in page.xpath("//img/@src")]
    assert [reply.mimetype for reply in pictures] == ["image/png"] * 2
    assert set(key.xpath("//tr[@data-column]/@class")) == {"right"}
    address = f"/studio/drafts/{draft.name}/picture?name=../../course.db"
    assert owner.client.get(address).status_code == 404


def test_the_pdfs_are_of_the_variant_on_the_screen(studio):
    text = '[[question]]\nkind = "number"\nvariables = { n = "1000..9999" }\n'
    draft = new_draft(studio.folder, text + 'text = "Double {{n}}"\nanswer = "2 * n"')
    owner, printed = studio.owner(), {}
    shown = html.fromstring(sample(owner, draft, variant=3)["page"]).find_class("text")[0]
    for side in ("worksheet", "key"):
        reply = owner.client.get(f"/studio/drafts/{draft.name}/sample/{side}.pdf?variant=3")
        with pdfplumber.open(io.BytesIO(reply.data)) as pdf:
            printed[side] = pdf.pages[0].extract_text()
        assert shown.text_content().strip() in printed[side]
    answer = str(2 * int(shown.text_content().split()[1]))
    assert answer in printed["key"] and answer not in printed["worksheet"]
    draft.save("")
    assert "no questions" in owner.open(f"/studio/drafts/{draft.name}/sample/key.pdf").refusal


def test_a_preview_gives_up_in_good_time(studio, monkeypatch):
    monkeypatch.setattr(samples, "SECONDS", -1)
    fault = sample(studio.owner(), new_draft(studio.folder, THREE))["fault"]
    assert fault.startswith("No variant was found within")


def test_the_audit_is_the_commands_and_follows_the_draft(studio, quick_jobs, monkeypatch):
    monkeypatch.setattr("autograde.workflow.audit.DEFAULT_VARIANTS", 8)
    draft = new_draft(studio.folder, THREE + '[[question]]\ntree = "[[1,2],[3,4]]"\nid = "given"')
    owner, address = studio.owner(), f"/studio/drafts/{draft.name}/audit"
    page = owner.open(address).press("Run the audit")
    found = [finding.fairness for finding in audits.last_report(draft).findings]
    assert found == autograde.audit(draft.blueprint)
    assert "Every student has the same tree, so every answer can be copied." in page.warnings
    assert page.root.xpath("//a[.='Edit Question 4']/@href")[0].endswith("question=4")
    assert "Run the audit" not in owner.open(address).text

    draft.save(THREE.replace("pruned = 2", "pruned = 99"))
    page = owner.open(address)
    assert "before the draft last changed" in page.warnings[0]
    page = page.press("Run the audit")
    assert "Question 2: " in page.text and ".toml" not in page.text


def test_the_audits_advice_has_the_forms_labels(studio):
    draft = new_draft(studio.folder, THREE)
    fields = fields_in(form_at(Contents(draft, THREE), ("question", 1)))
    advice = "X gets pruned right 90% of the time. Set leaves or pruned, or set guess-penalty."
    assert advice_with_labels(advice, {"pruned": "The pruned leaves"}, fields) == (
        "X gets “The pruned leaves” right 90% of the time. "
        "Set “Number of leaves” or “Leaves pruned”, or set “Penalty for guessing”."
    )


def test_the_bank_and_the_preview_in_a_browser(studio, page):
    with studio.in_browser(page) as url:
        page.goto(f"{url}/studio/bank?kind=alphabeta")
        page.get_by_label("Words").fill("alphabeta-deep")
        expect(page.locator('[data-recipe="alphabeta-first"]')).to_be_hidden()
        page.locator('[value="alphabeta-deep"]').check()
        page.get_by_role("button", name="Start a draft").click()
        page.wait_for_url("**/drafts/**")
        page.go_back()
        expect(page.get_by_label("Words")).to_have_value("alphabeta-deep")
        expect(page.locator("#ticked")).to_have_text("1 ticked")

        [draft] = drafts_of(studio.folder)
        page.goto(f"{url}/studio/drafts/{draft.name}/preview")
        page.get_by_role("button", name="Another variant").click()
        page.reload()
        expect(page.locator("#preview-state")).to_have_text("Variant 2")
        page.locator(".knob").last.check()
        expect(page.locator('[data-role="leaves"] input')).not_to_have_value("")
        accessible(page)

        saved = "document.dispatchEvent(new Event('draft-saved'))"
        good = draft.text()
        draft.save("title = ")
        page.evaluate(saved)
        expect(page.locator("#preview-fault")).to_contain_text("not valid TOML")
        expect(page.locator("#preview-page[inert] .question")).to_be_visible()

        held = []
        page.route("**/sample?*", lambda route: held.append(route), times=1)
        with page.expect_request("**/sample?*"):
            page.evaluate(saved)
        draft.save(good.replace("Untitled exam", "Newer"))
        page.evaluate(saved)
        held[0].fulfill(json={"page": "<h1>Older</h1>", "key": ""})
        expect(page.locator("#preview-page h1")).to_have_text("Newer")
        page.get_by_role("tab", name="Student’s page").press("ArrowRight")
        expect(page.locator("#preview-key .marked")).to_be_visible()
