"""Where students reach the studio, and the list of their links."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import request

from autograde.course.roster import Member, members_of
from autograde.course.store import Course
from autograde.tables.csv_output import csv_text


def address_of(course: Course) -> str:
    """Return the address that links start with: the course's setting, or else this request's."""
    return (course.setting("address") or request.url_root).rstrip("/")


def link_of(address: str, member: Member) -> str:
    """Return the link to a student's page."""
    return f"{address}/s/{member.token}"


def address_warnings(address: str) -> list[str]:
    """Warn if an address leads every computer to itself."""
    host = (urlsplit(address).hostname or "").rstrip(".")
    try:
        is_loopback = ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        is_loopback = host.rpartition(".")[2] == "localhost"
    if not is_loopback:
        return []
    return [
        f"Links start with {address}, which students cannot reach from their own devices. Before "
        "you send any, set the address at which they reach this course."
    ]


def links_table(course: Course) -> str:
    """Return the link of every student who has not left, as CSV for a mail merge."""
    address = address_of(course)
    present = (member for member in members_of(course) if not member.has_left)
    rows = [(each.id, each.name, each.email, link_of(address, each)) for each in present]
    return csv_text([("student", "name", "email", "url"), *rows])
