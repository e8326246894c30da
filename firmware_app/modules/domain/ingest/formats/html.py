"""Web pages: what a visitor to the page would read, without its navigation."""

import re
import warnings
from pathlib import Path

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PreformattedString

from firmware_app.contracts.blocks import (
    MINOR,
    Block,
    Heading,
    Item,
    Paragraph,
    Row,
    Table,
)
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats import page_source
from firmware_app.modules.domain.ingest.formats.source import text_of

_UNREAD = re.compile(
    "head|title|script|style|noscript|template|nav|svg|canvas|iframe|object|video|audio|dialog"
    "|select|textarea|label|del|s|strike"
)
_UNREAD_ROLES = {"navigation", "search", "menu", "menubar", "dialog", "alertdialog"}
_UNREAD_CLASS = re.compile(
    r"(?:(?:main|site|top)[-_])?nav(?:bar|igation)?|breadcrumbs?|hidden|d-none|sr-only"
    r"|visually-?hidden|screen-reader-text|skip-link|cookies?[-_](?:banner|notice|consent|bar)"
)
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_INLINE = re.compile(
    "a|abbr|b|bdi|big|cite|code|data|dfn|em|font|i|img|ins|kbd|mark|nobr|q|samp|small|span|strong"
    "|sub|sup|time|tt|u|var|wbr|o:p"
)
_HEADING = re.compile("^h[1-6]$")


def read(path: Path) -> list[Block]:
    title, markup = page_source.split(text_of(path))
    return page_source.titled(title, blocks_of(markup))


def blocks_of(markup: str, typed: bool = False) -> list[Block]:
    """If `typed`, the markup was made from plain text, whose spacing and links are meant."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        soup = BeautifulSoup(markup, "lxml")
    _prune(soup, typed, 0)
    page = _Page(typed)
    page.visit(soup)
    return page.blocks


def _prune(parent: Tag, typed: bool, depth: int) -> None:
    limits.check(depth, limits.NESTING, "levels of nesting")
    for tag in [child for child in parent.children if isinstance(child, Tag)]:
        if _is_unread(tag) or (not typed and _is_menu(tag)):
            tag.clear()
        else:
            _prune(tag, typed, depth + 1)


def _is_unread(tag: Tag) -> bool:
    names = [*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]
    return bool(
        _UNREAD.fullmatch(tag.name)
        or tag.get("role") in _UNREAD_ROLES
        or tag.has_attr("hidden")
        or tag.get("aria-hidden") == "true"
        or _INVISIBLE.search(str(tag.get("style", "")))
        or any(_UNREAD_CLASS.fullmatch(name.lower()) for name in names if name)
        # An accordion's button is its question.
        or (tag.name == "button" and "?" not in tag.text and not tag.find_parent(_HEADING))
    )


def _is_menu(tag: Tag) -> bool:
    """Nothing but links to other pages."""
    if tag.name not in ("ul", "ol", "p", "header", "footer") or tag.find(_HEADING):
        return False
    links = tag.find_all("a", href=re.compile("^(?!tel:|mailto:)"))
    linked = sum(sum(map(str.isalnum, link.text)) for link in links)
    return bool(links) and linked >= sum(map(str.isalnum, tag.text))


class _Page:
    def __init__(self, typed: bool) -> None:
        self.blocks: list[Block] = []
        self._typed = typed
        self._pending: list[tuple[str, bool]] = []  # text, and whether it is bold
        self._lists: list[bool] = []  # whether each open list is numbered
        self._at = ""

    def visit(self, parent: Tag) -> None:
        self._children(parent, bold=False)
        self._flush()

    def _children(self, parent: Tag, bold: bool) -> None:
        for child in parent.children:
            if isinstance(child, Tag):
                self._tag(child, bold)
            elif isinstance(child, NavigableString) and not isinstance(child, PreformattedString):
                spaces = r"\s*\n\s*" if self._typed else r"\s+"
                text = str(child) if parent.name == "pre" else re.sub(spaces, " ", child)
                self._pending.append((text, bold))

    def _tag(self, tag: Tag, bold: bool) -> None:
        if tag.name == "br":
            self._pending.append(("\n", bold))
        elif _INLINE.fullmatch(tag.name) or not (tag.contents or tag.name == "hr"):
            self._children(tag, bold or tag.name in ("b", "strong"))
        else:
            self._flush()
            if line := tag.get("data-line"):
                self._at = f"line {line}"
            self._block(tag)

    def _block(self, tag: Tag) -> None:
        if _HEADING.match(tag.name):
            self.blocks.append(Heading(self._text(tag), int(tag.name[1]), self._at))
        elif tag.name == "summary":
            self.blocks.append(Heading(self._text(tag), MINOR + 1, self._at))
        elif tag.name == "details":
            self.visit(tag)
            self.blocks.append(Heading("", MINOR + 1))
        elif tag.name == "dt":
            self._term(tag)
        elif tag.name == "table" and not tag.find(["table", _HEADING]):
            self._table(tag)
        elif tag.name in ("ul", "ol"):
            self._lists.append(tag.name == "ol")
            self.visit(tag)
            self._lists.pop()
        else:
            self.visit(tag)
            if tag.name == "dl":
                self.blocks.append(Heading("", MINOR + 1))

    def _term(self, term: Tag) -> None:
        """A term with one short value reads as "Label: value"; any other heads its values."""
        label, value = self._text(term).rstrip(":"), term.find_next_sibling()
        after = value and value.find_next_sibling()
        alone = value and value.name == "dd" and not (after and after.name == "dd")
        if value and alone and "?" not in label and "\n" not in (text := self._text(value)):
            self.blocks += [Heading("", MINOR + 1), Paragraph(f"{label}: {text}", self._at)]
            value.clear()
        else:
            self.blocks.append(Heading(label, MINOR + 1, self._at))

    def _table(self, table: Tag) -> None:
        lines = table.find_all("tr")
        limits.check(len(lines), limits.ROWS, "rows")
        grid: list[dict[int, str]] = [{} for _ in lines]
        rows = []
        for index, line in enumerate(lines):
            column = 0
            for cell in line.find_all(["td", "th"]):
                while column in grid[index]:
                    column += 1
                covered = range(column, column + _span(cell, "colspan"))
                limits.check(covered.stop, limits.COLUMNS, "columns")
                text = self._text(cell)
                for below in grid[index : index + _span(cell, "rowspan")]:
                    below.update(dict.fromkeys(covered, text))
            cells = tuple(grid[index].get(n, "") for n in range(max(grid[index], default=-1) + 1))
            number = line.get("data-line")
            rows.append(Row(cells, f"line {number}" if number else f"row {index + 1} of a table"))
        if table.caption:
            self.blocks.append(Heading(self._text(table.caption), MINOR + 1, self._at))
        headed = bool(lines and lines[0].th and not lines[0].td) or table.thead is not None
        self.blocks.append(Table(tuple(rows), headed))
        if table.caption:
            self.blocks.append(Heading("", MINOR + 1))

    def _text(self, tag: Tag) -> str:
        inner = _Page(self._typed)
        inner.visit(tag)
        return "\n".join(block.text for block in inner.blocks if not isinstance(block, Table))

    def _flush(self) -> None:
        pending, self._pending = self._pending, []
        text = "".join(piece for piece, _ in pending).strip()
        if text and self._lists:
            self.blocks.append(Item(text, self._at, len(self._lists) - 1, self._lists[-1]))
        elif text:
            strong = "".join(piece for piece, bold in pending if bold).strip()
            bold = strong.startswith(text.split("\n")[0].strip(" :"))
            self.blocks.append(Paragraph(text, self._at, bold))


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()[:6]
    return max(1, int(value)) if value.isdecimal() else 1
