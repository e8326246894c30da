"""The `usher` command: its arguments, and how mistakes are reported."""

import argparse
import importlib
import signal
import sys
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import NoReturn

from firmware_app.cli.common import BENCH_PARTS
from firmware_app.contracts.errors import UsherError
from firmware_app.runtime.logs import log_privately


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow enough to make a pause late

        print(version("usher-avatar"))
        parser.exit()


def _local_time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 2030-01-31T14:30") from None


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 2030-01-31") from None


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _id(text: str) -> str:
    if not (text.strip() and text.isprintable() and len(text) <= 100):
        raise argparse.ArgumentTypeError("an ID has 1 to 100 printable characters")
    return text


def _add_control(control: argparse.ArgumentParser) -> None:
    actions = control.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def add(
        name: str, does: str, number: bool = False, text: bool = False
    ) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=does)
        action.add_argument("--json", action="store_true", help="print the answer as JSON")
        if number:
            action.add_argument("number", type=int, metavar="NUMBER")
        if text:
            action.add_argument("text", nargs="+", metavar="TEXT")
        return action

    add("status", "the orders in force, and all that waits for you")
    actions.add_parser("watch", help="print each change in the status")
    add("pause", "fall silent and stop listening")
    add("resume", "go on after a pause")
    add("stop", "as pause, and end the visit")
    add("start", "go on after a stop")
    add("say", "say this now", text=True)
    add("override", "say this in place of the reply under way", text=True)
    goal = add("goal", "have it mention something to each visitor", text=True)
    goal.add_argument("--minutes", type=float, metavar="N", help="for how long")
    add("drop-goals", "drop the goals that were set by command")
    levels = "approve-replies, approve-actions or autonomous"
    add("autonomy", "what waits for approval").add_argument("level", metavar="LEVEL", help=levels)
    for name in ("allow", "deny"):
        rule = add(name, f"{name} what waits under a number, or every action of a name")
        rule.add_argument("what", type=lambda text: int(text) if text.isdecimal() else text)
    add("seen", "tell the visitor that you have seen an escalation", number=True)
    add("answer", "answer an escalation", number=True, text=True)
    add("pulse", "pulse a GPIO line").add_argument("line", metavar="LINE")
    attend = add("attend", "attend to one person, or with no track to everyone")
    attend.add_argument("track", type=int, nargs="?", metavar="TRACK")
    token = actions.add_parser("token", help="print the operator's token")
    token.add_argument("--new", action="store_true", help="replace it first")


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="usher", description="An offline talking avatar.")
    top.add_argument("--version", action=_Version, nargs=0, help="print the version")
    command = top.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser

    run = command("run", help="run the appliance on the real devices")
    run.add_argument("--no-display", action="store_true", help="do not open a screen")
    run.add_argument("--port", type=_port, help="the console's port")
    run.add_argument("--lan", action="store_true", help="offer the console to the LAN, over HTTPS")
    run.add_argument("--now", type=_local_time, metavar="TIME", help="set the local clock")
    run.add_argument(
        "--timings", type=Path, metavar="FILE", help="log each step's time, without words"
    )

    demo = command("demo", help="replay an example visit, and write it as a video")
    demo.add_argument("--out", type=Path, default=Path("usher-demo"), help="the folder to write")

    chat = command("chat", help="type to it; a blank line starts a new visit")
    chat.add_argument("--json", action="store_true", help="one JSON line for each reply")
    chat.add_argument("--now", type=_local_time, metavar="TIME", help="set the local clock")
    chat.add_argument("--visitor", type=_id, metavar="ID", help="type as this identified visitor")

    replay = command("replay", help="run the appliance with files in place of devices")
    replay.add_argument("scene", type=Path, metavar="SCENE.json")
    replay.add_argument("--out", type=Path, required=True, metavar="DIR")
    replay.add_argument("--video", action="store_true", help="also write face.mp4")
    replay.add_argument("--now", type=_local_time, metavar="TIME", help="set the local clock")
    replay.add_argument(
        "--until-answered", action="store_true", help="end once the last cue has had its reply"
    )

    knowledge = command("knowledge", help="the venue's documents")
    action = knowledge.add_subparsers(dest="action", required=True, metavar="ACTION").add_parser
    add = action("add", help="add files, replacing any of the same name")
    add.add_argument("files", type=Path, nargs="+", metavar="FILE")
    add.add_argument("--from", dest="first_day", type=_day, metavar="DATE", help="first valid day")
    add.add_argument("--until", dest="last_day", type=_day, metavar="DATE", help="last valid day")
    add.add_argument("--dates", choices=["dmy", "mdy"], help="how to read a date like 01/02/2030")
    action("list", help="list the documents")
    action("show", help="show what was understood").add_argument("name", metavar="NAME")
    answer = action("answer", help="type the answer to a question")
    answer.add_argument("question", metavar="QUESTION")
    answer.add_argument("answer", metavar="ANSWER")
    action("unanswered", help="list the questions that it could not answer")
    action("remove", help="remove a document").add_argument("name", metavar="NAME")

    visitors = command("visitors", help="the people that it remembers")
    action = visitors.add_subparsers(dest="action", required=True, metavar="ACTION").add_parser
    action("list", help="list them")
    action("export", help="print all that is held on one").add_argument(
        "id", type=_id, metavar="ID"
    )
    action("forget", help="erase one").add_argument("id", type=_id, metavar="ID")

    persona = command("persona", help="its character")
    action = persona.add_subparsers(dest="action", required=True, metavar="ACTION").add_parser
    action("list", help="list the presets")
    action("reset", help="undo what experience has done to its traits")

    _add_control(command("control", help="steer the running appliance"))

    trace = command("trace", help="why it said something")
    trace.add_argument("number", type=int, nargs="?", metavar="TURN", help="the last, by default")
    trace.add_argument("--last", type=int, metavar="N", help="how many turns")
    trace.add_argument("--replies", action="store_true", help="one line for each turn")
    trace.add_argument("--since", type=_local_time, metavar="TIME", help="list those from then")
    trace.add_argument("--until", type=_local_time, metavar="TIME", help="list those up to then")
    trace.add_argument("--said", metavar="WORDS", help="list those that hold these words")
    trace.add_argument("--denials", action="store_true", help="list what storage has refused")
    trace.add_argument("--json", action="store_true", help="one JSON line for each")

    console = command("console", help="the way in to the operator's web page")
    action = console.add_subparsers(dest="action", required=True, metavar="ACTION").add_parser
    action("code", help="print the one-time code for the first visit")
    action("reset", help="drop the password and every session, and make a new code")

    backup = command("backup", help="write all that it holds to one file")
    backup.add_argument("file", type=Path, metavar="FILE")
    restore = command("restore", help="replace all that it holds from a backup")
    restore.add_argument("file", type=Path, metavar="FILE")

    doctor = command("doctor", help="check the devices, models, disk and clock")
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
    doctor.add_argument("--quick", action="store_true", help="play no sound and time nothing")

    models = command("models", help="download, verify and convert the profile's models")
    models.add_argument("--quick", action="store_true", help="only fetch what is missing")

    bench = command("bench", help="measure this machine, and print JSON")
    bench.add_argument("parts", nargs="*", metavar="PART", help=", ".join(BENCH_PARTS))
    bench.add_argument("--venue", type=Path, metavar="DIR", help="documents and questions.jsonl")
    bench.add_argument("--now", type=_local_time, metavar="TIME", help="the venue's clock")
    bench.add_argument("--recordings", type=Path, metavar="DIR", help="pocketsphinx's test data")
    for flag, what in (("--room", "a room's response"), ("--voice", "a visitor's Piper voice")):
        bench.add_argument(flag, type=Path, action="append", metavar="FILE", help=what)
    bench.add_argument("--noise", type=Path, metavar="FILE", help="a recording of noise")
    for flag, what in (
        ("--faces", "clips of people facing a camera"),
        ("--speech", "recordings of real voices, in voices/ and strangers/"),
    ):
        bench.add_argument(flag, type=Path, metavar="DIR", help=what)
    bench.add_argument("--bystanders", type=Path, metavar="FILE", help="two people talking")
    bench.add_argument(
        "--questions", type=int, choices=range(3, 151), default=36, metavar="N", help="for gaps"
    )
    for flag, most, default in (("--minutes", 10_080, 45), ("--turns", 100_000, 300)):
        choices = range(1, most + 1)
        bench.add_argument(
            flag, type=int, choices=choices, default=default, metavar="N", help="for soak"
        )
    return top


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    log_privately()
    # Being stopped unwinds like Ctrl-C, so that nothing is left half-written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # Imported late, so that a light command does not wait for the engines' libraries.
        importlib.import_module(f"firmware_app.cli.{arguments.command}").main(arguments)
    except UsherError as error:
        return _fail(str(error))
    except BrokenPipeError:
        sys.stdout = None  # or Python would try to flush it again, and complain
        return 1
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        return _fail(
            f"{error.strerror or error}{where}. Check the path, its rights and free space."
        )
    except KeyboardInterrupt:
        return 130
    return 0


def _fail(message: str) -> int:
    print("usher:", *message.splitlines(), file=sys.stderr)
    return 1
