"""What only a site generator reads in a page: its front matter and its template tags."""

import re

from firmware_app.contracts.blocks import Block, Heading, LeftOut
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.ingest.marks import UNFILLED, plain

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n\s*[a-z_][\w-]* ?[:=].*?\n\1[ \t]*$", re.S | re.M
)
_TITLE = re.compile(r"""^title ?[:=] *(["']?)(?P<title>.+?)\1 *$""", re.M)
_COMMENT = re.compile(r"\{%-? *comment\b.{0,5000}?endcomment *-?%\}", re.S)
# Only the site generator knows which branch the page shows.
_CHOICE = re.compile(r"\{%-? *(if|unless|case)\b.{0,5000}?\{%-? *end\1 *-?%\}", re.S)
_VALUE = re.compile(
    r"\{\{(?![<%]|-? *(?:/\*|end\b))[^{}]{0,2000}\}\}\}?"
    r"|\{\{[<%] *param [^{}]{0,200}\}\}|<%=[^%]{0,2000}%>"
)
_TAG = re.compile(
    r"<%[^%]{0,2000}%>|\{\{[^{}]{0,2000}\}\}|\{%[^{}]{0,2000}%\}|^import .* from ['\"].*"
    r"|\{(?::|#[a-z]|\.[a-z])[^{}\n]{0,200}\}|^(?::::|!!! [a-z]).*"
    r"|\[caption\b.{0,2000}?\[/caption\]"
    r'|\[[a-z][\w-]*(?: [\w-]+="[^"\n]{0,200}")+ ?/?\]|\[/[a-z][\w-]*\](?!\()',
    re.M,
)


def split(source: str) -> tuple[str, str]:
    """The title in the front matter, and the page. Its lines keep their numbers."""
    matter = _FRONT_MATTER.match(source)
    named = _TITLE.search(matter[0]) if matter else None
    page = _COMMENT.sub(_blanked, _FRONT_MATTER.sub(_blanked, source, count=1))
    if matter and not page.strip():
        raise UsherError(
            "all of its text is in its front matter, which only a site generator can lay out. "
            "Save the finished page from a browser, and add that."
        )
    page = _CHOICE.sub(_unfilled_lines, page)
    page = _TAG.sub(_blanked, _VALUE.sub(lambda found: UNFILLED + _blanked(found), page))
    return named["title"] if named else "", page


def titled(title: str, blocks: list[Block | LeftOut]) -> list[Block | LeftOut]:
    """A page's own top heading is its title, if it opens with one."""
    first = blocks[0] if blocks else None
    has_own = isinstance(first, Heading) and first.level == 1 and plain(first.text)
    if isinstance(first, Heading) and title and first.text == UNFILLED:
        blocks = blocks[1:]
    return blocks if has_own or not title else [Heading(title, 1), *blocks]


def _unfilled_lines(choice: re.Match[str]) -> str:
    """Marks the end of each sentence and line in it, outside any markup."""
    text = _TAG.sub(lambda tag: " " + _blanked(tag), choice[0])
    return re.sub(r"(?<=\w)(?=[.!?]+(?:\s|$|<)| *(?:$|</))", UNFILLED, text, flags=re.M)


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
