"""Waits for an event, but not for ever."""

import asyncio
from contextlib import suppress


async def until_set(event: asyncio.Event, at_most_s: float | None) -> None:
    """Python 3.11's `wait_for` loses a cancellation that comes just as the event is set."""
    with suppress(TimeoutError):
        async with asyncio.timeout(at_most_s):
            await event.wait()
