// Line icons on a 24-unit grid. They only decorate: the words beside them carry the meaning.

import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const ROUND = ring(12, 12, 9);

const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.3v.1",
  back: "M14.5 6l-6 6 6 6",
  bell: "M6 17v-6a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10.5 21.5h3",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13.5c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5V20",
  camera: `M3 8h4l1.5-2.5h7L17 8h4v11H3z${ring(12, 13, 3.2)}`,
  chart: "M4 20h16M7 16v-4M12 16V5M17 16V9",
  chat: "M6 4.5h12a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  chip: "M7 7h10v10H7zM10 4v3M14 4v3M10 17v3M14 17v3M4 10h3M4 14h3M17 10h3M17 14h3",
  clock: `${ROUND}M12 7v5l3.5 2`,
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  disk: "M3.5 13.5h17v6h-17zM3.5 13.5l3-9h11l3 9M7 16.5h.1",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20l1-4.5L16 4.5 19.5 8 8.5 19zM13.5 7l3.5 3.5",
  face: `${ROUND}M9 9.5v1M15 9.5v1M8.5 14.5q3.5 3.5 7 0`,
  file: "M6 3h8l4.5 4.5V21H6zM13.5 3v5h5M9 13h6M9 16.5h6",
  heat: "M10 14V5a2 2 0 0 1 4 0v9a4 4 0 1 1-4 0M12 10v7",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  live: "M2.5 12h4l3-7.5 5 15 3-7.5h4",
  lock: "M5.5 11h13v9.5h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  mic: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  next: "M9.5 6l6 6-6 6",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  people: `${ring(9, 8, 3.5)}M2.5 20a6.5 6 0 0 1 13 0M15.5 4.8a3.5 3.5 0 0 1 0 6.4M18 14.6c2.2.9 3.5 2.9 3.5 5.4`,
  pin: `M12 21.5C7.5 17 5 13.5 5 10a7 7 0 0 1 14 0c0 3.5-2.5 7-7 11.5${ring(12, 10, 2.3)}`,
  play: "M7.5 5v14L19 12z",
  plus: "M12 5v14M5 12h14",
  print: "M7 9V3.5h10V9M7 17H3.5V9h17v8H17M7 14h10v6.5H7z",
  question: `${ROUND}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.8v.1`,
  screen: "M3 5h18v12H3zM9 20.5h6",
  search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5l5 5`,
  send: "M12 19V5.5M6 11l6-6 6 6",
  speaker: "M3.5 9.5h4L12 5v14l-4.5-4.5h-4zM15.5 9a4 4 0 0 1 0 6M18 6.5a8 8 0 0 1 0 11",
  stop: "M6.5 6.5h11v11h-11z",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13.5h9l1-13.5",
  undo: "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  upload: "M12 16V5M7.5 9 12 4.5 16.5 9M5 20h14",
};

export function icon(name) {
  return svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
