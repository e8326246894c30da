"""The command line of scripts/peer, which runs in Pipecat's environment."""

import asyncio
import os
import sys
from argparse import Namespace
from pathlib import Path

from firmware_app.cli import run_command
from firmware_app.cli.arguments import Parser


def main(arguments: Namespace) -> None:
    # The libraries read these as they load. Importing our engines' package turns off
    # onnxruntime's telemetry and OpenMP's spinning, as it does for Usher.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Smart Turn's would spin beside the rest
    os.environ.setdefault("LOGURU_LEVEL", "WARNING")
    import firmware_app.engines  # noqa: F401
    from scripts.bench.peer.bot import run_bot

    asyncio.run(run_bot(arguments.venue))


if __name__ == "__main__":
    parser = Parser(prog="scripts/peer", description="Runs the Pipecat peer.")
    parser.add_argument(
        "venue", type=Path, metavar="VENUE_FOLDER", help="a folder like config/venues/garden"
    )
    sys.exit(run_command(main, parser.parse_args()))
