"""Takes a file to be translated, and gives its analysis, matches and glossary. Nothing is kept."""

from io import BytesIO
from pathlib import PurePath

from flask import Blueprint, Response, render_template, request

from diglot_core.exports.archives import zipped
from diglot_core.exports.preparation import prepared_files
from diglot_core.matching.preparation import SourceText, prepare
from diglot_core.model.errors import InputError
from diglot_core.readers import limits
from diglot_core.readers.files import File
from diglot_core.readers.source_text import read_source_text
from diglot_core.system.pacing import mark_costly
from diglot_core.system.quoting import quote
from portal.accounts.access import only_reads
from portal.site import current_corpus

blueprint = Blueprint("preparation", __name__)

MOST_SEGMENTS = 2000
_MOST_UNPACKED = 4 * limits.MEGABYTE


@blueprint.post("/prepare")
@only_reads
def upload() -> Response | str:
    content = request.files["file"].read() if "file" in request.files else b""
    mark_costly()
    prepared = prepare(
        current_corpus(), _read(content), request.form.get("side", ""), MOST_SEGMENTS
    )
    if "analysis" in request.form:
        return render_template("analysis.html", prepared=prepared)
    quote(prepared.matches.values(), in_bulk=True)
    headers = {"Content-Disposition": "attachment; filename=diglot-prepared.zip"}
    return Response(zipped(prepared_files(prepared)), headers=headers, mimetype="application/zip")


def _read(content: bytes) -> SourceText:
    file: File = File(PurePath("upload"), lambda: BytesIO(content), lambda _: file)
    try:
        return read_source_text(file, _MOST_UNPACKED)
    except InputError as error:  # the readers' own messages name options of the command line
        raise InputError(
            "This file is empty, damaged or of another kind. Save it as UTF-8 text or as XLIFF."
        ) from error
