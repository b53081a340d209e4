"""Instructors' texts on pages: the filters that set Markdown, and its pictures and style sheet."""

from flask import abort, g, request, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response

from autograde.language import say
from autograde.markup.html import to_html, to_inline_html
from autograde.markup.pictures import media_type
from autograde.markup.plain import to_plain


def picture_address(name: str) -> str:
    """Return where the reader of this page gets a picture: on their link, or signed in.

    A page that shows no stored exam puts a function of its own in `g.picture_address`.
    """
    if "picture_address" in g:
        return str(g.picture_address(name))
    if token := (request.view_args or {}).get("token"):
        return url_for("students.picture", token=token, name=name)
    return url_for("instructor.exam_picture", name=name)


def picture_reply(data: bytes | None) -> Response:
    """Send a picture. One that is held back is refused just like one that does not exist."""
    if data is None:
        abort(404, say("There is no such picture."))
    return Response(data, mimetype=media_type(data))


def _has_pictures() -> bool:
    """Practice has no store, so a picture's description stands in for it."""
    return request.blueprint != "practice"


def _blocks(text: str) -> Markup:
    return to_html(text, picture_address if _has_pictures() else None, focusable=True)


def _inline(text: str) -> Markup:
    return to_inline_html(text, picture_address if _has_pictures() else None, focusable=True)


TEXT_FILTERS = {
    "blocks": _blocks,
    "inline": _inline,
    "plain": to_plain,
    "picture_address": picture_address,
}
