"""Words the worker's messages for a page: translated, and naming fields in place of options."""

import re

from flask_babel import gettext

from diglot_core.model.uploads import StoredError
from portal.localisation import translated

_OPTION = re.compile(r"--(langs|columns|encoding|paired|comparable)\b")
_PLACE = re.compile(r", (line|row|record)(?= [0-9])|, (sheet)(?= )|\b(column)(?= [0-9])")
_AND = re.compile(r"(\.\w{2,5}|['\"](?= and ['\"])|\b[a-z]{2}(?= and [a-z]{2}\b)) and ")
"""Between two files' names, two quotations or two languages' tags."""


def worded(error: StoredError) -> str:
    labels = {
        "langs": gettext("Languages"),
        "columns": gettext("Columns"),
        "encoding": gettext("Encoding"),
        "paired": gettext("Keep the rows as they are"),
        "comparable": gettext("The texts match only in part"),
    }
    message = place_name(translated(error.error()))
    return _OPTION.sub(lambda found: gettext("“%(name)s”", name=labels[found[1]]), message)


def place_name(text: str) -> str:
    """Translates the words in a place, such as "pairs.tsv, line 12"."""
    joiner = gettext("and")
    words = {
        "line": gettext(", line"),
        "row": gettext(", row"),
        "record": gettext(", record"),
        "sheet": gettext(", sheet"),
        "column": gettext("column"),
    }
    text = _AND.sub(lambda found: f"{found[1]} {joiner} ", text)
    return _PLACE.sub(lambda found: words[found[found.lastindex or 0]], text)


def asks_for_options(error: StoredError | None) -> bool:
    return error is not None and _OPTION.search(str(error.error())) is not None
