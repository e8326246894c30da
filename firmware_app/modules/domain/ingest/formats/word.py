"""Word documents: the body as it reads with tracked changes accepted."""

import re
from collections.abc import Iterator
from pathlib import Path

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from docx.oxml.table import CT_Tbl
from docx.oxml.text.paragraph import CT_P
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run

from firmware_app.contracts.blocks import (
    DOUBT,
    Block,
    Heading,
    Item,
    LeftOut,
    Paragraph,
    Row,
    Table,
)
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import (
    office_archive,
    parsing,
    unread_pictures,
)
from firmware_app.modules.domain.ingest.marks import UNFILLED, marked, plain

# Runs in links, insertions and fields, but not those of a text box anchored in the paragraph.
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r"
_BLOCKS = "./w:p | ./w:tbl | ./w:sdt/w:sdtContent/w:p | ./w:sdt/w:sdtContent/w:tbl"
# Word stores each text box twice, the second time for older readers.
_BOXES = ".//w:txbxContent[not(ancestor::*[local-name()='Fallback'])]"
_LOOKS = {
    qn(f"w:{name}"): name for name in ("strike", "dstrike", "vanish", "vertAlign", "position")
}
_NOTE_KINDS = ("footnote", "endnote")
_PICTURES = ".//wp:extent[@cx > 1800000][..//pic:pic]"  # wider than 5 cm, unlike a logo


def read(path: Path) -> list[Block | LeftOut]:
    with parsing("a Word document"):
        document = docx.Document(office_archive(path))
        body = _Body(document)
        pictures = unread_pictures(len(document.element.xpath(_PICTURES)))
        return [*body.blocks(document.element.body), *body.other_parts(), *pictures]


def _looks(element: BaseOxmlElement) -> dict[str, str]:
    """What a run or a style itself says about how its text is shown."""
    settings = element.iterfind(f"{qn('w:rPr')}/*")
    return {_LOOKS[s.tag]: s.get(qn("w:val"), "1") for s in settings if s.tag in _LOOKS}


class _Body:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        self._style_elements = {style.style_id: style.element for style in document.styles}
        self._style_looks: dict[str | None, dict[str, str]] = {}
        self._tables = self._paragraphs = 0
        self._numbered: dict[int, bool] = {}

    def blocks(self, parent: BaseOxmlElement) -> Iterator[Block]:
        for element in parent.xpath(_BLOCKS):
            if isinstance(element, CT_Tbl):
                yield from self._table(element)
            else:
                yield from self._paragraph(element)
                for box in element.xpath(_BOXES):
                    for paragraph in box.iterfind(qn("w:p")):
                        yield from self._paragraph(paragraph)
                    yield Heading("", DOUBT)  # a box's own heading ends with it

    def other_parts(self) -> Iterator[Block | LeftOut]:
        """Footnotes and endnotes, as Markdown writes them. Headers and footers are only named."""
        for link in self._document.part.rels.values():
            kind = link.reltype.rpartition("/")[2]
            if kind.removesuffix("s") in _NOTE_KINDS:
                for note in parse_xml(link.target_part.blob):
                    if text := self._words(note):
                        yield Paragraph(f"[^{kind[:-1]}{note.get(qn('w:id'))}]: {text}", kind)
            elif kind in ("header", "footer"):
                text = self._words(parse_xml(link.target_part.blob))
                if len(text.split()) > 4:
                    yield LeftOut("", plain(text), f"it is in the page's {kind}")

    def _words(self, parent: BaseOxmlElement) -> str:
        paragraphs = parent.iter(qn("w:p"))
        return " ".join("".join(text for _, text in self._runs(p)) for p in paragraphs).strip()

    def _runs(self, element: CT_P) -> Iterator[tuple[Run, str]]:
        paragraph = WordParagraph(element, self._document)
        for run in element.xpath(_RUNS):
            looks = self._inherited(element.style) | self._inherited(run.style) | _looks(run)
            on = {name for name, value in looks.items() if value not in ("0", "false", "off")}
            text = run.text
            raised = looks.get("vertAlign") == "superscript" or (
                "position" in on and looks["position"][0] != "-" and len(text.strip()) <= 2
            )
            for kind in _NOTE_KINDS:
                if (note := run.find(qn(f"w:{kind}Reference"))) is not None:
                    before = "" if note.get(qn("w:customMarkFollows")) or raised else text
                    text, raised = f"{before}[^{kind}{note.get(qn('w:id'))}]", False
            if "vanish" not in on:
                struck = bool(on & {"strike", "dstrike"})
                yield Run(run, paragraph), marked(text, struck=struck, raised=raised)

    def _inherited(self, style_id: str | None) -> dict[str, str]:
        if style_id not in self._style_looks:
            self._style_looks[style_id] = {}  # a style may be based on itself
            if (style := self._style_elements.get(style_id or "")) is not None:
                self._style_looks[style_id] = self._inherited(style.basedOn_val) | _looks(style)
        return self._style_looks[style_id]

    def _paragraph(self, element: CT_P) -> Iterator[Block]:
        runs = list(self._runs(element))
        text = "".join(piece for _, piece in runs).strip()
        style = self._styles.get(element.style or "", "")
        if not text or style.startswith("toc"):
            return
        if element.find(qn("m:oMath")) is not None:
            text = re.sub(r"\w+", rf"\g<0>{UNFILLED}", text)  # any of its sentences may need it
        self._paragraphs += 1
        at = f"paragraph {self._paragraphs}"
        depths = element.xpath("./w:pPr/w:numPr[w:numId/@w:val != '0']/w:ilvl/@w:val")
        if heading := re.fullmatch(r"title|heading (\d)", style):
            yield Heading(text, int(heading[1] or 0), at)
        elif listed := re.fullmatch(r"list (bullet|number) ?(\d?)", style):
            depth = int(depths[0]) if depths else int(listed[2] or 1) - 1
            yield Item(text, at, depth, listed[1] == "number")
        elif depths:
            yield Item(text, at, int(depths[0]), self._is_numbered(element))
        else:
            strong = "".join(piece for run, piece in runs if run.bold or run.underline).strip()
            yield Paragraph(text, at, strong.startswith(text.split("\n")[0].strip(" :")))

    def _is_numbered(self, element: CT_P) -> bool:
        number = int(element.xpath("./w:pPr/w:numPr/w:numId/@w:val")[0])
        if number not in self._numbered:
            shared = f"../w:num[@w:numId='{number}']/w:abstractNumId/@w:val"
            query = f"./w:abstractNum[@w:abstractNumId={shared}]/w:lvl[1]/w:numFmt/@w:val"
            self._numbered[number] = self._document.part.numbering_part.element.xpath(query) == [
                "decimal"
            ]
        return self._numbered[number]

    def _table(self, element: CT_Tbl) -> Iterator[Block]:
        self._tables += 1
        limits.check(len(element.tr_lst), limits.ROWS, "rows")
        if element.xpath(".//w:tbl") or all(len(row.tc_lst) == 1 for row in element.tr_lst):
            for cell in element.xpath("./w:tr/w:tc"):  # a frame for the page's layout
                yield from self.blocks(cell)
            return
        rows = []
        for number, row in enumerate(WordTable(element, self._document).rows, 1):
            cells = [self._text(cell._tc) for cell in row.cells]
            at = f"row {number} of table {self._tables}"
            rows.append(Row(("",) * row.grid_cols_before + tuple(cells), at))
        yield Table(tuple(rows), headed=bool(element.xpath("./w:tr/w:trPr/w:tblHeader")))

    def _text(self, cell: BaseOxmlElement) -> str:
        count = self._paragraphs
        text = "\n".join(b.text for b in self.blocks(cell) if not isinstance(b, Table))
        self._paragraphs = count
        return text
