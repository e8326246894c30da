"""Times any voice program from outside, by its sound alone. Any sound counts as the reply."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from scripts.bench.processes import child, comes_true
from scripts.bench.sound_server import SoundServer, sound_server
from scripts.bench.tape import RATE, Side, Tape

READY_TIMEOUT_S = 180
REPLY_TIMEOUT_S = 20
LONGEST_REPLY_S = 60


@dataclass(frozen=True)
class Turn:
    question: Path
    gap_ms: float | None  # None without a reply; negative when the program cut in
    longest_pause_ms: float  # inside the reply
    finished: bool  # there was a reply, and it came to an end
    asked_until: float  # time.monotonic() of the visitor's last audible sound
    replied_at: float | None  # and of the program's first


def time_program(
    command: Sequence[str],
    environment: Mapping[str, str],
    ready_line: str,
    questions: Sequence[Path],
    echo: bool = False,
    quiet_s: float = 1.5,
) -> list[Turn]:
    """Ask each question once the program has been quiet for `quiet_s`, which also ends a reply.

    `environment` is laid over this process's own. The list ends early at a reply that never
    ends, since no later gap would mean anything.
    """
    name = shlex.join(command)
    with sound_server(echo) as sound, tempfile.NamedTemporaryFile(prefix="usher-") as log:
        variables = {**os.environ, **environment, **sound.variables, "PYTHONUNBUFFERED": "1"}

        def printed() -> list[str]:
            return Path(log.name).read_text("utf-8", "replace").strip().splitlines()

        def ready() -> bool:
            return any(line.startswith(ready_line) for line in printed())

        def failure(what: str) -> UsherError:
            last = "".join(printed()[-1:])[:300]
            return UsherError(f"`{name}` {what}. " + (last or "It printed nothing."))

        with child(command, variables, log.file, subprocess.STDOUT) as program:
            comes_true(lambda: ready() or program.poll() is not None, READY_TIMEOUT_S)
            if not ready():
                raise failure(f'never printed "{ready_line}"')
            if not _falls_quiet(sound.tape, sound.tape.position, quiet_s):
                raise failure("never fell quiet for the first question")
            turns = []
            for question in questions:
                turns.append(turn := ask(sound, question, quiet_s))
                if program.poll() is not None:
                    raise failure(f"ended with status {program.returncode} at {question.name}")
                if turn.gap_ms is not None and not turn.finished:
                    break
            return turns


def ask(sound: SoundServer, question: Path, quiet_s: float = 1.5) -> Turn:
    """Put one question to whatever listens to the server, and wait out its reply."""
    tape = sound.tape
    began = tape.position
    sound.say(question)
    said = tape.position
    replied = comes_true(lambda: tape.quiet_since(Side.PROGRAM) > began, REPLY_TIMEOUT_S)
    finished = replied and _falls_quiet(tape, said, quiet_s)
    asked, reply = tape.sound(Side.VISITOR, began), tape.sound(Side.PROGRAM, began)
    if not asked:
        raise UsherError(f"{question} is silent. Record it again, louder.")
    asked_until = tape.monotonic(asked.end)
    if not replied or not reply:
        return Turn(question, None, 0.0, False, asked_until, None)
    gap_s = (reply.start - asked.end) / RATE
    pause_ms = 1000 * reply.longest_pause / RATE
    return Turn(question, 1000 * gap_s, pause_ms, finished, asked_until, asked_until + gap_s)


def _falls_quiet(tape: Tape, since: int, quiet_s: float) -> bool:
    def quiet() -> bool:
        return tape.position - max(since, tape.quiet_since(Side.PROGRAM)) >= quiet_s * RATE

    return comes_true(quiet, LONGEST_REPLY_S + quiet_s)
