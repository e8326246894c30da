"""Word documents: the body as it reads with tracked changes accepted."""

import re
from collections.abc import Iterator
from pathlib import Path

import docx
from docx.document import Document
from docx.oxml.table import CT_Tbl
from docx.oxml.text.paragraph import CT_P
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run

from firmware_app.contracts.blocks import Block, Heading, Item, Paragraph, Row, Table
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import check_archive, parsing

# Runs in links, insertions and fields, but not those of a text box anchored in the paragraph.
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r"
_BLOCKS = "./w:p | ./w:tbl | ./w:sdt/w:sdtContent/w:p | ./w:sdt/w:sdtContent/w:tbl"
# Word stores each text box twice, the second time for older readers.
_BOXED = ".//w:txbxContent[not(ancestor::*[local-name()='Fallback'])]/w:p"


def read(path: Path) -> list[Block]:
    with parsing("a Word document"):
        check_archive(path)
        document = docx.Document(str(path))
        return list(_Body(document).blocks(document.element.body))


class _Body:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        self._tables = self._paragraphs = 0
        self._numbered: dict[int, bool] = {}

    def blocks(self, parent: BaseOxmlElement) -> Iterator[Block]:
        for element in parent.xpath(_BLOCKS):
            if isinstance(element, CT_Tbl):
                yield from self._table(element)
            else:
                for paragraph in (element, *element.xpath(_BOXED)):
                    yield from self._paragraph(paragraph)

    def _paragraph(self, element: CT_P) -> Iterator[Block]:
        paragraph = WordParagraph(element, self._document)
        runs = [Run(run, paragraph) for run in element.xpath(_RUNS)]
        runs = [run for run in runs if not (run.font.hidden or run.font.strike)]
        text = "".join(run.text for run in runs).strip()
        style = self._styles.get(element.style or "", "")
        if not text or style.startswith("toc"):
            return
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
            strong = "".join(run.text for run in runs if run.bold or run.underline).strip()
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
