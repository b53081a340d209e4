"""Steps on a studio's Students pages that many tests take."""

from autograde.course.roster import members_of
from autograde.course.store import open_course

from support.exams import without_fairness_warnings
from support.site import QUIZ
from support.studio import ROSTER


def members(studio):
    with open_course(studio.folder) as course:
        return {member.id: member for member in members_of(course)}


def preview(owner, content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    typed = {"roster": ("class.csv", data), **options}
    return owner.open("/studio/students").press("Read the file", typed)


def store_roster(owner, content=ROSTER, **ticked):
    return preview(owner, content).press("Store the roster", ticked)


def page_of(studio, owner, student):
    return owner.open(f"/studio/students/{members(studio)[student].number}")


def home_of(studio, student):
    return studio.visitor().open(f"/s/{members(studio)[student].token}")


def paper_links(home):
    return home.root.xpath("//a[starts-with(@href, '/p/')]/@href")


def quiz(studio, name, roster=ROSTER, head=""):
    with without_fairness_warnings():
        return studio.drop_in(name, f'title = "{name}"\n{head}\n{QUIZ}', roster)


def offer(owner, name, how):
    """Choose how an exam is offered, and go on if asked first."""
    page = owner.open(f"/studio/exams/{name}").press("Save the choice", {"offer": how})
    return page.press("", confirmed="yes") if page.doubts else page
