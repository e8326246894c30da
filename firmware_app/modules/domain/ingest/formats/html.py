"""Web pages: what a visitor to the page would read, without its navigation."""

import re
import warnings
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PreformattedString

from firmware_app.contracts.blocks import (
    MINOR,
    Block,
    Heading,
    Item,
    LeftOut,
    Paragraph,
    Row,
    Table,
)
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats import page_source
from firmware_app.modules.domain.ingest.formats.page_cards import as_card, is_card, with_badge
from firmware_app.modules.domain.ingest.formats.page_content import HEADING, Content
from firmware_app.modules.domain.ingest.formats.source import text_of

_INLINE = re.compile(
    "a|abbr|b|bdi|big|cite|code|data|dfn|em|font|i|img|ins|kbd|mark|nobr|q|samp|small|span|strong"
    "|sub|sup|time|tt|u|var|wbr|o:p|del|s|strike"
)
_FOOTER = re.compile(r"(?:(?:site|page|main)[-_]?)?footer|contentinfo", re.I)
_SEAM = r"[a-z\d][A-Z£$€]|[a-z]\d"
_LINK_WORDS = 8  # a longer link is a sentence


class _Piece(NamedTuple):
    text: str
    bold: bool = False
    link: str | None = None  # where it leads, if that is another page


def read(path: Path) -> list[Block | LeftOut]:
    title, markup = page_source.split(text_of(path))
    return page_source.titled(title, blocks_of(markup))


def blocks_of(markup: str, typed: bool = False) -> list[Block | LeftOut]:
    """If `typed`, the markup was made from plain text, whose spacing and links are meant."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        soup = BeautifulSoup(markup, "lxml")
    content = Content(soup)
    content.prune()
    page = _Page(typed)
    page.visit(soup)
    return [*page.blocks, *content.left_out]


class _Page:
    def __init__(self, typed: bool, keeps_links: bool = False) -> None:
        self.blocks: list[Block] = []
        self._typed, self._keeps_links = typed, keeps_links
        self._pending: list[_Piece] = []
        self._lists: list[bool] = []  # whether each open list is numbered
        self._is_led = False  # by a line such as "The nearest car parks are:"
        self._link: str | None = None
        self._heading = Heading("", 1)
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
                self._pending.append(_Piece(text, bold, self._link))

    def _tag(self, tag: Tag, bold: bool) -> None:
        if tag.name == "br":
            self._pending.append(_Piece("\n", bold))
        elif tag.name == "input" and tag.get("type") in ("checkbox", "radio"):
            # An accordion may be worked by a box that is never shown.
            folds = "?" in str(tag.next_sibling) + str(tag.find_next_sibling())
            self._pending.append(_Piece("" if folds or tag.has_attr("checked") else "☐ ", bold))
        elif _INLINE.fullmatch(tag.name) or not (tag.contents or tag.name == "hr"):
            if _is_set_apart(tag):
                self._pending.append(_Piece(" ", bold))
            outer, address = self._link, str(tag.get("href", ""))
            is_link = tag.name == "a" and (address or not tag.attrs.keys() & {"name", "id"})
            if is_link and not address.startswith(("tel:", "mailto:")):
                self._link = address
            self._children(tag, bold or tag.name in ("b", "strong"))
            self._link = outer
        else:
            self._flush()
            if line := tag.get("data-line"):
                self._at = f"line {line}"
            self._block(tag)

    def _block(self, tag: Tag) -> None:
        if HEADING.match(tag.name):
            self._heading = Heading(self._text(tag), int(tag.name[1]), self._at)
            self.blocks.append(self._heading)
        elif tag.name == "div" and self._heading.text.endswith("?") and _is_question(tag):
            self.blocks.append(Heading(self._text(tag), self._heading.level, self._at))
        elif tag.name == "summary":
            self.blocks.append(Heading(self._text(tag), MINOR + 1, self._at))
        elif tag.name == "details":
            self.visit(tag)
            self.blocks.append(Heading("", MINOR + 1))
        elif tag.name == "dt":
            self._term(tag)
        elif tag.name == "table" and not _is_layout(tag):
            self._table(tag)
        elif tag.name in ("ul", "ol"):
            if not self._lists:
                last = self.blocks[-1] if self.blocks else None
                self._is_led = isinstance(last, Paragraph | Heading) and last.text.endswith(
                    (":", "?")
                )
            self._lists.append(tag.name == "ol")
            self.visit(tag)
            self._lists.pop()
        else:
            if _is_footer(tag):
                self.blocks.append(Heading("", 1))  # it is about the site, not the last section
            start = len(self.blocks)
            self.visit(tag)
            if tag.name == "dl":
                self.blocks.append(Heading("", MINOR + 1))
            elif not self._keeps_links and is_card(tag):
                self.blocks[start:] = as_card(tag, self.blocks[start:])
            elif tag.name in ("div", "header") and _is_above_list(tag):
                self.blocks[start:] = with_badge(self.blocks[start:])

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
        inner = _Page(self._typed, keeps_links=True)
        inner.visit(tag)
        return "\n".join(block.text for block in inner.blocks if not isinstance(block, Table))

    def _flush(self) -> None:
        pending, self._pending = self._pending, []
        text = "".join(piece.text for piece in pending).strip()
        if not text or self._is_menu(pending, text):
            return
        if self._lists:
            self.blocks.append(Item(text, self._at, len(self._lists) - 1, self._lists[-1]))
        else:
            strong = "".join(piece.text for piece in pending if piece.bold).strip()
            bold = strong.startswith(text.split("\n")[0].strip(" :"))
            self.blocks.append(Paragraph(text, self._at, bold))

    def _is_menu(self, pieces: list[_Piece], text: str) -> bool:
        """Nothing but links, whose words only say where they lead."""
        worded = [piece for piece in pieces if any(map(str.isalnum, piece.text))]
        if self._keeps_links or not worded or any(piece.link is None for piece in worded):
            return False
        address = worded[0].link or ""
        if self._lists and (self._is_led or (self._typed and "//" in address)):
            return False
        if text.endswith("?"):  # an accordion's question leads nowhere, unlike one in an index
            return bool(self._lists) and len(address) > 1
        says_more = re.search(r"\d\W+\w*[^\W\d]|[^\W\d]\W+\d|\d[ap]m|\w\.[a-z]{2}", text)
        is_sentence = text.endswith(".") and len(text.split()) > 3
        is_long = any(len(piece.text.split()) > _LINK_WORDS for piece in worded)
        return not (says_more or is_sentence or is_long)


def _is_layout(table: Tag) -> bool:
    """Whether it arranges a page's sections. In a table of facts, a heading only styles a cell."""
    if table.find("table"):
        return True
    headings = table.find_all(HEADING)
    if not headings:
        return False
    for heading in headings:
        cell = heading.find_parent(["td", "th", "caption"])
        if not cell or cell.text.split() != heading.text.split():
            return True
    filled = (sum(bool(c.text.strip()) for c in row(["td", "th"])) for row in table("tr"))
    return sum(count > 1 for count in filled) < 2


def _is_footer(tag: Tag) -> bool:
    if tag.name == "footer" and (card := tag.parent):  # each of a row of cards may have its own
        beside = (card.find_previous_sibling(card.name), card.find_next_sibling(card.name))
        if any(other and other.find("footer", recursive=False) for other in beside):
            return False
    names = (tag.name, tag.get("role"), tag.get("id"), *tag.get_attribute_list("class"))
    is_named = any(_FOOTER.fullmatch(str(name)) for name in names)
    return is_named and not tag.find_parent(["article", "section", "blockquote", "main"])


def _is_above_list(tag: Tag) -> bool:
    after = tag.find_next_sibling()
    return after is not None and after.name in ("table", "ul", "ol", "dl")


def _is_question(tag: Tag) -> bool:
    first, *more = list(islice(tag.stripped_strings, 2)) or [""]
    return not more and first.endswith("?") and ". " not in first


def _is_set_apart(tag: Tag) -> bool:
    """Neighbours of different styles are parted by a style sheet, with no space in the markup."""
    before = tag.previous_sibling
    if not isinstance(before, Tag) or not {tag.name, before.name} <= {"span", "a", "b", "strong"}:
        return False
    seam = before.get_text()[-1:] + tag.get_text()[:1]
    if tag.name != before.name:  # an editor may change the emphasis within a number
        return bool(re.fullmatch(_SEAM, seam))
    is_styled = tag.name == "a" or tag.get("class") != before.get("class")
    return is_styled and bool(re.fullmatch(rf"\d\d|{_SEAM}", seam))


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()[:6]
    return max(1, int(value)) if value.isdecimal() else 1
