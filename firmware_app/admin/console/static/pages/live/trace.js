// One turn's trace: what was heard, where the reply came from, and each step on a time line.

import { get } from "../../api.js";
import { dialog } from "../../kit/dialog.js";
import { h } from "../../kit/dom.js";
import { moment, seconds, sentence } from "../../kit/format.js";
import { facts } from "../../kit/parts.js";
import { isByStaff, origin } from "../sources.js";
import { sectionList, sectionName } from "./mind.js";

const CAUSES = {
  speech: "A visitor spoke",
  typing: "Someone typed or tapped",
  opener: "It spoke first",
  repair: "It had not understood",
};
const NEWS = "It had news of a call for staff or of a request";

export async function showTrace(number) {
  const [turn] = (await get("/api/trace", { number })).turns;
  if (!turn) throw new Error("That reply is no longer kept.");
  const { during_visit: visit = {}, steps, timings = {}, sections = [] } = turn;
  const passages = turn.sources.map((each) =>
    h("blockquote", each.text, h("p.quiet", origin(each))),
  );
  const whose = isByStaff(turn) ? "Your staff’s own words." : "Its own words, not your documents.";
  const summary = facts([
    ["Why it spoke", isByStaff(turn) ? "Your staff told it to." : `${CAUSES[turn.cause] ?? NEWS}.`],
    turn.perceived?.words > 0 && ["It heard", visit.heard ?? "Not kept past the visit."],
    ["It said", (visit.said ?? turn.said) || "Nothing."],
    ["From", passages.length ? h(".stack.close", passages) : whose],
    "speaking_ms" in timings && ["It began to speak after", seconds(timings.speaking_ms)],
    !visit.sections &&
      sections.length > 0 && ["Its prompt had", sections.map(sectionName).join(", ")],
  ]);
  const prompt =
    visit.sections &&
    Object.keys(visit.sections).length > 0 &&
    h("details", h("summary", "Its prompt"), sectionList(visit.sections));
  const working = steps
    ? h("details", h("summary", "Every step"), timeline(steps, timings.ended_ms))
    : h("p.quiet", "Its steps are no longer kept.");
  dialog(`Reply ${number}, ${moment(turn.at)}`, () => [summary, h("", prompt, working)], {
    wide: true,
  });
}

function timeline(steps, endedMs) {
  const share = (ms) => `${Math.min(100, Math.max(0, (100 * ms) / Math.max(1, endedMs)))}%`;
  const row = (step) => {
    const bar = h(step.step === "mcp" ? ".span.tone2" : ".span.tone0", {
      "--from": share(step.at_ms),
      "--long": share(step.ms ?? 0),
    });
    return h(
      "li",
      h("span", describe(step)),
      bar,
      h("span.quiet", "ms" in step ? seconds(step.ms) : ""),
    );
  };
  return h("ol.timeline", steps.map(row));
}

function describe({ step, at_ms, ms, ...rest }) {
  if (step === "mcp") return `Asked ${rest.server}: ${rest.tool}${rest.ok ? "" : ", which failed"}`;
  if (step !== "directive")
    return `${sentence(step)}: ${Object.values(rest)
      .filter((each) => each && each !== true)
      .join(", ")}`;
  const outcome =
    rest.outcome === "achieved" ? [] : [rest.outcome ?? "under way", rest.reason].filter(Boolean);
  return [`${rest.goal} (${rest.module})`, ...outcome].join(", ").replaceAll("_", " ");
}
