"""Runs the whole appliance on a scene, in real time, and writes what happened."""

import json
import resource
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
import soundfile

from firmware_app.app.appliance import Appliance, Setup
from firmware_app.app.startup import started
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.face import FPS, Frame
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.speech import Samples
from firmware_app.devices.replayed.camera import ReplayedCamera
from firmware_app.devices.replayed.recorded import (
    RecordedBoards,
    RecordedOutputs,
    ScriptedTaps,
    UnseenScreen,
)
from firmware_app.devices.replayed.room import Room
from firmware_app.devices.replayed.scene import (
    ROOM_RATE,
    Cue,
    ReplySpan,
    Scene,
    Schedule,
    read_sound,
)
from firmware_app.modules.formation.drawing.painter import Painter
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.runtime.worker import ThreadWorker
from firmware_app.settings.loading import load_settings

SIZE = (800, 480)
LOGGED_OF_A_CUE = {"audio", "type", "tap", "camera", "degrees"}
CLOSING_S = 1.5  # how long a scene that ends early runs on after its last reply


@dataclass(frozen=True)
class Options:
    video: bool = False
    until_answered: bool = False
    now: datetime | None = None
    on_started: Callable[[Appliance], None] | None = None


class _Log:
    """Keeps the events, and tells the schedule when replies begin and end."""

    def __init__(self, schedule: Schedule) -> None:
        self._replies = schedule.replies
        self.start: float | None = None
        self.events: list[tuple[float, str, dict[str, object]]] = []

    def __call__(self, event: str, at: float, **fields: object) -> None:
        t = 0.0 if self.start is None else at - self.start
        self.events.append((t, event, fields))
        if event == "speaking":
            self._replies.append(ReplySpan(t))
        elif event == "said":
            self._replies[-1].end = t


def replay(scene: Scene, data: Path, out: Path, options: Options) -> None:
    """The files appear in `out` only once all of them are whole."""
    settings = load_settings(data)
    settings = settings.model_copy(update={"array": scene.array(settings.array)})
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=out) as name:
        folder = Path(name)
        try:
            frames = _run(scene, data, settings, folder, options)
        except soundfile.LibsndfileError as error:
            raise UsherError(f"Cannot write sound in {out}. Check for a full disk.") from error
        if options.video:
            _film(frames, settings, folder)
        for file in folder.iterdir():
            file.replace(out / file.name)


def _run(
    scene: Scene, data: Path, settings: Settings, folder: Path, options: Options
) -> list[tuple[float, Frame]]:
    clock = SystemClock(options.now)
    room = Room(scene, settings.audio.volume, clock)
    log = _Log(room.schedule)
    frames: list[tuple[float, Frame]] = []
    screen = UnseenScreen(SIZE)
    taps = ScriptedTaps(screen.tap, lambda name: log("missed", clock.monotonic(), tap=name))
    camera = ReplayedCamera(clock) if scene.has_camera else None
    boards, troubles = RecordedBoards(clock), TroubleList()
    outputs = RecordedOutputs(clock, log)
    setup = Setup(
        data, settings, clock, troubles, room, log, camera=camera, boards=boards, outputs=outputs
    )
    with (
        closing(ThreadWorker("room")) as room_thread,
        started(setup) as appliance,
        (folder / "frames.jsonl").open("w") as frame_log,
    ):

        def on_cue(t: float, cue: Cue) -> None:
            log("cue", start + t, **cue.model_dump(include=LOGGED_OF_A_CUE, exclude_none=True))
            if camera and cue.sets_camera:
                camera.show(scene.film(cue))
            if cue.type:
                appliance.type(cue.type)
            if cue.control:
                appliance.thread.submit(appliance.obey(cue.control))
            if cue.touch:
                appliance.touch()
            for name in cue.tap or ():
                taps.add(t, name)

        def on_frame(frame: Frame) -> bool:
            t = clock.monotonic() - start
            print(json.dumps(_described(t, frame)), file=frame_log)
            taps.step(t, lambda: presenter.targets)
            if options.video:  # drawn again afterwards, so that encoding cannot make frames late
                frames.append((t, frame))
            answered_at = room.schedule.last_reply_end() if options.until_answered else None
            return not playing.done() and (answered_at is None or t < answered_at + CLOSING_S)

        if options.on_started:
            options.on_started(appliance)
        presenter = appliance.presenter(screen)
        print("Usher is ready", flush=True)
        start = log.start = clock.monotonic()
        playing = room_thread.submit(lambda: room.play(start, folder, on_cue))
        pacing = appliance.run_face(presenter, on_frame)
    playing.result()
    taps.give_up()

    events = sorted(log.events, key=lambda event: event[0])
    lines = (json.dumps({"t": round(t, 3), "event": name, **rest}) for t, name, rest in events)
    (folder / "events.jsonl").write_text("".join(f"{line}\n" for line in lines))
    if settings.body.rig:
        (folder / "servos.jsonl").write_text("".join(_pulses(boards, start)))
    peak_rss_mb = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
    summary = vars(pacing) | {"peak_rss_mb": peak_rss_mb, "underruns": room.underruns}
    (folder / "summary.json").write_text(json.dumps(summary))
    return frames


def _described(t: float, frame: Frame) -> dict[str, object]:
    pose = frame.pose
    line = {
        "t": round(t, 4),
        "activity": frame.activity,
        "jaw_open": round(pose.shapes.get("jawOpen", 0.0), 3),
        "gaze_degrees": round(pose.head_yaw + pose.gaze_yaw, 1),
        "page": frame.panel.page.name.lower() if frame.panel else None,
    }
    return line | {"trouble": frame.trouble} if frame.trouble else line


def _pulses(boards: RecordedBoards, start: float) -> Iterator[str]:
    for sent in boards.sent:
        pulse_us = round(sent.pulse_us, 1) if sent.powered else None
        where = {"bus": sent.board.bus, "address": sent.board.address, "output": sent.output}
        yield json.dumps({"t": round(sent.at - start, 3), **where, "pulse_us": pulse_us}) + "\n"


def _film(frames: Sequence[tuple[float, Frame]], settings: Settings, folder: Path) -> None:

    sound = read_sound(folder / "speaker.wav") + read_sound(folder / "visitor.wav")
    painter = Painter(SIZE, settings.display.rotation, settings.look, True)

    def pictures() -> Iterator[memoryview]:
        """Whichever frame was on the screen in the middle of each of the video's."""
        shown = 0
        for index in range(len(sound) * FPS // ROOM_RATE if frames else 0):
            while shown + 1 < len(frames) and frames[shown + 1][0] <= (index + 0.5) / FPS:
                shown += 1
            yield painter.paint(frames[shown][1])

    _write_video(folder / "face.mp4", pictures(), sound.clip(-1, 1))


def _write_video(path: Path, pictures: Iterable[memoryview], sound: Samples) -> None:
    """As MP4. The pictures are BGRA, one for each frame."""
    import av  # large, and seldom needed

    with av.open(str(path), "w", options={"movflags": "faststart"}) as file:
        video = file.add_stream("h264", FPS, {"crf": "20", "preset": "veryfast"})
        video.width, video.height, video.pix_fmt = *SIZE, "yuv420p"
        audio = file.add_stream("aac", ROOM_RATE, layout="mono")
        for index, picture in enumerate(pictures):
            pixels = np.frombuffer(picture, np.uint8).reshape(SIZE[1], SIZE[0], 4)
            file.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "bgra")))
            first = index * ROOM_RATE // FPS
            if len(block := sound[first : (index + 1) * ROOM_RATE // FPS]):
                frame = av.AudioFrame.from_ndarray(block[np.newaxis], "fltp", "mono")
                frame.sample_rate, frame.pts = ROOM_RATE, first
                file.mux(audio.encode(frame))
        file.mux(video.encode())
        file.mux(audio.encode())
