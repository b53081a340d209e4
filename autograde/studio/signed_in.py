"""Who is signed in: the cookie, and its row of `course.db`."""

from datetime import timedelta
from hashlib import sha256
from typing import cast

from flask import Flask, Request, g, session
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from autograde.course.sign_ins import SignIn, end_sign_in, sign_in_with, start_sign_in
from autograde.course.staff import StaffMember
from autograde.studio.service import current_course

PREFIX = "/studio"
# The cookie outlasts its sign-in, since it also shows that the browser has signed in before.
_COOKIE_LASTS = timedelta(days=365)


class _User(UserMixin):  # type: ignore[misc]
    """A sign-in as Flask-Login wants it. The cookie holds its token, and not its member."""

    def __init__(self, sign_in: SignIn) -> None:
        self.sign_in = sign_in

    def get_id(self) -> str:
        return self.sign_in.token


def set_up_cookie(app: Flask, secret: str, *, is_secure: bool) -> None:
    """Keep sign-ins in a cookie that only the staff's pages are sent."""
    app.secret_key = secret
    app.config.update(
        # Cookies do not tell ports apart, so each course's has a name of its own.
        SESSION_COOKIE_NAME=f"studio-{sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_PATH=PREFIX,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=is_secure,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=_COOKIE_LASTS,
        SESSION_PROTECTION=None,
    )
    # Its context processor would look for a sign-in on students' pages too.
    LoginManager(app, add_context_processor=False).user_loader(_user_with)


def _user_with(token: str) -> _User | None:
    with current_course() as course:
        sign_in = sign_in_with(course, token)
    return _User(sign_in) if sign_in else None


def is_signed_in() -> bool:
    """Whether this request comes with a sign-in that has not ended."""
    return bool(current_user.is_authenticated)


def current_sign_in() -> SignIn:
    """Return this request's sign-in. Behind the guard there always is one."""
    return cast(SignIn, current_user.sign_in)


def current_member() -> StaffMember:
    """Return the member of staff who made this request."""
    return current_sign_in().member


def sign_in_as(member: StaffMember, *, is_by_link: bool = False) -> None:
    """Sign this browser in as a member, who has proved who they are, in place of anyone else.

    Only for a member who is signed in already do the forms in their other tabs stay good.
    """
    is_same = is_signed_in() and current_member().number == member.number
    if not is_same:
        sign_out()
    with current_course() as course, course.transaction():
        if is_same:
            end_sign_in(course, current_sign_in().token)
        sign_in = start_sign_in(course, member, is_by_link=is_by_link)
    login_user(_User(sign_in))
    session["known_as"], session.permanent = member.number, True


def sign_out() -> None:
    """End this browser's sign-in, if it has one, and forget all but whose browser it is."""
    if is_signed_in():
        with current_course() as course:
            end_sign_in(course, current_sign_in().token)
    logout_user()
    for name in set(session) - {"known_as", "_permanent"}:
        del session[name]
    g.pop("csrf", None)


def is_browser_of_staff(app: Flask, cookies: str) -> bool:
    """Whether a Cookie header is from a browser in which anyone has signed in. It reads no file."""
    opened = app.session_interface.open_session(app, Request({"HTTP_COOKIE": cookies}))
    return opened is not None and "known_as" in opened


def has_signed_in_here(member: StaffMember) -> bool:
    """Whether a member was the last to sign in with this browser."""
    return bool(session.get("known_as") == member.number)
