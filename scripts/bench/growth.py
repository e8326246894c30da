"""Whether time and memory grow faster than the size of the documents.

A stand-in makes the vectors, since the real model takes the same time for each passage and would
hide all else. Each size is measured in a process of its own.
"""

import asyncio
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from datetime import date
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from firmware_app.admin.knowledge import ALWAYS, ReadFile, open_library
from firmware_app.app.data_folder import open_for_operator
from firmware_app.contracts.control import Module
from firmware_app.contracts.knowledge import Vectors
from firmware_app.modules.domain.ingest.read import read_document
from firmware_app.modules.domain.search import indexing
from firmware_app.modules.domain.search.catalogue import refreshed
from firmware_app.runtime.clock import SystemClock

SIZES = (4_000, 40_000)
TODAY = date(2030, 5, 14)
CHANGED_EVERY = 10  # of the rooms, in the second document


class StandIn:
    name = "stand-in"

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.full((len(texts), 384), 384**-0.5, np.float32)


def growth() -> Iterator[dict[str, Any]]:
    for size in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield {"embedder": StandIn.name, **process.submit(_measure, size).result()}


def _guide(rooms: int, is_revised: bool) -> str:
    """Four passages for each room: a floor, a price, hours and prose."""
    sections = []
    for number in range(rooms):
        more = is_revised and number % CHANGED_EVERY == 0
        name = "".join("bdfgklmnpr"[int(digit)] + "a" for digit in f"{number:04}").title()
        sections.append(
            f"## {name} Room\n\nThe {name} Room is on level {1 + more}.\n\n"
            f"A {name} Room ticket costs £{5 + more}.\n\n"
            f"The {name} Room is open from 9 am to {4 + more} pm every day.\n\n"
            f"Visitors have left {number + 2} drawings of the {name} Room.\n"
        )
    return "# Visitor guide\n\n" + "\n".join(sections)


def _measure(size: int) -> dict[str, Any]:
    cpu_s: dict[str, float] = {}
    peak_mb: dict[str, int] = {}

    @contextmanager
    def step(name: str) -> Iterator[None]:
        began = time.process_time()
        yield
        cpu_s[name] = round(time.process_time() - began, 2)
        # Not getrusage, whose peak starts from that of the parent process.
        (peak_kb,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        peak_mb[name] = int(peak_kb) // 1024

    with tempfile.TemporaryDirectory(prefix="usher-") as scratch:
        data, files = Path(scratch, "data"), [Path(scratch, name) for name in ("a.md", "b.md")]
        files[0].write_text(_guide(2, is_revised=False), "utf-8")
        with step("start"):  # loads the code, which is the same at any size
            read_document(files[0], TODAY)
        for is_revised, file in enumerate(files):
            file.write_text(_guide(size // 8, bool(is_revised)), "utf-8")
        with step("read"):
            read = [ReadFile(f.name, read_document(f, TODAY).passages, ALWAYS) for f in files]
        with open_library(data, embedder=StandIn()) as library:
            with step("store"):
                library.store(read)
            with step("check"):
                found = library.check()
        with open_for_operator(data, SystemClock()) as storage, step("load"):
            model, store = indexing.vector_name(StandIn()), storage.seen_by(Module.CONTROL)
            asyncio.run(
                store.read_knowledge(lambda tables: refreshed(None, tables, TODAY, model, ""))
            )
    return {
        "passages": sum(len(each.passages) for each in read),
        "disagreements": len(found.disagreements),
        "cpu_s": cpu_s,
        "peak_mb_after": peak_mb,
    }
