// The one live socket that every page shares. It comes back by itself after a break.

import { get, pause, socket } from "./api.js";

const RETRY_MS = 1500;
const SILENT_MS = 10_000; // a look is due four times a second, and dropped Wi-Fi closes nothing
const FAILURES_TOLD = 2;
const listeners = new EventTarget();
const newest = new Map();

/** `kind` is "status", "look", "event" or "connection". The newest of any but an event comes at once. */
export function follow(kind, listener, signal) {
  listeners.addEventListener(kind, ({ detail }) => listener(detail), { signal });
  if (kind !== "event" && newest.has(kind)) listener(newest.get(kind));
}

function publish(kind, detail) {
  newest.set(kind, detail);
  listeners.dispatchEvent(new CustomEvent(kind, { detail }));
}

/** The connection is "live", "lost", or "polled" where requests get through and sockets do not. */
export async function keepFeeding() {
  for (let failures = 0; ; await pause(RETRY_MS)) {
    failures = (await feedUntilBroken()) ? 0 : failures + 1;
    try {
      publish("status", await get("/api/status")); // this asks for the login, if that has ended
      if (failures >= FAILURES_TOLD) publish("connection", "polled");
    } catch {
      failures = 0;
      publish("connection", "lost");
    }
  }
}

/** Resolves with whether anything came. */
function feedUntilBroken() {
  return new Promise((resolve) => {
    const live = socket("/api/live");
    let [watchdog, hasFed] = [0, false];
    const end = () => {
      clearTimeout(watchdog);
      live.onclose = null;
      live.close();
      resolve(hasFed);
    };
    const expectMore = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENT_MS);
    };
    live.onclose = end;
    live.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      expectMore();
      if (!hasFed) publish("connection", "live");
      hasFed = true;
      publish(message.type, message.type === "event" ? message : message[message.type]);
    };
    expectMore();
  });
}
