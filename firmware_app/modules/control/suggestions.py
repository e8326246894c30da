"""Keeps the suggested questions up to date, in time that no visitor is waiting for."""

import asyncio
from collections.abc import Callable

from firmware_app.contracts import goals
from firmware_app.modules.control.dispatch import Dispatcher

DEADLINE_S = 30.0
BETWEEN_TRIES_S = 0.2
AGAIN_S = 30.0  # the venue's files, or what is on, may have changed


async def keep_suggesting(dispatcher: Dispatcher, is_busy: Callable[[], bool]) -> None:
    offered: tuple[str, ...] = ()
    while True:
        await asyncio.sleep(BETWEEN_TRIES_S)
        if is_busy():
            continue
        found = (await dispatcher.direct(goals.FindSuggestions(), DEADLINE_S)).result
        if found and found.unfinished:
            continue  # a list that grew on the screen would move under a finger
        if found and found.questions != offered:
            offered = found.questions
            await dispatcher.direct(goals.ShowSuggestions(offered))
        await asyncio.sleep(AGAIN_S)
