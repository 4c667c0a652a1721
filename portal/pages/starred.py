"""The starred words' page. The words are kept in the browser, which fills it in."""

from flask import Blueprint, render_template

blueprint = Blueprint("starred", __name__)


@blueprint.get("/starred")
def page() -> str:
    return render_template("starred.html")
