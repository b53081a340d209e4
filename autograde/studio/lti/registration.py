"""What a platform fetches in order to register the studio."""

from flask import Blueprint, jsonify
from werkzeug.wrappers import Response

from autograde.lti.keys import key_set
from autograde.studio.service import current_course

public = Blueprint("registration", __name__)


@public.get("/jwks")
def keys() -> Response:
    """Publish the keys by which a platform checks what the studio signs."""
    with current_course() as course:
        return jsonify(key_set(course))
