"""What templates need to word a page in the current language."""

import re

from markupsafe import Markup, escape

from autograde.catalogues import Language
from autograde.language import current_language, decimal_text, say, say_as, say_counted

_GAP = re.compile(r"\{(\w+)\}")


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
    "decimal_text": decimal_text,
    "language_tag": language_tag,
}
