"""A private PulseAudio server that stands in for a microphone and a loudspeaker."""

import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from scripts.bench.processes import child, comes_true
from scripts.bench.tape import RATE, Tape

START_TIMEOUT_S = 20
_INSTALL = "Install pulseaudio, pulseaudio-utils and libasound2-plugins."
_DOUBLED = 82_570  # PulseAudio's volumes are cubic, and 65,536 changes nothing


@dataclass(frozen=True)
class SoundServer:
    variables: dict[str, str]  # these make it a program's default ALSA and PulseAudio device
    tape: Tape

    def say(self, recording: Path) -> None:
        """Play it into the microphone, to its end."""
        played = subprocess.run(
            ["paplay", "--device=visitor", "--latency-msec=50", recording.absolute()],
            env=os.environ | self.variables,
            capture_output=True,
        )
        if played.returncode:
            raise UsherError(f"{recording} does not play. Check that it is a WAV file.")


@contextmanager
def sound_server(echo: bool = False) -> Iterator[SoundServer]:
    """With `echo`, the microphone hears the loudspeaker at full strength and with no delay."""
    for tool in ("pulseaudio", "parec", "paplay"):
        if not shutil.which(tool):
            raise UsherError(f"Virtual sound devices need {tool}. {_INSTALL}")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="usher-sound-")))
        socket, script, alsa = folder / "socket", folder / "server.pa", folder / "alsa.conf"
        script.write_text("\n".join(_wiring(socket, echo)) + "\n")
        alsa.write_text("pcm.default.type pulse\nctl.default.type pulse\n")
        variables = {
            "PULSE_SERVER": f"unix:{socket}",
            "PULSE_COOKIE": str(folder / "cookie"),
            "ALSA_CONFIG_PATH": str(alsa),
        }
        private = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        command = ["pulseaudio", "-n", f"--file={script}", "--use-pid-file=no", "--daemonize=no"]
        server = stack.enter_context(child([*command, "--exit-idle-time=60"], private))
        comes_true(lambda: socket.exists() or server.poll() is not None, START_TIMEOUT_S)
        if not socket.exists():
            raise UsherError(f"PulseAudio did not start. {_INSTALL}")
        tape = stack.enter_context(_recording(private | variables))
        yield SoundServer(variables, tape)


def _wiring(socket: Path, echo: bool) -> Iterator[str]:
    """The room is one stereo sink: the visitor speaks on its left and the program on its right."""
    mono = "channels=1 channel_map=mono"
    # A rewind would rewrite sound that the microphone has already delivered.
    yield "load-module module-null-sink sink_name=room rate=48000 channels=2 norewinds=1"
    for name, side in (("visitor", "front-left"), ("speaker", "front-right")):
        yield (
            f"load-module module-remap-sink sink_name={name} master=room {mono} "
            f"master_channel_map={side} remix=no"
        )
    microphone = f"load-module module-remap-source source_name=microphone {mono}"
    if echo:
        yield f"{microphone} master=room.monitor"
        yield f"set-source-volume microphone {_DOUBLED}"  # the mix to mono halved both sides
    else:
        yield f"{microphone} master=room.monitor master_channel_map=front-left remix=no"
    yield "set-default-sink speaker"
    yield "set-default-source microphone"
    # Last, so that the socket's existence means that all of the above is in place.
    yield f"load-module module-native-protocol-unix auth-anonymous=1 socket='{socket}'"


@contextmanager
def _recording(environment: dict[str, str]) -> Iterator[Tape]:
    tape = Tape()
    command = ["parec", "--device=room.monitor", "--latency-msec=10"]
    command += [f"--rate={RATE}", "--channels=2", "--format=float32le"]
    with child(command, environment, subprocess.PIPE) as recorder:
        assert recorder.stdout
        reader = threading.Thread(target=tape.record, args=[recorder.stdout], daemon=True)
        reader.start()
        try:
            if not comes_true(lambda: tape.position > 0, START_TIMEOUT_S):
                raise UsherError(f"PulseAudio started but records nothing. {_INSTALL}")
            yield tape
        finally:
            recorder.kill()
            reader.join()
            recorder.stdout.close()
