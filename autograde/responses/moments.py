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
_MONTHS = 12
_YEAR_DIGITS = 4
_MINUTE = 60
_HOUR = 60 * _MINUTE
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
_NUMERIC_DATE = re.compile(
    r"(?<![\d:])(?P<first>\d{4}|\d\d?)(?P<separator>[./-]) ?(?P<second>\d\d?)"
    r"(?P=separator) ?(?P<third>\d{4}|\d\d?)(?![\d:])"
)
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
_OFFSET = re.compile(
    r"(?:gmt|utc|ut)? ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?: \([^()]*\))?"
)
# A zone that is named for a place, such as Europe/Berlin.
_PLACE = re.compile(r"\[?\b(?P<name>[A-Z][A-Za-z]+(?:/[A-Z][\w+-]+)+)\]?$")
# No zone, or an abbreviation that is not in `_ZONES`.
_UNKNOWN_ZONE = re.compile(r"([a-z]{1,4}t)?")
# As `date` prints it: Mon Mar 2 09:10:00 UTC 2026.
_YEAR_LAST = re.compile(r"(?P<day>.*[a-z]{3} \d\d?) (?P<time>\d\d?:\d\d.*) (?P<year>\d{4})")

# A timestamp that is one number, and the forms that it may have.
_NUMBER = re.compile(r"\d{5,14}([.,]\d+)?")
_DAY_NUMBER = re.compile(r"\d{5}")
_UNIX_SECONDS = re.compile(r"1\d{9}")
_UNIX_MILLISECONDS = re.compile(r"1\d{12}")
_PACKED_DATE = re.compile(r"(20\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?")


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


class _Calendar(NamedTuple):
    """The number of the month for each of its names, and the words that may stand by a date."""

    months: dict[str, int]
    words: set[str]


class _Day(NamedTuple):
    """The date in a timestamp, the `scale` that it is on, and the rest of the timestamp's text."""

    midnight: datetime
    scale: str
    rest: str


def day_first_in(stamp: str) -> bool | None:
    """Whether a date in numbers has its day first, or None if it does not show that."""
    found = _NUMERIC_DATE.search(stamp[:_LONGEST_STAMP])
    if not found or len(found["first"]) == _YEAR_DIGITS:
        return None
    if int(found["first"]) > _MONTHS:
        return True
    if int(found["second"]) > _MONTHS:
        return False
    return None


@lru_cache(maxsize=4096)
def read_moment(stamp: str, day_first: bool) -> Moment | None:
    """Return the span that a timestamp means, or None if it cannot be read.

    `day_first` settles a date such as 01/02/2026.
    """
    if len(stamp) > _LONGEST_STAMP:
        return None
    stamp = stamp.strip().removeprefix("'")
    try:
        if _NUMBER.fullmatch(stamp):
            return _read_number(stamp)
        zone = None
        if place := _PLACE.search(stamp):
            stamp, zone = stamp[: place.start()], ZoneInfo(place["name"])
        return _moment_on(_read_day(_plain(stamp), day_first), zone)
    except (ValueError, LookupError, OverflowError, OSError):
        return None


def _plain(text: str) -> str:
    """Return a text in lower case, without accents, and with plain spaces and minus signs."""
    letters = unicodedata.normalize("NFKD", text.replace("−", "-").casefold())
    accents_and_invisibles = ("Mn", "Cf")
    kept = (c for c in letters if unicodedata.category(c) not in accents_and_invisibles)
    return " ".join("".join(kept).split())


def _read_number(stamp: str) -> Moment | None:
    """Read a spreadsheet's day number, Unix time, or a date written as 20260302."""
    whole, _, fraction = stamp.replace(",", ".").partition(".")
    value = float(f"{whole}.{fraction}")
    if _DAY_NUMBER.fullmatch(whole):
        end = value if fraction else value + 1
        return Moment(value * _DAY, end * _DAY, scale="days")
    if _UNIX_SECONDS.fullmatch(whole):
        return Moment(value, value, "utc")
    if _UNIX_MILLISECONDS.fullmatch(whole):
        return Moment(value / 1000, value / 1000, "utc")
    if found := _PACKED_DATE.fullmatch(stamp):
        year, month, day, *clock = filter(None, found.groups())
        return read_moment(f"{year}-{month}-{day} {':'.join(clock)}", day_first=False)
    return None


@cache
def _calendar() -> _Calendar:
    from babel.dates import get_day_names, get_month_names

    # These spellings are in use, but Babel does not list them.
    months = {"sept": 9, "mrz": 3, "setiembre": 9}
    words = {"feira", *_JOINING_WORDS}
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[_plain(name).rstrip(".")] = number
                for name in get_day_names(width, context, language).values():
                    words.update(re.findall("[a-z]+", _plain(name)))
    return _Calendar(months, words)


def _read_day(text: str, day_first: bool) -> _Day:
    """Find the date in a timestamp. One that has none is put on an arbitrary day."""
    if late := _YEAR_LAST.fullmatch(text):
        text = f"{late['day']} {late['year']} {late['time']}"
    if found := _NUMERIC_DATE.search(text):
        year, month, day = _year_month_day(found, day_first)
    elif found := _named_date(text):
        year, month, day = found["year"], _calendar().months[found["month"]], int(found["day"])
    else:
        return _Day(datetime(2000, 1, 1), TIME_OF_DAY, text)
    rest = f"{text[: found.start()]} {text[found.end() :].lstrip(' ,-')}"
    if len(year) == _YEAR_DIGITS:
        return _Day(datetime(int(year), month, day), "date", rest)
    # 26-03-02 may have its year first, so it is compared only with dates that end as it does.
    return _Day(datetime(2000 + int(year), month, day), f"dates ending in {year}", rest)


def _named_date(text: str) -> re.Match[str] | None:
    for form in _NAMED_DATES:
        if found := form.search(text):
            return found
    return None


def _year_month_day(date: re.Match[str], day_first: bool) -> tuple[str, int, int]:
    """Return the year as it is written, the month and the day of a date in numbers."""
    first, second, third = date["first"], date["second"], date["third"]
    if len(first) == _YEAR_DIGITS:
        return first, int(second), int(third)
    if (shown := day_first_in(date.group())) is not None:
        day_first = shown
    if day_first:
        return third, int(second), int(first)
    return third, int(first), int(second)


def _moment_on(day: _Day, place: ZoneInfo | None) -> Moment | None:
    """Read the time and the zone that go with a date."""
    clock = _CLOCK.search(day.rest)
    if not _has_only_known_words(day.rest[: clock.start()] if clock else day.rest):
        return None
    if not clock:
        return None if day.scale == TIME_OF_DAY else _in_zone(day, 0, _DAY, "", place)
    seconds, width = _time_of_day(clock)
    zone = day.rest[clock.end() :].strip(" ,")
    if seconds == 0 and width == 1 and not zone:
        width = _DAY  # This is how a workbook holds a date that has no time.
    return _in_zone(day, seconds, width, zone, place)


def _has_only_known_words(text: str) -> bool:
    # The T of an ISO timestamp is passed first, so that it does not cost the loading of Babel.
    words = set(re.findall(r"[^\s,.-]+", text)) - {"t"}
    return not words or words <= _calendar().words


def _in_zone(
    day: _Day, seconds: float, width: float, zone: str, place: ZoneInfo | None
) -> Moment | None:
    """Return the span of `width` seconds that starts `seconds` into a day, in a zone or place."""
    local = day.midnight + timedelta(seconds=seconds)
    start = local.replace(tzinfo=UTC).timestamp()
    if (east := _seconds_east(zone)) is not None:
        start -= east
    elif place and not zone:
        # In the hour that is repeated when the clocks go back, it could be either.
        start, last = sorted(local.replace(tzinfo=place, fold=fold).timestamp() for fold in (0, 1))
        width += last - start
    elif _UNKNOWN_ZONE.fullmatch(zone):
        return Moment(start, start + width, zone, day.scale)
    else:
        return None
    return Moment(start, start + width, "utc", day.scale)


def _seconds_east(zone: str) -> int | None:
    """Return how far a zone is ahead of UTC, if it is an offset or a known name."""
    if offset := _OFFSET.fullmatch(zone):
        size = int(offset["hours"]) * _HOUR + int(offset["minutes"] or 0) * _MINUTE
        return size if offset["sign"] == "+" else -size
    hours = _ZONES.get(zone.strip("()"))
    return None if hours is None else hours * _HOUR


def _time_of_day(clock: re.Match[str]) -> tuple[float, float]:
    """Return the seconds since midnight, and how many seconds the last written unit spans."""
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    second = float((clock["second"] or "0").replace(",", "."))
    has_am_or_pm = clock["am"] or clock["pm"]
    # A leap second is the 61st of its minute.
    if hour > 23 or minute > 59 or second >= 61 or (clock["am"] and hour > 12):
        raise ValueError("no such time")
    if not (clock["minute"] or clock["unit"] or has_am_or_pm):
        raise ValueError("a bare number is no time")
    if has_am_or_pm:
        hour %= 12
    if clock["pm"]:
        hour += 12
    seconds = hour * _HOUR + minute * _MINUTE + second
    if clock["second"]:
        return seconds, 1 if clock["second"].isdigit() else 0
    return seconds, _MINUTE if clock["minute"] else _HOUR
