"""Reads a file of patterns.

Each key holds a list of regular expressions, any of which may match, as whole words. `<key>` in
one stands for that key's list. They are matched against `plain` text unless the file says not.
"""

import re
import tomllib
from pathlib import Path


def load(path: Path) -> dict[str, re.Pattern[str]]:
    lists = tomllib.loads(path.read_text("utf-8"))

    def expanded(key: str) -> str:
        return re.sub(r"<(\w+)>", lambda part: expanded(part[1]), f"(?:{'|'.join(lists[key])})")

    return {key: re.compile(rf"\b{expanded(key)}(?!\w)", re.IGNORECASE) for key in lists}
