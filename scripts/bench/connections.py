"""Whether anything at all tries to leave the device, from the start of a run to its end."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from firmware_app.admin import demo
from firmware_app.admin.demo import Visitors
from firmware_app.bench import answers
from firmware_app.bench.inputs import small_talk
from firmware_app.bench.visit import USHER
from firmware_app.contracts.errors import UsherError
from scripts.bench import system_calls
from scripts.bench.processes import comes_true
from scripts.bench.stopwatch import ask
from scripts.bench.whole_run import WholeRun, filmed, whole_run

PAGES = (
    *("/", "/healthz", "/api/settings", "/api/voices", "/api/face.jpg", "/api/look", "/api/trace"),
    *("/api/documents", "/api/unanswered", "/api/people", "/api/notice", "/api/health"),
    *("/api/usage.csv", "/api/metrics", "/api/clock", "/api/backups", "/api/export"),
    *("/api/link", "/api/kiosks", "/api/notices", "/api/answers/checks"),
)
READING_S = 120


def watch_connections(venue: Path, now: datetime, visitors: Visitors) -> Iterator[dict[str, Any]]:
    if (seen := len(system_calls.control().outgoing)) != 2:
        raise UsherError(f"strace saw {seen} of 2 calls made on purpose. Install a newer one.")
    with demo.scratch_data(venue, now) as data, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        traced = system_calls.traced(log := folder / "calls")
        lines = [answers.read_questions(venue)[0]["ask"], *small_talk()[:2]]
        questions = demo.record(lines, folder, visitors)
        with whole_run(data, now, [*traced, *USHER], lan=True) as run:
            answered = sum(ask(run.sound, question).finished for question in questions)
            _use_the_console(run)
            _command(run, traced, "backup", str(folder / "copy.usher"))
            _command(run, traced, "restore", str(folder / "copy.usher"))
            _command(run, traced, "doctor", "--quick")
        # With nobody in view speech would be ignored, so sight has a run of its own.
        with whole_run(data, now, [*traced, *filmed(None)]) as watching:
            watching.fetch("/api/look")
        with log.open() as calls:
            found = system_calls.contacts(calls)
    yield {
        "outgoing": len(found.outgoing),
        "to": sorted(set(found.outgoing)),
        "local_sockets": sorted({Path(each).name for each in found.local}),
        "seen_of_2_made_on_purpose": seen,
        "asked": len(questions),
        "answered": answered,
        "pages": len(PAGES),
        "exit_statuses": [run.process.returncode, watching.process.returncode],
    }


def _use_the_console(run: WholeRun) -> None:
    run.fetch("/api/talk", json.dumps({"text": "Tell me about yourself."}).encode())
    run.fetch("/api/voices/sample", b"{}")
    _upload(run)
    run.fetch("/api/backup", b"")
    for page in PAGES:
        run.fetch(page)


def _upload(run: WholeRun) -> None:
    """A web page, whose picture and style sheet a careless reader would fetch."""
    form = (
        '--part\r\nContent-Disposition: form-data; name="files"; filename="notice.html"\r\n\r\n'
        f'<link rel="stylesheet" href="{run.address}/a.css"><img src="{run.address}/a.png">'
        "<p>The cloakroom is beside the main door.</p>\r\n--part--\r\n"
    )
    begun = run.fetch("/api/documents", form.encode(), "multipart/form-data; boundary=part")

    def job() -> dict[str, Any]:
        return dict(json.loads(run.fetch(f"/api/jobs/{json.loads(begun)['id']}")))

    comes_true(lambda: job()["state"] != "working", READING_S)
    if job()["state"] != "done":
        raise UsherError(f"The upload did not finish. {job()['error'] or 'Run it again.'}")


def _command(run: WholeRun, traced: Sequence[str], *words: str) -> None:
    command = [*traced, *USHER, *words]
    done = subprocess.run(command, env=run.environment, capture_output=True, text=True)
    if done.returncode:
        raise UsherError(f"`usher {words[0]}` failed. {done.stderr.strip()}")
