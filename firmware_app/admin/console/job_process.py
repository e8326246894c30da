"""The program that does one slow job for the console.

It reads `[name, data folder, arguments]` on stdin. It writes lines of JSON: any number with `step`
and `share`, and then one with `result` or `error`.
"""

import json
import os
import sys
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias

from firmware_app.contracts.errors import UsherError

Tell: TypeAlias = Callable[[str, float], None]
NICENESS = 19

# Each imports what it needs, after the priority has been lowered.


def add(
    data: Path,
    tell: Tell,
    folder: str,
    names: list[str],
    days: list[str | None],
    dates: Literal["dmy", "mdy"] | None,
    replace: bool,
    now: str,
) -> object:
    from firmware_app.admin.knowledge import open_library
    from firmware_app.contracts.knowledge import Validity
    from firmware_app.runtime.clock import SystemClock

    validity = Validity(*(date.fromisoformat(day) if day else None for day in days))
    given = validity if any(days) else None
    files = [Path(folder) / name for name in names]
    with open_library(data, SystemClock(datetime.fromisoformat(now))) as library:
        added = library.add(files, given, dates, tell, uploaded=True, replace=replace)
        return {
            "documents": [document.name for document in added],
            "copies": library.older_copies(names),
        }


def pack(data: Path, tell: Tell, file: str, part: str = "") -> object:
    from firmware_app.admin.console import package

    return package.write(data, Path(file), part)


def examine(data: Path, tell: Tell, file: str) -> object:
    from firmware_app.admin.console import package

    tell("Checking the file", 0.0)
    return package.examine(data, Path(file))


def prepare_import(data: Path, tell: Tell, file: str) -> object:
    from firmware_app.admin.console import package
    from firmware_app.runtime.clock import SystemClock

    tell("Checking the file", 0.0)
    return package.prepare(data, Path(file), SystemClock())


def unpack(data: Path, tell: Tell, file: str, earlier: dict[str, list[str]]) -> None:
    from firmware_app.admin.console import package
    from firmware_app.admin.knowledge import Withdrawn

    package.take_in(data, Path(file), tell, Withdrawn(**earlier))


def back_up(data: Path, tell: Tell, file: str) -> None:
    from firmware_app.admin.backups import making
    from firmware_app.runtime.clock import SystemClock

    making.back_up(data, Path(file), SystemClock())


def restore(data: Path, tell: Tell, file: str) -> object:
    from firmware_app.admin.backups import restoring
    from firmware_app.admin.console.changes import check_restorable
    from firmware_app.runtime.clock import SystemClock
    from firmware_app.settings.loading import chosen_settings

    tell("Checking the backup", 0.1)
    text, theirs, ours = restoring.settings_in(Path(file)), {}, {}
    with suppress(tomllib.TOMLDecodeError, RecursionError):  # a restore leaves such settings out
        theirs = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    with suppress(UsherError):
        ours = chosen_settings(data)
    check_restorable(theirs, ours)
    tell("Restoring", 0.4)
    return {"notes": restoring.restore(data, Path(file), SystemClock())}


def doctor(data: Path, tell: Tell) -> object:
    from firmware_app.admin.doctor.examination import Examination
    from firmware_app.runtime.clock import SystemClock
    from firmware_app.runtime.folders import models_folder
    from firmware_app.settings.loading import profile_name

    examination = Examination(data, models_folder(), profile_name(), SystemClock())
    return [asdict(each) for each in examination.findings(quick=True)]


JOBS: dict[str, Callable[..., object]] = {
    each.__name__: each
    for each in (add, pack, examine, prepare_import, unpack, back_up, restore, doctor)
}


def main() -> None:
    os.nice(NICENESS)
    with suppress(OSError):  # if memory runs out, this goes and the appliance stays
        Path("/proc/self/oom_score_adj").write_text("1000")
    name, data, given = json.load(sys.stdin)

    def say(**news: Any) -> None:
        print(json.dumps(news), flush=True)

    def tell(step: str, share: float) -> None:
        say(step=step, share=round(share, 3))

    try:
        say(result=JOBS[name](Path(data), tell, **given))
    except UsherError as error:
        say(error=str(error))
    except OSError as error:
        say(error=f"The disk refused: {error.strerror}. Check that it is not full.")


if __name__ == "__main__":
    main()
