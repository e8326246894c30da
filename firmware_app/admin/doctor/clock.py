"""Whether the clock is right, and will stay right through a power cut."""

import ctypes
from collections.abc import Iterator
from pathlib import Path

from firmware_app.admin.doctor.findings import Check, Finding
from firmware_app.modules.storage.calendar import LONG_LEAP, NEVER_SET, Reading

CLOCK = Check("clock")
TIME_ERROR = 5  # adjtimex's answer while nothing keeps the clock right
TIMEX_BYTES = 256
FLAT_UV = 2_000_000
SET_IT = "Set it in the console, under Hours, or with `sudo timedatectl set-time`."
CHARGE = "dtparam=rtc_bbat_vchg=3000000"
FORGETS = "so the time is lost in a power cut"


def is_synchronised() -> bool:
    """Whichever program does it tells the kernel. A zeroed request only reads."""
    state: int = ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(TIMEX_BYTES))
    return 0 <= state < TIME_ERROR


def check_clock(reading: Reading, zone: str, root: Path) -> Iterator[Finding]:
    now, synchronised = reading.wall, is_synchronised()
    told = f"It is {now:%A %-d %B %Y, %H:%M} in {zone}"
    if now < NEVER_SET:
        yield CLOCK.warning(f"{told}, which cannot be right.", SET_IT)
    elif now < reading.believed or now - reading.believed > LONG_LEAP:
        text = f"{told}, but by Usher's own count it is {reading.believed:%-d %B %Y}."
        yield CLOCK.warning(text, f"Is the clock wrong? {SET_IT}")
    elif synchronised:
        yield CLOCK.ok(f"{told}, by a time server.")
    else:
        yield CLOCK.note(f"{told}. No time server keeps it right.", f"Is the clock wrong? {SET_IT}")
    if zone.removeprefix("Etc/") == "UTC":
        yield CLOCK.note(
            "Opening hours and events go by UTC, which has no summer time.",
            'Set clock.zone to the venue\'s, such as "Europe/London".',
        )
    yield _battery(root / "sys/class/rtc/rtc0", synchronised)


def _battery(rtc: Path, synchronised: bool) -> Finding:
    fault = CLOCK.note if synchronised else CLOCK.warning  # a time server will set it again
    if not rtc.exists():
        return fault(f"There is no battery clock, {FORGETS}.", "Fit one; see docs/hardware.md.")
    if not (rtc / "battery_voltage").exists():  # only a Pi 5's can say
        if (rtc / "hctosys").read_text().strip() == "1":
            return CLOCK.ok("A hardware clock gave the time at boot. Its battery cannot be read.")
        cure = "Fit or replace its battery, and then set the time."
        return fault(f"The hardware clock did not give the time at boot, {FORGETS}.", cure)
    if (battery_uv := int((rtc / "battery_voltage").read_text())) < FLAT_UV:
        return fault(
            f"The clock's battery is missing or flat, {FORGETS}.",
            f"Plug the rechargeable RTC battery into J5, and put {CHARGE} in config.txt.",
        )
    volts = round(battery_uv / 1e6, 2)
    if not int((rtc / "charging_voltage").read_text()):
        return fault(
            f"The clock's battery is at {volts} V and is not being charged.",
            f"If it is the rechargeable one, and only then, put {CHARGE} in config.txt.",
            battery_v=volts,
        )
    return CLOCK.ok(f"The clock's battery is at {volts} V, and is kept charged.", battery_v=volts)
