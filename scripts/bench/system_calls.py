"""Sees every address that a program, its libraries and its children connect or send to."""

import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from firmware_app.contracts.errors import UsherError

# io_uring could send without any of the others, so setting it up counts as sending.
CALLS = "connect,sendto,sendmsg,sendmmsg,io_uring_setup"
ADDRESS = re.compile(r"\{sa_family=AF_(\w+)([^}]*)\}")
ON_THE_DEVICE = ("UNIX", "NETLINK", "UNSPEC")
RESOLVERS = ("systemd/resolve", "avahi")  # a name asked of these leaves in their own datagram
# It calls from a child of its own, which a trace of one process would miss.
CONTROL = """
import os, socket, sys
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
socket.create_connection(("127.0.0.1", int(sys.argv[1])))
socket.socket(type=socket.SOCK_DGRAM).sendto(b"?", ("127.0.0.1", int(sys.argv[2])))
"""


@dataclass(frozen=True)
class Contacts:
    outgoing: list[str]  # loopback too, and attempts that failed
    local: set[str]  # the names of local sockets


def traced(log: Path) -> list[str]:
    """The start of a command."""
    if not shutil.which("strace"):
        raise UsherError("Watching for connections needs strace. Install it.")
    return ["strace", "-f", "--seccomp-bpf", "-qq", "-s", "8", "-e", CALLS, "-A", "-o", str(log)]


def contacts(lines: Iterable[str]) -> Contacts:
    found = Contacts([], set())
    for line in lines:
        if "io_uring_setup(" in line:
            found.outgoing.append("io_uring")
        for family, rest in ADDRESS.findall(line):
            if family not in ON_THE_DEVICE or any(name in rest for name in RESOLVERS):
                found.outgoing.append(f"{family}{rest}")
            elif family == "UNIX":
                found.local.add(rest.partition("=")[2].strip('@"'))
    return found


def control() -> Contacts:
    """What is seen of a program that makes one connection and sends one datagram, both to here."""
    with (
        socket.create_server(("127.0.0.1", 0)) as calls,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        tempfile.NamedTemporaryFile("r", prefix="usher-") as log,
    ):
        datagrams.bind(("127.0.0.1", 0))
        ports = [str(each.getsockname()[1]) for each in (calls, datagrams)]
        command = [*traced(Path(log.name)), sys.executable, "-c", CONTROL, *ports]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise UsherError(f"strace cannot run here: {done.stderr.strip()}. Allow ptrace.")
        return contacts(log)
