"""How a request is refused: one shape, and words that need no knowledge of computers."""

from collections.abc import Iterable, Mapping
from typing import Any

from starlette.responses import JSONResponse

from firmware_app.contracts.errors import UsherError

_BY_TYPE = {
    "missing": "Please fill this in.",
    "extra_forbidden": "There is no such field.",
    "string_too_long": "Please use at most {max_length:,} characters.",
    "string_type": "Please give this as text.",
    "too_long": "Please list at most {max_length:,}.",
    "too_short": "Please list at least {min_length}.",
    "greater_than_equal": "Please give {ge:,g} or more.",
    "greater_than": "Please give more than {gt:,g}.",
    "less_than_equal": "Please give {le:,g} or less.",
    "less_than": "Please give less than {lt:,g}.",
    "literal_error": "Please choose {expected}.",
    "union_tag_invalid": "Please choose one of these commands: {expected_tags}.",
    "union_tag_not_found": "Please say which command.",
    "enum": "Please choose {expected}.",
}
_BY_KIND = {
    "int": "Please give a whole number.",
    "float": "Please give a number.",
    "finite": "Please give a number.",
    "bool": "Please choose on or off (true or false).",
    "list": "Please give a list.",
    "dict": "Please give names with their values.",
    "model": "Please give names with their values.",
    "date": "Please give a date, such as 2030-05-31.",
    "datetime": "Please give a date and a time, such as 2030-05-31T14:30.",
    "timezone": "Please give the local time, with no zone after it.",
}
# By a part of the pattern that the text has failed to match.
_BY_PATTERN = {
    "^#": "Please give a colour as # and six digits or letters, such as #1f9bb0.",
    "https?": "Please give a web address that starts with https:// and has no spaces.",
    "2[0-3]": "Please give times on the 24-hour clock, such as 09:00-17:30.",
    r"\w": "Please put this in words.",
}


class Refused(UsherError):
    def __init__(
        self, status: int, error: str, headers: Mapping[str, str] | None = None, **more: Any
    ) -> None:
        super().__init__(error)
        self.status, self.headers, self.more = status, headers, more

    def response(self) -> JSONResponse:
        return JSONResponse({"error": str(self), **self.more}, self.status, self.headers)


def at_fault(fields: Mapping[str, str]) -> Refused:
    return Refused(422, "Nothing was changed. Please correct what is marked.", fields=dict(fields))


def explained(errors: Iterable[Mapping[str, Any]], skip: int = 0, under: str = "") -> Refused:
    """From pydantic's errors. `skip` leaves the first parts of each name out."""
    fields: dict[str, str] = {}
    for error in errors:
        if error["type"] == "json_invalid":
            return Refused(422, f"The body is not JSON: {error['ctx']['error']}.")
        parts = [str(part) for part in (under, *error["loc"][skip:]) if part not in ("", "[key]")]
        if not parts:
            return Refused(422, _plain(error))
        fields.setdefault(".".join(parts), _plain(error))
    return at_fault(fields)


def _plain(error: Mapping[str, Any]) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind == "string_too_short" and context["min_length"] > 1:
        return f"Please use at least {context['min_length']} characters."
    if kind == "string_too_short" or (kind == "string_pattern_mismatch" and not error["input"]):
        return _BY_TYPE["missing"]
    if kind == "string_pattern_mismatch":
        fitting = (words for part, words in _BY_PATTERN.items() if part in context["pattern"])
        return next(fitting, "That is not written in a way that Usher can use.")
    if kind in _BY_TYPE:
        return _BY_TYPE[kind].format(**context)
    if words := _BY_KIND.get(kind.partition("_")[0]):
        return words
    said = str(error["msg"]).removeprefix("Value error, ").rstrip(".")
    return f"{said[0].upper()}{said[1:]}."
