"""The `usher` command. Each of its commands has a file here, with `main(arguments)`."""

import importlib
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence

from firmware_app.cli.arguments import parser
from firmware_app.contracts.errors import UsherError
from firmware_app.runtime.logs import log_privately


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    log_privately()
    return run_command(_dispatch, arguments)


def _dispatch(arguments: Namespace) -> None:
    # Imported late, so that a light command does not wait for the engines' libraries.
    importlib.import_module(f"firmware_app.cli.{arguments.command}").main(arguments)


def run_command(command: Callable[[Namespace], None], arguments: Namespace) -> int:
    """Gives the exit status. A user's mistake is reported in one line, with no traceback."""
    # Being stopped unwinds like Ctrl-C, so that nothing is left half-written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command(arguments)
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


def printable(line: str) -> str:
    """A visitor's or a document's text must not steer the operator's terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _fail(message: str) -> int:
    print("usher:", *message.splitlines(), file=sys.stderr)
    return 1
