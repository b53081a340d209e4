"""Routes."""

from flask import Blueprint

public = Blueprint("launches", __name__)
pages = Blueprint("launches", __name__)
