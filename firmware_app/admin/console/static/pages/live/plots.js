// Live: mood and drives over the last minutes. They are noted on every page, so a plot has a past.

import { follow } from "../../feed.js";
import { lineChart } from "../../kit/charts.js";
import { fill, h } from "../../kit/dom.js";
import { card, empty } from "../../kit/parts.js";

const EVERY_MS = 1000;
const [LEAST_KEPT, MOST_KEPT] = [30, 600];
const PLOTS = {
  mood: {
    title: "Mood",
    about: "Visitors move it, and it settles again.",
    names: { pleasure: "Cheer", arousal: "Energy", dominance: "Confidence" },
    shape: { low: -1, high: 1, scale: ["High", "Even", "Low"] },
  },
  drives: {
    title: "Drives",
    about: "A strong one makes it bring something up.",
    names: {
      curiosity: "Curiosity",
      competence: "Doing well",
      affiliation: "Company",
      autonomy: "Own plans",
    },
    shape: { low: 0, high: 1, scale: ["Strong", "Some", "None"] },
  },
};

const past = [];

follow("look", ({ mood, drives }) => {
  if (past.length && performance.now() - past.at(-1).at < EVERY_MS) return;
  past.push({ at: performance.now(), mood, drives });
  if (past.length > MOST_KEPT) past.shift();
});

export function plotCard(key) {
  const { title, about, names, shape } = PLOTS[key];
  const body = h("");
  let drawn;

  function show() {
    if (drawn === past.at(-1)) return;
    drawn = past.at(-1);
    if (!Object.keys(drawn[key]).length)
      return fill(
        body,
        empty("face", "Switched off", "Turn it on under Personality, in Social skills."),
      );
    const known = past.filter((each) => Object.keys(each[key]).length);
    const series = Object.entries(names).map(([id, name]) => ({
      name,
      values: known.map((each) => each[key][id]),
    }));
    const span = Math.max(LEAST_KEPT, known.length);
    const agoS = Math.max(LEAST_KEPT, (drawn.at - known[0].at) / 1000);
    const ends = [
      agoS < 120 ? `${Math.round(agoS)} s ago` : `${Math.round(agoS / 60)} min ago`,
      "Now",
    ];
    fill(body, lineChart(`${title} since ${ends[0]}`, series, { ...shape, span, ends }));
  }
  return { node: card(title, { about }, body), show };
}
