"""The language of each request: the exam's for students, and English for the instructor."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from markupsafe import Markup, escape

from autograde.catalogues import Language
from autograde.language import ENGLISH, current_language, say, say_as, say_counted, speaking

_GAP = re.compile(r"\{(\w+)\}")


def answering_in(language: Language, app: WSGIApplication) -> WSGIApplication:
    """Return an application that words its replies in this language, except the instructor's."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_for_staff = environ.get("PATH_INFO", "").lstrip("/").startswith("instructor")
        with speaking(ENGLISH if is_for_staff else language):
            return app(environ, start_response)

    return answer


def language_tag(language: Language | None = None) -> str:
    """Return a language, or the current one, as HTML names it: `de`, or `pt-BR`."""
    return (language or current_language()).code.replace("_", "-")


def filled(sentence: str, **pieces: object) -> Markup:
    """Return a sentence as HTML, with these pieces in its gaps. Only `Markup` stays unescaped."""
    return Markup(_GAP.sub(lambda gap: escape(pieces[gap[1]]), escape(sentence)))


TEMPLATE_GLOBALS = {
    "say": say,
    "say_as": say_as,
    "say_counted": say_counted,
    "language_tag": language_tag,
}
