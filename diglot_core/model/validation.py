"""Rewords msgspec's validation errors, which are in English only, so they can be translated."""

import re

from diglot_core.model.errors import InputError


def invalid_value(error: Exception) -> InputError:
    """Says which field of a request is wrong, and what it should be."""
    cause, _, path = str(error).partition(" - at `$")
    name = path.strip(".`")
    if missing := re.fullmatch(r"Object missing required field `(.+)`", cause):
        return InputError("Give a value for %(name)s.", name=missing[1])
    if not name:
        return InputError("The request cannot be read. Check its encoding and its syntax.")
    return InputError("Cannot use %(name)s. %(advice)s", name=name, advice=_advice(cause))


def _advice(cause: str) -> InputError:
    match re.sub(r" -?[\d.]+$", "", cause).split(", got")[0], cause.rpartition(" ")[2]:
        case "Expected `str` of length <=", limit:
            return InputError("The most characters allowed: %(limit)s.", limit=limit)
        case "Expected `array` of length <=", limit:
            return InputError("The most items allowed: %(limit)s.", limit=limit)
        case (("Expected `str` of length >=" | "Expected `array` of length >="), "1"):
            return InputError("It cannot be empty.")
        case "Expected `int` <=", limit:
            return InputError("The largest number allowed: %(limit)s.", limit=limit)
        case "Expected `int` >=", limit:
            return InputError("The smallest number allowed: %(limit)s.", limit=limit)
        case (("Expected `int`" | "Expected `int | null`"), _):
            return InputError("Give a whole number.")
        case (("Expected `bool`" | "Expected `bool | null`"), _):
            return InputError("Give true or false.")
    if cause.startswith("Invalid enum value"):
        return InputError("%(value)s is not one of its choices.", value=cause.split(" ", 3)[3])
    return InputError("Its value is of the wrong kind. See /api/v1/openapi.json.")
