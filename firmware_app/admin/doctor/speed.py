"""Measures the board, and recommends a profile."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from pydantic import TypeAdapter

from firmware_app.admin.doctor.engine_timing import Trial
from firmware_app.admin.doctor.findings import Check, Finding
from firmware_app.engines.preparation.manifest import read_profile

MEMORY, SPEED, PROFILE = Check("memory"), Check("speed"), Check("profile")
NEEDS_GB = {"lite": 1.6, "standard": 3.1, "large": 3.6}  # `large` is judged from its files' sizes
ROOMY_GB = {"standard": 6.0, "large": 7.0}  # a board that has this much is never short
FLUENT_TOKENS_PER_S = 6.0  # speech uses up about four a second, and some clauses are rewritten
KEEPS_UP = 0.8  # of a sentence's length
BUSY_PERCENT = 25
TRIAL_LIMIT_S = 180
BLOCK_BYTES = 64_000_000  # for each thread, and beyond a board's caches
USE_LITE = "Use the `lite` profile."


def check_memory(profile: str, is_running: bool) -> Iterator[Finding]:
    memory, needs_gb = psutil.virtual_memory(), NEEDS_GB.get(profile, 0.0)
    total_gb, free_gb = round(memory.total / 1e9, 1), round(memory.available / 1e9, 1)
    text = f"{free_gb} of {total_gb} GB is free"
    figures = {"total_gb": total_gb, "free_gb": free_gb}
    if total_gb < needs_gb:
        cure = "Use a board with 4 GB or more." if total_gb < NEEDS_GB["lite"] else USE_LITE
        yield MEMORY.failure(f"{text}, and `{profile}` needs {needs_gb}.", cure, **figures)
    elif free_gb < (0.2 if is_running else needs_gb):
        cure = "Stop other programs, such as a desktop, or use a smaller profile."
        yield MEMORY.warning(f"{text}, and `{profile}` needs {needs_gb}.", cure, **figures)
    else:
        yield MEMORY.ok(f"{text}.", **figures)


def check_speed(profile: str, trial: Trial | None, threads: int) -> Iterator[Finding]:
    """Each token reads the whole model, so its speed follows from its size. Without a trial of
    the real engines, it follows from how fast memory can be read."""
    if (busy := psutil.cpu_percent(0.3)) > BUSY_PERCENT:
        text = f"Other programs are using {busy:.0f}% of the processor, so these figures are low."
        yield SPEED.note(text, "Stop them, and test again before you change the profile.")
    if not trial:
        read_per_s = _memory_bytes_per_s(threads)
        text = f"The engines were not tried. Memory is read at {read_per_s / 1e9:.0f} GB a second."
        yield SPEED.note(text, memory_gb_per_s=round(read_per_s / 1e9, 1))
        yield recommend(profile, read_per_s, False)
        return
    try:
        tried = _run(trial)
    except subprocess.TimeoutExpired:
        text = f"The engines did not finish a short trial in {TRIAL_LIMIT_S} s."
        yield SPEED.warning(text, "Stop other programs, or use a smaller profile.")
        return
    if tried.returncode:
        yield _crash(tried)
        return
    figures = json.loads(tried.stdout)
    has_gpu = figures.pop("gpu")
    text = (
        f"`{profile}` writes {figures['tokens_per_s']:.0f} tokens a second. A second of speech "
        f"takes {figures['voice_share']} s to make and {figures['hearing_share']} s to recognise. "
        f"A doubted answer takes {figures['search_s']} s to find."
    )
    is_slow = max(figures["voice_share"], figures["hearing_share"]) > KEEPS_UP
    if is_slow or figures["tokens_per_s"] < FLUENT_TOKENS_PER_S:
        cure = "Stop other programs, and check the cooling and the supply. Then test again."
        yield SPEED.warning(f"{text} Replies will be slow.", cure, **figures)
    else:
        yield SPEED.ok(text, **figures)
    yield recommend(profile, figures["tokens_per_s"] * trial.paths.talk.stat().st_size, has_gpu)


def recommend(profile: str, read_per_s: float | None, has_gpu: bool) -> Finding:
    total_gb, talk = psutil.virtual_memory().total / 1e9, read_profile("standard").roles["talk"]
    assert talk.conversion
    if has_gpu and total_gb >= ROOMY_GB["large"]:
        best, why = "large", "the engines can use its GPU"
    elif total_gb < ROOMY_GB["standard"]:
        best, why = "lite", f"it has {total_gb:.1f} GB of memory"
    elif read_per_s is None:
        text = "There is memory enough for `standard`. Its speed was not measured."
        return PROFILE.note(text, in_use=profile)
    else:
        tokens_per_s = read_per_s / talk.conversion.size_bytes
        best = "standard" if tokens_per_s >= FLUENT_TOKENS_PER_S else "lite"
        why = (
            f"`standard` should write about {tokens_per_s:.1f} tokens a second, "
            f"and needs {FLUENT_TOKENS_PER_S:.0f}"
        )
    text, figures = f"`{best}` suits this board: {why}.", {"in_use": profile, "recommended": best}
    if best == profile:
        return PROFILE.ok(text, **figures)
    cure = (
        f"To change from `{profile}`, set USHER_PROFILE={best} and run `usher models`. "
        f"On an appliance, run `sudo scripts/install --profile {best}`."
    )
    is_too_large = list(NEEDS_GB).index(best) < [*NEEDS_GB, profile].index(profile)
    return (PROFILE.warning if is_too_large else PROFILE.note)(text, cure, **figures)


def _run(trial: Trial) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "firmware_app.admin.doctor.engine_timing"]
    given = TypeAdapter(Trial).dump_json(trial).decode()
    return subprocess.run(
        command, input=given, capture_output=True, text=True, timeout=TRIAL_LIMIT_S
    )


def _crash(tried: subprocess.CompletedProcess[str]) -> Finding:
    if tried.returncode == -signal.SIGILL:
        text = "The engines were built for another processor."
        return SPEED.failure(text, "Install Usher again on this board.")
    if tried.returncode == -signal.SIGKILL:
        text = "The engines were killed, most likely for want of memory."
        return SPEED.failure(text, "Stop other programs, or use a smaller profile.")
    last = "".join(tried.stderr.strip().splitlines()[-1:]) or f"status {tried.returncode}"
    cure = "Check any model of your own under [models], or install Usher again."
    return SPEED.failure(f"The engines do not run: {last.rstrip('.')}.", cure)


def _memory_bytes_per_s(threads: int) -> float:
    blocks = [np.ones(BLOCK_BYTES // 8, np.int64) for _ in range(threads)]
    spans_s = []
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(8):
            began = time.monotonic()
            list(pool.map(np.sum, blocks))
            spans_s.append(time.monotonic() - began)
    return threads * BLOCK_BYTES / min(spans_s)
