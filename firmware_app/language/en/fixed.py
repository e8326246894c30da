"""The fixed lines of English."""

from pathlib import Path

from firmware_app.language.lines import Lines

LINES = Lines(Path(__file__).with_name("lines"))
