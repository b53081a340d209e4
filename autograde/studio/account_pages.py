"""The pages for signing in and out, for joining the staff, and for one's own account."""

from typing import TypeAlias

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from limits import RateLimitItem, RateLimitItemPerMinute
from werkzeug.exceptions import TooManyRequests

from autograde.course import staff
from autograde.course.invitations import accept_invitation, invited_by
from autograde.course.sign_ins import digest_of, use_owner_link
from autograde.course.staff import StaffMember, staff_with_email
from autograde.errors import CourseError
from autograde.studio.access import page_in_studio
from autograde.studio.service import current_course
from autograde.studio.signed_in import (
    current_member,
    current_sign_in,
    has_signed_in_here,
    is_signed_in,
    sign_in_as,
    sign_out,
)
from autograde.web.changes import record
from autograde.web.forms import Outcome, acting
from autograde.web.service import FAILURES_PER_ADDRESS, limit, service

# Each limit, by who is counted against it.
_Limits: TypeAlias = dict[tuple[str, str], RateLimitItem]

GUESSES_PER_ADDRESS = RateLimitItemPerMinute(30)
GUESSES_PER_ACCOUNT = RateLimitItemPerMinute(10)
_TOO_MANY = "there have been too many tries. Wait a minute, and try again."

pages = Blueprint("sign_in", __name__)


@pages.context_processor
def _lengths() -> dict[str, int]:
    return {"longest_name": staff.MAX_NAME, "shortest_password": staff.SHORTEST_PASSWORD}


def _typed(name: str) -> str:
    return request.form.get(name, "")


def sign_in_page(problem: str = "", *, then: str = "", email: str = "") -> str:
    """Return the form for signing in. `then` is where it leads, if that proves to be our page."""
    return render_template("studio/sign_in.html", problem=problem, then=then, email=email)


@pages.route("/sign-in", methods=["GET", "POST"])
def overview() -> ResponseReturnValue:
    """Show the form for an email and a password, or sign in with them."""
    then, email = request.values.get("next", ""), _typed("email")
    if request.method != "POST":
        return redirect(page_in_studio(then)) if is_signed_in() else sign_in_page(then=then)
    with current_course() as course:
        member = staff_with_email(course, email)
    try:
        is_right = _try_password(member, _typed("password"), _limits_on_signing_in(member, email))
    except TooManyRequests:
        return sign_in_page(_TOO_MANY, then=then, email=email), 429
    if not is_right or member is None:
        return sign_in_page("That email and password do not match.", then=then, email=email), 403
    sign_in_as(member)
    return redirect(page_in_studio(then), 303)


def _limits_on_signing_in(member: StaffMember | None, email: str) -> _Limits:
    """Return what a guess counts against. No stranger can use up a member's own browser's."""
    if member and has_signed_in_here(member):
        return {("own browser", str(member.number)): GUESSES_PER_ACCOUNT}
    return {
        ("sign-in from", request.remote_addr or ""): GUESSES_PER_ADDRESS,
        ("sign-in as", digest_of(staff.plain_email(email))): GUESSES_PER_ACCOUNT,
    }


def _try_password(member: StaffMember | None, typed: str, limits: _Limits) -> bool:
    """Return whether a password is right. Only a wrong one uses up any of the limits.

    It is counted first and taken back after, or a guess past a limit could still get in.
    """
    for who, rate in limits.items():
        limit(rate, *who)
    if not staff.is_password_of(member, typed):
        return False
    for who, rate in limits.items():
        service().limiter.hit(rate, *who, cost=-1)
    return True


@pages.get("/enter/<token>")
def enter(token: str) -> ResponseReturnValue:
    """Sign the owner in by the link that was printed at the start."""
    if request.method == "HEAD":
        return ""
    with current_course() as course:
        owner = use_owner_link(course, token)
    if owner:
        sign_in_as(owner, is_by_link=True)
    elif not is_signed_in():
        return _dead_link("Sign in, or start the studio again for a new one.")
    return redirect(url_for("studio.home.overview"))


def _dead_link(remedy: str) -> ResponseReturnValue:
    limit(FAILURES_PER_ADDRESS)
    return sign_in_page(f"That link has been used, or no longer works. {remedy}"), 403


@pages.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    """Show an invitation's form, or choose a password with it. Only that uses the link up."""
    with current_course() as course:
        invited = invited_by(course, token)
        if invited is None:
            return _dead_link("Sign in if you have chosen a password, or ask for a new link.")
        if request.method != "POST":
            return render_template("studio/join.html", invited=invited, problem="")
        try:
            name, email, password = _typed("name"), _typed("email"), _typed("password")
            member = accept_invitation(course, token, name, email, password)
        except CourseError as error:
            return render_template("studio/join.html", invited=invited, problem=error.message), 400
    sign_in_as(member)
    record("Chose a new password, by a link." if invited.has_password else "Joined the staff.")
    if member.signature != invited.signature:
        record(f"Changed their name from {invited.signature}.")
    return redirect(url_for("studio.home.overview"), 303)


@pages.post("/sign-out")
def leave() -> ResponseReturnValue:
    """Sign out, for every copy of this browser's cookie."""
    sign_out()
    return redirect(url_for(".overview"), 303)


def _must_give_password() -> bool:
    """Whether a new email or password needs the present one, as a browser may be left open."""
    return current_member().has_password and not current_sign_in().may_reset


@pages.get("/account")
def account() -> str:
    """Show the form for one's own name, email and password."""
    return render_template("studio/account.html", must_give_password=_must_give_password())


@pages.post("/account")
@acting("studio.sign_in.account")
def change_account() -> Outcome:
    """Change one's own name, email or password."""
    before, password = current_member(), _typed("password")
    if _must_give_password() and (password or staff.plain_email(_typed("email")) != before.email):
        _check_present_password(before)
    with current_course() as course, course.transaction():
        member = staff.change_details(course, before, _typed("name"), _typed("email"))
        if password:
            member = staff.change_password(course, member, password)
    said = ["The account is saved."]
    if member.signature != before.signature:
        said.append(f"Its name is {member.signature} now, and was {before.signature}.")
    if member.email != before.email:
        said.append("Its email is changed.")
    if password:
        sign_in_as(member)
        said.append("It has a new password, and any other browser is signed out.")
    return Outcome(" ".join(said))


def _check_present_password(member: StaffMember) -> None:
    limits: _Limits = {("present password", str(member.number)): GUESSES_PER_ACCOUNT}
    try:
        is_right = _try_password(member, _typed("present"), limits)
    except TooManyRequests:
        raise CourseError(_TOO_MANY) from None
    if not is_right:
        raise CourseError("to change your email or password, give your present password too.")
