// Live: who it sees, as a plan from above, and what it hears.

import { fill, h, keyedRows, svg } from "../../kit/dom.js";
import { count, sentence } from "../../kit/format.js";
import { badge, button, card, meter } from "../../kit/parts.js";
import { loudness } from "../checks.js";
import { command } from "./command.js";

const REACH_M = 4;
const RADIUS = 100;
const HALF_VIEW_DEGREES = 58;
const MOST_LINES = 4;

// The kiosk is at the top and looks down the page, so its right is the reader's left.
function spot(bearing, distance) {
  const [angle, reach] = [
    (bearing * Math.PI) / 180,
    (RADIUS * Math.min(distance, REACH_M)) / REACH_M,
  ];
  return [-reach * Math.sin(angle), reach * Math.cos(angle)];
}

function fan(distance) {
  const reach = (RADIUS * distance) / REACH_M;
  return svg("path.fan", {
    d: `M0 0L${spot(HALF_VIEW_DEGREES, distance)}A${reach} ${reach} 0 0 0 ${spot(-HALF_VIEW_DEGREES, distance)}z`,
  });
}

function stateBadge({ state, asleep, muted }, mode) {
  if (mode !== "running") return badge(sentence(mode), "warn");
  if (asleep) return badge("Asleep");
  if (muted) return badge("Microphone muted", "bad");
  return state === "idle" ? badge("Ready") : badge(sentence(state), "teal");
}

export function sensesCard() {
  let [attending, mode, wasInVisit] = [null, "running", false];
  const [dots, seen, people, state] = [svg("g"), h("strong"), h("ul.stack.close"), h("span")];
  const plan = svg(
    "svg.plan",
    { viewBox: "-90 -14 180 118", "aria-hidden": "true" },
    [4, 3, 2, 1].map(fan),
    svg("image", { href: "/static/mark.svg", x: -13, y: -14, width: 26, height: 26 }),
    dots,
  );
  const level = meter("The room’s loudness");
  const lines = h("ul.overheard", { "aria-label": "This visit’s last words" });
  const showPeople = keyedRows(people, ({ track }) => track, personRow);
  const node = card(
    "Sees and hears",
    { aside: state },
    h(".sight", plan, h(".stack.close", seen, people)),
    h(".field", h("span.quiet", "Sound in the room"), level.node),
    lines,
  );

  function personRow({ track }) {
    const words = h("span.quiet");
    const only = button(
      "Only them",
      () => command("attend", { track: attending === track ? null : track }),
      { name: `Only them: person ${track}` },
    );
    const update = ({ distance_m: distance, facing }) => {
      fill(words, `Person ${track}, ${distance.toFixed(1)} m${facing ? ", looking" : ""}`);
      only.ariaPressed = String(attending === track);
    };
    return { node: h("li.actions.apart", words, only), update };
  }

  function showLook(look) {
    fill(state, stateBadge(look, mode));
    fill(
      seen,
      !look.has_camera
        ? "No camera"
        : look.people.length
          ? `${count(look.people.length, "person", "people")} in view`
          : "Nobody in view",
    );
    fill(
      dots,
      look.people.map(({ track, bearing, distance_m: distance }) =>
        svg(
          "g",
          { transform: `translate(${spot(bearing, distance)})` },
          svg("circle", { r: 9 }),
          svg("text", track),
        ),
      ),
    );
    showPeople(look.people);
    level.show(loudness(look.level_db));
    if (wasInVisit && !look.in_visit) clear(); // a visitor's words go with their visit, here too
    wasInVisit = look.in_visit;
  }

  function notice({ event, text, addressed }) {
    if (!text || !(event === "replied" || (event === "heard" && addressed))) return;
    lines.append(
      h(
        "li",
        badge(event === "heard" ? "Heard" : "Said", event === "heard" ? "teal" : "warn"),
        h("span", text),
      ),
    );
    if (lines.children.length > MOST_LINES) lines.firstChild.remove();
  }

  const clear = () => fill(lines);
  const show = (status) => ({ attending, mode } = status);
  return { node, showLook, notice, clear, show };
}
