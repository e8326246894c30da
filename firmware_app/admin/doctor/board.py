"""The board's temperature, power and clock. `root` is where its /sys and /proc are."""

import ctypes
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from firmware_app.admin.doctor.findings import Check, Finding
from firmware_app.modules.storage.calendar import LONG_LEAP, NEVER_SET, Reading
from firmware_app.runtime.temperature import temperature_c

TEMPERATURE, POWER = Check("temperature"), Check("power")
COOL_IT = "Fit a fan, clear the vents, and keep the case out of the sun."
FEED_IT = "Use the maker's own supply, and give servos and loudspeakers a supply of their own."
# The bits of `vcgencmd get_throttled`. Sixteen places up, each says that it has been so since boot.
UNDER_VOLTAGE, SLOWED, SINCE_BOOT = 0b0001, 0b1110, 16
FULL_CURRENT_MA = 5000  # with less, a Pi 5 allows its USB devices only 600 mA in all
ASKING_S = 5

CLOCK = Check("clock")
TIME_ERROR = 5  # adjtimex's answer while nothing keeps the clock right
TIMEX_BYTES = 256
FLAT_UV = 2_000_000
SET_IT = "Set it in the console, under Hours, or with `sudo timedatectl set-time`."
CHARGE = "dtparam=rtc_bbat_vchg=3000000"
FORGETS = "so the time is lost in a power cut"


def check_temperature(hot_c: float, root: Path) -> Iterator[Finding]:
    if (now_c := temperature_c(root / "sys/class/thermal")) is None:
        yield TEMPERATURE.note("There is no sensor, so Usher cannot ease off when it is hot.")
    elif now_c >= hot_c:
        text = f"The processor is at {now_c:.0f} °C. From {hot_c:.0f} °C Usher sheds work."
        yield TEMPERATURE.warning(text, COOL_IT, temperature_c=now_c)
    else:
        yield TEMPERATURE.ok(f"The processor is at {now_c:.0f} °C.", temperature_c=now_c)


def check_power(root: Path) -> Iterator[Finding]:
    if vcgencmd := shutil.which("vcgencmd"):
        yield _of_a_pi(vcgencmd)
    elif counters := list(root.glob("sys/class/hwmon/hwmon*/oc*_event_cnt")):
        yield _of_a_jetson(sum(int(each.read_text()) for each in counters))
    else:
        yield POWER.note("This board does not report on its supply.")
    offer = root / "proc/device-tree/chosen/power/max_current"
    if offer.exists() and (most_ma := int.from_bytes(offer.read_bytes())) < FULL_CURRENT_MA:
        yield POWER.warning(
            f"The supply offers {most_ma / 1000:g} A, so USB devices get only 0.6 A between them.",
            "Use the 27 W supply, which gives 5 A, or a powered hub.",
        )


def _of_a_pi(vcgencmd: str) -> Finding:
    command = [vcgencmd, "get_throttled"]
    asked = subprocess.run(command, capture_output=True, text=True, timeout=ASKING_S)
    if asked.returncode:
        return POWER.note("The firmware cannot be asked.", "Add this user to the video group.")
    bits = int(asked.stdout.partition("=")[2], 16)
    for flag, text, cure in (
        (UNDER_VOLTAGE, "The voltage is too low, which can damage the card.", FEED_IT),
        (UNDER_VOLTAGE << SINCE_BOOT, "The voltage has dipped since the board started.", FEED_IT),
        (SLOWED, "The board is slowing itself to keep cool.", COOL_IT),
        (SLOWED << SINCE_BOOT, "The board has slowed itself for heat since it started.", COOL_IT),
    ):
        if bits & flag:
            return POWER.warning(text, cure)
    return POWER.ok("The board has been neither short of power nor slowed since it started.")


def _of_a_jetson(events: int) -> Finding:
    if not events:
        return POWER.ok("The board has not been slowed for power since it started.")
    return POWER.warning(
        f"The board has been slowed for power {events:,} times since it started.",
        "Use the maker's own supply, or choose a lower power mode with nvpmodel.",
    )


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
