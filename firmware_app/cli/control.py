"""`usher control`"""

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from firmware_app.admin.client import send
from firmware_app.cli import printable
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import GiveCommand, ReadStatus
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import data_folder

WATCH_EVERY_S = 0.5
_FIELDS = ("level", "text", "minutes", "what", "number", "line", "track")


def main(arguments: Namespace) -> None:
    data = data_folder()
    match arguments.action:
        case "token":
            # Imported late, since a pause must not wait for it.
            from firmware_app.admin.console.credentials import read_token, renew_token

            print(renew_token(data) if arguments.new else read_token(data))
        case "status":
            status = send(data, ReadStatus())
            print(json.dumps(status) if arguments.json else "\n".join(_described(status)))
        case "watch":
            _watch(data)
        case _:
            _command(data, arguments)


def _command(data: Path, arguments: Namespace) -> None:
    given = {name: value for name, value in vars(arguments).items() if name in _FIELDS}
    if "text" in given:
        given["text"] = " ".join(given["text"])
    receipt = send(data, GiveCommand({"command": arguments.action, **given}))
    if arguments.json:
        print(json.dumps(receipt))
    elif receipt["accepted"]:
        print(f"accepted: {receipt['reason']}")
    if not receipt["accepted"]:
        raise UsherError(f"rejected ({receipt['error']}): {receipt['reason']}")


def _watch(data: Path) -> None:
    """Print each line of the status once, and ring the terminal's bell for what needs an answer."""
    shown: list[str] = []
    while True:
        lines = _described(send(data, ReadStatus()))
        for line in lines:
            if line not in shown:
                print("\a" * line.startswith(("Escalation", "Approve")) + line, flush=True)
        shown = lines
        SystemClock().sleep(WATCH_EVERY_S)


def _described(status: dict[str, Any]) -> list[str]:
    return list(map(printable, _lines(status)))


def _lines(status: dict[str, Any]) -> Iterator[str]:
    mode = status["mode"]
    if not status["live"]:
        mode = f"not running (when it is, its mode will be {mode})"
    yield f"Usher is {mode}. Autonomy: {status['autonomy']}."
    if status["denied"]:
        yield f"Denied: {', '.join(sorted(status['denied']))}"
    for goal in status["mentions"]:
        yield f"Goal until {_minute(goal['until'])}: {goal['line']}"
    if tracks := status.get("tracks"):
        only = "" if status["attending"] is None else f", attending to {status['attending']}"
        yield f"Tracks in view: {', '.join(map(str, tracks))}{only}"
    for each in status.get("actions", ()):
        outcome = "done" if each["done"] else f"not done, as {each['why']}"
        action = f"{each['action']} {each['target']}".rstrip()
        yield f"Action at {each['at']}: {action}: {outcome}"
    for each in status["escalations"]:
        since = f"{each['progress']}, raised {_minute(each['raised_at'])}"
        matter = ": ".join(filter(None, (each["matter"], each["kind"])))
        head = f"Escalation {each['number']} ({matter}, {since})"
        yield " ".join(filter(None, (head, each["detail"], _quoted(each.get("heard")))))
    for each in status.get("approvals", ()):
        head = f"Approve {each['kind']} {each['number']}? {each['proposal']}"
        yield f"{head} {_quoted(each['heard'])}".rstrip()


def _quoted(heard: str | None) -> str:
    return f'(The visitor said: "{heard}")' if heard else ""


def _minute(moment: str) -> str:
    return moment[:16].replace("T", " ")
