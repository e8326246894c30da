"""What only a site generator reads in a page: its front matter and its template tags."""

import re

from firmware_app.contracts.blocks import Block, Heading

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n\s*[a-z_][\w-]* ?[:=].*?\n\1[ \t]*$", re.S | re.M
)
_TITLE = re.compile(r"""^title ?[:=] *(["']?)(?P<title>.+?)\1 *$""", re.M)
_TAG = re.compile(
    r"<%[^%]{0,2000}%>|\{\{[^{}]{0,2000}\}\}|\{%[^{}]{0,2000}%\}|^import .* from ['\"].*", re.M
)


def split(source: str) -> tuple[str, str]:
    """The title in the front matter, and the page. Its lines keep their numbers."""
    matter = _FRONT_MATTER.match(source)
    named = _TITLE.search(matter[0]) if matter else None
    page = _TAG.sub(_blanked, _FRONT_MATTER.sub(_blanked, source, count=1))
    return named["title"] if named else "", page


def titled(title: str, blocks: list[Block]) -> list[Block]:
    """A page's own top heading is its title, if it opens with one."""
    has_own = blocks and isinstance(blocks[0], Heading) and blocks[0].level == 1
    return blocks if has_own or not title else [Heading(title, 1), *blocks]


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
