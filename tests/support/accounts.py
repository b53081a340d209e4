"""Staff other than the owner, signed in without the cost of a password."""

from autograde.course.given_parts import give_parts
from autograde.course.sign_ins import start_sign_in
from autograde.course.staff import add_staff, make_owner
from autograde.course.store import open_course


def colleague(studio, name="Instructor B", role="instructor"):
    """A visitor who is signed in as a new member, whom it has as `member`."""
    with open_course(studio.folder) as course, course.transaction():
        make_owner(course)
        member = add_staff(course, name, role)
        token = start_sign_in(course, member).token
    visitor = studio.visitor()
    visitor.member = member
    with visitor.client.session_transaction("/studio/") as session:
        session["_user_id"] = token
    return visitor


def marker(studio, exam=None, parts=("*",), name="Marker A"):
    """A marker who is given these columns, or all, of the exam with this folder's name."""
    visitor = colleague(studio, name, "marker")
    if exam:
        shelf = studio.app.extensions["autograde"].course.shelf()
        [number] = [each.number for each in shelf.exams if each.name == exam]
        with open_course(studio.folder) as course, course.transaction():
            give_parts(course, visitor.member, number, parts)
    return visitor


def csrf_of(visitor):
    """The token that a visitor's forms carry, for a test that posts as a script does."""
    return visitor.open("/studio/account").root.xpath("//input[@name='csrf']/@value")[0]
