"""The sentences that students read, in the language of their exam.

Write each as a whole English sentence with named gaps: `say("Page {number}", number=2)`. The
English text is its key in the catalogues, `templates/locale/*.po`, so it must be a literal.

The language is that of the innermost `speaking` block, or else English. So never call `say` on
import, and cache what it returns only with `cached_by_language`, or under a key that fixes the
language. Messages for instructors are in English, and do not come through here.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from autograde.catalogues import GAP, Catalogue, Language, catalogue_of, message_key

P = ParamSpec("P")
T = TypeVar("T")

ENGLISH = Language()

_ENGLISH_CATALOGUE = catalogue_of(ENGLISH)
_catalogue: ContextVar[Catalogue] = ContextVar("catalogue", default=_ENGLISH_CATALOGUE)


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Word everything inside the block in this language. A generator must run to its end there."""
    token = _catalogue.set(catalogue_of(language))
    try:
        yield
    finally:
        _catalogue.reset(token)


def current_language() -> Language:
    """Return the language that is being spoken, to hand on to a worker or to tag a page."""
    return _catalogue.get().language


def say(text: str, /, **values: object) -> str:
    """Return a sentence in the current language, with `values` in its gaps."""
    catalogue = _catalogue.get()
    sentence = catalogue.sentences.get(text, text)
    if values:
        sentence = _filled(sentence, values)
    return catalogue.replacements.get(sentence, sentence)


def say_as(context: str, text: str, /, **values: object) -> str:
    """Return a short text that could mean several things. `context` tells translators which."""
    return _filled(_catalogue.get().sentences.get(message_key(text, context), text), values)


def say_counted(one: str, many: str, count: int | str, /, **values: object) -> str:
    """Return the form of a sentence that suits `count`, which fills its gap `{count}`.

    A count that need not be whole is given as a decimal, such as `"2.5"`.
    """
    catalogue = _catalogue.get()
    form = catalogue.plural_form(one, many, str(count))
    sentence = _filled(form, {"count": decimal_text(count), **values})
    return catalogue.replacements.get(sentence, sentence)


def translatable(text: str, /) -> str:
    """Return a text unchanged, and enter it in the catalogues, for `say` to be given later."""
    return text


def typed_words(english: str, /) -> list[str]:
    """Return what students may type for an English word or phrase, in lower case.

    It is empty in English. An exam stores these words, so no later catalogue can change its marks.
    """
    return _catalogue.get().typed_words.get(english, [])


def decimal_text(number: int | str) -> str:
    """Return a count, or a decimal such as `"2.5"`, with the language's decimal mark."""
    if (mark := say_as("decimal mark", ".")) != ".":
        return str(number).replace(".", mark)
    return f"{number:,}" if isinstance(number, int) else number


def all_of(items: Sequence[object], most: int = 0) -> str:
    """Join items as in `a, b and c`. With `most`, those past that many are only counted."""
    words = [str(item) for item in items]
    if most and len(words) > most + 1:
        words = [*words[:most], say("{count} more", count=len(words) - most)]
    if len(words) <= 1:
        return "".join(words)
    return say("{others} and {last}", others=", ".join(words[:-1]), last=words[-1])


def any_of(items: Sequence[object]) -> str:
    """Join items as in `a, b or c`."""
    words = [str(item) for item in items]
    if len(words) <= 1:
        return "".join(words)
    return say("{others} or {last}", others=", ".join(words[:-1]), last=words[-1])


def cached_by_language(maxsize: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Return a decorator like `lru_cache`, for a function whose result holds sentences."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @lru_cache(maxsize=maxsize, typed=True)
        def in_language(catalogue: Catalogue, /, *args: Any, **kwargs: Any) -> T:
            return function(*args, **kwargs)

        @wraps(function)
        def cached(*args: Any, **kwargs: Any) -> T:
            return in_language(_catalogue.get(), *args, **kwargs)

        return cached

    return decorate


@lru_cache(maxsize=4096)
def _with_plain_gaps(sentence: str) -> str:
    """Return a sentence for the `%` operator, in which nothing but its gaps has a meaning."""
    return GAP.sub(r"%(\1)s", sentence.replace("%", "%%"))


def _filled(sentence: str, values: dict[str, object]) -> str:
    """Fill the gaps. A catalogue may be an instructor's, so it is never given to `str.format`."""
    return _with_plain_gaps(sentence) % values
