"""A venue's questions, spoken in a room with noise, heard by the appliance's own hearing."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from firmware_app.admin.demo import Visitors
from firmware_app.app.data_folder import open_storage
from firmware_app.bench import answers, rooms
from firmware_app.bench.hearing import Listener
from firmware_app.contracts.control import Module
from firmware_app.contracts.engines import Expected
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.response import Reply
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.modules.control import rights
from firmware_app.modules.domain.domain import Domain
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.runtime.worker import ThreadWorker

SNR_DB = 15.0


def hearer(listener: Listener, visitors: Visitors, room: Path, noise: Path) -> Callable[..., str]:
    """Gives what is recognised of a line, with what a venue leads the recogniser to expect."""
    response, background = read_sound(room, HEARING_RATE), read_sound(noise, HEARING_RATE)

    def heard(line: str, expected: Expected | None = None) -> str:
        voice = visitors.say(line, HEARING_RATE)
        sound = rooms.in_room(voice, response, background, SNR_DB, HEARING_RATE)
        return listener.hear(sound, expected or Expected())

    return heard


def speaker(
    listener: Listener, models: TextModels, visitors: Visitors, room: Path, noise: Path
) -> answers.Asker:
    heard = hearer(listener, visitors, room, noise)

    @contextmanager
    def asker(data: Path, now: datetime) -> Iterator[answers.Ask]:
        expected = _expected_at_venue(data, models, now)
        with answers.typist(data, now) as typed:

            def ask(turns: Sequence[str]) -> Reply | None:
                words = [heard(turn, expected) for turn in turns]
                return typed([*filter(None, words)]) if words[-1] else None

            yield ask

    return asker


def _expected_at_venue(data: Path, models: TextModels, now: datetime) -> Expected:
    """Asks Domain Access by itself, with the rights that it has in a visit."""
    clock = SystemClock(now)
    with (
        open_storage(data, clock, TroubleList()) as storage,
        closing(ThreadWorker("text")) as worker,
    ):
        storage.open_session(rights.FOR_A_VISIT)
        domain = Domain(storage.seen_by(Module.DOMAIN), clock, models, worker, {})
        return asyncio.run(domain.expected())
