"""The keys `language` and `[wording]`, with the catalogue that may lie beside a blueprint."""

import json
import re
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import BlueprintText
from autograde.blueprint.named_files import named_path
from autograde.catalogues import (
    GAP,
    Language,
    Messages,
    gaps_in,
    is_typed,
    message_key,
    read_po,
    shipped_catalogues,
    shipped_messages,
    template_path,
    translations_in,
)
from autograde.errors import BlueprintError, nearest, quote
from autograde.remedies import Message, Remedy
from autograde.words import counted, listed

if TYPE_CHECKING:
    from babel.messages import Catalog
    from babel.messages import Message as Entry

MAX_CATALOGUE_BYTES = 2_000_000
MAX_REPLACEMENTS = 200

_LONGEST_SENTENCE = 2000
_LONGEST_SHOWN = 80
_FILLED_GAP = r"((?:(?![.?] ).){1,200})"
# French has no-break spaces and curly apostrophes, which copying from a page does not keep.
_AS_TYPED = str.maketrans("\u00a0\u202f’", "  '")


def read_language(
    document: schema.Document, source: BlueprintText, home: Path
) -> tuple[Language, list[str]]:
    """Return a blueprint's language, as its exam will keep it, and notices about it."""
    try:
        code = language_code(document.language)
        own_files = [named_path(home, f"{name}.po") for name in (document.language, code)]
    except BlueprintError as error:
        raise source.refuse(("language",), error.message) from None
    own_file = next(filter(Path.is_file, own_files), None)
    if code == "en" and not (own_file or document.wording):
        return Language(), []
    shipped, notices = shipped_messages(code), []
    if not (shipped or own_file or code.startswith("en")):
        message = Message(
            f"autograde comes with en, {listed(list(shipped_catalogues()))}, and there is no "
            f"{code}.po beside this file. ",
            Remedy.MAKE_CATALOGUE,
        )
        raise source.refuse(("language",), message)
    template = read_po(template_path())
    own = _own_messages(own_file, template) if own_file else {}
    lacking = [entry for entry in _sentences(template) if _key(entry) not in shipped | own]
    if own_file and lacking and not code.startswith("en"):
        notices.append(
            f"{own_file} lacks {counted(len(lacking), 'text')}, which students will read in "
            f"English. The first is {quote(_english(lacking[0]), _LONGEST_SHOWN)}."
        )
    wording = _read_wording(document.wording, template, shipped | own, source)
    typed = {key: words for key, words in shipped.items() if is_typed(key)}
    return Language(code, _as_json(typed | own), _as_json(wording)), notices


def language_code(written: str) -> str:
    """Return a language's code as Babel spells it, such as `pt_BR`, or refuse an unknown one."""
    if written == "en":
        return written
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(written.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise BlueprintError(
            f"{quote(written)} is not the code of a language. Give one such as de, fr or pt-BR."
        ) from None


def _as_json(messages: Messages | dict[str, str]) -> str:
    return json.dumps(messages, ensure_ascii=False) if messages else ""


def _sentences(template: "Catalog") -> list["Entry"]:
    """Return the entries that students read, as against those that they may type."""
    return [entry for entry in template if entry.id and not is_typed(_key(entry))]


def _english(entry: "Entry") -> str:
    return entry.id if isinstance(entry.id, str) else entry.id[0]


def _key(entry: "Entry") -> str:
    return message_key(_english(entry), entry.context)


def _forms(text: str | list[str] | tuple[str, ...]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _own_messages(path: Path, template: "Catalog") -> Messages:
    """Read an instructor's catalogue, and refuse a translation whose gaps are not the English's."""
    from babel.messages.pofile import PoFileError

    if path.stat().st_size > MAX_CATALOGUE_BYTES:
        raise BlueprintError(f"{path} is over the limit of {MAX_CATALOGUE_BYTES:,} bytes.")
    try:
        catalog = read_po(path)
    except UnicodeError:
        raise BlueprintError(
            f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding."
        ) from None
    except PoFileError as error:
        raise BlueprintError(
            f"{path}, line {error.lineno + 1}: this is no line of a catalogue. Write each "
            'translation as msgstr "…", with \\" for a quotation mark inside it.'
        ) from None
    except (ValueError, LookupError) as error:
        raise BlueprintError(f"{path} is not a gettext catalogue: {error}. Mend it.") from None
    translations, own = translations_in(catalog), Messages()
    for entry in template:
        if (translation := translations.get(_key(entry))) is None:
            continue
        if fault := fault_in_translation(entry, translation):
            line = getattr(catalog.get(entry.id, entry.context), "lineno", 0)
            shown = quote(_english(entry), _LONGEST_SHOWN)
            raise BlueprintError(f"{path}, line {line}: the translation of {shown} {fault}.")
        own[_key(entry)] = translation
    return own


def fault_in_translation(entry: "Entry", translation: str | list[str]) -> str:
    """Return what is wrong with the translation of a message, to follow its name; or ""."""
    if entry.pluralizable != isinstance(translation, list):
        return "must have plural forms just where the English has"
    needed = gaps_in(" ".join(_forms(entry.id)))
    # A form for one number may spell that number out.
    optional = {"count"} if entry.pluralizable else set()
    for form in _forms(translation):
        if unknown := gaps_in(form) - needed - optional:
            return (
                f"has the gap {{{min(unknown)}}}, which the English has not. Leave gaps as they are"
            )
        if lacking := needed - optional - gaps_in(form):
            return f"lacks the gap {{{min(lacking)}}}. Put it in"
    return ""


def _read_wording(
    wording: dict[str, str], template: "Catalog", translations: Messages, source: BlueprintText
) -> dict[str, str]:
    """Return the replacements by the sentences as they are printed. Refuse one that never is."""
    if len(wording) > MAX_REPLACEMENTS:
        message = f"wording is over the limit of {MAX_REPLACEMENTS} sentences."
        raise source.refuse(("wording",), message)
    printed = [
        form
        for entry in _sentences(template)
        if wording and not entry.context
        for form in _forms(translations.get(_key(entry), entry.id))
    ]
    replacements: dict[str, str] = {}
    for sentence, replacement in wording.items():
        if max(len(sentence), len(replacement)) > _LONGEST_SENTENCE:
            message = f"a sentence here is over the limit of {_LONGEST_SENTENCE:,} characters."
            raise source.refuse(("wording",), message)
        spellings = [spelling for form in printed if (spelling := _as_printed(sentence, form))]
        if not spellings:
            near = nearest(sentence, printed)
            advice = f"The nearest is {quote(near, _LONGEST_SENTENCE)}. " if near else ""
            message = (
                f"no paper says {quote(sentence, _LONGEST_SHOWN)}. {advice}"
                "Copy one whole sentence, just as it is printed."
            )
            raise source.refuse(("wording", sentence), message)
        replacements |= dict.fromkeys(spellings, replacement)
    return replacements


def _as_printed(sentence: str, form: str) -> str:
    """Return a sentence with a message's own spaces and apostrophes, or "" if it is not that one.

    It must have something in each of the message's gaps, and no further sentence there.
    """
    fixed_pieces = GAP.split(form)[::2]
    if len(fixed_pieces) > 1 and not form.endswith((".", "?", "!")):
        return ""
    typed = sentence.translate(_AS_TYPED)
    typed_pieces = [piece.translate(_AS_TYPED) for piece in fixed_pieces]
    if not all(piece in typed for piece in typed_pieces):
        return ""
    if not (found := re.fullmatch(_FILLED_GAP.join(map(re.escape, typed_pieces)), typed)):
        return ""
    fillings = [sentence[slice(*found.span(gap))] for gap in range(1, len(fixed_pieces))]
    pairs = zip_longest(fixed_pieces, fillings, fillvalue="")
    return "".join(piece + filling for piece, filling in pairs)
