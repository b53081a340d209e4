"""Routes."""

from flask import Blueprint

public = Blueprint("picker", __name__)
