"""How a reader tells the later steps what plain text cannot show.

The marks are Unicode's noncharacters, which are set aside for use inside a program.
"""

import re

STRUCK, END_STRUCK, RAISED, END_RAISED = "\ufdd0\ufdd1\ufdd2\ufdd3"
UNFILLED = "\ufdd4"  # where a template tag or a formula should have put a value
_ANY = dict.fromkeys(map(ord, (STRUCK, END_STRUCK, RAISED, END_RAISED, UNFILLED)))
_SEAM = re.compile(f"{END_STRUCK}( *){STRUCK}|{END_RAISED}{RAISED}")


def marked(text: str, *, struck: bool = False, raised: bool = False) -> str:
    """Each line is marked by itself, and the spaces around it stay outside the marks."""
    if not (struck or raised):
        return text
    start, end = (STRUCK, END_STRUCK) if struck else (RAISED, END_RAISED)
    return re.sub(r"\S(?:[^\n\t]*\S)?", lambda found: start + found[0] + end, text)


def joined(text: str) -> str:
    """Neighbouring pieces that are marked alike become one."""
    return _SEAM.sub(lambda found: found[1] or "", text)


def plain(text: str) -> str:
    return text.translate(_ANY)
