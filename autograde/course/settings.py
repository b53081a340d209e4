"""What an instructor sets for the whole course: its name, and where students reach it."""

from urllib.parse import urlsplit

from autograde.course.store import Course
from autograde.errors import CourseError, quote
from autograde.workflow.links import is_base_url

MAX_TITLE = 200
MAX_ADDRESS = 300


def change_settings(course: Course, title: str, address: str) -> None:
    """Store both settings, or neither. An empty one goes back to its default."""
    title, address = " ".join(title.split()), address.strip().rstrip("/")
    if len(title) > MAX_TITLE:
        raise CourseError(f"the course's name is over the limit of {MAX_TITLE} characters.")
    if address and not _is_address_of_a_host(address):
        raise CourseError(
            f"{quote(address, 100)} is not an address such as https://exams.example.edu. Give it "
            "with its http:// or https://, and nothing after the host's name or port."
        )
    with course.transaction():
        course.change_setting("title", title)
        course.change_setting("address", address)


def _is_address_of_a_host(address: str) -> bool:
    is_one_word = address.isprintable() and " " not in address and len(address) <= MAX_ADDRESS
    return is_one_word and is_base_url(address) and not urlsplit(address).path
