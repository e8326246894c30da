// The kiosk's own screen, live, or the face of Try it.

import { pause, socket } from "./api.js";
import { follow } from "./feed.js";
import { h } from "./kit/dom.js";

const RETRY_MS = 2000;
const CALM_MS = 1000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** `delayMs` says how far behind the kiosk this browser's sound is, so that the lips wait for it. */
export function liveFace({ restMs = 0, delayMs = () => 0, trial = false } = {}) {
  const canvas = h("canvas", {
    width: 800,
    height: 480,
    role: "img",
    "aria-label": trial ? "Its face in this visit" : "The kiosk’s screen, live",
  });
  const node = h(".screen", canvas);
  follow("connection", (state) => node.classList.toggle("stale", state !== "live"));

  async function draw(jpeg) {
    const [picture] = await Promise.all([createImageBitmap(new Blob([jpeg])), pause(delayMs())]);
    canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
    picture.close();
    node.classList.add("lit");
  }

  function watch(signal) {
    if (signal.aborted) return;
    const frames = socket(`/api/face${trial ? "?trial=true" : ""}`);
    const ended = new AbortController();
    const askForNext = () => {
      // Animation frames stop in a hidden tab, and then the kiosk draws nothing for it.
      requestAnimationFrame(() => frames.readyState === WebSocket.OPEN && frames.send("next"));
    };
    const stop = () =>
      frames.readyState === WebSocket.CONNECTING
        ? (frames.onopen = () => frames.close())
        : frames.close();
    frames.onmessage = ({ data }) => {
      draw(data);
      setTimeout(askForNext, calm.matches && !delayMs() ? CALM_MS : restMs);
    };
    frames.onclose = () => {
      ended.abort();
      setTimeout(() => watch(signal), RETRY_MS);
    };
    signal.addEventListener("abort", stop, { signal: ended.signal });
  }
  return { node, watch };
}
