"""Slow work on files. It is done in child processes, which cannot hold the face up."""

import asyncio
import json
import logging
import secrets
import shutil
import sys
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firmware_app.admin.console.files import own_folder
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.wording import for_the_page
from firmware_app.contracts.errors import UsherError

log = logging.getLogger(__name__)

MAX_WAITING, JOBS_KEPT = 8, 50
PROCESS_S = 1800
COMMAND = (sys.executable, "-P", "-m", "firmware_app.admin.console.job_process")
LINE_BYTES = 4_000_000
FAILED = "That could not be finished. The file may be too big for this kiosk, or damaged."


@dataclass
class Job:
    id: str
    state: str = "working"
    step: str = "Waiting for its turn"
    share: float = 0.0
    error: str | None = None
    result: Any = None


class Jobs:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._jobs: dict[str, Job] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    def new_folder(self) -> Path:
        """On the disk: the appliance's /tmp is memory."""
        if len(self._tasks) >= MAX_WAITING:
            raise Refused(429, "Usher is busy with other files. Please try again in a minute.")
        (scratch := own_folder(self._data) / "scratch").mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(dir=scratch))

    def folder_named(self, name: str) -> Path:
        return own_folder(self._data) / "scratch" / name

    def sweep(self) -> None:
        """What a power cut left may be a backup, which no erasure would reach."""
        shutil.rmtree(self._data / "console" / "scratch", ignore_errors=True)

    def start(self, folder: Path, work: Callable[[Job], Awaitable[object]]) -> Job:
        """The folder goes when the work ends."""
        job = Job(secrets.token_hex(8))
        self._jobs = dict([*self._jobs.items(), (job.id, job)][-JOBS_KEPT:])

        async def run() -> None:
            try:
                job.result = await work(job)
            except UsherError as error:
                job.error = for_the_page(str(error).replace(f"{folder}/", ""))
            except Exception:
                log.exception("A job of the console failed")
                job.error = FAILED
            finally:
                shutil.rmtree(folder, ignore_errors=True)
            job.state, job.share = "failed" if job.error else "done", 1.0

        self._tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._tasks.discard)
        return job

    def find(self, key: str) -> Job:
        if key not in self._jobs:
            raise Refused(404, "There is no such job. Usher may have restarted since.")
        return self._jobs[key]

    async def in_child(self, name: str, job: Job | None = None, **given: object) -> Any:
        """Run the function of that name in job_process.py, and give its result."""
        async with self._one_at_a_time:
            if job:
                job.step = "Starting"
            child = await asyncio.create_subprocess_exec(
                *COMMAND,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=LINE_BYTES,
            )
            assert child.stdin and child.stdout
            try:
                child.stdin.write(json.dumps([name, self._data, given], default=str).encode())
                child.stdin.close()
                outcome = await asyncio.wait_for(_outcome(child.stdout, job), PROCESS_S)
                await child.wait()
            except TimeoutError as error:
                raise UsherError("That took over half an hour. Split it into parts.") from error
            finally:
                if child.returncode is None:
                    with suppress(ProcessLookupError):
                        child.kill()
                    await child.wait()
        if "result" not in outcome:
            raise UsherError(outcome.get("error", FAILED))
        result = outcome["result"]
        if isinstance(result, dict) and "notes" in result:
            result["notes"] = list(map(for_the_page, result["notes"]))
        return result


async def _outcome(lines: asyncio.StreamReader, job: Job | None) -> dict[str, Any]:
    news: dict[str, Any] = {}
    async for line in lines:
        news = json.loads(line)
        if job and "step" in news:
            job.step, job.share = news["step"], news["share"]
    return news
