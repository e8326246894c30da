// Charts. The marks are SVG, stretched to fit; the labels are HTML, so they stay sharp at any width.

import { h, svg } from "./dom.js";

const SIDE = 100;

/** The least round number that holds `most`. It is even, so that the middle line is a whole number. */
export function roundTop(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 2)));
  return [1, 2, 3, 4, 5, 6, 8, 10]
    .map((step) => step * power)
    .find((top) => top >= most && top % 2 === 0);
}

function frame({ summary, scale, ends }, marks) {
  const plot = svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" });
  const rules = [0, SIDE / 2, SIDE].map((y) => svg("line.rule", { x1: 0, x2: SIDE, y1: y, y2: y }));
  plot.append(...rules, ...marks);
  const labels = (kind, words) =>
    h(
      kind,
      words.map((each) => h("span", each)),
    );
  return h(
    ".chart",
    { role: "img", "aria-label": summary },
    labels(".scale", scale),
    plot,
    labels(".ends", ends),
  );
}

/** `points` are { label, value }. A null value leaves a gap. */
export function barChart(title, points, { top, format, tone = 0 }) {
  const known = points.filter(({ value }) => value !== null);
  const most = Math.max(0, ...known.map(({ value }) => value));
  const ceiling = top ?? roundTop(most);
  const width = SIDE / Math.max(points.length, 7);
  const bars = points.flatMap(({ label, value }, index) => {
    if (value === null) return [];
    const height = (SIDE * value) / ceiling;
    const box = { x: (index + 0.15) * width, width: 0.7 * width, y: SIDE - height, height };
    return svg(`rect.tone${tone}`, box, svg("title", `${label}: ${format(value)}`));
  });
  const ends = [points[0].label, points.at(-1).label];
  const summary = `${title}, from ${ends[0]} to ${ends[1]}. The highest is ${format(most)}.`;
  return frame({ summary, scale: [ceiling, ceiling / 2, 0].map(format), ends }, bars);
}

/** `series` are { name, values }, oldest first. The newest of `span` values is at the right edge. */
export function lineChart(
  title,
  series,
  { low, high, span, scale, ends, format = (value) => value.toFixed(2) },
) {
  const lines = series.map(({ values }, tone) => {
    const points = values.map((value, index) => {
      const x = (SIDE * (span - values.length + index)) / (span - 1);
      return `${x.toFixed(1)},${((SIDE * (high - value)) / (high - low)).toFixed(1)}`;
    });
    const now = svg(`polyline.tone${tone}.now`, { points: `${points.at(-1)} ${points.at(-1)}` });
    return [svg(`polyline.tone${tone}`, { points: points.join(" ") }), now];
  });
  const legend = series.map(({ name, values }, tone) =>
    h(`li.tone${tone}`, name, h("b", format(values.at(-1)))),
  );
  return h("", frame({ summary: title, scale, ends }, lines.flat()), h("ul.legend", legend));
}
