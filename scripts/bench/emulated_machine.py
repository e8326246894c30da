"""An x86-64 machine under QEMU that sees this one's files, read-only, and has a disk of its own."""

import lzma
import shlex
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

from firmware_app.contracts.errors import UsherError

TOOLS = ("mmdebstrap", "qemu-system-x86_64", "modprobe", "mke2fs")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
MODULES = ("virtio_pci", "virtio_blk", "virtio_console", "9pnet_virtio", "9p", "ext4")
PORT, DISK = "/dev/vport0p1", Path("/mnt")  # as the program inside sees them
INIT = """#!/busybox sh
for module in /*.ko; do /busybox insmod $module; done
/busybox mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 host /host
/busybox mount -t devtmpfs dev /host/dev
/busybox mount -t proc proc /host/proc
/busybox mount -t sysfs sys /host/sys
/busybox mount -t ext4 /host/dev/vda /host{disk}
exec /busybox chroot /host /usr/bin/env -C {folder} HOME={disk} TMPDIR=/dev \\
    LC_ALL=C.UTF-8 {python} -B -c 'import {module} as it; it.main()'
"""


def _run(*command: object, folder: Path | None = None) -> str:
    words = list(map(str, command))
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


class Machine:
    def __init__(self, folder: Path, module: str, files: Path) -> None:
        """It runs that module's `main` under Debian's kernel, with those files on its disk."""
        if not all(map(shutil.which, TOOLS)):
            raise UsherError("This needs mmdebstrap, qemu-system-x86, kmod and e2fsprogs.")
        self._folder, self.log = folder, folder / "console.log"
        root, start = folder / "root", folder / "start"
        packages = "--include=linux-image-amd64,busybox-static"
        _run(
            "mmdebstrap",
            "-q",
            "--variant=extract",
            f"--keyring={KEYRING}",
            packages,
            "trixie",
            root,
        )
        [self._kernel] = root.glob("boot/vmlinuz-*")
        version = self._kernel.name.removeprefix("vmlinuz-")
        (start / "host").mkdir(parents=True)
        _run("depmod", "-b", root / "usr", version)
        needed = _run("modprobe", "-d", root / "usr", "-S", version, "-aD", *MODULES).split()
        for order, file in enumerate(dict.fromkeys(each for each in needed if ".ko" in each)):
            (start / f"{order:02}.ko").write_bytes(lzma.decompress(Path(file).read_bytes()))
        shutil.copy(root / "usr/bin/busybox", start)
        here = {"folder": shlex.quote(str(Path.cwd())), "python": shlex.quote(sys.executable)}
        (start / "init").write_text(INIT.format(disk=DISK, module=module, **here))
        (start / "init").chmod(0o755)
        _run("sh", "-c", "find . | ./busybox cpio -o -H newc >../initrd 2>/dev/null", folder=start)
        _run("mke2fs", "-q", "-t", "ext4", "-d", files, folder / "disk", "600M")

    @contextmanager
    def powered(self) -> Iterator[Connection]:
        """Gives the other end of its PORT. Leaving cuts the power: all in its memory is lost."""
        ours, theirs = socket.socketpair()
        options: dict[str, list[object]] = {
            "-accel": ["tcg"],
            "-cpu": ["max"],
            "-m": ["1500"],
            "-display": ["none"],
            "-kernel": [self._kernel],
            "-initrd": ["initrd"],
            "-append": ["console=ttyS0 quiet panic=-1 mitigations=off"],
            "-serial": [f"file:{self.log.name}"],
            "-chardev": [f"socket,id=line,fd={theirs.fileno()}"],
            "-device": ["virtio-serial", "virtserialport,chardev=line,nr=1"],
            "-virtfs": [
                "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"
            ],
            "-drive": ["file=disk,format=raw,if=virtio"],
        }
        given = [
            str(word) for flag, each in options.items() for one in each for word in (flag, one)
        ]
        command = ["qemu-system-x86_64", "-nodefaults", "-no-reboot", *given]
        with theirs:
            qemu = subprocess.Popen(command, cwd=self._folder, pass_fds=[theirs.fileno()])
        with qemu, Connection(ours.detach()) as line:
            try:
                yield line
            finally:
                qemu.kill()
