// Health and use: visits, the share answered and the wait for a reply, day by day.

import { address, download, get } from "../../api.js";
import { barChart } from "../../kit/charts.js";
import { fill, h } from "../../kit/dom.js";
import { select } from "../../kit/fields.js";
import { count, day, number, percent, seconds } from "../../kit/format.js";
import { button, card, complain, empty, latest, link } from "../../kit/parts.js";
import { orNone, tile } from "./tiles.js";

const PERIODS = [
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  ["90", "Last 90 days"],
  ["365", "Last year"],
];

export function usePage() {
  const period = select("days", "Period", { options: PERIODS });
  const figures = h(".stack");
  period.set("30");
  period.control.addEventListener("change", () => load().catch(complain));
  const csv = button(
    "Download CSV",
    () => download(address("/api/usage.csv", { days: period.get() })),
    { picture: "download" },
  );

  const load = latest(
    () => get("/api/usage", { days: period.get() }),
    ({ days, total }) => {
      const chart = (title, key, options) =>
        barChart(
          title,
          days.map((each) => ({ label: day(each.day), value: each[key] })),
          options,
        );
      const tiles = h(
        ".tiles",
        tile(
          "people",
          "Visits",
          number(total.visits),
          `On the busiest day, ${number(Math.max(...days.map((each) => each.visits)))}`,
        ),
        tile("chat", "Replies", number(total.turns), "To questions and small talk"),
        tile(
          "check",
          "Answered",
          orNone(total.share_answered, percent),
          `${count(total.unanswered, "question")} went unanswered`,
        ),
        tile(
          "clock",
          "Reply gap",
          orNone(total.mean_gap_ms, seconds),
          "The average wait for its first word",
        ),
      );
      if (!total.visits && !total.turns)
        return fill(
          figures,
          tiles,
          h(
            ".card",
            empty("chart", "No visits in this period", "The charts appear after the first one."),
          ),
        );
      const teach = link("#/knowledge/unanswered", "Teach it", { look: "bare", picture: "plus" });
      fill(
        figures,
        tiles,
        card("Visits per day", {}, chart("Visits per day", "visits", { format: number })),
        h(
          ".columns",
          card(
            "Share answered",
            { about: "Of the questions asked each day.", aside: teach },
            chart("Share answered", "share_answered", { top: 1, format: percent, tone: 1 }),
          ),
          card(
            "Reply gap",
            { about: "The average for each day." },
            chart("Reply gap", "mean_gap_ms", {
              top: total.mean_gap_ms === null ? 1000 : undefined,
              format: (ms) => `${+(ms / 1000).toFixed(2)} s`,
              tone: 2,
            }),
          ),
        ),
      );
    },
  );
  return {
    node: h(".stack", h(".actions.apart.unlabelled", period.node, csv), figures),
    enter: () => load(),
  };
}
