"""Papers and responses as rows of `exam.db`."""

from collections.abc import Sequence
from typing import Any

from msgspec.json import Decoder, encode

from autograde.exam.records import Paper, Response

PAPER_COLUMNS = "number, code, student, name, identifiers, is_open"
# All but `source`, which belongs to the load.
RESPONSE_COLUMNS = "line, student, paper, submitted, cells, problem, name, has_code, is_drawn"

_TEXTS = Decoder(dict[str, str])


def read_paper(row: Sequence[Any]) -> Paper:
    """Return the paper with these values of `PAPER_COLUMNS`."""
    number, code, student, name, identifiers, is_open = row
    return Paper(number, code, student, name, _TEXTS.decode(identifiers), bool(is_open))


def read_response(source: str, row: Sequence[Any]) -> Response:
    """Return the response with these values of `RESPONSE_COLUMNS`."""
    line, student, paper, submitted, cells, problem, name, has_code, is_drawn = row
    return Response(
        source,
        line,
        student,
        paper,
        submitted,
        _TEXTS.decode(cells),
        problem,
        name,
        bool(has_code),
        bool(is_drawn),
    )


def response_row(response: Response) -> tuple[object, ...]:
    """Return the values of `RESPONSE_COLUMNS`."""
    return (
        response.line,
        response.student,
        response.paper,
        response.submitted,
        encode(response.cells).decode(),
        response.problem,
        response.name,
        response.has_code,
        response.is_drawn,
    )
