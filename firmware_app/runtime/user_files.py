"""Reads the text files that users write, and words their mistakes in one line."""

import reprlib
from pathlib import Path

from pydantic import ValidationError

from firmware_app.contracts.errors import UsherError


def read_text(path: Path, max_bytes: int) -> str:
    if not path.is_file():
        raise UsherError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > max_bytes:
        raise UsherError(f"{path} is over the limit of {max_bytes // 1000:,} kB. Make it smaller.")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsherError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


def explain(error: ValidationError) -> str:
    """Name the first wrong key, its value and the rule that it breaks."""
    first = error.errors()[0]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"])
    key = key.removeprefix(".")
    rule = first["msg"].removeprefix("Value error, ").replace("Input should", "should")
    match first["type"]:
        case "extra_forbidden":
            return f"{key} is not a known key"
        case "missing":
            return f"{key} is missing"
        case "model_type":
            return f"{key or 'the file'} should hold keys and values"
        case "json_invalid" | "value_error":
            return f"{key}: {rule}" if key else rule
    return f"{key} = {reprlib.repr(first['input'])}: {rule[0].lower()}{rule[1:]}"
