"""Pointing a blueprint's text at the pictures that a draft has stored under names of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from urllib.parse import unquote

# These read the text as it stands, which need not be valid TOML.
_IN_MARKDOWN = r"!\[(?:[^\[\]]|\[[^\[\]]*\]){0,2000}\]\(\s*|^ {0,3}\[[^\[\]\n]+\]:[ \t]*"
_PICTURE = re.compile(
    rf"(?P<before>{_IN_MARKDOWN})(?P<name><[^<>\n]+>|(?:[^\s()\"']|\([^\s()]*\))+)", re.MULTILINE
)
_LOGO = re.compile(r"""(?P<before>\blogo["']?\s*=\s*(["']))(?P<name>[^\n]+?)(?=\2)""")


def names_in(text: str) -> set[str]:
    """Return the path of each picture that a blueprint or a bank seems to show."""
    return {_path(found["name"]) for form in (_PICTURE, _LOGO) for found in form.finditer(text)}


def matched(shown: Iterable[str], given: Iterable[str]) -> dict[str, str]:
    """Return which of the `given` pictures each of the `shown` paths means, where that is sure.

    A browser sends a file without its folder. So a file's name will do, unless two paths end in it.
    """
    shown, given = set(shown), set(given)
    uses = Counter(map(_file_name, shown))
    offers = Counter(map(_file_name, given))
    by_file_name = {_file_name(name): name for name in given}
    matches = {}
    for path in shown:
        if path in given:
            matches[path] = path
        elif uses[_file_name(path)] == offers[_file_name(path)] == 1:
            matches[path] = by_file_name[_file_name(path)]
    return matches


def renamed(text: str, stored: Mapping[str, str]) -> str:
    """Return a text with the `stored` name in place of each of these paths."""

    def rename(found: re.Match[str]) -> str:
        return found["before"] + stored.get(_path(found["name"]), found["name"])

    return _LOGO.sub(rename, _PICTURE.sub(rename, text))


def _path(written: str) -> str:
    return unquote(written.removeprefix("<").removesuffix(">"))


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name.casefold()
