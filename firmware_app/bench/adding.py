"""Adds a long PDF, as an operator would, while the appliance is talking."""

import os
import random
import subprocess
import time
from pathlib import Path

import cairo

from firmware_app.admin.knowledge import open_library
from firmware_app.bench.visit import USHER
from firmware_app.contracts.errors import UsherError

PAGES, LINES = 200, 30
A4 = (595, 842)


def write_long_pdf(data: Path) -> Path:
    """Its sentences are those that the data folder knows, shuffled and numbered."""
    with open_library(data) as library:
        known = [p.text for d in library.documents() for p in library.passages(d.name)]
    short = [text.rstrip(".") for text in known if len(text) < 85]
    rng, path = random.Random(0), data / "handbook.pdf"
    with cairo.PDFSurface(str(path), *A4) as surface:
        pen = cairo.Context(surface)
        pen.set_font_size(10)
        for page in range(PAGES):
            for line in range(LINES):
                pen.move_to(40, 60 + 24 * line)
                pen.show_text(f"{rng.choice(short)} (note {page * LINES + line}).")
            pen.show_page()
    return path


def add(pdf: Path, data: Path) -> dict[str, object]:
    began = time.monotonic()
    environment = os.environ | {"USHER_DATA": str(data)}
    command = [*USHER, "knowledge", "add", str(pdf)]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise UsherError("The PDF was not added, for the reason above.")
    return {"adding_s": round(time.monotonic() - began), "added": done.stdout.strip()}
