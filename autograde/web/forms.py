"""What every form on the instructor's pages does: act once, ask first, and lose nothing typed."""

import math
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import msgspec
from flask import current_app, g, redirect, render_template, request, session, url_for
from flask.blueprints import BlueprintSetupState
from werkzeug.wrappers import Response

from autograde.display.part_names import place_namer, places_in
from autograde.display.solution_text import out_of
from autograde.errors import AutogradeError, message_of
from autograde.exam.store import WAIT_SECONDS
from autograde.files import locked
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.changes import record
from autograde.web.remedies import for_page
from autograde.web.service import EXAM, current_exam, service
from autograde.web.staff_pages import full_endpoint, pages
from autograde.words import counted

T = TypeVar("T")

ROWS = 100
_MOST_NOTICES = 50
# The cookie lists the tokens of the forms that have acted since the last page was shown.
_MOST_ACTED = 5
_LONGEST_TOKEN = 32
# The pages that a form may name as its own. Only these are possible, so it cannot lead away.
_PAGES = ("overview", "paper", "review", "history", "uploads")
# Forms share 256 lock files, each named by the first two digits of a form's fingerprint.
_LOCK_NAME_LENGTH = 2
# A start that can take a capital, unlike a name such as q1.value, answers.csv or `ada (line 3)`.
_ORDINARY_WORD = re.compile(r"[a-z]+[,:]? [^(]")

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


@dataclass(frozen=True)
class ListPage(Generic[T]):
    """One page of a long list: its entries, its number from 1, and the number of the last."""

    entries: Sequence[T]
    number: int
    last: int


def page_of(entries: Sequence[T]) -> ListPage[T]:
    """Return the page of a list that the request asks for, or the nearest that exists."""
    last = max(1, math.ceil(len(entries) / ROWS))
    wanted = request.args.get("page", 0, int) or request.form.get("list_page", 1, int)
    number = min(max(wanted, 1), last)
    return ListPage(entries[(number - 1) * ROWS : number * ROWS], number, last)


def server_zone() -> str:
    """Return the name of the zone in which a time that is typed into a form is read."""
    return datetime.now().astimezone().strftime("%Z (UTC%z)")


def is_confirmed() -> bool:
    """Whether the form was sent by one of the buttons of an `Unconfirmed`."""
    return "confirmed" in request.form


def ask_first(doubts: list[str], button: str = "Save it anyway") -> None:
    """Stop the form until the doubts have been confirmed. This is the pages' `Confirm`."""
    if not is_confirmed():
        raise Unconfirmed(doubts, {button: {}})


def typed(name: str) -> str | None:
    """Return what was typed in a field, or None if it is empty."""
    return request.form.get(name, "").strip() or None


def page_text(message: str) -> str:
    """Return a message with its remedies worded for a page, and no folder of the server in it."""
    served = (request.environ.get(EXAM), service())
    return for_page(message, *(each.folder for each in served if each))


def sentence(message: str) -> str:
    """Return `page_text` with a capital, unless it starts with a name."""
    text = page_text(message)
    return text[0].upper() + text[1:] if _ORDINARY_WORD.match(text) else text


def _endpoint_of_page(default: str) -> str:
    """Return the page that the form came from: the one that it names as `back`, or else this."""
    named = request.form.get("back", "")
    is_known = pages.name in request.blueprints and named in _PAGES
    return full_endpoint(named if is_known else default)


def keeping_input(page: str) -> Callable[[View], View]:
    """If the view refuses or asks first, show the form's `page` again with all that was typed."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> Response | str:
            try:
                return _noting_success(view(**arguments))
            except Unconfirmed as question:
                g.question = question
            except (AutogradeError, OSError) as error:
                g.refusal = message_of(error)
            return cast(str, current_app.view_functions[_endpoint_of_page(page)](**arguments))

        return guarded

    return decorate


def _noting_success(reply: Response | str) -> Response | str:
    """Have the next page tell the browser to forget what it kept of a form that has acted.

    A page in place of a redirect or a file is only a step on the way, such as a preview.
    """
    if not isinstance(reply, str) and (once := request.form.get("once", "")[:_LONGEST_TOKEN]):
        session["acted"] = [*session.get("acted", []), once][-_MOST_ACTED:]
    return reply


def _keeping_scope() -> str:
    """Return the name under which a browser keeps what this person types for this folder."""
    return sha256(repr((str(service().folder), g.get("staff_name", ""))).encode()).hexdigest()[:12]


def acting(page: str) -> Callable[[Callable[..., Outcome]], View]:
    """Make a view of a function that changes the exam. It then leads back to the form's `page`.

    A form that is sent again unchanged, by a double click or after Back, only shows its outcome.
    """

    def decorate(act: Callable[..., Outcome]) -> View:
        @keeping_input(page)
        @wraps(act)
        def view(**arguments: Any) -> Response:
            outcome = _act_once(lambda: act(**arguments))
            endpoint = _endpoint_of_page(page)
            query: dict[str, Any] = {"page": request.form.get("list_page") or None}
            if endpoint == "instructor.paper":
                query["student"] = request.form.get("student", "")
            query |= outcome.query
            return redirect(url_for(endpoint, **arguments, **query), 303)

        return view

    return decorate


def _act_once(act: Callable[[], Outcome]) -> Outcome:
    """Act unless this form has a receipt already, and leave the outcome for the next page."""
    fingerprint = _form_fingerprint()
    with locked(_lock_for(fingerprint), WAIT_SECONDS), service().open_receipts() as store:
        receipt = store.receipts.text("form sent", fingerprint)
        is_repeat = receipt is not None
        if receipt is None:
            outcome = act()
            receipt = _as_receipt(outcome)
            if outcome.message:
                record(sentence(outcome.message))
            with store.transaction():
                store.receipts.add("form sent", fingerprint, receipt)
    session["outcome"] = [fingerprint, is_repeat]
    return msgspec.json.decode(receipt, type=Outcome)


def _as_receipt(outcome: Outcome) -> str:
    """Return an outcome as JSON. That holds only plain text, so its remedies are worded first."""
    notices = [page_text(notice) for notice in outcome.notices]
    return msgspec.json.encode(Outcome(page_text(outcome.message), notices, outcome.query)).decode()


def _lock_for(fingerprint: str) -> Path:
    """Return the lock at which two sendings of one form take turns. Others seldom share it."""
    locks = service().folder / ".locks"
    locks.mkdir(exist_ok=True)
    return locks / fingerprint[:_LOCK_NAME_LENGTH]


def _form_fingerprint() -> str:
    """Return a text that is the same for one showing of a form, filled in the same way.

    A program sends no `once` token, so each of its requests counts as new.
    """
    if "once" not in request.form:
        return secrets.token_hex(16)
    files = []
    for _, file in request.files.items(multi=True):
        files.append((file.filename, file_digest(cast(Any, file.stream), "sha256").hexdigest()))
        file.stream.seek(0)
    fields = sorted(request.form.lists())
    return sha256(repr((request.path, fields, files)).encode()).hexdigest()


def _latest_outcome() -> tuple[Outcome, bool]:
    """Return, just once, what the last form did and whether it had been sent before."""
    if "outcome" not in session:
        return Outcome(), False
    fingerprint, is_repeat = session.pop("outcome")
    with service().open_receipts() as store:
        receipt = store.receipts.text("form sent", fingerprint) or "{}"
    return msgspec.json.decode(receipt, type=Outcome), is_repeat


def _sent_again(endpoint: str, hidden: Mapping[str, object]) -> Mapping[str, str]:
    """Return what was typed into the form with these hidden fields, if it was just sent back."""
    if request.endpoint != endpoint or not ("refusal" in g or "question" in g):
        return {}
    is_this_form = all(request.form.get(name) == str(value) for name, value in hidden.items())
    return request.form if is_this_form else {}


@pages.record_once
def _add_to_templates(state: BlueprintSetupState) -> None:
    state.app.jinja_env.filters |= {"sentence": sentence, "counted": counted, "out_of": out_of}
    state.app.jinja_env.globals |= {
        "place_namer": lambda: place_namer(current_exam().issued(1)),
        "places_in": places_in,
        "latest_outcome": _latest_outcome,
        "full_endpoint": full_endpoint,
        "sent_again": _sent_again,
        "new_form_token": lambda: secrets.token_urlsafe(12),
        "keeping_scope": _keeping_scope,
        "forms_that_acted": lambda: " ".join(session.pop("acted", [])),
        "most_table_bytes": MAX_FILE_BYTES,
        "most_notices": _MOST_NOTICES,
    }


@pages.errorhandler(AutogradeError)
def cannot_show(error: AutogradeError) -> str:
    """Return a page that says only why the one that was asked for cannot be shown."""
    g.refusal = message_of(error)
    return render_template("instructor_base.html")
