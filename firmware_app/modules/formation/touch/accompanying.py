"""Puts what goes with a reply on the screen, in step with its words."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from firmware_app.contracts.response import FinalResponse
from firmware_app.language import language
from firmware_app.modules.formation.touch.panel import Panel


@contextmanager
def accompanying(response: FinalResponse, panel: Panel | None) -> Iterator[None]:
    """For as long as the response is being spoken."""
    if not panel:
        yield
        return
    opening = asyncio.create_task(_open(response, panel))
    try:
        yield
    finally:
        opening.cancel()
    showing = response.visible
    is_settled = response.leaves_screen or showing.occupies or showing.yes_or_no or showing.choices
    if not is_settled and language.speech.ends_in_yes_or_no(response.played_text):
        panel.show(replace(showing, yes_or_no=True))


async def _open(response: FinalResponse, panel: Panel) -> None:
    await response.committed.wait()
    await response.opened.wait()
    is_up = response.showing.place and panel.showing == response.showing  # or it would blink
    if not (response.leaves_screen or is_up):
        panel.show(response.visible)
