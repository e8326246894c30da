"""Builds documents in the formats that cannot be written as text."""

import cairo
import docx
import openpyxl

LEFT, COLUMN, ROW = 60, 150, 22


def write_docx(path, blocks):
    """A block is a table's rows, or a style's name and a paragraph's text."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(len(block), len(block[0]))
            for row, cells in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, cells, strict=True):
                    cell.text = text
        else:
            document.add_paragraph(block[1], block[0])
    document.save(path)
    return path


def write_xlsx(path, sheets, formats=None, merged=()):
    """`formats` and `merged` apply to the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        book.worksheets[0][cell].number_format = number_format
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)
    return path


class Pdf:
    """An A4 document, written downwards from the top of each page."""

    def __init__(self, path):
        self._surface = cairo.PDFSurface(str(path), 595, 842)
        self.pen = cairo.Context(self._surface)
        self.y = 120

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._surface.finish()

    def put(self, text, x, y, size=10, bold=False):
        weight = cairo.FONT_WEIGHT_BOLD if bold else cairo.FONT_WEIGHT_NORMAL
        self.pen.select_font_face("sans-serif", cairo.FONT_SLANT_NORMAL, weight)
        self.pen.set_font_size(size)
        self.pen.move_to(x, y)
        self.pen.show_text(text)

    @property
    def x(self):
        """Where the last text ended."""
        return self.pen.get_current_point()[0]

    def rule(self, left, right, y):
        self.pen.set_line_width(0.6)
        self.pen.move_to(left, y)
        self.pen.line_to(right, y)
        self.pen.stroke()

    def lines(self, *lines, size=10, bold=False, x=LEFT):
        for line in lines:
            self.y += size * 1.3
            self.put(line, x, self.y, size, bold)
        self.y += 10

    def table(self, rows, ruled=True, x=LEFT, column=COLUMN):
        for cells in rows:
            for index, cell in enumerate(cells):
                self.put(cell, x + index * column + 4, self.y + 15)
                if ruled:
                    self.pen.rectangle(x + index * column, self.y, column, ROW)
                    self.pen.stroke()
            self.y += ROW
        self.y += 10

    def picture(self):
        self.pen.set_source_surface(cairo.ImageSurface(cairo.FORMAT_RGB24, 400, 600), 0, 0)
        self.pen.paint()

    def next_page(self):
        self.pen.show_page()
        self.y = 120
