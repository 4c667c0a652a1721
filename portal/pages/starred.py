"""The starred words. They never leave the browser, so the server sends only the frame."""

from flask import Blueprint, render_template

blueprint = Blueprint("starred", __name__)


@blueprint.get("/starred")
def page() -> str:
    return render_template("starred.html")
