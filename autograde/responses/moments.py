"""Reading a timestamp as the span of time that it could mean.

Every word of a timestamp must be understood, since one that is passed over may be a zone or `pm`.
"""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

_LANGUAGES = ("en", "de", "de_AT", "es", "fr", "pt", "it", "nl")
_LONGEST_STAMP = 100
_HOUR = 3600
_DAY = 24 * _HOUR
# Hours east of Greenwich. Names that several zones share, such as IST, CST and BST, are left out.
_ZONES = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet", "wez"), 0),
    **dict.fromkeys(("cet", "mez", "west", "wesz"), 1),
    **dict.fromkeys(("cest", "mesz", "eet", "oez"), 2),
    **dict.fromkeys(("eest", "oesz"), 3),
    **{"edt": -4, "est": -5, "mdt": -6, "mst": -7, "pdt": -7, "hst": -10},
    **{"sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
}
_JOINING_WORDS = frozenset({"t", "at", "am", "um", "a", "as", "la", "las", "alle", "ore", "om"})

_MONTH = r"(?P<month>[a-z]{3,})\.?"
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\.)?"
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{4}|\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_NAMED_DATES = (
    re.compile(rf"(?<![\d:])(?P<year>\d{{4}})[ /-]{_MONTH}[ /-](?P<day>\d\d?)(?![\d:])"),
    re.compile(
        rf"(?<![\d:]){_DAY_OF_MONTH}[ /-]?(?:de |of )?{_MONTH},?[ /-]?(?:del? )?"
        r"(?P<year>\d{4}|(?<=[/-])\d\d)(?![\d:])"
    ),
    re.compile(rf"\b{_MONTH} {_DAY_OF_MONTH},? (?P<year>\d{{4}})(?![\d:])"),
)
_CLOCK = re.compile(
    r"(?<![\d:.+-])(?P<hour>\d\d?)"
    r"(?:(?:[:.]| ?[hu] ?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?(?!\d))?"
    r"(?P<unit> ?(?:uhr|uur|hrs?|h|u)\b\.?)?"
    r" ?(?:(?P<am>a\.? ?m|vorm|da manha|da madrugada)\b\.?"
    r"|(?P<pm>p\.? ?m|nachm|da tarde|da noite)\b\.?)?"
)
_OFFSET = re.compile(r"(?:gmt|utc|ut)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?: \([^()]*\))?")
_PLACE = re.compile(r"\[?\b([A-Z][A-Za-z]+(?:/[A-Z][\w+-]+)+)\]?$")
# As `date` prints it: Mon Mar 2 09:10:00 UTC 2026.
_YEAR_LAST = re.compile(r"(.*[a-z]{3} \d\d?) (\d\d?:\d\d.*) (\d{4})")


class Moment(NamedTuple):
    """The span from `start` up to `end`, in seconds, as wide as the timestamp is rough.

    `zone` is `utc` if the offset is known and taken off, and otherwise what was written, if any.
    Only moments on one `scale` can be compared: a spreadsheet's day number is not on that of dates.
    """

    start: float
    end: float
    zone: str = ""
    scale: str = "date"


# The scale of a time with no date, which could be on any day.
TIME_OF_DAY = "time of day"


class _Day(NamedTuple):
    midnight: datetime
    scale: str
    rest: str


def day_first_in(stamp: str) -> bool | None:
    """Whether a date in numbers has its day first, or None if it does not show that."""
    found = _NUMERIC_DATE.search(stamp[:_LONGEST_STAMP])
    if not found or len(found[1]) == 4:
        return None
    if int(found[1]) > 12:
        return True
    return False if int(found[3]) > 12 else None


@lru_cache(maxsize=4096)
def read_moment(stamp: str, day_first: bool) -> Moment | None:
    """The span that a timestamp means, or None. `day_first` settles a date such as 01/02/2026."""
    if len(stamp) > _LONGEST_STAMP:
        return None
    stamp = stamp.strip().removeprefix("'")
    try:
        if re.fullmatch(r"\d{5,14}([.,]\d+)?", stamp):
            return _count(stamp)
        place = _PLACE.search(stamp)
        text = _plain(stamp[: place.start()] if place else stamp)
        return _written(_day(text, day_first), ZoneInfo(place[1]) if place else None)
    except (ValueError, LookupError, OverflowError, OSError):
        return None


def _plain(text: str) -> str:
    """In lower case, without accents, and with plain spaces and minus signs."""
    letters = unicodedata.normalize("NFKD", text.replace("−", "-").casefold())
    kept = (letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    return " ".join("".join(kept).split())


def _count(stamp: str) -> Moment | None:
    """A spreadsheet's day number, Unix time, or a date written as 20260302."""
    whole, _, fraction = stamp.replace(",", ".").partition(".")
    value = float(f"{whole}.{fraction}")
    if len(whole) == 5:
        return Moment(value * _DAY, value * _DAY if fraction else (value + 1) * _DAY, "", "days")
    if re.fullmatch(r"1\d{9}(\d{3})?", whole):
        seconds = value if len(whole) == 10 else value / 1000
        return Moment(seconds, seconds, "utc")
    if found := re.fullmatch(r"(20\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?", stamp):
        year, month, day, *clock = filter(None, found.groups())
        return read_moment(f"{year}-{month}-{day} {':'.join(clock)}", False)
    return None


@cache
def _calendar() -> tuple[dict[str, int], set[str]]:
    """The number of each month's names, and the words that may stand beside a date."""
    from babel.dates import get_day_names, get_month_names

    months, words = {"sept": 9, "mrz": 3, "setiembre": 9}, {"feira", *_JOINING_WORDS}
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[_plain(name).rstrip(".")] = number
                for name in get_day_names(width, context, language).values():
                    words.update(re.findall("[a-z]+", _plain(name)))
    return months, words


def _day(text: str, day_first: bool) -> _Day:
    """The date in a timestamp, and the rest of its text."""
    if late := _YEAR_LAST.fullmatch(text):
        text = f"{late[1]} {late[3]} {late[2]}"
    if found := _NUMERIC_DATE.search(text):
        first, _, second, third = found.groups()
        shown = day_first_in(found[0])
        if len(first) == 4:
            year, month, day = first, int(second), third
        elif day_first if shown is None else shown:
            year, month, day = third, int(second), first
        else:
            year, month, day = third, int(first), second
    elif found := next(filter(None, (form.search(text) for form in _NAMED_DATES)), None):
        months, _ = _calendar()
        year, month, day = found["year"], months[found["month"]], found["day"]
    else:
        return _Day(datetime(2000, 1, 1), TIME_OF_DAY, text)
    rest = f"{text[: found.start()]} {text[found.end() :].lstrip(' ,-')}"
    if len(year) == 4:
        return _Day(datetime(int(year), month, int(day)), "date", rest)
    # 26-03-02 may have its year first, so it is compared only with dates that end as it does.
    return _Day(datetime(2000 + int(year), month, int(day)), f"dates ending in {year}", rest)


def _written(day: _Day, place: ZoneInfo | None) -> Moment | None:
    clock = _CLOCK.search(day.rest)
    before = day.rest[: clock.start()] if clock else day.rest
    if (words := set(re.findall(r"[^\s,.-]+", before)) - {"t"}) and not words <= _calendar()[1]:
        return None
    if not clock and day.scale == TIME_OF_DAY:
        return None
    seconds, width = _time_of_day(clock) if clock else (0, _DAY)
    zone = day.rest[clock.end() :].strip(" ,") if clock else ""
    if seconds == 0 and width == 1 and not zone:
        width = _DAY  # This is how a workbook holds a date that has no time.
    local = day.midnight + timedelta(seconds=seconds)
    start = local.replace(tzinfo=UTC).timestamp()
    if offset := _OFFSET.fullmatch(zone):
        east = int(offset[2]) * _HOUR + int(offset[3] or 0) * 60
        start -= east if offset[1] == "+" else -east
    elif zone.strip("()") in _ZONES:
        start -= _ZONES[zone.strip("()")] * _HOUR
    elif place and not zone:
        # In the hour that is repeated when the clocks go back, it could be either.
        start, last = sorted(local.replace(tzinfo=place, fold=fold).timestamp() for fold in (0, 1))
        width += last - start
    elif re.fullmatch(r"([a-z]{1,4}t)?", zone):
        return Moment(start, start + width, zone, day.scale)
    else:
        return None
    return Moment(start, start + width, "utc", day.scale)


def _time_of_day(clock: re.Match[str]) -> tuple[float, float]:
    """The seconds since midnight, and how many seconds the last unit that was written spans."""
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    second = float((clock["second"] or "0").replace(",", "."))
    has_half = clock["am"] or clock["pm"]
    if hour > 23 or minute > 59 or second >= 61 or (clock["am"] and hour > 12):
        raise ValueError("no such time")
    if not (clock["minute"] or clock["unit"] or has_half):
        raise ValueError("a bare number is no time")
    if has_half:
        hour = hour % 12 + (12 if clock["pm"] else 0)
    seconds = hour * _HOUR + minute * 60 + second
    if clock["second"]:
        return seconds, 1 if clock["second"].isdigit() else 0
    return seconds, 60 if clock["minute"] else _HOUR
