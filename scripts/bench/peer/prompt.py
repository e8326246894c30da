"""The peer has no retrieval step, so the whole venue stands in its prompt."""

import re
from datetime import datetime
from pathlib import Path

from bs4 import BeautifulSoup

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.settings import Persona

_DOCUMENTS = {".md", ".txt", ".csv", ".html"}
_BREVITY = "You speak aloud. Reply in one short sentence of plain words, with no lists."


def opening_messages(venue: Path, persona: Persona) -> list[dict[str, str]]:
    clock = venue / "now.txt"
    documents = sorted(p for p in venue.glob("*") if p.suffix in _DOCUMENTS and p != clock)
    if not documents:
        raise UsherError(f"{venue} holds no venue. Name a folder like config/venues/garden.")
    now = datetime.fromisoformat(clock.read_text().strip()) if clock.exists() else datetime.now()
    parts = [
        f"You are {persona.name}, {persona.role}. Answer from these facts.",
        *map(_text, documents),
        f"It is now {now:%A %d %B %Y, %H:%M}. {_BREVITY}",
    ]
    messages = [{"role": "system", "content": "\n\n".join(parts)}]
    # Nothing is voiced until the first sentence is whole, and terse examples keep it short.
    for visitor, reply in (
        ("Hi! How's it going?", "Very well, thanks!"),
        ("What day is it?", f"{now:%A}."),
        ("What time is it?", f"It's {now:%H:%M}."),
    ):
        messages += [{"role": "user", "content": visitor}, {"role": "assistant", "content": reply}]
    return messages


def _text(document: Path) -> str:
    """Markup and blank lines are dropped, since every token of the prompt slows each reply."""
    text = document.read_text("utf-8-sig", "replace")
    if document.suffix == ".html":
        text = BeautifulSoup(text, "html.parser").get_text()
    lines = (re.sub(r"\s*\|\s*", ", ", line.strip(" \t#|-")) for line in text.splitlines())
    return "\n".join(line for line in lines if re.search(r"\w", line))
