"""Taking answers. It needs no context of Flask, which would cost a third of a save."""

from collections.abc import Callable
from typing import Any

from werkzeug.exceptions import RequestEntityTooLarge

from autograde.exam.store import Store
from autograde.online.answers import Answers, room_for_writing, unreadable
from autograde.online.attempts import SaveResult, refuse_if_sealed, standing_at
from autograde.online.refusals import InvalidAnswers
from autograde.online.saves import Save, prepare_save
from autograde.web.paper_status import status_json
from autograde.web.service import MAX_BODY, Call


def change_paper(
    call: Call, token: str, change: Callable[[Store, Save], SaveResult]
) -> dict[str, Any]:
    """Have the writer make a change with the request's answers, and return the reply to it."""
    exam, request = call.exam(), call.request
    with exam.reading() as store:
        paper = call.paper_of(store, token)
    request.max_content_length = MAX_BODY
    if (request.content_length or 0) > MAX_BODY:
        request.max_content_length += room_for_writing(exam.issued(paper.number))
    try:
        given = call.body(Answers)
        questions = exam.issued(paper.number, given.answers)
        prepared = prepare_save(paper, questions, given, call.arrival())
    except (InvalidAnswers, RequestEntityTooLarge):
        # These would tell which parts a sealed paper has.
        with exam.reading() as store:
            refuse_if_sealed(standing_at(store, paper, call.arrival()))
        raise

    def job(writer: Store) -> tuple[dict[str, Any], dict[str, str]]:
        result = change(writer, prepared)
        return status_json(writer, paper, result.standing), result.conflicts

    reply, conflicts = exam.write(job)
    return reply | {
        "saved": [column for column in prepared.cells if column not in conflicts],
        "conflicts": conflicts,
        "unreadable": unreadable(prepared.cells | conflicts, prepared.questions),
    }
