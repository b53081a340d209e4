"""Routes."""

from flask import Blueprint

public = Blueprint("registration", __name__)
