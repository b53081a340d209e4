"""What every form on the instructor's pages does: act once, ask first, and lose nothing typed."""

import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, cast

import msgspec
from flask import current_app, g, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from autograde.display.solution_text import out_of
from autograde.errors import AutogradeError, message_of
from autograde.exam.store import WAIT_SECONDS, open_store
from autograde.files import locked
from autograde.web.remedies import for_page
from autograde.web.service import desk
from autograde.web.sign_in import pages
from autograde.words import counted

ROWS = 100
UPLOADS = "uploads"
_MOST_NOTICES = 50
# The pages that a form may name as its own. Only these are possible, so it cannot lead away.
_PAGES = ("overview", "paper", "review", "history", "uploads")

View = Callable[..., Response | str]


class Outcome(msgspec.Struct):
    """What a form did. `query` is added to the address of the page that follows."""

    message: str = ""
    notices: Sequence[str] = ()
    query: dict[str, str] = {}


class Unconfirmed(Exception):
    """Stops a form until its sender has read the `doubts`.

    `buttons` gives each way to go on: its label, and the fields that it adds to the form.
    """

    def __init__(self, doubts: Sequence[str], buttons: Mapping[str, Mapping[str, str]]) -> None:
        self.doubts, self.buttons = doubts, buttons


def is_confirmed() -> bool:
    return "confirmed" in request.form


def ask_first(doubts: list[str]) -> None:
    """A `Confirm` that asks on the page."""
    if not is_confirmed():
        raise Unconfirmed(doubts, {"Save it anyway": {}})


def page_text(message: str) -> str:
    """A message for a page: with no folder of the server, and no command or flag."""
    folder = re.escape(str(desk().folder))
    return re.sub(rf"(?<![\w.-]){folder}[/\\]({UPLOADS}[/\\]\w+[/\\])?", "", for_page(message))


def _sentence(message: str) -> str:
    """The same, with a capital, unless it starts with a name such as q1.value or answers.csv."""
    text = page_text(message)
    return text[0].upper() + text[1:] if re.match(r"[a-z]+[,:]? [^(]", text) else text


def _page_for(default: str) -> str:
    named = request.form.get("back")
    return f"instructor.{named if named in _PAGES else default}"


def keeping_input(page: str) -> Callable[[View], View]:
    """If the view refuses or asks first, show the form's `page` again with all that was typed."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> Response | str:
            try:
                return view(**arguments)
            except Unconfirmed as question:
                g.question = question
            except (AutogradeError, OSError) as error:
                g.refusal = message_of(error)
            return cast(str, current_app.view_functions[_page_for(page)](**arguments))

        return guarded

    return decorate


def acting(page: str) -> Callable[[Callable[..., Outcome]], View]:
    """Make a view of a function that changes the exam. It then leads back to the form's `page`.

    A form that is sent again unchanged, by a double click or after Back, only shows its outcome.
    """

    def decorate(act: Callable[..., Outcome]) -> View:
        @keeping_input(page)
        @wraps(act)
        def view(**arguments: Any) -> Response:
            name, folder = _form_name(), desk().folder
            with locked(_lock_for(name), WAIT_SECONDS), open_store(folder) as store:
                is_repeat = (stored := store.receipts.text("form sent", name)) is not None
                if stored is None:
                    stored = msgspec.json.encode(act(**arguments), enc_hook=for_page).decode()
                    with store.transaction():
                        store.receipts.add("form sent", name, stored)
            session["outcome"] = [name, is_repeat]
            endpoint = _page_for(page)
            query: dict[str, Any] = {"page": request.form.get("list_page") or None}
            if endpoint == "instructor.paper":
                query["student"] = request.form.get("student", "")
            query |= msgspec.json.decode(stored, type=Outcome).query
            return redirect(url_for(endpoint, **arguments, **query), 303)

        return view

    return decorate


def _lock_for(name: str) -> Path:
    """Two sendings of one form take turns. Other forms seldom share its lock, so do not wait."""
    locks = desk().folder / ".locks"
    locks.mkdir(exist_ok=True)
    return locks / name[:2]


def _form_name() -> str:
    """The same for the same showing of a form, filled in the same way."""
    if "once" not in request.form:
        return secrets.token_hex(16)
    files = []
    for file in request.files.values():
        files.append((file.filename, file_digest(cast(Any, file.stream), "sha256").hexdigest()))
        file.stream.seek(0)
    return sha256(repr((request.path, sorted(request.form.items()), files)).encode()).hexdigest()


def page_of(rows: Sequence[Any]) -> dict[str, Any]:
    """The part of a long list that the request asks for, as the pager's template needs it."""
    last = max(1, (len(rows) + ROWS - 1) // ROWS)
    wanted = request.args.get("page", 0, int) or request.form.get("list_page", 1, int)
    number = min(max(wanted, 1), last)
    return {"rows": rows[(number - 1) * ROWS : number * ROWS], "page": number, "last": last}


def _latest_outcome() -> tuple[Outcome, bool]:
    """What the last form did, shown once, and whether that form had been sent before."""
    if "outcome" not in session:
        return Outcome(), False
    name, is_repeat = session.pop("outcome")
    with desk().reading() as store:
        stored = store.receipts.text("form sent", name) or "{}"
    return msgspec.json.decode(stored, type=Outcome), is_repeat


def _sent_again(endpoint: str, hidden: Mapping[str, object]) -> Mapping[str, str]:
    """What was typed into the form with these hidden fields, if it has just been sent back."""
    if request.endpoint != endpoint or not ("refusal" in g or "question" in g):
        return {}
    is_this_form = all(request.form.get(name) == str(value) for name, value in hidden.items())
    return request.form if is_this_form else {}


@pages.record_once
def _add_to_templates(state: Any) -> None:
    state.app.jinja_env.filters |= {"sentence": _sentence, "counted": counted, "out_of": out_of}
    state.app.jinja_env.globals |= {
        "latest_outcome": _latest_outcome,
        "sent_again": _sent_again,
        "new_form_token": lambda: secrets.token_urlsafe(12),
        "most_notices": _MOST_NOTICES,
    }


@pages.errorhandler(AutogradeError)
def _cannot_show(error: AutogradeError) -> str:
    g.refusal = message_of(error)
    return render_template("instructor_base.html")
