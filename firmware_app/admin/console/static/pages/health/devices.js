// Health and use: the devices, and how the machine itself is keeping.

import { download, get } from "../../api.js";
import { lineChart, roundTop } from "../../kit/charts.js";
import { h, whenChanged } from "../../kit/dom.js";
import { select, slider, toggle } from "../../kit/fields.js";
import { count, number, size, time } from "../../kit/format.js";
import { button, card, empty, note } from "../../kit/parts.js";
import { keepFresh } from "../../kit/polling.js";
import { loadSettings, settingsForm } from "../../settings.js";
import { deviceChecks } from "../checks.js";
import { doctorCard } from "./doctor.js";
import { orNone, tile } from "./tiles.js";

const EVERY_MS = 5000;
const CHECKED = ["microphone", "speaker", "camera"];
const UNCHOSEN = ["", "Let Usher choose"];
const PLOTTED = [
  ["temperature_c", "Temperature", "°C"],
  ["usher_mb", "Memory", "MB"],
  ["mean_gap_ms", "Reply gap", "ms"],
];

const megabytes = (mb) => size(mb * 1e6);
const duration = (s) =>
  s < 7200
    ? count(Math.round(s / 60), "minute")
    : s < 172_800
      ? count(Math.round(s / 3600), "hour")
      : count(Math.round(s / 86_400), "day");

export function devicesPage() {
  const pickers = {
    microphone: select("audio.microphone", "Microphone to use", { options: [UNCHOSEN] }),
    speaker: select("audio.speaker", "Loudspeaker to use", {
      options: [UNCHOSEN],
      hint: "Save, and then test it above.",
    }),
  };
  const offered = {};
  const checks = deviceChecks((found) => {
    for (const [part, picker] of Object.entries(pickers)) {
      const { choices } = found[part];
      // Filling a list closes it under the finger.
      if (offered[part] === `${choices}`) continue;
      offered[part] = `${choices}`;
      picker.offer([UNCHOSEN, ...choices.map((name) => [name, name])]);
    }
  });
  const [troubles, tiles, plots, about] = [
    h(".stack.close"),
    h(".tiles"),
    h(".columns"),
    h("p.quiet"),
  ];
  const views = [
    whenChanged(troubles, warnings),
    whenChanged(tiles, figures),
    whenChanged(plots, history),
    whenChanged(about, identity),
  ];
  const sound = [
    slider("audio.volume", "Volume", { ends: ["Silent", "Loud"] }),
    ...Object.values(pickers),
    toggle("hearing.hold_to_talk", "Listen only while the talk button is held", {
      hint: "For a very noisy room.",
    }),
  ];
  const metrics = h(
    "p.quiet",
    "For your IT team: Prometheus can read ",
    h("a", { href: "/api/metrics", target: "_blank" }, "/api/metrics"),
    " with the token that ",
    h("code", "usher control token"),
    " prints on the kiosk.",
  );
  const csv = button("Download CSV", () => download("/api/health.csv"), { picture: "download" });
  const node = h(
    ".stack",
    troubles,
    tiles,
    checks.node,
    card("The last day", { aside: csv }, plots),
    h(
      ".columns.top",
      card(
        "Sound",
        {},
        settingsForm(
          sound,
          sound.map((each) => each.node),
        ).node,
      ),
      card("This kiosk", {}, about, metrics),
    ),
    doctorCard(),
  );

  async function refresh() {
    const health = await get("/api/health");
    views.forEach((show) => show(health));
  }
  return {
    node,
    enter: (signal) =>
      Promise.all([keepFresh(refresh, EVERY_MS, signal), checks.enter(signal), loadSettings()]),
  };
}

function warnings({ troubles, hot, asleep }) {
  return [
    hot && note("warn", "The kiosk is hot, so it has eased off. Check that air can reach it."),
    asleep && note("good", "It is asleep, because the venue is closed."),
    Object.entries(troubles).map(([part, words]) => !CHECKED.includes(part) && note("warn", words)),
  ];
}

function figures({ temperature_c: celsius, hot, memory, disk, frames, late_frames: late }) {
  return [
    tile(
      "heat",
      "Temperature",
      orNone(celsius, (c) => `${Math.round(c)} °C`),
      celsius === null ? "This machine has no sensor" : hot ? "Too hot" : "Within its limit",
    ),
    tile(
      "chip",
      "Memory",
      megabytes(memory.usher_mb),
      `${megabytes(memory.available_mb)} more is free`,
    ),
    tile("disk", "Free space", megabytes(disk.free_mb), `Of ${megabytes(disk.total_mb)}`),
    tile(
      "screen",
      "Late frames",
      orNone(frames ? late / frames : null, (share) => `${(100 * share).toFixed(1)}%`),
      "Under 1% looks smooth",
    ),
  ];
}

function history({ history: rows }) {
  const plots = PLOTTED.flatMap(([key, name, unit]) => {
    const known = rows.filter((row) => row[key] !== null);
    if (known.length < 2) return [];
    const values = known.map((row) => row[key]);
    const high = roundTop(Math.max(...values));
    const shape = {
      low: 0,
      high,
      span: values.length,
      scale: [high, high / 2, 0].map(number),
      ends: [known[0].at, known.at(-1).at].map(time),
    };
    return lineChart(`${name} since ${shape.ends[0]}`, [{ name, values }], {
      ...shape,
      format: (value) => `${number(Math.round(value))} ${unit}`,
    });
  });
  return plots.length
    ? plots
    : empty(
        "chart",
        "Nothing to plot yet",
        "Temperature, memory and the reply gap are noted once a minute.",
      );
}

const identity = ({ version, profile, uptime_s: up }) =>
  `Usher ${version}, with the ${profile} models. It has run for ${duration(up)}.`;
