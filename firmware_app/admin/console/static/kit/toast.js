// A short line of news at the foot of the window, which a screen reader also says.

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const SHOWN_MS = { good: 5000, bad: 12000 };
const tray = h(".toasts", { role: "status" });
let timer;

document.body.append(tray);

export function toast(words, { tone = "good" } = {}) {
  // All outside an open dialog is inert, and would be neither seen nor said.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(tray);
  fill(tray, h(`.toast.${tone}`, icon(tone === "good" ? "check" : "alert"), h("span", words)));
  clearTimeout(timer);
  timer = setTimeout(() => fill(tray), SHOWN_MS[tone]);
}
