"""Judges the measured echo path against `hearing.echo`."""

from firmware_app.admin.doctor.findings import Check, Finding
from firmware_app.admin.doctor.probe import EchoPath
from firmware_app.contracts.settings import Hearing

ECHO = Check("echo")
LONGEST_DELAY_MS = 400  # the filter spans 640 ms, and the room's ringing needs the rest
MOST_CLIPPED = 0.001
FAINT_DB = -50.0
ABOVE_ROOM_DB = 6.0
HALF_DUPLEX = 'If that does not help, set hearing.echo = "half_duplex".'


def judge(path: EchoPath, room_db: float, hearing: Hearing) -> Finding:
    levels = {"room_db": room_db, "echo_db": path.echo_db}
    quiet_db = max(FAINT_DB, room_db + ABOVE_ROOM_DB)
    if hearing.echo == "hardware" and path.echo_db <= quiet_db:
        return ECHO.ok("The microphone's own canceller leaves no echo above the room.", **levels)
    if path.delay_ms is None and hearing.echo != "hardware":
        return ECHO.warning(
            "The microphone did not hear the test sound.",
            "If you did not hear it either, check the loudspeaker's power, cable and volume, and "
            "audio.speaker. If you did, check audio.microphone; one that cancels echo itself needs "
            'hearing.echo = "hardware".',
            **levels,
        )
    if path.delay_ms is None or hearing.echo == "hardware":
        return ECHO.warning(
            f"The microphone's own canceller leaves an echo at {path.echo_db:.0f} dB, so Usher "
            "may interrupt itself.",
            "Plug the loudspeaker into the microphone's board and name that in audio.speaker, or "
            'set hearing.echo = "cancel".',
            **levels,
        )
    figures = {**levels, "delay_ms": path.delay_ms, "left_db": path.left_db}
    told = f"The echo comes after {path.delay_ms:.0f} ms at {path.echo_db:.0f} dB"
    if hearing.echo == "half_duplex":
        if path.delay_ms > hearing.echo_tail_ms:
            cure = f"Raise hearing.echo_tail_ms to {min(2000, path.delay_ms + 300):.0f}."
            return ECHO.warning(f"{told}, when Usher is listening again.", cure, **figures)
        if _fault(path, path.delay_ms, quiet_db):
            return ECHO.ok(f"{told}. Usher does not listen while it speaks.", **figures)
        cure = 'Set hearing.echo = "cancel", so that visitors can interrupt.'
        return ECHO.note(f"{told}, and the canceller would remove it.", cure, **figures)
    if fault := _fault(path, path.delay_ms, quiet_db):
        return ECHO.warning(f"{told}, {fault[0]}", f"{fault[1]} {HALF_DUPLEX}", **figures)
    return ECHO.ok(f"{told}, and the canceller leaves {path.left_db:.0f} dB.", **figures)


def _fault(path: EchoPath, delay_ms: float, quiet_db: float) -> tuple[str, str] | None:
    if path.clipped > MOST_CLIPPED:
        return (
            "so loud that it overloads the microphone.",
            "Lower the microphone's gain in alsamixer or audio.volume, or move the two apart.",
        )
    if not 0 <= delay_ms <= LONGEST_DELAY_MS:
        return (
            f"and the canceller needs it within 0 to {LONGEST_DELAY_MS} ms.",
            "Use a loudspeaker on the microphone's sound card, not Bluetooth or a television.",
        )
    if path.left_db > quiet_db:
        return (
            f"and the canceller leaves {path.left_db:.0f} dB, so Usher may interrupt itself.",
            "Test again in quiet. Then lower the volume, stop any rattle, and move the two apart.",
        )
    return None
