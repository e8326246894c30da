"""The commands and options of `usher`. The manual's reference is made from these help texts."""

import argparse
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import NoReturn

_AddCommand = Callable[..., argparse.ArgumentParser]

BENCH_PARTS = ("hearing", "visit", "answers", "spoken")
# These were parts of `usher bench` in 0.1.0, so whoever asks for one is told what became of it.
MOVED_BENCH_PARTS = """gaps own-speech interruptions pauses conduct direction voiceprints
    kills full-disk year replug idle connections soak"""
REMOVED_BENCH_PARTS = """caution search adding long-visit pre-emption ablation month
    social-costs social-gaps sight hall control console"""


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, without the usage."""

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


def _end_of(text: str) -> str:
    """As it was typed, since a day or a minute counts to its end."""
    _local_time(text)
    return text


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


def _bench_part(text: str) -> str:
    if text in BENCH_PARTS:
        return text
    if text in MOVED_BENCH_PARTS.split():
        raise argparse.ArgumentTypeError(f"{text} is now `scripts/study {text}`, in a checkout")
    fate = "was removed" if text in REMOVED_BENCH_PARTS.split() else "is not a part"
    raise argparse.ArgumentTypeError(f"{text!r} {fate}. Choose from {', '.join(BENCH_PARTS)}")


def parser() -> argparse.ArgumentParser:
    top = Parser(prog="usher", description="An offline talking avatar.")
    top.add_argument("--version", action=_Version, nargs=0, help="print the version")
    command = _commands_of(top, dest="command", metavar="COMMAND")
    _add_ways_to_run(command)
    _add_knowledge(command("knowledge", help="manage the venue's documents and typed answers"))
    _add_notice(command("notice", help="tell visitors what is different for a day or a few"))
    _add_visitors(command("visitors", help="see and erase the people that Usher remembers"))
    _add_persona(command("persona", help="list the preset characters, or reset the personality"))
    _add_control(command("control", help="steer the running appliance"))
    _add_trace(command("trace", help="show what Usher said, and why"))
    _add_maintenance(command)
    _add_bench(command("bench", help="measure this machine and a venue, and print JSON"))
    return top


def _commands_of(
    parent: argparse.ArgumentParser, dest: str = "action", metavar: str = "ACTION"
) -> _AddCommand:
    return parent.add_subparsers(dest=dest, required=True, metavar=metavar).add_parser


def _add_now(command: argparse.ArgumentParser) -> None:
    does = "start the local clock at a time such as 2030-05-14T15:05"
    command.add_argument("--now", type=_local_time, metavar="TIME", help=does)


def _add_ways_to_run(command: _AddCommand) -> None:
    run = command("run", help="run the appliance on the real devices")
    option = run.add_argument
    option("--no-display", action="store_true", help="do not open a screen")
    option(
        "--port",
        type=_port,
        metavar="N",
        help="serve the console on this port; by default 8480, or a free one if that is taken",
    )
    option("--lan", action="store_true", help="offer the console to the local network, over HTTPS")
    _add_now(run)
    option(
        "--timings",
        type=Path,
        metavar="FILE",
        help="log the time of each step as JSON lines, without anyone's words",
    )

    demo = command("demo", help="replay an example visit, and write it as a video with sound")
    demo.add_argument(
        "--out",
        type=Path,
        default=Path("usher-demo"),
        metavar="DIR",
        help="write to this folder; by default usher-demo",
    )

    chat = command("chat", help="talk to Usher by typing; a blank line starts a new visit")
    option = chat.add_argument
    option("--json", action="store_true", help="print one JSON line for each line typed")
    _add_now(chat)
    option(
        "--visitor",
        type=_id,
        metavar="ID",
        help="type as this identified visitor, who has consented to be remembered",
    )

    replay = command("replay", help="run the appliance in real time, with files for its devices")
    option = replay.add_argument
    option("scene", type=Path, metavar="SCENE.json", help="what is said and seen, and when")
    option("--out", type=Path, required=True, metavar="DIR", help="write to this folder")
    option("--video", action="store_true", help="also write the face, as face.mp4")
    _add_now(replay)
    option("--until-answered", action="store_true", help="end once the last cue has had its reply")


def _add_knowledge(knowledge: argparse.ArgumentParser) -> None:
    action = _commands_of(knowledge)
    option = action("add", help="add documents, replacing any of the same file name").add_argument
    option("files", type=Path, nargs="+", metavar="FILE", help="if one is at fault, none is added")
    for flag, dest, does in (
        ("--from", "first_day", "use the documents only from this day, such as 2030-05-14"),
        ("--until", "last_day", "use the documents only up to and including this day"),
    ):
        option(flag, dest=dest, type=_day, metavar="DATE", help=does)
    option("--always", action="store_true", help="drop the days of the documents that they replace")
    option(
        "--dates",
        choices=["dmy", "mdy"],
        help="read a date like 01/02/2030 with the day first, or the month first",
    )
    option = action("replace", help="keep only the new copy of a document").add_argument
    option("old", metavar="OLD", help="the older copy, whose corrections and days are kept")
    option("new", metavar="NEW", help="the new copy, which has been added")
    action("list", help="list the documents and typed answers, with their valid days")
    show = action("show", help="print each passage of a document as it would be spoken")
    show.add_argument("name", metavar="NAME", help="the document's file name")
    action("check", help="list what was left out of the documents, and the facts that disagree")
    option = action("answer", help="save a typed answer to a question").add_argument
    option("question", metavar="QUESTION", help="the question, in up to 60 words")
    option("answer", metavar="ANSWER", help="what Usher is to say, in up to 60 words")
    action("unanswered", help="list the questions that Usher could not answer, most asked first")
    action("translate", help="translate the documents into the other languages now, and wait")
    remove = action("remove", help="remove a document or a typed answer")
    remove.add_argument("name", metavar="NAME", help="the file name, or the answer's question")


def _add_notice(notice: argparse.ArgumentParser) -> None:
    action = _commands_of(notice)
    option = action(
        "add", help="add a notice, which overrules the documents on its subject"
    ).add_argument
    option("text", metavar="TEXT", help="what Usher is to say, in up to 40 words")
    for flag, dest, does in (
        ("--from", "first_day", "begin on this day, such as 2030-05-14; by default today"),
        ("--until", "last_day", "end after this day; by default the first"),
    ):
        option(flag, dest=dest, type=_day, metavar="DATE", help=does)
    action("list", help="list the notices that have not ended, with their numbers")
    remove = action("remove", help="remove a notice")
    remove.add_argument("number", type=int, metavar="N", help="its number in the list")


def _add_visitors(visitors: argparse.ArgumentParser) -> None:
    action = _commands_of(visitors)
    action("list", help="print each visitor's ID, name, last visit and expiry")
    for name, does in (
        ("export", "print all that is held on a visitor, as JSON"),
        ("forget", "erase all that is held on a visitor"),
    ):
        action(name, help=does).add_argument("id", type=_id, metavar="ID", help="the visitor's ID")


def _add_persona(persona: argparse.ArgumentParser) -> None:
    action = _commands_of(persona)
    action("list", help="list the preset characters")
    action("reset", help="undo what experience has done to the personality's traits")


def _add_control(control: argparse.ArgumentParser) -> None:
    action = _commands_of(control, metavar="COMMAND")

    def add(name: str, does: str) -> Callable[..., argparse.Action]:
        option = action(name, help=does).add_argument
        option("--json", action="store_true", help="print the answer as JSON")
        return option

    words = "the words to say, in up to 500 characters"
    number = "the escalation's number, as the status gives it"
    add("status", "show the orders in force, who is in view, and all that waits for you")
    action("watch", help="print each change in the status, and ring the bell when you are needed")
    add("pause", "fall silent, and listen only for an emergency")
    add("resume", "go on after a pause")
    add("stop", "pause, and end the visit at once")
    add("start", "go on after a stop")
    for name, does in (
        ("say", "say something now, cutting into any reply"),
        ("override", "say something in place of the reply that is under way or awaits approval"),
    ):
        add(name, does)("text", nargs="+", metavar="TEXT", help=words)
    option = add("goal", "have Usher mention something to each visitor")
    option("text", nargs="+", metavar="TEXT", help="what to mention")
    option("--minutes", type=float, metavar="N", help="keep the goal for this many minutes")
    add("drop-goals", "drop the goals that were set by command")
    option = add("autonomy", "set what has to wait for your approval")
    option("level", metavar="LEVEL", help="approve-replies, approve-actions or autonomous")
    for name in ("allow", "deny"):
        add(name, f"{name} one thing that awaits approval, or every action of a name")(
            "what",
            type=lambda text: int(text) if text.isdecimal() else text,
            metavar="WHAT",
            help="the number that the status gives, or an action's name",
        )
    option = add("seen", "tell the visitor that you have seen an escalation")
    option("number", type=int, metavar="NUMBER", help=number)
    option = add("answer", "give the visitor your answer to an escalation")
    option("number", type=int, metavar="NUMBER", help=number)
    option("text", nargs="+", metavar="TEXT", help=words)
    option = add("pulse", "pulse a GPIO line, whatever its hours and the house rules say")
    option("line", metavar="LINE", help="the line's name in the settings")
    option = add("attend", "look at and answer one person alone, or everyone again")
    option("track", type=int, nargs="?", metavar="TRACK", help="a track in view; none for everyone")
    token = action("token", help="print the operator's token, for the API and for MCP over HTTP")
    token.add_argument("--new", action="store_true", help="replace the token first")


def _add_trace(trace: argparse.ArgumentParser) -> None:
    option = trace.add_argument
    option("number", type=int, nargs="?", metavar="TURN", help="which turn; by default the last")
    option("--last", type=int, metavar="N", help="show the last N turns, up to 1,000")
    option("--replies", action="store_true", help="list the replies, one to a line")
    option("--since", type=_local_time, metavar="TIME", help="list the replies from this time on")
    option("--until", type=_end_of, metavar="TIME", help="list the replies up to this time")
    option("--said", metavar="WORDS", help="list the replies that hold these words")
    option("--denials", action="store_true", help="list each access that storage has refused")
    option("--json", action="store_true", help="print one JSON line for each")


def _add_maintenance(command: _AddCommand) -> None:
    action = _commands_of(command("console", help="get into the operator's web page"))
    action("code", help="print the one-time code for the first login, while no password is set")
    action("reset", help="drop the password and every login, and print a new code")

    backup = command("backup", help="write all that Usher holds to one file, running or not")
    backup.add_argument("file", type=Path, metavar="FILE", help="the file to write")
    restore = command("restore", help="replace all that Usher holds with a backup")
    restore.add_argument("file", type=Path, metavar="FILE", help="the backup to read")

    doctor = command("doctor", help="check the devices, echo, models, disk and clock")
    doctor.add_argument("--json", action="store_true", help="print the findings as JSON")
    doctor.add_argument("--quick", action="store_true", help="play no sound and time nothing")

    models = command("models", help="download, verify and convert the profile's models")
    models.add_argument(
        "--quick", action="store_true", help="fetch what is missing, without hashing what is there"
    )
    models.add_argument(
        "--languages", action="store_true", help="also fetch what all the other languages need"
    )


def _add_bench(bench: argparse.ArgumentParser) -> None:
    bench.add_argument(
        "parts",
        type=_bench_part,
        nargs="*",
        metavar="PART",
        help="hearing (word errors), visit (gaps, late frames and memory), answers (to typed "
        "questions) or spoken (the same, said in a noisy room); by default all four",
    )
    bench.add_argument(
        "--recordings",
        type=Path,
        metavar="DIR",
        help="hear this transcribed speech; by default Debian's pocketsphinx-testdata",
    )
    add_bench_inputs(bench)


def add_bench_inputs(command: argparse.ArgumentParser) -> None:
    """The options that scripts/study shares with `usher bench`."""
    option = command.add_argument
    option(
        "--venue",
        type=Path,
        metavar="DIR",
        help="measure on this folder of documents with a questions.jsonl; by default a sample",
    )
    option(
        "--now", type=_local_time, metavar="TIME", help="the venue's time; by default its now.txt"
    )
    for flag, does in (
        ("--room", "use this room's impulse response in place of the made-up rooms"),
        ("--voice", "give visitors this Piper voice in place of Usher's own; repeat it for more"),
    ):
        option(flag, type=Path, action="append", metavar="FILE", help=does)
    option("--noise", type=Path, metavar="FILE", help="add this recording in place of pink noise")
