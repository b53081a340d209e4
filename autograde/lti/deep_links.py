"""The signed reply that tells a platform what a teacher has picked."""

import secrets
import time
from typing import Any, NamedTuple

from autograde.course.store import Course
from autograde.lti.keys import signed
from autograde.lti.messages import CLAIM, DEEP_LINKING_CLAIM, VERSION, Launch, Picking

_REPLY_SECONDS = 600


class Pick(NamedTuple):
    """What an activity is to open. An exam's `custom` has its identity, and it has `points`."""

    title: str
    custom: dict[str, str]
    points: float = 0


def signed_reply(
    course: Course, launch: Launch, picking: Picking, pick: Pick, launch_url: str
) -> str:
    """Return the token that makes an activity of a pick, with a gradebook column for an exam."""
    item: dict[str, Any] = {
        "type": "ltiResourceLink",
        "title": pick.title,
        "url": launch_url,
        "custom": pick.custom,
    }
    if pick.points > 0 and picking.takes_line_item:
        item["lineItem"] = {
            "label": pick.title,
            "scoreMaximum": pick.points,
            "resourceId": pick.custom["exam"],
        }
    now = int(time.time())
    claims = {
        "iss": launch.platform.client_id,
        "aud": launch.platform.issuer,
        "iat": now,
        "exp": now + _REPLY_SECONDS,
        "nonce": secrets.token_urlsafe(),
        f"{CLAIM}deployment_id": launch.deployment,
        f"{CLAIM}message_type": "LtiDeepLinkingResponse",
        f"{CLAIM}version": VERSION,
        f"{DEEP_LINKING_CLAIM}content_items": [item],
    }
    if picking.data is not None:
        claims[f"{DEEP_LINKING_CLAIM}data"] = picking.data
    return signed(course, claims)
