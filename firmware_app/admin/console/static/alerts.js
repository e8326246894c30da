// The bar above every page that says when a visitor needs a person, or the kiosk is out of reach.

import { isSecured } from "./api.js";
import { follow } from "./feed.js";
import { h, whenChanged } from "./kit/dom.js";
import { icon } from "./kit/icons.js";
import { link } from "./kit/parts.js";

/** The most urgent first. */
const MATTERS = {
  emergency: "A visitor reports an emergency",
  person: "A visitor is asking for a person",
  complaint: "A visitor has a complaint",
  fault: "A visitor reports a fault",
  conflict: "A request clashes with a house rule",
  failure: "It keeps failing to help a visitor",
};

const KINDS = {
  medical: "Emergency: someone needs medical help",
  fire: "Emergency: a fire or another danger",
  lost_child: "Emergency: a lost child or vulnerable adult",
  threat: "Emergency: violence or a threat",
  self_harm: "Emergency: someone may harm themselves",
};

export const headline = ({ matter, kind }) => KINDS[kind] ?? MATTERS[matter];

const BREAKS = {
  polled: "This browser won’t open the live view. Alerts still arrive.",
  lost: "The kiosk is out of reach, so alerts can’t arrive. Trying again…",
};

export function alerts(onCount) {
  const [calls, connection] = [h("", { role: "alert" }), h("", { role: "status" })];
  const showCalls = whenChanged(calls, ([first, ...others]) => {
    const more = others.length ? `, and ${others.length} more` : "";
    return (
      first &&
      h(
        ".alert",
        icon("bell"),
        h("span", first + more),
        link("#/live", "Respond", { onclick: () => scrollTo(0, 0) }),
      )
    );
  });
  let known = new Set();

  follow("status", ({ escalations, approvals }) => {
    const unseen = Object.keys(MATTERS).flatMap((matter) =>
      escalations.filter((each) => each.matter === matter && each.progress === "waiting"),
    );
    const waiting = new Map([
      ...unseen.map((each) => [`call ${each.number}`, headline(each)]),
      ...approvals.map(({ number }) => [`approval ${number}`, "It is waiting for your approval"]),
    ]);
    if ([...waiting.keys()].some((key) => !known.has(key))) chime();
    known = new Set(waiting.keys());
    showCalls([...waiting.values()]);
    onCount(waiting.size);
  });

  const showConnection = whenChanged(
    connection,
    (state) =>
      state !== "live" &&
      h(
        ".alert.mild",
        icon("alert"),
        h("span", BREAKS[state]),
        state === "polled" && isSecured && link("#/health/password", "Fix it"),
      ),
  );
  follow("connection", showConnection);
  return h("aside.alerts", { "aria-label": "Alerts" }, calls, connection);
}

function chime() {
  if (!navigator.userActivation?.hasBeenActive) return; // until then the browser allows no sound
  navigator.vibrate?.([200, 100, 200]);
  const context = new AudioContext();
  [880, 660].forEach((frequency, index) => {
    const [tone, loudness] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
    const start = context.currentTime + index * 0.3;
    loudness.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 0.9);
    tone.connect(loudness).connect(context.destination);
    tone.start(start);
  });
  setTimeout(() => context.close(), 1500);
}
