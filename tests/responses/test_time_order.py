"""Of two rows for one student the later counts, or they go to review."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date, format_datetime

from autograde.responses.timestamps import day_orders, time_order

from support.commands import run
from support.exams import given

BLUEPRINT = given("[1,2]", "value = 1")


def order(*stamps):
    return time_order(stamps, day_orders(stamps))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("29. Januar 2026  11:35", "2. Februar 2026  09:05"),
        ("31. Dezember 2025, 23:59", "1. März 2026, 00:01"),
        ("29 de enero de 2026  11:35", "2 de abril de 2026, 9:05"),
        ("mardi 1er décembre 2026 à 9h05", "mar. 1 déc. 2026 17h30"),
        ("2 de março de 2026 às 09:10", "terça-feira, 3 de março de 2026 às 08:00"),
        ("30 maggio 2026  11:35", "2 giugno 2026  9:05"),
        ("2 mrt. 2026 om 9u05", "1 mei 2026 8.00 uur"),
        ("25 December 2026  11:34 AM", "25 December 2026  1:05 PM"),
        ("March 2nd, 2026 at 12:10am", "Mar 2, 2026 1:10\u202fAM"),
        ("2026/03/02 11:10:05 a. m. GMT-5", "2026/03/02 1:10:05 p.\xa0m. GMT-5"),
        ("2026/03/02 11:10:05 da manhã GMT-3", "2026/03/02 1:10:05 da tarde GMT-3"),
        ("02.03.2026 17.05", "02.03.2026 17.30 Uhr"),
        ("07/10/2025 9.07.41", "07/10/2025 12.07.41"),
        ("2026-03-02 11:00 GMT+2", "2026-03-02 10:00 UTC"),
        ("2026-03-02 10:00 UTC", "2026-03-02 09:00 UTC−2"),
        ("2026-03-02 15:20 GMT+5:30", "2026-03-02T10:00:00.5Z"),
        ("2026/11/01 1:50:00 AM EDT", "2026/11/01 1:10:00 AM EST"),
        ("25.10.2026 02:50 MESZ", "25.10.2026 02:10 MEZ"),
        ("2026-03-02 10:00 Europe/Berlin", "2026-03-02 05:00 America/New_York"),
        ("Mon Mar 02 2026 10:30:00 GMT+0100 (Central European Time)", "Mon Mar 2 10:00 UTC 2026"),
        ("2026-03-02 09:00 IST", "2026-03-02 10:00 IST"),
        ("2026-03-02 09:00 CST", "2026-03-05 09:00"),
        ("30/03/26 9:00", "01/04/26 9:00"),
        ("2-Mar-26", "1-Apr-26"),
        ("2026-03-02", "2026-03-03 00:00"),
        ("46083,25", "46083.5"),
        ("1772445600", "1772445601000"),
        ("20260302", "202603030910"),
    ],
)
def test_times_that_show_their_order(earlier, later):
    assert order(earlier, later) == [0, 1]
    assert order(later, earlier) == [1, 0]


@pytest.mark.parametrize(
    "stamps",
    [
        ("2026-03-02 12:00 IST", "2026-03-02 10:00 UTC"),
        ("2026-03-02 09:00 CST", "2026-03-02 09:30 EST"),
        ("2026-03-02 09:00", "2026-03-02 10:00 +01:00"),
        ("2026-10-25 02:50 Europe/Berlin", "2026-10-25 02:10 Europe/Berlin"),
        ("2026-03-02 09:00 Nowhere/Special", "2026-03-02 10:00"),
        ("01/04/2026", "02/03/2026"),
        ("26-03-02", "26-02-27"),
        ("46083.5", "2026-03-01 09:00"),
        ("01042026", "30032026"),
        ("2026-03-02", "2026-03-02 09:00"),
        ("2026-03-02 00:00:00", "2026-03-02 09:00:00"),
        ("2026-03-02 09:00", "2026-03-02 09:00:30"),
        ("23:50", "0:10"),
        ("2026-03-02 11:00 ÖÖ", "2026-03-02 1:00 ÖS"),
        ("2026-03-02 午前 11:00", "2026-03-02 午後 1:00"),
        ("2026-03-02 11:00 fm", "2026-03-02 1:00 em"),
        ("2 marca 2026", "3 lutego 2026"),
        ("2026-02-30", "2026-03-02"),
        ("2026-03-02 25:00", "2026-03-02 09:00"),
        ("12 mins", "9 mins"),
        ("0001-01-01 00:00 Asia/Tokyo", "9" * 5000),
    ],
    ids=lambda stamps: stamps[0],
)
def test_times_that_do_not(stamps):
    assert order(*stamps) is None
    assert order(*reversed(stamps)) is None


@pytest.mark.parametrize("locale", ["en_US", "en_GB", "de", "es", "es_MX", "fr", "pt", "it", "nl"])
def test_whatever_a_locale_writes_is_never_put_in_the_wrong_order(locale):
    chance = random.Random(locale)
    zones = ["UTC", "Europe/Berlin", "America/Chicago", "Asia/Kolkata", "Asia/Shanghai"]
    for _ in range(150):
        first = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=chance.randrange(500_000))
        second = first + timedelta(minutes=chance.choice([2, 45, 600, 3000, 60_000]))
        style = chance.choice(["short", "medium", "long", "full"])
        shared = chance.choice(zones[:1] if style in ("short", "medium") else [None, *zones])
        stamps = [
            format_datetime(moment, style, ZoneInfo(shared or chance.choice(zones)), locale)
            for moment in (second, first)
        ]
        assert order(*stamps) in ([1, 0], None), stamps
        if style == "medium":
            days = [format_date(m, "full", locale) for m in (first + timedelta(days=40), first)]
            assert order(*days) == [1, 0], days


@pytest.mark.parametrize(
    "title",
    [
        "Marca temporal",
        "Zeitstempel",
        "Horodateur",
        "Carimbo de data/hora",
        "Informazioni cronologiche",
        "Tijdstempel",
        "Beendet",
    ],
)
def test_the_later_row_counts_under_a_translated_header(exam, title):
    made = exam(BLUEPRINT)
    path = made.file(f"{title},id,q.value\n30/01/2026 9:00,a,2\n29. Januar 2026  11:35,a,1\n")
    assert "The later one counts" in run("grade", made.folder, path, "--strict").stderr
    assert made.scores() == {"a": 1}


def test_a_date_and_a_time_in_two_columns_are_one_timestamp(exam):
    made = exam(BLUEPRINT)
    path = made.file("Date,Time,id,q.value\n2026-03-03,09:00,a,2\n2026-03-02,17:00,a,1\n")
    assert made.scores(path, "--strict") == {"a": 1}


@pytest.mark.parametrize(
    ("title", "first", "second"),
    [
        ("timestamp", "2026-03-02 12:00 IST", "2026-03-02 10:00 UTC"),
        ("timestamp", "2026-03-02 10:00", "2026-03-02 10:00"),
        ("timestamp", "2026-03-02 10:00", ""),
        ("timestamp", "", "2026-03-02 10:00"),
        ("timestamp", "01/04/2026", "02/03/2026"),
        ("Sygnatura czasowa", "2026-03-02 11:00", "2026-03-02 10:00"),
        ("Zakończono", "2 marca 2026", "3 lutego 2026"),
        ("When", "46083.5", "46083.25"),
    ],
)
def test_a_doubt_goes_to_review_until_the_file_is_mended(exam, title, first, second):
    made = exam(BLUEPRINT)
    header, right, wrong = f"{title},id,q.value\n", f"{first},a,2\n", f"{second},A,1\n"
    same_answers = f"{first},b,2\n{second},b,2\n"
    path = made.file(header + right + wrong + same_answers)
    assert "later one" not in run("grade", made.folder, path).stderr
    [entry] = made.review
    assert entry["student"] == "a" and "which row is later" in entry["cause"]
    assert made.scores(made.file(header + right + same_answers, path.name), "--strict")["a"] == 1


@pytest.mark.parametrize("times", [("2026-03-02 10:00",) * 2, ("01/04/2026", "02/03/2026")])
def test_writing_the_times_plainly_settles_a_doubt(exam, times):
    made, table = exam(BLUEPRINT), "timestamp,id,q.value\n{},a,2\n{},a,1\n"
    made.grade(made.file(table.format(*times), "form.csv"))
    mended = made.file(table.format("2026-01-02 09:00", "2026-01-01 09:00"), "form.csv")
    assert made.scores(mended, "--strict") == {"a": 1}


def test_an_unknown_column_of_times_can_be_named(exam):
    made = exam(BLUEPRINT)
    path = made.file("When,id,q.value\n2026-03-02 11:00,a,2\n2026-03-02 10:00,a,1\n")
    made.grade(path)
    assert "'When'" in made.review[0]["answer"]
    assert made.scores(path, "--map", "When=timestamp", "--strict") == {"a": 1}


def test_rows_with_no_times_are_not_called_later(exam):
    made = exam(BLUEPRINT)
    result = run("grade", made.folder, made.file("id,q.value\na,1\na,2\n"), "--strict")
    assert "This one counts (answers-1.csv, line 3)" in result.stderr


def test_a_doubt_between_rows_that_a_third_outdates_is_none(exam):
    made = exam(BLUEPRINT)
    rows = "2026-03-03 09:00,a,2\n2026-03-02 09:00,a,1\n2026-03-02 09:00,a,0\n"
    assert made.scores(made.file("timestamp,id,q.value\n" + rows), "--strict") == {"a": 1}


def test_a_row_with_no_time_leaves_the_files_around_it_in_order(exam):
    made = exam(given("[1,2]", "value = 1, move = 2"))
    newer = made.file("timestamp,id,q.value,q.move\n2026-03-03,a,2,1\n")
    older = made.file("timestamp,id,q.value,q.move\n2026-03-02,a,1,1\n")
    assert made.scores(newer, made.file("id,q.move\na,2\n"), older, "--strict") == {"a": 3}


def test_each_file_has_its_own_order_of_day_and_month(exam):
    made = exam(BLUEPRINT)
    day_first = made.file("timestamp,id,q.value\n01/04/2026,a,2\n30/03/2026,b,2\n")
    month_first = made.file("timestamp,id,q.value\n03/05/2026,a,1\n03/29/2026,b,1\n")
    assert made.scores(day_first, month_first, "--strict") == {"a": 1, "b": 1}
