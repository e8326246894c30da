// Makes this browser the kiosk's loudspeaker and, if asked, its microphone.

import { address, socket } from "../api.js";

const LEAD_S = 0.12; // held back, so that an uneven network leaves no holes in the voice
const MOST_BEHIND_S = 1;
const MOST_UNSENT_BYTES = 200_000;
const TAKEN = 4409;

const MICROPHONE_TROUBLES = {
  NotAllowedError:
    "The browser has blocked the microphone. Allow it beside the address bar, and try again.",
  NotFoundError: "This device has no microphone. You can type instead.",
};

/** Without a type of its own, an iPhone's silent switch mutes the voice. */
function useSession(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}

export class SoundLine {
  #context = new AudioContext();
  #socket = socket(address("/api/sound", { rate: this.#context.sampleRate }));
  #playedTo = 0;
  #behindS = LEAD_S;
  #microphone = null;

  /** `onEnd` is given the reason if the line breaks. */
  constructor(onEnd) {
    // Safari starts suspended, and resumes only within the tap that made this.
    this.#context.resume();
    useSession("playback");
    this.ready = new Promise((resolve) => {
      this.#socket.onopen = resolve;
      this.#socket.addEventListener("close", resolve);
    });
    this.#socket.onmessage = ({ data }) => this.#play(data);
    this.#socket.onclose = ({ code }) => {
      this.close();
      onEnd(
        code === TAKEN
          ? "Another browser is using the kiosk’s sound."
          : "The sound was cut off. Please turn it on again.",
      );
    };
  }

  get delayMs() {
    return 1000 * (this.#behindS + (this.#context.outputLatency ?? 0));
  }

  get isListening() {
    return this.#microphone !== null;
  }

  /** `onLevel` is given the loudest sample of each block, from 0 to 1. */
  async listen(onLevel) {
    if (!navigator.mediaDevices)
      throw new Error(
        "A browser gives its microphone only to an https address. You can type instead.",
      );
    useSession("play-and-record");
    const wanted = { channelCount: 1, echoCancellation: true };
    await this.#context.audioWorklet.addModule("/static/sound/capture.js");
    const stream = await navigator.mediaDevices.getUserMedia({ audio: wanted }).catch((error) => {
      throw new Error(
        MICROPHONE_TROUBLES[error.name] ??
          "The microphone could not be opened. Another program may be using it.",
      );
    });
    this.#microphone = { stream };
    if (this.#socket.readyState > WebSocket.OPEN) return this.stopListening();
    const capture = new AudioWorkletNode(this.#context, "capture", { numberOfOutputs: 0 });
    capture.port.onmessage = ({ data }) => {
      if (
        this.#socket.readyState === WebSocket.OPEN &&
        this.#socket.bufferedAmount < MOST_UNSENT_BYTES
      )
        this.#socket.send(data);
      onLevel(data.reduce((most, sample) => Math.max(most, sample), 0) / 32767);
    };
    this.#microphone.source = this.#context.createMediaStreamSource(stream);
    this.#microphone.source.connect(capture);
  }

  stopListening() {
    this.#microphone?.source?.disconnect();
    this.#microphone?.stream.getTracks().forEach((track) => track.stop());
    this.#microphone = null;
    useSession("playback");
  }

  close() {
    this.stopListening();
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#context.close();
  }

  #play(message) {
    const samples = Float32Array.from(new Int16Array(message, 4), (sample) => sample / 32768);
    const now = this.#context.currentTime;
    if (!samples.length || this.#playedTo > now + MOST_BEHIND_S) return;
    const buffer = new AudioBuffer({
      length: samples.length,
      sampleRate: new DataView(message).getUint32(0, true),
    });
    buffer.copyToChannel(samples, 0);
    if (this.#playedTo < now) this.#playedTo = now + LEAD_S;
    this.#behindS += (this.#playedTo - now - this.#behindS) / 10;
    const block = new AudioBufferSourceNode(this.#context, { buffer });
    block.connect(this.#context.destination);
    block.start(this.#playedTo);
    this.#playedTo += buffer.duration;
  }
}
