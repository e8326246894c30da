// An audio worklet: gathers the microphone into 16-bit blocks for the kiosk.

const BLOCK_S = 0.04;

class Capture extends AudioWorkletProcessor {
  block = new Int16Array(Math.round(sampleRate * BLOCK_S));
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.block[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled < this.block.length) continue;
      this.port.postMessage(this.block);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("capture", Capture);
