"""Text to speech with Piper, with the length of every phoneme.

A voice is run in two halves, so that a long clause begins as soon as a short one. The second half
turns frames into samples and needs about 30 MB for each second of them. It sees only a frame's
neighbours, so it can be run on a stretch at a time with the same result.
"""

import contextlib
import itertools
import json
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import Phoneme, Samples, Speech, usual_gain
from firmware_app.engines.onnx_options import session_from, session_options
from firmware_app.engines.preparation.manifest import sha256_of

# In frames, of about 12 ms. The first plays while the second is made.
FIRST_STRETCH, STRETCH = 40, 96
NEIGHBOURS = 12
_FIRST_WEIGHT = "dec.conv_pre.weight"


class PiperSpeaker:
    def __init__(self, path: Path, threads: int) -> None:
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
            self.fingerprint = sha256_of(path) + sha256_of(Path(f"{path}.json"))
            self._session = VoiceSession(path, threads)
            self._voice = PiperVoice(self._session, config)
            self.speak("a", 1.0)  # also loads the phonemiser, which the first reply would wait for
        except Exception as error:  # protobuf, onnxruntime and Piper share no narrower base
            raise UsherError(
                f"{path} is not a Piper voice that loads. Replace it and its .json file."
            ) from error

    def speak(self, text: str, pace: float) -> Speech:
        return deque(self.stream(text, pace), maxlen=1)[0]

    def stream(self, text: str, pace: float) -> Iterator[Speech]:
        rate = self._voice.config.sample_rate
        try:
            phonemes = self._phonemes(text, pace)
        finally:
            stretches = self._session.sound()
        raw = samples = np.zeros(0, np.float32)
        gain = 0.0
        for stretch, more in stretches:
            # It plays before its loudness is known, so the gain glides to suit what there is.
            raw = np.concatenate([raw, stretch])
            before, gain = gain, usual_gain(raw, rate)
            glide = np.linspace(before or gain, gain, len(stretch), dtype=np.float32)
            samples = np.concatenate([samples, (stretch * glide).clip(-1, 1)])
            if more and phonemes:
                to_come_s = max(1 / rate, phonemes[-1].end_s - len(samples) / rate)
                yield Speech(samples, rate, phonemes, to_come_s)
        yield Speech(samples, rate, phonemes)

    def _phonemes(self, text: str, pace: float) -> tuple[Phoneme, ...]:
        config = self._voice.config
        options = SynthesisConfig(length_scale=config.length_scale / pace)
        phonemes, start_s = [], 0.0
        # Piper would read [[...]] as raw phonemes.
        for chunk in self._voice.synthesize(text.replace("[", " "), options, True):
            for timed in chunk.phoneme_alignments or []:
                end_s = start_s + int(timed.num_samples) / config.sample_rate
                phonemes.append(Phoneme(timed.phoneme, start_s, end_s))
                start_s = end_s
        return tuple(phonemes)


def _halves(path: Path) -> list[bytes]:
    """A voice with several speakers, or laid out in another way, stays whole."""
    model = onnx.load(path)
    with contextlib.suppress(ValueError):  # the voice already reports its lengths
        add_alignment_output(model)
    graph = model.graph
    at = next((n for n, node in enumerate(graph.node) if _FIRST_WEIGHT in node.input), 0)
    nodes, cut = graph.node[at:], graph.node[at].input[0]
    needed = {name for node in nodes for name in node.input if name}
    needed -= {name for node in nodes for name in node.output}
    weights = [each for each in graph.initializer if each.name in needed]
    if not at or needed - {each.name for each in weights} != {cut}:
        return [model.SerializeToString()]
    frames = onnx.helper.make_tensor_value_info(cut, onnx.TensorProto.FLOAT, None)
    second = onnx.helper.make_model(
        onnx.helper.make_graph(nodes, "samples", [frames], graph.output[:1], weights),
        opset_imports=model.opset_import,
        ir_version=model.ir_version,
    )
    del graph.node[at:]
    graph.output[0].CopyFrom(frames)
    return [model.SerializeToString(), second.SerializeToString()]


class VoiceSession:
    """Stands in for Piper's session. A run gives the phonemes' lengths, and no sound yet."""

    def __init__(self, path: Path, threads: int) -> None:
        self._first, *rest = (
            session_from(part, session_options(threads)) for part in _halves(path)
        )
        self._second = rest[0] if rest else None
        self._left: list[NDArray[np.float32]] = []

    def run(self, outputs: None, inputs: dict[str, Any]) -> list[Any]:
        result, *lengths = self._first.run(outputs, inputs)
        self._left.append(result)
        return [np.zeros(2, np.float32), *lengths]

    def sound(self) -> Iterator[tuple[Samples, bool]]:
        """That of the runs since the last call, a stretch at a time, and whether more follows."""
        left, self._left = self._left, []
        steps = [(each, span) for each in left for span in self._spans(each.shape[-1])]
        return ((self._render(*step), n + 1 < len(steps)) for n, step in enumerate(steps))

    def _spans(self, count: int) -> Iterator[tuple[int, int]]:
        edges = range(FIRST_STRETCH, count - NEIGHBOURS, STRETCH) if self._second else ()
        return itertools.pairwise([0, *edges, count])

    def _render(self, frames: NDArray[np.float32], span: tuple[int, int]) -> Samples:
        if not self._second:
            return frames.ravel()
        start, end = span
        first = max(0, start - NEIGHBOURS)
        seen = frames[..., first : end + NEIGHBOURS]
        (sound,) = self._second.run(None, {self._second.get_inputs()[0].name: seen})
        return np.ravel(sound.reshape(seen.shape[-1], -1)[start - first : end - first])
