// Live: the kiosk now, and the commands.

import { liveFace } from "../../face.js";
import { follow } from "../../feed.js";
import { h } from "../../kit/dom.js";
import { loadSettings } from "../../settings.js";
import { noticesCard } from "./notices.js";
import { mentionsCard, permissionsCard, sayCard, switches } from "./orders.js";
import { plotCard } from "./plots.js";
import { sensesCard } from "./senses.js";
import { waitingCard } from "./waiting.js";

const FACE_REST_MS = 150; // this page stays open all day, so it asks the kiosk for few frames

export function nowPage() {
  const face = liveFace({ restMs: FACE_REST_MS });
  const [waiting, senses, buttons, mentions, permissions] = [
    waitingCard(),
    sensesCard(),
    switches(),
    mentionsCard(),
    permissionsCard(),
  ];
  const notices = noticesCard();
  const plots = [plotCard("mood"), plotCard("drives")];
  const stage = h(
    ".card.stage",
    face.node,
    h(".actions.apart", h("p.quiet", "Pause holds the visit. Stop ends it."), buttons.node),
  );
  const node = h(
    ".stack",
    waiting.node,
    h(".split.level", stage, senses.node),
    notices.node,
    h(
      ".columns",
      plots.map((each) => each.node),
    ),
    h(".columns.top", h(".stack", sayCard(), mentions.node), permissions.node),
  );

  async function enter(signal) {
    face.watch(signal);
    follow(
      "status",
      (status) =>
        [waiting, senses, buttons, mentions, permissions].forEach((each) => each.show(status)),
      signal,
    );
    follow("look", senses.showLook, signal);
    follow("look", () => plots.forEach((each) => each.show()), signal);
    follow("event", senses.notice, signal);
    signal.addEventListener("abort", senses.clear);
    await Promise.all([loadSettings(), notices.enter(signal)]);
  }
  return { node, enter };
}
