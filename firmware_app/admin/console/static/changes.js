// Says what a change of settings will replace, before it is made or taken back.

import { dialog } from "./kit/dialog.js";
import { h } from "./kit/dom.js";
import { button, facts } from "./kit/parts.js";

const MOST_LETTERS = 160;
// These are only named, since their values tell nobody anything. Each is the start of a name.
const MINOR = {
  "persona.preset": "character",
  "persona.traits.": "character",
  "social.mood.": "character",
  "talk.reply_tokens": "character",
  "talk.temperature": "character",
  "look.skin": "colours",
  "look.eyes": "colours",
  "look.accent": "colours",
  "look.background": "colours",
  "look.logo": "logo",
  "models.voice": "voice",
  "speaking.pace": "voice",
};

export function inWords(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value !== "object") return String(value).replaceAll("_", " ") || "none";
  const parts = Array.isArray(value)
    ? value.map((each) => (each.constructor === Object ? Object.values(each) : [each]))
    : Object.entries(value);
  return parts.map((each) => each.join(": ")).join("; ") || "none";
}

function brief(value) {
  const words = inWords(value);
  return words.length > MOST_LETTERS ? `${words.slice(0, MOST_LETTERS)}…` : words;
}

export function changeList(changes) {
  const minorOf = ({ name }) =>
    Object.entries(MINOR).find(([start]) => name.startsWith(start))?.[1];
  const minor = new Intl.ListFormat("en-GB").format(new Set(changes.map(minorOf).filter(Boolean)));
  const row = ({ label, from, to }) => [
    label,
    [h("del", brief(from)), h("span.unseen", " becomes"), " → ", brief(to)],
  ];
  return [
    facts(changes.filter((each) => !minorOf(each)).map(row)),
    minor && h("p.quiet", `This also changes its ${minor}.`),
  ];
}

/** Resolves with whether to go ahead. */
export function agreed(title, body, yes) {
  return dialog(title, (close) => [
    h(".stack", { autofocus: true, tabindex: -1 }, body), // so that a long list opens at its top
    h(
      ".actions.end",
      button("Cancel", () => close(false)),
      button(yes, () => close(true), { look: "primary" }),
    ),
  ]);
}

export const awaitingRestart = (names, labels) =>
  names.length > 0 &&
  `This waits until the kiosk is restarted: ${names.map((name) => labels[name] ?? name).join(", ")}.`;
