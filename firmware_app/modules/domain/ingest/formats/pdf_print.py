"""How the letters of a PDF page are printed: twice over, raised, struck out or among drawings."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from pdfminer.pdftypes import resolve1
from pdfplumber.page import Page

from firmware_app.modules.domain.ingest.marks import marked

Mark = dict[str, Any]  # a character, a word or a line, as pdfplumber describes it
_BAND = 12  # points: marks are looked up by height, so that not every pair is compared
_RAISED_CHARACTERS = 5
_SHAPES, _NEAR = 6, 90  # so many within so many points of a line make a drawing
_THICKEST = 3  # points, for a rectangle that is drawn as a line


class Drawings:
    """The pictures and curved or slanting lines of a page. Rules and boxes are not among them."""

    def __init__(self, page: Page) -> None:
        self._dots: dict[int, list[Mark]] = defaultdict(list)
        shapes = [*page.images, *(s for s in page.lines if min(s["width"], s["height"]) > 1)]
        for curve in page.curves:
            # A circle that is drawn as two halves is measured by their ends, and has no height.
            width, height = curve["width"], curve["height"]
            if 1.5 < width < 7 and min(height, abs(width - height)) < 0.5:
                self._dots[int(curve["top"] // _BAND)].append(curve)
            elif min(width, height) > 1:
                shapes.append(curve)
        self._heights = sorted((shape["top"] + shape["bottom"]) / 2 for shape in shapes)

    def surround(self, word: Mark) -> bool:
        return self.fill(word["top"] - _NEAR, word["top"] + _NEAR)

    def fill(self, top: float, bottom: float) -> bool:
        return bisect(self._heights, bottom) - bisect(self._heights, top) >= _SHAPES

    def with_bullets(self, row: list[Mark]) -> Iterator[Mark]:
        """A browser draws its bullets, and does not print them."""
        top, bottom = row[0]["top"], row[0]["bottom"]
        bands = range(int(top // _BAND), int(bottom // _BAND) + 1)
        dots = [d for n in bands for d in self._dots.get(n, ()) if top < d["top"] < bottom - 2]
        end = 0
        for word in row:
            start = max(end, word["x0"] - 1.5 * word["height"])
            if dot := next((d for d in dots if start < d["x0"] < d["x1"] < word["x0"]), None):
                yield word | {"text": "•", "x0": dot["x0"], "x1": dot["x1"]}
            yield word
            end = word["x1"]


def printed_once(chars: list[Mark]) -> list[Mark]:
    """Bold and shadows may be made by printing twice. pdfplumber's own remedy is quadratic."""
    seen: dict[tuple[str, int, int], list[Mark]] = {}
    kept = []
    for char in chars:
        text, x, y = char["text"], int(char["x0"] // _BAND), int(char["top"] // _BAND)
        if not any(
            abs(char["x0"] - other["x0"]) < 0.5 * char["width"]
            and abs(char["top"] - other["top"]) < 0.2 * char["size"]
            for near in product([text], (x - 1, x, x + 1), (y - 1, y, y + 1))
            for other in seen.get(near, ())
        ):
            kept.append(char)
            if char["width"] > 0 and char["size"] > 0:
                seen.setdefault((text, x, y), []).append(char)
    return kept


def mark_struck(chars: list[Mark], page: Page) -> list[Mark]:
    """Marks the letters that are struck out, and returns the lines that do it."""
    bands: dict[int, list[Mark]] = defaultdict(list)
    for char in chars:
        bands[int((char["top"] + char["bottom"]) / 2 // _BAND)].append(char)
    flat = [shape for shape in (*page.rects, *page.curves) if shape["height"] < _THICKEST]
    strokes, struck = [], {}
    for line in (*page.lines, *flat, *_annotations(page)):
        y, rise = (line["top"] + line["bottom"]) / 2, line["bottom"] - line["top"]
        if line["x1"] - line["x0"] < max(3, rise):
            continue
        crossed = [
            char
            for band in range(int(y // _BAND) - 1, int(y // _BAND) + 2)
            for char in bands.get(band, ())
            if line["x0"] <= (char["x0"] + char["x1"]) / 2 <= line["x1"]
            and 0.3 * char["height"] < y - char["top"] < 0.7 * char["height"]
            and rise < 1.5 * char["height"]
            and char["text"].strip()
        ]
        if not crossed:
            continue
        # A rule that only passes behind a title runs on well beyond both of its ends.
        before = min(char["x0"] for char in crossed) - line["x0"]
        after = line["x1"] - max(char["x1"] for char in crossed)
        if min(before, after) < 2 * crossed[0]["size"]:
            strokes.append(line)
            struck.update({id(char): char for char in crossed})
    for char in struck.values():
        char["text"] = marked(char["text"], struck=True)
    return strokes


def _annotations(page: Page) -> Iterator[Mark]:
    """The lines that a reviewer has drawn. One annotation may strike out parts of several."""
    for note in page.annots:
        kind = getattr(note["data"].get("Subtype"), "name", "")
        corners = resolve1(note["data"].get("QuadPoints"))
        if kind == "StrikeOut" and corners and not page.rotation:
            left, bottom, right, top = map(resolve1, resolve1(note["data"]["Rect"]))
            dx, dy = note["x0"] - min(left, right), note["top"] + max(top, bottom)
            for start in range(0, len(corners) - 7, 8):
                xs, ys = corners[start : start + 8 : 2], corners[start + 1 : start + 8 : 2]
                y = dy - sum(ys) / 4
                yield {"x0": dx + min(xs), "x1": dx + max(xs), "top": y, "bottom": y}
        elif kind in ("StrikeOut", "Line", "Ink"):
            yield note


def mark_raised(chars: list[Mark]) -> None:
    """A few small letters above the line beside them are marked, and moved down into it."""
    runs: list[list[Mark]] = []
    for char in (char for char in chars if char["text"].strip()):
        last = runs[-1][-1] if runs else None
        if (
            last
            and abs(last["size"] - char["size"]) + abs(last["bottom"] - char["bottom"]) < 0.5
            and abs(char["x0"] - last["x1"]) < char["size"]
        ):
            runs[-1].append(char)
        else:
            runs.append([char])
    bands: dict[int, list[list[Mark]]] = defaultdict(list)
    for run in runs:
        bands[int(run[0]["bottom"] // _BAND)].append(run)
    for run in (run for run in runs if len(run) <= _RAISED_CHARACTERS):
        band = int(run[0]["bottom"] // _BAND)
        near = (line for n in range(band, band + 3) for line in bands.get(n, ()))
        if host := next((line[0] for line in near if _is_raised(run, line)), None):
            for char in run:
                char.update({key: host[key] for key in ("top", "bottom", "doctop", "size")})
                if len(char["text"]) == 1:  # and so not struck out
                    char["text"] = marked(char["text"], raised=True)


def _is_raised(run: list[Mark], line: list[Mark]) -> bool:
    size = line[0]["size"]
    return bool(
        0.35 * size < run[0]["size"] < 0.9 * size
        and 0.2 * size < line[0]["bottom"] - run[0]["bottom"] < 0.75 * size
        and line[0]["x0"] - 0.6 * size < run[-1]["x1"]
        and run[0]["x0"] < line[-1]["x1"] + 0.6 * size
    )
