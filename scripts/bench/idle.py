"""How much of a core the whole appliance takes while nobody is there."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import soundfile

from firmware_app.admin import demo
from firmware_app.bench import hearing
from scripts.bench.gaps import stolen_since
from scripts.bench.processes import child
from scripts.bench.whole_run import WholeRun, filmed, late_frames, whole_run

ROOM_DB = -55  # a microphone is never silent
SETTLING_LIMIT_S = 600
CALM_S = 5
# At the start these read the persona and fill the speech cache, which is done once.
PREPARING = ("deliberation", "voice", "text")
CALM_SHARE = 0.01


def idle_room(venue: Path, now: datetime, seconds: float = 60.0) -> Iterator[dict[str, Any]]:
    with demo.scratch_data(venue, now) as data, whole_run(data, now, filmed(None)) as run:
        settled_s = _settle(run)
        hum = ["paplay", "--device=visitor", str(_hum(data, seconds + 2 * CALM_S))]
        with child(hum, run.environment):
            time.sleep(CALM_S)
            process, stolen = psutil.Process(run.process.pid), stolen_since()
            health, began = run.health(), time.monotonic()
            threads_s, all_s = _by_thread_s(process), _all_s(run)
            time.sleep(seconds)
            threads_s, all_s = _by_thread_s(process) - threads_s, _all_s(run) - all_s
            percent = 100 / (time.monotonic() - began)
            later = run.health()
        yield {
            "percent_of_one_core": round(all_s * percent, 1),
            "by_thread": {name: round(s * percent, 1) for name, s in threads_s.most_common()},
            "seconds": seconds,
            "settled_after_s": round(settled_s),
            **late_frames(health, later),
            "troubles": later["troubles"],
            **stolen(),
        }


def _settle(run: WholeRun) -> float:
    process, began = psutil.Process(run.process.pid), time.monotonic()
    while time.monotonic() - began < SETTLING_LIMIT_S:
        run.check_alive()
        before = _by_thread_s(process)
        time.sleep(CALM_S)
        spent = _by_thread_s(process) - before
        if sum(spent[name] for name in PREPARING) < CALM_SHARE * CALM_S:
            break
    return time.monotonic() - began


def _hum(folder: Path, seconds: float) -> Path:
    noise, rate = soundfile.read(path := hearing.made_noise(folder))
    quiet = noise * 10 ** (ROOM_DB / 20) / noise.std()
    soundfile.write(path, np.resize(quiet, round(seconds * rate)), rate)
    return path


def _all_s(run: WholeRun) -> float:
    """Threads and children that have ended count too."""
    return sum(sum(process.cpu_times()[:4]) for process in run.family())


def _by_thread_s(process: psutil.Process) -> Counter[str]:
    spent: Any = Counter()
    for thread in process.threads():
        try:
            name = Path(f"/proc/{process.pid}/task/{thread.id}/comm").read_text()
        except (FileNotFoundError, ProcessLookupError):
            continue
        if thread.id == process.pid:
            name = "face"
        elif name.strip() == process.name():  # the main thread starts PortAudio's callbacks
            name = "sound callbacks"
        spent[re.sub(r"[_\d\s]+$", "", name)] += thread.user_time + thread.system_time
    return Counter(spent)
